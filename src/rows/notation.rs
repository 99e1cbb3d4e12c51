//! What a whole column says of how its values are written: their decimal mark, their scale, and the format of dates.

use std::collections::BTreeMap;

use super::NumericColumn;
use super::dates::{self, DateClue};
use super::number::{Clue, Form};
use crate::engine::Score;
use crate::engine::date::DateFormat;
use crate::error::{Code, Error, Location, Result};
use crate::options::DecimalMark::{self, Comma, Point};
use crate::remedy::Remedy;
use crate::text::quoted;

/// Something about one number that bears on the others in its column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evidence {
    Clue(Clue),
    Form(Form),
    Date(DateClue),
    Grade,
}

#[derive(Clone, Debug)]
pub(super) struct Example {
    pub evidence: Evidence,
    part: usize,
    location: Location,
    text: String,
}

impl Example {
    /// Its text and its place, for a message about another value of its column.
    pub(super) fn shown(&self) -> String {
        format!("{} ({})", quoted(&self.text), Location { column: None, ..self.location.clone() })
    }

    pub(super) fn error(&self, code: Code, statement: &str) -> Error {
        Error::of_value(code, self.location.clone(), &self.text, statement)
    }
}

/// The decimal mark with which each part's numeric columns are read, and the format of each column of dates.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Formats {
    parts: Vec<Vec<(usize, DecimalMark)>>,
    dates: Vec<(usize, DateFormat)>,
    /// A joined column has the mark that its own file settled, in every part.
    joined: Vec<(usize, DecimalMark)>,
}

impl Formats {
    /// Gives all of a part's numeric columns that part's mark. `joined` are the marks of the joined columns.
    pub(crate) fn assumed(
        numeric: &[NumericColumn],
        marks: impl Iterator<Item = DecimalMark>,
        joined: Vec<(usize, DecimalMark)>,
    ) -> Self {
        Self {
            parts: marks.map(|mark| numeric.iter().map(|numeric| (numeric.column, mark)).collect()).collect(),
            dates: numeric.iter().filter_map(|numeric| Some((numeric.column, numeric.dates?))).collect(),
            joined,
        }
    }

    pub(crate) fn dates_of(&self, column: usize) -> Option<DateFormat> {
        self.dates.iter().find(|(own, _)| *own == column).map(|&(_, format)| format)
    }

    pub(crate) fn of(&self, part: usize, column: usize) -> DecimalMark {
        self.joined.iter().chain(&self.parts[part]).find(|(own, _)| *own == column).map_or(Point, |&(_, mark)| mark)
    }

    /// The mark of a part's first score column or, if that is joined, of the part's own numbers.
    pub(crate) fn of_score(&self, part: usize) -> DecimalMark {
        self.parts[part].first().map_or(Point, |&(_, mark)| mark)
    }
}

/// The evidence of every numeric column.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notations(BTreeMap<usize, ColumnNotation>);

impl Notations {
    /// Takes values in input order, each with its location and text. Fails on one that contradicts an earlier one.
    pub(crate) fn observe(
        &mut self,
        (part, column): (usize, usize),
        evidence: Evidence,
        source: impl FnOnce() -> (Location, String),
    ) -> Result<()> {
        self.0.entry(column).or_default().observe(evidence, part, source)
    }

    /// The evidence of the columns that are `wanted`.
    pub(crate) fn only(&self, is_wanted: impl Fn(usize) -> bool) -> Self {
        let wanted = self.0.iter().filter(|&(&column, _)| is_wanted(column));
        Self(wanted.map(|(&column, notation)| (column, notation.clone())).collect())
    }

    pub(crate) fn graded_columns(&self) -> Vec<usize> {
        self.0.iter().filter(|(_, notation)| notation.has_grades).map(|(&column, _)| column).collect()
    }

    /// What a column's marks say that they are out of. Fails if its `maximum` or the `saved` lines say otherwise.
    pub(crate) fn out_of(&self, column: usize, maximum: Option<Score>, saved: Option<Score>) -> Result<Option<Score>> {
        let Some((own, example)) = self.0.get(&column).and_then(ColumnNotation::stated_maximum) else {
            return Ok(saved);
        };
        let (other, remedy) = match (maximum, saved) {
            (Some(maximum), _) if maximum != own => {
                (format!("--out-of says {maximum}"), format!("give this part the maximum {own}"))
            }
            (_, Some(saved)) if saved != own => (
                format!("the saved lines are for marks out of {saved}"),
                format!("convert these marks to be out of {saved}"),
            ),
            _ => return Ok(Some(own)),
        };
        Err(example.error(Code::MixedForms, &format!("is out of {own}, but {other}")).with_remedy(remedy))
    }

    /// The `usual` marks with the true formats of dates, and whether any date was misread with the `assumed` formats.
    pub(crate) fn true_dates(&self, usual: Formats, assumed: &Formats) -> Result<(Formats, bool)> {
        let (mut formats, mut was_misread) = (Vec::new(), false);
        for (&column, notation) in &self.0 {
            if let Some((number, Example { location, text, .. })) =
                notation.first_form.as_ref().zip(notation.dates.first())
            {
                let error = number
                    .error(Code::MixedForms, &format!("is a number, but {} ({location}) is a date", quoted(text)));
                return Err(error.with_remedy("write the whole column one way"));
            }
            let (format, is_misread) = dates::true_format(&notation.dates, assumed.dates_of(column))?;
            formats.extend(format.map(|format| (column, format)));
            was_misread |= is_misread;
        }
        formats.extend(assumed.dates.iter().filter(|(column, _)| !self.0.contains_key(column)));
        Ok((Formats { dates: formats, ..usual }, was_misread))
    }

    /// The true marks in place of the `usual` ones, and whether any value was misread with the `assumed` marks.
    pub(crate) fn true_marks(&self, usual: Formats, assumed: &Formats) -> Result<(Formats, bool)> {
        let mut marks = usual;
        let mut was_misread = false;
        for (part, columns) in marks.parts.iter_mut().enumerate() {
            let proven = |column: &usize| self.0.get(column)?.proven_mark(part);
            // A column of whole numbers proves nothing, and is written as its neighbours are.
            let neighbours = columns.iter().find_map(|(column, _)| proven(column));
            for (column, mark) in columns {
                let needed = self.0.get(column).map_or(Ok(None), |notation| notation.needed_mark(part, *mark))?;
                was_misread |= needed.is_some_and(|needed| needed != assumed.of(part, *column));
                *mark = needed.or(proven(column)).or(neighbours).unwrap_or(*mark);
            }
        }
        Ok((marks, was_misread))
    }
}

/// The first value to give each kind of evidence, in each file of the cohort.
#[derive(Clone, Debug, Default)]
struct ColumnNotation {
    first_form: Option<Example>,
    clues: Vec<Example>,
    dates: Vec<Example>,
    has_grades: bool,
}

impl ColumnNotation {
    /// Takes values in input order. Fails on one that contradicts an earlier one.
    fn observe(&mut self, evidence: Evidence, part: usize, source: impl FnOnce() -> (Location, String)) -> Result<()> {
        let in_this_part = |evidence| {
            self.clues.iter().rev().take_while(|seen| seen.part == part).find(|seen| seen.evidence == evidence)
        };
        if self.first_form.iter().chain(&self.dates).chain(in_this_part(evidence)).any(|seen| seen.evidence == evidence)
        {
            return Ok(());
        }
        let (location, text) = source();
        let example = Example { evidence, part, location, text };
        match (evidence, &self.first_form) {
            (Evidence::Date(_), _) => self.dates.push(example),
            (Evidence::Grade, _) => self.has_grades = true,
            (Evidence::Form(_), None) => self.first_form = Some(example),
            (Evidence::Form(_), Some(first)) => {
                return Err(conflict(Code::MixedForms, &example, "is not on the same scale as", first).with_remedy(
                    "write the whole column one way: as plain numbers, as percentages, or out of one maximum",
                ));
            }
            (Evidence::Clue(clue), _) => {
                if let Clue::Proves(mark) = clue
                    && let Some(earlier) = in_this_part(Evidence::Clue(Clue::Proves(mark.other())))
                {
                    return Err(conflict(Code::AmbiguousDecimal, &example, "has another decimal mark than", earlier)
                        .with_remedy(
                            Remedy::new("take this value for the bad one").set("decimal", mark.other().to_string()),
                        ));
                }
                self.clues.push(example);
            }
        }
        Ok(())
    }

    /// What the column's marks say that they are out of, if they do, and the first that says so.
    fn stated_maximum(&self) -> Option<(Score, &Example)> {
        let example = self.first_form.as_ref()?;
        match example.evidence {
            Evidence::Form(Form::OutOf(maximum)) => Some((maximum, example)),
            Evidence::Form(Form::Percent) => Some((100.into(), example)),
            _ => None,
        }
    }

    /// The mark that one file proves.
    fn proven_mark(&self, part: usize) -> Option<DecimalMark> {
        agreed_mark(self.of_part(part))
    }

    /// The mark that a file's ambiguous values must be read with; `None` if it has none.
    ///
    /// `usual` is the mark that goes with the file's delimiter. Without proof of its own, a file follows the
    /// others if that fits its delimiter or its own signs. With no proof at all, only a point where points are usual is believed.
    fn needed_mark(&self, part: usize, usual: DecimalMark) -> Result<Option<DecimalMark>> {
        let with_sign =
            |sign| self.of_part(part).iter().find(|seen| seen.evidence == Evidence::Clue(Clue::Ambiguous(sign)));
        let Some(unsure) = with_sign(Comma).or(with_sign(Point)) else { return Ok(None) };
        let believed = match (self.proven_mark(part), agreed_mark(&self.clues)) {
            (Some(own), _) => Some(own),
            (None, Some(others)) => (others == usual || with_sign(others.other()).is_none()).then_some(others),
            (None, None) => (usual == Point && with_sign(Comma).is_none()).then_some(Point),
        };
        if believed.is_some() {
            return Ok(believed);
        }
        let statement = "could be a decimal or thousands, and nothing else in the column says which";
        let name_mark = |mark| Remedy::new("name the file's decimal mark").set("decimal", mark);
        Err(unsure.error(Code::AmbiguousDecimal, statement).with_remedies(["point", "comma"].map(name_mark)))
    }

    fn of_part(&self, part: usize) -> &[Example] {
        &self.clues
            [self.clues.partition_point(|seen| seen.part < part)..self.clues.partition_point(|seen| seen.part <= part)]
    }
}

fn agreed_mark(examples: &[Example]) -> Option<DecimalMark> {
    let proves = |mark| examples.iter().any(|seen| seen.evidence == Evidence::Clue(Clue::Proves(mark)));
    [Point, Comma].into_iter().find(|&mark| proves(mark) && !proves(mark.other()))
}

fn conflict(code: Code, example: &Example, relation: &str, earlier: &Example) -> Error {
    example.error(code, &format!("{relation} {}", earlier.shown()))
}
