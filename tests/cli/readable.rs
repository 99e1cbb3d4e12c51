//! What the terminal and the report tell a person.

use crate::lists::shown;
use crate::scratch::{SIX, Scratch};

/// The readable summary and the report's text.
fn told(scratch: &Scratch, options: &str) -> [String; 2] {
    [scratch.ok(&format!("cutline split in.csv {options} --report r.html")), shown(&scratch.text("r.html"))]
}

#[test]
fn names_stand_beside_ids_only_when_asked_for() {
    let scratch = Scratch::with(SIX);
    let [terminal, report] = told(&scratch, "--name name --title 'Year 7 & 8'");
    assert!(terminal.contains("0006 Mali with 89") && report.contains("0002 Wei, 0004 Ana"));
    assert!(report.starts_with("Year 7 &#38; 8 in.csv"), "{report}");
    let summary = scratch.split("in.csv --name name --name student_id");
    assert_eq!(summary.groups[0].top.as_ref().unwrap().students[0].name.as_deref(), Some("Aoi 0001"));
    assert!(!scratch.ok("cutline split in.csv --json --report r.html; cat r.html").contains("Aoi"));
}

#[test]
fn ties_are_spoken_of_only_where_there_are_some() {
    let scratch = Scratch::with("id,score,age\na1,90,11\na2,80,12\na3,70,13\na4,60,14\n");
    for text in told(&scratch, "--sizes 2 --tie-break age") {
        assert!(!text.contains("never split") && !text.contains("(age"), "{text}");
    }
    scratch.put("in.csv", "id,score,age\na1,90,11\na2,80,13\na3,80,12\na4,60,14\n");
    for text in told(&scratch, "--sizes 2 --tie-break age") {
        assert!(text.contains("80 (age 13)") && !text.contains("(age 11)"), "{text}");
    }
    assert!(told(&scratch, "--sizes 2").iter().all(|text| text.contains("never split")));
}

#[test]
fn forty_schools_are_all_shown_in_natural_order() {
    let rows: String = (0..80).map(|row| format!("s{row},No.{},{row}\n", row % 40 + 1)).collect();
    let scratch = Scratch::with(format!("id,school,score\n{rows}"));
    for text in told(&scratch, "--by school") {
        let schools = text.split_whitespace().filter_map(|word| word.strip_prefix("No.")?.parse().ok());
        assert_eq!(schools.collect::<Vec<u8>>(), Vec::from_iter(1..=40));
    }
    assert_eq!(scratch.split("in.csv --by school").groups[1].values, ["No.10"]);
}

#[test]
fn sections_show_their_size_and_mean() {
    let rows: String =
        (0..91).map(|row| format!("s{row},g{},{}\n", row % 13, [99, 9, 8, 7, 6, 5, 2][row / 13])).collect();
    let scratch = Scratch::with(format!("id,school,score\n{rows}"));
    for (options, expected) in
        [("--where school=g1", "regular-1 3 6.67 regular-2 3 5.67"), ("--by school", "g12 regular 3, 3 6.67, 5.67")]
    {
        for text in told(&scratch, &format!("{options} --sizes 1 --sections regular=2")) {
            assert!(text.split_whitespace().collect::<Vec<_>>().join(" ").contains(expected), "{text}");
        }
    }
}

#[test]
fn ids_excluded_as_a_list_get_a_remedy() {
    let summary = Scratch::with(SIX).split("in.csv --exclude 0001,0002");
    assert!(summary.notes[0].message.contains("matches 0 rows (exclude each ID on its own"), "{:?}", summary.notes);
}

#[test]
fn a_workbook_prints_each_row_on_one_page() {
    let scratch = Scratch::with(SIX);
    scratch.split("in.csv -o out.xlsx");
    let mut book = zip::ZipArchive::new(std::io::Cursor::new(scratch.bytes("out.xlsx"))).unwrap();
    let sheet = std::io::read_to_string(book.by_name("xl/worksheets/sheet1.xml").unwrap()).unwrap();
    assert!(sheet.contains(r#"fitToPage="1""#) && sheet.contains(r#"paperSize="9" fitToHeight="0""#), "{sheet}");
}

#[test]
fn an_empty_class_borrows_no_line_and_offers_no_sizes() {
    let [terminal, report] = told(&Scratch::with(SIX), "--classes offer,wait,no --sizes 4,1 --cutoffs 80,80");
    assert!(terminal.contains("offer: 1 student nearest above the line") && !terminal.contains("wait:"), "{terminal}");
    assert!(report.contains("wait 0 0.0% nobody") && !report.contains("line for wait"), "{report}");
    assert!(report.contains("leave out 1 student: offer 1, no 5.") && !report.contains("wait from"), "{report}");
}

#[test]
fn choices_and_decisions_are_counted() {
    let scratch = Scratch::with("id,score,wish,fixed\na1,90,A,\na2,80,A,\na3,70,B,\na4,60,B,A\n");
    for text in told(&scratch, "--classes A,B,C --sizes 2,3 --choice wish --fixed fixed") {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(text.contains("A 2 0 90 1 1 B 3 2 - 1 0 C - - - 0 1") && text.contains("Fixed 1 in A a4"), "{text}");
    }
}
