//! The one sequence of steps, for files, frames and Spark. Each step has a file, takes the results of
//! earlier ones, and returns its own.

mod annotated;
mod assign;
mod census;
pub(crate) mod columns;
pub(crate) mod count;
mod cutoffs;
pub(crate) mod duplicates;
mod fingerprints;
mod join;
mod observer;
mod open;
pub(crate) mod outliers;
mod percentages;
mod pivot;
mod plan;
mod read;
mod reading;
mod remedies;
mod sections;
mod students;
mod summarize;
mod top_students;

pub(crate) use annotated::{AddedColumns, lacks_column, placed_twice};
pub(crate) use assign::assign;
pub(crate) use cutoffs::{GroupSizes, describe_classes, divide, lottery::ticket};
pub(crate) use observer::Observer;
pub(crate) use open::open;
#[cfg(feature = "cli")]
pub(crate) use plan::DEFAULT_PREFIX;
pub(crate) use plan::{Plan, no_students};
pub(crate) use read::read;
pub(crate) use reading::Reading;
pub(crate) use students::Students;

use self::count::Counts;
use self::outliers::Outliers;
use self::sections::Sections;
use crate::engine::Placement;
use crate::error::Result;
use crate::input::Cohort;
use crate::note::{NoteCode, Notes};
use crate::summary::wording::Labels;
use crate::summary::{Group, Input, Key, Summary};

/// What a job wants of the pipeline.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wants {
    /// Whether bad rows are set aside, rather than stopping the run.
    pub rejects: bool,
    pub ranks: bool,
    /// The paths of the outputs, for the summary to list.
    pub outputs: Vec<String>,
    /// The notes that arose before the input was opened.
    pub notes: Notes,
}

/// Where a job's results go.
pub(crate) trait Destination {
    fn wants(&self) -> Wants;

    /// May refuse the chosen columns, before any row is read.
    fn check(&self, cohort: &Cohort, key: &Key) -> Result<()>;

    /// Writes all but the summary, and returns the notes that this gave rise to. There are no `results` if no split exists.
    fn write(&mut self, reading: &Reading<'_>, results: Option<Results<'_>>) -> Result<Notes>;
}

/// What there is to write.
#[derive(Clone, Copy)]
pub(crate) struct Results<'a> {
    pub key: &'a Key,
    pub groups: &'a [Group],
    pub placement: &'a Placement,
    pub sections: Option<&'a Sections>,
}

/// A cohort whose counts are final.
pub(crate) struct Counted {
    pub key: Key,
    pub inputs: Vec<Input>,
    pub joined: Vec<Input>,
    pub counts: Counts,
    pub sizes: Option<GroupSizes>,
    pub notes: Notes,
}

pub(crate) struct Finished {
    pub summary: Summary,
    pub placement: Placement,
    /// How to find the top students again, if they have no IDs.
    pub labels: Labels,
    /// The summary's notes, with the places that they name.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub notes: Notes,
}

/// Runs every step.
pub(crate) fn run(plan: &Plan<'_>, cohort: Cohort, destination: &mut impl Destination) -> Result<Finished> {
    let wants = destination.wants();
    let (reading, counted) =
        count(plan, cohort, destination, &wants).map_err(|error| error.complete(&plan.settings.used()))?;
    let groups = reading.groupings.groups.sorted();
    finish(plan, &wants, counted, groups, Some(&reading), |results| destination.write(&reading, results))
}

/// Reads the cohort with its joined files, and counts it.
fn count<'a>(
    plan: &'a Plan<'a>,
    cohort: Cohort,
    destination: &impl Destination,
    wants: &Wants,
) -> Result<(Reading<'a>, Counted)> {
    let (mut key, mut of_columns) = (Key::default(), Notes::default());
    let (mut joined, mut sizes) = (join::Found::default(), None);
    let choose = |cohort: &mut Cohort| {
        join::match_ids(plan, cohort)?;
        let chosen = columns::choose(plan, cohort)?;
        destination.check(cohort, &chosen.key)?;
        // The table of sizes may be a pipe, which can be read only once.
        if sizes.is_none() {
            sizes = GroupSizes::read(plan, &chosen.key)?;
        }
        cohort.fill_merged_cells(&chosen.roles);
        joined = join::find_students(plan, cohort, &chosen.roles)?;
        (key, of_columns) = (chosen.key, chosen.notes);
        Ok(chosen.roles)
    };
    let (reading, counts) =
        read(plan, join::load(plan, pivot::cohort(plan, cohort)?)?, choose, |reading, observed| {
            reading.students.doubt(&reading.cohort, &reading.roles).map_or(Ok(()), Err)?;
            count::run(reading, observed, wants.rejects).map_err(|error| remedies::improve(reading, error))
        })?;

    let Reading { cohort, roles, formats, .. } = &reading;
    let notes = Notes::merged([
        &of_columns,
        &cohort.notes(roles),
        &reading.students.notes(&counts.totals.notes),
        &joined.notes,
        &join::wrong_names::notes(&reading)?,
        &join::kept::notes(&reading)?,
        &reading.repeats.notes,
        &Outliers::find(&plan.settings, &counts.keys, roles.score_order).notes(&reading)?,
        &percentages::notes(&reading, &counts.keys)?,
    ]);
    let key = columns::key_as_read(key, roles, &reading.notations, formats)?;
    let counted = Counted { key, inputs: cohort.describe(formats), joined: joined.inputs, counts, sizes, notes };
    Ok((reading, counted))
}

/// The steps after counting. Spark counts by itself, and joins here without a `reading`. `groups` has the values and number of each, in order.
pub(crate) fn finish(
    plan: &Plan<'_>,
    wants: &Wants,
    counted: Counted,
    groups: Vec<(Vec<String>, usize)>,
    reading: Option<&Reading<'_>>,
    write: impl FnOnce(Option<Results<'_>>) -> Result<Notes>,
) -> Result<Finished> {
    let Counted { key, inputs, joined, counts, sizes, notes } = counted;
    let drawn = cutoffs::draw(plan, &key, groups, &counts, sizes, reading, wants.ranks)?;
    let notes = Notes::merged([&wants.notes, &plan.notes, &notes, &counts.totals.notes, &drawn.notes]);
    let Counts { keys, applicants, mut totals, top_students, students_before } = counts;
    let (mut groups, mut labels) =
        top_students::name(&key, drawn.groups, &drawn.numbers, top_students, &students_before, reading)?;
    let mut placement = Placement {
        applicants,
        census: None,
        groups: drawn.numbers,
        counts: keys,
        assigner: drawn.assigner,
        score_order: key.score_order(),
        draws: drawn.draws,
    };

    if let Some(reading) = reading {
        census::fill_in_classes(reading, &mut totals, &mut placement, &mut groups, &mut labels)?;
    }
    let notes = Notes::merged([&notes, &cutoffs::notes::on_classes(plan, &groups, &drawn.held_back)]);

    if let Err(no_split) = cutoffs::require_a_split(plan, &groups, &totals, &inputs) {
        if totals.rejected > 0 && plan.settings.fail_on.contains(&NoteCode::Rejected) {
            plan.check_notes(&notes)?;
        }
        return write(None).and(Err(no_split));
    }
    let dealt = reading.filter(|_| !plan.settings.sections.is_empty());
    let (sections, of_sections) =
        dealt.map(|reading| sections::plan(reading, &placement, &mut groups)).transpose()?.unzip();
    let notes = Notes::merged([&notes, &of_sections.unwrap_or_default()]);
    plan.check_notes(&notes)?;
    let written =
        write(Some(Results { key: &key, groups: &groups, placement: &placement, sections: sections.as_ref() }))?;
    let notes = Notes::merged([&notes, &written]);
    plan.check_notes(&notes)?;

    let summary = summarize::summarize(plan, key, inputs, groups, &totals, &notes, wants.outputs.clone());
    Ok(Finished { summary: Summary { joined, ..summary }, placement, labels, notes })
}
