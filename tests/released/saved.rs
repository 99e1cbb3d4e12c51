//! What release 0.1.0 serialized must load whole, and work.

use cutline::{
    DecimalMark, Duplicates, Formulas, NoteCode, Options, OutputEncoding, RosterOrder, Size, Split, SummaryRows, Tally,
    Ties,
};
use serde_json::{Map, Value};

use crate::{fixture, put, score, text};

fn saved_options() -> Map<String, Value> {
    serde_json::from_str(&text(fixture("options-v1.json"))).unwrap()
}

#[test]
fn a_tally() {
    let saved = text(fixture("tally-v1.json"));
    let tally: Tally = serde_json::from_str(&saved).unwrap();
    assert_eq!(serde_json::to_string(&tally).unwrap(), saved.trim_end());
    let lines = tally.lines(&Options::new()).unwrap();
    let best = &lines.classes()[0];
    assert_eq!((tally.students(), best.size, best.cutoff), (9, 5, Some(score("89.5"))));
    assert_eq!(best.highest, Some(score("8999999999.999999999")));
}

#[test]
fn every_option_loads_as_its_method_sets_it() {
    let built = Options::new()
        .score("maths")
        .score("language")
        .weights([score("2"), score("0.5")])
        .partial_totals(true)
        .id("id")
        .tie_break("age:asc")
        .by("school")
        .count("students")
        .classes(["gold", "silver"])
        .sizes([Size::Percent(score("37.5"))])
        .ties(Ties::Include)
        .cutoffs([score("60.5")])
        .cutoffs_from("summary.json")
        .absent("sick")
        .exclude("key")
        .duplicates(Duplicates::Best)
        .summary_rows(SummaryRows::None)
        .fail_on(NoteCode::Rounded)
        .delimiter(';')
        .encoding("windows-1252")
        .header_row(2_u64)
        .sheet("Results")
        .decimal(DecimalMark::Comma)
        .rank(true)
        .reason(true)
        .prefix("term_")
        .roster_by("room")
        .roster_column("id")
        .roster_column("term_rank")
        .roster_order(RosterOrder::Rank)
        .output_encoding(OutputEncoding::Utf8Bom)
        .formulas(Formulas::Keep)
        .threads(2_usize);
    let loaded: Options = serde_json::from_str(&text(fixture("options-v1.json"))).unwrap();
    let written = serde_json::to_value(loaded).unwrap();
    assert_eq!(written, serde_json::to_value(built).unwrap());
    for (name, value) in saved_options() {
        // An option that has come to repeat may be written as a list.
        assert!(written[&name] == value || written[&name] == Value::Array(vec![value]), "{name}");
    }
}

#[test]
fn the_loaded_options_work() {
    // No one run can have them all: these three rule out others, or CSV.
    let mut options = saved_options();
    options.retain(|name, _| !["count", "cutoffs_from", "sheet"].contains(&name.as_str()));
    let options: Options = serde_json::from_value(options.into()).unwrap();

    let folder = tempfile::tempdir().unwrap();
    let results = b"Results\nid;school;room;age;maths;language\nkey;N;1;0;99;99\n\xe91;N;1;11;40,5;20\n\
                    b2;N;1;12;45;sick\nb3;N;2;11;10;10\nb3;N;2;11;20;10\nb4;N;2;11;sick;sick\nb5;N;2;11;5;4\n";
    let job = Split::new([put(folder.path(), "in.csv", results)]).options(options);
    let summary = job.rosters(folder.path().join("rosters")).run().unwrap();
    assert_eq!((summary.rows.placed, summary.rows.unplaced), (4, 3));
    assert_eq!(summary.groups[0].classes[0].cutoff, Some(90.into()));
    assert_eq!(text(folder.path().join("rosters/1/gold.csv")), "\u{feff}id;term_rank\né1;1\nb2;2\n");
}
