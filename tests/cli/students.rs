//! Which rows are students, what is warned of, and whether each hint leads to the right result.

use cutline::Summary;
use cutline::summary::Level;

use crate::scratch::{Scratch, line};

const NAMES: [&str; 12] = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lu"];
const MARKS: [u32; 12] = [63, 91, 49, 84, 70, 42, 77, 56, 88, 35, 66, 59];

fn students(range: std::ops::Range<usize>) -> String {
    range.map(|index| format!("T{},{},{}\n", 1001 + index, NAMES[index], MARKS[index])).collect()
}

/// The twelve students, under an ID column that has no usual name.
fn sheet(above: &str, below: &str) -> String {
    format!("Ticket,Pupil,score\n{above}{}{below}", students(0..12))
}

fn names_only(below: &str) -> String {
    NAMES.iter().zip(MARKS).fold("Pupil,score\n".to_owned(), |text, (name, mark)| format!("{text}{name},{mark}\n"))
        + below
}

#[track_caller]
fn assert_right(summary: &Summary) {
    assert_eq!((line(summary), summary.rows.unplaced), (("66".into(), vec![6, 6]), 0), "{:?}", summary.notes);
}

fn warnings(summary: &Summary) -> String {
    let warnings = summary.notes.iter().filter(|note| note.level == Level::Warning);
    warnings.map(|note| format!("{}: {}\n", note.code, note.message)).collect()
}

fn hint(scratch: &Scratch, arguments: &str) -> String {
    scratch.refusal(arguments).1["hint"].as_str().unwrap().to_owned()
}

#[test]
fn a_mean_that_is_out_of_date_is_known_by_its_label() {
    for label in ["Average", "Promedio", "ค่าเฉลี่ย", "平均值"] {
        assert_right(&Scratch::with(names_only(&format!("{label},61\n"))).split("in.csv --strict"));
    }
}

#[test]
fn rows_that_are_no_students_are_set_aside_with_the_reason() {
    let header = "Ticket,Pupil,score\n";
    for (text, why) in [
        (sheet("", "Suma,,780\n"), "the sum"),
        (sheet("", ",สูงสุด,91\n,ต่ำสุด,35\n"), "the highest"),
        (sheet("", "最高分,,91\n"), "the highest"),
        (sheet("Out of,,100\n", ""), "above all"),
        (sheet(",Total possible,100\n,Pass,40\n", "\n,,65\n").replace(",Total possible", "MAX,"), "no ID or name"),
        (sheet("Due,,Nov 13\n", ""), "no score"),
        (sheet("", "\nSigned on 3 May\nTeacher,Head of year\n"), "no score"),
        (format!("{header}{}小计,,399\n{}小计,,381\n", students(0..6), students(6..12)), "the sum"),
        (format!("\u{feff}{header}{}\u{feff}{header}{}", students(0..6), students(6..12)), "header again"),
        (names_only("Toplam,780\n"), "the sum"),
    ] {
        for id in ["", "--id @1"] {
            let summary = Scratch::with(&text).split(&format!("in.csv --strict {id}"));
            assert_right(&summary);
            assert!(
                summary.notes.iter().any(|note| note.code == "not_student" && note.message.contains(why)),
                "{why}: {:?}",
                summary.notes
            );
        }
    }
}

#[test]
fn a_large_file_is_judged_by_its_edges() {
    let (mut text, mut sum) = ("Ticket,Pupil,score\n".to_owned(), 0);
    for student in 0..300_000 {
        text += &format!("T{student:07},Pupil of a long name,{}\n", student % 101);
        sum += student % 101;
    }
    let scratch = Scratch::with(format!("{text}Suma,,{sum}\n"));
    scratch.ok("cutline split in.csv --summary-rows none -o in.parquet");
    for input in ["in.csv", "in.parquet --id Ticket"] {
        let rows = scratch.split(input).rows;
        assert_eq!((rows.placed, rows.not_students), (300_000, 1), "{input}");
    }
}

#[test]
fn students_who_look_like_footers_stay() {
    for text in [
        sheet("", "T1013,Max,95\n"),
        sheet("", "T1013,,91\n"),
        sheet("", "GUEST,Mo,58\n"),
        sheet("", "\nT1013,Total,65\n"),
        names_only("Max,91\n"),
        names_only("").replace("Kit,66", "Mean Sok,35\nKit,66"),
        names_only("\nMo,58\n"),
    ] {
        assert_eq!(Scratch::with(&text).split("in.csv --strict").rows.placed, 13, "{text}");
    }
    assert_eq!(Scratch::with(sheet("", ",Mo,\n")).split("in.csv").rows.unplaced, 1);
}

#[test]
fn a_row_in_doubt_stops_the_run_and_the_hint_settles_it() {
    for id in ["", "--id Ticket"] {
        let scratch = Scratch::with(sheet(",Full marks,100\n", ",passed,11\n"));
        assert!(hint(&scratch, &format!("in.csv {id}")).contains("with --rows 3-14;"));
        assert_right(&scratch.split(&format!("in.csv {id} --rows 3-14")));
    }
    let scratch = Scratch::with(sheet(",Full marks,100\n", "Total,,65\n"));
    assert_eq!(scratch.refusal("in.csv").1["code"], "doubtful_row");
    assert_eq!(scratch.split("in.csv --rows 2,3-").rows.placed, 14);
    assert_eq!(scratch.split("in.csv --summary-rows none").rows.placed, 14);
}

#[test]
fn what_may_be_wrong_is_a_warning_that_names_it() {
    let by_subject = students(0..12).lines().map(|row| format!("{row},art\n{row},maths\n")).collect::<String>();
    let side_by_side = students(0..6)
        .lines()
        .zip(students(6..12).lines())
        .map(|(left, right)| format!("{left},{right}\n"))
        .collect::<String>();
    for (text, options, code, named) in [
        (sheet("", "T1013,Mo,850\n"), "", "outlier", "T1013"),
        (sheet("", "T1013,Mo,-1\n"), "", "outlier", "line 14"),
        (sheet("", "T1013,Mo,0\nT1014,Ni,0\nT1015,Oz,0\n"), "", "many_zeros", "T1013"),
        (sheet("", ",Mo,58\n"), "", "doubtful_row", "line 14"),
        (names_only("\nМаксимум,100\n"), "", "doubtful_row", "line 15"),
        (names_only("Form mean,65\n"), "", "doubtful_row", "line 14"),
        (names_only("Mo,60\nMoyenne,64.6\n"), "", "doubtful_row", "line 15"),
        (names_only("Cy,49\n"), "", "repeated_values", "rows 4 and 14"),
        (sheet("", &students(5..6)).replace("T10", "8"), "", "repeated_values", "806"),
        (names_only("Best,91\nWorst,35\n"), "", "doubtful_row", "line 15"),
        (sheet("", &students(5..6)), "", "repeated_values", "T1006"),
        (format!("Ticket,Pupil,score,subject\n{by_subject}"), "", "repeated_values", "--by subject"),
        (format!("Ticket,Pupil,score,subject\n{by_subject}"), "", "repeated_values", "T1001"),
        (students(0..12), "--score 63", "header_like_student", "T1001"),
        (format!("id,name,score,id,name,score\n{side_by_side}"), "--id @1 --score @3", "second_block", "@4"),
    ] {
        let scratch = Scratch::with(&text);
        let found = warnings(&scratch.split(&format!("in.csv {options}")));
        assert!(found.starts_with(code) && found.contains(named), "{code}: {found}");
        assert_eq!(scratch.refusal(&format!("in.csv {options} --strict")).0, 3);
    }
}

#[test]
fn a_namesake_or_a_half_mark_is_no_cause_for_doubt() {
    for below in ["Cy,50\n", "Mo,72.5\n"] {
        assert_eq!(warnings(&Scratch::with(names_only(below)).split("in.csv")), "");
    }
}

#[test]
fn an_answer_key_has_one_warning() {
    for (count, code) in [(12, "odd_id"), (5, "doubtful_row")] {
        let text = format!("id,name,score\nKEY,Answers,100\n{}", students(0..count));
        let found = warnings(&Scratch::with(text).split("in.csv"));
        assert!(found.starts_with(code) && found.contains("KEY") && found.lines().count() == 1, "{found}");
    }
}

#[test]
fn a_range_makes_other_marks_bad_once_the_decimal_mark_is_known() {
    let scratch = Scratch::with("id,a,b\nx,\"1,200\",101\ny,\"2,5\",7\nz,3,-1\n");
    let error = scratch.refusal("in.csv --score a --score b --range 0..20 --range 0..100").1;
    assert_eq!((&error["code"], &error["value"]), (&"out_of_range".into(), &"101".into()));
    assert_eq!(scratch.split("in.csv --score a --range 0..20").rows.placed, 3);
    assert_eq!(scratch.split("in.csv --score b --range 0..101 --absent -1").rows.unplaced, 1);
    let counts = Scratch::with("score\tcount\n9\t1.200\n5\t1.234.567\n");
    assert_eq!(counts.split("in.csv --count count").rows.placed, 1_235_767);
}

#[test]
fn a_hint_offers_only_what_is_right() {
    let of = |text: String| hint(&Scratch::with(text), "in.csv");
    assert!(of(sheet("", "T1,Mo,SD\nT2,Ni,ร\nT3,Oz,sd\n")).ends_with("with --absent SD --absent ร"));
    assert!(of("id,score\na,A\nb,B+\nc,C\n".into()).starts_with("if these are grades"));
    assert!(of("id,score\na,2026-03-02\nb,2026-03-03\n".into()).contains("choose another with --score"));
    assert!(!of(sheet("", "T1,Mo,8O\n")).contains("--absent"));
    assert!(of("id,subject,score\na,art,1\na,maths,2\n".into()).contains("--by subject"));
    assert!(of(students(0..12)).contains("--header-row 0"));
    assert!(
        of(format!("Ticket,Pupil,score,\n,,raw,scaled\n{}", students(0..12).replace('\n', ",5\n")))
            .contains("--header-row 1-2")
    );
}

#[test]
fn one_error_tells_of_every_column() {
    let message =
        Scratch::with("Ticket,maths,art\nT1,5,6\nT2,7,8\n").refusal("in.csv --id Tikket").1["message"].to_string();
    assert!(
        message.contains("Tikket")
            && message.contains(r#"@2 \"maths\" (7)"#)
            && message.contains("usual name for a score"),
        "{message}"
    );
}

#[test]
fn a_score_is_found_by_a_later_name_and_never_in_a_row_number() {
    assert_right(&Scratch::with(sheet("", "").replace("score", "总成绩")).split("in.csv --strict"));
    let numbered = "No,id,result\n1,a,7\n2,b,3\n3,c,9\n";
    assert_eq!(Scratch::with(numbered).split("in.csv").key.score[0].column, "result");
    assert_eq!(Scratch::with(numbered.replace(['7', '9'], "A").replace(",3", ",B")).refusal("in.csv").0, 2);
}

#[test]
fn students_without_an_id_are_named_by_their_row() {
    let scratch = Scratch::with(sheet("", ""));
    assert!(scratch.ok("cutline split in.csv --report r.html").contains("line 10 (T1009, Ivy) with 88"));
    assert!(scratch.text("r.html").contains("line 12 (T1011, Kit)"));
}

#[test]
fn the_file_is_a_column_and_its_lines_can_be_saved() {
    let scratch = Scratch::new();
    scratch.put("term/north.csv", format!("id,name,score\n{}", students(0..6)));
    scratch.put("term/south.csv", format!("id,name,score\n{}", students(6..12)));
    scratch.ok("cutline split term --by @file -o out.parquet --summary s.json");
    scratch.ok("cutline split term/south.csv --cutoffs-from s.json --strict -o out.csv");
    assert_eq!(scratch.column("out.csv", "placement_file"), ["south"; 6]);
    assert_eq!(scratch.refusal("out.parquet --by @file --prefix placement_ -o again.csv").1["code"], "column_clash");
}

#[test]
fn a_wrong_file_as_saved_lines_is_refused_by_its_start() {
    let scratch = Scratch::with(sheet("", ""));
    // An endless input shows that it is not read whole.
    assert_eq!(scratch.refusal("in.csv --cutoffs-from /dev/zero").1["code"], "bad_summary");
}
