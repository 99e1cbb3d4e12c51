//! Merged cells below the header, and the rows that they give their value to.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::grid::{Area, Grid};
use super::record::Record;
use crate::error::Result;
use crate::input::UsedFields;
use crate::io::Store;
use crate::rows::Cell;
use crate::rows::number::is_number_text;

#[derive(Default)]
pub(super) struct Merges {
    /// The areas that hold something, each with the record of its first cell.
    areas: Vec<(Area, Vec<u8>)>,
    /// For a column, the indexes of the areas that start in it, from the top.
    starting_in: BTreeMap<usize, Vec<usize>>,
    /// For a group's column, the indexes of all the areas that cover it.
    over_group: HashMap<usize, Vec<usize>>,
    /// The columns whose texts nearly all differ, as names do.
    name_fields: Vec<usize>,
    fields: UsedFields,
}

impl Merges {
    pub(super) fn read(grid: &Grid, copy: &Store, header_end: u64) -> Result<Self> {
        let below = grid.merges.iter().filter(|area| u64::from(area.top) > header_end);
        let mut by_first_cell: HashMap<_, _> = below.map(|area| ((area.top, area.left), *area)).collect();
        let mut merges = Self::default();
        if by_first_cell.is_empty() {
            return Ok(merges);
        }
        grid.each_record(copy, |record| {
            if let Some(area) = by_first_cell.remove(&(record.line, record.column.into())) {
                let mut bytes = Vec::new();
                record.encode(&mut bytes);
                merges.areas.push((area, bytes));
            }
            !by_first_cell.is_empty()
        })?;
        merges.areas.sort_by_key(|(area, _)| area.top);
        for (index, (area, _)) in merges.areas.iter().enumerate() {
            merges.starting_in.entry(area.left).or_default().push(index);
        }

        let rows = grid.sample(copy, header_end + 1)?;
        let holds_names = |&field: &usize| {
            let texts = rows.iter().map(|row| row.cell(field)).filter(|text| !text.is_empty() && !is_number_text(text));
            let texts: Vec<_> = texts.collect();
            texts.len() * 2 > rows.len() && HashSet::<_>::from_iter(&texts).len() * 10 >= texts.len() * 9
        };
        merges.name_fields = (0..grid.width).filter(holds_names).collect();
        Ok(merges)
    }

    /// Makes the merged groups and numbers among `fields` reach the rows that they cover.
    pub(super) fn spread(&mut self, fields: &UsedFields) {
        self.fields = fields.clone();
        for &field in &fields.groups {
            let covers = |&index: &usize| (self.areas[index].0.left..=self.areas[index].0.right).contains(&field);
            self.over_group.insert(field, (0..self.areas.len()).filter(covers).collect());
        }
    }

    /// What reaches a cell that is empty itself. `is_filled` tells which fields of its row are not.
    pub(super) fn value(&self, line: u32, field: usize, is_filled: impl Fn(usize) -> bool) -> Option<Cell<'_>> {
        if let Some(areas) = self.over_group.get(&field) {
            return Some(self.covering(areas, line)?.cell);
        }
        if !self.fields.numeric.contains(&field) {
            return None;
        }
        self.merged_down(line, field).filter(|_| !self.continues_student(line, is_filled)).map(|record| record.cell)
    }

    /// Whether a row is the lower part of a student who is drawn over several, and so must not get the mark again.
    fn continues_student(&self, line: u32, is_filled: impl Fn(usize) -> bool) -> bool {
        let UsedFields { id, numeric, groups, .. } = &self.fields;
        let is_merged = |field: usize| !is_filled(field) && self.merged_down(line, field).is_some();
        if id.iter().any(|&field| is_filled(field)) {
            return false;
        }
        if id.iter().any(|&field| is_merged(field)) {
            return true;
        }
        let labels = self.starting_in.keys().filter(|field| !numeric.contains(field) && !groups.contains(field));
        match labels.filter(|&&field| is_merged(field)).count() {
            0 => false,
            // One merged label is a team's if the row has a name of its own, and otherwise the student's.
            1 => !self.name_fields.iter().any(|&field| is_filled(field)),
            _ => true,
        }
    }

    /// The line from which a cell gets its value, if it is merged with those above.
    pub(super) fn top_line(&self, line: u32, field: usize) -> Option<u32> {
        Some(self.merged_down(line, field)?.line)
    }

    /// The first cell of the area that starts in `field` and covers `line`.
    fn merged_down(&self, line: u32, field: usize) -> Option<Record<'_>> {
        self.covering(self.starting_in.get(&field)?, line)
    }

    fn covering(&self, areas: &[usize], line: u32) -> Option<Record<'_>> {
        let started = areas.partition_point(|&index| self.areas[index].0.top <= line);
        let (area, record) = &self.areas[*areas[..started].last()?];
        Record::decode(record).filter(|_| line <= area.bottom)
    }
}
