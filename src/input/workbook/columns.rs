//! Closing the gap before a far cell, so that one stray cell doesn't give every row thousands of empty ones.

/// The width of an xls sheet, which therefore always keeps its columns.
const MAX_EMPTY_COLUMNS: usize = 256;

/// For each column of a sheet, the field that it is read as.
#[derive(Default)]
pub(super) struct Columns(Vec<u16>);

impl Columns {
    /// Once a sheet has too many columns that hold nothing, each run of them is read as one.
    pub(super) fn new(is_filled: &[bool]) -> Self {
        let mut fields = Vec::with_capacity(is_filled.len());
        let mut empty_columns = 0;
        for run in is_filled.chunk_by(|left, right| left == right) {
            let next = fields.last().map_or(0, |last| last + 1);
            empty_columns += if run[0] { 0 } else { run.len() };
            if run[0] || empty_columns <= MAX_EMPTY_COLUMNS {
                fields.extend((next..).take(run.len()));
            } else {
                fields.extend(std::iter::repeat_n(next, run.len()));
            }
        }
        Self(fields)
    }

    pub(super) fn width(&self) -> usize {
        self.0.last().map_or(0, |&last| usize::from(last) + 1)
    }

    /// A column beyond the last filled one gives the [`width`](Self::width).
    #[inline]
    pub(super) fn field(&self, column: usize) -> usize {
        self.0.get(column).map_or_else(|| self.width(), |&field| field.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_gap_is_closed() {
        let fields = |filled: [usize; 4]| {
            let columns = Columns::new(&Vec::from_iter((0..=filled[3]).map(|column| filled.contains(&column))));
            filled.map(|column| columns.field(column))
        };
        assert_eq!(fields([1, 2, 9, 255]), [1, 2, 9, 255]);
        assert_eq!(fields([1, 9, 16_000, 16_383]), [1, 9, 11, 13]);
    }
}
