//! The letters of a whole year, and the languages of all pages.

use crate::lists::shown;
use crate::scratch::{SIX, Scratch, scores};

/// What each letter in `l.html` shows.
fn letters(scratch: &Scratch) -> Vec<String> {
    scratch.text("l.html").split("<article").skip(1).map(|letter| shown(&format!("<body><{letter}"))).collect()
}

#[test]
fn each_listed_student_has_a_page_that_shows_no_other() {
    let scratch = Scratch::with(format!("{SIX}0007,Kai,absent\n0005,Tom,14\n0008,Bo,x\n,Total,407\n"));
    let rule = "in.csv --name name --duplicates last --rejects bad.csv --roster-order name --where 'name!=Linh'";
    scratch.split(&format!("{rule} --sizes 2 --letters l.html"));
    let (letters, names) = (letters(&scratch), ["Aoi", "Mali", "Ana", "Tom", "Wei", "Kai"]);
    assert_eq!(letters.len(), names.len());
    for (letter, name) in letters.iter().zip(names) {
        assert!(names.iter().all(|other| letter.contains(other) == (*other == name)), "{letter}");
        assert_eq!(letter.contains("more than one record"), name == "Tom");
    }
    scratch.split(&format!("{rule} --sizes 2 --explain 0005 --report l.html"));
    assert_eq!(self::letters(&scratch), letters[3..4]);
}

#[test]
fn letters_that_cannot_be_made_are_refused() {
    let scratch = Scratch::with(SIX);
    scratch.put("bare.csv", "pupil,score\nAoi,3\nWei,1\n");
    scratch.put("many.csv", scores(0..100_001));
    for (arguments, code) in [
        ("in.csv --letters l.pdf", "bad_output"),
        ("in.csv --letters l.html --lists l.html", "bad_output"),
        ("in.csv --letters l.html --count student_id", "bad_option"),
        ("in.csv --letters l.html --roster-order name", "bad_option"),
        ("in.csv --letters l.html --roster-order draw", "bad_option"),
        ("in.csv --letters l.html --lang xx", "bad_option"),
        ("bare.csv --letters l.html", "missing_column"),
        ("many.csv --letters l.html", "past_limit"),
    ] {
        assert_eq!(scratch.refusal(arguments).1["code"], code, "{arguments}");
    }
    assert_eq!(scratch.listing(), ["bare.csv", "in.csv", "many.csv"]);
}

#[test]
fn pages_are_in_the_language_and_the_terminal_in_english() {
    let scratch = Scratch::with("学号,甲,乙,志愿\n1,90,80,理\n2,75,70,理\n3,75,,文\n4,41,9,理\n5,,,文\n");
    let rule = "in.csv --score 甲 --score 乙 --best 1 --choice 志愿 --classes 理,文 --sizes 1 --sections 文=2 --reason";
    for lang in ["th", "zh"] {
        let pages = "--letters l.html --lists w.html --list-column 学号 --list-column placement_reason --report r.html";
        assert!(scratch.ok(&format!("cutline split {rule} --lang {lang} {pages}")).contains("Runner-up"));
        for page in ["l.html", "w.html", "r.html"].map(|name| scratch.text(name)) {
            assert!(page.contains(&format!("<html lang=\"{lang}\" dir=\"ltr\">")));
            // Notes and the command stay in English.
            let lines = page.lines().filter(|line| !line.starts_with("<li lang=\"en\"") && !line.starts_with("<pre>"));
            let text = shown(&String::from_iter(lines)).replace("in.csv", "");
            assert!(!text.contains(|c: char| c.is_ascii_lowercase()), "{text}");
        }
        assert!(scratch.split(&format!("{rule} --lang {lang} --explain 2")).explanation.unwrap().contains("Placed in"));
    }
}

#[test]
fn a_schools_file_rewords_greets_and_signs_as_text() {
    let scratch = Scratch::with(SIX);
    let messages = "\u{feff}greeting = <b>Dear</b> family of { $student },\r\nsignature =\r\n  The Head\r\n  Hill & Dale\r\n\
        letter-placed = Welcome to { $class }\r\n";
    scratch.put("rules/school.ftl", messages);
    scratch.put("rules/a.toml", "lang = ['es', 'school.ftl']\nletters = '../l.html'\nname = 'name'\n");
    scratch.split("in.csv --config rules/a.toml");
    let letter = &letters(&scratch)[0];
    assert!(letter.contains("&#60;b&#62;Dear&#60;/b&#62; family of Aoi, Welcome to special Notas"), "{letter}");
    assert!(letter.ends_with("The Head Hill &#38; Dale"), "{letter}");
    scratch.split("in.csv --lang rules/school.ftl --lang es --letters l.html");
    assert!(letters(&scratch)[0].contains("family of 0001, Clase asignada: special"));
    assert_eq!(scratch.refusal("in.csv --config rules/a.toml --summary rules/school.ftl").1["code"], "bad_output");
}

#[test]
fn a_file_can_add_a_language_with_its_direction_and_decimal_mark() {
    let scratch = Scratch::with(scores(["9.5", "2.25"]));
    scratch.put("ar.ftl", "language = ar\ndecimal-mark = ,\n");
    scratch.split("in.csv --lang ar.ftl --letters l.html --lists w.html --report r.html");
    for page in ["l.html", "w.html", "r.html"] {
        assert!(scratch.text(page).contains("<html lang=\"ar\" dir=\"rtl\">"));
    }
    assert!(letters(&scratch)[1].contains("was 9,5: "));
}

#[test]
fn a_bad_file_of_messages_is_refused_with_its_line() {
    let scratch = Scratch::with(SIX);
    for (message, cause) in [
        ("why-fixed = { $a", "not a Fluent message"),
        ("just words", "not a Fluent message"),
        ("gretting = Hello", "no message \"gretting\""),
        ("letter-placed = In { $room }", "no placeholder $room"),
        ("why-fixed = { why-fixed }", "references"),
        ("-school = Hill", "terms"),
        ("language = French", "language's code"),
        (&format!("why-fixed = {}", "{".repeat(50_000)), "too many braces"),
    ] {
        scratch.put("bad.ftl", format!("# Ours\nsignature = The Head\n{message}\n\nwhy-kept = Kept.\n"));
        let (code, error) = scratch.refusal("in.csv --lang bad.ftl --letters l.html");
        assert!(code == 2 && error["line"] == 3 && error["message"].as_str().unwrap().contains(cause), "{error}");
    }
}

#[test]
fn more_places_are_shown_only_to_tell_a_score_from_a_line() {
    let scratch = Scratch::with(scores(["64.488888889", "64.4871", "36.666666667"]));
    scratch.split("in.csv --sizes 1 --letters l.html --report r.html");
    let letters = letters(&scratch);
    assert!(letters[1].contains("was 64.489: ") && letters[1].contains("score of 64.487 is below"), "{}", letters[1]);
    assert!(letters[2].contains("score: 36.67 ") && letters[2].contains("was 64.49: "), "{}", letters[2]);
    assert!(shown(&scratch.text("r.html")).contains("36.667 to 64.487"));
}
