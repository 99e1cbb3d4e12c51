//! The job on files: staging its outputs, writing them, and publishing them.

use std::path::PathBuf;

use super::outputs::Outputs;
use crate::control::Stage;
use crate::error::{Code, Error, Result};
use crate::input::{self, Cohort, InputFile};
use crate::io::{Protected, Staging, Target, extension};
use crate::note::{NoteCode, Notes};
use crate::options::language::Language;
use crate::options::{Formulas, OutputFormat, RosterOrder};
use crate::output::csv::{Dialect, RecordWriter};
use crate::output::{
    Added, AnySink, Field, Layout, ListFile, ListFormat, ListOrder, ListStyle, Lists, MeritOrder, RosterFiles,
    RosterSort, Rosters, Table, check_listed, write_frequencies,
};
use crate::pipeline::{self, Destination, Finished, Plan, Reading, Results, Wants, no_students};
use crate::remedy::Remedy;
use crate::report::{Gathered, Letters};
use crate::rows::IdWork;
use crate::summary::Key;
use crate::summary::wording::{edges, places};
use crate::table::find_column;
use crate::text::{joined, printable, shell_word};

pub(super) struct FileJob<'a> {
    pub plan: &'a Plan<'a>,
    /// The inputs as the user gave them, and the files that they stand for.
    pub given: &'a [PathBuf],
    pub files: &'a [InputFile],
    pub protected: &'a Protected,
    /// The notes that arose in finding the files.
    pub notes: Notes,
    pub outputs: Outputs,
}

impl FileJob<'_> {
    /// `deliver` is called when all outputs are complete. If it fails, none is published.
    pub(super) fn run(mut self, deliver: impl FnOnce() -> Result<()>) -> Result<Finished> {
        let plan = self.plan;
        if let Some(flag) = self.outputs.first_of_students() {
            check_students(plan, flag)?;
        }
        let language = Language::new(&plan.settings.lang)?;
        // Outputs are checked before the input is opened, unless the table's format depends on it.
        let open = || pipeline::open(plan, self.files);
        let opened = self.outputs.is_like_input.then(open).transpose()?;
        if let (Some(cohort), Some(table)) = (&opened, &mut self.outputs.table) {
            table.set_extension(OutputFormat::like(&cohort.parts[0]).to_string());
        }
        let mut files = Files::stage(plan, &language, &self.outputs, self.protected, &self.notes)?;

        let finished = match pipeline::run(plan, opened.map_or_else(open, Ok)?, &mut files) {
            Err(error) if error.is(Code::NoSplit) => {
                files.staging.retain(self.outputs.rejects.as_deref());
                return files.staging.publish(None).and(Err(error));
            }
            outcome => outcome?,
        };
        let finished =
            files.gathered.finish(finished, &plan.settings, &language, files.report.as_ref(), &self.command())?;
        if let Some((target, letters)) = files.letters {
            letters.write(&target, &finished, &language, plan.settings.title())?;
        }
        if let Some(target) = &files.summary {
            target.append(finished.summary.to_json().as_bytes())?;
        }
        plan.control.check().and_then(|()| deliver())?;
        files.staging.publish(self.outputs.summary.as_deref())?;
        Ok(finished)
    }

    /// A command that gives the same result.
    fn command(&self) -> String {
        const MAX_PATHS: usize = 20;
        let paths = self.given.iter().take(MAX_PATHS).map(|path| shell_word(&path.to_string_lossy()));
        let more = (self.given.len() > MAX_PATHS).then(|| "…".to_owned());
        let rejects = self.outputs.sets_rows_aside(self.plan).then(|| "--rejects rejects.csv".to_owned());
        format!("cutline split {}", joined(paths.chain(more).chain(self.plan.settings.to_flags()).chain(rejects), " "))
    }
}

/// Refuses a run that can't give the output of this `flag` its students, in the order that is asked for.
fn check_students(plan: &Plan<'_>, flag: &str) -> Result<()> {
    let refuse = |cause: &str, remedy: Remedy| Err(Error::new(Code::BadOption, cause).with_remedy(remedy));
    match plan.settings.roster_order {
        _ if plan.settings.count.is_some() => Err(no_students(flag)),
        Some(RosterOrder::Name) if plan.settings.name.is_empty() => {
            refuse("--roster-order name needs the students' names", Remedy::new("name their column").ask("name", "COL"))
        }
        Some(RosterOrder::Draw) if plan.rule.lottery.is_none() => {
            refuse("--roster-order draw needs a lottery", Remedy::new("give its seed").ask("lottery", "SEED"))
        }
        _ => Ok(()),
    }
}

/// The staged outputs.
struct Files<'a> {
    plan: &'a Plan<'a>,
    language: &'a Language,
    outputs: &'a Outputs,
    staging: Staging<'a>,
    table: Option<Table>,
    lists: Option<ListFile>,
    letters: Option<(Target, Letters)>,
    frequencies: Option<Target>,
    report: Option<Target>,
    rejects: Option<Target>,
    summary: Option<Target>,
    notes: Notes,
    gathered: Gathered,
}

impl Destination for Files<'_> {
    fn wants(&self) -> Wants {
        Wants {
            rejects: self.outputs.sets_rows_aside(self.plan),
            ranks: self.plan.settings.rank
                && (self.table.is_some() || self.outputs.rosters.is_some() || self.lists.is_some()),
            notes: self.notes.clone(),
            outputs: self.outputs.paths().map(|path| path.display().to_string()).collect(),
        }
    }

    /// Refuses added columns that clash, and roster columns that don't exist.
    fn check(&self, cohort: &Cohort, key: &Key) -> Result<()> {
        let mut written = if self.table.is_some() { self.plan.added(key) } else { Vec::new() };
        if self.outputs.rosters.is_some() {
            written.push(Added::Reason);
            if self.roster_fields(cohort, key)?.is_empty() {
                written.extend(self.plan.added(key));
            }
        }
        let needs_a_name = match &self.lists {
            Some(_) if self.list_fields(cohort, key)?.is_empty() => Some("--lists"),
            _ => self.letters.as_ref().map(|_| "--letters"),
        };
        if let Some(flag) = needs_a_name.filter(|_| key.id.is_empty() && self.plan.settings.name.is_empty()) {
            return Err(Error::new(
                Code::MissingColumn,
                format!("{flag} needs an ID or a name to show, and has neither"),
            )
            .with_remedy(Remedy::new("name a column").ask("name", "COL")));
        }
        self.plan.check_clashes(written, cohort)
    }

    fn write(&mut self, reading: &Reading<'_>, results: Option<Results<'_>>) -> Result<Notes> {
        if let Some(results) = results {
            let held =
                [self.lists.as_ref().map(|lists| &lists.target), self.letters.as_ref().map(|(target, _)| target)];
            held.into_iter().flatten().try_for_each(|target| check_listed(target, results.groups))?;
        }
        let dialect = Dialect::of(&reading.cohort, &reading.formats, self.plan.settings.output_encoding);
        let rejects = self.write_records(self.rejects.as_ref(), dialect, |writer| write_rejects(reading, writer))?;
        let Some(results @ Results { key, groups, placement, .. }) = results else { return Ok(rejects) };
        self.gathered = Gathered::new(&self.plan.settings, results, self.report.is_some());
        let rows = self.write_rows(reading, results, dialect)?;
        let frequencies = self.write_records(self.frequencies.as_ref(), dialect, |writer| {
            write_frequencies(writer, key, groups, placement, self.plan.prefix())
        })?;
        Ok(Notes::merged([&rows, &rejects, &frequencies, &self.gathered.notes()]))
    }
}

impl<'a> Files<'a> {
    fn stage(
        plan: &'a Plan<'a>,
        language: &'a Language,
        outputs: &'a Outputs,
        protected: &'a Protected,
        notes: &Notes,
    ) -> Result<Self> {
        let format_of = |path| outputs.format.map_or_else(|| OutputFormat::of_path(path), Ok);
        let format = outputs.table.as_deref().map(format_of).transpose()?;
        let list_format = outputs.lists.as_deref().map(ListFormat::of_path).transpose()?;
        let is_page = |path: &&PathBuf| extension(path) == "html";
        if let Some(path) = outputs.letters.as_ref().filter(|path| !is_page(path)) {
            let error = Error::new(Code::BadOutput, "letters are written as .html, and that is not its extension");
            return Err(error.in_file(path).with_remedy("use .html, which a browser prints as a PDF"));
        }
        let mut staging = Staging::new(protected);
        if let Some(folder) = &outputs.rosters {
            staging.folder(folder)?;
        }
        let mut stage = |path: &Option<PathBuf>| path.as_deref().map(|path| staging.file(path)).transpose();
        let table = if outputs.table_target.is_some() { outputs.table_target.clone() } else { stage(&outputs.table)? };
        Ok(Self {
            plan,
            language,
            outputs,
            table: table.zip(format).map(|(target, format)| Table { target, format }),
            lists: stage(&outputs.lists)?.zip(list_format).map(|(target, format)| ListFile { target, format }),
            letters: stage(&outputs.letters)?.map(|target| (target, Letters::default())),
            frequencies: stage(&outputs.frequencies)?,
            report: stage(&outputs.report)?,
            rejects: stage(&outputs.rejects)?,
            summary: stage(&outputs.summary)?,
            notes: Notes::merged([notes, &outputs.misleading_names(format)]),
            gathered: Gathered::Nothing,
            staging,
        })
    }

    /// The fields that `--roster-column` names.
    fn roster_fields(&self, cohort: &Cohort, key: &Key) -> Result<Vec<Field>> {
        self.find_fields(cohort, key, &self.plan.settings.roster_column, "roster_column")
    }

    /// The fields that `--list-column` names, or else those of the rosters.
    fn list_fields(&self, cohort: &Cohort, key: &Key) -> Result<Vec<Field>> {
        match &self.plan.settings.list_column[..] {
            [] => self.roster_fields(cohort, key),
            wanted => self.find_fields(cohort, key, wanted, "list_column"),
        }
    }

    fn find_fields(&self, cohort: &Cohort, key: &Key, wanted: &[String], option: &'static str) -> Result<Vec<Field>> {
        let added = self.plan.added(key);
        let names: Vec<_> =
            cohort.names.iter().cloned().chain(added.iter().map(|added| added.name(self.plan.prefix()))).collect();
        let fields: Vec<_> =
            (0..cohort.names.len()).map(Field::Input).chain(added.into_iter().map(Field::Added)).collect();
        let find = |name: &String| find_column(&names, name, option).map(|index| fields[index]);
        wanted.iter().map(find).collect()
    }

    /// Writes everything that needs the second pass.
    fn write_rows(&mut self, reading: &Reading<'_>, results: Results<'_>, dialect: Dialect) -> Result<Notes> {
        let (plan, settings) = (self.plan, &*self.plan.settings);
        let layout = Layout {
            cohort: &reading.cohort,
            roles: &reading.roles,
            formats: &reading.formats,
            classes: &plan.classes,
            prefix: plan.prefix(),
            columns: reading.columns_in_use(),
            added: plan.added(results.key),
        };
        let mut notes = Notes::default();
        let mut columns_in_csv = Vec::new();
        let folders = if settings.roster_by.is_some() { &reading.groupings.folders } else { &reading.groupings.groups };
        let roster_order = settings.roster_order.unwrap_or_default();
        let seed = plan.rule.lottery.as_deref().unwrap_or_default();
        let order = self.outputs.first_of_students();
        let order =
            order.map(|_| ListOrder::new(roster_order, &reading.roles, seed, folders, self.language)).transpose()?;
        let mut sinks: Vec<Box<dyn AnySink>> = Vec::new();
        if let (Some(root), Some(order)) = (&self.outputs.rosters, &order) {
            let files = RosterFiles::stage(root, &folders.sorted(), &layout, &mut self.staging)?;
            for stale in RosterFiles::stale(root, &self.staging) {
                notes.add(NoteCode::StaleFiles, || printable(&stale.to_string_lossy()));
            }
            plan.check_notes(&notes)?;
            let chosen = self.roster_fields(&reading.cohort, results.key)?;
            let fields = if chosen.is_empty() { layout.fields() } else { chosen };
            columns_in_csv = fields.iter().filter_map(|field| field.input()).collect();
            let escapes = settings.formulas != Some(Formulas::Keep);
            let sort = match roster_order {
                RosterOrder::Input => RosterSort::None,
                RosterOrder::Rank => {
                    let (rows, width) = (reading.rows().0, reading.roles.key_width());
                    RosterSort::ByMerit(MeritOrder::new(&results.placement.counts, rows, width, plan.threads))
                }
                RosterOrder::Name | RosterOrder::Draw => RosterSort::in_memory(order, results.groups)?,
            };
            sinks.push(Box::new(Rosters::new(&layout, files, fields, dialect, sort, escapes)?));
        }
        if let (Some(file), Some(order)) = (&self.lists, &order) {
            let columns = Lists::columns(&layout, &self.list_fields(&reading.cohort, results.key)?, settings);
            let places = places(results.key, &plan.rule, results.groups.iter().map(|group| edges(&group.classes)));
            let style =
                ListStyle { language: self.language, title: settings.title(), decimal: dialect.decimal, places };
            sinks.push(Box::new(Lists::new(&layout, file, order, folders, columns, style)));
        }
        if let (Some((_, letters)), Some(order)) = (&self.letters, &order) {
            sinks.push(Box::new(letters.sink(reading, order)));
        }
        if let Some(table) = &self.table {
            let (rows, rejected) = reading.rows();
            // It comes first, so that the rosters can copy its rows.
            sinks.insert(0, table.sink(&layout, dialect, settings.formulas, rows - rejected)?);
            if table.format.is_text() {
                columns_in_csv.clone_from(&layout.columns);
            }
        }
        let mut sinks: Vec<&dyn AnySink> = sinks.iter().map(|sink| &**sink).collect();
        let gathering = self.gathered.sink(reading);
        sinks.extend(gathering.as_ref().map(|sink| sink as &dyn AnySink));
        Ok(Notes::merged([&notes, &pipeline::assign(reading, results, &columns_in_csv, &sinks)?]))
    }

    /// Writes a CSV file with columns of its own, if it is wanted.
    fn write_records(
        &self,
        target: Option<&Target>,
        dialect: Dialect,
        fill: impl FnOnce(&mut RecordWriter<'_>) -> Result<()>,
    ) -> Result<Notes> {
        let mut notes = Notes::default();
        if let Some(target) = target {
            let mut writer = RecordWriter::new(target, dialect.encoder, self.plan.settings.formulas, b',')?;
            fill(&mut writer)?;
            notes.add_many(NoteCode::Formula, writer.finish()?, || printable(&target.shown.to_string_lossy()));
        }
        Ok(notes)
    }
}

fn write_rejects(reading: &Reading<'_>, writer: &mut RecordWriter<'_>) -> Result<()> {
    writer.push(["file", "line", "reason", "row"])?;
    if reading.rows().1 == 0 {
        return Ok(());
    }
    let write = |batch: &input::Batch<'_>, parsed: &crate::rows::ParsedRows, (): &mut ()| {
        parsed.faults.iter().try_for_each(|&(row, fault)| {
            let error = fault.to_error(batch, row, batch.fault_location(row, fault), &reading.cohort.names);
            let column = error.column().map_or_else(String::new, |column| format!("column {column}: "));
            let (file, line, text) = batch.faulty_row(row, fault);
            writer.push([file, line.to_string(), column + error.cause(), text])
        })
    };
    reading.scan((Stage::Checking, IdWork::Skip), || (), |(), _, _, ()| Ok(()), write).map(drop)
}
