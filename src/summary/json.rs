//! Saving and reading the summary, and its versions.

use std::io::Read;
use std::path::Path;

use serde::Deserialize;

use super::{Key, Rule, Summary};
use crate::error::{Code, Error, Result};

/// The latest version of the JSON.
const VERSION: u32 = 3;

impl Summary {
    /// Reads a summary that this release or an earlier one saved.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let failed = |error: std::io::Error| Error::reading(path, &error);
        let (mut file, mut bytes) = (std::fs::File::open(path).map_err(failed)?, Vec::new());
        // The wrong file may be huge, so its start is looked at first.
        file.by_ref().take(64 << 10).read_to_end(&mut bytes).map_err(failed)?;
        if !may_start_summary(&crate::io::encoding::decode_by_bom(&bytes)) {
            return Err(Self::malformed(path, "it doesn't start as one does"));
        }
        file.read_to_end(&mut bytes).map_err(failed)?;
        // PowerShell saves redirected output with a BOM, and often as UTF-16.
        Self::from_json(&crate::io::encoding::decode_by_bom(&bytes), path)
    }

    /// Errors name the `path`.
    pub(crate) fn from_json(text: &str, path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let malformed = |error: serde_json::Error| Self::malformed(path, &crate::text::printable(&error.to_string()));
        let Versioned { version } = serde_json::from_str(text).map_err(malformed)?;
        if !(1..=VERSION).contains(&version) {
            return Err(Error::new(
                Code::BadSummary,
                format!("this summary is of version {version}, and this release reads up to {VERSION}"),
            )
            .in_file(path)
            .with_remedy("upgrade cutline"));
        }
        serde_json::from_str(text).map_err(malformed)
    }

    /// The lowest version whose readers apply these lines rightly.
    pub(crate) fn version_for(key: &Key, rule: &Rule) -> u32 {
        let needs_2 = key.lower_is_better
            || !key.require.is_empty()
            || key.score.iter().any(|part| part.fraction.is_some())
            || key.tie_break.iter().any(|tie_break| tie_break.dates.is_some())
            || rule.lottery.is_some()
            || rule.has_equal_cutoffs();
        let needs_3 = key.has_steps() || key.differs_by_student() || rule.classes.len() == 1;
        if needs_3 { 3 } else { 1 + u32::from(needs_2) }
    }

    /// The JSON, as it is saved.
    pub(crate) fn to_json(&self) -> String {
        // Every key is text and every number finite, so this can't fail.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    pub(crate) fn malformed(path: &Path, detail: &str) -> Error {
        Error::new(Code::BadSummary, format!("this is not a cutline summary: {detail}"))
            .in_file(path)
            .with_remedy("give a file written by --summary")
    }
}

/// Whether `start` could begin one JSON object that has a summary's fields, in any order.
fn may_start_summary(start: &str) -> bool {
    let is_one_value = serde_json::from_str::<serde::de::IgnoredAny>(start.trim_end_matches('\u{fffd}'))
        .map_or_else(|error| error.is_eof(), |_| true);
    let has_field = ["version", "inputs", "groups", "key", "cutoffs_from"]
        .iter()
        .any(|name| start.contains(&format!("\"{name}\"")));
    is_one_value && has_field && start.trim_start().starts_with('{')
}
