//! Drawing lots among the students who are tied on a line.

use std::collections::BTreeMap;
use std::fmt;

use sha2::{Digest, Sha256};

/// The SHA-256 of `SEED:ID`. The lowest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ticket([u8; 32]);

impl Ticket {
    /// How many parts of a key a ticket takes.
    pub(super) const PARTS: usize = 4;

    /// As parts of a key, in which higher is better.
    pub(super) fn to_key_parts(self) -> [i64; Self::PARTS] {
        std::array::from_fn(|part| i64::MAX.wrapping_sub_unsigned(u64::from_be_bytes(self.0.as_chunks().0[part])))
    }

    pub(super) fn from_key_parts(parts: &[i64]) -> Self {
        Self(std::array::from_fn(|byte| i64::MAX.abs_diff(parts[byte / 8]).to_be_bytes()[byte % 8]))
    }

    pub(crate) fn new(seed: &str, id: &str) -> Self {
        Self(Sha256::new().chain_update(seed).chain_update(":").chain_update(id).finalize().into())
    }

    /// From its 64 hexadecimal digits.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let byte = |index: usize| u8::from_str_radix(text.get(2 * index..2 * index + 2)?, 16).ok();
        let bytes: Vec<_> = (0..text.len().div_ceil(2)).map(byte).collect::<Option<_>>()?;
        bytes.try_into().ok().map(Self)
    }
}

impl fmt::Display for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// One student in a draw.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lot {
    pub ticket: Ticket,
    pub id: Box<str>,
    /// Their class, if the cutoffs were found before the lots were gathered.
    pub class: Option<u8>,
}

/// The draws of one group: for each key that a line runs through, its eligible students, lowest ticket first.
pub(crate) type Draws = BTreeMap<Vec<i64>, Vec<Lot>>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ticket_is_what_sha256sum_prints() {
        let printed = "6238de9ac6d7af8a5b6b416cb17475ce9381753ac95d8bb1d83f379e25a990e5";
        assert_eq!(Ticket::new("3 May", "007").to_string(), printed);
        assert_eq!(Ticket::parse(printed), Some(Ticket::new("3 May", "007")));
        assert_eq!(Ticket::parse(&printed[1..]), None);
    }
}
