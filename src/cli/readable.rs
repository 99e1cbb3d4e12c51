//! The summary for a person at a terminal.

use super::table::aligned;
use crate::engine::UNPLACED;
use crate::options::language::Language;
use crate::pipeline::Finished;
use crate::report::cutoffs::{Admission, has_neighbours, next_sizes};
use crate::report::html::MAX_REPORT_GROUPS;
use crate::report::{Histogram, Wording, groups_in_order, totals};
use crate::summary::Group;
use crate::summary::wording::{ALL_PLACES, Labels};
use crate::text::{counted, joined, printable, shortened, thousands};

const HISTOGRAM_ROWS: usize = 12;
const BAR_WIDTH: u64 = 36;
const MAX_INPUTS: usize = 3;
const MAX_JOINED: usize = 12;
const MAX_GROUPS: usize = 100;
const MAX_NAMED: usize = 5;

macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}

pub(super) fn summary(Finished { summary, placement, labels, .. }: &Finished) -> String {
    // A cutoff may be copied from the terminal, so it is exact.
    let words = Wording { language: Language::english(), summary, places: ALL_PLACES };
    let shown = groups_in_order(summary, MAX_GROUPS);
    let dealt = words.sections(&shown);
    let chosen = aligned(if summary.groups.len() > 1 { "<<>" } else { "<>" }, &words.choices(&shown));
    let given = aligned("<", &words.given(&shown, labels, MAX_NAMED));
    let mut parts = vec![heading(words)];
    match &summary.groups[..] {
        [only] => {
            parts.extend([classes(words, only), chosen, aligned("<>><", &dealt), given, findings(words, only, labels)]);
            let histogram = Histogram::new(placement, &placement.groups, summary.rule.classes.len(), HISTOGRAM_ROWS);
            parts.extend(histogram.map(|histogram| chart(words, &histogram, only)));
        }
        _ => parts.extend([groups(words, &shown), chosen, aligned("<", &dealt), given]),
    }
    if !summary.outputs.is_empty() {
        parts.push(format!("Wrote {}\n", printable(&summary.outputs.join(", "))));
    }
    parts.retain(|text| !text.is_empty());
    parts.join("\n")
}

fn heading(words: Wording<'_>) -> String {
    let (key, rows) = (&words.summary.key, words.summary.rows);
    let mut score = if key.has_steps() { words.scoring() } else { vec![words.score_parts()] };
    score.extend(key.lower_is_better.then(|| words.order()));
    score.extend((key.partial_totals && key.score.len() > 1).then(|| words.absences()));
    let counts = [
        (rows.placed, "placed"),
        (rows.unplaced, "unplaced"),
        (rows.not_students, if rows.not_students == 1 { "not a student" } else { "not students" }),
        (rows.rejected, "rejected"),
        (rows.filtered, "filtered out"),
    ];
    let counts = joined(
        counts.into_iter().filter(|&(count, _)| count > 0).map(|(count, what)| format!("{} {what}", thousands(count))),
        ", ",
    );
    let facts = [
        ("Input", words.inputs(MAX_INPUTS)),
        ("Joined", words.joined_files(MAX_JOINED)),
        ("ID", vec![key.id.join(" / ")]),
        ("Score", score),
        ("Tie-break", words.tie_breaks()),
        ("Rule", words.rule().concat()),
        ("Rows", vec![counts]),
    ];
    let lines = facts.into_iter().flat_map(|(label, texts)| {
        texts
            .into_iter()
            .filter(|text| !text.is_empty())
            .enumerate()
            .map(move |(index, text)| row![if index == 0 { label } else { "" }, text])
    });
    aligned("<", &lines.collect::<Vec<_>>())
}

fn classes(words: Wording<'_>, group: &Group) -> String {
    let mut rows = vec![row!["Class", "Students", "Cutoff", "Scores"]];
    for (index, class) in group.classes.iter().enumerate() {
        rows.push(row![
            class.name,
            thousands(class.size),
            words.cutoff(group, index),
            words.range(class.lowest, class.highest)
        ]);
    }
    if !group.unplaced.is_empty() {
        rows.push(row![UNPLACED, thousands(group.all_unplaced()), words.reasons(&group.unplaced)]);
    }
    aligned("<><", &rows)
}

/// Who came first and second, and how firm each line is.
fn findings(words: Wording<'_>, group: &Group, labels: &Labels) -> String {
    let summary = words.summary;
    let [top, runner_up] = words.top_two(group, labels, MAX_NAMED);
    let mut rows = vec![row![words.text("label-top"), top], row![words.text("label-runner-up"), runner_up]];
    for (index, class) in group.classes.iter().enumerate().filter(|&(index, _)| has_neighbours(summary, group, index)) {
        let next = next_sizes(summary, group, index);
        let last_in = counted(class.on_line.filter(|_| next[0].is_some()).unwrap_or(0), "student");
        // Nobody need have the very score of a minimum, or of a saved cutoff.
        let is_drawn =
            matches!(Admission::of(summary, group, index), Admission::Drawn(_)) && summary.cutoffs_from.is_none();
        let side =
            if is_drawn || [class.lowest, class.highest].contains(&class.cutoff) { "on" } else { "nearest above" };
        let first_out = thousands(class.first_below.unwrap_or(0));
        rows.push(row!["Line", format!("{}: {last_in} {side} the line, {first_out} just below it", class.name)]);
        for (way, sizes) in ["up:  ", "down:"].into_iter().zip(next) {
            rows.extend(
                sizes.map(|sizes| row!["", format!("next line {way} {}", words.changed_sizes(&group.classes, &sizes))]),
            );
        }
    }
    aligned("<", &rows)
}

/// Best scores first. A bin that a line runs through is shown as two.
fn chart(words: Wording<'_>, histogram: &Histogram, group: &Group) -> String {
    let tallest = histogram.bins.iter().flatten().copied().max().unwrap_or(1);
    let mut rows = Vec::new();
    for (index, class) in group.classes.iter().enumerate() {
        let Some((lowest, highest)) = class.lowest.zip(class.highest) else { continue };
        let mut filled = (0..histogram.bins.len()).filter(|&bin| histogram.bins[bin][index] > 0);
        let Some(first) = filled.next() else { continue };
        let mut bins = Vec::from_iter(first..=filled.next_back().unwrap_or(first));
        if !histogram.lower_is_better {
            bins.reverse();
        }
        for bin in bins {
            let ((low, high), count) = (histogram.range(bin), histogram.bins[bin][index]);
            let bar = "█".repeat((u128::from(count) * u128::from(BAR_WIDTH)).div_ceil(tallest.into()) as usize);
            rows.push(row![words.range(Some(low.max(lowest)), Some(high.min(highest))), thousands(count), bar]);
        }
        if !words.summary.has_lines_in_order() || group.classes.iter().any(|class| class.given() > 0) {
            rows.push(row!["", "", format!("{} end of {}", "┄".repeat(BAR_WIDTH as usize), class.name)]);
            continue;
        }
        rows.extend(class.cutoff.map(|cutoff| {
            row!["", "", format!("{} {}", "┄".repeat(BAR_WIDTH as usize), words.chart_label(&class.name, cutoff))]
        }));
    }
    aligned(">><", &rows)
}

fn groups(words: Wording<'_>, shown: &[(usize, &Group)]) -> String {
    let summary = words.summary;
    let names = &summary.rule.classes;
    let mut rows = vec![row![summary.key.by.join(" / ")]];
    rows[0].extend(names.iter().cloned().chain([UNPLACED, "Cutoff", "Last in", "Next up / down"].map(String::from)));
    for (_, group) in shown {
        let size = |class: usize| group.classes.get(class).map_or("-".into(), |class| thousands(class.size));
        let mut row = row![shortened(&words.group_name(&group.values), 40)];
        row.extend((0..names.len()).map(size).chain([thousands(group.all_unplaced())]));
        row.extend(match group.classes.first() {
            None => row!["no split", "", ""],
            Some(first) => {
                let cutoff = |class| {
                    Admission::of(summary, group, class).cutoff().map_or("-".into(), |cutoff| words.score(cutoff))
                };
                let cutoffs = joined((0..group.classes.len() - 1).map(cutoff), ", ");
                let size_if = |sizes: Option<Vec<u64>>| sizes.map_or("-".into(), |sizes| thousands(sizes[0]));
                row![
                    cutoffs,
                    joined(first.on_line.map(thousands), ""),
                    joined(next_sizes(summary, group, 0).map(size_if), " / ")
                ]
            }
        });
        rows.push(row);
    }
    if summary.groups.len() > MAX_GROUPS {
        let more = thousands((summary.groups.len() - MAX_GROUPS) as u64);
        let place = if summary.groups.len() <= MAX_REPORT_GROUPS { "--report" } else { "--summary" };
        rows.push(row![format!("… {more} more, listed by {place} FILE")]);
    }
    let mut total = row![format!("All {}", counted(summary.groups.len() as u64, "group"))];
    total.extend(totals(summary).0.into_iter().chain([summary.rows.unplaced]).map(thousands).chain([String::new()]));
    rows.push(total);
    aligned("<>", &rows)
}
