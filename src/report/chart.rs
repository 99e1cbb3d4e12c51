//! Laying out the chart of scores. The template draws it.

use super::Histogram;
use super::chart_lines::{self, LabelledLine};
use crate::engine::Placement;
use crate::summary::Class;
use crate::text::thousands;

const MAX_BINS: usize = 60;
const MAX_SCORE_LABELS: usize = 12;
const WIDTH: f64 = 700.0;
/// The plot's edges.
const LEFT: f64 = 62.0;
const RIGHT: f64 = 690.0;
const PLOT_HEIGHT: f64 = 150.0;
const LABEL_HEIGHT: f64 = 14.0;

pub(super) struct Chart {
    pub left: f64,
    pub right: f64,
    pub bottom: f64,
    pub bars: Vec<Bar>,
    pub lines: Vec<Line>,
    pub score_labels: Vec<Label>,
    pub count_labels: Vec<Label>,
    pub caption: String,
}

pub(super) struct Bar {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub class: usize,
}

pub(super) struct Label {
    pub x: f64,
    pub y: f64,
    pub text: String,
}

pub(super) struct Line {
    /// The line's path, in SVG's notation.
    pub path: String,
    pub label: Label,
    /// Whether the label ends at the line, rather than starting there.
    pub is_flipped: bool,
}

impl Line {
    /// `top` is that of the plot.
    fn new(line: LabelledLine, top: f64) -> Self {
        let foot = |row: usize| top - row as f64 * LABEL_HEIGHT;
        let mut path = format!("M{:.1} {}V{top}", line.x, top + PLOT_HEIGHT);
        for row in 0..=line.row {
            path += &if line.drawn_rows.contains(&row) {
                format!("v-{LABEL_HEIGHT}")
            } else {
                format!("m0 -{LABEL_HEIGHT}")
            };
        }
        Self { path, is_flipped: line.is_flipped, label: Label { x: line.x, y: foot(line.row) - 4.0, text: line.text } }
    }
}

impl Chart {
    /// The scores of `groups` together, with the cutoffs of the `marked` classes. `None` if nobody is placed.
    pub(super) fn new(placement: &Placement, groups: &[usize], classes: usize, marked: &[Class]) -> Option<Self> {
        let histogram = Histogram::new(placement, groups, classes, MAX_BINS)?;
        let step = (RIGHT - LEFT) / histogram.bins.len() as f64;
        let side = if histogram.lower_is_better { "up to" } else { "from" };
        let line = |class: &Class| {
            let (name, cutoff) = (crate::text::shortened(&class.name, 24), class.cutoff?);
            Some((LEFT + histogram.position(cutoff) * step, format!("{name} {side} {cutoff}")))
        };
        let lines = chart_lines::label(marked.iter().filter_map(line).collect(), WIDTH);
        let top = (lines.iter().map(|line| line.row).max().unwrap_or(0) as f64 + 1.25) * LABEL_HEIGHT;
        let bottom = top + PLOT_HEIGHT;

        let tallest = histogram.bins.iter().map(|bin| bin.iter().sum::<u64>()).max()?;
        let tick = (0..19)
            .flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)))
            .find(|tick| tallest.div_ceil(*tick) <= 5)?;
        let scale = PLOT_HEIGHT / (tallest.div_ceil(tick) * tick) as f64;
        let label = |x, y, text| Label { x, y, text };

        let mut bars = Vec::new();
        for (bin, counts) in histogram.bins.iter().enumerate() {
            let mut y = bottom;
            for (class, &count) in counts.iter().enumerate().rev().filter(|&(_, &count)| count > 0) {
                let height = count as f64 * scale;
                y -= height;
                bars.push(Bar { x: LEFT + (bin as f64 + 0.08) * step, y, width: 0.84 * step, height, class });
            }
        }
        let (score_labels, caption) = score_axis(&histogram, step, bottom);
        Some(Self {
            left: LEFT,
            right: RIGHT,
            bottom,
            bars,
            lines: lines.into_iter().map(|line| Line::new(line, top)).collect(),
            score_labels,
            count_labels: (0..=tallest.div_ceil(tick))
                .map(|index| label(LEFT, bottom - (index * tick) as f64 * scale, thousands(index * tick)))
                .collect(),
            caption,
        })
    }
}

/// A bar of one score is labelled in its middle; one of a range, at its start.
fn score_axis(histogram: &Histogram, step: f64, bottom: f64) -> (Vec<Label>, String) {
    let (lowest, highest) = histogram.range(0);
    let longest = (0..histogram.bins.len()).map(|bin| histogram.range(bin).0.to_string().len()).max().unwrap_or(1);
    let room = MAX_SCORE_LABELS.min(80 / (longest + 1));
    let every = [1, 2, 5, 10, 20].into_iter().find(|&every| histogram.bins.len() <= every * room).unwrap_or(20);
    let offset = if lowest == highest { 0.5 } else { 0.0 };
    let labels = (0..histogram.bins.len()).filter(|&bin| histogram.is_round(bin, every));
    let labels = labels.map(|bin| Label {
        x: LEFT + (bin as f64 + offset) * step,
        y: bottom,
        text: histogram.range(bin).0.to_string(),
    });
    let caption = if lowest == highest {
        "Students with each score".into()
    } else {
        format!("Students by score, in steps of {}", histogram.step())
    };
    (labels.collect(), caption)
}

/// From dark for the best class to light for the last, so that the order survives in greyscale and for the colour-blind.
pub(super) fn colour(class: usize, classes: usize) -> String {
    const STOPS: [[f64; 3]; 3] = [[22.0, 58.0, 110.0], [96.0, 160.0, 190.0], [250.0, 222.0, 150.0]];
    let along = 2.0 * class as f64 / (classes - 1) as f64;
    let from = (along as usize).min(1);
    let channel = |index: usize| {
        (STOPS[from][index] + (STOPS[from + 1][index] - STOPS[from][index]) * (along - from as f64)) as u8
    };
    format!("#{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2))
}
