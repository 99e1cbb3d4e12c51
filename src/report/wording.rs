//! The parts of a summary in words, for the terminal and the pages alike.

use std::collections::BTreeMap;

use super::cutoffs::Admission;
use crate::engine::Score;
use crate::options::DecimalMark;
use crate::options::language::{Language, say};
use crate::summary::wording::{Labels, with_name};
use crate::summary::{Class, Group, Input, InputFormat, Section, Standing, Student, Summary, TieBreak};
use crate::text::{joined, shortened};

#[derive(Clone, Copy)]
pub(crate) struct Wording<'a> {
    pub language: &'a Language,
    pub summary: &'a Summary,
    /// The decimal places to which scores are shown.
    pub places: u32,
}

impl Wording<'_> {
    pub(crate) fn text(&self, id: &str) -> String {
        self.language.text(id)
    }

    pub(crate) fn score(&self, score: Score) -> String {
        self.language.score(score, self.places)
    }

    /// The variant of a message that depends on which scores are the best.
    pub(super) fn best(&self) -> &'static str {
        if self.summary.key.lower_is_better { "lowest" } else { "highest" }
    }

    /// `maths: 40`
    pub(super) fn labelled(&self, label: &str, value: &str) -> String {
        say!(self.language, "labelled", label = label, value = value)
    }

    /// `results.csv (CSV, UTF-8, commas, header on line 1)`
    fn input(&self, input: &Input) -> String {
        let language = self.language;
        let delimiter = input.delimiter.map(|delimiter| match delimiter {
            ',' => "comma".into(),
            ';' => "semicolon".into(),
            '\t' => "tab".into(),
            ' ' => "space".into(),
            other => other.to_string(),
        });
        let header = |number: u64| match (number, input.format) {
            (0, _) => self.text("input-no-header"),
            (_, InputFormat::Csv) => say!(language, "input-header-line", number = number),
            _ => say!(language, "input-header-row", number = number),
        };
        let facts = [
            Some(say!(language, "input-format", format = input.format.to_string())),
            input.sheet.as_ref().map(|sheet| say!(language, "input-sheet", sheet = sheet)),
            input.encoding.clone(),
            delimiter.map(|delimiter| say!(language, "input-delimiter", delimiter = delimiter)),
            (input.decimal == Some(DecimalMark::Comma)).then(|| self.text("input-decimal-comma")),
            input.header_row.map(header),
        ];
        format!("{} ({})", input.path, language.commas(facts.into_iter().flatten()))
    }

    /// A line for each of the first `limit` inputs. The other sheets and files are counted.
    pub(crate) fn inputs(&self, limit: usize) -> Vec<String> {
        let (listed, rest) = self.summary.inputs.split_at(limit.min(self.summary.inputs.len()));
        let sheets = rest.iter().take_while(|input| listed.last().is_some_and(|last| last.path == input.path)).count();
        let lines = listed.iter().map(|input| self.input(input));
        let more =
            [self.more("input-more-sheets", sheets), self.more("input-more-files", files(&rest[sheets..]).len())];
        lines.chain(more.into_iter().flatten()).collect()
    }

    /// A line for each of the first `limit` joined files, in which its further sheets are counted.
    pub(crate) fn joined_files(&self, limit: usize) -> Vec<String> {
        let files = files(&self.summary.joined);
        let describe = |sheets: &&[Input]| {
            joined([self.input(&sheets[0])].into_iter().chain(self.more("input-more-sheets", sheets.len() - 1)), " ")
        };
        let more = self.more("input-more-files", files.len().saturating_sub(limit));
        files.iter().take(limit).map(describe).chain(more).collect()
    }

    fn more(&self, id: &str, count: usize) -> Option<String> {
        (count > 0).then(|| say!(self.language, id, count = count))
    }

    pub(crate) fn group_name(&self, values: &[String]) -> String {
        let shown = |value: &String| if value.is_empty() { format!("({})", self.text("blank")) } else { value.clone() };
        joined(values.iter().map(shown), " / ")
    }

    /// A class's name, with its group's if there are groups.
    pub(super) fn class_in(&self, class: &Class, group: &Group) -> String {
        let group = (!group.values.is_empty()).then(|| shortened(&self.group_name(&group.values), 80));
        self.language.commas([class.name.clone()].into_iter().chain(group))
    }

    /// `75`, or `75 (maths 40)`
    pub(super) fn key(&self, score: Score, tie_breaks: &[Option<Score>]) -> String {
        let part = |(value, tie_break): (&Option<Score>, &TieBreak)| match value {
            Some(value) => format!("{} {}", tie_break.column, self.language.decimal(tie_break.show(*value))),
            None => say!(self.language, "no-tie-break", column = &tie_break.column),
        };
        if tie_breaks.is_empty() {
            return self.score(score);
        }
        let parts = tie_breaks.iter().zip(&self.summary.key.tie_break).map(part);
        format!("{} ({})", self.score(score), self.language.commas(parts))
    }

    /// Whom a class admits. A cutoff has its tie-breaks only if they left out somebody with its score.
    pub(crate) fn cutoff(&self, group: &Group, index: usize) -> String {
        let (class, is_chosen) = (&group.classes[index], !self.summary.key.choice.is_empty());
        let is_last = index + 1 == group.classes.len();
        let cutoff = match Admission::of(self.summary, group, index) {
            Admission::Set(cutoff) | Admission::Drawn(cutoff) => cutoff,
            Admission::Nobody if class.given() > 0 => return self.text("cutoff-full"),
            Admission::Nobody => return self.text("nobody"),
            Admission::Everyone if !is_last && (class.given() > 0 || is_chosen) => return self.text("cutoff-open"),
            Admission::Everyone => return self.text("cutoff-rest"),
        };
        let parts_a_tie = group.classes.iter().enumerate().any(|(position, other)| {
            (position > index || (position < index && is_chosen))
                && (other.lowest..=other.highest).contains(&class.cutoff)
        });
        let line = match class.last_ticket {
            Some(_) => say!(self.language, "cutoff-by-lot", line = self.key(cutoff, &class.tie_break)),
            None => self.key(cutoff, if parts_a_tie { &class.tie_break } else { &[] }),
        };
        match class.closing_choice() {
            Some(choice) => say!(self.language, "cutoff-at-choice", line = line, choice = choice),
            None => line,
        }
    }

    /// `special from 75`
    pub(crate) fn chart_label(&self, class: &str, cutoff: Score) -> String {
        say!(self.language, "chart-line", best = self.best(), class = class, line = self.score(cutoff))
    }

    pub(crate) fn range(&self, lowest: Option<Score>, highest: Option<Score>) -> String {
        match lowest.zip(highest) {
            Some((lowest, highest)) if lowest == highest => self.score(lowest),
            Some((lowest, highest)) => {
                say!(self.language, "score-range", lowest = self.score(lowest), highest = self.score(highest))
            }
            None => String::new(),
        }
    }

    /// `a, b and 7 more`: those `named` of `count` students.
    pub(super) fn names(&self, named: Vec<String>, count: u64) -> String {
        match count - named.len() as u64 {
            _ if named.is_empty() => say!(self.language, "students", count = count),
            0 => self.language.commas(named),
            more => say!(self.language, "names-and-more", names = self.language.commas(named), count = more),
        }
    }

    /// The [`names`](Self::names) of at most `limit` of the `students`, who are the first of `count`.
    pub(super) fn students(&self, students: &[Student], count: u64, labels: &Labels, limit: usize) -> String {
        let name = |student: &Student| {
            let number = student.number.unwrap_or_default();
            let label = match (student.id.as_deref().filter(|id| !id.is_empty()), labels.get(&number)) {
                (Some(id), _) => shortened(id, 60),
                (None, Some(label)) => label.clone(),
                (None, None) => say!(self.language, "student-number", number = number.to_string()),
            };
            with_name(label, student.name.as_deref())
        };
        self.names(students.iter().take(limit).map(name).collect(), count)
    }

    /// A group's top and runner-up, as `a, b and 7 more with 95`, naming at most `limit` of each.
    /// They have their tie-breaks only if those parted them.
    pub(crate) fn top_two(&self, group: &Group, labels: &Labels, limit: usize) -> [String; 2] {
        let standings = [group.top.as_ref(), group.runner_up.as_ref()];
        let [first, second] = standings.map(|standing| standing.map(|standing| standing.score));
        let describe = |standing: &Standing| {
            let students = self.students(&standing.students, standing.count, labels, limit);
            let result = self.key(standing.score, if first == second { &standing.tie_break } else { &[] });
            say!(self.language, "students-with", students = students, result = result)
        };
        standings.map(|standing| standing.map_or_else(|| self.text("nobody"), describe))
    }

    /// `3 absent, 1 excluded`
    pub(crate) fn reasons(&self, unplaced: &BTreeMap<String, u64>) -> String {
        let language = self.language;
        language.commas(unplaced.iter().map(|(reason, count)| {
            say!(language, "reason-count", count = count, reason = say!(language, "reason", reason = reason))
        }))
    }

    /// `special 38, regular 62`: the classes whose size differs from today's.
    pub(crate) fn changed_sizes(&self, classes: &[Class], sizes: &[u64]) -> String {
        let changed = classes.iter().zip(sizes).filter(|&(class, &size)| class.size != size);
        self.language.commas(changed.map(|(class, &size)| format!("{} {}", class.name, self.language.count(size))))
    }
}

/// The sheets of each file.
pub(super) fn files(inputs: &[Input]) -> Vec<&[Input]> {
    inputs.chunk_by(|one, next| one.path == next.path).collect()
}

/// `regular-3` or `7C`, or the class's own name if the `section` is 0.
pub(super) fn section_name(class: &Class, section: u64) -> String {
    match class.sections.iter().find(|other| other.number == section) {
        Some(Section { name: Some(name), .. }) => name.clone(),
        Some(_) => format!("{}-{section}", class.name),
        None => class.name.clone(),
    }
}

/// Sentences that belong together. A terminal gives each its own line.
pub(super) type Paragraph = Vec<String>;

/// A paragraph as a page has it. The Chinese full stop has its own space, and Thai has a wide space in place of one.
pub(super) fn running_text(sentences: &[String]) -> String {
    let gap = |sentence: &String| match sentence.chars().last() {
        Some('。') => "",
        Some('.') => " ",
        _ => "\u{2003}",
    };
    String::from_iter(sentences.iter().flat_map(|sentence| [sentence.as_str(), gap(sentence)])).trim_end().to_owned()
}
