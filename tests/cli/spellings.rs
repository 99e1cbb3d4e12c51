//! IDs, groups and conditions that are nearly the same text.

use crate::scratch::{Scratch, codes};

const ROLL: &str = "id,score\nS1004,40\nS1005,50\nS1006,60\n";
const SPELLINGS: [&str; 9] = [
    "s1006",
    "Ｓ１００６",
    "S١٠٠٦",
    "\u{202a}S1006\u{202c}",
    "'S1006",
    "=\"S1006\"",
    "S-1006",
    "S\u{a0}1006",
    "S01006",
];

#[test]
fn two_spellings_in_a_cohort_are_two_students_and_a_warning() {
    for spelling in SPELLINGS {
        let summary = Scratch::with(format!("{ROLL}{spelling},70\n")).split("in.csv --duplicates best");
        let note = summary.notes.iter().find(|note| note.code == "similar_id").expect(spelling);
        assert_eq!(summary.rows.placed, 4, "{spelling}");
        assert!(note.message.contains("and in.csv, line 4 (\"S1006\")"), "{spelling}");
    }
}

#[test]
fn ids_that_schools_keep_apart_get_no_warning() {
    let apart =
        "id,form,score\n1-12,a,1\n11-2,a,2\n1.1,a,3\n1.10,a,4\n1.01,a,5\n0A12,a,6\nA012,a,7\ns1,a,8\nS1,b,9\nS2,b,10\n";
    assert_eq!(codes(&Scratch::with(apart).split("in.csv --by form")), [""; 0]);
    assert_eq!(codes(&Scratch::with(apart).split("in.csv --id form --id id")), [""; 0]);

    let summary = Scratch::with(format!("{apart}11–2,a,5\n")).split("in.csv --by form");
    assert!(summary.notes[0].message.contains("line 12 (\"11–2\") and in.csv, line 3 (\"11-2\")"));
}

#[test]
fn a_join_and_a_comparison_match_another_spelling() {
    let scratch = Scratch::with("id\nS1004\nS1005\nS1006\n");
    scratch.put("marks.csv", ROLL);
    scratch.split("marks.csv -o old.csv");
    for spelling in SPELLINGS {
        scratch.put("marks.csv", ROLL.replace("S1006", spelling));
        assert_eq!(codes(&scratch.split("in.csv --join marks.csv -o out.csv")), ["respelled_id"], "{spelling}");
        assert_eq!(scratch.column("out.csv", "score"), ["40", "50", "60"]);

        scratch.split("marks.csv -o new.csv");
        let compared: cutline::Comparison =
            serde_json::from_str(&scratch.ok("cutline compare old.csv new.csv --json")).unwrap();
        assert_eq!((compared.unchanged, compared.notes[0].code.as_str()), (3, "respelled_id"), "{spelling}");
    }
}

#[test]
fn a_join_matches_only_where_one_id_on_each_side_fits() {
    let scratch = Scratch::with("id\n1-12\n11-2\nab1\nAB1\n7\n2-13\n");
    scratch.put("marks.csv", "id,score\n11–2,20\n1–12,10\nAb1,30\n7.0,40\n21-3,50\n");
    scratch.split("in.csv --join marks.csv -o out.csv");
    assert_eq!(scratch.column("out.csv", "score"), ["10", "20", "", "", "40", ""]);
}

#[test]
fn an_appeal_finds_the_one_id_that_fits() {
    let scratch = Scratch::with("id,form,score\n007,a,9\nS-17,a,5\nab1,a,4\nAB1,a,3\n8,a,2\n08,b,2\n9,b,1\n");
    for (options, id, code) in
        [("7", "007", "lost_zeros"), ("s17", "S-17", "respelled_id"), ("B/8 --by form", "08", "respelled_id")]
    {
        let summary = scratch.split(&format!("in.csv --explain {options}"));
        assert!(codes(&summary).contains(&code), "{options}");
        assert!(summary.explanation.unwrap().starts_with(&format!("Student    {id}\n")), "{options}");
    }
    assert_eq!(codes(&scratch.split("in.csv --explain AB1")), ["similar_id"]);
    let (code, error) = scratch.refusal("in.csv --explain Ab1");
    assert_eq!((code, error["remedies"].as_array().unwrap().len()), (2, 2));
}

#[test]
fn groups_and_conditions_warn_by_the_same_measure() {
    let near = [("St Mary", "St  Mary"), ("O'Hara", "O’Hara"), ("7", "7.0"), ("07", "7"), ("7A", "７Ａ")];
    let apart = [("A", "A-"), ("1-12", "11-2"), ("1", "-1")];
    for (usual, other) in near.into_iter().chain(apart) {
        let scratch = Scratch::with(format!("id,form,score\n1,{usual},9\n2,{usual},8\n3,{other},7\n4,{other},6\n"));
        let expected = |code| Vec::from_iter(near.contains(&(usual, other)).then_some(code));
        assert_eq!(codes(&scratch.split("in.csv --by form")), expected("case_variants"), "{other}");
        assert_eq!(
            codes(&scratch.split(&format!("in.csv --where \"form={usual}\""))),
            expected("near_match"),
            "{other}"
        );
    }
}
