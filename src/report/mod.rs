//! Results for people: the rule in words, the histogram and its chart, the HTML page, and one student's letter.

mod borderline;
mod chart;
mod chart_lines;
mod draws;
mod explain;
mod gather;
mod histogram;
pub(crate) mod html;
pub(crate) mod rules;

use borderline::Borderline;
pub(crate) use gather::Gathered;
pub(crate) use histogram::Histogram;

use crate::summary::wording;
