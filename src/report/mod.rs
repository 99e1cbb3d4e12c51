//! Results for people: the rule in words, the histogram and its chart, the HTML page, and students' letters.

mod borderline;
mod chart;
mod chart_lines;
pub(crate) mod cutoffs;
mod draws;
mod explain;
mod gather;
mod histogram;
pub(crate) mod html;
mod rules;
mod tables;
mod wording;

use borderline::Borderline;
pub(crate) use explain::Letters;
pub(crate) use gather::Gathered;
pub(crate) use histogram::Histogram;
#[cfg(feature = "cli")]
pub(crate) use tables::{groups_in_order, totals};
pub(crate) use wording::Wording;
