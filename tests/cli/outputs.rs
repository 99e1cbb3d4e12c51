//! What is written: the table's bytes, rosters, the report and batches.

use crate::scratch::{SIX, SIX_CLASSES, Scratch, codes, scores};

#[test]
fn the_main_job_writes_just_its_files() {
    let scratch = Scratch::with(SIX);
    scratch.split("in.csv -o out.csv --rosters r");
    assert_eq!(scratch.listing(), ["in.csv", "out.csv", "r", "r/regular.csv", "r/special.csv", "r/unplaced.csv"]);
    assert_eq!(scratch.column("out.csv", "placement_class"), SIX_CLASSES);
    assert_eq!(scratch.column("r/special.csv", "student_id"), ["0001", "0006"]);
    assert_eq!(scratch.text("r/unplaced.csv"), "student_id,name,score,placement_class,placement_reason\n");
}

#[test]
fn rows_keep_their_bytes() {
    let scratch =
        Scratch::with("\u{feff}\"id\", note ,score\r\n\"007\",\"a \"\"b\"\"\nc\",90.0\n7,5'9\",8e1,,\rTotal,170");
    scratch.split("in.csv -o out.csv");
    let expected = "\u{feff}\"id\", note ,score,placement_class\r\n\"007\",\"a \"\"b\"\"\nc\",90.0,special\n7,5'9\",8e1,regular\rTotal,170,,\r\n";
    assert_eq!(scratch.text("out.csv"), expected);
}

#[test]
fn ranks_of_every_length_are_spelled_right() {
    let scratch = Scratch::with(scores((0..1200).rev()));
    scratch.split("in.csv --rank -o out.csv");
    assert_eq!(scratch.column("out.csv", "placement_rank"), Vec::from_iter((1..=1200).map(|rank| rank.to_string())));
}

#[test]
fn formulas_are_escaped_for_people_and_kept_in_data() {
    let scratch = Scratch::with("id,name,score\n1,=2+3,3\n2,\"@x,y\",-1.5\n3,-,-7\n4,\"\rx\",-8\n5,\tx,-9\n");
    let summary = scratch.split("in.csv --cutoffs 9 -o out.csv --rosters r");
    assert_eq!(summary.notes.iter().find(|note| note.code == "formula").map(|note| note.count), Some(4));
    assert_eq!(scratch.column("out.csv", "name"), ["=2+3", "@x,y", "-", "\rx", "\tx"]);
    assert_eq!(scratch.column("r/regular.csv", "name"), ["'=2+3", "'@x,y", "-", "'\rx", "'\tx"]);
    assert_eq!(scratch.column("r/regular.csv", "score"), ["3", "-1.5", "-7", "-8", "-9"]);

    scratch.split("in.csv -o out.csv --formulas escape");
    scratch.split("in.csv --rosters r --formulas keep");
    assert_eq!([&scratch.column("out.csv", "name")[0], &scratch.column("r/special.csv", "name")[0]], ["'=2+3", "=2+3"]);
}

#[test]
fn a_student_with_one_empty_cell_is_not_a_blank_line() {
    let scratch = Scratch::with("id,name,score\n1,,9\n2,Bo,5\n");
    scratch.split("in.csv --rosters r --roster-column name");
    assert_eq!(scratch.text("r/special.csv"), "name\n\"\"\n");
}

#[test]
fn many_rosters_need_few_open_files() {
    let rows: String = (0..1200).map(|row| format!("s{row},g{},{row}\n", row % 300)).collect();
    let scratch = Scratch::with(format!("id,school,score\n{rows}"));
    scratch.ok("ulimit -n 32 && cutline split in.csv --by school --rosters r --roster-order rank");
    assert_eq!(scratch.listing().iter().filter(|path| path.ends_with("/special.csv")).count(), 300);
    assert_eq!(scratch.column("r/g7/special.csv", "id"), ["s907", "s607"]);
}

#[test]
fn names_cannot_leave_the_roster_folder() {
    let scratch = Scratch::with("id,school,score\n1,../up,1\n2,../up,2\n");
    scratch.split("in.csv --by school --classes ../a,/b --rosters r");
    assert_eq!(
        scratch.listing(),
        ["in.csv", "r", "r/_.._up", "r/_.._up/_.._a.csv", "r/_.._up/_b.csv", "r/_.._up/unplaced.csv"]
    );
}

#[test]
fn direction_overrides_reach_no_file_name_or_page() {
    let scratch = Scratch::with("id,school,score\n1,n\u{202e}s,1\n2,n\u{202e}s,2\n");
    let rule = "in.csv --by school --classes 'to\u{202e}p,re\u{2067}st' --title 'Res\u{202d}ults'";
    scratch.ok(&format!("cutline split {rule} --rosters r --report report.html --lists lists.html"));
    scratch.ok(&format!("cutline split {rule} --explain 2 --report letter.html"));
    assert_eq!(scratch.ok("ls r/ns"), "rest.csv\ntop.csv\nunplaced.csv\n");
    assert!(scratch.text("letter.html").contains("Placed in top"));
    for page in ["report.html", "lists.html", "letter.html"] {
        assert!(!scratch.text(page).contains(['\u{202d}', '\u{202e}', '\u{2067}']), "{page}");
    }
}

#[test]
fn earlier_rosters_are_left_and_noted() {
    let scratch = Scratch::with(SIX);
    assert!(codes(&scratch.split("in.csv --rosters r -o r/all.csv")).is_empty());
    let summary = scratch.split("in.csv --rosters r --classes A,B");
    assert_eq!((codes(&summary), summary.notes[0].count), (vec!["stale_files"], 3));
}

#[test]
fn the_report_escapes_and_stands_alone() {
    let scratch = Scratch::with(SIX.replace("0002", "<script>2"));
    scratch.split("in.csv --classes '<b>,&' --report r.html");
    let page = scratch.text("r.html");
    assert!(page.contains("&#60;script&#62;2, 0004") && page.contains("The next line down would admit 2 students"));
    assert!(page.contains("cutline split in.csv --classes &#39;&#60;b&#62;,&#38;&#39;"));
    assert!(!page.contains("<script") && !page.contains("http"));
}

#[test]
fn the_report_does_not_grow_with_the_cohort() {
    let size = |students: usize, options: &str| {
        let rows: String = (0..students).map(|row| format!("s{row},g{},{}\n", row / 2, row % 1000)).collect();
        let scratch = Scratch::with(format!("id,school,score\n{rows}"));
        scratch.split(&format!("in.csv --report r.html {options}"));
        scratch.bytes("r.html").len()
    };
    for options in ["", "--by school"] {
        assert!(size(40_000, options) < size(10_000, options) * 11 / 10);
    }
}

#[test]
fn help_and_completions() {
    let scratch = Scratch::new();
    let help = scratch.ok("cutline split --help");
    assert!(help.find("Examples:") < help.find("Usage:") && help.contains("O(N)") && help.contains("\nRule:\n"));
    assert!(scratch.ok("cutline completions zsh").contains("--tie-break"));
}

#[test]
fn frequencies_never_repeat_a_name() {
    let printed = Scratch::with("class,score\n7A,9\n7A,5\n").ok("cutline split in.csv --by class -q --frequencies -");
    assert_eq!(printed, "class,score,count,cumulative,placement_class\n7A,9,1,1,special\n7A,5,1,2,regular\n");
}

#[test]
fn standard_output_by_name_is_not_a_file_to_replace() {
    let printed =
        Scratch::with(scores([9, 5])).ok("echo earlier > log && cutline split in.csv -o /dev/stdout >> log && cat log");
    assert_eq!(printed, "earlier\nid,score,placement_class\ns0,9,special\ns1,5,regular\n");
}
