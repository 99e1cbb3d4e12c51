//! The files of one cohort as a single table, and passes over it.

use std::ops::Range;
use std::sync::OnceLock;

use super::batch::Buffers;
use super::csv::Cutter;
use super::{Batch, Chunk, Hints, Location, Origin, Part, Source, Spool};
use crate::control::{Control, Stage};
use crate::error::{Code, Error, Result};
use crate::parallel;
use crate::summary::Input;
use crate::text::{fold_name, quoted};

/// Small enough that a block, its index and its output stay in a core's cache; large enough that handing blocks round is cheap.
const BLOCK_SIZE: usize = 256 << 10;

pub(crate) struct Cohort {
    pub parts: Vec<Part>,
    /// The first part's named columns, then the unnamed ones that any part has after its own, then the `key=value` folders.
    pub names: Vec<String>,
    pub unnamed: Range<usize>,
    pub block_size: usize,
    /// Known once a pass has gone through: CSV must be read to find where its rows end.
    chunks: OnceLock<Vec<Chunk>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub stage: Stage,
    pub threads: usize,
    pub control: &'a Control,
}

#[derive(Default)]
struct Piece<T> {
    index: usize,
    chunk: Chunk,
    is_read: bool,
    buffers: Buffers,
    product: T,
}

impl Cohort {
    pub(crate) fn open(locations: &[Location], hints: &Hints, control: &Control) -> Result<Self> {
        let mut spool = Spool::new(control);
        let parts =
            locations.iter().map(|location| control.check().and_then(|()| Part::open(location, hints, &mut spool)));
        Self::of_parts(parts.collect::<Result<_>>()?)
    }

    #[cfg(feature = "polars")]
    pub(crate) fn of_frame(frame: &polars::frame::DataFrame) -> Result<Self> {
        let (frame, header) = super::arrow::Frame::new(frame)?;
        Self::of_parts(vec![Part::new("data frame".into(), Source::Frame(frame), header)])
    }

    fn of_parts(mut parts: Vec<Part>) -> Result<Self> {
        let first = &parts[0];
        let mut names = first.header.names[..first.header.named].to_vec();
        let most_unnamed = parts.iter().map(|part| part.header.names.len() - part.header.named).max().unwrap_or(0);
        let unnamed = names.len()..names.len() + most_unnamed;
        names.resize(unnamed.end, String::new());
        names.extend(own_partitions(first).map(|(key, _)| key.clone()));

        let first_name = first.name.clone();
        for part in &mut parts {
            part.origins = match_columns(part, &names, &unnamed).map_err(|difference| {
                Error::new(Code::PartsDiffer, format!("{difference} {first_name}"))
                    .in_file(&part.name)
                    .with_hint("give every part of the cohort the same columns, in any order")
            })?;
        }
        #[cfg(feature = "polars")]
        super::arrow::check_same_types(&parts, &names)?;
        Ok(Self { parts, names, unnamed, block_size: BLOCK_SIZE, chunks: OnceLock::new() })
    }

    pub(crate) fn describe(&self) -> Vec<Input> {
        self.parts.iter().map(Part::describe).collect()
    }

    /// Looks through the CSV files that were taken for UTF-8 from their start alone. Returns whether any turned out not to be.
    pub(crate) fn reconsider_encodings(&mut self) -> Result<bool> {
        let mut changed = false;
        for part in &mut self.parts {
            if let Source::Csv(file) = &mut part.source {
                changed |= file.reconsider_encoding()?;
            }
        }
        self.chunks.take();
        Ok(changed)
    }

    /// Reads every batch. Workers see the batches side by side, and leave a product of each; `commit` sees them in order.
    pub(crate) fn scan<T, W>(
        &self,
        pass: Pass<'_>,
        new_worker: impl Fn() -> W + Sync,
        mut commit: impl FnMut(&Batch<'_>, &mut T) -> Result<()> + Send,
    ) -> Result<()>
    where
        T: Default + Send,
        W: FnMut(&Batch<'_>, &mut T) -> Result<()>,
    {
        let total = self.parts.iter().map(size).sum();
        let mut chunks = Chunks { cohort: self, found: Vec::new(), next_part: 0, cutter: None, fetched: 0 };
        let mut done = 0;
        pass.control.report(pass.stage, 0, total)?;
        let outcome = parallel::in_order(
            pass.threads.min(1 + total as usize / self.block_size),
            |piece| chunks.fetch(piece),
            || {
                let mut worker = new_worker();
                move |piece: &mut Piece<T>| {
                    piece.buffers.load(&self.parts[piece.chunk.part], &piece.chunk, piece.is_read)?;
                    self.visit(piece, &mut worker)?;
                    // A writer may have decoded every column, and seldom looks at one while it waits to commit.
                    if pass.stage == Stage::Writing {
                        piece.buffers.release();
                    }
                    Ok(())
                }
            },
            |piece| {
                self.visit(piece, &mut commit)?;
                piece.buffers.finish()?;
                done += piece.chunk.bytes;
                pass.control.report(pass.stage, done.clamp(1, total.max(1)), total)
            },
        );
        // A change explains whatever else went wrong.
        self.parts.iter().filter_map(Part::store).try_for_each(|store| store.check_unchanged())?;
        outcome?;
        self.chunks.get_or_init(|| chunks.found);
        pass.control.report(pass.stage, total, total)
    }

    fn visit<T>(&self, piece: &mut Piece<T>, visit: &mut impl FnMut(&Batch<'_>, &mut T) -> Result<()>) -> Result<()> {
        let batch = Batch {
            index: piece.index,
            chunk: &piece.chunk,
            part: &self.parts[piece.chunk.part],
            buffers: &piece.buffers,
            failure: OnceLock::new(),
        };
        let outcome = visit(&batch, &mut piece.product);
        batch.check().and(outcome)
    }
}

/// Hands out the chunks in order, finding them on the first pass.
struct Chunks<'a> {
    cohort: &'a Cohort,
    found: Vec<Chunk>,
    next_part: usize,
    cutter: Option<Cutter<'a>>,
    fetched: usize,
}

impl Chunks<'_> {
    fn fetch<T>(&mut self, piece: &mut Piece<T>) -> Result<bool> {
        piece.is_read = false;
        let known = self.cohort.chunks.get();
        while known.is_none() && self.found.len() == self.fetched {
            if let Some(cutter) = &mut self.cutter
                && let Some(chunk) = cutter.cut(&mut piece.buffers.block, self.cohort.block_size)?
            {
                self.found.push(Chunk { part: self.next_part - 1, ..chunk });
                piece.is_read = true;
                break;
            }
            let Some(part) = self.cohort.parts.get(self.next_part) else { break };
            self.cutter = part.csv().map(Cutter::new).transpose()?;
            self.found.extend(fixed_chunks(part).iter().map(|chunk| Chunk { part: self.next_part, ..*chunk }));
            self.next_part += 1;
        }
        let Some(&chunk) = known.unwrap_or(&self.found).get(self.fetched) else { return Ok(false) };
        (piece.index, piece.chunk) = (self.fetched, chunk);
        self.fetched += 1;
        Ok(true)
    }
}

/// The chunks that are known without reading the rows.
fn fixed_chunks(part: &Part) -> &[Chunk] {
    match &part.source {
        Source::Csv(_) => &[],
        #[cfg(feature = "polars")]
        Source::Parquet(file) => &file.chunks,
        #[cfg(feature = "polars")]
        Source::Frame(frame) => &frame.chunks,
        #[cfg(feature = "workbook")]
        Source::Sheet(sheet) => &sheet.chunks,
    }
}

fn size(part: &Part) -> u64 {
    part.csv().map_or_else(|| fixed_chunks(part).iter().map(|chunk| chunk.bytes).sum(), |file| file.store.len)
}

/// The folders' keys that the file doesn't have as columns itself.
fn own_partitions(part: &Part) -> impl Iterator<Item = &(String, String)> {
    part.partitions.iter().filter(|(key, _)| !part.header.names.contains(key))
}

/// Where `part` has each of the cohort's columns, or how it differs.
fn match_columns(part: &Part, names: &[String], unnamed: &Range<usize>) -> Result<Vec<Origin>, String> {
    let header = &part.header;
    let fields = header.names[..header.named].iter().enumerate().map(|(field, name)| (name, Origin::Field(field)));
    let constants = own_partitions(part).map(|(key, value)| (key, Origin::Constant(value.clone())));
    // Reversed, so that columns in the same order are each found, and removed, at the end.
    let mut unused: Vec<_> = fields.chain(constants).collect();
    unused.reverse();
    let mut origins = Vec::with_capacity(names.len());
    for (column, name) in names.iter().enumerate() {
        if unnamed.contains(&column) {
            let field = header.named + column - unnamed.start;
            origins.push(if field < header.names.len() {
                Origin::Field(field)
            } else {
                Origin::Constant(String::new())
            });
            continue;
        }
        let found = unused
            .iter()
            .rposition(|(own, _)| *own == name)
            .or_else(|| unused.iter().rposition(|(own, _)| fold_name(own) == fold_name(name)));
        origins.push(unused.remove(found.ok_or_else(|| format!("it lacks the column {} of", quoted(name)))?).1);
    }
    match unused.last() {
        Some((extra, _)) => Err(format!("its column {} is not in", quoted(extra))),
        None => Ok(origins),
    }
}
