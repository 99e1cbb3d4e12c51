//! Laying out the chart of scores. The template draws it.

use super::chart_lines::{self, LabelledLine};
use super::cutoffs::Admission;
use super::{Histogram, Wording};
use crate::engine::Placement;
use crate::options::language::{Language, say};
use crate::summary::Group;
use crate::text::shortened;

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
    /// The scores of `groups` together, with the cutoffs of the `marked` group. `None` if nobody is placed.
    pub(super) fn new(
        words: Wording<'_>,
        placement: &Placement,
        groups: &[usize],
        marked: Option<&Group>,
    ) -> Option<Self> {
        let histogram = Histogram::new(placement, groups, words.summary.rule.classes.len(), MAX_BINS)?;
        let step = (RIGHT - LEFT) / histogram.bins.len() as f64;
        let line = |group: &Group, class: usize| {
            let cutoff = Admission::of(words.summary, group, class).cutoff()?;
            let text = words.chart_label(&shortened(&group.classes[class].name, 24), cutoff);
            Some((LEFT + histogram.position(cutoff) * step, text))
        };
        let lines = marked.iter().flat_map(|group| (0..group.classes.len()).filter_map(|class| line(group, class)));
        let lines = chart_lines::label(lines.collect(), WIDTH);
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
        let (score_labels, caption) = score_axis(words.language, &histogram, step, bottom);
        Some(Self {
            left: LEFT,
            right: RIGHT,
            bottom,
            bars,
            lines: lines.into_iter().map(|line| Line::new(line, top)).collect(),
            score_labels,
            count_labels: (0..=tallest.div_ceil(tick))
                .map(|index| label(LEFT, bottom - (index * tick) as f64 * scale, words.language.count(index * tick)))
                .collect(),
            caption,
        })
    }
}

/// A bar of one score is labelled in its middle; one of a range, at its start.
fn score_axis(language: &Language, histogram: &Histogram, step: f64, bottom: f64) -> (Vec<Label>, String) {
    let (lowest, highest) = histogram.range(0);
    // Enough places to tell one bar from the next.
    let places = (2..9).find(|&places| histogram.step().billionths() >= 10_i64.pow(9 - places)).unwrap_or(9);
    let start = |bin: usize| language.score(histogram.range(bin).0, places);
    let longest = (0..histogram.bins.len()).map(|bin| start(bin).len()).max().unwrap_or(1);
    let room = MAX_SCORE_LABELS.min(80 / (longest + 1));
    let every = [1, 2, 5, 10, 20].into_iter().find(|&every| histogram.bins.len() <= every * room).unwrap_or(20);
    let offset = if lowest == highest { 0.5 } else { 0.0 };
    let labels = (0..histogram.bins.len()).filter(|&bin| histogram.is_round(bin, every));
    let labels = labels.map(|bin| Label { x: LEFT + (bin as f64 + offset) * step, y: bottom, text: start(bin) });
    let caption = if lowest == highest {
        language.text("chart-scores")
    } else {
        say!(language, "chart-steps", step = language.score(histogram.step(), places))
    };
    (labels.collect(), caption)
}

/// From dark for the best class to light for the last, so that the order survives in greyscale and for the colour-blind.
pub(super) fn colour(class: usize, classes: usize) -> String {
    const STOPS: [[f64; 3]; 3] = [[22.0, 58.0, 110.0], [96.0, 160.0, 190.0], [250.0, 222.0, 150.0]];
    let along = 2.0 * class as f64 / (classes - 1).max(1) as f64;
    let from = (along as usize).min(1);
    let channel = |index: usize| {
        (STOPS[from][index] + (STOPS[from + 1][index] - STOPS[from][index]) * (along - from as f64)) as u8
    };
    format!("#{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2))
}
