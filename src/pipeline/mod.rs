//! The one sequence of steps, for files, frames and Spark. Each step has a file, takes the results of
//! earlier ones, and returns its own.

mod assign;
pub(crate) mod columns;
pub(crate) mod count;
mod cutoffs;
pub(crate) mod duplicates;
mod fingerprints;
mod join;
mod open;
pub(crate) mod outliers;
mod plan;
mod reading;
mod remedies;
mod score_column;
mod sections;
mod students;
mod summarize;
mod top_students;

pub(crate) use assign::assign;
pub(crate) use cutoffs::{describe_classes, divide, lottery::ticket};
pub(crate) use open::open;
pub(crate) use plan::{Plan, no_students};
pub(crate) use reading::Reading;
pub(crate) use students::Students;

use self::count::{Counts, FirstPass};
use self::outliers::Outliers;
use self::sections::Sections;
use crate::engine::Placement;
use crate::error::{Code, Result};
use crate::input::Cohort;
use crate::note::{NoteCode, Notes};
use crate::rows::{Formats, IdWork};
use crate::summary::wording::Labels;
use crate::summary::{Group, Input, Key, Summary};

/// What a job wants of the pipeline.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wants {
    /// Whether bad rows are set aside, rather than stopping the run.
    pub rejects: bool,
    pub ranks: bool,
    /// For the summary to list.
    pub outputs: Vec<String>,
    /// Those that arose before the input was opened.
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
    pub notes: Notes,
}

pub(crate) struct Finished {
    pub summary: Summary,
    pub placement: Placement,
    /// How to find the top students again, if they have no IDs.
    pub labels: Labels,
}

/// Runs every step. It starts again if a file that began as UTF-8 proves to be in another encoding.
pub(crate) fn run(plan: &Plan<'_>, mut cohort: Cohort, destination: &mut impl Destination) -> Result<Finished> {
    match attempt(plan, &mut cohort, destination) {
        Err(error) if error.is(Code::BadEncoding) && cohort.guess_encodings_again()? => {
            attempt(plan, &mut cohort, destination)
        }
        outcome => outcome,
    }
}

fn attempt(plan: &Plan<'_>, cohort: &mut Cohort, destination: &mut impl Destination) -> Result<Finished> {
    let wants = destination.wants();
    join::attach(plan, cohort)?;
    let chosen = columns::choose(plan, cohort)?;
    destination.check(cohort, &chosen.key)?;
    cohort.fill_merged_cells(&chosen.roles);
    let joined = join::settle(plan, cohort, &chosen.roles)?;

    let students = students::find(plan, cohort, &chosen.roles)?;

    let mut reading = Reading::new(plan, cohort, &chosen, &students);
    let (pass, formats) =
        count_with_true_formats(&reading, wants.rejects).map_err(|error| remedies::improve(&reading, error))?;
    reading = Reading { formats, memos: pass.memos, ..reading };
    let mut counts = pass.counts;
    let repeats =
        duplicates::settle(&reading, pass.fingerprints).map_err(|error| remedies::improve(&reading, error))?;
    if let Some(memos) = repeats.memos {
        reading = Reading { memos, ..reading };
        drop(counts);
        counts = count::run(&reading, IdWork::Check, wants.rejects)?.counts;
    }

    let outliers = Outliers::find(&plan.settings, &counts.keys, chosen.roles.score_order).notes(&reading)?;
    let percentages = outliers::mixed_percentages(&reading, &counts.keys);
    let coverage = join::coverage::notes(&reading)?;
    let doubts = students.notes(&counts.totals.notes);
    let of_input = Notes::merged([&chosen.notes, &cohort.notes(&chosen.roles), &doubts, &joined.notes, &coverage]);
    let counted = Counted {
        key: chosen.key_as_read(&pass.notations, &reading.formats)?,
        inputs: cohort.describe(&reading.formats),
        joined: joined.inputs,
        counts,
        notes: Notes::merged([&of_input, &repeats.notes, &outliers, &percentages]),
    };
    finish(plan, &wants, counted, chosen.roles.groups.sorted(), Some(&reading), |results| {
        destination.write(&reading, results)
    })
}

/// Counts with the usual decimal marks and formats of dates, and again if the columns prove others.
fn count_with_true_formats(reading: &Reading<'_>, sets_aside: bool) -> Result<(FirstPass, Formats)> {
    let id_work = reading.id_work();
    let formats = match count::run(reading, id_work, sets_aside) {
        Ok(pass) => match reading.settle(&pass.notations)? {
            (formats, false) => return Ok((pass, formats)),
            (formats, true) => formats,
        },
        // A count of `1.200`, or a mark of `1,200`, may be bad only by the mark that was assumed.
        Err(error) if error.is(Code::BadCount) || error.is(Code::OutOfRange) => {
            let lenient = count::run(reading, IdWork::Check, true);
            match lenient.and_then(|pass| reading.settle(&pass.notations)) {
                Ok((formats, true)) => formats,
                _ => return Err(error),
            }
        }
        Err(error) => return Err(error),
    };
    reading.roles.forget_groups();
    let again = Reading { formats: formats.clone(), memos: Vec::new(), ..*reading };
    Ok((count::run(&again, id_work, sets_aside)?, formats))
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
    let Counted { key, inputs, joined, counts, notes } = counted;
    let drawn = cutoffs::draw(plan, &key, groups, &counts, reading, wants.ranks)?;
    let notes = Notes::merged([&wants.notes, &plan.notes, &notes, &counts.totals.notes, &drawn.notes]);
    let Counts { keys, totals, top_students, students_before } = counts;
    let (groups, labels) = top_students::name(&key, drawn.groups, &drawn.numbers, top_students, &students_before);
    let placement = Placement {
        groups: drawn.numbers,
        counts: keys,
        assigner: drawn.assigner,
        score_order: key.score_order(),
        draws: drawn.draws,
    };

    if let Err(no_split) = cutoffs::require_a_split(plan, &groups, &totals, &inputs) {
        if totals.rejected > 0 && plan.settings.fail_on.contains(&NoteCode::Rejected) {
            plan.check_notes(&notes)?;
        }
        return write(None).and(Err(no_split));
    }
    plan.check_notes(&notes)?;
    let (sections, groups) = match reading.filter(|_| !plan.settings.sections.is_empty()) {
        Some(reading) => {
            sections::plan(reading, &placement, groups).map(|(sections, groups)| (Some(sections), groups))?
        }
        None => (None, groups),
    };
    let written =
        write(Some(Results { key: &key, groups: &groups, placement: &placement, sections: sections.as_ref() }))?;
    let notes = Notes::merged([&notes, &written]);
    plan.check_notes(&notes)?;

    let summary = summarize::summarize(plan, key, inputs, groups, &totals, &notes, wants.outputs.clone());
    Ok(Finished { summary: Summary { joined, ..summary }, placement, labels })
}
