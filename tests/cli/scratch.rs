//! A folder to run the command in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use cutline::Summary;

pub const SIX: &str =
    "student_id,name,score\n0001,Aoi,100\n0002,Wei,75\n0003,Linh,41\n0004,Ana,75\n0005,Tom,13\n0006,Mali,89\n";
pub const SIX_CLASSES: [&str; 6] = ["special", "regular", "regular", "regular", "regular", "special"];

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `in.csv`.
    pub fn with(content: impl AsRef<[u8]>) -> Self {
        let scratch = Self::new();
        scratch.put("in.csv", content);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// One column of a comma-separated file.
    pub fn column(&self, file: &str, name: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path(file)).unwrap();
        let index = reader.headers().unwrap().iter().position(|own| own == name).unwrap();
        reader.records().map(|record| record.unwrap()[index].to_owned()).collect()
    }

    /// Every file and folder, hidden ones too.
    pub fn listing(&self) -> Vec<String> {
        self.ok("find . -mindepth 1 | sort").lines().map(|path| path[2..].to_owned()).collect()
    }

    /// A shell command, with `cutline` on the path.
    pub fn shell(&self, script: &str) -> Command {
        let binaries = Path::new(env!("CARGO_BIN_EXE_cutline")).parent().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(self.0.path()).env("LC_ALL", "C").env_remove("CLICOLOR_FORCE");
        // The help is wrapped to this width.
        command.env_remove("COLUMNS");
        command.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
        command
    }

    pub fn run(&self, script: &str) -> Output {
        self.shell(script).output().unwrap()
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        let output = self.run(script);
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn split(&self, arguments: &str) -> Summary {
        serde_json::from_str(&self.ok(&format!("cutline split {arguments} --json"))).unwrap()
    }

    /// The exit code and the JSON error of a split that must fail.
    #[track_caller]
    pub fn refusal(&self, arguments: &str) -> (i32, serde_json::Value) {
        let output = self.run(&format!("cutline split {arguments} --json"));
        let printed: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(printed["error"].is_object(), "{arguments} succeeded");
        (output.status.code().unwrap(), printed["error"].clone())
    }
}

/// The first group's first cutoff, and its classes' sizes.
pub fn line(summary: &Summary) -> (String, Vec<u64>) {
    let classes = &summary.groups[0].classes;
    (classes[0].cutoff.unwrap().to_string(), classes.iter().map(|class| class.size).collect())
}

/// A note's message without its hint.
pub fn statement(note: &cutline::summary::Note) -> &str {
    note.hint.as_ref().map_or(&note.message, |hint| note.message.strip_suffix(&format!(" ({hint})")).unwrap())
}

pub fn codes(summary: &Summary) -> Vec<&str> {
    summary.notes.iter().map(|note| note.code.as_str()).collect()
}

/// `id,score` with these scores.
pub fn scores(scores: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    scores.into_iter().enumerate().fold("id,score\n".into(), |text, (row, score)| text + &format!("s{row},{score}\n"))
}
