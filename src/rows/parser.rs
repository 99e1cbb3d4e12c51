//! Parsing a batch of rows, a column at a time.

use super::column_parser::ColumnParser;
use super::text_cache::TextCache;
use super::wishes::{WishParser, apply_given};
use super::{BatchMemo, Cells, ColumnRoles, Fault, Flaw, Groupings, ParsedRows, Role, Test, ids};
use crate::engine::date::DateFormat;
use crate::engine::key::{ABSENT, Order};
use crate::engine::{Candidates, Given, NoScore, Reason, Score, Status};
use crate::error::Result;
use crate::native::vectorized;
use crate::options::DecimalMark;

/// How much a pass needs to know of IDs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IdWork {
    /// Check each ID, and hash it to find repeats.
    Hash,
    Check,
    /// Skip the IDs, unless the memo says that one changes its row's status.
    Skip,
}

/// What is known of a batch's rows from outside their cells.
pub(crate) struct Known<'a> {
    /// The rows that are not students, in order.
    pub not_students: &'a [usize],
    /// The rows that lost to another with the same ID.
    pub superseded: &'a [u32],
    /// Each row's place in the kept table. Empty if there is no such table.
    pub earlier: &'a [Option<Given>],
    pub memo: Option<&'a BatchMemo>,
}

/// One thread's parser.
pub(crate) struct RowParser<'a> {
    roles: &'a ColumnRoles,
    groupings: &'a Groupings,
    id_work: IdWork,
    groups: TextCache,
    folders: TextCache,
    strata: TextCache,
    /// The texts that each condition has met.
    known_texts: Vec<TextCache>,
    wishes: WishParser,
    /// The values of each numeric column in billionths, and [`ABSENT`] where there is none.
    values: Vec<Vec<i64>>,
}

impl<'a> RowParser<'a> {
    pub(crate) fn new(roles: &'a ColumnRoles, groupings: &'a Groupings, id_work: IdWork) -> Self {
        let values = vec![Vec::new(); roles.numeric.len()];
        Self {
            roles,
            groupings,
            id_work,
            groups: TextCache::default(),
            folders: TextCache::default(),
            strata: TextCache::default(),
            known_texts: roles.tests.iter().map(|_| TextCache::default()).collect(),
            wishes: WishParser::default(),
            values,
        }
    }

    /// `notation_of` gives the decimal mark and the format of dates to assume for a column.
    pub(crate) fn parse(
        &mut self,
        cells: &impl Cells,
        notation_of: impl Fn(usize) -> (DecimalMark, Option<DateFormat>),
        Known { not_students, superseded, earlier, memo }: Known<'_>,
        parsed: &mut ParsedRows,
    ) -> Result<()> {
        let roles = self.roles;
        parsed.reset(cells.len(), roles);
        // A pass that counts also takes notes on the conditions' columns, and so must read them.
        let known = memo.and_then(|memo| memo.failures.as_ref()).filter(|_| self.id_work == IdWork::Skip);
        match known {
            Some(failures) => failures.restore(&mut parsed.keys.failed),
            None => self.test_filters(cells, &notation_of, parsed),
        }
        leave_out_filtered(roles, parsed);
        if self.id_work != IdWork::Skip || memo.is_none_or(|memo| memo.ids_matter) {
            ids::identify(cells, roles, self.id_work, parsed);
        }
        reject_wrong_field_counts(cells, parsed);
        set_aside(not_students, parsed);
        if roles.filters > 0 {
            parsed.drop_faults_of_rows_set_aside();
        }
        let is_due = |role: Role| role != Role::Filter && (role != Role::Requirement || known.is_none());
        for (index, &numeric) in roles.numeric.iter().enumerate().filter(|(_, numeric)| is_due(numeric.role)) {
            let (before, own) = self.values.split_at_mut(index);
            match roles.numeric[..index].iter().position(|score| numeric.repeats(score)) {
                Some(score) => own[0].clone_from(&before[score]),
                None => {
                    ColumnParser::new(roles, numeric, notation_of(numeric.column), parsed).parse(cells, &mut own[0])
                }
            }
        }
        let known_choices = memo.and_then(|memo| memo.choices.as_deref()).filter(|_| self.id_work == IdWork::Skip);
        self.wishes.parse(cells, roles, earlier, known_choices, parsed);
        if roles.finds_summary_rows {
            let bad_rows = parsed.faults.iter().map(|&(row, _)| row);
            set_aside(&Vec::from_iter(bad_rows.filter(|&row| ids::repeats_header(cells, row, roles))), parsed);
        }
        self.make_keys(parsed);
        for &row in superseded {
            parsed.keys.status[row as usize] = Status::Unplaced(Reason::Duplicate);
        }
        if roles.has_requirements() {
            self.require(cells, known.is_some(), parsed);
        }
        apply_given(parsed);
        parsed.faults.sort_by_key(|&(row, _)| row);
        parsed.faults.dedup_by_key(|&mut (row, _)| row);
        parsed.evidence.sort_by_key(|&(row, ..)| row);
        parsed.above_maximum.sort_unstable();
        parsed.rounded.sort_unstable();
        parsed.rounded.dedup();
        match memo.and_then(|memo| memo.groups.as_ref()) {
            Some(known) => known.restore(&mut parsed.keys.groups),
            None => self.groupings.groups.number_rows(
                cells,
                &parsed.keys.status,
                &mut self.groups,
                &mut parsed.keys.groups,
            )?,
        }
        self.groupings.strata.number_rows(cells, &parsed.keys.status, &mut self.strata, &mut parsed.strata)?;
        self.groupings.folders.number_rows(cells, &parsed.keys.status, &mut self.folders, &mut parsed.folders)
    }

    /// Whether each row fails a filter, for the checks that come before any pass.
    pub(crate) fn filtered(
        roles: &ColumnRoles,
        cells: &impl Cells,
        notation_of: impl Fn(usize) -> (DecimalMark, Option<DateFormat>),
    ) -> Vec<bool> {
        let mut parsed = ParsedRows::default();
        parsed.reset(cells.len(), roles);
        RowParser::new(roles, &Groupings::default(), IdWork::Skip).test_filters(cells, notation_of, &mut parsed);
        leave_out_filtered(roles, &mut parsed);
        parsed.keys.status.iter().map(|&status| status == Status::Filtered).collect()
    }

    /// Marks the rows that fail a filter. A bad cell in a filter's column matters only if the row fails no other.
    fn test_filters(
        &mut self,
        cells: &impl Cells,
        notation_of: impl Fn(usize) -> (DecimalMark, Option<DateFormat>),
        parsed: &mut ParsedRows,
    ) {
        let mut faults = Vec::new();
        for (index, test) in self.roles.tests[..self.roles.filters].iter().enumerate() {
            if let Test::Between(numeric, ..) = *test {
                let (numeric, values) = (self.roles.numeric[numeric], &mut self.values[numeric]);
                ColumnParser::new(self.roles, numeric, notation_of(numeric.column), parsed).parse(cells, values);
            }
            self.test(index, cells, parsed);
            for (row, fault) in parsed.faults.drain(..) {
                parsed.keys.status[row] = Status::Scored;
                parsed.keys.failed[row] &= !(1 << index);
                faults.push((row, fault));
            }
        }
        faults.into_iter().for_each(|(row, fault)| parsed.reject(row, fault));
    }

    fn require(&mut self, cells: &impl Cells, is_tested: bool, parsed: &mut ParsedRows) {
        let near_filters = parsed.near_matches.len();
        if !is_tested {
            (self.roles.filters..self.roles.tests.len()).for_each(|index| self.test(index, cells, parsed));
        }
        // Requirements are only of those who have a score.
        let of_filters = self.roles.filter_bits();
        for (failed, status) in parsed.keys.failed.iter_mut().zip(&parsed.keys.status) {
            *failed &= if matches!(status, Status::Scored) { u32::MAX } else { of_filters };
        }
        let near = parsed.near_matches.split_off(near_filters);
        parsed.near_matches.extend(near.into_iter().filter(|&(row, _)| parsed.keys.status[row] == Status::Scored));
    }

    /// Marks the rows that fail one condition. Its column is parsed already, unless it is compared as text.
    fn test(&mut self, index: usize, cells: &impl Cells, parsed: &mut ParsedRows) {
        let failed = &mut parsed.keys.failed;
        match &self.roles.tests[index] {
            Test::Text(test) => {
                test.apply(cells, 1 << index, failed, &mut parsed.near_matches, &mut self.known_texts[index])
            }
            &Test::Between(numeric, lowest, highest) => {
                for (failed, &value) in failed.iter_mut().zip(&self.values[numeric]) {
                    *failed |= u32::from((value < lowest) | (value > highest)) << index;
                }
            }
        }
    }

    fn make_keys(&mut self, parsed: &mut ParsedRows) {
        let (roles, width) = (self.roles, parsed.keys.width);
        let mut next_part = 1;
        for (numeric, values) in roles.numeric.iter().zip(&self.values) {
            match numeric.role {
                Role::Score | Role::Filter | Role::Requirement => {}
                Role::Count => take_counts(numeric.column, values, parsed),
                Role::TieBreak(order) => {
                    let keys = parsed.keys.parts.chunks_exact_mut(width);
                    keys.zip(values).for_each(|(key, &value)| key[next_part] = order.flip(value));
                    next_part += 1;
                }
            }
        }
        // A joined file may give no numbers.
        if self.values.is_empty() {
            return;
        }
        if !roles.recipe.is_identity() {
            self.add_up(parsed);
        }
        let scores = &mut self.values[0];
        if vectorized(
            #[inline(always)]
            || scores.contains(&ABSENT),
        ) {
            for (status, &score) in parsed.keys.status.iter_mut().zip(&*scores) {
                let is_absent = (score == ABSENT) & matches!(status, Status::Scored);
                *status = std::hint::select_unpredictable(is_absent, Status::Unplaced(Reason::Absent), *status);
            }
        }
        if width == 1 && roles.score_order == Order::Descending {
            std::mem::swap(&mut parsed.keys.parts, scores);
        } else {
            let keys = parsed.keys.parts.chunks_exact_mut(width);
            keys.zip(&*scores).for_each(|(key, &score)| key[0] = roles.score_order.flip(score));
        }
    }

    /// Replaces the values of the first score column by the scores.
    fn add_up(&mut self, parsed: &mut ParsedRows) {
        let recipe = &self.roles.recipe;
        let columns = Vec::from_iter(self.values[..self.roles.score_columns().count()].iter().map(Vec::as_slice));
        let marks_of = |row: usize| columns.iter().map(move |values| values[row]);
        let (mut marks, mut candidates) = (Vec::new(), Candidates::new());
        let drops_parts = recipe.drops_parts();
        let mut scores = vec![ABSENT; parsed.keys.len()];
        for (row, score) in scores.iter_mut().enumerate() {
            if !matches!(parsed.keys.status[row], Status::Scored) {
                continue;
            }
            let outcome = if drops_parts {
                marks.clear();
                marks.extend(marks_of(row));
                let has_marks = recipe.drop_worst(&mut marks, &mut candidates);
                // All the marks that they have may have been dropped, to make room for core parts that they lack.
                recipe.score(marks.iter().copied()).map_err(|why| match why {
                    NoScore::Unplaced(_) if has_marks => NoScore::Unplaced(Reason::Incomplete),
                    why => why,
                })
            } else {
                recipe.score(marks_of(row))
            };
            match outcome {
                Ok((total, lacks_part)) => {
                    *score = total.billionths();
                    if lacks_part && recipe.counts_absence_as_zero() {
                        parsed.partial_totals.push(row);
                    }
                }
                Err(NoScore::Unplaced(reason)) => parsed.keys.status[row] = Status::Unplaced(reason),
                Err(NoScore::OutOfRange) => parsed.reject(row, Fault::TotalOutOfRange),
            }
        }
        self.values[0] = scores;
    }
}

fn leave_out_filtered(roles: &ColumnRoles, parsed: &mut ParsedRows) {
    let of_filters = roles.filter_bits();
    if of_filters != 0 {
        for (status, &failed) in parsed.keys.status.iter_mut().zip(&parsed.keys.failed) {
            *status = std::hint::select_unpredictable(failed & of_filters != 0, Status::Filtered, *status);
        }
    }
}

fn set_aside(not_students: &[usize], parsed: &mut ParsedRows) {
    if !not_students.is_empty() {
        not_students.iter().for_each(|&row| parsed.keys.status[row] = Status::NotStudent);
        parsed.drop_faults_of_rows_set_aside();
    }
}

fn take_counts(column: usize, values: &[i64], parsed: &mut ParsedRows) {
    for (row, &value) in values.iter().enumerate() {
        let count = Score::from_billionths(value).to_whole().and_then(|whole| u64::try_from(whole).ok());
        // Only students' rows have a value, so any other counts as one row.
        parsed.keys.counts.push(count.unwrap_or(1));
        if count.is_none() && parsed.keys.status[row] == Status::Scored {
            parsed.reject_cell(row, column, Flaw::Count);
        }
    }
}

/// A summary row may be short; any other row must fit the header.
fn reject_wrong_field_counts(cells: &impl Cells, parsed: &mut ParsedRows) {
    // Shifted fields explain a missing ID better than the other way round, so these faults go first.
    let earlier = std::mem::take(&mut parsed.faults);
    for &count in cells.wrong_field_counts() {
        if parsed.keys.status[count.row] != Status::NotStudent || count.fields > count.expected {
            parsed.reject(count.row, Fault::FieldCount(count));
        }
    }
    parsed.faults.extend(earlier);
}
