//! The new entry points, and the new fields of what the entry points return.

use std::path::PathBuf;

use cutline::summary::{DateFormat, Input, Level, Note, Section};
use cutline::{
    Batch, Change, ChangeKind, Compare, ComparedTable, Comparison, FinishedBatch, Options, Size, Split, Summary, Ties,
};
use serde_json::{Map, Value};

use super::{condition, fraction};
use crate::{fixture, put, score, text};

#[test]
fn a_comparison() {
    let folder = tempfile::tempdir().unwrap();
    let header = "pupil,t_class,t_section\n";
    let old =
        put(folder.path(), "old.csv", format!("{header}a1,gold,1\na2,gold,1\na3,gold,2\na4,gold,2\n,unplaced,\n"));
    let new = put(folder.path(), "new.csv", format!("{header}a1,gold,1\na2,silver,\na3,gold,1\na5,silver,\n"));
    let job = Compare::new(&old, &new).options(Options::new().id("pupil").prefix("t_"));
    let comparison: Comparison = job.output(folder.path().join("moved.csv")).run().unwrap();
    assert!(text(folder.path().join("moved.csv")).starts_with("pupil,before,after\na2,gold-1,silver\n"));

    let Comparison { before, after, unchanged, changed_class, changed_section, new, gone, changes, notes, .. } =
        comparison;
    assert_eq!([unchanged, changed_class, changed_section, new, gone], [1_u64; 5]);
    assert_eq!(notes, Vec::<Note>::new());
    let ComparedTable { path, id, students, without_id, .. } = before;
    assert_eq!((path, id), (old.display().to_string(), vec!["pupil".to_owned()]));
    assert_eq!([students, without_id, after.without_id], [4_u64, 1, 0]);
    let kinds: Vec<_> = changes.iter().map(|change| change.kind).collect();
    assert_eq!(kinds, [ChangeKind::ChangedClass, ChangeKind::ChangedSection, ChangeKind::New, ChangeKind::Gone]);
    let Change { id, before, after, .. } = changes[3].clone();
    assert_eq!((id, before, after), (vec!["a4".to_owned()], Some("gold-2".to_owned()), None::<String>));
}

#[test]
fn a_rule_with_fractions_dates_conditions_and_a_lottery() {
    let options = Options::new()
        .score("written")
        .score("oral")
        .weights([fraction("2/3"), fraction("1/3")])
        .lower_is_better(true)
        .tie_break("born:asc")
        .classes(["offer", "wait", "no"])
        .sizes([Size::Seats(3), Size::Seats(1)])
        .require(condition("fee=paid"))
        .lottery("3 May");
    let summary = Split::new([fixture("summary-v2.csv")]).options(options).run().unwrap();

    let Summary { version, cutline_version, options, key, rule, groups, .. } = summary;
    assert_eq!((version, cutline_version), (2, env!("CARGO_PKG_VERSION").to_owned()));
    let options: Map<String, Value> = options;
    assert_eq!(options["lottery"], "3 May");
    assert!(key.lower_is_better);
    assert_eq!(key.score[0].fraction, Some(fraction("2/3")));
    assert_eq!(key.tie_break[0].dates, Some(DateFormat::DayFirst));
    assert_eq!((key.require[0].caught, groups[0].ineligible), (1_u64, 1_u64));
    assert_eq!(rule.lottery, Some("3 May".to_owned()));
    let ticket = "0a013186db55cc1aa5496e8460176060b5ef01c20b331ffd3012aaa9bb46a829";
    assert_eq!(groups[0].classes[0].last_ticket, Some(ticket.to_owned()));
}

#[test]
fn joins_names_sections_lists_and_explanations() {
    let folder = tempfile::tempdir().unwrap();
    let roll = "id,name,year,sex\na1,Aoi,7,f\na2,Ben,7,m\na3,Cy,7,m\na4,Di,7,f\na5,Ed,8,m\n";
    let marks = put(folder.path(), "marks.csv", "id,score\na1,90\na2,70\na3,50\na4,30\na5,99\n");
    let options = Options::new()
        .join(&marks)
        .name("name")
        .filter(condition("year=7"))
        .range(0..=100)
        .classes(["gold", "silver", "bronze"])
        .sizes([Size::Fraction(fraction("1/2")), Size::Fraction(fraction("1/4"))])
        .ties_by_line([Ties::Include, Ties::Exclude])
        .sections("gold", 2_usize)
        .balance("sex")
        .title("Year seven");
    let job = Split::new([put(folder.path(), "roll.csv", roll)]);
    let summary = job.clone().options(options.clone()).lists(folder.path().join("lists.html")).run().unwrap();
    assert!(text(folder.path().join("lists.html")).contains("Year seven"));

    let joined: &Vec<Input> = &summary.joined;
    assert_eq!(joined[0].path, marks.display().to_string());
    assert_eq!((summary.key.filter[0].to_string(), summary.rows.filtered), ("year=7".to_owned(), 1_u64));
    assert_eq!(summary.rule.fractions, Some(vec![fraction("1/2"), fraction("1/4")]));
    assert_eq!(summary.rule.ties_by_line, Some(vec![Ties::Include, Ties::Exclude]));
    let group = &summary.groups[0];
    assert_eq!(group.top.as_ref().unwrap().students[0].name, Some("Aoi".to_owned()));
    let sections: &Vec<Section> = &group.classes[0].sections;
    assert_eq!(Vec::from_iter(sections.iter().map(|section| [section.number, section.size])), [[1_u64, 1], [2, 1]]);
    assert!(sections.iter().any(|section| section.mean == Some(score("90"))));

    assert_eq!(summary.explanation, None::<String>);
    assert!(job.options(options.explain("a3")).run().unwrap().explanation.unwrap().contains("silver"));
}

#[test]
fn sizes_for_each_group_and_warnings() {
    let folder = tempfile::tempdir().unwrap();
    let seats = put(folder.path(), "seats.csv", "school,seats\nN,1\n");
    let job = Split::new([put(folder.path(), "in.csv", "id,school,score\na1,N,9\na2,N,7\na3,S,8\n")]);
    let options = Options::new().by("school").sizes_from(&seats);
    let summary = job.clone().options(options.clone()).run().unwrap();
    assert_eq!(summary.rule.sizes_from, Some(seats.display().to_string()));
    assert_eq!(summary.groups[0].sizes, vec!["1".to_owned()]);
    assert_eq!(summary.notes.iter().find(|note| note.code == "no_seats").unwrap().level, Level::Warning);
    assert_eq!(job.options(options.strict(true)).run().unwrap_err().kind(), cutline::ErrorKind::Data);
}

#[test]
fn chosen_rows_of_spaced_text() {
    let folder = tempfile::tempdir().unwrap();
    let input = put(folder.path(), "in.txt", "id   score\na1   9\na2   5\na3   7\n");
    let summary = Split::new([input]).options(Options::new().runs_of_spaces().rows(2..=3_u64)).run().unwrap();
    assert_eq!(summary.rows.placed, 2);
}

#[test]
fn a_batch_with_its_notes() {
    let folder = tempfile::tempdir().unwrap();
    let inputs = ["a.csv", "b.csv"].map(|name| put(folder.path(), name, "id,score\na1,9\na2,5\n"));
    let out = folder.path().join("out");
    Batch::new(&inputs, &out).run().unwrap();
    let FinishedBatch { entries, notes, stale, .. } = Batch::new(&inputs[..1], &out).run_with_notes().unwrap();
    assert_eq!(entries[0].result.as_ref().unwrap().rows.placed, 2);
    assert_eq!(notes, Vec::<Note>::new());
    let stale: Vec<PathBuf> = stale;
    assert_eq!(stale, [out.join("b")]);
}

#[cfg(feature = "polars")]
#[test]
fn a_frame_with_its_report() {
    let folder = tempfile::tempdir().unwrap();
    let results = cutline::polars::df!("id" => ["a1", "a2"], "score" => [5, 9]).unwrap();
    let report = folder.path().join("report.html");
    let (annotated, summary) = cutline::assign_with_report(&results, &Options::new(), &report).unwrap();
    assert_eq!((annotated.width(), summary.rows.placed), (3, 2));
    assert!(text(report).contains("</html>"));
}

#[cfg(feature = "workbook")]
#[test]
fn sheets() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("out.xlsx");
    Split::new([put(folder.path(), "in.csv", "id,score\na1,9\na2,5\n")]).output(&book).run().unwrap();
    let all = Split::new([&book]).options(Options::new().all_sheets(true)).run().unwrap();
    let named = Split::new([&book]).options(Options::new().sheets(all.inputs[0].sheet.clone())).run().unwrap();
    assert_eq!((all.rows.placed, named.rows.placed), (2, 2));
}
