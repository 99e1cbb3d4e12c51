//! The values of `--rows` and `--range`.

use std::fmt;
use std::str::FromStr;

use crate::engine::Score;
use crate::error::{Error, Result};

/// Lines of a file or rows of a sheet, from 1, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LineRange {
    pub first: u64,
    /// `u64::MAX` for all that follow.
    pub last: u64,
}

impl LineRange {
    /// The same lines, in order and with no overlap.
    pub(crate) fn merged(ranges: &[Self]) -> Vec<Self> {
        let mut ranges = ranges.to_vec();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let overlaps = next.first <= kept.last;
            if overlaps {
                kept.last = kept.last.max(next.last);
            }
            overlaps
        });
        ranges
    }
}

impl FromStr for LineRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
        let last = if last.trim().is_empty() { Ok(u64::MAX) } else { last.trim().parse() };
        match (first.trim().parse(), last) {
            (Ok(first), Ok(last)) if 1 <= first && first <= last => Ok(Self { first, last }),
            _ => Err(Error::is_not(text, "a line number, or a range of them such as 5-75 or 5-")),
        }
    }
}

impl fmt::Display for LineRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { first, last: u64::MAX } => write!(f, "{first}-"),
            Self { first, last } if first == last => write!(f, "{first}"),
            Self { first, last } => write!(f, "{first}-{last}"),
        }
    }
}

/// The marks that are possible, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MarkRange {
    pub lowest: Score,
    pub highest: Score,
}

impl FromStr for MarkRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once("..").map(|(lowest, highest)| (lowest.parse(), highest.parse())) {
            Some((Ok(lowest), Ok(highest))) if lowest <= highest => Ok(Self { lowest, highest }),
            _ => Err(Error::is_not(text, "the lowest and the highest mark, as in 0..100")),
        }
    }
}

impl fmt::Display for MarkRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.lowest, self.highest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_ranges_merge() {
        let ranges = ["20-", "3-9", "4-5", "9-11", "13", "30-40"].map(|text| text.parse().unwrap());
        assert_eq!(crate::text::joined(LineRange::merged(&ranges), ","), "3-11,13,20-");
    }

    #[test]
    fn ranges_read_back_as_they_are_written() {
        for text in ["5-75", "7", "3-"] {
            assert_eq!(text.parse::<LineRange>().unwrap().to_string(), text);
        }
        assert_eq!("-0.5..20".parse::<MarkRange>().unwrap().to_string(), "-0.5..20");
        assert!(["0-4", "9-3", "-3", "", "a"].iter().all(|text| text.parse::<LineRange>().is_err()));
        assert!(["100..0", "0-100", "..5"].iter().all(|text| text.parse::<MarkRange>().is_err()));
    }
}
