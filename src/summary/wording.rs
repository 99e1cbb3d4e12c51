//! A summary in plain words, for the terminal and the report alike.

use std::collections::BTreeMap;

use crate::engine::{Fraction, RoundingMode, Score};
use crate::options::DecimalMark;
use crate::summary::{
    Admits, Class, Group, Input, InputFormat, Key, Listing, Order, Section, Standing, Student, Summary, TieBreak,
};
use crate::text::{counted, joined, natural_order, shortened, thousands};

/// `results.csv (CSV, UTF-8, commas, header on line 1)`
pub(crate) fn input(input: &Input) -> String {
    let (format, unit) = match input.format {
        InputFormat::Csv => ("CSV", "line"),
        InputFormat::Parquet => ("Parquet", "row"),
        InputFormat::Frame => ("data frame", "row"),
        InputFormat::Html => ("web page", "row"),
        _ => ("workbook", "row"),
    };
    let delimiter = input.delimiter.map(|delimiter| match delimiter {
        ',' => "commas".into(),
        ';' => "semicolons".into(),
        '\t' => "tabs".into(),
        ' ' => "spaces".into(),
        other => format!("delimiter {other}"),
    });
    let decimal = input.decimal.filter(|&mark| mark == DecimalMark::Comma).map(|_| "decimal comma".into());
    let header =
        input.header_row.map(|line| if line == 0 { "no header".into() } else { format!("header on {unit} {line}") });
    let sheet = input.sheet.as_ref().map(|sheet| format!("sheet {sheet}"));
    let facts = [Some(format.to_owned()), sheet, input.encoding.clone(), delimiter, decimal, header];
    format!("{} ({})", input.path, joined(facts.into_iter().flatten(), ", "))
}

/// A line for each joined file, in which its further sheets are only counted.
pub(crate) fn joined_files(summary: &Summary, limit: usize) -> Vec<String> {
    let files: Vec<_> = summary.joined.chunk_by(|one, next| one.path == next.path).collect();
    let describe = |sheets: &&[Input]| match sheets.len() - 1 {
        0 => input(&sheets[0]),
        more => format!("{} and {}", input(&sheets[0]), counted(more as u64, "more sheet")),
    };
    let more = (files.len() > limit).then(|| format!("and {}", counted((files.len() - limit) as u64, "more file")));
    files.iter().take(limit).map(describe).chain(more).collect()
}

/// `2 × maths + language`, or `the mean of the best 2 of maths, art and music, rounded to 1 place`
pub(crate) fn score(key: &Key) -> String {
    let parts = key.score.iter().map(|part| {
        let weight = part.exact_weight();
        let name = part.maximum.map_or(part.column.clone(), |maximum| format!("{} as % of {maximum}", part.column));
        if weight == Fraction::from(1) { name } else { format!("{weight} × {name}") }
    });
    let mut text = joined(parts, if key.mean || key.best.is_some() { ", " } else { " + " });
    if let Some(best) = key.best {
        let cores = joined(key.score.iter().filter(|part| part.core).map(|part| &part.column), " and ");
        let always = if cores.is_empty() { cores } else { format!(", always with {cores}") };
        text = format!("the best {best} of {text}{always}");
    }
    if key.mean || key.best.is_some() {
        text = format!("the {} of {text}", if key.mean { "mean" } else { "sum" });
    }
    if key.partial_totals {
        text += " (of the parts present)";
    }
    if let Some(rounding) = key.round {
        let (way, halves) = match rounding.mode() {
            RoundingMode::Nearest => ("", ""),
            RoundingMode::Down => (" down", ""),
            RoundingMode::Even => ("", ", with halves to the even digit"),
        };
        text += &format!(", rounded{way} to {}{halves}", counted(rounding.places().into(), "place"));
    }
    text
}

/// `higher maths, then lower age`
pub(crate) fn tie_breaks(key: &Key) -> String {
    joined(key.tie_break.iter().map(|tie_break| format!("{} {}", winning_end(tie_break), tie_break.column)), ", then ")
}

pub(crate) fn winning_end(tie_break: &TieBreak) -> &'static str {
    match (tie_break.order, tie_break.dates) {
        (Order::Ascending, None) => "lower",
        (Order::Ascending, _) => "earlier",
        (_, None) => "higher",
        _ => "later",
    }
}

/// `regular-3` or `7C`, or the class's own name if the `section` is 0.
pub(crate) fn section_name(class: &Class, section: u64) -> String {
    match class.sections.iter().find(|other| other.number == section) {
        Some(Section { name: Some(name), .. }) => name.clone(),
        Some(_) => format!("{}-{section}", class.name),
        None => class.name.clone(),
    }
}

/// The columns that the sections are balanced by.
pub(crate) fn balanced_columns(summary: &Summary) -> Vec<&String> {
    let sections = summary.groups.iter().flat_map(|group| &group.classes).flat_map(|class| &class.sections);
    sections.take(1).flat_map(|section| section.balance.keys()).collect()
}

/// `F 20, M 21`, or for many values, such as those that mark twins, `9 values, at most 1 of each`.
fn value_counts(counts: &BTreeMap<String, u64>) -> String {
    const MAX_VALUES: usize = 6;
    if counts.len() <= MAX_VALUES {
        let count = |(value, &count): (&String, _)| {
            format!("{} {}", shortened(&group_name(std::slice::from_ref(value)), 20), thousands(count))
        };
        return joined(counts.iter().map(count), ", ");
    }
    let filled = counts.iter().filter(|(value, _)| !value.is_empty()).map(|(_, &count)| count);
    format!(
        "{}, at most {} of each",
        counted(filled.clone().count() as u64, "value"),
        thousands(filled.max().unwrap_or(0))
    )
}

/// A table of the sections' sizes, mean scores and balanced values, with its heading. It has a row for each section or,
/// with several `groups` and nothing balanced, for each class that has some. It is empty if there are none.
pub(crate) fn sections(summary: &Summary, groups: &[(usize, &Group)]) -> Vec<Vec<String>> {
    let size = |section: &Section| thousands(section.size);
    let mean = |section: &Section| section.mean.map_or_else(|| "-".into(), |mean| format!("{:.2}", mean.to_f64()));
    let (balanced, has_groups) = (balanced_columns(summary), summary.groups.len() > 1);
    let mut heading = Vec::from_iter(has_groups.then(|| summary.key.by.join(" / ")));
    let is_brief = has_groups && balanced.is_empty();
    heading.extend(
        if is_brief { ["Class", "Sections' sizes", "Means"] } else { ["Section", "Students", "Mean"] }
            .map(String::from),
    );
    heading.extend(balanced.into_iter().cloned());
    let mut rows = vec![heading];
    for (_, group) in groups {
        let start = || has_groups.then(|| shortened(&group_name(&group.values), 40)).into_iter();
        for class in group.classes.iter().filter(|class| !class.sections.is_empty()) {
            if is_brief {
                let cells =
                    [size, mean].map(|cell: fn(&Section) -> String| joined(class.sections.iter().map(cell), ", "));
                rows.push(start().chain([class.name.clone()]).chain(cells).collect());
                continue;
            }
            for section in &class.sections {
                let cells = [section_name(class, section.number), size(section), mean(section)];
                rows.push(start().chain(cells).chain(section.balance.values().map(value_counts)).collect());
            }
        }
    }
    if rows.len() == 1 { Vec::new() } else { rows }
}

/// A table of each class's seats and of who got which choice, with its heading. It is empty unless students chose.
pub(crate) fn choices(summary: &Summary, groups: &[(usize, &Group)]) -> Vec<Vec<String>> {
    let has_groups = summary.groups.len() > 1;
    let mut heading = Vec::from_iter(has_groups.then(|| summary.key.by.join(" / ")));
    heading.extend(["Class", "Seats", "Empty", "Closed at"].map(String::from));
    heading
        .extend((1..=summary.key.choice.len()).map(|choice| format!("Choice {choice}")).chain(["Not chosen".into()]));
    let mut rows = vec![heading];
    for (_, group) in groups {
        for (index, class) in group.classes.iter().enumerate() {
            let [seats, empty] = [class.seats, class.empty_seats].map(|count| count.map_or("-".into(), thousands));
            let is_full = class.empty_seats == Some(0);
            let closing = if is_full { cutoff(&group.classes, index, &summary.key) } else { "-".into() };
            let counts = class.by_choice.iter().copied().chain([class.size - class.by_choice.iter().sum::<u64>()]);
            let start = has_groups.then(|| shortened(&group_name(&group.values), 40)).into_iter();
            rows.push(start.chain([class.name.clone(), seats, empty, closing]).chain(counts.map(thousands)).collect());
        }
    }
    if summary.key.choice.is_empty() { Vec::new() } else { rows }
}

/// For each class with fixed or kept students: `Fixed` or `Kept`, the class, and at most `limit` of their names.
pub(crate) fn given(groups: &[(usize, &Group)], labels: &Labels, limit: usize) -> Vec<[String; 3]> {
    let mut rows = Vec::new();
    for (kind, listing_of) in [("Fixed", (|class| &class.fixed) as fn(&Class) -> &_), ("Kept", |class| &class.kept)] {
        for (group, class) in groups.iter().flat_map(|(_, group)| group.classes.iter().map(move |class| (group, class)))
        {
            let Some(Listing { count, students }) = listing_of(class) else { continue };
            let within =
                if group.values.is_empty() { String::new() } else { format!(", {}", group_name(&group.values)) };
            let named = Vec::from_iter(students.iter().take(limit).map(|one| student(one, labels)));
            rows.push([kind.into(), format!("{} in {}{within}", thousands(*count), class.name), names(&named, *count)]);
        }
    }
    rows
}

/// The first `limit` groups in the order that people expect, each with its position in the summary.
pub(crate) fn groups_in_order(summary: &Summary, limit: usize) -> Vec<(usize, &Group)> {
    let mut groups: Vec<_> = summary.groups.iter().enumerate().collect();
    let order = |(_, a): &(_, &Group), (_, b): &(_, &Group)| natural_order(&a.values, &b.values);
    if groups.len() > limit {
        groups.select_nth_unstable_by(limit, order);
        groups.truncate(limit);
    }
    groups.sort_by(order);
    groups
}

pub(crate) fn group_name(values: &[String]) -> String {
    joined(values.iter().map(|value| if value.is_empty() { "(blank)" } else { value }), " / ")
}

/// `75`, or `75 (maths 40)`
pub(crate) fn key_text(score: Score, tie_breaks: &[Option<Score>], key: &Key) -> String {
    let part = |(value, tie_break): (&Option<Score>, &TieBreak)| match value {
        Some(value) => format!("{} {}", tie_break.column, tie_break.show(*value)),
        None => format!("no {}", tie_break.column),
    };
    match tie_breaks {
        [] => score.to_string(),
        _ => format!("{score} ({})", joined(tie_breaks.iter().zip(&key.tie_break).map(part), ", ")),
    }
}

/// The line of one of a group's `classes`. It has its tie-breaks only if they left out somebody with its score.
pub(crate) fn cutoff(classes: &[Class], index: usize, key: &Key) -> String {
    let class = &classes[index];
    let others =
        classes.iter().enumerate().filter(|&(other, _)| other > index || (other < index && !key.choice.is_empty()));
    let parts_a_tie = { others }.any(|(_, other)| (other.lowest..=other.highest).contains(&class.cutoff));
    let line = match (class.admits, class.cutoff) {
        (_, Some(cutoff)) if class.last_ticket.is_some() => key_text(cutoff, &class.tie_break, key) + ", by lot",
        (_, Some(cutoff)) => key_text(cutoff, if parts_a_tie { &class.tie_break } else { &[] }, key),
        (Admits::Nobody, _) if class.given() > 0 => "no seat left".into(),
        (Admits::Nobody, _) => "nobody".into(),
        _ if index + 1 < classes.len() && (class.given() > 0 || !key.choice.is_empty()) => "seats left".into(),
        _ => "the rest".into(),
    };
    class.closing_choice.map_or(line.clone(), |choice| format!("{line} as choice {choice}"))
}

pub(crate) fn range(lowest: Option<Score>, highest: Option<Score>) -> String {
    match lowest.zip(highest) {
        Some((lowest, highest)) if lowest == highest => lowest.to_string(),
        Some((lowest, highest)) => format!("{lowest} to {highest}"),
        None => String::new(),
    }
}

/// How to find a student who has no ID again, by their number.
pub(crate) type Labels = std::collections::HashMap<u64, String>;

pub(crate) fn student(student: &Student, labels: &Labels) -> String {
    let number = student.number.unwrap_or_default();
    let label = match student.id.as_deref().filter(|id| !id.is_empty()) {
        Some(id) => shortened(id, 60),
        None => labels.get(&number).cloned().unwrap_or_else(|| format!("no. {number}")),
    };
    with_name(label, student.name.as_deref())
}

/// `0006 Mali`
pub(crate) fn with_name(label: String, name: Option<&str>) -> String {
    match name.filter(|&name| !name.is_empty() && name != label) {
        Some(name) => format!("{label} {}", shortened(name, 60)),
        None => label,
    }
}

/// A group's top and runner-up, as `a, b and 7 more with 95`, naming at most `limit` of each.
/// They have their tie-breaks only if those parted them.
pub(crate) fn top_two(group: &Group, key: &Key, labels: &Labels, limit: usize) -> [String; 2] {
    let standings = [group.top.as_ref(), group.runner_up.as_ref()];
    let [first, second] = standings.map(|standing| standing.map(|standing| standing.score));
    let describe = |standing: &Standing| {
        let named: Vec<_> = standing.students.iter().take(limit).map(|one| student(one, labels)).collect();
        let tie_breaks = if first == second { &standing.tie_break[..] } else { &[] };
        format!("{} with {}", names(&named, standing.count), key_text(standing.score, tie_breaks, key))
    };
    standings.map(|standing| standing.map_or_else(|| "nobody".into(), describe))
}

/// `a, b and 7 more`: those `named` of `count` students.
pub(crate) fn names(named: &[String], count: u64) -> String {
    match count - named.len() as u64 {
        _ if named.is_empty() => counted(count, "student"),
        0 => named.join(", "),
        more => format!("{} and {} more", named.join(", "), thousands(more)),
    }
}

/// `3 absent, 1 excluded`
pub(crate) fn reasons<'a>(unplaced: impl IntoIterator<Item = (&'a String, &'a u64)>) -> String {
    joined(
        unplaced.into_iter().map(|(reason, &count)| format!("{} {}", thousands(count), reason.replace('_', " "))),
        ", ",
    )
}

/// The size of every class if the line below `class` moved one key up, and one key down. `None` where it can't.
pub(crate) fn next_lines(summary: &Summary, classes: &[Class], class: usize) -> [Option<Vec<u64>>; 2] {
    if !summary.has_lines_in_order() {
        return [None, None];
    }
    let through: Vec<u64> = classes
        .iter()
        .scan(0, |sum, class| Some(*sum + class.size - class.given()).inspect(|next| *sum = *next))
        .collect();
    let sizes_with_line_at = |line: u64| {
        let bound = |other: usize| match other.cmp(&class) {
            std::cmp::Ordering::Less => through[other].min(line),
            std::cmp::Ordering::Equal => line,
            std::cmp::Ordering::Greater => through[other].max(line),
        };
        (0..classes.len())
            .map(|other| classes[other].given() + bound(other) - other.checked_sub(1).map_or(0, bound))
            .collect()
    };
    let Class { on_line, first_below, .. } = classes[class];
    [
        on_line.map(|tied| sizes_with_line_at(through[class] - tied)),
        first_below.map(|tied| sizes_with_line_at(through[class] + tied)),
    ]
}

/// `special 38, regular 62`: the classes whose size differs from today's.
pub(crate) fn changed_sizes(classes: &[Class], sizes: &[u64]) -> String {
    let changed = classes.iter().zip(sizes).filter(|&(class, &size)| class.size != size);
    joined(changed.map(|(class, &size)| format!("{} {}", class.name, thousands(size))), ", ")
}

/// The size of each class, and the unplaced by reason, over all groups.
pub(crate) fn totals(summary: &Summary) -> (Vec<u64>, BTreeMap<String, u64>) {
    let (mut sizes, mut unplaced) = (vec![0; summary.rule.classes.len()], BTreeMap::new());
    for group in &summary.groups {
        sizes.iter_mut().zip(&group.classes).for_each(|(size, class)| *size += class.size);
        group.unplaced.iter().for_each(|(reason, count)| *unplaced.entry(reason.clone()).or_default() += count);
    }
    (sizes, unplaced)
}
