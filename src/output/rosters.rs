//! A CSV file for each class, in a folder for each group.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::csv::{Dialect, Lines, RowFormat};
use super::file_buffers::FileBuffers;
use super::lists::{ListOrder, SortKey, listed};
use super::merit_order::{MeritOrder, MeritSorter};
use super::{Added, Field, Layout, PlacedRows, Sink};
use crate::engine::{Outcome, UNPLACED, counting_sort};
use crate::error::{Code, Error, Result};
use crate::io::{Staging, Target, entries, extension, file_names};
use crate::parallel::{self, lock};
use crate::remedy::Remedy;
use crate::summary::Group;
use crate::text::thousands;

const MAX_FILES: usize = 100_000;
/// The files are dealt into so many shares. A system writes to a file on one thread at a time, so rosters in order of
/// merit are written a share beside the other.
const SHARES: usize = 2;
const MAX_SORTED_IN_MEMORY: u64 = 1_000_000;

/// The staged files: for each folder in turn, its classes or their sections, and then its unplaced students.
pub(crate) struct RosterFiles {
    targets: Vec<Target>,
    /// The first file of each folder, by the folder's number.
    first_file: Vec<usize>,
}

impl RosterFiles {
    /// `folders` has the values and number of each. One without values is `root` itself.
    pub(crate) fn stage(
        root: &Path,
        folders: &[(Vec<String>, usize)],
        layout: &Layout<'_>,
        staging: &mut Staging<'_>,
    ) -> Result<Self> {
        let names = layout.classes.rooms().map(|place| layout.classes.name_of(place));
        let mut files = file_names(&Vec::from_iter(names), &[UNPLACED]);
        files.push(UNPLACED.into());
        let count = folders.len() * files.len();
        if count > MAX_FILES {
            let cause = format!(
                "there would be {} roster files, and the limit is {}",
                thousands(count as u64),
                thousands(MAX_FILES as u64)
            );
            return Err(Error::new(Code::PastLimit, cause)
                .with_remedy(Remedy::new("make fewer folders").ask("roster_by", "COL")));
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
    pub(crate) fn stale(root: &Path, staging: &Staging<'_>) -> Vec<PathBuf> {
        let mut found: Vec<_> =
            entries(root).flat_map(|path| if path.is_dir() { entries(&path).collect() } else { vec![path] }).collect();
        found.retain(|path| extension(path) == "csv" && !staging.is_claimed(path));
        found.sort();
        found
    }
}

/// How the rows of each roster are put in order.
pub(crate) enum RosterSort<'a> {
    None,
    ByMerit(MeritOrder),
    InMemory(&'a ListOrder<'a>),
}

impl<'a> RosterSort<'a> {
    /// Refuses too many students, before any row is written.
    pub(crate) fn in_memory(order: &'a ListOrder<'a>, groups: &[Group]) -> Result<Self> {
        if listed(groups) <= MAX_SORTED_IN_MEMORY {
            return Ok(Self::InMemory(order));
        }
        let cause =
            format!("rosters in the order of name or draw take at most {} students", thousands(MAX_SORTED_IN_MEMORY));
        Err(Error::new(Code::PastLimit, cause)
            .with_remedy(Remedy::new("sort them on disk").set("roster_order", "rank")))
    }
}

pub(crate) struct Rosters<'a> {
    placed_rows: RowFormat<'a>,
    unplaced_rows: RowFormat<'a>,
    /// Within a folder, the first file of each class, and then that of the unplaced.
    class_starts: Vec<usize>,
    files: usize,
    sort: RosterSort<'a>,
    first_file: Vec<usize>,
    shares: Mutex<[Share; SHARES]>,
}

struct Share {
    buffers: FileBuffers,
    sorter: Option<MeritSorter>,
    /// The rows that are sorted in memory, each with its file.
    held: Vec<(SortKey, usize, Box<[u8]>)>,
}

impl<'a> Rosters<'a> {
    pub(crate) fn new(
        layout: &'a Layout<'a>,
        files: RosterFiles,
        fields: Vec<Field>,
        dialect: Dialect,
        sort: RosterSort<'a>,
        escapes: bool,
    ) -> Result<Self> {
        let mut with_reason = fields.clone();
        if !fields.contains(&Field::Added(Added::Reason)) {
            with_reason.push(Field::Added(Added::Reason));
        }
        let placed_rows = RowFormat::new(layout, dialect, fields, escapes)?;
        let unplaced_rows = RowFormat::new(layout, dialect, with_reason, escapes)?;
        let mut class_starts = vec![0];
        for class in 0..layout.classes.len() {
            class_starts.push(class_starts[class] + usize::from(layout.classes.section_count(class).max(1)));
        }
        let unplaced = class_starts[layout.classes.len()];
        let headers = [placed_rows.header()?, unplaced_rows.header()?];
        let share = |first: usize| {
            let targets = files.targets.iter().enumerate().skip(first).step_by(SHARES);
            let header = |file: usize| headers[usize::from(file % (unplaced + 1) == unplaced)].clone();
            let buffers = FileBuffers::new(targets.map(|(file, target)| (target.clone(), header(file))));
            let sorter = if let RosterSort::ByMerit(order) = &sort { Some(MeritSorter::new(order)) } else { None };
            Share { buffers, sorter, held: Vec::new() }
        };
        let shares = Mutex::new(std::array::from_fn(share));
        Ok(Self {
            placed_rows,
            unplaced_rows,
            class_starts,
            files: files.targets.len(),
            sort,
            first_file: files.first_file,
            shares,
        })
    }
}

/// The rows of one batch, sorted by file and then by bucket, and formatted.
#[derive(Default)]
pub(crate) struct Sorted {
    lines: Lines,
    /// Each file that has rows, and which of the lines they are.
    pieces: Vec<(usize, Range<usize>)>,
    /// Each row's bucket, if the rosters are in order of merit.
    buckets: Vec<u32>,
}

impl Rosters<'_> {
    /// Each row's file, or one past the last file for a row that is on no roster.
    fn files_of(&self, rows: &PlacedRows<'_>) -> Vec<u32> {
        let (PlacedRows { parsed, assigned, .. }, classes) = (*rows, self.class_starts.len() - 1);
        let folders = if parsed.folders.is_empty() { &parsed.keys.groups } else { &parsed.folders };
        let starts = Vec::from_iter(self.class_starts.iter().map(|&start| start as u32).chain([self.files as u32]));
        let mut files = Vec::from_iter(assigned.outcomes.iter().map(|outcome| starts[outcome.index(classes)]));
        for (file, section) in files.iter_mut().zip(&assigned.sections) {
            *file += u32::from(section.saturating_sub(1));
        }
        for (file, &folder) in files.iter_mut().zip(folders).filter(|(file, _)| **file < self.files as u32) {
            *file += self.first_file[folder as usize] as u32;
        }
        files
    }

    fn is_unplaced(&self, file: usize) -> bool {
        let unplaced = self.class_starts[self.class_starts.len() - 1];
        file % (unplaced + 1) == unplaced
    }
}

impl Sink for Rosters<'_> {
    type Prepared = Sorted;

    fn prepare(&self, rows: &PlacedRows<'_>, Sorted { lines, pieces, buckets }: &mut Sorted) -> Result<()> {
        let (mut placed, mut unplaced) = (self.placed_rows.writer(rows), self.unplaced_rows.writer(rows));
        lines.clear();
        pieces.clear();
        let (keys, files) = (&rows.parsed.keys, self.files_of(rows));
        let file_ends = match &self.sort {
            RosterSort::None | RosterSort::InMemory(_) => {
                counting_sort(files.iter().copied().zip(0..), self.files, &mut lines.rows)
            }
            RosterSort::ByMerit(order) => {
                // The unplaced stay in input order.
                let bucket = |(row, outcome): (usize, &Outcome)| match outcome {
                    Outcome::Placed(_) => order.bucket_of(keys.key(row)) as u32,
                    _ => 0,
                };
                let mut by_bucket = Vec::new();
                *buckets = rows.assigned.outcomes.iter().enumerate().map(bucket).collect();
                counting_sort(buckets.iter().copied().zip(0..), order.buckets(), &mut by_bucket);
                counting_sort(by_bucket.iter().map(|&row| (files[row], row)), self.files, &mut lines.rows)
            }
        };
        for (file, end) in file_ends.into_iter().enumerate() {
            let span = lines.ends.len()..end;
            if !span.is_empty() {
                let writer = if self.is_unplaced(file) { &mut unplaced } else { &mut placed };
                writer.write(&lines.rows[span.clone()], &mut lines.buffer, &mut lines.ends)?;
                pieces.push((file, span));
            }
        }
        Ok(())
    }

    fn commit(&self, rows: &PlacedRows<'_>, Sorted { lines, pieces, buckets }: &mut Sorted) -> Result<()> {
        let (shares, mut start) = (&mut *lock(&self.shares), 0);
        let mut through =
            |line: usize| &lines.buffer[std::mem::replace(&mut start, lines.ends[line])..lines.ends[line]];
        for (file, span) in pieces.iter().cloned() {
            let (Share { buffers, sorter, held }, within) = (&mut shares[file % SHARES], file / SHARES);
            if let RosterSort::InMemory(order) = self.sort {
                held.extend(span.map(|line| (order.key(rows, lines.rows[line]), within, through(line).into())));
                continue;
            }
            match sorter.as_mut().filter(|_| !self.is_unplaced(file)) {
                Some(sorter) => {
                    let mut end = span.start;
                    for tied in
                        lines.rows[span].chunk_by(|&one, &next| MeritOrder::are_tied(buckets[one], buckets[next]))
                    {
                        end += tied.len();
                        sorter.add(
                            buckets[tied[0]] as usize,
                            within,
                            rows.parsed.keys.key(tied[0]),
                            through(end - 1),
                        )?;
                    }
                }
                None => buffers.add(within, through(span.end - 1))?,
            }
        }
        Ok(())
    }

    fn finish(&self) -> Result<()> {
        let shares = &mut *lock(&self.shares);
        let threads = shares.iter().filter_map(|share| share.sorter.as_ref().map(MeritSorter::threads)).max();
        let finish = |Share { buffers, sorter, held }: &mut Share| {
            held.sort_by(|a, b| a.0.cmp(&b.0));
            held.iter().try_for_each(|(_, file, row)| buffers.add(*file, row))?;
            sorter.take().map_or(Ok(()), |sorter| sorter.finish(|file, bytes| buffers.add(file, bytes)))?;
            buffers.flush()
        };
        parallel::map(threads.unwrap_or(1), shares.iter_mut().collect(), finish).map(drop)
    }
}
