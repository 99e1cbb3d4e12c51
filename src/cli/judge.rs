//! The founding problems in their own format: N, and then N integers.

use std::io::Read;
use std::path::Path;

use super::args::Problem;
use crate::error::{Code, Error, Location, Position, Result};
use crate::io::STANDARD_STREAM;
use crate::io::encoding::decode_by_bom;
use crate::text::{counted, quoted};

pub(super) fn answer(problem: Problem, path: &Path) -> Result<i64> {
    let mut bytes = Vec::new();
    let read = match path == Path::new(STANDARD_STREAM) {
        true => std::io::stdin().read_to_end(&mut bytes),
        false => std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
    };
    read.map_err(|error| Error::reading(path, &error))?;
    let scores = parse(&decode_by_bom(&bytes)).map_err(|error| error.in_file(path))?;
    let answer = match problem {
        Problem::Cutoff => crate::cutoff(&scores),
        Problem::RunnerUp => crate::runner_up(&scores).map(|number| number as i64),
    };
    answer.ok_or_else(|| Error::new(Code::NoSplit, "there are no two different scores").in_file(path))
}

fn parse(text: &str) -> Result<Vec<i64>> {
    const FORMAT: &str = "give N and then N integers, parted by white space; for a table, use `cutline split`";
    let mut numbers = Vec::new();
    for (line, words) in (1..).zip(text.lines()) {
        for word in words.split_whitespace() {
            let location = || Location { position: Some(Position::Line(line)), ..Location::default() };
            let not_integer = |_| {
                Error::new(Code::NotANumber, format!("{} is not an integer", quoted(word)))
                    .at(location())
                    .with_value(word)
                    .with_hint(FORMAT)
            };
            numbers.push(word.parse().map_err(not_integer)?);
        }
    }
    if numbers.is_empty() {
        return Err(Error::new(Code::EmptyInput, "there is nothing in it").with_hint(FORMAT));
    }
    let stated = numbers.remove(0);
    if stated != numbers.len() as i64 {
        return Err(Error::new(
            Code::BadCount,
            format!("N is {stated}, but it has {}", counted(numbers.len() as u64, "score")),
        )
        .with_hint(FORMAT));
    }
    Ok(numbers)
}
