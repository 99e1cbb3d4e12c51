//! Students who choose classes, fail conditions or are fixed, for the properties of choices and of letters.

use std::fs;
use std::path::Path;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use crate::text::joined;

/// The classes are `c0` to `c3`.
pub(super) const LAST: usize = 3;
/// The position of the first column that a run adds.
pub(super) const CLASS_COLUMN: usize = 10;

#[derive(Clone, Debug)]
pub(super) struct Student {
    pub group: u8,
    pub score: i32,
    pub age: i32,
    pub is_eligible: bool,
    pub may_enter_c1: bool,
    pub choices: Vec<Option<usize>>,
    pub fixed: Option<usize>,
}

prop_compose! {
    pub(super) fn student()(
        group in 0..2_u8,
        score in 0..7,
        age in 0..2,
        is_eligible in proptest::bool::weighted(0.9),
        may_enter_c1 in proptest::bool::weighted(0.7),
        choices in vec(option::weighted(0.9, 0..=LAST), 3),
        fixed in option::weighted(0.1, 0..=LAST),
    ) -> Student {
        Student { group, score, age, is_eligible, may_enter_c1, choices, fixed }
    }
}

pub(super) fn write(path: &Path, students: &[Student]) {
    let name = |class: &Option<usize>| class.map_or(String::new(), |class| format!("c{class}"));
    let mut csv = String::from("id,group,score,age,eligible,may,first,second,third,fixed\n");
    for (id, Student { group, score, age, is_eligible, may_enter_c1, choices, fixed }) in students.iter().enumerate() {
        let choices = joined(choices.iter().map(name), ",");
        csv += &format!("{id},{group},{score},{age},{is_eligible},{may_enter_c1},{choices},{}\n", name(fixed));
    }
    fs::write(path, csv).unwrap();
}
