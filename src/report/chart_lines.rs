//! Labelling a chart's lines, so that no label meets another or is crossed by a line.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

/// A generous width for one character of a label.
const CHARACTER_WIDTH: f64 = 7.2;
/// Between a line and its label, and after the label.
const MARGIN: f64 = 5.0;

pub(super) struct LabelledLine {
    pub x: f64,
    pub text: String,
    /// Whether the label is to the left of the line.
    pub is_flipped: bool,
    /// The label's row above the plot, from 0 for the lowest.
    pub row: usize,
    /// The rows in which the line is drawn: up to its own, but for any where another label is in the way.
    pub drawn_rows: Vec<usize>,
}

impl LabelledLine {
    fn span(&self) -> Range<f64> {
        let width = label_width(&self.text);
        if self.is_flipped { self.x - width..self.x + 1.0 } else { self.x - 1.0..self.x + width }
    }
}

fn label_width(text: &str) -> f64 {
    text.width() as f64 * CHARACTER_WIDTH + 2.0 * MARGIN
}

/// Lays the labels out as stairs, each above the lines that it would cross. `lines` has the position and text of each.
pub(super) fn label(lines: Vec<(f64, String)>, picture_width: f64) -> Vec<LabelledLine> {
    let lacks_room = lines.iter().any(|(x, text)| x + label_width(text) > picture_width);
    let unplaced = |(x, text): (f64, String)| LabelledLine {
        x,
        is_flipped: lacks_room && x >= label_width(&text),
        text,
        row: 0,
        drawn_rows: Vec::new(),
    };
    let mut lines: Vec<_> = lines.into_iter().map(unplaced).collect();
    let order = |line: &LabelledLine| if line.is_flipped { line.x } else { -line.x };
    lines.sort_by(|a, b| order(a).total_cmp(&order(b)));
    for index in 0..lines.len() {
        let (earlier, own) = (&lines[..index], &lines[index]);
        let meets = |other: &&LabelledLine| other.span().start < own.span().end && own.span().start < other.span().end;
        let row = earlier.iter().filter(meets).map(|other| other.row + 1).max().unwrap_or(0);
        let is_clear = |row: &usize| {
            !earlier.iter().any(|other| other.row == *row && other.x != own.x && other.span().contains(&own.x))
        };
        let drawn_rows = (0..=row).filter(is_clear).collect();
        (lines[index].row, lines[index].drawn_rows) = (row, drawn_rows);
    }
    lines
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn no_label_is_crossed_or_cut_off(lines in prop::collection::vec((62..=690, 8..45_usize), 1..8)) {
            let lines = label(lines.into_iter().map(|(x, length)| (f64::from(x), "x".repeat(length))).collect(), 700.0);
            for (index, own) in lines.iter().enumerate() {
                prop_assert!(own.span().start >= 0.0 && own.span().end <= 700.0 && own.drawn_rows.contains(&own.row));
                for (_, other) in lines.iter().enumerate().filter(|&(other, _)| other != index) {
                    let is_within = other.x != own.x && own.span().contains(&other.x);
                    prop_assert!(!(is_within && other.drawn_rows.contains(&own.row)));
                    prop_assert!(other.row != own.row || !own.span().contains(&other.span().start));
                }
            }
        }
    }
}
