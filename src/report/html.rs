//! The report: one printable HTML page, whose size doesn't grow with the cohort.

use askama::Template;

use super::borderline::{MAX_IN_DETAIL, Neighbours};
use super::chart::{self, Chart};
use super::draws::{self, Draw};
use super::wording::{self, Labels};
use super::{Borderline, rules};
use crate::engine::{Outcome, Placement, RankedKey};
use crate::error::Result;
use crate::io::Target;
use crate::pipeline::Finished;
use crate::summary::{Admits, Group, Level, Note, Summary};
use crate::text::{counted, joined, printable, shell_word, shortened, thousands};

pub(crate) const MAX_LISTED: usize = 500;
const MAX_INPUTS: usize = 20;

#[derive(Template)]
#[template(path = "report.html")]
struct Report<'a> {
    summary: &'a Summary,
    title: &'a str,
    subtitle: String,
    warnings: Vec<&'a Note>,
    notes: Vec<&'a Note>,
    rule: Vec<String>,
    /// Each class's name and colour.
    legend: Vec<(&'a str, String)>,
    listing: Vec<Listed>,
    unlisted: usize,
    overall: Option<Chart>,
    details: Vec<Detail>,
    /// Each table's title, and its rows with the heading first.
    tables: Vec<(&'static str, Vec<Vec<String>>)>,
    draws: Vec<Draw>,
    /// `SEED:ID`, quoted for a shell.
    hashed: String,
    accounts: Vec<(String, u64)>,
    inputs: Vec<String>,
    command: &'a str,
    version: &'static str,
}

/// A group's row in the opening table.
struct Listed {
    name: String,
    unplaced: u64,
    /// For each class: its size, its line, and its size with the next line up and down.
    classes: Vec<(u64, String, String)>,
    top: String,
    runner_up: String,
}

struct Detail {
    name: String,
    /// Each class's name, size, share, line and scores.
    classes: Vec<[String; 5]>,
    unplaced: u64,
    reasons: String,
    top: String,
    runner_up: String,
    chart: Option<Chart>,
    lines: Vec<LineDetail>,
}

struct LineDetail {
    class: String,
    cutoff: String,
    /// Each key's rank, key, students and class.
    above: Vec<[String; 4]>,
    below: Vec<[String; 4]>,
    what_if: Vec<String>,
}

/// `command` would give the same result again.
pub(super) fn write(
    target: &Target,
    Finished { summary, placement, labels, .. }: &Finished,
    borderline: &Borderline,
    title: &str,
    command: &str,
) -> Result<()> {
    let (classes, groups) = (&summary.rule.classes, &placement.groups);
    let in_order = wording::groups_in_order(summary, MAX_LISTED);
    let in_detail = if groups.len() <= MAX_IN_DETAIL { &in_order[..] } else { &[] };
    let mut inputs: Vec<_> = summary.inputs.iter().take(MAX_INPUTS).map(wording::input).collect();
    inputs.extend(
        summary
            .inputs
            .get(MAX_INPUTS..)
            .filter(|more| !more.is_empty())
            .map(|more| format!("and {}", counted(more.len() as u64, "more file"))),
    );
    inputs.extend(wording::joined_files(summary, MAX_INPUTS).into_iter().map(|file| format!("Joined: {file}")));
    let listed = if groups.len() > 1 { &in_order[..] } else { &[] };
    let (warnings, notes) = summary.notes.iter().partition(|note| note.level == Level::Warning);
    let page = Report {
        summary,
        warnings,
        notes,
        title,
        subtitle: subtitle(summary),
        rule: rule(summary),
        legend: classes
            .iter()
            .enumerate()
            .map(|(class, name)| (name.as_str(), chart::colour(class, classes.len())))
            .collect(),
        listing: listed.iter().map(|(_, group)| list(group, summary, labels)).collect(),
        unlisted: groups.len().saturating_sub(MAX_LISTED),
        overall: (groups.len() > MAX_IN_DETAIL).then(|| Chart::new(placement, groups, classes.len(), &[])).flatten(),
        details: in_detail
            .iter()
            .map(|&(index, group)| detail(group, groups[index], placement, summary, borderline, labels))
            .collect(),
        tables: vec![
            ("The choices", wording::choices(summary, &in_order)),
            ("The sections", wording::sections(summary, &in_order)),
            ("Placed by the school, or kept from before", given(&in_order, labels)),
        ],
        draws: draws::list(&in_order, summary, placement),
        hashed: shell_word(&format!("{}:ID", summary.rule.lottery.as_deref().unwrap_or_default())),
        accounts: accounts(summary),
        inputs,
        command,
        version: env!("CARGO_PKG_VERSION"),
    };
    target.append(page.render().map_err(|error| target.failed(error))?.as_bytes())
}

fn given(groups: &[(usize, &Group)], labels: &Labels) -> Vec<Vec<String>> {
    let rows = wording::given(groups, labels, usize::MAX);
    let heading = (!rows.is_empty()).then(|| ["Why", "How many", "Students"].map(String::from));
    heading.into_iter().chain(rows).map(|row| row.iter().map(|cell| printable(cell)).collect()).collect()
}

fn subtitle(summary: &Summary) -> String {
    let source = match &summary.inputs[..] {
        [only] => std::path::Path::new(&only.path).file_name().unwrap_or_default().to_string_lossy().into_owned(),
        inputs => counted(inputs.len() as u64, "file"),
    };
    let groups = if summary.key.by.is_empty() {
        String::new()
    } else {
        format!(" in {}", counted(summary.groups.len() as u64, "group"))
    };
    format!(
        "{source}: {}{groups}, {} placed",
        counted(summary.rows.placed + summary.rows.unplaced, "student"),
        thousands(summary.rows.placed)
    )
}

fn rule(summary: &Summary) -> Vec<String> {
    let absence = rules::absences(&summary.key);
    [rules::order(&summary.key)].into_iter().chain(rules::sentences(summary)).chain([absence]).collect()
}

fn list(group: &Group, summary: &Summary, labels: &Labels) -> Listed {
    let class = |(index, class): (usize, &crate::summary::Class)| {
        let size_if = |sizes: Option<Vec<u64>>| sizes.map_or("–".into(), |sizes| thousands(sizes[index]));
        let alternatives = joined(wording::next_lines(summary, &group.classes, index).map(size_if), " / ");
        (class.size, wording::cutoff(&group.classes, index, &summary.key), alternatives)
    };
    let [top, runner_up] = wording::top_two(group, &summary.key, labels, 1).map(|text| printable(&text));
    Listed {
        name: shown(&wording::group_name(&group.values)),
        unplaced: group.all_unplaced(),
        classes: group.classes.iter().enumerate().map(class).collect(),
        top,
        runner_up,
    }
}

fn detail(
    group: &Group,
    number: usize,
    placement: &Placement,
    summary: &Summary,
    borderline: &Borderline,
    labels: &Labels,
) -> Detail {
    let orders = summary.key.orders();
    let key_row = |ranked: &RankedKey, near: &Neighbours| {
        let named: Vec<_> = borderline.students(number, &ranked.key).iter().map(|one| shown(one)).collect();
        let Outcome::Placed(class) = placement.assigner.outcome(number, &ranked.key) else { return Default::default() };
        let tie_breaks = if near.shares_score(ranked) { orders.tie_breaks(&ranked.key) } else { Vec::new() };
        let key = wording::key_text(orders.score(&ranked.key), &tie_breaks, &summary.key);
        [
            thousands(ranked.above + 1),
            key,
            wording::names(&named, ranked.tied),
            summary.rule.classes[usize::from(class)].clone(),
        ]
    };
    let near_lines = borderline.neighbours.get(&number).into_iter().flatten();
    let line_details = group
        .classes
        .iter()
        .zip(near_lines)
        .enumerate()
        .filter(|(_, (class, _))| class.admits != Admits::Rest && (class.cutoff.is_some() || class.given() == 0))
        .map(|(index, (class, near))| {
            let moves = [("up", "leave out", class.on_line), ("down", "admit", class.first_below)];
            let what_if = moves.into_iter().zip(wording::next_lines(summary, &group.classes, index)).filter_map(
                |((way, effect, tied), sizes)| {
                    Some(format!(
                        "The next line {way} would {effect} {}: {}.",
                        counted(tied?, "student"),
                        wording::changed_sizes(&group.classes, &sizes?)
                    ))
                },
            );
            LineDetail {
                class: class.name.clone(),
                cutoff: wording::cutoff(&group.classes, index, &summary.key),
                above: near.above.iter().map(|ranked| key_row(ranked, near)).collect(),
                below: near.below.iter().map(|ranked| key_row(ranked, near)).collect(),
                what_if: what_if.collect(),
            }
        });
    let class_row = |(index, class): (usize, &crate::summary::Class)| {
        let share = format!(
            "{:.1}%",
            100.0 * class.size as f64 / group.classes.iter().map(|class| class.size).sum::<u64>().max(1) as f64
        );
        [
            class.name.clone(),
            thousands(class.size),
            share,
            wording::cutoff(&group.classes, index, &summary.key),
            wording::range(class.lowest, class.highest),
        ]
    };
    let [top, runner_up] = wording::top_two(group, &summary.key, labels, usize::MAX);
    Detail {
        name: shown(&wording::group_name(&group.values)),
        classes: group.classes.iter().enumerate().map(class_row).collect(),
        unplaced: group.all_unplaced(),
        reasons: wording::reasons(&group.unplaced),
        top,
        runner_up,
        chart: Chart::new(placement, &[number], summary.rule.classes.len(), &group.classes),
        lines: line_details.collect(),
    }
}

/// Every row, under one heading each, and then their sum.
fn accounts(summary: &Summary) -> Vec<(String, u64)> {
    let (sizes, unplaced) = wording::totals(summary);
    let placed = summary.rule.classes.iter().zip(sizes).map(|(name, size)| (format!("Placed in {name}"), size));
    let unplaced =
        unplaced.into_iter().map(|(reason, count)| (format!("Unplaced: {}", reason.replace('_', " ")), count));
    let others =
        [("Not students, such as a total", summary.rows.not_students), ("Rejected as bad", summary.rows.rejected)];
    let mut accounts: Vec<_> =
        placed.chain(unplaced).chain(others.map(|(heading, count)| (heading.to_owned(), count))).collect();
    if !summary.key.filter.is_empty() {
        accounts.push(("Left out by a condition".into(), summary.rows.filtered));
    }
    accounts.push(("All".into(), accounts.iter().map(|(_, count)| count).sum()));
    accounts
}

fn shown(text: &str) -> String {
    printable(&shortened(text, 80))
}
