//! The annotated table as CSV.

use std::io::Write;
use std::sync::Mutex;

use super::csv_rows::CsvRows;
use super::target::Output;
use super::{Piece, Placed, Sink, Target};
use crate::error::Result;
use crate::input::Batch;
use crate::parallel::lock;

pub(super) struct CsvTable<'a> {
    rows: CsvRows<'a>,
    target: &'a Target,
    /// The output, and the header until it is written.
    output: Mutex<(Output, Vec<u8>)>,
}

impl<'a> CsvTable<'a> {
    pub(super) fn new(rows: CsvRows<'a>, target: &'a Target) -> Result<Self> {
        let header = rows.header()?;
        Ok(Self { rows, target, output: Mutex::new((target.open()?, header)) })
    }

    /// The header waits for the first rows, so that a run refused before then sends nothing down a pipe.
    fn write(&self, bytes: &[u8]) -> Result<()> {
        let (output, header) = &mut *lock(&self.output);
        let written = output.write_all(&std::mem::take(header)).and_then(|()| output.write_all(bytes));
        written.and_then(|()| output.flush()).map_err(|error| self.target.failed(error))
    }
}

impl Sink for CsvTable<'_> {
    fn prepare(&self, batch: &Batch<'_>, placed: &Placed, piece: &mut Piece) -> Result<()> {
        self.rows.of(batch, placed).push_all(&mut piece.bytes)?;
        self.rows.dialect.finish(&mut piece.bytes, 0)
    }

    fn commit(&self, _: &Batch<'_>, _: &Placed, piece: &Piece) -> Result<()> {
        self.write(&piece.bytes)
    }

    fn finish(&self) -> Result<()> {
        self.write(&[])
    }
}
