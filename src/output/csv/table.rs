//! The annotated table as CSV.

use std::sync::Mutex;

use super::{Lines, RowFormat, TableLines};
use crate::error::Result;
use crate::io::{Output, Target};
use crate::output::{PlacedRows, Sink};
use crate::parallel::lock;

pub(crate) struct CsvTable<'a> {
    format: RowFormat<'a>,
    target: &'a Target,
    /// The output, and the header until it is written.
    output: Mutex<(Output, Vec<u8>)>,
}

impl<'a> CsvTable<'a> {
    pub(crate) fn new(format: RowFormat<'a>, target: &'a Target) -> Result<Self> {
        let header = format.header()?;
        Ok(Self { format, target, output: Mutex::new((target.open()?, header)) })
    }

    /// The header waits for the first rows, so that a run refused before then sends nothing down a pipe.
    fn write(&self, bytes: &[u8]) -> Result<()> {
        let (output, header) = &mut *lock(&self.output);
        self.target.write(output, &std::mem::take(header))?;
        self.target.write(output, bytes)
    }
}

impl Sink for CsvTable<'_> {
    type Prepared = Lines;

    fn prepare(&self, rows: &PlacedRows<'_>, lines: &mut Lines) -> Result<()> {
        lines.clear();
        match rows.parsed.faults.is_empty() {
            true => lines.rows.extend(0..rows.parsed.keys.len()),
            false => lines.rows.extend(rows.kept()),
        }
        self.format.writer(rows).write(&lines.rows, &mut lines.buffer, &mut lines.ends)
    }

    fn table_lines<'b>(&'b self, rows: &PlacedRows<'_>, lines: &'b Lines) -> Option<TableLines<'b>> {
        (lines.rows.len() == rows.parsed.keys.len()).then_some(TableLines { format: &self.format, lines })
    }

    fn commit(&self, _: &PlacedRows<'_>, Lines { buffer, .. }: &mut Lines) -> Result<()> {
        self.write(buffer)
    }

    fn finish(&self) -> Result<()> {
        self.write(&[])
    }
}
