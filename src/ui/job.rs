//! All that a person has set on the page, and the edits that change it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::moves::Move;
use crate::error::{Code, Error, Result};
use crate::options::language::Language;
use crate::options::{Settings, Trait, names_files, traits_of};
use crate::text::printable;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(super) struct Job {
    pub files: Vec<JobFile>,
    /// As a rule file has them. None is a path: those follow from the roles of the `files`.
    pub options: Map<String, Value>,
    /// The code of a built-in language, once one is chosen.
    pub language: Option<String>,
    pub sets_bad_rows_aside: bool,
    /// Whether the latest step dropped `rows`, which the page then says.
    pub has_lost_corrections: bool,
    pub moves: Vec<Move>,
    /// The ID columns by which the `moves` name their students.
    #[serde(skip)]
    pub id_of_moves: Vec<String>,
    /// Whether the rule fills the seats again around the `moves`.
    pub others_may_move: bool,
}

/// A file in the private folder.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct JobFile {
    pub name: String,
    pub role: FileRole,
    /// Whether only a rule file has named it. A file of that name in the folder is then one that was removed.
    pub is_awaited: bool,
}

/// What a file is for. In JSON each is the key that names such a file in a rule file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FileRole {
    Input,
    Join,
    Keep,
    SizesFrom,
    CutoffsFrom,
    Lang,
    Unused,
}

impl FileRole {
    pub(super) const BY_KEY: [(&str, Self); 6] = [
        ("input", Self::Input),
        ("join", Self::Join),
        ("keep", Self::Keep),
        ("sizes_from", Self::SizesFrom),
        ("cutoffs_from", Self::CutoffsFrom),
        ("lang", Self::Lang),
    ];

    pub(super) fn is_for_one_file(self) -> bool {
        matches!(self, Self::Keep | Self::SizesFrom | Self::CutoffsFrom)
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Edit {
    /// Options to set in place of the given ones. Null takes one out.
    Options(Map<String, Value>),
    Role {
        file: String,
        role: FileRole,
    },
    Remove(String),
    SetBadRowsAside(bool),
    Moves(Vec<Move>),
    OthersMayMove(bool),
    StartOver,
}

impl Job {
    pub(super) fn apply(&mut self, edit: Edit) -> Result<()> {
        match edit {
            Edit::Options(options) => self.set_options(options)?,
            Edit::Role { file, role } => self.set_role(&file, role),
            Edit::Remove(name) => {
                self.forget_layout_of(&name);
                self.files.retain(|file| file.name != name);
            }
            Edit::SetBadRowsAside(yes) => self.sets_bad_rows_aside = yes,
            Edit::Moves(moves) => self.moves = moves,
            Edit::OthersMayMove(yes) => self.others_may_move = yes,
            Edit::StartOver => *self = Self { language: self.language.take(), ..Self::default() },
        }
        Ok(())
    }

    /// Passes over the options that name a file, and those that don't bear on a placement.
    pub(super) fn set_options(&mut self, options: Map<String, Value>) -> Result<()> {
        let mut merged = self.options.clone();
        merged.extend(options);
        merged.retain(|key, value| {
            !value.is_null() && !names_files(key) && !["config", "explain"].contains(&key.as_str())
        });
        let settings: Settings = serde_json::from_value(merged.into())
            .map_err(|error| Error::new(Code::BadOption, printable(&error.to_string())))?;
        self.options = settings.used();
        Ok(())
    }

    pub(super) fn file(&self, name: &str) -> Option<&JobFile> {
        self.files.iter().find(|file| file.name == name)
    }

    /// Whether it has a cohort, and every file that it needs.
    pub(super) fn is_ready(&self) -> bool {
        let is_lacking = |file: &JobFile| file.is_awaited && file.role != FileRole::Unused;
        !self.files_for(FileRole::Input).is_empty() && !self.files.iter().any(is_lacking)
    }

    pub(super) fn files_for(&self, role: FileRole) -> Vec<&str> {
        self.files.iter().filter(|file| file.role == role).map(|file| file.name.as_str()).collect()
    }

    /// Adds a file, or puts it in the place of the one that has its name.
    pub(super) fn put_file(&mut self, file: JobFile) {
        let JobFile { name, role, .. } = file.clone();
        match self.files.iter_mut().find(|earlier| earlier.name == name) {
            Some(earlier) => *earlier = file,
            None => self.files.push(file),
        }
        self.set_role(&name, role);
    }

    fn set_role(&mut self, name: &str, role: FileRole) {
        if role != FileRole::Input {
            self.forget_layout_of(name);
        }
        for file in &mut self.files {
            if file.name == name {
                file.role = role;
            } else if file.role == role && role.is_for_one_file() {
                file.role = FileRole::Unused;
            }
        }
    }

    /// What was said of one cohort's sheets, header and rows would misread the next.
    fn forget_layout_of(&mut self, name: &str) {
        if self.files_for(FileRole::Input) == [name] {
            self.options.retain(|key, _| !traits_of(key).contains(&Trait::Layout));
        }
    }

    /// `rows` holds for every file and sheet of the cohort, so in a new one it would leave students out.
    pub(super) fn forget_corrections_if_parts_changed(&mut self, earlier: &Self) {
        let is_same = |key: &str| self.options.get(key) == earlier.options.get(key);
        let files = earlier.files_for(FileRole::Input);
        let has_same_parts = files == self.files_for(FileRole::Input) && is_same("sheet") && is_same("all_sheets");
        if is_same("rows") && !files.is_empty() && !has_same_parts {
            self.forget_corrections();
        }
    }

    pub(super) fn forget_corrections(&mut self) {
        self.has_lost_corrections |= self.options.remove("rows").is_some();
    }

    /// The value of `lang`: the built-in language, and then the school's files.
    pub(super) fn languages(&self) -> Vec<&str> {
        self.language.as_deref().into_iter().chain(self.files_for(FileRole::Lang)).collect()
    }

    /// The language of the page.
    pub(super) fn wording(&self) -> Result<Language> {
        let given = self.languages().into_iter().filter(|name| self.file(name).is_none_or(|file| !file.is_awaited));
        Language::new(&Vec::from_iter(given.map(Into::into))).or_else(|_| Language::new(&[]))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn edited(job: &mut Job, edit: Value) -> Result<()> {
        job.apply(serde_json::from_value(edit).unwrap())
    }

    #[test]
    fn no_edit_can_name_a_file_that_was_not_given() {
        let mut job = Job::default();
        let paths = json!({"join": "/a.csv", "keep": "../b.csv", "lang": "c.ftl", "config": "d.toml", "sizes": [40]});
        edited(&mut job, json!({ "options": paths })).unwrap();
        edited(&mut job, json!({"role": {"file": "/a.csv", "role": "input"}})).unwrap();
        assert_eq!((json!(job.options), job.files.len()), (json!({"sizes": ["40"]}), 0));
        assert!(edited(&mut job, json!({"options": {"output": "/a.csv"}})).is_err());
    }

    #[test]
    fn the_layout_goes_with_the_cohort() {
        let mut job = Job::default();
        job.put_file(JobFile { name: "a.csv".into(), role: FileRole::Input, is_awaited: false });
        edited(&mut job, json!({"options": {"rows": "2-9", "header_row": 1, "score": "total"}})).unwrap();
        edited(&mut job, json!({"remove": "a.csv"})).unwrap();
        assert_eq!(json!(job.options), json!({"score": ["total"]}));
    }
}
