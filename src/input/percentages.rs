//! The cells that a workbook shows as percentages.

use super::Cohort;

impl Cohort {
    /// How many cells of a column a workbook shows as percentages.
    pub(crate) fn percentages_in(&self, column: usize) -> u64 {
        if let Some(joined) = self.joined_column(column) {
            return self.joined.files[joined.file].table.percentages_in(joined.column);
        }
        self.parts.iter().filter_map(|part| Some(part.source.percentages_in(part.field(column)?))).sum()
    }
}
