//! The options that release 0.2.0 serialized, and its rule files, must load whole and work.

use std::path::Path;

use cutline::{
    Batch, DecimalMark, Duplicates, Formulas, NoteCode, Options, OutputEncoding, RosterOrder, Size, Split, SummaryRows,
    Ties,
};
use serde_json::{Map, Value};

use super::{condition, fraction};
use crate::{fixture, put, score, text};

const ROLL: &str = "Results\nid;name;school;room;year;age;sex;maths\nkey;Key;N;1;7;0;f;1\na1;Zoé;N;1;7;11;f;2,5\n\
                    a2;Ben;N;1;7;12;m;3\na3;Cy;N;2;7;11;m;sick\na4;Di;N;2;7;11;f;9\na4;Di;N;2;7;11;f;8\n\
                    a5;Ed;N;2;8;12;m;1\na6;Flo;N;2;7;14;f;1\n";
const MARKS: &str = "id,language\nkey,1\na1,2\na2,4\na3,80\na4,90\na5,1\na6,1\n";

fn every_option() -> Options {
    Options::new()
        .score("maths")
        .score("language")
        .weights([fraction("2/3"), fraction("0.5")])
        .lower_is_better(true)
        .partial_totals(true)
        .id("id")
        .join("marks.csv")
        .name("name")
        .tie_break("age:asc")
        .by("school")
        .count("students")
        .config("rule.toml")
        .classes(["gold", "silver", "bronze"])
        .sizes([Size::Fraction(fraction("1/3")), Size::Percent(score("37.5"))])
        .sizes_from("seats.csv")
        .ties_by_line([Ties::Include, Ties::Exclude])
        .lottery("3 May")
        .cutoffs([score("40"), score("60.5")])
        .require(condition("age<14"))
        .sections("gold", 2)
        .balance("sex")
        .cutoffs_from("summary.json")
        .filter(condition("year=7"))
        .absent("sick")
        .exclude("key")
        .duplicates(Duplicates::Best)
        .rows(3..=10)
        .range(0..=100)
        .summary_rows(SummaryRows::None)
        .fail_on(NoteCode::Outlier)
        .strict(true)
        .runs_of_spaces()
        .encoding("windows-1252")
        .two_header_rows(2)
        .sheets(["7A", "7B"])
        .all_sheets(true)
        .decimal(DecimalMark::Comma)
        .rank(true)
        .reason(true)
        .prefix("term_")
        .title("Year seven")
        .roster_by("room")
        .roster_column("id")
        .roster_order(RosterOrder::Rank)
        .output_encoding(OutputEncoding::Utf8Bom)
        .formulas(Formulas::Keep)
        .explain("a1")
        .threads(2)
}

#[test]
fn every_option_loads_as_its_method_sets_it() {
    let saved = text(fixture("options-v2.json"));
    let written = serde_json::to_value(serde_json::from_str::<Options>(&saved).unwrap()).unwrap();
    assert_eq!(written, serde_json::to_value(every_option()).unwrap());
    for (name, value) in serde_json::from_str::<Map<String, Value>>(&saved).unwrap() {
        // An option that has come to repeat may be written as a list.
        assert!(written[&name] == value || written[&name] == Value::Array(vec![value]), "{name}");
    }
}

/// No one run can have every key, so each takes only those lines of the file whose key is `wanted`.
fn rule_file(folder: &Path, wanted: impl Fn(&str) -> bool) -> Options {
    let all = text(fixture("rule-v2.toml"));
    let lines = all.lines().filter(|line| line.split_once(" = ").is_some_and(|(key, _)| wanted(key)));
    Options::new().config(put(folder, "rule.toml", Vec::from_iter(lines).join("\n")))
}

#[test]
fn a_rule_file_is_a_whole_job() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    put(folder.path(), "marks.csv", MARKS);
    put(folder.path(), "seats.csv", "school,gold\nN,2\n");
    let job = Split::new([put(folder.path(), "roll.csv", ROLL)]);
    let apart = ["ties", "cutoffs_from", "explain", "count", "sheet", "all_sheets", "output_dir"];
    let summary = job.options(rule_file(folder.path(), |key| !apart.contains(&key))).run().unwrap();

    assert_eq!([summary.rows.placed, summary.rows.unplaced, summary.rows.filtered], [5, 2, 1]);
    assert_eq!(summary.groups[0].classes[0].cutoff, Some(4.into()));
    assert_eq!(text(path("out/rosters/1/gold-1.csv")), "\u{feff}id;term_rank\na1;2\n");
    assert!(text(path("out/table.txt")).starts_with("\u{feff}id\tname\t"));
    for name in ["lists.html", "frequencies.csv", "report.html", "rejects.csv", "summary.json"] {
        assert!(path("out").join(name).is_file(), "{name}");
    }
}

#[test]
fn the_keys_that_rule_out_others() {
    let folder = tempfile::tempdir().unwrap();
    let with = |keys: &[&str]| rule_file(folder.path(), |key| keys.contains(&key));
    let input = put(folder.path(), "in.csv", "id,score\na1,9\na2,5\na3,5\na4,1\n");
    let job = Split::new([&input]);

    let first = job.clone().options(with(&["ties", "summary"])).run().unwrap();
    assert_eq!(first.groups[0].classes[0].size, 3);
    let appeal = job.options(with(&["cutoffs_from", "explain"])).run().unwrap();
    assert!(appeal.cutoffs_from.is_some() && appeal.explanation.unwrap().contains("a1"));

    let batch = Batch::new([&input], folder.path().join("batch")).options(with(&["output_dir"]));
    assert!(batch.run().unwrap()[0].result.is_ok());

    let counts = Split::new([put(folder.path(), "counts.csv", "score,students\n9,20\n5,30\n")]);
    assert_eq!(counts.options(with(&["count"])).run().unwrap().groups[0].scored, 50);

    #[cfg(feature = "workbook")]
    for key in ["sheet", "all_sheets"] {
        let mut book = rust_xlsxwriter::Workbook::new();
        let sheet = book.add_worksheet().set_name("Results").unwrap();
        sheet.write(0, 0, "score").unwrap().write_column(1, 0, [9, 5]).unwrap();
        book.save(folder.path().join("in.xlsx")).unwrap();
        let summary = Split::new([folder.path().join("in.xlsx")]).options(with(&[key])).run().unwrap();
        assert_eq!(summary.inputs[0].sheet.as_deref(), Some("Results"));
    }
}
