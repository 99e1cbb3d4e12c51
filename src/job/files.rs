//! The file job from end to end: which outputs are written, in what order, and when they are published.

use std::path::{Path, PathBuf};

use super::columns;
use super::decision::Decision;
use super::place::{judge_again, place};
use super::plan::{Plan, no_students};
use super::survey::Survey;
use crate::control::Stage;
use crate::error::Result;
use crate::input::{Batch, Cohort, Location};
use crate::note::NoteCode;
use crate::output::report::{self, Borderline};
use crate::output::{
    Added, Dialect, Field, FormulaFinder, Formulas, Layout, List, OutputFormat, Protected, RosterFiles, Rosters, Sink,
    Staging, Table, Target, write_frequencies,
};
use crate::rows::{Judge, Purpose, Verdicts};
use crate::summary::Key;
use crate::text::{joined, printable, shell_word};

/// The outputs that were asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Outputs {
    pub table: Option<PathBuf>,
    pub format: Option<OutputFormat>,
    /// Whether the table takes the input's format, and its path that extension.
    pub is_like_input: bool,
    pub rosters: Option<PathBuf>,
    pub frequencies: Option<PathBuf>,
    pub report: Option<PathBuf>,
    pub rejects: Option<PathBuf>,
    pub summary: Option<PathBuf>,
}

pub(super) struct FileJob<'a> {
    pub plan: &'a Plan<'a>,
    /// The inputs as the user gave them, and the files that they stand for.
    pub given: &'a [PathBuf],
    pub locations: &'a [Location],
    pub protected: &'a Protected,
    pub outputs: Outputs,
}

/// A counted cohort, and how its CSV is spelled.
struct Counted<'a> {
    cohort: &'a Cohort,
    survey: &'a Survey,
    dialect: Dialect,
}

impl FileJob<'_> {
    pub(super) fn run(mut self) -> Result<Decision> {
        let (plan, settings) = (self.plan, self.plan.settings);
        if settings.count.is_some() && self.outputs.rosters.is_some() {
            return Err(no_students("--rosters"));
        }
        let mut opened = None;
        if self.outputs.is_like_input {
            let format =
                OutputFormat::like(&opened.insert(Cohort::open(self.locations, &plan.hints, &plan.control)?).parts[0]);
            self.outputs.table = self.outputs.table.take().map(|path| path.with_extension(format.to_string()));
        }
        let outputs = &self.outputs;
        let format = outputs
            .table
            .as_deref()
            .map(|path| outputs.format.map_or_else(|| OutputFormat::of_path(path), Ok))
            .transpose()?;
        let mut staging = Staging::new(self.protected);
        outputs.rosters.iter().try_for_each(|folder| staging.folder(folder))?;
        let mut stage = |path: &Option<PathBuf>| path.as_deref().map(|path| staging.file(path)).transpose();
        let table = stage(&outputs.table)?.zip(format).map(|(target, format)| Table { target, format });
        let (frequencies, page) = (stage(&outputs.frequencies)?, stage(&outputs.report)?);
        let (rejects, summary_file) = (stage(&outputs.rejects)?, stage(&outputs.summary)?);

        let mut cohort = opened.map_or_else(|| Cohort::open(self.locations, &plan.hints, &plan.control), Ok)?;
        let mut survey =
            Survey::take(plan, &mut cohort, rejects.is_some(), |cohort, key| self.check_columns(cohort, key))?;
        let ranks = settings.rank && (table.is_some() || outputs.rosters.is_some());
        let mut decision =
            Decision::reach(plan, &survey.key, &survey.criteria.groups, &mut survey.census, cohort.describe(), ranks)?;
        let counted = Counted {
            cohort: &cohort,
            survey: &survey,
            dialect: Dialect::of(&cohort.parts[0], settings.output_encoding),
        };

        let mut listed_formulas = Vec::new();
        let mut write_list = |target: &Target, fill: &mut dyn FnMut(&mut List<'_>) -> Result<()>| {
            let mut list = List::new(target, counted.dialect.lists_need_bom(), settings.formulas)?;
            fill(&mut list)?;
            list.finish().map(|rows| listed_formulas.push((target.shown.clone(), rows)))
        };
        let no_split = decision.require_a_split();
        if no_split.is_ok() || settings.fail_on.contains(&NoteCode::Rejected) && survey.census.rejected > 0 {
            decision.notes.fail_on(&settings.fail_on)?;
        }
        rejects.iter().try_for_each(|target| write_list(target, &mut |list| self.list_rejects(&counted, list)))?;
        if let Err(error) = no_split {
            staging.retain(outputs.rejects.as_deref());
            return staging.publish(None).and(Err(error));
        }

        let borderline = page
            .as_ref()
            .map(|_| Borderline::new(&decision.groups, settings.count.is_none().then_some(&survey.criteria.id)));
        self.write_rows(&counted, &mut decision, table.as_ref(), borderline.as_ref(), &mut staging)?;
        frequencies.iter().try_for_each(|target| {
            write_list(target, &mut |list| write_frequencies(list, &decision.summary, &decision.groups, plan.prefix()))
        })?;
        for (path, rows) in listed_formulas {
            decision.notes.add_many(NoteCode::Formula, rows, || printable(&path.to_string_lossy()));
        }
        decision.close_notes(plan)?;
        decision.summary.outputs = outputs.paths().map(|path| path.display().to_string()).collect();
        if let Some((target, borderline)) = page.zip(borderline) {
            report::write(&target, &decision.summary, &decision.groups, &borderline, &self.command())?;
        }
        if let Some(target) = summary_file {
            target.append(decision.summary.to_json().as_bytes())?;
        }
        plan.control.check()?;
        staging.publish(outputs.summary.as_deref())?;
        Ok(decision)
    }

    /// Refuses, before the rows are read, added columns that clash and roster columns that don't exist.
    fn check_columns(&self, cohort: &Cohort, key: &Key) -> Result<()> {
        let mut written = if self.outputs.table.is_some() { self.plan.added(key) } else { Vec::new() };
        if self.outputs.rosters.is_some() {
            written.push(Added::Reason);
            if self.plan.settings.roster_column.is_empty() {
                written.extend(self.plan.added(key));
            }
            self.chosen_roster_fields(cohort, key)?;
        }
        self.plan.check_clashes(written, cohort)
    }

    fn chosen_roster_fields(&self, cohort: &Cohort, key: &Key) -> Result<Vec<Field>> {
        let added = self.plan.added(key);
        let names: Vec<_> =
            cohort.names.iter().cloned().chain(added.iter().map(|added| added.name(self.plan.prefix()))).collect();
        let field = |index: usize| {
            index.checked_sub(cohort.names.len()).map_or(Field::Input(index), |index| Field::Added(added[index]))
        };
        self.plan
            .settings
            .roster_column
            .iter()
            .map(|name| columns::find(&names, name, "--roster-column").map(field))
            .collect()
    }

    /// Writes everything that needs the second pass.
    fn write_rows(
        &self,
        counted: &Counted<'_>,
        decision: &mut Decision,
        table: Option<&Table>,
        borderline: Option<&Borderline<'_>>,
        staging: &mut Staging<'_>,
    ) -> Result<()> {
        let (plan, settings, Counted { cohort, survey, dialect }) = (self.plan, self.plan.settings, counted);
        let unused = cohort.unnamed.start + survey.census.unnamed_in_use..cohort.unnamed.end;
        let layout = Layout {
            cohort,
            criteria: &survey.criteria,
            classes: &plan.rule.classes,
            prefix: plan.prefix(),
            columns: (0..cohort.names.len()).filter(|column| !unused.contains(column)).collect(),
            added: self.plan.added(&survey.key),
        };
        let mut sinks = Vec::new();
        let mut columns_in_csv = Vec::new();
        if let Some(root) = &self.outputs.rosters {
            let folders = if settings.roster_by.is_some() { &survey.criteria.folders } else { &survey.criteria.groups };
            let files = RosterFiles::stage(root, &folders.sorted(), layout.classes, staging)?;
            for stranger in RosterFiles::strangers(root, staging) {
                decision.notes.add(NoteCode::StaleFiles, || printable(&stranger.to_string_lossy()));
            }
            decision.notes.fail_on(&settings.fail_on)?;
            let fields = if settings.roster_column.is_empty() {
                layout.fields()
            } else {
                self.chosen_roster_fields(cohort, &survey.key)?
            };
            columns_in_csv = fields.iter().filter_map(|field| field.input()).collect();
            let (order, escapes) =
                (settings.roster_order.unwrap_or_default(), settings.formulas != Some(Formulas::Keep));
            sinks.push(Box::new(Rosters::new(&layout, files, fields, dialect.clone(), order, escapes)?) as Box<dyn Sink>);
        }
        if let Some(table) = table {
            let rows = survey.census.known.iter().map(|known| known.rows as u64).sum::<u64>() - survey.census.rejected;
            sinks.push(table.sink(&layout, dialect.clone(), settings.formulas, rows)?);
            if table.format.is_text() {
                columns_in_csv.clone_from(&layout.columns);
            }
        }
        let borderline =
            borderline.filter(|borderline| borderline.needs_rows()).map(|borderline| borderline as &dyn Sink);
        let sinks: Vec<_> = sinks.iter().map(|sink| &**sink).chain(borderline).collect();
        if !sinks.is_empty() {
            let notes = place(plan, cohort, survey, decision, &FormulaFinder::new(columns_in_csv), &sinks)?;
            decision.notes.extend(notes);
        }
        Ok(())
    }

    fn list_rejects(&self, Counted { cohort, survey, .. }: &Counted<'_>, list: &mut List<'_>) -> Result<()> {
        list.push(["file", "line", "reason", "row"])?;
        if survey.census.rejected == 0 {
            return Ok(());
        }
        let new_worker = || {
            let mut judge = Judge::new(&survey.criteria, Purpose::Place);
            move |batch: &Batch<'_>, verdicts: &mut Verdicts| judge_again(&mut judge, survey, batch, verdicts)
        };
        cohort.scan(self.plan.pass(Stage::Checking), new_worker, |batch, verdicts| {
            verdicts.faults.iter().try_for_each(|&(row, fault)| {
                let error = fault.to_error(batch, row, batch.place(row), &cohort.names);
                let reason = error
                    .column()
                    .map_or_else(|| error.cause().to_owned(), |column| format!("column {column}: {}", error.cause()));
                list.push([batch.part.name.clone(), batch.line(row).to_string(), reason, batch.row_text(row)])
            })
        })
    }

    /// A command that gives the same result.
    fn command(&self) -> String {
        const MOST_PATHS: usize = 20;
        let paths = self.given.iter().take(MOST_PATHS).map(|path| shell_word(&path.to_string_lossy()));
        let more = (self.given.len() > MOST_PATHS).then(|| "…".to_owned());
        let rejects = self.outputs.rejects.as_ref().map(|_| "--rejects rejects.csv".to_owned());
        format!("cutline split {}", joined(paths.chain(more).chain(self.plan.settings.to_flags()).chain(rejects), " "))
    }
}

impl Outputs {
    fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.table, &self.rosters, &self.frequencies, &self.report, &self.rejects, &self.summary]
            .into_iter()
            .filter_map(Option::as_deref)
    }
}
