//! The summary for a person at a terminal.

use super::table::aligned;
use crate::engine::UNPLACED;
use crate::pipeline::Finished;
use crate::report::html::MAX_LISTED;
use crate::report::{Histogram, rules};
use crate::summary::wording;
use crate::summary::{Admits, Class, Group, Summary};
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

pub(super) fn summary(Finished { summary, placement, labels }: &Finished) -> String {
    let shown = wording::groups_in_order(summary, MAX_GROUPS);
    let dealt = wording::sections(summary, &shown);
    let chosen = aligned(if summary.groups.len() > 1 { "<<>" } else { "<>" }, &wording::choices(summary, &shown));
    let given = aligned("<", &Vec::from_iter(wording::given(&shown, labels, MAX_NAMED).into_iter().map(Vec::from)));
    let mut parts = vec![heading(summary)];
    match &summary.groups[..] {
        [only] => {
            parts.extend([
                classes(only, summary),
                chosen,
                aligned("<>><", &dealt),
                given,
                findings(only, summary, labels),
            ]);
            let histogram = Histogram::new(placement, &placement.groups, summary.rule.classes.len(), HISTOGRAM_ROWS);
            parts.extend(histogram.map(|histogram| chart(&histogram, only, summary.has_lines_in_order())));
        }
        _ => parts.extend([groups(summary, &shown), chosen, aligned("<", &dealt), given]),
    }
    if !summary.outputs.is_empty() {
        parts.push(format!("Wrote {}\n", printable(&summary.outputs.join(", "))));
    }
    parts.retain(|text| !text.is_empty());
    parts.join("\n")
}

fn heading(summary: &Summary) -> String {
    let (key, rows) = (&summary.key, summary.rows);
    let mut inputs: Vec<_> = summary.inputs.iter().take(MAX_INPUTS).map(wording::input).collect();
    if summary.inputs.len() > MAX_INPUTS {
        inputs.push(format!("and {}", counted((summary.inputs.len() - MAX_INPUTS) as u64, "more file")));
    }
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
        ("Input", inputs),
        ("Joined", wording::joined_files(summary, MAX_JOINED)),
        ("ID", vec![key.id.join(" / ")]),
        ("Score", vec![wording::score(key) + if key.lower_is_better { ", lowest first" } else { "" }]),
        ("Tie-break", vec![wording::tie_breaks(key)]),
        ("Rule", rules::sentences(summary)),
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

fn classes(group: &Group, summary: &Summary) -> String {
    let mut rows = vec![row!["Class", "Students", "Cutoff", "Scores"]];
    for (index, class) in group.classes.iter().enumerate() {
        rows.push(row![
            class.name,
            thousands(class.size),
            wording::cutoff(&group.classes, index, &summary.key),
            wording::range(class.lowest, class.highest)
        ]);
    }
    if !group.unplaced.is_empty() {
        rows.push(row![UNPLACED, thousands(group.all_unplaced()), wording::reasons(&group.unplaced)]);
    }
    aligned("<><", &rows)
}

/// Who came first and second, and how firm each line is.
fn findings(group: &Group, summary: &Summary, labels: &wording::Labels) -> String {
    let [top, runner_up] = wording::top_two(group, &summary.key, labels, MAX_NAMED);
    let mut rows = vec![row!["Top", top], row!["Runner-up", runner_up]];
    let has_line =
        |class: &Class| class.admits == Admits::FromLine || (class.admits == Admits::Nobody && class.given() == 0);
    for (index, class) in
        group.classes.iter().enumerate().filter(|(_, class)| has_line(class) && summary.has_lines_in_order())
    {
        let (on_line, below) = (class.on_line.unwrap_or(0), class.first_below.unwrap_or(0));
        rows.push(row![
            "Line",
            format!("{}: {} on the line, {} just below it", class.name, counted(on_line, "student"), thousands(below))
        ]);
        for (way, sizes) in ["up:  ", "down:"].into_iter().zip(wording::next_lines(summary, &group.classes, index)) {
            rows.extend(
                sizes.map(|sizes| {
                    row!["", format!("next line {way} {}", wording::changed_sizes(&group.classes, &sizes))]
                }),
            );
        }
    }
    aligned("<", &rows)
}

/// Best scores first. A bin that a line runs through is shown as two.
fn chart(histogram: &Histogram, group: &Group, has_lines_in_order: bool) -> String {
    let tallest = histogram.bins.iter().flatten().copied().max().unwrap_or(1);
    let (mut rows, side) = (Vec::new(), if histogram.lower_is_better { "up to" } else { "from" });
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
            rows.push(row![wording::range(Some(low.max(lowest)), Some(high.min(highest))), thousands(count), bar]);
        }
        if !has_lines_in_order || group.classes.iter().any(|class| class.given() > 0) {
            rows.push(row!["", "", format!("{} {} above", "┄".repeat(BAR_WIDTH as usize), class.name)]);
            continue;
        }
        rows.extend(
            class.cutoff.map(|cutoff| {
                row!["", "", format!("{} {} {side} {cutoff}", "┄".repeat(BAR_WIDTH as usize), class.name)]
            }),
        );
    }
    aligned(">><", &rows)
}

fn groups(summary: &Summary, shown: &[(usize, &Group)]) -> String {
    let names = &summary.rule.classes;
    let mut rows = vec![row![summary.key.by.join(" / ")]];
    rows[0].extend(names.iter().cloned().chain([UNPLACED, "Cutoff", "On line", "Next up / down"].map(String::from)));
    for (_, group) in shown {
        let size = |class: usize| group.classes.get(class).map_or("-".into(), |class| thousands(class.size));
        let mut row = row![shortened(&wording::group_name(&group.values), 40)];
        row.extend((0..names.len()).map(size).chain([thousands(group.all_unplaced())]));
        row.extend(match group.classes.first() {
            None => row!["no split", "", ""],
            Some(first) => {
                let cutoffs = joined(group.classes.iter().filter_map(|class| class.cutoff), ", ");
                let size_if = |sizes: Option<Vec<u64>>| sizes.map_or("-".into(), |sizes| thousands(sizes[0]));
                row![
                    cutoffs,
                    joined(first.on_line.map(thousands), ""),
                    joined(wording::next_lines(summary, &group.classes, 0).map(size_if), " / ")
                ]
            }
        });
        rows.push(row);
    }
    if summary.groups.len() > MAX_GROUPS {
        let more = thousands((summary.groups.len() - MAX_GROUPS) as u64);
        let place = if summary.groups.len() <= MAX_LISTED { "--report" } else { "--summary" };
        rows.push(row![format!("… {more} more, listed by {place} FILE")]);
    }
    let mut total = row![format!("All {}", counted(summary.groups.len() as u64, "group"))];
    total.extend(
        wording::totals(summary).0.into_iter().chain([summary.rows.unplaced]).map(thousands).chain([String::new()]),
    );
    rows.push(total);
    aligned("<>", &rows)
}
