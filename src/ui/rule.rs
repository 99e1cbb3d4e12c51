//! A job as a rule file, and back.
//!
//! A job with moves is two rule files. The draft is the rule alone. The amended rule joins the moves as `fixed`, and
//! keeps everyone else where the draft's table has them.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::job::{FileRole, Job, JobFile};
use super::{moves, upload};
use crate::error::{Error, Result};
use crate::options::language::{Language, is_file};
use crate::options::{Config, Trait, traits_of};

pub(super) const FILE: &str = "rule.toml";
pub(super) const DRAFT_FILE: &str = "before-moves.toml";
pub(super) const DRAFT_TABLE: &str = "before-moves.csv";
pub(super) const DRAFT_SUMMARY: &str = "before-moves.json";
pub(super) const DRAFT_REPORT: &str = "before-moves.html";
pub(super) const RESULTS: &str = "results";
pub(super) const REJECTS: &str = "results/bad-rows.csv";

/// The keys and values of a rule file.
#[derive(Clone)]
pub(super) struct Rule(Map<String, Value>);

impl Rule {
    /// The `job` without its moves.
    pub(super) fn of(job: &Job) -> Self {
        let mut rule = Self(job.options.clone());
        for (key, role) in FileRole::BY_KEY {
            let names = if role == FileRole::Lang { job.languages() } else { job.files_for(role) };
            match names[..] {
                [] => {}
                [name] if role.is_for_one_file() => rule = rule.with(key, name),
                _ => rule = rule.with(key, names),
            }
        }
        if !rule.has("keep") {
            rule.0.remove("margin");
        }
        if !rule.has("keep") || !rule.has("cutoffs_from") {
            rule.0.remove("draft");
        }
        if job.sets_bad_rows_aside {
            rule = rule.with("rejects", REJECTS);
        }
        rule.without_what_saved_lines_bring()
    }

    pub(super) fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.into(), value.into());
        self
    }

    fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    fn adding(mut self, key: &str, item: &str) -> Self {
        if let Value::Array(items) = self.0.entry(key).or_insert(json!([])) {
            items.push(item.into());
        }
        self
    }

    fn without_what_saved_lines_bring(mut self) -> Self {
        if self.has("cutoffs_from") {
            self.0.retain(|key, _| key != "require" && !traits_of(key).contains(&Trait::Rule));
        }
        self
    }

    /// With the outputs that an amended rule reads.
    pub(super) fn as_draft(&self) -> Self {
        let rule = self.clone().with("output", DRAFT_TABLE).with("output_encoding", "utf-8").with("reason", true);
        rule.with("summary", DRAFT_SUMMARY).with("report", DRAFT_REPORT)
    }

    /// With the moves, whose file has these `id` columns and that `column`.
    pub(super) fn amended(self, id: &[String], column: &str, others_may_move: bool) -> Self {
        let rule = self.with("id", id).adding("join", moves::FILE).adding("fixed", column);
        if others_may_move {
            return rule;
        }
        let rule = rule.with("keep", DRAFT_TABLE).with("cutoffs_from", DRAFT_SUMMARY).with("draft", true);
        rule.without_what_saved_lines_bring()
    }

    pub(super) fn write(&self, name: &str) -> Result<()> {
        let text = toml::to_string(&self.0).map_err(|error| Error::writing(name, &error))?;
        super::write(name, format!("# To run it: cutline split --config {name}\n{text}"))
    }
}

/// Gives the `job` the rule file's options in place of its own. Of the file's paths, only the last part counts.
pub(super) fn take(config: &Config, job: &mut Job) -> Result<()> {
    let (mut all_paths, mut roles) = (Vec::new(), Vec::new());
    for (key, role) in FileRole::BY_KEY {
        let paths = match config.options.get(key) {
            _ if role == FileRole::Input => Vec::from_iter(config.inputs.iter().filter_map(|path| path.to_str())),
            Some(Value::Array(paths)) => paths.iter().filter_map(Value::as_str).collect(),
            path => Vec::from_iter(path.and_then(Value::as_str)),
        };
        let (codes, paths): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| role == FileRole::Lang && !is_file(Path::new(path)));
        if let Some(code) = codes.last() {
            Language::new(&[code.into()])?;
            job.language = Some(code.to_lowercase());
        }
        all_paths.extend(paths);
        roles.resize(all_paths.len(), role);
    }
    // The order of files can bear on the result, and the rule's is the one that counts.
    for (name, role) in upload::safe_names(&all_paths).into_iter().zip(roles) {
        let is_awaited = job.file(&name).is_none_or(|file| file.is_awaited);
        job.files.retain(|file| file.name != name);
        job.put_file(JobFile { name, role, is_awaited });
    }
    job.sets_bad_rows_aside = config.output("rejects").is_some();
    job.options.clear();
    job.set_options(config.options.clone())
}
