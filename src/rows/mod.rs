//! From cells to a verdict on each row. What a number, an absence, a summary row or a repeat means is
//! decided here, once, for every format. No I/O.

mod cell;
mod group_cache;
mod groups;
mod identity;
mod judge;
pub(crate) mod number;
mod repeats;
mod spelling;
mod verdict;
pub(crate) mod words;

pub(crate) use cell::{Cell, Cells, Misshapen};
use group_cache::GroupCache;
pub(crate) use groups::Groups;
pub(crate) use judge::{Criteria, Judge, Known, Purpose};
pub use number::DecimalMark;
pub use repeats::Duplicates;
pub(crate) use repeats::{Fingerprints, is_ruined};
pub(crate) use spelling::{ColumnSpelling, Trait};
pub use verdict::Reason;
pub(crate) use verdict::{Fault, Status, Verdicts};
