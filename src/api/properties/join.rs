//! `--join`, against a join of plain maps.

use std::collections::BTreeMap;
use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;

use super::{records, schedule};
use crate::{Duplicates, Options, Split};

/// Few numbers, with up to two leading zeros, so that many nearly match.
fn id() -> impl Strategy<Value = String> {
    (0..3_usize, 1..12_u8).prop_map(|(zeros, number)| format!("{}{number}", "0".repeat(zeros)))
}

/// The IDs with their marks in tenths, in any order, and whether the file has decimal commas.
fn joined_file() -> impl Strategy<Value = (Vec<(String, u16)>, bool)> {
    let rows = proptest::collection::btree_map(id(), 0..1000_u16, 1..12).prop_map(Vec::from_iter);
    (rows.prop_shuffle(), any::<bool>())
}

fn partner<'a>(id: &str, cohort: &[String], marks: &'a BTreeMap<String, u16>) -> Option<&'a String> {
    let is_alike = |other: &&String| other.trim_start_matches('0') == id.trim_start_matches('0');
    let alike: Vec<_> = marks.keys().filter(is_alike).collect();
    let is_only_fit = alike.len() == 1 && cohort.iter().filter(is_alike).all(|own| own == id);
    alike.into_iter().find(|&other| other == id || is_only_fit)
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn every_student_gets_the_cells_that_a_map_gives(
        cohort in vec(id(), 1..16),
        files in vec(joined_file(), 1..3),
        schedule in schedule(),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let [input, output] = ["in.csv", "out.csv"].map(|name| folder.path().join(name));
        fs::write(&input, cohort.iter().fold("id,own\n".to_owned(), |text, id| text + id + ",1\n")).unwrap();
        let mut options = Options::new().score("own").partial_totals(true).cutoffs([50]).duplicates(Duplicates::Allow);
        let mut expected: Vec<_> = cohort.iter().map(|id| (vec![id.clone(), "1".into()], 10)).collect();
        let (mut unmatched, mut lost_zeros) = (0, 0);
        for (index, (rows, has_commas)) in files.into_iter().enumerate() {
            let text = |mark: u16| format!("{}.{}", mark / 10, mark % 10);
            let content = rows.iter().fold("mark,Student ID\n".to_owned(), |all, (id, mark)| format!("{all}{},{id}\n", text(*mark)));
            let path = folder.path().join(format!("paper{index}.csv"));
            fs::write(&path, if has_commas { content.replace(',', ";").replace('.', ",") } else { content }).unwrap();
            options = options.join(path).score(format!("@{}", index + 3));

            let marks = BTreeMap::from_iter(rows);
            let mut pairs = BTreeMap::new();
            for (id, (cells, total)) in cohort.iter().zip(&mut expected) {
                let found = partner(id, &cohort, &marks);
                cells.push(found.map_or_else(String::new, |other| text(marks[other])));
                *total += found.map_or(0, |other| marks[other]);
                pairs.extend(found.map(|other| (other, id)));
            }
            unmatched += marks.len() - pairs.len();
            lost_zeros += pairs.iter().filter(|(other, id)| other != id).count();
        }

        let summary = Split::new([&input]).options(schedule.apply(options)).output(&output).run().unwrap();

        let rows = expected.into_iter().map(|(cells, total)| {
            let class = if total >= 500 { "special" } else { "regular" };
            [cells, vec![(f64::from(total) / 10.0).to_string(), class.into()]].concat()
        });
        assert_eq!(records(&output), Vec::from_iter(rows));
        let count = |code| summary.notes.iter().find(|note| note.code == code).map_or(0, |note| note.count as usize);
        assert_eq!((count("unmatched_id"), count("lost_zeros")), (unmatched, lost_zeros));
    }
}
