//! Signs in a table's header that not all of its students were read.

use super::header::SampleRow;
use super::profile::Profile;
use super::shape::{ColumnShape, Shape};
use crate::options::DecimalMark;
use crate::rows::{Cell, number, words};
use crate::text::fold_name;

/// Whether the header's `names` have the shape of the `sample` below them, with marks of the same size.
pub(crate) fn header_is_like_student(names: &[String], sample: &[SampleRow]) -> bool {
    if names.iter().any(|name| words::is_named(name, words::ID_NAMES) || words::is_named(name, words::SCORE_NAMES)) {
        return false;
    }
    let value =
        |text: &str| Some(number::parse(Cell::Text(text.as_bytes()), DecimalMark::Point).ok()?.value.score.to_f64());
    let (mut alike, mut unlike) = (0, 0);
    for (column, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        let Some(shape) = ColumnShape::of(sample, column) else { continue };
        if shape.holds_marks() {
            let highest = sample.iter().filter_map(|row| value(row.cell(column))).fold(0.0, f64::max);
            *if value(name).is_some_and(|mark| mark <= 2.0 * highest) { &mut alike } else { &mut unlike } += 1;
        } else if (shape.holds_codes() || shape.is_serial) && matches!(Shape::of(name), Shape::Words | Shape::Handle) {
            return false;
        }
    }
    alike > unlike
}

/// The column at which the identifying column and the `score` come again under the same names, with other students.
pub(crate) fn second_block(names: &[String], sample: &[SampleRow], profile: &Profile, score: usize) -> Option<usize> {
    let is_same =
        |one: usize, other: usize| !names[one].is_empty() && fold_name(&names[one]) == fold_name(&names[other]);
    (0..names.len()).filter(|&other| other != score && is_same(score, other)).find_map(|other_score| {
        profile.identifying_columns().find_map(|id| {
            let other_id = (id + other_score).checked_sub(score).filter(|&other| other < names.len())?;
            let has_other_student = |row: &SampleRow| {
                !["", row.cell(id)].contains(&row.cell(other_id)) && !row.cell(other_score).is_empty()
            };
            (is_same(id, other_id) && sample.iter().any(has_other_student)).then_some(other_id)
        })
    })
}
