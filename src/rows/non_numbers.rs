//! What text in place of a number may mean, and so what to advise.

use super::parsed::set_aside;
use crate::remedy::Remedy;
use crate::text::{joined, quoted, shell_word};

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

pub(super) fn mark_absent(words: &[String]) -> Remedy {
    let condition = match words {
        [only] => format!("{} marks an absence", quoted(only)),
        _ => "these mark absences".to_owned(),
    };
    Remedy::new(format!("if {condition}, say so")).add("absent", words)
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
        if (NonNumber::of(&text) == NonNumber::Word || is_numbered_grade(&text))
            && self.words.len() <= MAX_WORDS
            && is_new(&self.words)
        {
            self.words.push(text);
        }
    }

    /// The words seen, if they are few and short enough to be markers.
    pub(crate) fn few_absences(&self) -> Option<&[String]> {
        let are_markers = self.words.iter().all(|word| word.chars().count() <= 4 && !is_grade(word));
        (are_markers && (1..=3).contains(&self.words.len())).then_some(&self.words)
    }

    /// The remedies for `value`, which is no number, in the column that `option` chose. `None` if the row's own are right.
    pub(crate) fn remedies(&self, value: &str, (option, placeholder): (&str, &str)) -> Option<Vec<Remedy>> {
        let letters = self.words.iter().filter(|word| is_grade(word)).count();
        // Grades in another language are a few short words, in a column with hardly a number.
        let are_few_words =
            (2..=MAX_WORDS).contains(&self.words.len()) && self.words.iter().all(|word| word.chars().count() <= 12);
        let has_grades =
            letters > 2 || (self.others > self.numbers && letters > 1) || (self.numbers == 0 && are_few_words);
        let kind = NonNumber::of(value);
        let choose_another = |why: &str| vec![Remedy::new(format!("{why}: choose another")).ask(option, placeholder)];
        Some(match kind {
            NonNumber::Formula => return None,
            _ if has_grades => {
                let list = joined(self.words.iter().map(|grade| format!("{grade}=N")), ",");
                vec![
                    Remedy::new("if these are grades, say what each is worth").ask("points", &shell_word(&list)),
                    Remedy::new("or choose another column").ask(option, placeholder),
                ]
            }
            _ if (self.numbers == 0 && self.others > 1)
                || (self.others > self.numbers && self.others > 3 && kind == NonNumber::Garbled) =>
            {
                choose_another("most of this column is not numbers")
            }
            NonNumber::Word if self.words.len() <= MAX_WORDS => {
                vec![mark_absent(&Vec::from_iter(self.words.iter().filter(|word| !is_numbered_grade(word)).cloned()))]
            }
            NonNumber::Word if self.others > self.numbers => choose_another("most of this column is words"),
            _ => set_aside(),
        })
    }
}

fn is_grade(word: &str) -> bool {
    matches!(word.trim_end_matches(['+', '-', '*']).as_bytes(), [b'A'..=b'F' | b'a'..=b'f']) || is_numbered_grade(word)
}

/// Such as `A1` or `F9`.
fn is_numbered_grade(word: &str) -> bool {
    matches!(word.as_bytes(), [b'A'..=b'F', b'1'..=b'9'])
}
