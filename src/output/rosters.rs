//! A CSV file for each class, in a folder for each group.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::csv_rows::CsvRows;
use super::sorter::Sorter;
use super::{Added, Dialect, Field, Layout, Outcome, Piece, Placed, Sink, Staging, Target, file_names};
use crate::error::{Code, Error, Result};
use crate::input::Batch;
use crate::named::named_enum;
use crate::parallel::lock;
use crate::placement::UNPLACED;
use crate::text::thousands;

const MOST_FILES: usize = 100_000;
/// Rows wait in memory until there are this many bytes for each file, within the bounds below. Only then is a file opened, so one is open at a time.
const WAITING_PER_FILE: usize = 16 << 10;
const WAITING: (usize, usize) = (512 << 10, 24 << 20);

named_enum! {
    /// The order of the students in a roster.
    #[derive(Default)]
    pub enum RosterOrder {
        /// As in the input.
        #[default]
        Input = "input",
        /// Best first, and ties as in the input.
        Rank = "rank",
    }
}

/// The staged files: for each folder in turn, its classes and then its unplaced students.
pub(crate) struct RosterFiles {
    targets: Vec<Target>,
    /// The first file of each folder, by the folder's number in the verdicts.
    first_file: Vec<usize>,
}

impl RosterFiles {
    /// `folders` has the values and number of each. One without values is `root` itself.
    pub(crate) fn stage(
        root: &Path,
        folders: &[(Vec<String>, usize)],
        classes: &[String],
        staging: &mut Staging<'_>,
    ) -> Result<Self> {
        let mut files = file_names(classes, &[UNPLACED]);
        files.push(UNPLACED.into());
        let count = folders.len() * files.len();
        if count > MOST_FILES {
            let cause = format!(
                "there would be {} roster files, and the limit is {}",
                thousands(count as u64),
                thousands(MOST_FILES as u64)
            );
            return Err(Error::new(Code::PastLimit, cause).with_hint("make fewer folders with --roster-by"));
        }
        let names = file_names(&folders.iter().map(|(values, _)| values.join(" - ")).collect::<Vec<_>>(), &[]);
        let mut staged = Self {
            targets: Vec::new(),
            first_file: vec![0; folders.iter().map(|(_, number)| number + 1).max().unwrap_or(0)],
        };
        for ((values, number), name) in folders.iter().zip(names) {
            let folder = if values.is_empty() { root.to_owned() } else { root.join(name) };
            staged.first_file[*number] = staged.targets.len();
            for file in &files {
                staged.targets.push(staging.file(&folder.join(format!("{file}.csv")))?);
            }
        }
        Ok(staged)
    }

    /// The CSV files in `root` and its folders that this run won't write.
    pub(crate) fn strangers(root: &Path, staging: &Staging<'_>) -> Vec<PathBuf> {
        let entries = |folder: &Path| {
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect::<Vec<_>>()
        };
        let mut found: Vec<_> = entries(root)
            .into_iter()
            .flat_map(|path| if path.is_dir() { entries(&path) } else { vec![path] })
            .collect();
        found.retain(|path| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) && !staging.is_claimed(path)
        });
        found.sort();
        found
    }
}

pub(crate) struct Rosters<'a> {
    placed_rows: CsvRows<'a>,
    unplaced_rows: CsvRows<'a>,
    classes: usize,
    first_file: Vec<usize>,
    state: Mutex<(Buffers, Option<Sorter>)>,
}

impl<'a> Rosters<'a> {
    pub(crate) fn new(
        layout: &'a Layout<'a>,
        files: RosterFiles,
        fields: Vec<Field>,
        dialect: Dialect,
        order: RosterOrder,
        escapes: bool,
    ) -> Result<Self> {
        let mut with_reason = fields.clone();
        if !fields.contains(&Field::Added(Added::Reason)) {
            with_reason.push(Field::Added(Added::Reason));
        }
        let placed_rows = CsvRows::new(layout, dialect.clone(), fields, escapes)?;
        let unplaced_rows = CsvRows::new(layout, dialect, with_reason, escapes)?;
        let classes = layout.classes.len();
        let headers = [placed_rows.header()?, unplaced_rows.header()?];
        let waiting = (0..files.targets.len())
            .map(|file| headers[usize::from(file % (classes + 1) == classes)].clone())
            .collect();
        let limit = (files.targets.len() * WAITING_PER_FILE).clamp(WAITING.0, WAITING.1);
        let buffers = Buffers { targets: files.targets, waiting, size: 0, limit };
        let sorter = (order == RosterOrder::Rank).then(|| Sorter::new(layout.criteria.key_width()));
        Ok(Self {
            placed_rows,
            unplaced_rows,
            classes,
            first_file: files.first_file,
            state: Mutex::new((buffers, sorter)),
        })
    }
}

impl Sink for Rosters<'_> {
    fn prepare(&self, batch: &Batch<'_>, placed: &Placed, piece: &mut Piece) -> Result<()> {
        let (mut placed_rows, mut unplaced_rows) =
            (self.placed_rows.of(batch, placed), self.unplaced_rows.of(batch, placed));
        for (row, outcome) in placed.outcomes.iter().enumerate() {
            let rows = match outcome {
                Outcome::Placed(_) => &mut placed_rows,
                Outcome::Unplaced(_) => &mut unplaced_rows,
                Outcome::NotStudent | Outcome::Rejected => continue,
            };
            let start = piece.bytes.len();
            rows.push(row, &mut piece.bytes)?;
            self.placed_rows.dialect.finish(&mut piece.bytes, start)?;
            piece.mark(row);
        }
        Ok(())
    }

    fn commit(&self, _: &Batch<'_>, placed: &Placed, piece: &Piece) -> Result<()> {
        let (buffers, sorter) = &mut *lock(&self.state);
        let verdicts = &placed.verdicts;
        for (row, bytes) in piece.stretches() {
            let first_file =
                self.first_file[verdicts.folders.get(row).map_or(verdicts.group(row), |&folder| folder as usize)];
            match (placed.outcomes[row], &mut *sorter) {
                (Outcome::Placed(class), Some(sorter)) => {
                    sorter.add(first_file + usize::from(class), verdicts.key(row), bytes)?
                }
                (Outcome::Placed(class), None) => buffers.add(first_file + usize::from(class), bytes)?,
                _ => buffers.add(first_file + self.classes, bytes)?,
            }
        }
        Ok(())
    }

    fn finish(&self) -> Result<()> {
        let (buffers, sorter) = &mut *lock(&self.state);
        if let Some(sorter) = sorter.take() {
            sorter.finish(|file, bytes| buffers.add(file, bytes))?;
        }
        buffers.flush()
    }
}

struct Buffers {
    targets: Vec<Target>,
    waiting: Vec<Vec<u8>>,
    size: usize,
    limit: usize,
}

impl Buffers {
    #[inline]
    fn add(&mut self, file: usize, bytes: &[u8]) -> Result<()> {
        self.waiting[file].extend_from_slice(bytes);
        self.size += bytes.len();
        if self.size >= self.limit { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        self.size = 0;
        let fair_share = 4 * self.limit / self.targets.len().max(1);
        for (target, waiting) in self.targets.iter().zip(&mut self.waiting).filter(|(_, waiting)| !waiting.is_empty()) {
            target.append(waiting)?;
            waiting.clear();
            // Input that is sorted by group fills each buffer in turn.
            waiting.shrink_to(fair_share);
        }
        Ok(())
    }
}
