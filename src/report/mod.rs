//! Results for people: their wording, the histogram and its chart, and the HTML page.

mod borderline;
mod chart;
mod chart_lines;
mod histogram;
pub(crate) mod html;
pub(crate) mod rules;
pub(crate) mod wording;

pub(crate) use borderline::{Borderline, Naming};
pub(crate) use histogram::Histogram;
