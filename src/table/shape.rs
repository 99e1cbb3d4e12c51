//! The shape of a cell's text, whatever its language, and the usual shape of a column.

use foldhash::HashSet;

use super::header::SampleRow;
use crate::rows::number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Blank,
    /// Digits alone: `0042`.
    Integer,
    /// Any other number: `85.5`, `72%`.
    Number,
    /// One word with a digit or an `@` in it: `T1001`, `2010-01-31`, `ada@example.org`.
    Code,
    /// One word in lower case, as a user name is.
    Handle,
    /// Other text without digits: `Ada Reed`.
    Words,
    /// Several words with a digit among them: `Form 7A total`.
    Phrase,
}

const SHAPES: [Shape; 6] = [Shape::Integer, Shape::Number, Shape::Code, Shape::Handle, Shape::Words, Shape::Phrase];

impl Shape {
    /// `text` is trimmed.
    pub(crate) fn of(text: &str) -> Self {
        let (has_digit, is_one_word) = (text.contains(char::is_numeric), !text.contains(char::is_whitespace));
        match text {
            "" => Self::Blank,
            _ if text.chars().all(char::is_numeric) => Self::Integer,
            _ if has_digit && number::is_number_text(text) => Self::Number,
            _ if is_one_word && (has_digit || text.contains('@')) && !text.ends_with([':', '：']) => Self::Code,
            _ if has_digit => Self::Phrase,
            _ if is_one_word && text.starts_with(char::is_lowercase) => Self::Handle,
            _ => Self::Words,
        }
    }

    pub(crate) fn is_numeric(self) -> bool {
        matches!(self, Self::Integer | Self::Number)
    }
}

/// What one column of a sample is like, between the first and the last cell of its commonest shape.
#[derive(Clone, Debug)]
pub(crate) struct ColumnShape {
    pub commonest: Shape,
    /// The commonest shape, and others that are too frequent to be exceptions.
    pub usual: Vec<Shape>,
    /// The share of the rows that have a usual shape.
    pub filled: f64,
    /// How many different values the cells of a usual shape have, and that number as a share of those cells.
    pub values: usize,
    pub distinct: f64,
    /// The median length in characters, and whether nearly all cells have it.
    pub length: usize,
    pub has_one_length: bool,
    /// Whether nearly all cells have a space in them.
    pub has_several_words: bool,
    /// Whether the column counts the rows: 1, 2, 3.
    pub is_serial: bool,
}

impl ColumnShape {
    /// `None` if too little of the column is filled to tell.
    pub(crate) fn of(rows: &[SampleRow], column: usize) -> Option<Self> {
        let cells: Vec<_> = rows.iter().map(|row| row.cell(column)).map(|text| (text, Shape::of(text))).collect();
        let count = |cells: &[(&str, Shape)], shape| cells.iter().filter(|cell| cell.1 == shape).count();
        let commonest = SHAPES.into_iter().rev().max_by_key(|&shape| count(&cells, shape))?;
        let is_commonest = |cell: &(&str, Shape)| cell.1 == commonest;
        let inner = &cells[cells.iter().position(is_commonest)?..=cells.iter().rposition(is_commonest)?];
        if inner.len() < 3 || 5 * inner.len() < 2 * cells.len() {
            return None;
        }
        let usual: Vec<_> =
            SHAPES.into_iter().filter(|&shape| shape == commonest || 4 * count(inner, shape) > inner.len()).collect();
        let texts: Vec<_> = inner.iter().filter(|cell| usual.contains(&cell.1)).map(|cell| cell.0).collect();
        let mut lengths: Vec<_> = texts.iter().map(|text| text.chars().count()).collect();
        lengths.sort_unstable();
        let length = lengths[lengths.len() / 2];
        let values = texts.iter().collect::<HashSet<_>>().len();
        let row_number = |text: &str| text.trim_end_matches(['.', ')']).parse::<u32>().ok();
        let steps = texts.windows(2).filter_map(|pair| Some((row_number(pair[0])?, row_number(pair[1])?)));
        let is_counting =
            5 * steps.filter(|&(one, next)| one.checked_add(1) == Some(next)).count() >= 4 * (texts.len() - 1);
        Some(Self {
            commonest,
            usual,
            filled: texts.len() as f64 / inner.len() as f64,
            values,
            distinct: values as f64 / texts.len() as f64,
            length,
            has_one_length: 10 * lengths.iter().filter(|&&other| other == length).count() >= 9 * lengths.len(),
            has_several_words: 10 * texts.iter().filter(|text| text.contains(char::is_whitespace)).count()
                >= 9 * texts.len(),
            is_serial: is_counting && texts.len() > 2 && row_number(texts[0]).is_some_and(|first| first < 1000),
        })
    }

    /// Whether its values look like tickets or addresses, and not like marks or names.
    pub(crate) fn holds_codes(&self) -> bool {
        match self.commonest {
            Shape::Code | Shape::Phrase => true,
            Shape::Integer => !self.is_serial && self.length >= 4 && self.has_one_length,
            _ => false,
        }
    }

    pub(crate) fn holds_marks(&self) -> bool {
        self.commonest.is_numeric() && !self.is_serial && !self.holds_codes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_need_no_language() {
        use Shape::*;
        let texts = ["", "๐๐๔๒", "85,5", "T-01", "a@b.org", "ada", "สูงสุด", "Ada Reed", "Form 7A", "7A:"];
        assert_eq!(texts.map(Shape::of), [Blank, Integer, Number, Code, Code, Handle, Words, Words, Phrase, Phrase]);
    }
}
