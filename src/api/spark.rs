//! The pipeline in two halves, for an engine that moves the data itself, as Spark does.
//!
//! Its executors turn rows into keys with [`read_keys`]. It counts equal keys, its driver passes the
//! counts to [`decide`], and it joins the result back on. What is left to it needs a shuffle: finding
//! repeated IDs, keeping the best of each, and naming the top students.

use std::collections::{BTreeMap, BTreeSet};

use polars_arrow::array::{BooleanArray, Int64Array, Utf8ViewArray};
use serde::{Deserialize, Serialize};

use crate::control::Stage;
use crate::engine::{Assigned, Counter, GroupCounts, RowKeys, Status, Ticket, key};
use crate::error::{Code, Error, Location, Result};
use crate::guard;
use crate::input;
use crate::input::frame::{Frame, FrameColumn};
use crate::note::{NoteCode, Notes, Occurrences};
use crate::options::{DecimalMark, Options, Trait};
use crate::output::frame::FrameSink;
use crate::pipeline::count::{Counts, Totals, caught};
use crate::pipeline::outliers::Outliers;
use crate::pipeline::{self, Counted, GroupSizes, Plan, Reading, Wants, columns, duplicates};
use crate::rows::{
    Cell, Cells, Evidence, Formats, Groups, IdWork, Notations, ParsedRows, dates, is_unreliable, number,
};
use crate::summary::{Input, InputFormat, Key, Standing, Summary};
use crate::text::normalize;

const SCORED: &str = "scored";
const FILTERED: &str = "filtered";
const NOT_STUDENT: &str = "not_student";
/// Joins the parts of an ID, which `/` couldn't without confusing `a/b`, `c` with `a`, `b/c`.
const JOINER: &str = "\u{1f}";

/// A value that shows how its column writes numbers: the column's position, and the text.
pub type Example = (usize, String);

/// What the executors found beside the keys.
#[derive(Deserialize)]
pub struct Findings {
    /// How many times each note arose.
    notes: BTreeMap<NoteCode, u64>,
    /// The students whose ID has no digit.
    odd_ids: u64,
    /// How many rows each excluded ID matched.
    exclusions: BTreeMap<String, u64>,
}

/// The options with those of their rule file, which executors may not have. Fails on those that need rows in order.
pub fn resolve(options: &Options) -> Result<Options> {
    let plan = Plan::new(options)?;
    match plan.in_effect().first_with(Trait::NeedsOrder) {
        Some(flag) => Err(not_on_spark(&flag)),
        None => Ok(Options { settings: plan.settings.into_owned(), ..Options::default() }),
    }
}

fn not_on_spark(what: &str) -> Error {
    Error::new(Code::BadOption, format!("{what} doesn't apply on Spark"))
        .with_remedy("leave it out, or write the frame to Parquet and split that")
}

/// The key that `options` mean in a frame of this schema, and the positions of the columns that it uses.
/// Only the frame's names are looked at.
pub fn choose_key(schema: &Frame, options: &Options) -> Result<(Key, Vec<usize>)> {
    let (plan, cohort) = (Plan::new(options)?, input::frame::open(schema)?);
    plan.refuse_files()?;
    let columns::Chosen { roles, key, .. } = columns::choose(&plan, &cohort)?;
    if roles.class_conditions() != 0 {
        return Err(not_on_spark("a condition for one class"));
    }
    plan.check_clashes(plan.added(&key), &cohort)?;
    let texts = roles.id.iter().chain(&roles.student_name).copied().chain(roles.category_columns());
    Ok((key, texts.chain(roles.numeric_columns()).collect()))
}

/// Runs `work` on the reading of `frame` by a `key` that is chosen already. It opens no file, since executors may not have them.
fn with_reading<T>(
    frame: &Frame,
    options: &Options,
    key: &Key,
    work: impl FnOnce(Reading<'_>, Key) -> Result<T>,
) -> Result<T> {
    let mut options = options.clone();
    (options.settings.cutoffs_from, options.settings.sizes_from) = (None, None);
    options.settings.cutoffs.clear();
    let plan = Plan { key: key.clone(), threads: 1, ..Plan::new(&options)? };
    let cohort = input::frame::open(frame)?;
    let chosen = columns::choose(&plan, &cohort)?;
    work(Reading::new(&plan, cohort, chosen.roles), chosen.key)
}

/// The decimal marks of a frame's columns.
#[derive(Serialize, Deserialize)]
pub struct Marks(Formats);

/// For each row: `status`, `id`, `unreliable`, `odd`, `notes`, `examples` and `failed`, then `group0…` and `key0…`.
pub fn read_keys(frame: &Frame, options: &Options, key: &Key, marks: Option<Marks>) -> Result<Vec<FrameColumn>> {
    with_reading(frame, options, key, |mut reading, _| {
        if let Some(Marks(formats)) = marks {
            reading.formats = formats;
        }
        let mut found = KeyColumns {
            groups: vec![Vec::new(); key.by.len()],
            keys: vec![Vec::new(); reading.roles.key_width()],
            ..KeyColumns::default()
        };
        reading.scan(
            (Stage::Counting, IdWork::Check),
            || (),
            |(), _, _, ()| Ok(()),
            |batch, parsed, ()| found.add(&reading, batch, parsed),
        )?;
        Ok(found.into_columns())
    })
}

#[derive(Default)]
struct KeyColumns {
    status: Vec<String>,
    ids: Vec<Option<String>>,
    unreliable: Vec<bool>,
    odd: Vec<bool>,
    /// The codes of the row's notes, with spaces between them.
    notes: Vec<Option<String>>,
    failed: Vec<i64>,
    /// JSON, in the first row of each batch.
    examples: Vec<Option<String>>,
    groups: Vec<Vec<String>>,
    keys: Vec<Vec<i64>>,
}

impl KeyColumns {
    fn add(&mut self, reading: &Reading<'_>, batch: &input::Batch<'_>, parsed: &ParsedRows) -> Result<()> {
        let roles = &reading.roles;
        if let Some(&(row, fault)) = parsed.faults.first() {
            return Err(fault
                .to_error(batch, row, Location::default(), &reading.cohort.names)
                .complete(&reading.plan.settings.used()));
        }
        let examples: Vec<Example> =
            parsed.evidence.iter().map(|&(row, column, _)| (column, batch.string(row, column))).collect();
        let mut examples = serde_json::to_string(&examples).ok();
        self.notes.extend(note_codes(parsed));
        for (row, &status) in parsed.keys.status.iter().enumerate() {
            self.status.push(match status {
                Status::Scored => SCORED.to_owned(),
                Status::Unplaced(reason) => reason.to_string(),
                Status::Filtered => FILTERED.to_owned(),
                Status::NotStudent | Status::Rejected | Status::GivenWithoutScore => NOT_STUDENT.to_owned(),
            });
            let id: Vec<_> = roles.id.iter().map(|&column| batch.string(row, column)).collect();
            self.ids
                .push((!id.is_empty() && !id.contains(&String::new()) && status.is_student()).then(|| id.join(JOINER)));
            self.unreliable.push(is_unreliable(batch, row, roles));
            self.odd.push(parsed.odd_ids.binary_search(&row).is_ok() && status.is_student());

            self.failed.push(parsed.keys.failed.get(row).copied().unwrap_or(0).into());
            self.examples.push(examples.take());
            for (values, &column) in self.groups.iter_mut().zip(&roles.by) {
                values.push(if status.is_student() { normalize(&batch.string(row, column)) } else { String::new() });
            }
            for (parts, &part) in self.keys.iter_mut().zip(parsed.keys.key(row)) {
                parts.push(if status == Status::Scored { part } else { key::ABSENT });
            }
        }
        Ok(())
    }

    fn into_columns(self) -> Vec<FrameColumn> {
        let mut columns = vec![
            FrameColumn::new("status", [Utf8ViewArray::from_slice_values(self.status).boxed()]),
            FrameColumn::new("id", [Utf8ViewArray::from_slice(self.ids).boxed()]),
            FrameColumn::new("unreliable", [BooleanArray::from_slice(self.unreliable).boxed()]),
            FrameColumn::new("odd", [BooleanArray::from_slice(self.odd).boxed()]),
            FrameColumn::new("notes", [Utf8ViewArray::from_slice(self.notes).boxed()]),
            FrameColumn::new("failed", [Int64Array::from_vec(self.failed).boxed()]),
            FrameColumn::new("examples", [Utf8ViewArray::from_slice(self.examples).boxed()]),
        ];
        for (index, values) in self.groups.into_iter().enumerate() {
            columns.push(FrameColumn::new(format!("group{index}"), [Utf8ViewArray::from_slice_values(values).boxed()]));
        }
        for (index, parts) in self.keys.into_iter().enumerate() {
            columns.push(FrameColumn::new(format!("key{index}"), [Int64Array::from_vec(parts).boxed()]));
        }
        columns
    }
}

fn note_codes(parsed: &ParsedRows) -> Vec<Option<String>> {
    let status = &parsed.keys.status;
    let mut codes = vec![Vec::new(); status.len()];
    let mut add = |code: NoteCode, row: usize, applies: bool| codes[row].extend(applies.then(|| code.to_string()));
    for &(row, _) in &parsed.rounded {
        add(NoteCode::Rounded, row, true);
    }
    for &(row, _) in &parsed.near_matches {
        add(NoteCode::NearMatch, row, status[row] != Status::NotStudent);
    }
    for &(row, _) in &parsed.above_maximum {
        add(NoteCode::AboveMaximum, row, status[row] == Status::Scored);
    }
    for &row in &parsed.partial_totals {
        add(NoteCode::PartialTotal, row, status[row] == Status::Scored);
    }
    codes.into_iter().map(|codes| (!codes.is_empty()).then(|| codes.join(" "))).collect()
}

/// From the `examples` of the whole frame: the key with what its marks are out of, and the decimal marks if the
/// keys must be read again with those. It fails where one run would.
pub fn settle_marks(
    schema: &Frame,
    options: &Options,
    key: &Key,
    examples: &BTreeSet<Example>,
) -> Result<(Key, Option<Marks>)> {
    with_reading(schema, options, key, |reading, key| {
        let mut notations = Notations::default();
        for (column, text) in examples {
            let number = number::parse_text(text.as_bytes(), DecimalMark::Point).ok();
            let date = dates::parse(Cell::Text(text.as_bytes()), None).filter(|_| number.is_none());
            let of_number =
                number.into_iter().flat_map(|number| [Evidence::Form(number.form), Evidence::Clue(number.clue)]);
            for evidence in of_number.chain(date.map(|(_, clue)| Evidence::Date(clue))) {
                let example = || (Location::default().in_column(&reading.cohort.names[*column]), text.clone());
                notations.observe((0, *column), evidence, example)?;
            }
        }
        let (formats, was_misread) = reading.true_formats(&notations)?;
        Ok((columns::key_as_read(key, &reading.roles, &notations, &formats)?, was_misread.then_some(Marks(formats))))
    })
}

/// The error for an `id` that repeats.
pub fn repeated(id: &str, is_unreliable: bool) -> Error {
    duplicates::repeated(&id.replace(JOINER, "/"), is_unreliable, None)
}

/// Draws the cutoffs from the `count` of each `status`, `failed`, `group0…` and `key0…`.
///
/// Returns, for each of those rows, the placement columns and then `standing`: `top`, `runner_up` or null.
pub fn decide(counts: &Frame, options: &Options, key: &Key, findings: Findings) -> Result<(Vec<FrameColumn>, Summary)> {
    let plan = Plan::new(options)?;
    let groups = Groups::new("--by", (0..key.by.len()).collect(), plan.rule.classes.len());
    let rows = read_counts(counts, key, &groups)?;
    let tallied = count(&rows, key, findings);
    let notes = Outliers::find(&plan.settings, &tallied.keys, rows.score_order)
        .notes_without_rows(&tallied.keys, rows.score_order);
    let counted = Counted {
        key: key.clone(),
        inputs: vec![Input::new("data frame", InputFormat::Frame)],
        joined: Vec::new(),
        counts: tallied,
        sizes: GroupSizes::read(&plan, key)?,
        notes,
    };
    let wants = Wants { ranks: plan.settings.rank, ..Wants::default() };
    let finished = pipeline::finish(&plan, &wants, counted, groups.sorted(), None, |_| Ok(Notes::default()))?;

    let mut assigned = Assigned::default();
    finished.placement.assigner.assign(&rows, |_| Ticket::default(), &mut assigned);
    let sink = FrameSink::new(&plan.added(key), plan.prefix(), &plan.classes);
    sink.append(sink.arrays(&rows, &assigned));
    let mut columns = sink.into_columns();
    columns.push(standings(&rows, &finished));
    Ok((columns, finished.summary))
}

fn standings(rows: &RowKeys, finished: &pipeline::Finished) -> FrameColumn {
    let orders = finished.summary.key.orders();
    let by_number: BTreeMap<_, _> = finished.placement.groups.iter().zip(&finished.summary.groups).collect();
    let standing = |row: usize| {
        let group = (rows.status[row] == Status::Scored).then(|| by_number[&rows.group(row)])?;
        let holds = |standing: &Standing| orders.encode(standing.score, &standing.tie_break) == rows.key(row);
        let standings = [("top", &group.top), ("runner_up", &group.runner_up)];
        standings.into_iter().find(|(_, standing)| standing.as_ref().is_some_and(holds)).map(|(name, _)| name)
    };
    FrameColumn::new("standing", [Utf8ViewArray::from_slice(Vec::from_iter((0..rows.len()).map(standing))).boxed()])
}

fn read_counts(counts: &Frame, key: &Key, registry: &Groups) -> Result<RowKeys> {
    let texts = |name: &str| cells(counts, name, |cell| String::from_utf8(cell.text(&mut Vec::new()).to_vec()).ok());
    let integers =
        |name: &str| cells(counts, name, |cell| if let Cell::Integer(value) = cell { Some(value) } else { None });
    let key_width = 1 + key.tie_break.len();
    let groups = (0..key.by.len()).map(|index| texts(&format!("group{index}"))).collect::<Result<Vec<_>>>()?;
    let keys = (0..key_width).map(|index| integers(&format!("key{index}"))).collect::<Result<Vec<_>>>()?;
    let mut rows = RowKeys {
        width: key_width,
        score_order: key.score_order(),
        failed: integers("failed")?.into_iter().map(|failed| failed as u32).collect(),
        counts: integers("count")?.into_iter().map(i64::unsigned_abs).collect(),
        ..RowKeys::default()
    };
    for (row, status) in texts("status")?.into_iter().enumerate() {
        let status = match status.as_str() {
            SCORED => Status::Scored,
            NOT_STUDENT => Status::NotStudent,
            FILTERED => Status::Filtered,
            reason => Status::Unplaced(reason.parse()?),
        };
        let values = groups.iter().map(|values| values[row].clone());
        rows.groups.push(if status.is_student() { registry.number(values.collect())? } else { 0 });
        rows.parts.extend(keys.iter().map(|parts| parts[row]));
        rows.status.push(status);
    }
    Ok(rows)
}

/// The value of each row in a column of the counts.
fn cells<T>(counts: &Frame, name: &str, value: impl Fn(Cell<'_>) -> Option<T>) -> Result<Vec<T>> {
    guard::decode(name, "column", || {
        let found = counts.columns.iter().find(|column| column.name == name).ok_or("the counts lack it")?;
        let column = found.decode(0, counts.rows)?;
        let values: Option<_> = (0..counts.rows).map(|row| value(column.cell(row))).collect();
        Ok(values.ok_or("it has the wrong type")?)
    })
}

fn count(rows: &RowKeys, key: &Key, findings: Findings) -> Counts {
    let mut counter = Counter::for_rule(rows.width, !key.require.is_empty(), 0);
    counter.add(rows);
    let exclusions = findings.exclusions.into_iter().map(|(id, rows)| (id.replace(JOINER, "/"), rows)).collect();
    let mut totals = Totals { exclusions, ..Totals::default() };
    for row in rows.unscored_rows() {
        totals.add_unscored(rows, row, rows.count(row), || "".into());
    }
    totals.add_caught(&caught(rows, key.conditions().count()));
    for (code, count) in findings.notes {
        totals.notes.add_many(code, count, String::new);
    }

    totals.notes.add_many(NoteCode::NoId, key.id.is_empty().into(), String::new);
    let mut odd_ids = Occurrences::default();
    odd_ids.add(findings.odd_ids, String::new);
    totals.note_odd_ids(odd_ids, rows.counts.iter().sum::<u64>() - totals.not_students - totals.filtered);
    Counts {
        applicants: None,
        keys: GroupCounts::new(rows.width, vec![counter]),
        top_students: Vec::new(),
        students_before: Vec::new(),
        totals,
    }
}
