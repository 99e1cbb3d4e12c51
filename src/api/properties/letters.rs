//! Each reason in a letter, against the annotated table. A file of messages makes the letters easy to parse.

use std::collections::BTreeSet;
use std::fs;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use super::applicants::{self, CLASS_COLUMN, LAST, Student, student};
use super::{records, schedule};
use crate::{Options, Size, Split, Ties};

/// Each is worded as `[name values]`.
const MESSAGES: &str = "letter-student id; letter-placed class; letter-rank rank; letter-rank-shared rank tied; \
    why-fixed; why-require; why-class-require class; why-choice class choice; why-minimum class line; \
    why-line class line; why-line-at-choice class line; why-score side score; why-tie-break verdict; why-draw verdict; \
    why-draw-line verdict; why-tie-in; why-tie-out; why-no-seat class; why-seats-taken class; why-nobody-tie class; \
    why-seat-left class; why-rest class; why-no-choice class; why-filled-earlier class";

#[derive(Clone, Debug)]
struct Rule {
    /// Seats, or tens of percent.
    sizes: Vec<u64>,
    is_by_share: bool,
    minimums: Option<Vec<i32>>,
    /// `None` for a lottery.
    ties: Option<Ties>,
    has_tie_break: bool,
    has_class_condition: bool,
    /// Whether first choices come first, if students choose.
    choices_first: Option<bool>,
    lower_is_better: bool,
}

prop_compose! {
    fn rule()(
        sizes in vec(0..4_u64, LAST),
        mut minimums in option::of(vec(0..7_i32, LAST)),
        ties in option::weighted(0.75, prop::sample::select(&[Ties::Nearest, Ties::Include, Ties::Exclude][..])),
        choices_first in option::weighted(0.3, any::<bool>()),
        [is_by_share, has_tie_break, has_class_condition, lower_is_better] in any::<[bool; 4]>(),
    ) -> Rule {
        if let Some(minimums) = minimums.as_mut().filter(|_| choices_first.is_none()) {
            minimums.sort_by_key(|&minimum| if lower_is_better { minimum } else { -minimum });
        }
        let is_by_share = is_by_share && choices_first.is_none();
        Rule { sizes, is_by_share, minimums, ties, has_tie_break, has_class_condition, choices_first, lower_is_better }
    }
}

impl Rule {
    fn options(&self) -> Options {
        let size =
            |&size: &u64| if self.is_by_share { Size::Percent((size as i32 * 10).into()) } else { Size::Seats(size) };
        let mut options = Options::new().classes(["c0", "c1", "c2", "c3"]).sizes(self.sizes.iter().map(size));
        options =
            options.fixed("fixed").require("eligible=true".parse().unwrap()).lower_is_better(self.lower_is_better);
        options = options.cutoffs(self.minimums.iter().flatten().copied());
        if self.has_tie_break {
            options = options.tie_break("age");
        }
        if self.has_class_condition {
            options = options.require("c1:may=true".parse().unwrap());
        }
        if let Some(first) = self.choices_first {
            options = options.choice("first").choice("second").choice("third").choices_first(first);
        }
        match self.ties {
            None => options.lottery("seed"),
            Some(_) if self.choices_first.is_some() => options,
            Some(ties) => options.ties(ties),
        }
    }

    /// Higher is better.
    fn merit(&self, score: i32) -> i32 {
        if self.lower_is_better { -score } else { score }
    }

    fn key(&self, student: &Student) -> (i32, i32) {
        (self.merit(student.score), if self.has_tie_break { student.age } else { 0 })
    }

    fn is_barred(&self, student: &Student, class: usize) -> bool {
        self.has_class_condition && class == 1 && !student.may_enter_c1
    }

    fn is_under_minimum(&self, student: &Student, class: usize) -> bool {
        let minimum = self.minimums.as_ref().and_then(|minimums| minimums.get(class));
        minimum.is_some_and(|&minimum| self.merit(student.score) < self.merit(minimum))
    }
}

struct Year<'a> {
    rule: &'a Rule,
    students: &'a [Student],
    classes: Vec<usize>,
}

impl Year<'_> {
    /// Those who competed, and are in one of these classes.
    fn in_classes(&self, classes: std::ops::RangeInclusive<usize>) -> Vec<&Student> {
        let placed = self.students.iter().zip(&self.classes).filter(|(_, class)| classes.contains(class));
        placed.map(|(student, _)| student).filter(|student| student.fixed.is_none() && student.is_eligible).collect()
    }

    fn check_rank(&self, student: &Student, told: &[&str]) {
        let keys = self.students.iter().map(|other| self.rule.key(other));
        let above = keys.clone().filter(|&key| key > self.rule.key(student)).count();
        let tied = keys.filter(|&key| key == self.rule.key(student)).count();
        assert_eq!([told[1], told.get(2).unwrap_or(&"1")], [(above + 1).to_string(), tied.to_string()]);
    }

    /// Checks what a student is told of one class.
    fn check_class(&self, id: usize, class: usize, told: &[Vec<&str>]) {
        let (rule, student) = (self.rule, &self.students[id]);
        let is_in = self.classes[id] == class;
        let members = self.in_classes(class..=class);
        let choice = |student: &Student| student.choices.iter().position(|&choice| choice == Some(class));
        let size = self.classes.iter().filter(|&&other| other == class).count() as u64;
        let seats = rule.sizes.get(class).copied().filter(|_| !rule.is_by_share);
        let equals = |others: &[&Student]| others.iter().filter(|other| rule.key(other) == rule.key(student)).count();
        let mut line = None;
        for sentence in told {
            if !["why-choice", "why-class-require", "why-minimum", "why-score"].contains(&sentence[0]) {
                assert!(!rule.is_barred(student, class) && !rule.is_under_minimum(student, class));
            }
            match sentence[..] {
                ["why-choice", _, number] => assert_eq!(number.parse().ok(), choice(student).map(|index| index + 1)),
                ["why-class-require", _] => assert!(rule.is_barred(student, class) && !is_in),
                ["why-minimum", _, minimum] => {
                    line = minimum.parse().ok();
                    assert_eq!(line, Some(rule.minimums.as_ref().unwrap()[class]));
                    assert_eq!(is_in, !rule.is_under_minimum(student, class));
                }
                [kind @ ("why-line" | "why-line-at-choice"), _, cutoff] => {
                    line = cutoff.parse().ok();
                    let rivals = members.iter().filter(|other| kind == "why-line" || choice(other) == choice(student));
                    assert_eq!(line, rivals.map(|other| other.score).min_by_key(|&score| rule.merit(score)));
                }
                ["why-score", side, score] => {
                    let line: i32 = line.unwrap();
                    assert_eq!(score, student.score.to_string());
                    assert_eq!(side, ["below", "on", "above"][(student.score.cmp(&line) as i32 + 1) as usize]);
                    let gap = rule.merit(student.score) - rule.merit(line);
                    let has_lost = told.last().unwrap().last() == Some(&"lost");
                    assert_eq!(is_in, gap > 0 || (gap == 0 && !has_lost && told.last().unwrap()[0] != "why-tie-out"));
                }
                ["why-tie-break", verdict] => {
                    assert!(rule.has_tie_break && line == Some(student.score) && is_in == (verdict == "won"));
                    let mut rivals = self.students.iter().filter(|other| other.score == student.score);
                    assert!(rivals.any(|other| if is_in { other.age < student.age } else { other.age > student.age }));
                }
                ["why-draw" | "why-draw-line", verdict] => {
                    assert!(rule.ties.is_none() && is_in == (verdict == "won") && equals(&members) > 0);
                    assert!(equals(&self.in_classes(0..=LAST)) > equals(&members));
                }
                ["why-tie-in"] => assert!(is_in && equals(&members) > 1 && seats.is_none_or(|seats| size > seats)),
                ["why-tie-out"] => {
                    let out = self.in_classes(class + 1..=LAST);
                    assert!(equals(&members) == 0 && out.iter().all(|other| rule.key(other) <= rule.key(student)));
                    assert!(equals(&out) > 1);
                    assert!(seats.is_none_or(|seats| size < seats && size + equals(&out) as u64 > seats));
                }
                ["why-nobody-tie", _] => {
                    let mut out = self.in_classes(class + 1..=LAST);
                    out.retain(|other| !rule.is_barred(other, class));
                    let best = out.iter().map(|other| rule.key(other)).max();
                    let tied = out.iter().filter(|other| Some(rule.key(other)) == best).count() as u64;
                    assert!(
                        members.is_empty() && tied > 1 && seats.is_none_or(|seats| size < seats && size + tied > seats)
                    );
                }
                ["why-no-seat", _] => assert!(size == 0 && seats.is_none_or(|seats| seats == 0)),
                ["why-seats-taken", _] => {
                    assert!(members.is_empty() && size > 0 && seats.is_none_or(|seats| size >= seats))
                }
                ["why-filled-earlier", _] => {
                    assert!(!is_in && members.iter().all(|other| choice(other) < choice(student)))
                }
                ["why-seat-left", _] => assert!(is_in),
                ["why-rest" | "why-no-choice", _] => assert!(is_in && class == LAST),
                _ => panic!("{sentence:?}"),
            }
        }
    }

    fn check_letter(&self, letter: &str) -> usize {
        let paragraphs = Vec::from_iter(letter.lines().map(sentences).filter(|sentences| !sentences.is_empty()));
        let [id, placed, rank, reasons @ ..] = &paragraphs[..] else { panic!("{letter}") };
        let id: usize = id[0][1].parse().unwrap();
        let (student, placed_in) = (&self.students[id], self.classes[id]);
        assert_eq!(placed[0][1], format!("c{placed_in}"));
        self.check_rank(student, &rank[0]);
        if student.fixed.is_some() || !student.is_eligible {
            assert_eq!(reasons, [[[if student.fixed.is_some() { "why-fixed" } else { "why-require" }]]]);
            return id;
        }
        let mut seen = BTreeSet::new();
        let wishes = match self.rule.choices_first {
            Some(_) => student.choices.iter().flatten().copied().filter(|&class| seen.insert(class)).collect(),
            None => Vec::from_iter(0..=LAST),
        };
        let tried = Vec::from_iter(wishes.into_iter().take_while(|&class| class != placed_in).chain([placed_in]));
        assert_eq!(reasons.len(), tried.len(), "{letter}");
        for (told, class) in reasons.iter().zip(tried) {
            assert_eq!(told[0][1], format!("c{class}"));
            self.check_class(id, class, told);
        }
        id
    }
}

/// The name and values of each `[name values]`.
fn sentences(paragraph: &str) -> Vec<Vec<&str>> {
    paragraph.split('[').skip(1).map(|sentence| sentence.split(']').next().unwrap().split(' ').collect()).collect()
}

fn messages() -> String {
    let message = |entry: &str| {
        let mut words = entry.split_whitespace();
        let id = words.next().unwrap();
        format!("{id} = [{id}{}]\n", String::from_iter(words.map(|name| format!(" {{ ${name} }}"))))
    };
    MESSAGES.split(';').map(message).collect()
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn every_reason_is_true_and_every_better_class_has_one(students in vec(student(), 1..25), rule in rule(), schedule in schedule()) {
        let folder = tempfile::tempdir().unwrap();
        let [input, output, lang, letters] = ["in.csv", "out.csv", "terse.ftl", "l.html"].map(|name| folder.path().join(name));
        applicants::write(&input, &students);
        fs::write(&lang, messages()).unwrap();
        Split::new([&input]).options(schedule.apply(rule.options().lang(&lang))).output(&output).letters(&letters).run().unwrap();

        let classes = records(&output).iter().map(|row| row[CLASS_COLUMN][1..].parse().unwrap()).collect();
        let year = Year { rule: &rule, students: &students, classes };
        let page = fs::read_to_string(&letters).unwrap();
        let told = Vec::from_iter(page.split("<article").skip(1).map(|letter| year.check_letter(letter)));
        let mut listed = Vec::from_iter(0..students.len());
        listed.sort_by_key(|&id| year.classes[id]);
        assert_eq!(told, listed);
    }
}
