//! The founding problems in their own format: N, and then N integers.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::args::Problem;
use crate::error::{Code, Error, Location, Position, Result};
use crate::io::STANDARD_STREAM;
use crate::text::counted;

const FORMAT: &str = "give N and then N integers, parted by white space; for a table, use `cutline split`";
/// Far longer than any integer. It ends the reading of a file that has no white space.
const MAX_WORD_BYTES: usize = 1000;
/// Once N is known to be wrong, this many more scores are counted for the message.
const MAX_SURPLUS: u64 = 100_000;

pub(super) fn answer(problem: Problem, path: &Path) -> Result<i64> {
    let scores = if path == Path::new(STANDARD_STREAM) {
        read_scores(io::stdin().lock(), path, u64::MAX)
    } else {
        let file = File::open(path).map_err(|error| Error::reading(path, &error))?;
        let metadata = file.metadata().ok().filter(|metadata| metadata.is_file());
        read_scores(file, path, metadata.map_or(u64::MAX, |metadata| metadata.len()))
    };
    let scores = scores.map_err(|error| error.in_file(path))?;
    let answer = match problem {
        Problem::Cutoff => crate::cutoff(&scores),
        Problem::RunnerUp => crate::runner_up(&scores).map(|number| number as i64),
    };
    answer.ok_or_else(|| Error::new(Code::NoSplit, "there are no two different scores").in_file(path))
}

/// Stops soon after the first sign that this is some other file. It has at most `max_bytes`.
fn read_scores(input: impl Read, path: &Path, max_bytes: u64) -> Result<Vec<i64>> {
    let wrong_count = |stated: i64, found: String| {
        Error::new(Code::BadCount, format!("N is {stated}, but it has {found}")).with_remedy(FORMAT)
    };
    let mut stated = None;
    let mut scores = Vec::new();
    for_each_word(input, path, |word, line| {
        let number = integer(word, line)?;
        let Some(stated) = stated else {
            stated = Some(number);
            return Ok(());
        };
        scores.push(number);
        // A score takes at least two bytes.
        match u64::try_from(stated) {
            Ok(count) if count > max_bytes / 2 && scores.len() as u64 > MAX_SURPLUS => {
                Err(wrong_count(stated, "no room for so many scores".into()))
            }
            count if scores.len() as u64 > count.unwrap_or(0) + MAX_SURPLUS => {
                Err(wrong_count(stated, "far more scores".into()))
            }
            _ => Ok(()),
        }
    })?;
    match stated {
        None => Err(Error::new(Code::EmptyInput, "there is nothing in it").with_remedy(FORMAT)),
        Some(stated) if stated != scores.len() as i64 => {
            Err(wrong_count(stated, counted(scores.len() as u64, "score")))
        }
        Some(_) => Ok(scores),
    }
}

fn integer(word: &str, line: u64) -> Result<i64> {
    word.parse().ok().filter(|_| word.len() <= MAX_WORD_BYTES).ok_or_else(|| {
        let location = Location { position: Some(Position::Line(line)), ..Location::default() };
        Error::of_value(Code::NotANumber, location, word, "is not an integer").with_remedy(FORMAT)
    })
}

/// Calls `take` with each word and its line. The text is UTF-8, or what its BOM says. A word is cut short just past the limit.
fn for_each_word(mut input: impl Read, path: &Path, mut take: impl FnMut(&str, u64) -> Result<()>) -> Result<()> {
    const BLOCK: usize = 64 << 10;
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let mut bytes = Vec::new();
    // A malformed byte becomes three.
    let mut text = String::with_capacity(4 * BLOCK);
    let mut word = String::new();
    let mut line = 1;
    loop {
        bytes.clear();
        text.clear();
        input.by_ref().take(BLOCK as u64).read_to_end(&mut bytes).map_err(|error| Error::reading(path, &error))?;
        let is_last = bytes.len() < BLOCK;
        let _ = decoder.decode_to_string(&bytes, &mut text, is_last);
        if is_last {
            text.push('\n');
        }
        for character in text.chars() {
            if !character.is_whitespace() {
                word.push(character);
            }
            if !word.is_empty() && (character.is_whitespace() || word.len() > MAX_WORD_BYTES) {
                take(&word, line)?;
                word.clear();
            }
            line += u64::from(character == '\n');
        }
        if is_last {
            return Ok(());
        }
    }
}
