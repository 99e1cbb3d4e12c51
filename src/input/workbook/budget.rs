//! The one limit on what a workbook may expand to.

use std::cell::Cell;

use super::past_limit;
use crate::error::Result;
use crate::text::thousands;

const BASE_BYTES: u64 = 256 << 20;
/// Large sheets of marks expand by a small part of this.
const TIMES_THE_FILE: u64 = 200;
/// What a cell or a merged area counts as, beside its text.
pub(super) const CELL_BYTES: u64 = 32;

/// Readers spend from it before they unpack a part or repeat a cell, so time, memory and disk follow the file's size.
pub(super) struct Budget {
    limit: u64,
    spent: Cell<u64>,
}

impl Budget {
    pub(super) fn for_file(bytes: u64) -> Self {
        Self { limit: bytes.saturating_mul(TIMES_THE_FILE).saturating_add(BASE_BYTES), spent: Cell::new(0) }
    }

    pub(super) fn spend(&self, bytes: u64) -> Result<()> {
        self.check(bytes)?;
        self.spent.set(self.spent.get() + bytes);
        Ok(())
    }

    /// Fails if fewer than `bytes` are left.
    pub(super) fn check(&self, bytes: u64) -> Result<()> {
        if bytes <= self.limit - self.spent.get() {
            return Ok(());
        }
        let limit = thousands(self.limit >> 20);
        let cause = format!("it expands to more than {limit} MiB, the limit for a workbook of its size");
        Err(past_limit(cause).with_remedy("clear the cells beyond the table, or save the sheet as CSV"))
    }
}
