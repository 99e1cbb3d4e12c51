//! Kept students, margins and held sections, with the other options.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;

use super::reference::{Row, amended_case, cohort};
use super::rules::{check, run, write};
use super::{records, schedule};
use crate::{Options, Split};

/// The class of each ID that is placed in a table whose last columns are the rank, the class and the reason.
fn classes(rows: &[Vec<String>]) -> BTreeMap<usize, usize> {
    let class = |row: &Vec<String>| Some((row[0].parse().ok()?, row[row.len() - 2].strip_prefix('c')?.parse().ok()?));
    rows.iter().filter_map(class).collect()
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn the_kept_stay_and_newcomers_get_what_is_left(case in amended_case(), first in cohort(), second in cohort(), schedule in schedule()) {
        let folder = tempfile::tempdir().unwrap();
        let (folder, earlier) = (folder.path(), folder.path().join("earlier.csv"));
        let Some((table, _)) = run(&[write(&folder.join("in.csv"), &first)], case.options(folder), folder) else { return Ok(()) };
        fs::rename(folder.join("out.csv"), &earlier).unwrap();
        let input = [write(&folder.join("in.csv"), &second)];
        let kept = classes(&table);
        // A table that has nobody of the cohort is taken for the wrong one.
        if second.iter().any(|row| kept.contains_key(&row.id) && !case.is_filtered(row)) {
            check(run(&input, schedule.apply(case.options(folder).keep(&earlier)), folder).as_ref(), &case.reference_keeping(&second, &kept));
        }
    }

    #[test]
    fn a_margin_of_0_gives_the_classes_of_a_fresh_run(case in amended_case(), first in cohort(), second in cohort(), schedule in schedule()) {
        let with_marks = |rows: &[Row]| Vec::from_iter(rows.iter().map(|row| Row { parts: row.parts.map(|mark| mark.or(Some(3))), house: 1 + row.house % 2, ..row.clone() }));
        let (first, second) = (with_marks(&first), with_marks(&second));
        let folder = tempfile::tempdir().unwrap();
        let (folder, earlier) = (folder.path(), folder.path().join("earlier.csv"));
        let Some((table, _)) = run(&[write(&folder.join("in.csv"), &first)], case.options(folder), folder) else { return Ok(()) };
        fs::rename(folder.join("out.csv"), &earlier).unwrap();
        let kept = classes(&table);
        if second.iter().any(|row| kept.contains_key(&row.id)) {
            let found = run(&[write(&folder.join("in.csv"), &second)], schedule.apply(case.options(folder).keep(&earlier).margin(0)), folder);
            let found = classes(&found.unwrap().0);
            for (id, (class, _)) in case.reference(&second) {
                // Where no line can be drawn, nobody moves.
                assert_eq!(found.get(&id).copied(), class[1..].parse().ok().or(kept.get(&id).copied()));
            }
        }
    }

    #[test]
    fn saved_lines_give_the_same_classes(case in amended_case(), rows in cohort()) {
        let folder = tempfile::tempdir().unwrap();
        let (folder, input) = (folder.path(), [write(&folder.path().join("in.csv"), &rows)]);
        let Some((_, summary)) = run(&input, case.options(folder), folder) else { return Ok(()) };
        fs::write(folder.join("saved.json"), summary.to_json()).unwrap();
        check(run(&input, case.with_filter(Options::new().cutoffs_from(folder.join("saved.json"))), folder).as_ref(), &case.reference(&rows));
    }

    #[test]
    fn a_student_stays_if_a_score_within_the_margin_would(students in vec((0..40, 0..3_usize), 1..30), margin in 0..12) {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let table = |header: &str, cell: &dyn Fn(i32, usize) -> String| {
            let rows = students.iter().enumerate().map(|(id, &(score, class))| format!("{id},{}\n", cell(score, class)));
            format!("id,{header}\n{}", String::from_iter(rows))
        };
        fs::write(folder.join("in.csv"), table("score", &|score, _| score.to_string())).unwrap();
        fs::write(folder.join("earlier.csv"), table("placement_class", &|_, class| format!("c{class}"))).unwrap();
        let options = Options::new().classes(["c0", "c1", "c2"]).cutoffs([25, 20]).keep(folder.join("earlier.csv")).margin(margin);
        let found = classes(&run(&[folder.join("in.csv")], options, folder).unwrap().0);

        let class_of = |score: i32| usize::from(score < 25) + usize::from(score < 20);
        for (id, &(score, earlier)) in students.iter().enumerate() {
            let stays = (score - margin..=score + margin).any(|near| class_of(near) == earlier);
            assert_eq!(found[&id], if stays { earlier } else { class_of(score) });
        }
    }
}

/// A student's score, sex and house.
type Student = (u8, bool, u8);

/// Each ID's section. Students 0 and 1 are twins, and so are 2 and 3.
fn deal(folder: &Path, students: &[(usize, Student)], options: Options) -> BTreeMap<usize, String> {
    let row = |(id, (score, sex, house)): &(usize, Student)| {
        format!("{id},{score},{sex},{house},{}\n", if *id < 4 { ["A", "B"][id / 2] } else { "" })
    };
    fs::write(
        folder.join("in.csv"),
        format!("id,score,sex,house,twins\n{}", String::from_iter(students.iter().map(row))),
    )
    .unwrap();
    let options = options.classes(["Y"]).balance_all(["sex", "twins", "house"]);
    Split::new([folder.join("in.csv")]).options(options).output(folder.join("out.csv")).run().unwrap();
    records(&folder.join("out.csv")).into_iter().map(|mut row| (row[0].parse().unwrap(), row.pop().unwrap())).collect()
}

/// How far the fullest section is ahead of the emptiest, in the students who `count`.
fn spread(sections: &BTreeMap<usize, String>, of: usize, counts: impl Fn(usize) -> bool) -> usize {
    let size = |section: usize| sections.iter().filter(|&(&id, own)| counts(id) && *own == section.to_string()).count();
    (1..=of).map(size).max().unwrap() - (1..=of).map(size).min().unwrap()
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn several_columns_are_balanced_in_any_order_of_rows_and_newcomers_move_nobody(
        students in vec((20..100_u8, any::<bool>(), 0..4_u8), 150..=300),
        count in 2..=6_usize,
        schedule in schedule(),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let (folder, options) = (folder.path(), Options::new().sections("Y", count));
        let mut rows = Vec::from_iter(students.iter().copied().enumerate());
        let sections = deal(folder, &rows[5..].iter().chain(&rows[..4]).copied().collect::<Vec<_>>(), schedule.apply(options.clone()));
        assert!(spread(&sections, count, |_| true) <= 1);
        assert!([true, false].iter().all(|&sex| spread(&sections, count, |id| students[id].1 == sex) <= 1));
        assert!((0..4).all(|house| spread(&sections, count, |id| students[id].2 == house) <= 2));
        assert!(sections[&0] != sections[&1] && sections[&2] != sections[&3]);
        let mean = |section: usize| {
            let scores = Vec::from_iter(sections.iter().filter(|(_, own)| **own == section.to_string()).map(|(&id, _)| f64::from(students[id].0)));
            scores.iter().sum::<f64>() / scores.len() as f64
        };
        assert!((1..=count).all(|a| (1..=count).all(|b| mean(a) - mean(b) < 0.5)));

        let newcomer = rows.remove(4);
        rows.reverse();
        assert_eq!(deal(folder, &rows, options.clone()), sections);
        fs::rename(folder.join("out.csv"), folder.join("earlier.csv")).unwrap();
        rows.push(newcomer);
        let later = deal(folder, &rows, options.keep(folder.join("earlier.csv")));
        assert!(sections.iter().all(|(id, section)| later[id] == *section) && spread(&later, count, |_| true) <= 1);
    }
}
