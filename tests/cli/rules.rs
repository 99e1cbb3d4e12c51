//! Conditions, dates, tables of sizes and rule files, where they meet untidy input.

use cutline::Summary;

use crate::scratch::{Scratch, codes, line, project, scores};

const PUPILS: &str = "id,status,maths,score\na,here,90,180\nb,here,49,170\n,left,x,?\nd,here,50,160\ne,here,,150\n";

fn classes(scratch: &Scratch, arguments: &str) -> String {
    scratch.split(&format!("{arguments} -o out.csv"));
    let initial = |class: &String| class.chars().next().unwrap_or('-');
    scratch.column("out.csv", "placement_class").iter().map(initial).collect()
}

#[track_caller]
fn assert_refused(scratch: &Scratch, arguments: &str, code: &str, says: &str) {
    let (_, error) = scratch.refusal(arguments);
    assert!(error["code"] == code && error.to_string().contains(says), "{arguments}: {error}");
}

#[test]
fn a_filtered_row_is_not_read_further_whichever_filter_catches_it() {
    let scratch = Scratch::with(PUPILS);
    let filters = "in.csv --where 'maths>=50' --where status=here --sizes 1";
    assert_eq!(classes(&scratch, filters), "s--r-");
    let summary = scratch.split(filters);
    assert_eq!(
        (summary.rows.filtered, Vec::from_iter(summary.key.filter.iter().map(|own| own.caught))),
        (3, vec![2, 1])
    );
    assert_refused(&scratch, "in.csv --where 'maths>=50'", "not_a_number", "line 4");
    assert_refused(&scratch, "in.csv --where status=gone", "no_split", "status=gone");
}

#[test]
fn a_near_match_is_warned_of() {
    let scratch = Scratch::with("id,status,year,score\na,Left,7,9\nb,here,7.0,8\nc,here,7,5\nd,here,7,4\n");
    for condition in ["status!=left", "year=7", "status!=\"'Left'\""] {
        assert_eq!(codes(&scratch.split(&format!("in.csv --where {condition}"))), ["near_match"], "{condition}");
    }
    assert!(codes(&scratch.split("in.csv --where status!=Left")).is_empty());
}

#[test]
fn keeping_one_subject_ends_the_warning_that_advised_it() {
    let rows = (0..24).map(|row| format!("T{},{},{}\n", 1000 + row / 2, ["art", "maths"][row % 2], 40 + row * 7 % 50));
    let scratch = Scratch::with(format!("Ticket,subject,score\n{}", String::from_iter(rows)));
    assert!(codes(&scratch.split("in.csv")).contains(&"repeated_values"));
    assert_eq!(codes(&scratch.split("in.csv --where subject=art")), ["no_id"]);
}

#[test]
fn the_whole_column_tells_the_day_from_the_month() {
    let born = |dates: [&str; 3]| {
        Scratch::with(format!("id,score,born\na,7,{}\nb,7,{}\nc,7,{}\n", dates[0], dates[1], dates[2]))
    };
    let rule = "in.csv --tie-break born:asc --sizes 1";
    assert_eq!(classes(&born(["01/02/2012", "02/01/2012", "25/12/2012"]), rule), "rsr");
    let month_first = born(["01/02/2012", "02/01/2012", "12/25/2012"]);
    assert_eq!(classes(&month_first, &format!("{rule} --summary saved.json")), "srr");
    assert_eq!(classes(&month_first, "in.csv --where 'born<=2012-01-02' --cutoffs 1"), "s--");
    month_first.put("late.csv", "id,score,born\nx,7,01/03/2012\ny,7,01/01/2012\n");
    assert_eq!(classes(&month_first, "late.csv --cutoffs-from saved.json"), "rs");
    assert!(month_first.ok(&format!("cutline split {rule}")).contains("7 (born 2012-01-02)"));

    assert_refused(&born(["01/02/2012", "25/12/2012", "12/25/2012"]), rule, "ambiguous_date", "25/12/2012");
    assert_refused(&born(["14/02/12", "25/12/12", ""]), rule, "not_a_date", "four digits");
    assert_refused(&born(["2012-02-14", "40953", "2012-02-15"]), rule, "mixed_forms", "40953");
    assert_refused(&born(["2012-02-14", "08:30", ""]), rule, "mixed_forms", "08:30");
}

#[test]
fn a_day_in_a_condition_covers_all_its_times() {
    let scratch = Scratch::with("id,score,sent\na,9,2026-05-01 23:59\nb,8,2026-05-02\nc,7,\n");
    assert_eq!(classes(&scratch, "in.csv --require 'sent<=2026-05-01' --cutoffs 1"), "srr");
    assert_eq!(classes(&scratch, "in.csv --require 'sent>2026-05-01' --cutoffs 1"), "rsr");
    assert_eq!(classes(&scratch, "in.csv --require 'sent<2026-05-01 12:00' --cutoffs 1"), "rrr");
}

#[test]
fn a_stray_date_among_numbers_is_one_bad_row() {
    let scratch = Scratch::with("id,score,maths\na,7,1\nb,7,2012-01-02\nc,7,3\n");
    assert_eq!(scratch.split("in.csv --tie-break maths --rejects bad.csv").rows.rejected, 1);
}

#[test]
fn a_table_of_sizes_is_read_like_any_input() {
    let scratch = Scratch::with("id,school,score\na,N,4\nb,N,3\nc,S,2\nd,S,1\n");
    scratch.put("seats.csv", "Seats for 2027\n\nSchool;Places\nN;50 %\n S ;2\nTotal;3\n");
    let summary = scratch.split("in.csv --by school --sizes-from seats.csv");
    assert_eq!(Vec::from_iter(summary.groups.iter().map(|group| group.classes[0].size)), [1, 2]);
    assert_eq!(codes(&summary), ["empty_class"]);
    assert_refused(&scratch, "in.csv --by school --sizes-from seats.csv -o seats.csv", "bad_output", "seats.csv");
    for (table, code, says) in [
        ("school,seats\nN,1\nS,many\n", "bad_sizes", "line 3"),
        ("school,seats\nN,120%\n", "bad_sizes", "at most 100"),
        ("school,seats,rooms\nN,1,1\n", "missing_column", "special"),
        ("school,seats\nNorth,1\n", "no_split", "no group"),
    ] {
        scratch.put("seats.csv", table);
        assert_refused(&scratch, "in.csv --by school --sizes-from seats.csv", code, says);
    }
}

#[test]
fn a_rule_file_gives_way_to_flags_and_serves_a_batch() {
    let scratch = Scratch::with(scores([9, 7, 7, 1]));
    scratch.put("rules/a.toml", "\u{feff}sizes = 2\nlottery = 2027\nsummary = 'out/s.json'\noutput_dir = 'all'\n");
    assert_eq!(line(&scratch.split("in.csv --config rules/a.toml")).1, [2, 2]);
    assert_eq!(line(&scratch.split("in.csv --config rules/a.toml --ties include")).1, [3, 1]);
    assert_eq!(Summary::read(scratch.path("rules/out/s.json")).unwrap().options["ties"], "include");
    assert_eq!(
        line(&scratch.split("in.csv --config rules/a.toml --cutoffs-from rules/out/s.json --summary b.json")).1,
        [3, 1]
    );
    scratch.ok("cutline batch in.csv --config rules/a.toml");
    assert_eq!(scratch.column("rules/all/index.csv", "cutoff"), ["7"]);
    assert_refused(&scratch, "in.csv --config rules/a.toml --report rules/a.toml", "bad_output", "a.toml");

    for (text, says) in [
        ("\n\nsizes = ['many']", "line 3"),
        ("tie-break = 'a'", "_ for -"),
        ("\nsizes = [", "line 2"),
        ("output = 3", "line 1"),
    ] {
        scratch.put("bad.toml", text);
        assert_refused(&scratch, "in.csv --config bad.toml", "bad_option", says);
    }
}

#[test]
fn the_version_rises_only_for_lines_that_the_first_release_could_not_apply() {
    let scratch = Scratch::with("id,score,maths,born\na,9,1,2012-01-01\nb,7,2,2012-01-02\nc,1,3,2012-01-03\n");
    let version = |rule: &str| scratch.split(&format!("in.csv {rule}")).version;
    let three = "--classes a,b,c --sizes 1/3,1/3";
    let earlier =
        ["--where 'maths>1'", "--weights 7/5", "--sections regular=2", &format!("{three} --ties include,exclude")];
    let later = [
        "--require 'maths>1'",
        "--weights 1/3",
        "--lower-is-better",
        "--lottery x",
        "--tie-break born",
        &format!("{three} --cutoffs 5,5"),
    ];
    assert_eq!((earlier.map(version), later.map(version)), ([1; 4], [2; 6]));
}

#[test]
fn lines_saved_as_version_2_still_apply() {
    let scratch = Scratch::with(std::fs::read(project("tests/fixtures/summary-v2.csv")).unwrap());
    let saved = project("tests/fixtures/summary-v2.json");
    assert_eq!(classes(&scratch, &format!("in.csv --cutoffs-from '{}'", saved.display())), "onnowon");
    let (read, text) = (Summary::read(&saved).unwrap(), std::fs::read_to_string(&saved).unwrap());
    assert_eq!(serde_json::to_value(read).unwrap(), serde_json::from_str::<serde_json::Value>(&text).unwrap());
}
