//! The report: one printable HTML page, whose size doesn't grow with the cohort.

use askama::Template;

use super::borderline::{MAX_IN_DETAIL, Neighbours};
use super::chart::{self, Chart};
use super::cutoffs::{Admission, has_neighbours, next_sizes};
use super::draws::{self, Draw};
use super::tables::{Table, groups_in_order, totals};
use super::wording::{files, running_text};
use super::{Borderline, Wording};
use crate::engine::{Outcome, RankedKey};
use crate::error::Result;
use crate::io::Target;
use crate::options::language::{Language, say};
use crate::pipeline::Finished;
use crate::summary::wording::{Labels, edges, places};
use crate::summary::{Class, Group, Level, Note, Summary};
use crate::text::{joined, printable, shell_word, shortened};

pub(crate) const MAX_REPORT_GROUPS: usize = 500;
const MAX_INPUTS: usize = 20;

#[derive(Template)]
#[template(path = "report.html")]
struct Report<'a> {
    summary: &'a Summary,
    language: &'a Language,
    /// The heading of the column of cutoffs.
    admits: String,
    title: String,
    subtitle: String,
    warnings: Vec<&'a Note>,
    notes: Vec<&'a Note>,
    rule: Vec<String>,
    /// Each class's name and colour.
    legend: Vec<(&'a str, String)>,
    listing: Vec<Listed>,
    /// Says how many groups the listing leaves out, if any.
    unlisted: Option<String>,
    overall: Option<Chart>,
    details: Vec<Detail>,
    /// Each table's title, and its rows with the heading first.
    tables: Vec<(String, Table)>,
    draws: Vec<Draw>,
    /// `SEED:ID`, quoted for a shell.
    hashed: String,
    accounts: Vec<(String, u64)>,
    inputs: Vec<String>,
    command: &'a str,
    version: String,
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
    heading: String,
    cutoff: String,
    /// Each key's rank, key, students and class.
    above: Vec<[String; 4]>,
    below: Vec<[String; 4]>,
    what_if: Vec<String>,
}

/// `command` would give the same result again.
pub(super) fn write(
    target: &Target,
    finished: &Finished,
    borderline: &Borderline,
    language: &Language,
    title: Option<&str>,
    command: &str,
) -> Result<()> {
    let Finished { summary, placement, labels, .. } = finished;
    let (classes, groups) = (&summary.rule.classes, &placement.groups);
    let in_order = groups_in_order(summary, MAX_REPORT_GROUPS);
    let words = Wording { language, summary, places: places_for(&in_order, finished, borderline) };
    let in_detail = if groups.len() <= MAX_IN_DETAIL { &in_order[..] } else { &[] };
    let listed = if groups.len() > 1 { &in_order[..] } else { &[] };
    let joined_files = words.joined_files(MAX_INPUTS);
    let joined_files = joined_files.iter().map(|file| words.labelled(&words.text("report-joined"), file));
    let (warnings, notes) = summary.notes.iter().partition(|note| note.level == Level::Warning);
    let colours = (0..classes.len()).map(|class| chart::colour(class, classes.len()));
    let page = Report {
        summary,
        language,
        admits: say!(language, "label-admits", best = words.best()),
        warnings,
        notes,
        title: title.map_or_else(|| words.text("default-title"), str::to_owned),
        subtitle: subtitle(words),
        rule: rule(words, &in_order),
        legend: classes.iter().map(String::as_str).zip(colours).collect(),
        listing: listed.iter().map(|(_, group)| list(words, group, labels)).collect(),
        unlisted: (groups.len() > MAX_REPORT_GROUPS)
            .then(|| say!(language, "report-more-groups", count = groups.len() - MAX_REPORT_GROUPS)),
        overall: (groups.len() > MAX_IN_DETAIL).then(|| Chart::new(words, placement, groups, None)).flatten(),
        details: in_detail
            .iter()
            .map(|&(index, group)| detail(words, group, groups[index], finished, borderline))
            .collect(),
        tables: vec![
            (words.text("report-choices"), words.choices(&in_order)),
            (words.text("report-sections"), words.sections(&in_order)),
            (words.text("report-given"), given(words, &in_order, labels)),
        ],
        draws: draws::list(&in_order, words, placement),
        hashed: shell_word(&format!("{}:ID", summary.rule.lottery.as_deref().unwrap_or_default())),
        accounts: accounts(words),
        inputs: words.inputs(MAX_INPUTS).into_iter().chain(joined_files).collect(),
        command,
        version: say!(language, "report-version", version = env!("CARGO_PKG_VERSION")),
    };
    target.append(page.render().map_err(|error| target.failed(error))?.as_bytes())
}

/// The decimal places at which no two scores that are shown of one group look alike.
fn places_for(
    groups: &[(usize, &Group)],
    Finished { summary, placement, .. }: &Finished,
    borderline: &Borderline,
) -> u32 {
    let scores = |&(index, group): &(usize, &Group)| {
        let mut scores = edges(&group.classes);
        scores.extend(group.top.iter().chain(&group.runner_up).map(|standing| standing.score));
        for near in borderline.neighbours.get(&placement.groups[index]).into_iter().flatten() {
            scores.extend(near.above.iter().chain(&near.below).map(|ranked| placement.score_order.score(&ranked.key)));
        }
        scores
    };
    places(&summary.key, &summary.rule, groups.iter().map(scores))
}

fn subtitle(words: Wording<'_>) -> String {
    let Wording { language, summary, .. } = words;
    let source = match &files(&summary.inputs)[..] {
        [sheets] => {
            std::path::Path::new(&sheets[0].path).file_name().unwrap_or_default().to_string_lossy().into_owned()
        }
        files => say!(language, "report-files", count = files.len()),
    };
    let id = if summary.key.by.is_empty() { "report-counts" } else { "report-group-counts" };
    let students = summary.rows.placed + summary.rows.unplaced;
    let counts = say!(language, id, count = students, groups = summary.groups.len(), placed = summary.rows.placed);
    words.labelled(&source, &counts)
}

fn rule(words: Wording<'_>, groups: &[(usize, &Group)]) -> Vec<String> {
    let has_drawn_cutoff = groups.iter().any(|(_, group)| {
        (0..group.classes.len()).any(|class| matches!(Admission::of(words.summary, group, class), Admission::Drawn(_)))
    });
    let drawn = has_drawn_cutoff.then(|| words.text("rule-drawn"));
    let paragraphs = [words.merit()].into_iter().chain(words.rule());
    paragraphs.map(|sentences| running_text(&sentences)).chain(drawn).chain([words.absences()]).collect()
}

fn given(words: Wording<'_>, groups: &[(usize, &Group)], labels: &Labels) -> Table {
    let rows = words.given(groups, labels, usize::MAX);
    let heading = ["label-why", "label-class", "label-students"].map(|label| words.text(label));
    let heading = (!rows.is_empty()).then(|| heading.to_vec());
    heading.into_iter().chain(rows).map(|row| row.iter().map(|cell| printable(cell)).collect()).collect()
}

fn list(words: Wording<'_>, group: &Group, labels: &Labels) -> Listed {
    let class = |(index, class): (usize, &Class)| {
        let size_if = |sizes: Option<Vec<u64>>| sizes.map_or("–".into(), |sizes| words.language.count(sizes[index]));
        let alternatives = joined(next_sizes(words.summary, group, index).map(size_if), " / ");
        (class.size, words.cutoff(group, index), alternatives)
    };
    let [top, runner_up] = words.top_two(group, labels, 1).map(|text| printable(&text));
    Listed {
        name: shown(&words.group_name(&group.values)),
        unplaced: group.all_unplaced(),
        classes: group.classes.iter().enumerate().map(class).collect(),
        top,
        runner_up,
    }
}

/// `number` is the group's index in the counts.
fn detail(words: Wording<'_>, group: &Group, number: usize, finished: &Finished, borderline: &Borderline) -> Detail {
    let Finished { summary, placement, labels, .. } = finished;
    let (language, orders) = (words.language, summary.key.orders());
    let key_row = |ranked: &RankedKey, near: &Neighbours| {
        let named = borderline.students(number, &ranked.key).iter().map(|one| shown(one)).collect();
        let Outcome::Placed(class) = placement.assigner.outcome(number, &ranked.key) else { return Default::default() };
        let tie_breaks = if near.shares_score(ranked) { orders.tie_breaks(&ranked.key) } else { Vec::new() };
        [
            language.count(ranked.above + 1),
            words.key(orders.score(&ranked.key), &tie_breaks),
            words.names(named, ranked.tied),
            summary.rule.classes[usize::from(class)].clone(),
        ]
    };
    let line = |(index, near): (usize, &Neighbours)| {
        let class = &group.classes[index];
        let moves = [("report-line-up", class.on_line), ("report-line-down", class.first_below)];
        let what_if = moves.into_iter().zip(next_sizes(summary, group, index)).filter_map(|((id, tied), sizes)| {
            Some(say!(language, id, count = tied?, sizes = words.changed_sizes(&group.classes, &sizes?)))
        });
        LineDetail {
            heading: say!(language, "report-at-line", class = words.class_in(class, group)),
            cutoff: say!(language, "report-line", line = words.cutoff(group, index)),
            above: near.above.iter().map(|ranked| key_row(ranked, near)).collect(),
            below: near.below.iter().map(|ranked| key_row(ranked, near)).collect(),
            what_if: what_if.collect(),
        }
    };
    let placed = group.classes.iter().map(|class| class.size).sum::<u64>().max(1);
    let class_row = |(index, class): (usize, &Class)| {
        [
            class.name.clone(),
            language.count(class.size),
            language.decimal(format!("{:.1}%", 100.0 * class.size as f64 / placed as f64)),
            words.cutoff(group, index),
            words.range(class.lowest, class.highest),
        ]
    };
    let neighbours = borderline.neighbours.get(&number).into_iter().flatten().enumerate();
    let [top, runner_up] = words.top_two(group, labels, usize::MAX);
    Detail {
        name: shown(&words.group_name(&group.values)),
        classes: group.classes.iter().enumerate().map(class_row).collect(),
        unplaced: group.all_unplaced(),
        reasons: words.reasons(&group.unplaced),
        top,
        runner_up,
        chart: Chart::new(words, placement, &[number], Some(group)),
        lines: neighbours.filter(|&(index, _)| has_neighbours(summary, group, index)).map(line).collect(),
    }
}

/// Every row, under one heading each, and then their sum.
fn accounts(words: Wording<'_>) -> Vec<(String, u64)> {
    let Wording { language, summary, .. } = words;
    let (sizes, unplaced) = totals(summary);
    let placed = summary.rule.classes.iter().map(|class| say!(language, "letter-placed", class = class));
    let mut accounts = Vec::from_iter(placed.zip(sizes));
    for (reason, count) in unplaced {
        accounts
            .push((words.labelled(&words.text("label-unplaced"), &say!(language, "reason", reason = reason)), count));
    }
    accounts.push((words.text("account-not-students"), summary.rows.not_students));
    accounts.push((words.text("account-rejected"), summary.rows.rejected));
    if !summary.key.filter.is_empty() {
        accounts.push((words.text("account-filtered"), summary.rows.filtered));
    }
    accounts.push((words.text("account-all"), accounts.iter().map(|(_, count)| count).sum()));
    accounts
}

fn shown(text: &str) -> String {
    printable(&shortened(text, 80))
}
