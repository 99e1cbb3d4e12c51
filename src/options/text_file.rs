//! A small text file that an option names, and errors that point at its lines.

use std::io::Read;
use std::path::Path;

use crate::error::{Code, Error, Location, Position, Result};

const MAX_SIZE: u64 = 1 << 20;

pub(super) struct TextFile<'a> {
    path: &'a Path,
    pub text: String,
}

impl<'a> TextFile<'a> {
    /// `kind` is what a message calls it, as in "a rule file".
    pub(super) fn read(path: &'a Path, kind: &str) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(MAX_SIZE + 1).read_to_end(&mut bytes));
        if read.map_err(|error| Error::reading(path, &error))? as u64 > MAX_SIZE {
            let error = Error::new(Code::BadOption, format!("{kind} is at most 1 MiB"));
            return Err(error.in_file(path).with_remedy(format!("check that this is {kind}")));
        }
        let file = Self { path, text: crate::io::encoding::decode_by_bom(&bytes).into() };
        match file.text.find(char::REPLACEMENT_CHARACTER) {
            Some(offset) => {
                Err(file.at(offset, Error::new(Code::BadOption, "this is not UTF-8").with_remedy("save it as UTF-8")))
            }
            None => Ok(file),
        }
    }

    /// The `error`, on the line that has this byte of the text.
    pub(super) fn at(&self, offset: usize, error: Error) -> Error {
        let line = Position::Line(1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u64);
        error.at(Location { position: Some(line), ..Location::default() }).in_file(self.path)
    }
}
