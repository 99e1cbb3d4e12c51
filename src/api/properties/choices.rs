//! Choices against letting a sorted list choose by hand.

use std::cmp::Reverse;
use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use sha2::{Digest, Sha256};

use super::applicants::{self, CLASS_COLUMN, LAST, Student, student};
use super::{records, schedule};
use crate::{Options, Size, Split};

#[derive(Clone, Debug)]
struct Rule {
    seats: Vec<u64>,
    minimums: Vec<i32>,
    choices_first: bool,
    has_lottery: bool,
    has_tie_break: bool,
}

prop_compose! {
    fn rule()(
        seats in vec(0..8_u64, LAST),
        minimums in vec(0..3, LAST),
        [choices_first, has_lottery, has_tie_break] in any::<[bool; 3]>(),
    ) -> Rule {
        Rule { seats, minimums, choices_first, has_lottery, has_tie_break }
    }
}

impl Rule {
    /// Higher is better.
    fn merit(&self, id: usize, student: &Student) -> impl Ord + use<> {
        let ticket = self.has_lottery.then(|| Sha256::digest(format!("seed:{id}")));
        (student.score, self.has_tie_break.then_some(student.age), Reverse(ticket))
    }

    /// Class 1 has the condition.
    fn is_open(&self, student: &Student, class: usize) -> bool {
        class == LAST || (student.score >= self.minimums[class] && (class != 1 || student.may_enter_c1))
    }

    fn reference(&self, students: &[Student]) -> Vec<usize> {
        let mut classes = Vec::from_iter(students.iter().map(|student| student.fixed));
        let mut order = Vec::from_iter(0..students.len());
        order.sort_by_key(|&id| (students[id].group, Reverse(self.merit(id, &students[id]))));
        for round in if self.choices_first { vec![0..1, 1..2, 2..3] } else { Vec::from_iter(Some(0..3)) } {
            for tie in order.chunk_by(|&a, &b| {
                students[a].group == students[b].group && self.merit(a, &students[a]) == self.merit(b, &students[b])
            }) {
                let before = classes.clone();
                let size = |class| {
                    (0..students.len())
                        .filter(|&id| students[id].group == students[tie[0]].group && before[id] == Some(class))
                        .count()
                };
                for &id in tie.iter().filter(|&&id| before[id].is_none()) {
                    let mut choices = students[id].choices[round.clone()].iter().flatten().copied();
                    classes[id] = choices.find(|&class| {
                        self.is_open(&students[id], class)
                            && (class == LAST || (size(class) as u64) < self.seats[class])
                    });
                }
            }
        }
        classes.into_iter().map(|class| class.unwrap_or(LAST)).collect()
    }

    fn options(&self) -> Options {
        let mut options = Options::new()
            .classes(["c0", "c1", "c2", "c3"])
            .by("group")
            .choice("first")
            .choice("second")
            .choice("third");
        options = options.sizes(self.seats.iter().copied().map(Size::Seats)).cutoffs(self.minimums.iter().copied());
        options = options.require("c1:may=true".parse().unwrap()).choices_first(self.choices_first);
        options = if self.has_lottery { options.lottery("seed") } else { options };
        if self.has_tie_break { options.tie_break("age") } else { options }
    }
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn the_best_choose_first_and_saved_lines_agree(students in vec(student(), 1..60), rule in rule(), schedule in schedule()) {
        let folder = tempfile::tempdir().unwrap();
        let [input, output, saved] = ["in.csv", "out.csv", "saved.json"].map(|name| folder.path().join(name));
        applicants::write(&input, &students);
        let place = |options: Options| {
            let summary = Split::new([&input]).options(schedule.apply(options.fixed("fixed"))).output(&output).run().unwrap();
            (Vec::from_iter(records(&output).iter().map(|row| row[CLASS_COLUMN][1..].parse::<usize>().unwrap())), summary)
        };

        let (classes, summary) = place(rule.options());
        assert_eq!(classes, rule.reference(&students));
        for (row, (student, &class)) in records(&output).iter().zip(students.iter().zip(&classes)) {
            assert_eq!(row[CLASS_COLUMN + 1].parse().ok(), student.choices.iter().position(|&choice| choice == Some(class)).map(|choice| choice + 1));
        }
        let sizes = summary.groups.iter().flat_map(|group| &group.classes).map(|class| class.size);
        assert_eq!(sizes.sum::<u64>(), students.len() as u64);

        // No student prefers a class that took a weaker one by the rule, unless a condition bars them.
        let by_rule = || students.iter().enumerate().filter(|(_, student)| student.fixed.is_none() && !rule.choices_first);
        for (id, student) in by_rule() {
            let preferred = student.choices.iter().flatten().take_while(|&&class| class != classes[id]);
            for &class in preferred.filter(|&&class| rule.is_open(student, class)) {
                let mut admitted = by_rule().filter(|&(other, peer)| peer.group == student.group && classes[other] == class);
                assert!(class != LAST && admitted.all(|(other, peer)| rule.merit(other, peer) > rule.merit(id, student)));
            }
        }

        fs::write(&saved, summary.to_json()).unwrap();
        assert_eq!(place(Options::new().cutoffs_from(&saved)).0, classes);
    }
}
