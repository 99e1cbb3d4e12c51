//! Sheets whose rows, zeros or dates could give a wrong result in silence.

use cutline::Summary;
use cutline::summary::{Level, Note};

use crate::scratch::{Scratch, line, scores};

/// A made-up name. The first 144 all differ.
fn pupil(number: usize) -> String {
    let given = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lu"];
    let family = ["Ash", "Birch", "Cedar", "Dale", "Elm", "Fir", "Glen", "Holt", "Isle", "June", "Kent", "Lake"];
    format!("{} {}", given[number % 12], family[(number + number / 12) % 12])
}

fn table(header: &str, rows: usize, row: impl Fn(usize) -> String) -> String {
    (0..rows).fold(format!("{header}\n"), |text, number| text + &row(number) + "\n")
}

fn warnings(summary: Summary) -> Vec<Note> {
    summary.notes.into_iter().filter(|note| note.level == Level::Warning).collect()
}

/// The only warning, which must have this `code`.
#[track_caller]
fn warning(text: &str, options: &str, code: &str) -> String {
    let found = warnings(Scratch::with(text).split(&format!("in.csv {options}")));
    assert_eq!(Vec::from_iter(found.iter().map(|note| &note.code)), [code], "{found:?}");
    found[0].message.clone()
}

#[track_caller]
fn assert_clean(text: &str, options: &str) {
    assert_eq!(warnings(Scratch::with(text).split(&format!("in.csv {options}"))), [], "{text}");
}

/// So many students with each score from 0 up.
fn with_frequencies(counts: &[usize]) -> String {
    scores(counts.iter().enumerate().flat_map(|(score, &count)| vec![score; count]))
}

fn with_parts(more: &str) -> String {
    let row = |n| format!("{},12,{},{},{},{},sat", 101 + n, n + 1, n % 3, n + 1 + n % 3, 5 * (n + 1 + n % 3));
    table("id,age,p1,p2,total,percent,status", 19, row) + more
}

#[test]
fn a_zero_with_no_parts_or_a_status_of_its_own_is_named() {
    for (row, why) in [
        ("200,12,,,0,0,sat\n", "no mark in \"p1\""),
        ("200,12,0,ขาดสอบ,0,0,sat\n", "no mark in \"p2\""),
        ("200,12,0,0,0,0,DNS\n", "\"DNS\" in \"status\""),
    ] {
        let message = warning(&with_parts(row), "", "many_zeros");
        assert!(message.contains("\"200\"") && message.contains(why) && message.contains("--absent 0"), "{message}");
        assert_clean(&with_parts(row), "--absent 0");
    }
}

#[test]
fn the_remedy_for_an_absentee_spares_an_honest_zero() {
    let text = with_parts("200,12,0,0,0,0,sat\n201,12,,,0,0,sat\n");
    assert!(warning(&text, "", "many_zeros").contains("with --exclude 201;"));
    assert_clean(&text, "--exclude 201");

    let status = |n: usize| if n.is_multiple_of(20) { "ill" } else { "sat" };
    let text = table("status,score", 41, |n| format!("{},{}", status(n), n % 20)) + "sat,0\nsat,7\n";
    assert!(warning(&text, "", "many_zeros").contains("with --where 'status!=ill';"));
    assert_clean(&text, "--where 'status!=ill'");
}

#[test]
fn honest_zeros_are_no_cause_for_doubt() {
    for row in ["200,12,0,0,0,0,sat\n", "200,,0,,0,0,sat\n", "200,12,0,0,0,0,Fail\n"] {
        assert_clean(&with_parts(row), "");
    }
    assert_clean(&with_parts("101,12,,,0,0,sat\n200,12,0,0,0,0,sat\n"), "--duplicates best");
    assert_clean(&with_frequencies(&[90, 25, 24, 20, 18, 14, 10, 7, 4, 2, 1]), "");
}

#[test]
fn a_heap_of_zeros_needs_no_gap_above_it() {
    let mut counts = [6; 41];
    assert_clean(&with_frequencies(&counts), "");
    counts[0] = 45;
    assert!(warning(&with_frequencies(&counts), "", "many_zeros").contains("45 are far more"));
}

#[test]
fn real_marks_among_many_zeros_are_no_outliers() {
    warning(&scores([10.0, 9.5, 9.5, 9.5, 9.5, 9.0, 3.3].into_iter().chain([0.0; 50])), "", "many_zeros");
}

#[test]
fn several_rows_for_each_student_are_seen_in_any_layout() {
    let mark = |n: usize| 40 + n * 7 % 53;
    let unit = |n: usize| format!("Unit {}", n / 18 * 3 + n % 3);
    for (text, subject) in [
        (table("Who,Unit,score", 72, |n| format!("{},{},{}", pupil(n / 3), unit(n), mark(n))), "Unit"),
        (table("Name,Unit,score", 720, |n| format!("{},U{},{}", pupil(n / 80), n % 90, mark(n))), "Unit"),
        (
            table("Who,Judge,Remark,score", 48, |n| {
                format!("{},{},Remark {n} on the work,{}", pupil(n / 4), pupil((n / 4 + n % 4) % 12), mark(n))
            }),
            "Judge",
        ),
    ] {
        let message = warning(&text, "", "repeated_values");
        assert!(message.contains("Ada Ash") && message.contains(&format!("--by {subject};")), "{message}");
        assert_clean(&text, &format!("--by {subject} --cutoffs 60"));
    }
    let without_subject = table("Name,score", 36, |n| format!("{},{}", pupil(n % 12), mark(n)));
    assert!(warning(&without_subject, "", "repeated_values").contains("rows 2 and 14"));
}

#[test]
fn parts_of_names_and_forms_are_no_subjects() {
    let row = |n| format!("{},7{},{}", pupil(n).replace(' ', ","), ["A", "B", "C", "D", "E", "F"][n % 6], 40 + n % 53);
    assert_clean(&table("First name,Surname,Form,score", 120, row), "");
}

#[test]
fn full_marks_among_the_students_have_a_warning() {
    let row = |n| if n == 20 { ",Out of,100".into() } else { format!("T{n:03},{},{}", pupil(n), 1 + n * 37 % 90) };
    let text = table("Ticket,name,score", 41, row);
    assert!(warning(&text, "", "doubtful_row").contains("line 22"));
    assert_clean(&text.replace("Out of,100", "Mo Reed,55"), "");
}

#[test]
fn students_who_hold_the_mean_are_no_part_of_the_footer() {
    let grades = [2, 3, 4, 2, 3, 4, 5, 1, 3, 3];
    assert_clean(&(table("No,score", 10, |n| format!("{},{}", n + 1, grades[n])) + "Sum,30\nMean,3\n"), "");
    assert_clean(&(table("Name,score", 10, |n| format!("{},{}", pupil(n), grades[n])) + "Sum,30\nMean,3\n"), "");
}

#[test]
fn a_side_table_gives_no_header() {
    let scale = ["33,D", "50,C", "70,B", "80,A", ",", ",", ",", ","];
    let row = |n| format!("{},{},{},,{}", pupil(n), 100 + 2 * n, 50 + n, scale[n]);
    let text = table("Results,,,,Percentage,Grade\nName,Maths,Percentage,,0,F", 8, row);
    assert_eq!(line(&Scratch::with(text).split("in.csv --score Percentage")), ("54".into(), vec![4, 4]));
}

#[test]
fn rarer_names_serve_only_where_the_run_would_stop() {
    let key = |header, options| {
        let text = table(header, 6, |n| format!("{},{},{}", 5000 + 7 * n, 50 + 3 * n, 20 + 2 * n));
        let key = Scratch::with(text).split(&format!("in.csv {options}")).key;
        (key.id.concat(), key.score[0].column.clone())
    };
    assert_eq!(key("UPN,Quiz,Итого", ""), ("".into(), "Итого".into()));
    assert_eq!(key("Roll No.,Note,Final score", "--exclude 5000"), ("Roll No.".into(), "Final score".into()));
    assert_eq!(key("Student No.,Roll No,score", "--exclude 5000").0, "Student No.");
    assert_eq!(Scratch::with("id,Note,Moyenne\na,1,2\nb,3,4\n").refusal("in.csv").1["code"], "ambiguous_column");
    assert!(warning("UPN,Maths\n5001,7\n5009,3\n", "", "guessed_score").contains("Maths"));
}

fn with_dates(last: &str) -> String {
    let row = |n| format!("{},{},{}-0{}-14", 100 + n, 60 + n / 4, 2013 + n % 2, 1 + n % 9);
    table("id,score,born", 20, row) + &format!("120,62,{last}\n")
}

#[test]
fn a_date_far_from_the_rest_is_named() {
    for options in ["--tie-break born:asc", "--tie-break born", "--where 'born>=2013-06-01'"] {
        for odd in ["1900-01-01", "1970-01-01", "2556-09-20", "2031-05-05"] {
            assert!(warning(&with_dates(odd), options, "odd_date").contains("\"120\""), "{odd}");
        }
        for usual in ["1995-03-02", "2016-03-02", ""] {
            assert_clean(&with_dates(usual), options);
        }
    }
}

#[test]
fn a_tie_break_of_digits_with_the_year_last_has_a_warning() {
    let born = |dates: [&str; 3]| table("id,score,born", 3, |n| format!("s{n},{},{}", 70 - n / 2, dates[n]));
    assert!(warning(&born(["14022012", "1122013", "30062011"]), "--tie-break born", "odd_date").contains("\"s0\""));
    assert_clean(&born(["20120214", "20131201", "20110630"]), "--tie-break born");
    assert_clean(&born(["10012001", "10012002", "10012003"]), "--tie-break born");
}

#[test]
fn one_time_of_24_minutes_or_more_makes_the_column_minutes() {
    let times = |times: [&str; 3]| table("id,score,time", 3, |n| format!("s{n},7,{}", times[n]));
    let options = "--tie-break time:asc --sizes 2";
    let scratch = Scratch::with(times(["1:02:05", "19:10", "58:30"]));
    scratch.split(&format!("in.csv {options} --strict -o out.csv --summary saved.json"));
    assert_eq!(scratch.column("out.csv", "placement_class"), ["regular", "special", "special"]);
    scratch.put("late.csv", "id,score,time\nx,7,20:00\n");
    scratch.split("late.csv --cutoffs-from saved.json -o out.csv");
    assert_eq!(scratch.column("out.csv", "placement_class"), ["special"]);

    assert!(warning(&times(["1:02:05", "19:10", "0:58:30"]), options, "odd_date").contains("\"s1\""));
    assert_clean(&times(["08:30:15", "09:10", "10:58:30"]), options);
}

#[test]
fn a_date_that_cannot_be_read_is_called_a_date() {
    for text in ["5 mars 2014", "Sept 2013", "31/02/2013", "61:75", "14-Feb"] {
        let error = Scratch::with(with_dates(text)).refusal("in.csv --tie-break born").1;
        assert_eq!(error["code"], "not_a_date", "{text}");
    }
}

#[test]
fn a_long_run_of_odd_rows_is_judged() {
    let row = |n| if n < 300 { format!("T{n:03},{},{}", pupil(n), 1 + n % 90) } else { ",,0".into() };
    let message = warning(&table("Ticket,name,score", 40_000, row), "", "many_zeros");
    assert!(message.contains("39,700") && message.contains("line 302"), "{message}");
}
