//! Testing the cells of a column against a condition.

use super::text_cache::TextCache;
use super::{Cell, Cells, dates, fingerprint, is_nearly_same, number};
use crate::engine::Score;
use crate::engine::date::DateFormat;
use crate::engine::key::ABSENT;
use crate::options::{DecimalMark, Operator};
use crate::text::{normalize, trim, trim_bytes};

/// A condition on a column of the cohort.
#[derive(Clone, Debug)]
pub(crate) enum Test {
    Text(TextTest),
    /// The column at this index of the numeric ones must lie between the two, in billionths and with both included.
    Between(usize, i64, i64),
}

impl Test {
    /// With `is_day`, the bound stands for every moment of its day.
    pub(crate) fn between(numeric: usize, operator: Operator, bound: Score, is_day: bool) -> Self {
        let (first, last) = (bound.billionths(), bound.billionths() + if is_day { Score::UNIT - 1 } else { 0 });
        match operator {
            Operator::Below => Self::Between(numeric, ABSENT + 1, first - 1),
            Operator::AtMost => Self::Between(numeric, ABSENT + 1, last),
            Operator::Above => Self::Between(numeric, last + 1, i64::MAX),
            _ => Self::Between(numeric, first, i64::MAX),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct TextTest {
    pub column: usize,
    wants_equal: bool,
    text: String,
    /// What else the user may have meant, each with its fingerprint: the text, with a full stop, and each item of it as a list.
    near_texts: Vec<(u64, String)>,
    number: Option<Score>,
    date: Option<Score>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Likeness {
    Same,
    /// It differs, though the user may well have meant it.
    Near,
    Different,
}

impl TextTest {
    /// `text` is normalized.
    pub(crate) fn new(column: usize, wants_equal: bool, text: &str) -> Self {
        let bare = trim(text.trim_matches(['"', '\'']));
        let with_stop = format!("{bare}.");
        let others = bare.split([',', ';', '|', '，', '；', '｜']).map(trim).chain([with_stop.as_str()]);
        let near_texts = std::iter::once(bare).chain(others.filter(|other| !["", ".", bare].contains(other)));
        let near_texts =
            near_texts.map(|near| (fingerprint(near.as_bytes(), &mut Vec::new()), near.to_owned())).collect();
        let date = dates::parse(Cell::Text(bare.as_bytes()), None).map(|(date, _)| date);
        Self { column, wants_equal, text: text.to_owned(), near_texts, number: bare.parse().ok(), date }
    }

    /// Sets `bit` for the rows that fail, and adds those that nearly match to `near`, each with the column.
    pub(super) fn apply(
        &self,
        cells: &impl Cells,
        bit: u32,
        failed: &mut [u32],
        near: &mut Vec<(usize, usize)>,
        known: &mut TextCache,
    ) {
        let (mut likenesses, mut scratch) = (Vec::new(), Vec::new());
        known.map_column(cells, self.column, &mut likenesses, |text| {
            self.likeness(trim_bytes(text), &mut scratch) as u32
        });
        for (failed, &likeness) in failed.iter_mut().zip(&likenesses) {
            *failed |= if (likeness == Likeness::Same as u32) == self.wants_equal { 0 } else { bit };
        }
        if likenesses.contains(&(Likeness::Near as u32)) {
            let rows = (0..likenesses.len()).filter(|&row| likenesses[row] == Likeness::Near as u32);
            near.extend(rows.map(|row| (row, self.column)));
        }
    }

    fn likeness(&self, text: &[u8], scratch: &mut Vec<u8>) -> Likeness {
        if text == self.text.as_bytes() || (!text.is_ascii() && normalize(&String::from_utf8_lossy(text)) == self.text)
        {
            return Likeness::Same;
        }
        let of_cell = fingerprint(text, scratch);
        let is_near_text =
            |(of_near, near): &(u64, String)| *of_near == of_cell && is_nearly_same(text, near.as_bytes());
        let is_equal_number =
            |wanted| number::parse(Cell::Text(text), DecimalMark::Point).is_ok_and(|read| read.value.score == wanted);
        let is_equal_date = |wanted| {
            let read = |format| dates::parse(Cell::Text(text), Some(format)).map(|(date, _)| date);
            [DateFormat::DayFirst, DateFormat::MonthFirst].map(read).contains(&Some(wanted))
        };
        let is_near = self.near_texts.iter().any(is_near_text)
            || self.number.is_some_and(is_equal_number)
            || self.date.is_some_and(is_equal_date);
        if is_near { Likeness::Near } else { Likeness::Different }
    }
}
