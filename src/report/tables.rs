//! The tables that the terminal and the report share. Each has its heading first, or else no rows at all.

use std::collections::BTreeMap;

use super::cutoffs::Admission;
use super::wording::{Wording, section_name};
use crate::options::language::say;
use crate::summary::wording::Labels;
use crate::summary::{Group, Section, Summary};
use crate::text::{natural_order, shortened};

pub(crate) type Table = Vec<Vec<String>>;

impl Wording<'_> {
    /// The sections' sizes, mean scores and balanced values. It has a row for each section or, with several groups and
    /// nothing balanced, for each class that has some.
    pub(crate) fn sections(&self, groups: &[(usize, &Group)]) -> Table {
        let size = |section: &Section| self.language.count(section.size);
        let mean = |section: &Section| {
            section.mean.map_or_else(|| "-".into(), |mean| self.language.decimal(format!("{:.2}", mean.to_f64())))
        };
        let balanced = balanced_columns(self.summary);
        let is_brief = self.summary.groups.len() > 1 && balanced.is_empty();
        let labels = match is_brief {
            true => ["label-class", "label-section-sizes", "label-means"],
            false => ["label-section", "label-students", "label-mean"],
        };
        let heading = labels.map(|label| self.text(label)).into_iter().chain(balanced.into_iter().cloned());
        self.by_group(heading, groups, |group| {
            let mut rows = Vec::new();
            for class in group.classes.iter().filter(|class| !class.sections.is_empty()) {
                let sections = class.sections.iter();
                if is_brief {
                    let sizes = self.language.commas(sections.clone().map(size));
                    rows.push(vec![class.name.clone(), sizes, self.language.commas(sections.map(mean))]);
                    continue;
                }
                rows.extend(sections.map(|section| {
                    let cells = [section_name(class, section.number), size(section), mean(section)];
                    cells.into_iter().chain(section.balance.values().map(|counts| self.value_counts(counts))).collect()
                }));
            }
            rows
        })
    }

    /// `F 20, M 21`, or for many values, such as those that mark twins, `9 values, at most 1 of each`.
    fn value_counts(&self, counts: &BTreeMap<String, u64>) -> String {
        const MAX_VALUES: usize = 6;
        if counts.len() <= MAX_VALUES {
            return self.language.commas(counts.iter().map(|(value, &count)| {
                let value = shortened(&self.group_name(std::slice::from_ref(value)), 20);
                format!("{value} {}", self.language.count(count))
            }));
        }
        let filled = counts.iter().filter(|(value, _)| !value.is_empty()).map(|(_, &count)| count);
        say!(self.language, "many-values", count = filled.clone().count(), most = filled.max().unwrap_or(0))
    }

    /// Each class's seats, and how many got which choice.
    pub(crate) fn choices(&self, groups: &[(usize, &Group)]) -> Table {
        let choices = self.summary.key.choice.len();
        if choices == 0 {
            return Vec::new();
        }
        let count = |count: u64| self.language.count(count);
        let labels = ["label-class", "label-seats", "label-empty", "label-closed-at"].map(|label| self.text(label));
        let by_choice = (1..=choices).map(|choice| say!(self.language, "label-choice", choice = choice));
        let heading = labels.into_iter().chain(by_choice).chain([self.text("label-not-chosen")]);
        self.by_group(heading, groups, |group| {
            let mut rows = Vec::new();
            for (index, class) in group.classes.iter().enumerate() {
                let Some(intake) = &class.intake else { continue };
                let [seats, empty] = [intake.seats, intake.empty_seats].map(|seats| seats.map_or("-".into(), count));
                let is_drawn = matches!(Admission::of(self.summary, group, index), Admission::Drawn(_));
                let closing =
                    if is_drawn || intake.empty_seats == Some(0) { self.cutoff(group, index) } else { "-".into() };
                let counts =
                    intake.by_choice.iter().copied().chain([class.size - intake.by_choice.iter().sum::<u64>()]);
                rows.push([class.name.clone(), seats, empty, closing].into_iter().chain(counts.map(count)).collect());
            }
            rows
        })
    }

    /// The rows of each group, after a column that names it if there are several.
    fn by_group(
        &self,
        heading: impl Iterator<Item = String>,
        groups: &[(usize, &Group)],
        rows_of: impl Fn(&Group) -> Table,
    ) -> Table {
        let start = |text: String| (self.summary.groups.len() > 1).then_some(text).into_iter();
        let mut table = vec![start(self.summary.key.by.join(" / ")).chain(heading).collect()];
        for (_, group) in groups {
            let name = shortened(&self.group_name(&group.values), 40);
            table.extend(rows_of(group).into_iter().map(|row| start(name.clone()).chain(row).collect()));
        }
        if table.len() == 1 { Vec::new() } else { table }
    }

    /// For each class with fixed or kept students: which they are, how many, and at most `limit` names. It has no heading.
    pub(crate) fn given(&self, groups: &[(usize, &Group)], labels: &Labels, limit: usize) -> Table {
        let (mut fixed, mut kept) = (Vec::new(), Vec::new());
        for (_, group) in groups {
            for class in &group.classes {
                let kinds = [("label-fixed", class.fixed(), &mut fixed), ("label-kept", class.kept(), &mut kept)];
                for (label, listing, rows) in kinds {
                    let Some(listing) = listing else { continue };
                    rows.push(vec![
                        self.text(label),
                        say!(self.language, "given-in", count = listing.count, class = self.class_in(class, group)),
                        self.students(&listing.students, listing.count, labels, limit),
                    ]);
                }
            }
        }
        [fixed, kept].concat()
    }
}

/// The columns that the sections are balanced by.
pub(super) fn balanced_columns(summary: &Summary) -> Vec<&String> {
    let sections = summary.groups.iter().flat_map(|group| &group.classes).flat_map(|class| &class.sections);
    sections.take(1).flat_map(|section| section.balance.keys()).collect()
}

/// The first `limit` groups in the order that people expect, each with its position in the summary.
pub(crate) fn groups_in_order(summary: &Summary, limit: usize) -> Vec<(usize, &Group)> {
    let mut groups: Vec<_> = summary.groups.iter().enumerate().collect();
    let order = |(_, a): &(_, &Group), (_, b): &(_, &Group)| natural_order(&a.values, &b.values);
    if groups.len() > limit {
        groups.select_nth_unstable_by(limit, order);
        groups.truncate(limit);
    }
    groups.sort_by(order);
    groups
}

/// The size of each class, and the unplaced by reason, over all groups.
pub(crate) fn totals(summary: &Summary) -> (Vec<u64>, BTreeMap<String, u64>) {
    let (mut sizes, mut unplaced) = (vec![0; summary.rule.classes.len()], BTreeMap::new());
    for group in &summary.groups {
        sizes.iter_mut().zip(&group.classes).for_each(|(size, class)| *size += class.size);
        group.unplaced.iter().for_each(|(reason, count)| *unplaced.entry(reason.clone()).or_default() += count);
    }
    (sizes, unplaced)
}
