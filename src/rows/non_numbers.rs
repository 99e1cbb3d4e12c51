//! What text in place of a number may mean, and so what to advise.

use super::parsed::SET_ASIDE;
use crate::text::{joined, quoted, quoted_list, shell_word};

/// More words than this are remarks, and no markers.
const MAX_WORDS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NonNumber {
    Formula,
    /// It may mark an absence.
    Word,
    /// A typo, a date, an ID or a spreadsheet's error. Taking it for an absence would unplace a student who has a mark.
    Garbled,
}

impl NonNumber {
    pub(super) fn of(text: &str) -> Self {
        if text.starts_with('=') {
            Self::Formula
        } else if text.contains(char::is_numeric) || (text.starts_with('#') && text != "#N/A") || text.len() > 120 {
            Self::Garbled
        } else {
            Self::Word
        }
    }
}

pub(super) fn absence_hint(words: &[String]) -> String {
    let flag = |word: &String| format!("--absent{}{}", if word.starts_with('-') { '=' } else { ' ' }, shell_word(word));
    let condition = match words {
        [only] => format!("{} marks an absence", quoted(only)),
        _ => "these mark absences".to_owned(),
    };
    format!("if {condition}, add {}", joined(words.iter().map(flag), " "))
}

/// What a whole column holds besides absences.
#[derive(Default)]
pub(crate) struct ColumnContents {
    pub numbers: u64,
    others: u64,
    /// The first few distinct ones that may mark an absence.
    words: Vec<String>,
}

impl ColumnContents {
    pub(crate) fn add_non_number(&mut self, text: String) {
        self.others += 1;
        let is_new = |words: &[String]| !words.iter().any(|word| word.eq_ignore_ascii_case(&text));
        if NonNumber::of(&text) == NonNumber::Word && self.words.len() <= MAX_WORDS && is_new(&self.words) {
            self.words.push(text);
        }
    }

    /// The hint for the words seen, if they are few and short enough to be markers.
    pub(crate) fn few_absences(&self) -> Option<String> {
        let are_markers = self.words.iter().all(|word| word.chars().count() <= 4 && !is_grade(word));
        (are_markers && (1..=3).contains(&self.words.len())).then(|| absence_hint(&self.words))
    }

    /// The remedy for `value`, which is no number, in the column that `option` chose. `None` if the row's own hint is right.
    pub(crate) fn hint(&self, value: &str, option: &str) -> Option<String> {
        let grades: Vec<_> = self.words.iter().filter(|word| is_grade(word)).collect();
        let kind = NonNumber::of(value);
        Some(match kind {
            NonNumber::Formula => return None,
            _ if grades.len() > 2 || (grades.len() > 1 && self.others > self.numbers) => format!(
                "letter grades ({}) are not numbers: write them as points, or choose another column with {option}",
                quoted_list(grades)
            ),
            _ if (self.numbers == 0 && self.others > 1)
                || (self.others > self.numbers && self.others > 3 && kind == NonNumber::Garbled) =>
            {
                format!("most of this column is not numbers: choose another with {option}")
            }
            NonNumber::Word if self.words.len() <= MAX_WORDS => absence_hint(&self.words),
            NonNumber::Word if self.others > self.numbers => {
                format!("most of this column is words: choose another with {option}")
            }
            _ => SET_ASIDE.into(),
        })
    }
}

fn is_grade(word: &str) -> bool {
    matches!(word.trim_end_matches(['+', '-', '*']).as_bytes(), [b'A'..=b'F' | b'a'..=b'f'])
}
