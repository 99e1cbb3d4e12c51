//! A student's result, as text and as a letter. Neither shows anything of another student.

mod account;
mod found;
mod letters;
mod reasons;
mod search;
mod standings;

use self::account::Account;
pub(crate) use self::letters::Letters;
pub(crate) use self::search::Search;
use self::standings::Standings;
use crate::error::Result;
use crate::io::Target;
use crate::options::language::Language;
use crate::pipeline::Finished;

/// Returns the text, which is in English, and writes the `letter` if one is wanted.
pub(super) fn tell(
    search: Search,
    finished: &Finished,
    language: &Language,
    title: Option<&str>,
    letter: Option<&Target>,
) -> Result<String> {
    let students = search.finish(letter.is_some())?;
    let standings = Standings::new(finished, &students);
    if let Some(target) = letter {
        letters::write(target, &students, &standings, language, title)?;
    }
    let text = |student| Account::new(student, &standings, Language::english()).to_text();
    Ok(students.iter().map(text).collect::<Vec<_>>().join("\n"))
}
