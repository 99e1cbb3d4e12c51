//! What letters need to know of their students' groups. It is worked out once, however many the letters are.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::found::Found;
use crate::engine::{Draws, KeyCounts, Outcome, RankedKey};
use crate::pipeline::Finished;
use crate::report::cutoffs::{Admission, cutoff_key, rule_of};
use crate::summary::{Group, Rule, Summary};

pub(super) struct Standings<'a> {
    pub summary: &'a Summary,
    /// By the group's index in the counts.
    groups: HashMap<usize, GroupStandings<'a>>,
}

pub(super) struct GroupStandings<'a> {
    pub group: &'a Group,
    /// The rule with this group's sizes, and without the name of their file.
    pub rule: Rule,
    /// For each class.
    pub admissions: Vec<Admission>,
    pub draws: Option<&'a Draws>,
    /// The keys of the students who get a letter, lowest first.
    ranks: Vec<RankedKey>,
    /// The keys of the students who competed for seats.
    competing: KeyCounts<'a>,
    first_out: Vec<OnceCell<Option<RankedKey>>>,
}

impl<'a> Standings<'a> {
    pub(super) fn new(Finished { summary, placement, .. }: &'a Finished, students: &[Found]) -> Self {
        let mut keys = HashMap::<usize, Vec<&[i64]>>::new();
        for student in students.iter().filter(|student| matches!(student.outcome, Outcome::Placed(_))) {
            keys.entry(student.group_number).or_default().push(&student.key);
        }
        let groups = summary.groups.iter().zip(&placement.groups).filter_map(|(group, &number)| {
            let keys = keys.remove(&number)?;
            let standings = GroupStandings {
                group,
                rule: Rule { sizes_from: None, ..rule_of(summary, group) },
                admissions: (0..group.classes.len()).map(|class| Admission::of(summary, group, class)).collect(),
                draws: placement.draws.get(&number),
                ranks: rank(keys, &placement.counts.of(number)),
                competing: placement.counts.eligible(number),
                first_out: vec![OnceCell::new(); group.classes.len()],
            };
            Some((number, standings))
        });
        Self { summary, groups: groups.collect() }
    }

    /// A placed student's class, and their group.
    pub(super) fn of(&self, student: &Found) -> Option<(usize, &GroupStandings<'a>)> {
        let Outcome::Placed(class) = student.outcome else { return None };
        Some((class.into(), self.groups.get(&student.group_number)?))
    }
}

impl GroupStandings<'_> {
    /// `None` for a student without a score.
    pub(super) fn rank(&self, key: &[i64]) -> Option<&RankedKey> {
        let index = self.ranks.binary_search_by(|ranked| ranked.key[..].cmp(key)).ok()?;
        Some(&self.ranks[index]).filter(|ranked| ranked.tied > 0)
    }

    /// The best key below a class's cutoff. `None` where students try different classes, since it may not have tried this one.
    pub(super) fn first_out(&self, summary: &Summary, class: usize) -> Option<&RankedKey> {
        let find = || {
            let cutoff = cutoff_key(&self.group.classes[class], &summary.key)?;
            if summary.key.differs_by_student() { None } else { self.competing.around(&cutoff).1 }
        };
        self.first_out[class].get_or_init(find).as_ref()
    }
}

/// Ranks the `keys` in one walk over the `counts`.
fn rank(mut keys: Vec<&[i64]>, counts: &KeyCounts<'_>) -> Vec<RankedKey> {
    keys.sort_unstable();
    keys.dedup();
    let mut ranks = Vec::from_iter(keys.iter().map(|key| RankedKey { key: key.to_vec(), above: 0, tied: 0 }));
    counts.each(|key, count| {
        let beaten = keys.partition_point(|&other| other < key);
        if keys.get(beaten) == Some(&key) {
            ranks[beaten].tied += count;
        }
        if beaten > 0 {
            ranks[beaten - 1].above += count;
        }
    });
    for index in (1..ranks.len()).rev() {
        ranks[index - 1].above += ranks[index].above;
    }
    ranks
}
