//! Placement against the reference.

use std::fs;
use std::path::{Path, PathBuf};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::reference::{Placements, Row, amended_case, case, cohort, tenths};
use super::{records, schedule};
use crate::{Duplicates, ErrorKind, Options, Score, Split, Summary};

pub(super) fn write(path: &Path, rows: &[Row]) -> PathBuf {
    let cell = |value: Option<i64>| value.map_or(String::new(), tenths);
    let lines = rows.iter().map(|row| {
        let born = row.age.map_or(String::new(), |age| format!("{}/{}/2012", 3 + age, 20 - age));
        let [a, b] = row.parts.map(cell);
        let decision = row.decision().map_or(String::new(), |class| format!("C {class}"));
        format!("{},g{},{a},{b},{},{born},h{},{decision}\n", row.id, row.group, cell(row.age), row.house)
    });
    fs::write(path, format!("id,group,a,b,age,born,house,decision\n{}", String::from_iter(lines))).unwrap();
    path.to_owned()
}

/// Each row's ID, class, rank and reason, in order, and the summary. `None` if there is no split; any other error fails the test.
pub(super) fn run(inputs: &[PathBuf], options: Options, folder: &Path) -> Option<(Vec<Vec<String>>, Summary)> {
    let job = Split::new(inputs).options(options.rank(true).reason(true)).output(folder.join("out.csv"));
    let summary = job.run().inspect_err(|error| assert_eq!(error.kind(), ErrorKind::NoSplit, "{error}")).ok()?;
    Some((records(&folder.join("out.csv")), summary))
}

/// Of the rows that count.
fn placements(rows: &[Vec<String>]) -> Placements {
    let placement = |row: &Vec<String>| match &row[..] {
        [id, .., rank, class, reason] if reason != "duplicate" => {
            Some((id.parse().unwrap(), (class.clone(), rank.clone())))
        }
        _ => None,
    };
    rows.iter().filter_map(placement).collect()
}

/// Checks a run against the reference, which must place nobody if the run found no split.
#[track_caller]
pub(super) fn check(found: Option<&(Vec<Vec<String>>, Summary)>, expected: &Placements) {
    match found {
        Some((rows, _)) => assert_eq!(&placements(rows), expected),
        None => assert!(expected.values().all(|(class, _)| class == "unplaced" || class.is_empty())),
    }
}

proptest! {
    #![proptest_config(crate::seeded(1500))]

    #[test]
    fn random_rules_agree_with_sorting(case in amended_case(), rows in cohort(), schedule in schedule()) {
        let (folder, expected) = (tempfile::tempdir().unwrap(), case.reference(&rows));
        let found = run(&[write(&folder.path().join("in.csv"), &rows)], schedule.apply(case.options(folder.path())), folder.path());
        check(found.as_ref(), &expected);
        let Some((_, summary)) = found else { return Ok(()) };

        assert_eq!(summary.rows.placed + summary.rows.unplaced + summary.rows.filtered, rows.len() as u64);
        for group in &summary.groups {
            let members = rows.iter().filter(|row| group.values.iter().all(|value| *value == format!("g{}", row.group)));
            for class in &group.classes {
                let in_class = members.clone().filter(|row| expected[&row.id].0 == class.name);
                let scores: Vec<Score> = in_class.clone().filter(|row| case.key(row).is_some()).map(|row| case.score(row)).collect();
                let (highest, lowest) = (scores.iter().max().copied(), scores.iter().min().copied());
                assert_eq!((class.size, class.highest, class.lowest), (in_class.count() as u64, highest, lowest));
            }
            let mut keys: Vec<_> = members.clone().filter_map(|row| case.key(row)).collect();
            keys.sort_by(|a, b| b.cmp(a));
            keys.dedup();
            for (position, standing) in [&group.top, &group.runner_up].into_iter().enumerate() {
                let holders = members.clone().filter(|row| case.key(row).is_some_and(|key| keys.get(position) == Some(&key)));
                let named = standing.iter().flat_map(|standing| &standing.students).map(|student| student.id.as_ref().unwrap().parse::<usize>().unwrap());
                assert!(named.eq(holders.take(10).map(|row| row.id)));
                for student in standing.iter().flat_map(|standing| &standing.students) {
                    let through = &rows[..=student.id.as_ref().unwrap().parse().unwrap()];
                    assert_eq!(student.number, Some(through.iter().filter(|row| !case.is_filtered(row)).count() as u64));
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn shards_in_any_order_and_saved_cutoffs_give_the_same_classes(case in case(), rows in cohort().prop_shuffle(), schedule in schedule()) {
        let (folder, expected) = (tempfile::tempdir().unwrap(), case.reference(&rows));
        let folder = folder.path();
        let shards = (0..).zip(rows.chunks(rows.len().div_ceil(3)));
        let shards: Vec<_> = shards.map(|(shard, rows)| write(&folder.join(format!("{shard}.csv")), rows)).collect();
        let found = run(&shards, schedule.apply(case.options(folder)), folder);
        check(found.as_ref(), &expected);

        let Some((_, summary)) = found else { return Ok(()) };
        fs::write(folder.join("saved.json"), summary.to_json()).unwrap();
        let (_, again) = run(&shards, case.with_filter(Options::new().cutoffs_from(folder.join("saved.json"))), folder).unwrap();
        assert!(again.groups.iter().map(|group| &group.classes).eq(summary.groups.iter().map(|group| &group.classes)));
        for shard in shards {
            let (alone, _) = run(&[shard], Options::new().cutoffs_from(folder.join("saved.json")), folder).unwrap();
            // The filter is not saved, so those whom it left out now have a class.
            assert!(placements(&alone).iter().all(|(id, (class, _))| !class.is_empty() && [class.as_str(), ""].contains(&&*expected[id].0)));
        }
    }

    #[test]
    fn repeats_are_settled_before_the_cutoffs_are_drawn(
        case in amended_case(),
        rows in cohort(),
        resits in cohort(),
        policy in select(vec![Duplicates::First, Duplicates::Last, Duplicates::Best]),
        schedule in schedule(),
    ) {
        let resits: Vec<_> = resits.into_iter().zip(&rows).map(|(resit, row)| Row { group: row.group, house: row.house, ..resit }).collect();
        let wins = |resit: &&Row| policy == Duplicates::Last || (policy == Duplicates::Best && case.key(resit) > case.key(&rows[resit.id]));
        let kept: Vec<_> = rows.iter().map(|row| resits.get(row.id).filter(wins).unwrap_or(row).clone()).collect();

        let folder = tempfile::tempdir().unwrap();
        let inputs = [write(&folder.path().join("in.csv"), &rows), write(&folder.path().join("resits.csv"), &resits)];
        let found = run(&inputs, schedule.apply(case.options(folder.path()).duplicates(policy)), folder.path());
        check(found.as_ref(), &case.reference(&kept));
    }
}

proptest! {
    #![proptest_config(crate::seeded(4))]

    #[test]
    fn hundreds_of_groups_are_split_as_one_is(
        students in select(vec![30, 1_000_000_i64]).prop_flat_map(|spread| vec((prop_oneof![Just(0), any::<u8>()], 0..spread), 20_000)),
        schedule in schedule(),
    ) {
        let rows = students.iter().enumerate().map(|(id, &(group, score))| Row { id, group, parts: [Some(score), None], age: None, house: 0 });
        let folder = tempfile::tempdir().unwrap();
        let job = Split::new([write(&folder.path().join("in.csv"), &Vec::from_iter(rows))]);
        for group in job.options(schedule.apply(Options::new().score("a").by("group"))).run().unwrap().groups {
            let number: u8 = group.values[0][1..].parse().unwrap();
            let mut scores: Vec<_> = students.iter().filter(|student| student.0 == number).map(|student| student.1).collect();
            scores.sort_by(|a, b| b.cmp(a));
            let possible = (1..scores.len()).filter(|&size| scores[size - 1] != scores[size]);
            let size = possible.min_by_key(|size| (2 * size).abs_diff(scores.len())).unwrap();
            let cutoff = tenths(scores[size - 1]).parse().ok();
            assert_eq!((group.scored, group.classes[0].size, group.classes[0].cutoff), (scores.len() as u64, size as u64, cutoff));
        }
    }
}
