//! The zip archive around an xlsx or ods workbook.

use std::collections::HashMap;
use std::io::{self, Read};

use zip::ZipArchive;
use zip::read::ZipFile;

use super::budget::Budget;
use super::xml::Xml;
use super::{Decoded, needs_password};
use crate::io::{Store, StoreReader};

/// The fixed fields of the header before each part. The last two are the lengths of its name and of its extras.
const LOCAL_HEADER_BYTES: usize = 30;

/// A clone can read one part while the original is reading another.
#[derive(Clone)]
pub(super) struct Package<'a> {
    store: &'a Store,
    pub budget: &'a Budget,
    archive: ZipArchive<StoreReader>,
    /// Each part's index, by its [`key`].
    parts: HashMap<String, usize>,
}

impl<'a> Package<'a> {
    pub(super) fn open(store: &'a Store, budget: &'a Budget) -> Decoded<Self> {
        let mut archive = ZipArchive::new(store.reader()?)?;
        let mut parts = HashMap::new();
        for index in 0..archive.len() {
            parts.insert(key(&String::from_utf8_lossy(archive.by_index_raw(index)?.name_raw())), index);
        }
        Ok(Self { store, budget, archive, parts })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.parts.contains_key(&key(name))
    }

    /// A part's checksum is tested only when it has been read to its end.
    pub(super) fn part(&mut self, name: &str) -> Decoded<Part<'_>> {
        let index = *self.parts.get(&key(name)).ok_or_else(|| format!("its part {name} is missing"))?;
        let entry = self.archive.by_index_raw(index)?;
        if entry.encrypted() {
            return Err(needs_password().into());
        }
        // No checksum covers a name, but the archive has each twice.
        if key(&local_name(self.store, entry.header_start())?) != key(name) {
            return Err(format!("its part {name} has two names").into());
        }
        let bytes_left = entry.size();
        drop(entry);
        self.budget.spend(bytes_left)?;
        Ok(Part { file: self.archive.by_index(index)?, bytes_left })
    }

    pub(super) fn xml(&mut self, name: &str) -> Decoded<Xml<'_>> {
        Ok(Xml::new(self.part(name)?))
    }
}

/// The unpacked bytes of a part, which may not be more than the archive declares.
pub(super) struct Part<'a> {
    file: ZipFile<'a, StoreReader>,
    bytes_left: u64,
}

impl Read for Part<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        let too_long = || io::Error::other("a part is longer than it says");
        self.bytes_left = self.bytes_left.checked_sub(count as u64).ok_or_else(too_long)?;
        Ok(count)
    }
}

fn local_name(store: &Store, header_start: u64) -> Decoded<String> {
    let header = store.slice(header_start, LOCAL_HEADER_BYTES)?;
    let [.., low, high, _, _] = header[..] else { return Err("it breaks off".into()) };
    let name = store.slice(header_start + LOCAL_HEADER_BYTES as u64, u16::from_le_bytes([low, high]).into())?;
    Ok(String::from_utf8_lossy(&name).into_owned())
}

/// Writers differ in case and in slashes.
fn key(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches('/').to_ascii_lowercase()
}
