//! Sorting records by an external merge sort.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::ops::Range;
use std::sync::Arc;

use super::StoreReader;
use crate::error::{Error, Result};

const RUN_SIZE: usize = 16 << 20;
const BUFFER_SIZE: usize = 64 << 10;

/// A record is the row's length, its sort key and the row. The sort key is the file's number and
/// the student's key, encoded so that comparing bytes puts the best first.
pub(crate) struct Sorter {
    key_size: usize,
    run_size: usize,
    records: Vec<u8>,
    /// The start of each record's sort key, as a number, and the record's offset.
    index: Vec<(u32, u64, u32)>,
    spill: Option<Arc<File>>,
    runs: Vec<Range<u64>>,
}

impl Sorter {
    pub(crate) fn new(key_width: usize) -> Self {
        Self {
            key_size: 4 + 8 * key_width,
            run_size: RUN_SIZE,
            records: Vec::new(),
            index: Vec::new(),
            spill: None,
            runs: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, file: usize, key: &[i64], row: &[u8]) -> Result<()> {
        let descending = |part: i64| i64::MAX.abs_diff(part);
        self.index.push((file as u32, descending(key[0]), self.records.len() as u32));
        self.records.extend((row.len() as u32).to_be_bytes());
        self.records.extend((file as u32).to_be_bytes());
        key.iter().for_each(|&part| self.records.extend(descending(part).to_be_bytes()));
        self.records.extend_from_slice(row);
        if self.records.len() >= self.run_size { self.spill().map_err(Error::in_temporary_file) } else { Ok(()) }
    }

    /// Gives each row with its file's number, in order. Equal keys stay in the order in which they came.
    pub(crate) fn finish(mut self, mut emit: impl FnMut(usize, &[u8]) -> Result<()>) -> Result<()> {
        let row_start = 4 + self.key_size;
        let Some(file) = self.spill.clone() else {
            return self.sorted().try_for_each(|record| emit(number(&record[4..]), &record[row_start..]));
        };
        self.spill().map_err(Error::in_temporary_file)?;
        let reader = |run: &Range<u64>| {
            BufReader::with_capacity(BUFFER_SIZE, StoreReader::new(Arc::clone(&file), run.start, run.end - run.start))
        };
        let mut runs: Vec<_> = self.runs.iter().map(reader).collect();
        let mut next = |run: usize, mut key: Vec<u8>, mut row: Vec<u8>| -> io::Result<_> {
            let mut length = [0; 4];
            if io::BufRead::fill_buf(&mut runs[run])?.is_empty() {
                return Ok(None);
            }
            runs[run].read_exact(&mut length)?;
            key.resize(self.key_size, 0);
            row.resize(number(&length), 0);
            runs[run].read_exact(&mut key)?;
            runs[run].read_exact(&mut row)?;
            Ok(Some(Reverse((key, run, row))))
        };
        let mut heads = BinaryHeap::new();
        for run in 0..self.runs.len() {
            heads.extend(next(run, Vec::new(), Vec::new()).map_err(Error::in_temporary_file)?);
        }
        while let Some(Reverse((key, run, row))) = heads.pop() {
            emit(number(&key), &row)?;
            heads.extend(next(run, key, row).map_err(Error::in_temporary_file)?);
        }
        Ok(())
    }

    fn sorted(&mut self) -> impl Iterator<Item = &[u8]> {
        let (records, key_size) = (&self.records, self.key_size);
        let tie_breaks = |offset: u32| &records[offset as usize + 16..][..key_size - 12];
        match key_size {
            12 => self.index.sort_unstable(),
            _ => self.index.sort_unstable_by_key(|&(file, score, offset)| (file, score, tie_breaks(offset), offset)),
        }
        self.index
            .iter()
            .map(move |&(.., offset)| &records[offset as usize..][..4 + key_size + number(&records[offset as usize..])])
    }

    fn spill(&mut self) -> io::Result<()> {
        let file = self.spill.take().map_or_else(|| tempfile::tempfile().map(Arc::new), Ok)?;
        let mut writer = BufWriter::with_capacity(BUFFER_SIZE, Arc::clone(self.spill.insert(file)));
        self.sorted().try_for_each(|record| writer.write_all(record))?;
        writer.flush()?;
        let start = self.runs.last().map_or(0, |run| run.end);
        self.runs.push(start..start + self.records.len() as u64);
        self.records.clear();
        self.index.clear();
        Ok(())
    }
}

/// The number in the first four bytes.
fn number(bytes: &[u8]) -> usize {
    u32::from_be_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_stable_sort_at_any_run_size() {
        let mut rng = fastrand::Rng::with_seed(6);
        for (width, run_size) in [(1, 1), (1, 700), (2, 700), (2, RUN_SIZE)] {
            let mut sorter = Sorter { run_size, ..Sorter::new(width) };
            let mut rows = Vec::new();
            for row in 0..400 {
                let (file, key) =
                    (rng.usize(..3), (0..width).map(|_| [i64::MIN, -1, 0, 7][rng.usize(..4)]).collect::<Vec<_>>());
                sorter.add(file, &key, row.to_string().as_bytes()).unwrap();
                rows.push((file, Reverse(key), row));
            }
            rows.sort();
            let mut expected = rows.into_iter().map(|(file, _, row)| (file, row.to_string().into_bytes()));
            let check = |file, row: &[u8]| {
                assert_eq!(Some((file, row.to_vec())), expected.next());
                Ok(())
            };
            sorter.finish(check).unwrap();
            assert_eq!(expected.next(), None);
        }
    }
}
