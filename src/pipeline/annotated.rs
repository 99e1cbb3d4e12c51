//! The errors about an earlier annotated table, which `--keep` and `compare` share.

use crate::error::{Code, Error, Location};
use crate::rows::shown_id;
use crate::text::{quoted, quoted_list};

/// The error for a table that has these `names`, and not the one that is `wanted`.
pub(crate) fn lacks_column(names: &[String], wanted: &str) -> Error {
    let cause = format!("there is no column {}; the columns are {}", quoted(wanted), quoted_list(names));
    Error::new(Code::MissingColumn, cause)
}

/// The error for an annotated table that places one `id` in two rows.
pub(crate) fn placed_twice(id: &[u8], first: Location, second: Location) -> Error {
    let cause = format!("the ID {} is placed both here and at {first}", quoted(&shown_id(id)));
    Error::new(Code::DuplicateId, cause).at(second)
}
