//! The columns `@file` and `@sheet`, which say where each row came from.

use super::{Cohort, InputFile, Origin};

pub(crate) const ORIGIN_COLUMNS: [&str; 2] = ["@file", "@sheet"];

impl Cohort {
    /// Adds those among the `wanted` names, unless the input has a column of that name itself.
    pub(super) fn add_origin_columns(&mut self, wanted: &[String]) {
        for name in ORIGIN_COLUMNS {
            if !wanted.iter().any(|own| own == name) || self.names.iter().any(|own| own == name) {
                continue;
            }
            self.origin_columns.push(self.names.len());
            self.names.push(name.to_owned());
            for part in &mut self.parts {
                let file = || InputFile::new(&part.name).stem();
                part.origins.push(Origin::Constant(if name == "@file" {
                    file()
                } else {
                    part.sheet.clone().unwrap_or_default()
                }));
            }
        }
    }

    /// A column's name in the outputs, where `@sheet` is `placement_sheet`.
    pub(crate) fn output_name(&self, column: usize, prefix: &str) -> String {
        let name = &self.names[column];
        if self.origin_columns.contains(&column) { name.replacen('@', prefix, 1) } else { name.clone() }
    }
}
