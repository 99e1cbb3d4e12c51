//! The parts of one cohort as a single table.

use std::ops::Range;
use std::sync::OnceLock;

use super::{Chunk, Joined, Origin, Part};
use crate::error::{Code, Error, Location, Result};
use crate::note::Notes;
use crate::rows::{ColumnRoles, Formats};
use crate::summary::{Input, InputFormat};
use crate::text::{fold_name, quoted};

pub(crate) struct Cohort {
    pub parts: Vec<Part>,
    /// The first part's named columns, then the unnamed ones that any part has after its own, then the `key=value` folders.
    pub names: Vec<String>,
    pub unnamed: Range<usize>,
    /// Where `@file` and `@sheet` are, if they were added.
    pub origin_columns: Vec<usize>,
    pub joined: Joined,
    /// Each with its part. They are known once a pass has gone through, since CSV must be read to find where its rows end.
    pub(super) chunks: OnceLock<Vec<(usize, Chunk)>>,
}

impl Cohort {
    pub(crate) fn new(mut parts: Vec<Part>) -> Result<Self> {
        let first = &parts[0];
        let mut names = first.header().names[..first.header().named].to_vec();
        let max_unnamed = parts.iter().map(|part| part.header().names.len() - part.header().named).max().unwrap_or(0);
        let unnamed = names.len()..names.len() + max_unnamed;
        names.resize(unnamed.end, String::new());
        names.extend(own_partitions(first).map(|(key, _)| key.clone()));

        let first_name = Location { file: Some(first.name.clone()), sheet: first.sheet.clone(), ..Location::default() };
        for part in &mut parts {
            part.origins = match_columns(part, &names, &unnamed).map_err(|difference| {
                Error::new(Code::PartsDiffer, format!("{difference} {first_name}"))
                    .in_file(&part.name)
                    .in_sheet(part.sheet.clone())
                    .with_remedy("give every part of the cohort the same columns, in any order")
            })?;
        }
        #[cfg(feature = "parquet")]
        super::parquet::reconcile(&mut parts, &names)?;
        Ok(Self {
            parts,
            names,
            unnamed,
            origin_columns: Vec::new(),
            joined: Joined::default(),
            chunks: OnceLock::new(),
        })
    }

    /// The summary's entry for each part.
    pub(crate) fn describe(&self, formats: &Formats) -> Vec<Input> {
        let describe = |(index, part): (usize, &Part)| Input {
            decimal: (part.format == InputFormat::Csv).then(|| formats.of_score(index)),
            ..part.source.describe()
        };
        self.parts.iter().enumerate().map(describe).collect()
    }

    /// What a user should know about how the parts were read.
    pub(crate) fn notes(&self, roles: &ColumnRoles) -> Notes {
        let mut notes = Notes::default();
        self.parts
            .iter()
            .for_each(|part| part.source.add_notes(&part.used_fields(roles), &|line| part.location(line), &mut notes));
        notes
    }

    /// See [`Source::fill_merged_cells`](super::Source::fill_merged_cells).
    pub(crate) fn fill_merged_cells(&mut self, roles: &ColumnRoles) {
        for part in &mut self.parts {
            let fields = part.used_fields(roles);
            part.source.fill_merged_cells(&fields);
        }
    }

    /// See [`Source::guess_encoding_again`](super::Source::guess_encoding_again). Returns whether any part changed.
    pub(crate) fn guess_encodings_again(&mut self) -> Result<bool> {
        self.chunks.take();
        self.parts.iter_mut().try_fold(false, |changed, part| Ok(part.source.guess_encoding_again()? || changed))
    }
}

/// The folders' keys that the file doesn't have as columns itself.
fn own_partitions(part: &Part) -> impl Iterator<Item = &(String, String)> {
    part.partitions.iter().filter(|(key, _)| !part.header().names.contains(key))
}

/// Where `part` has each of the cohort's columns, or how it differs.
fn match_columns(part: &Part, names: &[String], unnamed: &Range<usize>) -> Result<Vec<Origin>, String> {
    let header = part.header();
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
