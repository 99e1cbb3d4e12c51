//! One student's result, and its letter.

use crate::lists::shown;
use crate::scratch::Scratch;

const YEAR: &str = "id,name,school,maths,art,born,stays\n\
    K71,Aoi,N,50,50,2012-01-21,yes\nK72,Wei,N,40,35,2012-02-22,yes\nK73,Linh,N,21,20.5,2012-03-23,yes\n\
    K74,Ana,N,40,35,2012-04-24,yes\nK75,Tom,N,abs,,2012-05-25,yes\nK76,Mali,S,30,,2012-06-26,no\n\
    K77,Kai,S,12,11,2012-07-27,no\n";

/// What is told of `id`, once the letter is seen to say the same and neither to show another student.
#[track_caller]
fn told(id: &str, options: &str) -> String {
    let scratch = Scratch::with(YEAR);
    let command = "cutline split in.csv --score maths --score art --name name --report r.html";
    let text = scratch.ok(&format!("{command} {options} --explain {id} 2>&1"));
    let page = scratch.text("r.html");
    let letter = shown(&page).replace("&#39;", "'").replace("&#34;", "\"");
    for line in text.lines().skip(1).filter(|line| !line.starts_with("warning")) {
        assert!(letter.contains(&line[11..]), "{line} is not in {letter}");
    }
    for row in YEAR.lines().skip(1).filter(|row| !row.starts_with(id)) {
        let cells: Vec<_> = row.split(',').collect();
        assert!(
            [cells[0], cells[1], cells[5]].iter().all(|own| !text.contains(own) && !page.contains(own)),
            "{row} in {text}"
        );
    }
    text
}

#[track_caller]
fn tells(id: &str, options: &str, phrases: &[&str]) {
    let text = told(id, options);
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{text}");
}

#[test]
fn a_placed_student_is_told_their_marks_rank_and_lines() {
    let options = "--weights 2,1/3 --classes a,b,c --cutoffs 90,40.5 --sections b=2";
    let phrases =
        ["Placed in b-1", "maths: 21, weighted × 2", "art: 20.5, weighted × 1/3", "Total      48.83\n", "4 of 5"];
    tells("K73", options, &phrases);
    tells("K73", options, &["at least 90, a mark set beforehand", "48.83 is below it", "48.83 is above it"]);
    tells("K73", "--lower-is-better --sizes 1", &["was 23: the highest score that won", "41.5 is above it"]);
    tells(
        "K73",
        "--by school --sizes 1",
        &["school: N", "4 of 4", "was 100: the lowest", "what score would have been enough"],
    );
    tells("K73", "--sizes 0", &["left no seat in special."]);
    tells("K73", "--sizes 9", &["a seat left in special"]);
    tells("K73", "--classes a,b,c --sizes 10%,1/3", &["the best 10%.", "the next 1/3.", "nearer to its size"]);
}

#[test]
fn the_working_of_a_score_is_shown() {
    tells(
        "K73",
        "--best 1 --out-of 50",
        &["maths: 21, out of 50\n", "20.5, out of 50, not among the best", "Total      42"],
    );
    tells("K76", "--partial-totals", &["art: blank, missed and counted as 0", "needs counts as 0"]);
    tells("K76", "--partial-totals --mean", &["art: blank, missed and left out", "Mean       30"]);
    tells("K76", "--best 1", &["art: blank, missed and left out"]);
}

#[test]
fn the_tie_break_that_decided_is_named_without_the_others_value() {
    let options = "--sizes 2 --tie-break maths --tie-break born:asc";
    tells(
        "K74",
        options,
        &["Placed in regular", "on born decided, and it went against", "equal too, earlier born wins"],
    );
    tells("K72", options, &["Placed in special", "born: 2012-02-22", "on born decided", "in the student's favour"]);
    assert!(!told("K71", options).contains("decided"));
    assert!(!told("K74", "--sizes 3 --tie-break born:asc").contains("decided"));
    tells("K74", "--sizes 2", &["2 of 5, shared by 2", "none of them was admitted"]);
    tells("K74", "--sizes 2 --ties include", &["all of them were admitted"]);
    assert!(!told("K74", "--sizes 1").contains("very result"));
}

#[test]
fn a_draw_shows_only_the_students_own_ticket() {
    let scratch = Scratch::new();
    let ticket =
        |id| scratch.ok(&format!("printf 7:{id} | (sha256sum || shasum -a 256) | cut -c-64")).trim().to_owned();
    let mut lots = ["K72", "K74"].map(|id| (ticket(id), id));
    lots.sort();
    for ((own, id), (other, verdict)) in
        lots.iter().zip([(&lots[1].0, "number 1, and won"), (&lots[0].0, "number 2, and lost")])
    {
        let text = told(id, "--sizes 2 --lottery 7");
        assert!(text.contains(own) && text.contains(verdict) && !text.contains(&other[..12]), "{text}");
    }
    scratch.put("in.csv", YEAR);
    scratch.split("in.csv --score maths --score art --sizes 2 --lottery 7 --report r.html");
    let [(first, winner), (second, loser)] = &lots;
    assert!(shown(&scratch.text("r.html")).contains(&format!("1 {winner} {first} special 2 {loser} {second} regular")));
}

#[test]
fn a_condition_is_told_only_to_one_who_fails_it() {
    tells(
        "K71",
        "--require 'id!=K71' --require 'id!=K72' --cutoffs 70",
        &["Placed in regular", "a condition: id is not K71"],
    );
    tells("K73", "--require 'maths>=25' --require 'name!=Aoi'", &["maths is at least 25. The student's record (21)"]);
    tells("K77", "--where stays=yes", &["Not placed", "stays is yes. The student's record (no)"]);
    tells("K77", "--where name=Aoi --cutoffs 5", &["name is one that the school named"]);
}

#[test]
fn an_unplaced_student_is_told_why() {
    tells("K75", "", &["Not placed", "maths: abs", "art: blank", "no mark on record"]);
    tells("K76", "", &["A mark is missing"]);
    tells("K71", "--exclude K71 --exclude K72 --exclude K9", &["left the student out", "warning[exclude_mismatch]"]);
    tells("K77", "--by school", &["No line could be drawn"]);
    tells("K71", "--range 0..45 --rejects bad.csv", &["has a fault"]);
}

#[test]
fn saved_lines_are_explained_without_their_file() {
    let scratch = Scratch::with(YEAR);
    scratch.put("seats.csv", "school,seats\nN,2\n");
    let rule = "in.csv --score maths --score art --by school --tie-break born:asc";
    let text = scratch.split(&format!("{rule} --sizes-from seats.csv --explain K77")).explanation.unwrap();
    assert!(text.contains("No seats were set"), "{text}");
    scratch.split(&format!("{rule} --sizes 2 --where school=N --summary s.json"));
    let saved = format!("--cutoffs-from '{}'", scratch.path("s.json").display());
    tells("K74", &saved, &["on born decided", "drawn earlier"]);
    tells("K77", &saved, &["none for this group"]);
}

#[test]
fn a_letter_is_never_about_two_students_with_one_id() {
    let scratch = Scratch::with("id,name,school,score\n01,Aoi,N,9\n02,Wei,N,5\n01,Kai,S,2\n02,Ana,S,7\n01,Kai,S,8\n");
    let rule = "in.csv --by school --name name --duplicates last";
    let both = scratch.ok(&format!("cutline split {rule} --explain 01"));
    assert!(both.contains("01 Aoi") && both.matches("01 Kai").count() == 1, "{both}");
    let (code, error) = scratch.refusal(&format!("{rule} --explain 01 --report r.html"));
    assert!(code == 2 && error["hint"].as_str().unwrap().ends_with("--explain N/01 or --explain S/01"), "{error}");
    scratch.split(&format!("{rule} --explain S/01 --report r.html"));
    let letter = shown(&scratch.text("r.html"));
    assert!(
        letter.contains("score: 8") && letter.contains("more than one record") && !letter.contains("Aoi"),
        "{letter}"
    );
    assert_eq!(scratch.refusal("in.csv --by school --duplicates allow --explain S/01 --report r.html").0, 2);
}

#[test]
fn an_id_that_cannot_be_found_writes_nothing() {
    let scratch = Scratch::with("id,score\n007,9\n17,5\n");
    scratch.put("bare.csv", "score\n9\n5\n");
    let (code, error) = scratch.refusal("in.csv --explain 70 -o out.csv --report r.html");
    assert_eq!((code, error["message"].as_str()), (2, Some("no student has the ID \"70\"")));
    assert_eq!(scratch.refusal("bare.csv --explain 1").1["code"], "missing_column");
    assert_eq!(scratch.run("cutline batch in.csv --output-dir out --explain 17").status.code(), Some(2));
    assert_eq!(scratch.listing(), ["bare.csv", "in.csv"]);
}

#[test]
fn an_appeal_leaves_the_rule_files_outputs_alone() {
    let scratch = Scratch::with("id,score\n1,9\n2,5\n");
    scratch.put("rule.toml", "report = 'staff.html'\nlists = 'wall.html'\n");
    scratch.split("in.csv --config rule.toml --explain 2");
    assert_eq!(scratch.listing(), ["in.csv", "rule.toml"]);
    scratch.split("in.csv --config rule.toml");
    assert_eq!(scratch.listing(), ["in.csv", "rule.toml", "staff.html", "wall.html"]);
}

#[test]
fn a_frame_is_explained_as_a_file_is() {
    let frame = cutline::polars::df!("id" => ["a1", "a2"], "score" => [9, 5]).unwrap();
    let (_, summary) = cutline::assign(&frame, &cutline::Options::new().explain("a2")).unwrap();
    let text = Scratch::with("id,score\na1,9\na2,5\n").ok("cutline split in.csv --explain a2");
    assert!(text.contains("The score of 5 is below it"));
    assert_eq!(summary.explanation, Some(text));
}
