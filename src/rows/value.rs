//! What a score or tie-break cell holds: a number, an absence, or neither. The parser and the writers all ask here.

use super::Cell;
use super::number::{self, Clue, Form, Number, Unreadable};
use super::words::{ABSENT_MARKERS, is_among};
use crate::engine::{Rounded, Score};
use crate::options::{DecimalMark, Grade};
use crate::text::{fold, fold_spacing, trim_bytes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Number(Number),
    Absent,
    Invalid(Unreadable),
}

impl Value {
    /// `mark` settles a number that could be read with either decimal mark.
    pub(crate) fn of(cell: Cell<'_>, mark: DecimalMark, vocabulary: &Vocabulary) -> Self {
        if let Some(points) = vocabulary.points_of(cell) {
            return Self::Number(Number { value: Rounded::exact(points), form: Form::Plain, clue: Clue::None });
        }
        let is_own_marker =
            |form| form != Form::Plain && matches!(cell, Cell::Text(text) if vocabulary.has_own_word(trim_bytes(text)));
        match number::parse(cell, mark) {
            Ok(number) if vocabulary.has_value(number.value.score) || is_own_marker(number.form) => Self::Absent,
            Ok(_) if vocabulary.has_numeric_grade => Self::Invalid(Unreadable::NotANumber),
            Ok(number) => Self::Number(number),
            Err(_) if vocabulary.has_word(trim_bytes(cell.text(&mut Vec::new()))) => Self::Absent,
            Err(why) => Self::Invalid(why),
        }
    }

    pub(crate) fn score(self) -> Option<Score> {
        if let Self::Number(number) = self { Some(number.value.score) } else { None }
    }
}

/// What words stand for: the usual markers of a missing score, the user's own, and grades.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vocabulary {
    words: Vec<String>,
    values: Vec<Score>,
    /// Each grade's points, by its folded name.
    grades: foldhash::HashMap<String, Score>,
    /// Whether a grade is itself a number. No other number is then taken as it stands, since the two would mix.
    pub(super) has_numeric_grade: bool,
}

impl Vocabulary {
    pub(crate) fn new(extra: &[String]) -> Self {
        Self {
            words: extra.iter().map(|word| fold(word)).collect(),
            // A rule file may write 9999 as `9_999`.
            values: extra.iter().filter_map(|word| word.replace('_', "").parse().ok()).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn with_grades(self, grades: &[Grade]) -> Self {
        Self {
            grades: grades.iter().map(|grade| (fold_spacing(&grade.name), grade.points)).collect(),
            has_numeric_grade: grades.iter().any(|grade| grade.name.parse::<Score>().is_ok()),
            ..self
        }
    }

    pub(crate) fn has_grades(&self) -> bool {
        !self.grades.is_empty()
    }

    /// What a cell is worth, if it holds a grade.
    pub(super) fn points_of(&self, cell: Cell<'_>) -> Option<Score> {
        self.has_grades().then(|| self.grades.get(&fold_spacing(&cell.to_trimmed_string())).copied()).flatten()
    }

    /// Whether trimmed text is empty or a marker.
    pub(crate) fn has_word(&self, trimmed: &[u8]) -> bool {
        let Some(last) = trimmed.last() else { return true };
        // Most IDs end in a digit, and no usual marker does.
        (!last.is_ascii_digit() && is_among(trimmed, ABSENT_MARKERS)) || self.has_own_word(trimmed)
    }

    fn has_own_word(&self, trimmed: &[u8]) -> bool {
        !self.words.is_empty() && is_among(trimmed, &self.words)
    }

    pub(super) fn has_values(&self) -> bool {
        !self.values.is_empty()
    }

    #[inline]
    pub(super) fn has_value(&self, value: Score) -> bool {
        self.values.contains(&value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_match_in_any_case_and_accent_form_and_numbers_by_value() {
        let markers = Vocabulary::new(&["Sick".into(), "-1".into(), "0%".into()]);
        let value = |text: &str| Value::of(Cell::Text(text.as_bytes()), DecimalMark::Point, &markers);
        for text in ["N/A", " SICK", "VA\u{306}\u{301}NG", "", "-1.0", "0%"] {
            assert_eq!(value(text), Value::Absent, "{text}");
        }
        assert!(ABSENT_MARKERS.iter().all(|marker| markers.has_word(marker.as_bytes())));
        assert_eq!((value("0").score(), value("ill")), (Some(0.into()), Value::Invalid(Unreadable::NotANumber)));
    }
}
