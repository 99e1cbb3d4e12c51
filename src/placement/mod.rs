//! From keys to lines. Pure: no I/O, no formats, no threads.

mod counts;
mod founding;
mod grid;
mod histogram;
pub(crate) mod key;
mod ladder;
mod lines;
mod podium;
mod rule;
mod score;
mod selection;

pub(crate) use counts::KeyCounts;
pub use founding::{cutoff, runner_up};
pub(crate) use grid::Grid;
pub(crate) use histogram::Histogram;
pub(crate) use ladder::Ladder;
pub(crate) use lines::{Class, Division, Line, Thresholds};
pub(crate) use podium::{Podium, Step};
pub use rule::{Rule, Size, Ties};
pub(crate) use rule::{Shares, UNPLACED};
pub use score::Score;
pub(crate) use score::{Rounded, Weights};
pub(crate) use selection::Rung;
