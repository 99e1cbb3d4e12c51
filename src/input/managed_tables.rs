//! Refusing Delta, Iceberg and Hudi tables. They keep the files of older versions too, and only a log says which count.

use std::path::Path;

use crate::error::{Code, Error, Result};
use crate::io::{entries, real_path};
use crate::text::printable;

/// Fails if `folder` is such a table.
pub(super) fn refuse_table(folder: &Path) -> Result<()> {
    match kind_of_table(folder, Path::new("")) {
        Some(kind) => Err(refusal(folder, &format!("a {kind} table"))),
        None => Ok(()),
    }
}

/// Fails if `folder` lies in such a table, where it keeps its data.
pub(super) fn refuse_part_of_table(folder: &Path) -> Result<()> {
    let real = real_path(folder).map_err(|error| Error::reading(folder, &error))?;
    for table in real.ancestors().skip(1) {
        if let Some(kind) = real.strip_prefix(table).ok().and_then(|part| kind_of_table(table, part)) {
            return Err(refusal(folder, &format!("part of the {kind} table {}", printable(&table.to_string_lossy()))));
        }
    }
    Ok(())
}

/// The kind of table that `folder` is, if that kind keeps data in its subfolder `part`.
fn kind_of_table(folder: &Path, part: &Path) -> Option<&'static str> {
    let is_partition = part.iter().all(|name| name.as_encoded_bytes().contains(&b'='));
    let is_delta = (is_partition || part == Path::new("_change_data")) && folder.join("_delta_log").is_dir();
    let is_iceberg = (is_partition || part.starts_with("data"))
        && entries(&folder.join("metadata"))
            .any(|path| path.file_name().unwrap_or_default().to_string_lossy().contains(".metadata.json"));
    if is_delta || is_iceberg {
        Some("Delta or Iceberg")
    } else if folder.join(".hoodie").is_dir() {
        // Its partitions may have any names.
        Some("Hudi")
    } else {
        None
    }
}

fn refusal(folder: &Path, what: &str) -> Error {
    Error::new(Code::BadInputs, format!("this is {what}, whose folder also holds deleted rows"))
        .in_file(folder)
        .with_remedy("export the table to plain Parquet, or read it into a data frame")
}
