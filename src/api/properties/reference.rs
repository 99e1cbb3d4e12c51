//! Random rules and cohorts, and their placement by sorting and trying every count. It uses nothing of the engine.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{Options, Score, Size, Ties};

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub id: usize,
    pub group: u8,
    /// In tenths.
    pub parts: [Option<i64>; 2],
    pub age: Option<i64>,
}

#[derive(Clone, Debug)]
pub(super) struct Case {
    classes: usize,
    seats: Option<Vec<u64>>,
    percent: Option<Vec<u64>>,
    /// In tenths, falling.
    cutoffs: Option<Vec<i64>>,
    ties: Ties,
    is_total: bool,
    pub by_group: bool,
    breaks_ties: bool,
}

/// A score in tenths, and a tie-break in which higher is better and `None` is worst.
pub(super) type Key = (i64, Option<i64>);

/// Each row's class and rank, by its ID.
pub(super) type Placements = BTreeMap<usize, (String, String)>;

pub(super) fn tenths(value: i64) -> String {
    format!("{}", value as f64 / 10.0)
}

pub(super) fn case() -> impl Strategy<Value = Case> {
    let ties = select(vec![Ties::Nearest, Ties::Include, Ties::Exclude]);
    let lists = (vec(0..=15_u64, 3), vec(0..=33_u64, 3), option::weighted(0.33, vec(0..12_i64, 3)));
    (2..=4_usize, 0..3, lists, ties, any::<[bool; 3]>()).prop_map(
        |(classes, kind, (seats, percent, gaps), ties, flags)| Case {
            classes,
            seats: (kind == 1).then(|| seats[..classes - 1].to_vec()),
            percent: (kind == 2).then(|| percent[..classes - 1].to_vec()),
            cutoffs: gaps.map(|gaps| (1..classes as i64).zip(gaps).map(|(class, gap)| 40 - 12 * class - gap).collect()),
            ties,
            is_total: flags[0],
            by_group: flags[1],
            breaks_ties: flags[2],
        },
    )
}

pub(super) fn cohort() -> impl Strategy<Value = Vec<Row>> {
    (select(vec![2, 12, 60]), select(vec![1, 4, 12, 50])).prop_flat_map(|(spread, size)| {
        let value = |limit: i64| option::weighted(0.92, -1..limit);
        let row = |(id, (a, b, age, group))| Row { id, parts: [a, b], age, group };
        vec((value(spread), value(spread), value(2), 0..3_u8), 1..=size)
            .prop_map(move |rows| rows.into_iter().enumerate().map(row).collect())
    })
}

impl Case {
    pub(super) fn options(&self) -> Options {
        let seats = self.seats.iter().flatten().map(|&seats| Size::Seats(seats));
        let percent = self.percent.iter().flatten().map(|&percent| Size::Percent((percent as i32).into()));
        let cutoffs = self.cutoffs.iter().flatten().map(|&cutoff| tenths(cutoff).parse::<Score>().unwrap());
        let classes = (0..self.classes).map(|class| format!("c{class}"));
        let mut options =
            Options::new().score("a").classes(classes).sizes(seats.chain(percent)).cutoffs(cutoffs).ties(self.ties);
        if self.is_total {
            options = options.score("b").weights([2, 1]);
        }
        if self.breaks_ties {
            options = options.tie_break("age:asc");
        }
        if self.by_group { options.by("group") } else { options }
    }

    pub(super) fn key(&self, row: &Row) -> Option<Key> {
        let score = if self.is_total { 2 * row.parts[0]? + row.parts[1]? } else { row.parts[0]? };
        Some((score, row.age.filter(|_| self.breaks_ties).map(|age| -age)))
    }

    /// How many of the sorted `keys` are above each cutoff, by trying every possible count. `None` if there is no split.
    fn admitted(&self, keys: &[Key]) -> Option<Vec<usize>> {
        let (n, is_equal_shares) =
            (keys.len(), self.seats.is_none() && self.percent.is_none() && self.cutoffs.is_none());
        if n == 0 || (is_equal_shares && keys[0] == keys[n - 1]) {
            return None;
        }
        let possible = || (0..=n).filter(|&count| count == 0 || count == n || keys[count - 1] != keys[count]);
        let mut counts: Vec<usize> = Vec::new();
        for class in 0..self.classes - 1 {
            // In 1200ths of a student, which both percentages and shares of up to four divide.
            let target = match (&self.seats, &self.percent) {
                (Some(seats), _) => 1200 * n.min(counts.last().unwrap_or(&0) + seats[class] as usize),
                (_, Some(percent)) => 12 * n * percent[..=class].iter().sum::<u64>() as usize,
                _ if is_equal_shares => 1200 * n * (class + 1) / self.classes,
                _ => 1200 * n,
            };
            let by_size = match self.ties {
                Ties::Nearest => possible().min_by_key(|count| (1200 * count).abs_diff(target)),
                Ties::Include => possible().find(|count| 1200 * count >= target),
                Ties::Exclude => possible().rfind(|count| 1200 * count <= target),
            };
            let by_mark =
                self.cutoffs.as_ref().map_or(n, |cutoffs| keys.iter().filter(|key| key.0 >= cutoffs[class]).count());
            counts.push(by_size?.min(by_mark));
        }
        Some(counts)
    }

    pub(super) fn reference(&self, rows: &[Row]) -> Placements {
        let place = |row: &Row| {
            let key = self.key(row)?;
            let mut keys: Vec<_> = rows
                .iter()
                .filter(|other| !self.by_group || other.group == row.group)
                .filter_map(|other| self.key(other))
                .collect();
            keys.sort_by(|a, b| b.cmp(a));
            let above = keys.iter().position(|other| *other == key)?;
            let class = self.admitted(&keys)?.iter().position(|&count| above < count).unwrap_or(self.classes - 1);
            Some((format!("c{class}"), (above + 1).to_string()))
        };
        rows.iter().map(|row| (row.id, place(row).unwrap_or(("unplaced".into(), String::new())))).collect()
    }
}
