//! Letters as one HTML document, with a sheet of A4 for each, and the sink that gathers a whole year for it.

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::sync::Mutex;

use askama::Template;
use unicode_width::UnicodeWidthStr;

use super::account::Account;
use super::found::{self, Found};
use super::standings::Standings;
use crate::engine::{Outcome, Reason};
use crate::error::Result;
use crate::io::Target;
use crate::options::language::{Language, say};
use crate::output::{ListOrder, ListPlace, PlacedRows, Sink};
use crate::parallel::{into_inner, lock};
use crate::pipeline::{Finished, Reading};
use crate::report::wording::running_text;
use crate::text::joined;

/// A letter is set in the largest of these sizes, in points, at which it fits on its sheet.
const TYPE_SIZES: [f64; 8] = [11.0, 10.0, 9.0, 8.0, 7.0, 6.0, 5.0, 4.0];
/// The room on a sheet, in points. These figures follow `letters.html`.
const SHEET_WIDTH: f64 = 470.0;
const SHEET_HEIGHT: f64 = 725.0;
const LINE_HEIGHT: f64 = 1.5;
/// A generous width for a narrow character, as a part of the type's size.
const CHARACTER_WIDTH: f64 = 0.62;
/// A fact with more lines than this has them in two columns.
const MAX_IN_ONE_COLUMN: usize = 3;

/// The students who get a letter: those who are on the lists.
#[derive(Default)]
pub(crate) struct Letters(Mutex<Year>);

#[derive(Default)]
struct Year {
    students: Vec<(ListPlace, Found)>,
    /// The ID and group of each row that lost to another, and of each that was rejected.
    superseded: HashSet<(String, Vec<String>)>,
    rejected: HashSet<(String, Vec<String>)>,
}

struct Gathering<'a> {
    letters: &'a Letters,
    reading: &'a Reading<'a>,
    order: &'a ListOrder<'a>,
}

impl Sink for Gathering<'_> {
    type Prepared = ();

    fn commit(&self, rows: &PlacedRows<'_>, (): &mut ()) -> Result<()> {
        let Self { letters, reading, order } = *self;
        let year = &mut *lock(&letters.0);
        for (row, outcome) in rows.assigned.outcomes.iter().enumerate() {
            match outcome {
                Outcome::Unplaced(Reason::Duplicate) => _ = year.superseded.insert(found::identify(reading, rows, row)),
                Outcome::Rejected => _ = year.rejected.insert(found::identify(reading, rows, row)),
                _ => year.students.extend(order.place(rows, row).map(|place| (place, found::read(reading, rows, row)))),
            }
        }
        Ok(())
    }
}

impl Letters {
    pub(crate) fn sink<'a>(&'a self, reading: &'a Reading<'a>, order: &'a ListOrder<'a>) -> impl Sink {
        Gathering { letters: self, reading, order }
    }

    pub(crate) fn write(
        self,
        target: &Target,
        finished: &Finished,
        language: &Language,
        title: Option<&str>,
    ) -> Result<()> {
        let Year { mut students, superseded, rejected } = into_inner(self.0);
        students.sort_by(|(a, _), (b, _)| a.cmp(b));
        let mut students = Vec::from_iter(students.into_iter().map(|(_, student)| student));
        for student in students.iter_mut().filter(|student| !student.id.is_empty()) {
            let identity = (student.id.clone(), student.group.clone());
            student.supersedes = superseded.contains(&identity);
            student.has_rejected_row = rejected.contains(&identity);
        }
        write(target, &students, &Standings::new(finished, &students), language, title)
    }
}

#[derive(Template)]
#[template(path = "letters.html")]
struct Document<'a> {
    language: &'a Language,
    title: String,
    students: &'a [Found],
    standings: &'a Standings<'a>,
}

struct Letter {
    /// The student's name, or else their ID.
    heading: String,
    /// Their ID, if the heading is their name.
    subheading: String,
    greeting: String,
    verdict: String,
    facts: Vec<(String, Vec<String>)>,
    reasons: Vec<String>,
    rule: String,
    signature: String,
}

impl Document<'_> {
    /// Each is worded only as it is written, so a large year is not held twice.
    fn letter(&self, student: &Found) -> Letter {
        let language = self.language;
        let Account { id, name, verdict, facts, reasons, rule, .. } = Account::new(student, self.standings, language);
        let greeting = say!(language, "greeting", student = name.as_ref().unwrap_or(&id));
        let by_id = if id.is_empty() { id } else { say!(language, "letter-student", id = id) };
        let (heading, subheading) = match name {
            Some(name) => (name, by_id),
            None => (by_id, String::new()),
        };
        Letter {
            heading,
            subheading,
            greeting,
            verdict,
            facts,
            reasons: reasons.iter().map(|sentences| running_text(sentences)).collect(),
            rule: joined(rule.iter().map(|sentences| running_text(sentences)), "\n"),
            signature: language.text("signature"),
        }
    }
}

impl Letter {
    fn type_size(&self, title: &str) -> f64 {
        let fits = |&size: &f64| self.height(title, SHEET_WIDTH / size) * size <= SHEET_HEIGHT;
        TYPE_SIZES.into_iter().find(fits).unwrap_or(TYPE_SIZES[TYPE_SIZES.len() - 1])
    }

    /// An upper estimate. Like the `width`, it is in multiples of the type's size.
    fn height(&self, title: &str, width: f64) -> f64 {
        const MARGINS_AND_HEADINGS: f64 = 15.0;
        const LABEL_WIDTH: f64 = 9.0;
        const GAP: f64 = 0.7;
        let height = |text: &str, width: f64| {
            let lines = text.lines().map(|line| (line.width() as f64 * CHARACTER_WIDTH / width).ceil().max(1.0));
            lines.sum::<f64>() * LINE_HEIGHT
        };
        let large = [(title, 1.2), (&self.heading, 1.8), (&self.verdict, 1.4)];
        let large = large.map(|(text, scale)| height(text, width / scale - 2.0) * scale);
        let paragraphs =
            [&self.subheading, &self.greeting, &self.rule, &self.signature].into_iter().chain(&self.reasons);
        let facts = self.facts.iter().map(|(_, lines)| {
            let columns = if lines.len() > MAX_IN_ONE_COLUMN { 2.0 } else { 1.0 };
            let heights = lines.iter().map(|line| height(line, (width - LABEL_WIDTH) / columns));
            heights.sum::<f64>() / columns + (columns - 1.0) * LINE_HEIGHT
        });
        let blocks = paragraphs.map(|text| height(text, width)).chain(facts).map(|height| height + GAP);
        MARGINS_AND_HEADINGS + large.into_iter().chain(blocks).sum::<f64>()
    }

    fn has_two_columns(&self, lines: &[String]) -> bool {
        lines.len() > MAX_IN_ONE_COLUMN
    }
}

pub(super) fn write<'a>(
    target: &Target,
    students: &'a [Found],
    standings: &'a Standings<'a>,
    language: &'a Language,
    title: Option<&str>,
) -> Result<()> {
    let title = title.map_or_else(|| language.text("default-title"), str::to_owned);
    let mut output = BufWriter::new(target.open()?);
    let written = Document { language, title, students, standings }.write_into(&mut output);
    written.and_then(|()| output.flush()).map_err(|error| target.failed(error))
}
