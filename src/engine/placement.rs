//! The result of drawing the cutoffs: who is in which class, by their keys.

use foldhash::HashMap;

use super::key::Order;
use super::{Applicants, Assigner, Draws, GroupCounts, Outcome};

pub(crate) struct Placement {
    /// Each group's index in the counts, in the summary's order.
    pub groups: Vec<usize>,
    pub counts: GroupCounts,
    pub assigner: Assigner,
    /// Those who compete for seats, if their classes depend on conditions for one class.
    pub applicants: Option<Applicants>,
    /// The keys of each class of each group, if they were counted in a pass of their own.
    pub census: Option<GroupCounts>,
    pub score_order: Order,
    /// The lots of each group that drew any, by the group's index.
    pub draws: HashMap<usize, Draws>,
}

impl Placement {
    /// Visits the keys of a group's placed students, with a class and a count. A key may come more than once.
    #[inline(always)]
    pub(crate) fn each_placed(&self, group: usize, mut visit: impl FnMut(&[i64], u8, u64)) {
        let classes = usize::from(self.assigner.last_class()) + 1;
        if let Some(census) = &self.census {
            return (0..classes).for_each(|class| {
                census.of(group * classes + class).each(|key, count| visit(key, class as u8, count))
            });
        }
        for class in 0..classes {
            self.counts.given(group, class).each(|key, count| visit(key, class as u8, count));
        }
        if !self.assigner.is_split(group) {
            return;
        }
        self.counts.ineligible(group).each(|key, count| visit(key, self.assigner.last_class(), count));
        if let Some(applicants) = &self.applicants {
            return applicants.each_placed(group, self.assigner.cutoffs_of(group), visit);
        }
        let draws = self.draws.get(&group);
        self.counts.eligible(group).each(
            #[inline(always)]
            |key, count| {
                if let Outcome::Placed(class) = self.assigner.outcome(group, key)
                    && draws.is_none_or(|draws| !draws.contains_key(key))
                {
                    visit(key, class, count);
                }
            },
        );
        for (key, lots) in draws.into_iter().flatten() {
            let Outcome::Placed(class) = self.assigner.outcome(group, key) else { continue };
            lots.iter().for_each(|lot| visit(key, self.assigner.after_draws(group, key, class, || lot.ticket), 1));
        }
    }
}
