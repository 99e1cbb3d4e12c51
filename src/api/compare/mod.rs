//! Who moved between two annotated tables.
//!
//! The rows of both are dealt into partitions on disk by a hash of the ID, and the partitions are matched side by side.
//! The changes are then sorted into the order in which they are shown.

mod changes;
mod comparison;
mod matching;
mod reading;

use std::path::PathBuf;

pub use self::comparison::{Change, ChangeKind, ComparedTable, Comparison};

use crate::error::Result;
use crate::input::discover;
use crate::io::Staging;
use crate::note::Notes;
use crate::options::{Options, OutputFormat};
use crate::output::Table;
use crate::pipeline::Plan;

/// Reads two annotated tables, and tells who changed class or section, who is new and who is gone.
///
/// The tables may be in any formats, and are never held in memory.
///
/// ```
/// use cutline::{Compare, Options, Size, Split};
///
/// # let out = tempfile::tempdir()?;
/// let (old, new) = (out.path().join("old.csv"), out.path().join("new.csv"));
/// let seats = |seats| Options::new().sizes([Size::Seats(seats)]).tie_break("maths");
/// Split::new(["data/cohort.csv"]).options(seats(40)).output(&old).run()?;
/// Split::new(["data/cohort.csv"]).options(seats(60)).output(&new).run()?;
///
/// let comparison = Compare::new(old, new).run()?;
///
/// assert!(comparison.changed_class > 0);
/// assert!(comparison.changes.iter().all(|change| change.after.as_deref() == Some("special")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Compare {
    /// The old one and the new one.
    tables: [PathBuf; 2],
    options: Options,
    output: Option<PathBuf>,
}

impl Compare {
    /// A job on two tables. Each is a file, a folder of its parts, or `-` for standard input.
    pub fn new(old: impl Into<PathBuf>, new: impl Into<PathBuf>) -> Self {
        Self { tables: [old.into(), new.into()], options: Options::default(), output: None }
    }

    /// Sets the [`id`](Options::id), the [`name`](Options::name) and the [`prefix`](Options::prefix) of both tables, how
    /// they are read, and how the job runs. The options of the rule play no part.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Writes every change as the ID columns, any name, `before` and `after`, in the format of the path's extension.
    /// `-` is standard output.
    pub fn output(self, path: impl Into<PathBuf>) -> Self {
        Self { output: Some(path.into()), ..self }
    }

    /// Runs the job.
    pub fn run(&self) -> Result<Comparison> {
        let plan = Plan::new(&self.options)?;
        let (old_files, old_notes) = discover(&self.tables[..1])?;
        let (new_files, new_notes) = discover(&self.tables[1..])?;
        let protected = plan.protected(&self.tables, &[&old_files[..], &new_files].concat());
        let mut staging = Staging::new(&protected);
        let stage = |path| Ok(Table { format: OutputFormat::of_path(path)?, target: staging.file(path)? });
        let output = self.output.as_deref().map(stage).transpose()?;

        let [old, new] =
            [(0, &old_files), (1, &new_files)].map(|(side, files)| reading::open(&plan, &self.tables[side], files));
        let (tables, matcher) = reading::read_both(&plan, [old?, new?])?;
        let matched = matcher.finish(&plan, &tables)?;
        let notes = Notes::merged([&old_notes, &new_notes, &tables[0].notes(), &tables[1].notes(), &matched.notes]);
        plan.check_notes(&notes)?;

        let [changed_class, changed_section, new, gone] = matched.changes.counts();
        let name_heading = tables.iter().rev().find_map(reading::AnnotatedTable::name_heading);
        let headings = Vec::from_iter(tables[1].id_names().into_iter().chain(name_heading.clone()));
        let mut changes = matched.changes.finish(&plan, output.as_ref(), &headings)?;
        if name_heading.is_some() {
            for change in &mut changes {
                change.name = change.id.pop();
            }
        }
        plan.control.check()?;
        staging.publish(None)?;
        let describe = |side: usize| ComparedTable {
            path: self.tables[side].display().to_string(),
            id: tables[side].id_names(),
            students: matched.unchanged + changed_class + changed_section + [gone, new][side],
            without_id: tables[side].without_id,
        };
        Ok(Comparison {
            before: describe(0),
            after: describe(1),
            unchanged: matched.unchanged,
            changed_class,
            changed_section,
            new,
            gone,
            changes,
            notes: notes.to_vec(&plan.settings.used()),
        })
    }
}
