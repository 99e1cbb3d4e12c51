//! Testing the cells of a column against a condition.

use unicode_normalization::UnicodeNormalization;

use super::text_cache::{TextCache, UNKNOWN};
use super::{Cell, Cells, dates, number};
use crate::engine::Score;
use crate::engine::date::DateFormat;
use crate::engine::key::ABSENT;
use crate::options::{DecimalMark, Operator};
use crate::text::{fold, normalize, trim_bytes};

/// A worker remembers the likeness of up to this many texts, of up to this many bytes each.
const MAX_REMEMBERED: usize = 1 << 14;
const MAX_REMEMBERED_BYTES: usize = 256;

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
    /// What else the user may have meant, [`loosened`]: the text, with a full stop, and each item of it as a list.
    near_texts: Vec<String>,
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
        let bare = loosened(text.trim_matches(['"', '\'']));
        let mut near_texts = vec![bare.clone()];
        if !bare.is_empty() {
            near_texts.push(format!("{bare}."));
        }
        let items = bare.split([',', ';', '|']).filter(|item| item.len() < bare.len()).map(loosened);
        near_texts.extend(items.filter(|item| !item.is_empty()));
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
        let (mut likenesses, mut decoded, mut formatted) = (Vec::new(), Vec::new(), Vec::new());
        known.find_short(cells, self.column, &mut likenesses);
        for (row, likeness) in likenesses.iter_mut().enumerate().filter(|(_, likeness)| **likeness == UNKNOWN) {
            let text = cells.cell(row, self.column, &mut decoded).text(&mut formatted);
            *likeness = known.find(text).unwrap_or_else(|| self.learn(text, known));
        }
        for (failed, &likeness) in failed.iter_mut().zip(&likenesses) {
            *failed |= if (likeness == Likeness::Same as u32) == self.wants_equal { 0 } else { bit };
        }
        if likenesses.contains(&(Likeness::Near as u32)) {
            let rows = (0..likenesses.len()).filter(|&row| likenesses[row] == Likeness::Near as u32);
            near.extend(rows.map(|row| (row, self.column)));
        }
    }

    fn learn(&self, text: &[u8], known: &mut TextCache) -> u32 {
        let likeness = self.likeness(trim_bytes(text)) as u32;
        if known.len() < MAX_REMEMBERED && text.len() <= MAX_REMEMBERED_BYTES {
            known.insert(text, likeness);
        }
        likeness
    }

    fn likeness(&self, text: &[u8]) -> Likeness {
        if text == self.text.as_bytes() {
            return Likeness::Same;
        }
        if self.number.or(self.date).is_none() && text.is_ascii() {
            let is_near = self.near_texts.iter().any(|near| text.eq_ignore_ascii_case(near.as_bytes()));
            return if is_near { Likeness::Near } else { Likeness::Different };
        }
        let is_equal_number =
            |wanted| number::parse(Cell::Text(text), DecimalMark::Point).is_ok_and(|own| own.value.score == wanted);
        let is_equal_date = |wanted| {
            let read = |format| dates::parse(Cell::Text(text), Some(format)).map(|(date, _)| date);
            [DateFormat::DayFirst, DateFormat::MonthFirst].map(read).contains(&Some(wanted))
        };
        match normalize(&String::from_utf8_lossy(text)) {
            own if own == self.text => Likeness::Same,
            own if self.near_texts.contains(&loosened(&own)) => Likeness::Near,
            _ if self.number.is_some_and(is_equal_number) || self.date.is_some_and(is_equal_date) => Likeness::Near,
            _ => Likeness::Different,
        }
    }
}

/// Without letter case, and with full-width letters as the ordinary ones.
fn loosened(text: &str) -> String {
    fold(&text.nfkc().collect::<String>())
}
