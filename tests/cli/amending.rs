//! A published placement, kept through transfers and re-marks, and scores from a recipe or a long table.

use std::collections::BTreeMap;

use crate::scratch::{Scratch, codes, project};

const RULE: &str = "--sizes 10 --sections regular=7C,7D,7E --balance sex";

/// Forty students with distinct scores, of whom `s0` has the lowest.
fn year() -> String {
    let row = |row: usize| format!("s{row},{},{}\n", ["F", "M", "M"][row % 3], 20 + row * 17 % 40);
    "id,sex,score\n".to_owned() + &(0..40).map(row).collect::<String>()
}

/// Each student's section, or their class if it has none.
fn rooms(scratch: &Scratch, file: &str) -> BTreeMap<String, String> {
    let places = scratch.column(file, "placement_class").into_iter().zip(scratch.column(file, "placement_section"));
    let rooms = places.map(|(class, section)| if section.is_empty() { class } else { section });
    scratch.column(file, "id").into_iter().zip(rooms).collect()
}

#[test]
fn a_kept_table_in_any_format_moves_nobody_for_a_newcomer() {
    let scratch = Scratch::with(year());
    scratch.put("later.csv", year() + "s40,F,60\n");
    scratch.split(&format!("in.csv {RULE} -o first.csv --summary first.json"));
    for format in ["tsv", "xlsx", "parquet"] {
        scratch.split(&format!("in.csv {RULE} -o first.{format}"));
        let summary = scratch.split(&format!("later.csv {RULE} --keep first.{format} -o second.csv"));
        assert_eq!(codes(&summary), ["newcomers"], "{format}");
        let mut after = rooms(&scratch, "second.csv");
        assert!(after.remove("s40").unwrap().starts_with('7'), "no seat is left");
        assert_eq!(after, rooms(&scratch, "first.csv"), "{format}");
    }
    scratch.split("later.csv --cutoffs-from first.json --sections regular=7C,7D,7E --keep first.csv -o second.csv");
    assert_eq!(rooms(&scratch, "second.csv")["s40"], "special");
}

#[test]
fn a_remark_swaps_two_students_and_a_margin_spares_the_one_near_the_line() {
    let scratch = Scratch::with(year());
    scratch.put("remarked.csv", year().replace("s0,F,20", "s0,F,99"));
    scratch.split(&format!("in.csv {RULE} -o first.csv"));
    let before = rooms(&scratch, "first.csv");
    let moved = |margin: u32| {
        scratch.split(&format!("remarked.csv {RULE} --keep first.csv --margin {margin} -o second.csv"));
        Vec::from_iter(rooms(&scratch, "second.csv").into_iter().filter(|(id, room)| before[id] != *room))
    };
    assert_eq!(moved(0), [("s0".into(), "special".into()), ("s30".into(), before["s0"].clone())]);
    assert_eq!(moved(1), [("s0".into(), "special".into())]);
}

#[test]
fn a_decision_wins_over_the_kept_table() {
    let scratch = Scratch::with(year());
    scratch.put("decisions.csv", "id,decision\ns7, 7 e\n");
    scratch.split(&format!("in.csv {RULE} -o first.csv"));
    scratch.split(&format!("in.csv {RULE} --keep first.csv --join decisions.csv --fixed decision -o second.csv"));
    let mut expected = rooms(&scratch, "first.csv");
    assert_eq!(expected.insert("s7".into(), "7E".into()).unwrap(), "special");
    assert_eq!(rooms(&scratch, "second.csv"), expected);
}

#[test]
fn saved_lines_carry_the_recipe() {
    let scratch = Scratch::with("id,maths,art,music\na,40,A,B\nb,25,B,\nc,10,C,C\n");
    scratch.put("late.csv", "id,maths,art,music\nd,33,C,A\ne,,A,A\n");
    let parts = "--score maths --score art --score music --points A=12,B=9,C=6 --out-of 60,12,12";
    scratch
        .split(&format!("in.csv {parts} --best 2 --core maths --mean --round 0:even --sizes 2 --summary lines.json"));
    assert!(scratch.text("lines.json").contains("\"version\": 3"));
    scratch.split("late.csv --cutoffs-from lines.json -o out.csv");
    assert_eq!(scratch.column("out.csv", "placement_score"), ["78", ""]);
    assert_eq!(scratch.column("out.csv", "placement_class"), ["special", "unplaced"]);
}

#[test]
fn a_long_table_gives_what_the_wide_one_does_in_any_format_and_when_joined() {
    let scratch = Scratch::with("id,name,maths,art\n01,Aoi,90,55.5\n02,Wei,40,\n03,Linh,70,80\n");
    let long =
        "id,name,subject,mark\n01,Aoi,maths,90\n02,Wei,maths,40\n03,Linh,art,80\n01,Aoi,art,55.5\n03,Linh,maths,70\n";
    scratch.put("long.csv", long);
    scratch.put("roll.csv", "id\n01\n02\n03\n");
    let wide = scratch.ok("cutline split in.csv --score maths --score art -q -o -");
    for format in ["parquet", "xlsx"] {
        scratch.split(&format!("long.csv --score mark --duplicates allow --prefix old_ -o long.{format}"));
    }
    for input in ["long.csv", "roll.csv --join long.csv", "long.parquet", "long.xlsx --score mark"] {
        scratch.split(&format!("{input} --pivot subject=mark -o out.csv"));
        assert_eq!(scratch.column("out.csv", "placement_score"), ["145.5", "", "150"], "{input}");
    }
    assert_eq!(scratch.ok("cutline split long.csv --pivot subject=mark -q -o -"), wide);
}

#[test]
fn a_mistyped_subject_is_warned_of_and_a_respelled_one_is_the_same() {
    let rows: String = (0..12).map(|row| format!("s{row},maths,{}\ns{row},art,{}\n", 40 + row, 50 + row)).collect();
    let with_first = |subject: &str| Scratch::with(format!("id,subject,mark\n{rows}").replacen("maths", subject, 1));
    assert_eq!(codes(&with_first("mahts").split("in.csv --pivot subject=mark --best 2")), ["guessed_parts"]);
    assert_eq!(with_first("Ｍaths\u{200e}").split("in.csv --pivot subject=mark --strict").key.score.len(), 2);
}

#[test]
fn lines_saved_as_version_3_still_apply() {
    let scratch = Scratch::with(std::fs::read(project("tests/fixtures/summary-v3.csv")).unwrap());
    scratch
        .split(&format!("in.csv --cutoffs-from '{}' -o out.csv", project("tests/fixtures/summary-v3.json").display()));
    assert_eq!(scratch.column("out.csv", "placement_class"), ["X", "X", "Y", "Z", "Z"]);
    assert_eq!(scratch.column("out.csv", "placement_score"), ["91.7", "83.3", "95.8", "66.7", "75"]);
}

#[test]
fn an_amended_draft_tells_each_student_the_reason_that_the_draft_gave() {
    let scratch = Scratch::with(year());
    scratch.put("later.csv", year() + "s40,F,60\n");
    scratch.put("moves.csv", "id,to\ns0,7D\ns1,special\n");
    scratch.split(&format!("in.csv {RULE} -o first.csv"));
    let amend = "--sections regular=7C,7D,7E --join moves.csv --fixed to --keep draft.csv --cutoffs-from draft.json";
    for (earlier, of_newcomer, of_old_hand) in [
        ("", "The line for special was 51", "special takes the best 10"),
        ("--keep first.csv", "The seats in special went to", "earlier placement was kept"),
        ("--keep first.csv --margin 1", "The line for special was 51", "earlier placement was kept"),
    ] {
        scratch.split(&format!("later.csv {RULE} {earlier} --reason -o draft.csv --summary draft.json"));
        let summary = scratch.split(&format!("later.csv {amend} --draft -o final.csv"));
        assert_eq!((summary.cutoffs_from.as_ref(), codes(&summary).contains(&"kept_lines")), (None, false));
        let mut expected = rooms(&scratch, "draft.csv");
        expected.extend([("s0".into(), "7D".into()), ("s1".into(), "special".into())]);
        assert_eq!(rooms(&scratch, "final.csv"), expected);

        let told = |id: &str| scratch.split(&format!("later.csv {amend} --draft --explain {id}")).explanation.unwrap();
        let (newcomer, old_hand) = (told("s40"), told("s30"));
        assert!(newcomer.contains(of_newcomer) && !newcomer.contains("was kept"), "{newcomer}");
        assert!(old_hand.contains(of_old_hand) && !old_hand.contains("drawn earlier"), "{old_hand}");
    }
}

#[test]
fn a_later_column_of_classes_in_a_kept_table_is_not_passed_over_in_silence() {
    let scratch = Scratch::with("id,score\na,9\nb,1\n");
    let rows = "a,special,regular\nb,regular,special\n";
    let kept = |heading: &str, more: &str| {
        scratch.put("old.csv", format!("id,placement_class,{heading}\n{rows}"));
        let summary = scratch.split(&format!("in.csv --keep old.csv -o new.csv{more}"));
        (codes(&summary).contains(&"later_class"), scratch.text("new.csv").contains("a,9,special"))
    };
    assert_eq!(kept("spring_class", ""), (true, true));
    assert_eq!(kept("Final Class", ""), (true, true));
    assert_eq!(kept("spring_class", " --prefix spring_"), (false, false));
    assert_eq!(kept("new_placement_class", ""), (false, false));
}

#[test]
fn cells_of_a_kept_row_that_disagree_are_warned_of() {
    let scratch = Scratch::with("id,score\na,9\nb,5\nc,1\n");
    let kept = |header: &str, of_a: &str, of_b: &str| {
        scratch.put("old.csv", format!("id,{header}\na,{of_a}\nb,{of_b}\n"));
        let summary = scratch.split("in.csv --sizes 1 --sections regular=7A,7B --keep old.csv -o new.csv");
        (codes(&summary).contains(&"unclear_place"), rooms(&scratch, "new.csv")["b"].clone())
    };
    for (cells, is_unclear, room) in [
        ("regular,7B", false, "7B"),
        ("7B,7A", false, "7B"),
        ("special,", false, "special"),
        ("special,7B", true, "special"),
        ("unplaced,7B", true, "7B"),
        (",7B", true, "7B"),
    ] {
        assert_eq!(kept("placement_class,placement_section", "special,", cells), (is_unclear, room.into()), "{cells}");
    }
    let header = "placement_class,new_placement_class";
    assert!(kept(header, "regular,special", "special,").0);
    assert!(!kept(header, "regular,special", "special,unplaced").0);
}

#[test]
fn the_remedy_for_a_renamed_column_of_sections_gives_its_true_name() {
    for (prefix, class, section) in
        [("placement_", "Placement_Class", "Placement_section"), ("class_", "class_class", "class_section")]
    {
        let scratch = Scratch::with(year());
        let run = format!("in.csv {RULE} --prefix {prefix}");
        scratch.split(&format!("{run} -o old.csv"));
        let table = scratch.text("old.csv").replace(&format!("{prefix}class"), class);
        scratch.put("old.csv", table.replace(&format!("{prefix}section"), "room"));
        let error = scratch.refusal(&format!("{run} --keep old.csv")).1;
        assert_eq!(error["hint"], format!("name that column \"{section}\""));
        scratch.put("old.csv", table.replace(&format!("{prefix}section"), section));
        scratch.split(&format!("{run} --keep old.csv"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_that_is_not_unicode_leaves_the_options_on_record() {
    let scratch = Scratch::with(year());
    scratch.ok(r"cutline split in.csv -o old.csv && mv old.csv $(printf '\377').csv");
    let summary = scratch.split(r"in.csv --keep $(printf '\377').csv --margin 1");
    assert_eq!([&summary.options["keep"], &summary.options["margin"]], ["\u{fffd}.csv", "1"]);
}

#[test]
fn a_lone_section_is_not_named_by_a_number() {
    let options = cutline::Options::new().named_sections("regular", ["3"]);
    let error = cutline::Split::new([project("data/cohort.csv")]).options(options).run().unwrap_err();
    assert_eq!(error.code(), "bad_option");
}

/// Four students in `in.csv`, placed in `pub.csv` and `pub.json` with two seats.
fn four_published() -> Scratch {
    let scratch = Scratch::with("id,score,decision\na,90,\nb,80,\nc,70,\nd,60,\n");
    scratch.split("in.csv --sizes 2 -o pub.csv --summary pub.json");
    scratch
}

#[test]
fn a_joined_decision_or_mark_that_the_cohorts_column_hides_gets_a_warning() {
    let scratch = four_published();
    scratch.put("dec.csv", "id,decision\nd,special\n");
    scratch.put("again.csv", "id,score,art\na,1,1\nb,2,2\nc,85,3\nd,4,4\n");
    for (options, is_warned) in [
        ("--join dec.csv --fixed decision", true),
        ("--join dec.csv --fixed decision --fixed dec/decision", false),
        ("--join again.csv", true),
        ("--join again.csv --score again/score", false),
        ("--join again.csv --score score --score art", false),
    ] {
        let summary = scratch.split(&format!("in.csv {options}"));
        assert_eq!(codes(&summary).contains(&"unused_join"), is_warned, "{options}");
    }
}

#[test]
fn a_margin_that_keeps_the_last_seat_empty_is_noted_and_told_in_the_letter() {
    let scratch = four_published();
    scratch.put("in.csv", "id,score\na,90\nb,80\nc,84\nd,60\n");
    let summary = scratch.split("in.csv --sizes 2 --keep pub.csv --margin 3 --explain b");
    assert!(codes(&summary).contains(&"kept_under_seats"));
    let letter = summary.explanation.unwrap();
    assert!(
        letter.contains("was 84. It was drawn from all the results") && letter.contains("give or take 3"),
        "{letter}"
    );
    assert!(!letter.contains("won a seat"), "{letter}");
}

#[test]
fn lines_for_the_seats_left_keep_their_warning_when_they_are_saved_again() {
    let scratch = four_published();
    scratch.put("in.csv", "id,score\na,90\nb,80\nc,70\nd,60\ne,99\n");
    scratch.split("in.csv --sizes 2 --keep pub.csv --summary left.json");
    scratch.split("in.csv --cutoffs-from left.json --summary again.json");
    assert!(codes(&scratch.split("in.csv --cutoffs-from again.json")).contains(&"kept_lines"));
}

#[test]
fn a_condition_that_saved_lines_drop_is_not_asked_for_as_a_flag() {
    let scratch = four_published();
    scratch.put("rule.toml", "require = 'score>=85'");
    let summary = scratch.split("in.csv --config rule.toml --cutoffs-from pub.json");
    assert!(summary.notes[0].hint.as_ref().unwrap().contains("take it out of the rule file"));
}

#[test]
fn a_pivot_shows_an_id_of_two_columns_as_people_write_it() {
    let scratch = Scratch::with("school,id,subject,mark\nN,1.2E+11,art,5\nN,2,art,6\n");
    let error = scratch.refusal("in.csv --id school --id id --pivot subject=mark").1;
    assert!(error["message"].as_str().unwrap().contains("\"N/1.2E+11\""), "{error}");
}
