//! The first step: opening the files as one cohort.

use super::{Plan, columns};
use crate::error::{Code, Error, ErrorKind, Result};
use crate::input::{self, Cohort, Hints, InputFile};
use crate::text::quoted;

/// If a sheet must be chosen, the error also tells what else the first one would need.
pub(crate) fn open(plan: &Plan<'_>, files: &[InputFile]) -> Result<Cohort> {
    input::open(files, &plan.hints, &plan.control).map_err(|error| match (files, error.value()) {
        // A stream can't be read again.
        ([only], Some(sheet)) if error.is(Code::BadSheet) && only.path.is_file() => {
            let hints = Hints { sheets: vec![sheet.to_owned()], ..plan.hints.clone() };
            match input::open(files, &hints, &plan.control).and_then(|cohort| columns::choose(plan, &cohort)) {
                Err(next) if next.kind() == ErrorKind::Usage => {
                    let in_sheet = Error::new(Code::BadSheet, format!("in {}, {}", quoted(sheet), next.cause()));
                    error.clone().and(&in_sheet.with_remedies(next.remedies().to_vec())).complete(&plan.settings.used())
                }
                _ => error,
            }
        }
        _ => error,
    })
}
