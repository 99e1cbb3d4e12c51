//! Looking over a run's shoulder, for a front end that shows rows.

use super::Reading;
use crate::error::Result;
use crate::output::PlacedRows;

/// An error from either method stops the run.
pub(crate) trait Observer: Sync {
    /// A table has been read as far as it can be, even if the run now stops. It has no roles if its columns could not
    /// be chosen. A joined table comes twice, first with no roles.
    fn read(&self, reading: &Reading<'_>) -> Result<()>;

    /// Takes each batch of the second pass, in input order.
    fn placed(&self, reading: &Reading<'_>, rows: &PlacedRows<'_>) -> Result<()>;
}
