//! From keys to cutoffs, and the types of the results. Pure: no I/O, no formats, no threads.

mod assigner;
mod counter;
mod counts;
mod cutoffs;
mod dictionary;
pub(crate) mod key;
mod outcome;
mod ranks;
mod rule;
mod score;
mod selection;
mod tails;
mod top_two;

pub(crate) use assigner::{Assigned, Assigner, Placement};
pub(crate) use counter::{Counter, GroupCounts};
pub(crate) use counts::KeyCounts;
pub(crate) use cutoffs::{Class, Cutoff, Division, Thresholds};
pub use outcome::Reason;
pub(crate) use outcome::{Outcome, RowKeys, Status};
pub(crate) use ranks::RankTable;
pub use rule::{Rule, Size, Ties};
pub(crate) use rule::{Shares, UNPLACED};
pub use score::Score;
pub(crate) use score::{Rounded, Weights};
pub(crate) use selection::RankedKey;
pub(crate) use tails::Tails;
pub(crate) use top_two::{MAX_NAMED, TopTwo};
