//! The zip archive around an xlsx or ods workbook.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};

use zip::ZipArchive;

use super::{Decoded, needs_password, past_limit};
use crate::io::{Store, StoreReader};

const MAX_UNPACKED_BYTES: u64 = 2 << 30;

pub(super) struct Package {
    archive: ZipArchive<BufReader<StoreReader>>,
    /// Each part's index, by its [`key`].
    parts: HashMap<String, usize>,
    unpacked_bytes: u64,
}

impl Package {
    pub(super) fn open(store: &Store) -> Decoded<Self> {
        let mut archive = ZipArchive::new(BufReader::new(store.reader()?))?;
        let mut parts = HashMap::new();
        let mut unpacked_bytes = 0_u64;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index)?;
            unpacked_bytes = unpacked_bytes.saturating_add(entry.size());
            parts.insert(key(&String::from_utf8_lossy(entry.name_raw())), index);
        }
        Ok(Self { archive, parts, unpacked_bytes })
    }

    pub(super) fn check_size(&self) -> Decoded<()> {
        if self.unpacked_bytes >= MAX_UNPACKED_BYTES {
            return Err(past_limit("this workbook unpacks to 2 GiB or more").into());
        }
        Ok(())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.parts.contains_key(&key(name))
    }

    pub(super) fn part(&mut self, name: &str) -> Decoded<impl BufRead + use<'_>> {
        let index = *self.parts.get(&key(name)).ok_or_else(|| format!("its part {name} is missing"))?;
        if self.archive.by_index_raw(index)?.encrypted() {
            return Err(needs_password().into());
        }
        Ok(BufReader::new(self.archive.by_index(index)?.take(MAX_UNPACKED_BYTES)))
    }
}

/// Writers differ in case and in slashes.
fn key(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches('/').to_ascii_lowercase()
}
