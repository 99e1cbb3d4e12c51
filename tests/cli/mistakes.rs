//! Ordinary mistakes that would change a class: each gets a warning, an error or the right answer.

use cutline::Summary;
use cutline::summary::Level;
use rust_xlsxwriter::{Format, Workbook};

use crate::scratch::{Scratch, codes, line};

const ROLL: &str = "id,name\n01,Ann\n02,Bo\n03,Cy\n04,Di\n05,Ed\n06,Flo\n";
const MARKS: &str = "01,Ann,50\n02,Bo,60\n03,Cy,70\n04,Di,80\n05,Ed,55\n06,Flo,45\n";

fn warnings(summary: &Summary) -> Vec<&str> {
    summary.notes.iter().filter(|note| note.level == Level::Warning).map(|note| note.code.as_str()).collect()
}

/// The last of the `values` are shown as percentages.
fn put_workbook(scratch: &Scratch, name: &str, header: [&str; 2], values: &[f64], percentages: usize) {
    let (mut book, percent) = (Workbook::new(), Format::new().set_num_format("0%"));
    let sheet = book.add_worksheet().write_row(0, 0, header).unwrap();
    for (index, &value) in values.iter().enumerate() {
        let format = if index + percentages >= values.len() { &percent } else { &Format::new() };
        sheet.write(index as u32 + 1, 0, format!("0{}", index + 1)).unwrap();
        sheet.write_with_format(index as u32 + 1, 1, value, format).unwrap();
    }
    book.save(scratch.path(name)).unwrap();
}

#[test]
fn a_resit_file_whose_ids_lost_their_zeros() {
    let scratch = Scratch::with("id,form,score\n0701,a,50\n0702,a,60\n0703,a,70\n0705,a,65\n0704,a,80\n");
    scratch.put("lost.csv", "id,form,score\n704,a,85\n");
    scratch.put("kept.csv", "id,form,score\n0704,a,85\n");
    for by in ["", "--by form"] {
        let summary = scratch.split(&format!("in.csv lost.csv --duplicates best {by}"));
        assert_eq!((warnings(&summary), summary.rows.placed), (vec!["similar_id"], 6));
        let summary = scratch.split(&format!("in.csv kept.csv --duplicates best {by}"));
        assert_eq!((warnings(&summary), summary.rows.placed), (vec![], 5));
    }
}

#[test]
fn percentages_among_plain_marks() {
    let scratch = Scratch::with(ROLL);
    put_workbook(&scratch, "some.xlsx", ["id", "score"], &[50.0, 60.0, 70.0, 0.8, 0.9, 0.4], 3);
    put_workbook(&scratch, "all.xlsx", ["id", "score"], &[0.5, 0.6, 0.7, 0.8, 0.9, 0.4], 6);
    assert_eq!(warnings(&scratch.split("some.xlsx")), ["mixed_percentages"]);
    assert_eq!(warnings(&scratch.split("in.csv --join some.xlsx")), ["mixed_percentages"]);
    assert_eq!(warnings(&scratch.split("all.xlsx")), [""; 0]);
}

#[test]
fn a_flag_that_drops_a_condition_of_the_rule_file() {
    let scratch = Scratch::with(format!("id,name,score\n{MARKS}"));
    scratch.put("rule.toml", "where = 'name!=Di'\n");
    assert_eq!(warnings(&scratch.split("in.csv --config rule.toml --where 'name!=Bo'")), ["overridden"]);
    let both = scratch.split("in.csv --config rule.toml --where 'name!=Bo' --where 'name != Di'");
    assert_eq!((warnings(&both), both.rows.filtered), (vec![], 2));
}

#[test]
fn conditions_that_miss() {
    let scratch = Scratch::with("id,fee,born,score\n1,paid,25/01/2012,50\n2,due,01/09/2012,60\n3,paid,02/02/2012,70\n");
    assert_eq!(warnings(&scratch.split("in.csv --require fee=yes")), ["none_eligible"]);
    for condition in ["fee!=due,left", "fee!=ｄｕｅ", "born!=2012-09-01"] {
        assert_eq!(warnings(&scratch.split(&format!("in.csv --where '{condition}'"))), ["near_match"], "{condition}");
    }
}

#[test]
fn a_day_counts_as_it_is_written() {
    let scratch = Scratch::with("id,born,score\n1,2012-09-01T00:00:00+07:00,50\n2,2012-08-31T23:00:00-05:00,60\n");
    scratch.split("in.csv --require 'born>=2012-09-01' -o out.csv");
    assert_eq!(scratch.column("out.csv", "placement_class"), ["special", "regular"]);
}

#[test]
fn a_time_against_a_saved_date() {
    let scratch = Scratch::with("id,born,score\n1,2012-01-01,50\n2,2012-02-02,50\n");
    scratch.split("in.csv --tie-break born:asc --summary lines.json");
    scratch.put("late.csv", "id,born,score\n3,10:30,50\n");
    assert_eq!(scratch.refusal("late.csv --cutoffs-from lines.json").1["code"], "mixed_forms");
}

#[test]
fn sizes_that_would_be_misread() {
    let scratch = Scratch::with("id,school,score\na,01,50\nb,01,60\nc,01,70\n");
    scratch.put("last.csv", "school,regular\n01,2\n");
    put_workbook(&scratch, "whole.xlsx", ["school", "share"], &[1.0], 1);
    for file in ["last.csv", "whole.xlsx"] {
        assert_eq!(scratch.refusal(&format!("in.csv --by school --sizes-from {file}")).1["code"], "bad_sizes");
    }
}

#[test]
fn a_join_that_reaches_too_few_students_or_too_many() {
    let scratch = Scratch::with(ROLL);
    scratch.put("half.csv", "id,score\n01,50\n02,60\n03,70\n");
    assert_eq!(warnings(&scratch.split("in.csv --join half.csv")), ["not_joined"]);
    assert_eq!(warnings(&scratch.split("in.csv --join half.csv --where 'id<4'")), [""; 0]);
    scratch.put("blanks.csv", "id,name\n01,Ann\n,Di\n02,Bo\n,Ed\n03,Cy\n,Flo\n");
    assert_eq!(warnings(&scratch.split("blanks.csv --join half.csv")), ["not_joined"]);
    scratch.put("footed.csv", "id,name\n01,Ann\n02,Bo\n03,Cy\nTotal,3\nAverage,\nHighest,\n");
    assert_eq!(warnings(&scratch.split("footed.csv --join half.csv")), [""; 0]);

    scratch.put("schools.csv", "id,school\n01,A\n02,A\n03,A\n01,B\n02,B\n");
    assert_eq!(warnings(&scratch.split("schools.csv --join half.csv --by school")), ["shared_id"]);
    scratch.put("art.csv", "id,art\n01,5\n02,6\n03,7\n");
    let notes = scratch.split("schools.csv --join half.csv --join art.csv --score score --score art --by school").notes;
    assert_eq!(Vec::from_iter(notes.iter().map(|note| (note.code.as_str(), note.count))), [("shared_id", 2)]);
    assert_eq!(warnings(&scratch.split("schools.csv --join half.csv --by school --where school=A")), [""; 0]);

    scratch.put("marked.csv", "id,school,score\n01,A,5\n02,A,6\n03,A,7\n01,B,5\n02,B,6\n");
    let fixed = "marked.csv --by school --join decisions.csv --fixed decision";
    for (id, expected) in [("01", &["shared_id"][..]), ("03", &[])] {
        scratch.put("decisions.csv", format!("id,decision\n{id},special\n"));
        assert_eq!(warnings(&scratch.split(fixed)), expected);
    }
}

#[test]
fn a_flag_that_leaves_a_subject_out_of_the_rule_file() {
    let scratch = Scratch::with("id,art,maths,resit\n1,5,6,7\n2,7,8,9\n");
    scratch.put("rule.toml", "score = ['art', 'maths']");
    assert_eq!(warnings(&scratch.split("in.csv --config rule.toml --score resit")), ["overridden"]);
    assert_eq!(warnings(&scratch.split("in.csv --config rule.toml --score art --score resit")), [""; 0]);
}

#[test]
fn a_placeholder_is_no_id_to_join_by() {
    for id in ["N/A", "1.23457E+11"] {
        let scratch = Scratch::with(format!("{ROLL}{id},Gus\n"));
        scratch.put("marks.csv", format!("id,pupil,score\n01,Ann,50\n{id},Zed,99\n02,Bo,60\n03,Cy,70\n"));
        assert_eq!(scratch.refusal("in.csv --join marks.csv").1["code"], "missing_id");
    }
}

#[test]
fn an_odd_row_without_an_id_in_a_joined_file() {
    let scratch = Scratch::with(ROLL);
    scratch.put("marks.csv", format!("Student No.,pupil,score\n,Out of,100\n{MARKS}"));
    let summary = scratch.split("in.csv --join marks.csv");
    assert_eq!((warnings(&summary), line(&summary)), (vec!["unmatched_id"], ("60".into(), vec![3, 3])));
}

#[test]
fn an_appeal_tells_of_a_rejected_resit() {
    let scratch = Scratch::with("id,score\n1,40\n2,70\n3,50\n1,9O\n");
    let summary = scratch.split("in.csv --duplicates last --rejects bad.csv --explain 1");
    assert!(codes(&summary).contains(&"rejected"));
    assert!(summary.explanation.unwrap().contains("Another record of the student has a fault"));
}

#[test]
fn a_condition_on_a_column_of_text_is_mended_by_its_own_option() {
    let scratch = Scratch::with(format!("id,name,score\n{MARKS}"));
    for option in ["--where", "--require"] {
        let error = scratch.refusal(&format!("in.csv {option} 'name>=60'")).1;
        assert!(error["hint"].as_str().unwrap().ends_with(&format!("{option} COND")), "{error}");
    }
}
