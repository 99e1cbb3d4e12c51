//! Random rules and cohorts, and their placement by sorting and trying every count. It uses nothing of the engine.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use sha2::{Digest, Sha256};

use crate::{Options, Score, Size, Ties};

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub id: usize,
    pub group: u8,
    /// Two marks, in tenths.
    pub parts: [Option<i64>; 2],
    /// Written as a number, and as the day of a date.
    pub age: Option<i64>,
    /// 0 has left the school.
    pub house: u8,
}

impl Row {
    /// The class that the column of decisions names, for about one row in six.
    pub(super) fn decision(&self) -> Option<usize> {
        ((self.id * 7 + usize::from(self.house)) % 11 < 2).then_some(self.id % 2)
    }
}

#[derive(Clone, Debug)]
enum Sizes {
    None,
    Seats(Vec<u64>),
    Percent(Vec<u64>),
    Twelfths(Vec<u64>),
}

#[derive(Clone, Debug)]
pub(super) struct Case {
    classes: usize,
    sizes: Sizes,
    /// The seats of group 0, from a table.
    own_seats: Option<Vec<u64>>,
    /// In tenths, best first.
    cutoffs: Option<Vec<i64>>,
    /// The policy for ties at each cutoff. With none, there is a lottery.
    ties: Option<Vec<Ties>>,
    /// The weights of a total, in thirds.
    weights: Option<[i64; 2]>,
    pub by_group: bool,
    /// The tie-break's column.
    tie_break: Option<&'static str>,
    pub lower_is_better: bool,
    filters: bool,
    requires: bool,
    /// Whether the column of decisions is used.
    pub fixes: bool,
    /// Whether the best class has a condition of its own.
    bars: bool,
}

/// A score in thirtieths and a tie-break, in both of which higher is better. `None` is worst.
pub(super) type Key = (i64, Option<i64>);

/// Each row's class and rank, by its ID.
pub(super) type Placements = BTreeMap<usize, (String, String)>;

pub(super) fn tenths(value: i64) -> String {
    format!("{}", value as f64 / 10.0)
}

prop_compose! {
    pub(super) fn case()(
        classes in 2..=4_usize,
        sizes in prop_oneof![
            Just(Sizes::None),
            vec(0..=15_u64, 3).prop_map(Sizes::Seats),
            vec(0..=33_u64, 3).prop_map(Sizes::Percent),
            vec(0..=4_u64, 3).prop_map(Sizes::Twelfths),
        ],
        own_seats in option::weighted(0.3, vec(0..=8_u64, 3)),
        gaps in option::weighted(0.33, vec(0..12_i64, 3)),
        ties in option::weighted(0.75, vec(select(vec![Ties::Nearest, Ties::Include, Ties::Exclude]), 3)),
        weights in option::of(select(vec![[6, 3], [1, 5]])),
        tie_break in option::of(select(vec!["age", "born"])),
        [by_group, lower_is_better, filters, requires] in [0.5, 0.3, 0.3, 0.4].map(proptest::bool::weighted),
    ) -> Case {
        let is_sized = !matches!(sizes, Sizes::None);
        // Only sized classes may share a line.
        let step = |gap: &i64| if is_sized && gap % 3 == 0 { 0 } else { gap + 1 };
        let cutoff = |gaps: &[i64]| gaps.iter().map(step).sum::<i64>();
        let cutoffs = gaps.map(|gaps| {
            (1..classes)
                .map(|class| if lower_is_better { cutoff(&gaps[..class]) } else { 28 - cutoff(&gaps[..class]) })
                .collect()
        });
        Case {
            classes,
            sizes,
            own_seats: own_seats.filter(|_| by_group),
            ties: ties.or((!is_sized && cutoffs.is_some()).then(|| vec![Ties::Nearest; 3])),
            cutoffs,
            weights,
            by_group,
            tie_break,
            lower_is_better,
            filters,
            requires,
            fixes: false,
            bars: false,
        }
    }
}

/// A case that may also have fixed students, and a condition for one class.
pub(super) fn amended_case() -> impl Strategy<Value = Case> {
    (case(), any::<bool>(), any::<bool>()).prop_map(|(case, fixes, bars)| Case { fixes, bars, ..case })
}

pub(super) fn cohort() -> impl Strategy<Value = Vec<Row>> {
    (select(vec![2, 12, 60]), select(vec![1, 4, 12, 50])).prop_flat_map(|(spread, size)| {
        let value = |limit: i64| option::weighted(0.92, -1..limit);
        let row = |(id, (a, b, age, group, house))| Row { id, parts: [a, b], age, group, house };
        vec((value(spread), value(spread), value(2), 0..3_u8, 0..5_u8), 1..=size)
            .prop_map(move |rows| rows.into_iter().enumerate().map(row).collect())
    })
}

impl Case {
    /// A table of sizes is written into `folder`.
    pub(super) fn options(&self, folder: &Path) -> Options {
        let lines = self.classes - 1;
        let size = |line: usize| match &self.sizes {
            Sizes::None => None,
            Sizes::Seats(seats) => Some(Size::Seats(seats[line])),
            Sizes::Percent(percent) => format!("{}%", percent[line]).parse().ok(),
            Sizes::Twelfths(twelfths) => format!("{}/12", twelfths[line]).parse().ok(),
        };
        let cutoffs = self.cutoffs.iter().flatten().map(|&cutoff| tenths(cutoff).parse::<Score>().unwrap());
        let classes = (0..self.classes).map(|class| format!("c{class}"));
        let mut options =
            Options::new().score("a").classes(classes).sizes((0..lines).filter_map(size)).cutoffs(cutoffs);
        options = match &self.ties {
            Some(ties) => options.ties_by_line(ties[..lines].iter().copied()),
            None => options.lottery("seed"),
        };
        if let Some(thirds) = self.weights {
            options =
                options.score("b").weights(thirds.map(|own| format!("{own}/3").parse::<crate::Fraction>().unwrap()));
        }
        if let Some(seats) = &self.own_seats {
            std::fs::write(
                folder.join("seats.csv"),
                format!("group,c0,c1,c2\ng0,{},{},{}\n", seats[0], seats[1], seats[2]),
            )
            .unwrap();
            options = options.sizes_from(folder.join("seats.csv"));
        }
        options =
            self.tie_break.into_iter().fold(options, |options, column| options.tie_break(format!("{column}:asc")));
        options = if self.requires { options.require("b>=0.1".parse().unwrap()) } else { options };
        options = if self.bars { options.require("c0:house!=h1".parse().unwrap()) } else { options };
        options = if self.by_group { options.by("group") } else { options };
        self.with_filter(options.lower_is_better(self.lower_is_better))
    }

    /// With the options that saved lines don't bring.
    pub(super) fn with_filter(&self, options: Options) -> Options {
        let options = if self.fixes { options.fixed("decision") } else { options };
        if self.filters { options.filter("house!=h0".parse().unwrap()) } else { options }
    }

    pub(super) fn is_filtered(&self, row: &Row) -> bool {
        self.filters && row.house == 0
    }

    pub(super) fn key(&self, row: &Row) -> Option<Key> {
        let score = match self.weights {
            _ if self.is_filtered(row) => return None,
            Some([first, second]) => first * row.parts[0]? + second * row.parts[1]?,
            None => 3 * row.parts[0]?,
        };
        Some((self.signed(score), row.age.filter(|_| self.tie_break.is_some()).map(|age| -age)))
    }

    pub(super) fn score(&self, row: &Row) -> Score {
        Score::try_from(self.signed(self.key(row).unwrap().0) as f64 / 30.0).unwrap()
    }

    fn signed(&self, score: i64) -> i64 {
        if self.lower_is_better { -score } else { score }
    }

    /// Whether a row meets the conditions of a class other than the last.
    fn may_enter(&self, row: &Row, class: usize) -> bool {
        (!self.requires || row.parts[1] >= Some(1)) && !(self.bars && class == 0 && row.house == 1)
    }

    /// The class of each of a group's students who compete, by ID. `given` has the class of each who doesn't. `None` if
    /// there is no split.
    fn compete(&self, mut left: Vec<&Row>, given: &[usize], group: u8) -> Option<BTreeMap<usize, usize>> {
        left.sort_by_cached_key(|row| (Reverse(self.key(row)), Sha256::digest(format!("seed:{}", row.id))));
        let own_seats = self.own_seats.clone().filter(|_| group == 0).map(Sizes::Seats);
        let (sizes, students) = (own_seats.as_ref().unwrap_or(&self.sizes), left.len() + given.len());
        let is_equal_shares = matches!(sizes, Sizes::None) && self.cutoffs.is_none();
        let is_like_first = |row: &&Row| self.key(row) == self.key(left[0]) && self.may_enter(row, self.classes - 2);
        let is_all_tied = self.ties.is_some() && given.is_empty() && left.iter().all(is_like_first);
        if (matches!(sizes, Sizes::None) && self.own_seats.is_some()) || (is_equal_shares && is_all_tied) {
            return None;
        }
        let mut classes = BTreeMap::new();
        for class in 0..self.classes - 1 {
            let rivals = Vec::from_iter(left.iter().copied().filter(|row| self.may_enter(row, class)));
            let (keys, n) = (Vec::from_iter(rivals.iter().filter_map(|row| self.key(row))), rivals.len());
            let possible = || {
                (0..=n)
                    .filter(|&count| self.ties.is_none() || count == 0 || count == n || keys[count - 1] != keys[count])
            };
            // In 1200ths of a student, which percentages, twelfths and equal shares all divide.
            let taken = 1200 * (classes.len() + given.iter().filter(|&&given| given <= class).count());
            let target = (1200 * n).min(match sizes {
                Sizes::Seats(seats) => {
                    1200 * (seats[class] as usize).saturating_sub(given.iter().filter(|&&given| given == class).count())
                }
                Sizes::Percent(percent) => {
                    (12 * students * percent[..=class].iter().sum::<u64>() as usize).saturating_sub(taken)
                }
                Sizes::Twelfths(twelfths) => {
                    (100 * students * twelfths[..=class].iter().sum::<u64>() as usize).saturating_sub(taken)
                }
                Sizes::None if is_equal_shares => (1200 * students * (class + 1) / self.classes).saturating_sub(taken),
                Sizes::None => 1200 * n,
            });
            let by_size = match self.ties.as_ref().map_or(Ties::Nearest, |ties| ties[class]) {
                Ties::Nearest => possible().min_by_key(|count| (1200 * count).abs_diff(target)),
                Ties::Include => possible().find(|count| 1200 * count >= target),
                Ties::Exclude => possible().rfind(|count| 1200 * count <= target),
            };
            let reach = |cutoffs: &Vec<i64>| keys.iter().filter(|key| key.0 >= self.signed(3 * cutoffs[class])).count();
            classes.extend(
                rivals[..by_size?.min(self.cutoffs.as_ref().map_or(n, reach))].iter().map(|row| (row.id, class)),
            );
            left.retain(|row| !classes.contains_key(&row.id));
        }
        classes.extend(left.iter().map(|row| (row.id, self.classes - 1)));
        Some(classes)
    }

    pub(super) fn reference(&self, rows: &[Row]) -> Placements {
        self.reference_keeping(rows, &BTreeMap::new())
    }

    /// `kept` has the earlier class of some IDs.
    pub(super) fn reference_keeping(&self, rows: &[Row], kept: &BTreeMap<usize, usize>) -> Placements {
        let given = |row: &Row| row.decision().filter(|_| self.fixes).or(kept.get(&row.id).copied());
        let mut placements = Placements::from_iter(rows.iter().map(|row| (row.id, Default::default())));
        for group in 0..if self.by_group { 3 } else { 1 } {
            let members = Vec::from_iter(
                rows.iter().filter(|row| !self.is_filtered(row) && (!self.by_group || row.group == group)),
            );
            let competing = members.iter().copied().filter(|row| self.key(row).is_some() && given(row).is_none());
            let classes =
                self.compete(competing.collect(), &Vec::from_iter(members.iter().filter_map(|row| given(row))), group);
            for row in &members {
                let class = given(row).or_else(|| classes.as_ref()?.get(&row.id).copied());
                let above = |key| members.iter().filter(|other| self.key(other) > Some(key)).count();
                let rank = class.and(self.key(row)).map_or(String::new(), |key| (above(key) + 1).to_string());
                placements.insert(row.id, (class.map_or("unplaced".into(), |class| format!("c{class}")), rank));
            }
        }
        placements
    }
}
