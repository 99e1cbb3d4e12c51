//! The parts of one cohort as a single table.

use std::collections::HashMap;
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
    /// The named columns, then the unnamed ones that any part has after those, then the `key=value` folders.
    pub names: Vec<String>,
    pub unnamed: Range<usize>,
    /// Where `@file` and `@sheet` are, if they were added.
    pub origin_columns: Vec<usize>,
    pub joined: Joined,
    /// Each chunk with its part. They are known once a pass has gone through, since CSV must be read to find where its rows end.
    pub(super) chunks: OnceLock<Vec<(usize, Chunk)>>,
}

impl Cohort {
    /// Fails unless all parts have the same columns.
    pub(crate) fn new(parts: Vec<Part>) -> Result<Self> {
        Self::with_columns_of(parts, 1)
    }

    /// With the columns of every part. One that a part lacks is empty there, so see [`require`](Self::require).
    pub(crate) fn united(parts: Vec<Part>) -> Result<Self> {
        let all = parts.len();
        Self::with_columns_of(parts, all)
    }

    /// The first `leading` parts give the columns.
    fn with_columns_of(mut parts: Vec<Part>, leading: usize) -> Result<Self> {
        let mut names = Vec::new();
        for part in &parts[..leading] {
            add_lacking(&mut names, named_fields(part));
        }
        let named = names.len();
        for part in parts[..leading].iter().filter(|part| !part.partitions.is_empty()) {
            add_lacking(&mut names, named_fields(part).chain(folder_columns(part).map(|(key, _)| key)));
        }
        let max_unnamed = parts.iter().map(|part| part.header().names.len() - part.header().named).max().unwrap_or(0);
        let unnamed = named..named + max_unnamed;
        names.splice(named..named, vec![String::new(); max_unnamed]);

        let first = place_of(&parts[0]);
        for part in &mut parts {
            part.origins = match_columns(part, &names, &unnamed, leading > 1)
                .map_err(|difference| differs(part, &difference, &first))?;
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

    /// Fails if any part of a [`united`](Self::united) table lacks one of the `columns`.
    pub(crate) fn require(&self, columns: impl IntoIterator<Item = usize>) -> Result<()> {
        for column in columns.into_iter().filter(|column| !self.unnamed.contains(column)) {
            let name = &self.names[column];
            let has_it = |part: &&Part| {
                part.field(column).is_some() || folder_columns(part).any(|(key, _)| fold_name(key) == fold_name(name))
            };
            if let Some(lacking) = self.parts.iter().find(|part| !has_it(part))
                && let Some(having) = self.parts.iter().find(has_it)
            {
                return Err(differs(lacking, &lacks(name), &place_of(having)));
            }
        }
        Ok(())
    }

    /// The summary's entry for each part.
    pub(crate) fn describe(&self, formats: &Formats) -> Vec<Input> {
        if let Some(pivoted) = self.pivoted() {
            return pivoted.inputs.clone();
        }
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

fn named_fields(part: &Part) -> impl Iterator<Item = &String> {
    part.header().names[..part.header().named].iter()
}

/// The folders' keys that the file doesn't have as columns itself.
fn folder_columns(part: &Part) -> impl Iterator<Item = &(String, String)> {
    part.partitions.iter().filter(|(key, _)| !part.header().names.contains(key))
}

/// Makes `names` have each of the `wanted` ones, as often as it is wanted.
fn add_lacking<'a>(names: &mut Vec<String>, wanted: impl Iterator<Item = &'a String>) {
    let mut unused = HashMap::<_, usize>::new();
    for name in &*names {
        *unused.entry(fold_name(name)).or_default() += 1;
    }
    for name in wanted {
        match unused.get_mut(&fold_name(name)) {
            Some(count @ 1..) => *count -= 1,
            _ => names.push(name.clone()),
        }
    }
}

fn place_of(part: &Part) -> Location {
    Location { file: Some(part.name.clone()), sheet: part.sheet.clone(), ..Location::default() }
}

fn lacks(name: &str) -> String {
    format!("it lacks the column {} of", quoted(name))
}

fn differs(part: &Part, difference: &str, other: &Location) -> Error {
    Error::new(Code::PartsDiffer, format!("{difference} {other}"))
        .at(place_of(part))
        .with_remedy("give every part of the cohort the same columns, in any order")
}

/// Where `part` has each of the cohort's columns, or how it differs.
fn match_columns(part: &Part, names: &[String], unnamed: &Range<usize>, may_lack: bool) -> Result<Vec<Origin>, String> {
    let header = part.header();
    let fields = named_fields(part).enumerate().map(|(field, name)| (name, Origin::Field(field)));
    let constants = folder_columns(part).map(|(key, value)| (key, Origin::Constant(value.clone())));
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
            .rposition(|(other, _)| *other == name)
            .or_else(|| unused.iter().rposition(|(other, _)| fold_name(other) == fold_name(name)));
        origins.push(match found {
            Some(found) => unused.remove(found).1,
            None if may_lack => Origin::Constant(String::new()),
            None => return Err(lacks(name)),
        });
    }
    match unused.last() {
        Some((extra, _)) => Err(format!("its column {} is not in", quoted(extra))),
        None => Ok(origins),
    }
}
