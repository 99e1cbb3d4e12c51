//! Sections against dealing a sorted list by hand.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::reference::{Row, case, cohort};
use super::rules::write;
use super::{records, schedule};
use crate::{ErrorKind, Split};

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn sections_are_dealt_in_a_snake_or_evenly_for_each_value(
        case in case(),
        rows in cohort(),
        sections in [1..=5_usize, 1..=5_usize],
        is_balanced: bool,
        schedule in schedule(),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let (folder, expected) = (folder.path(), case.reference(&rows));
        let options = case.options(folder).sections("c0", sections[0]).sections("c1", sections[1]);
        let options = schedule.apply(if is_balanced { options.balance("house") } else { options });
        let job = Split::new([write(&folder.join("in.csv"), &rows)]).options(options).output(folder.join("out.csv"));
        let Ok(summary) = job.run().inspect_err(|error| assert_eq!(error.kind(), ErrorKind::NoSplit)) else { return Ok(()) };
        let found: Vec<Option<usize>> = records(&folder.join("out.csv")).iter().map(|row| row[row.len() - 1].parse().ok()).collect();
        assert!(rows.iter().all(|row| found[row.id].is_some() == ["c0", "c1"].contains(&expected[&row.id].0.as_str())));

        for (group, class) in summary.groups.iter().flat_map(|group| group.classes.iter().take(2).map(move |class| (group, class))) {
            let count = sections[usize::from(class.name == "c1")];
            let is_member = |row: &&Row| expected[&row.id].0 == class.name && group.values.iter().all(|value| *value == format!("g{}", row.group));
            let mut members: Vec<_> = rows.iter().filter(is_member).collect();
            members.sort_by_key(|row| std::cmp::Reverse(case.key(row)));
            let mut sizes = BTreeMap::new();
            for (position, row) in members.iter().enumerate() {
                let (section, turn) = (found[row.id].unwrap(), position % (2 * count));
                assert!(is_balanced || section == 1 + turn.min(2 * count - 1 - turn));
                for house in [None, Some(row.house).filter(|_| is_balanced)] {
                    sizes.entry(house).or_insert_with(|| vec![std::collections::BTreeSet::new(); count])[section - 1].insert(row.id);
                }
            }
            for sections in sizes.values() {
                let sizes = sections.iter().map(|section| section.len());
                assert!(sizes.clone().max().unwrap() - sizes.min().unwrap() <= 1);
            }
            assert_eq!(class.sections.len(), count);
            for section in &class.sections {
                let own = members.iter().filter(|row| found[row.id] == Some(section.number as usize));
                let scores: Vec<_> = own.map(|row| case.score(row).to_f64()).collect();
                assert_eq!((section.size, section.mean.is_some()), (scores.len() as u64, !scores.is_empty()));
                assert!(section.mean.is_none_or(|mean| (mean.to_f64() - scores.iter().sum::<f64>() / scores.len() as f64).abs() < 1e-8));
            }
        }
    }
}
