//! What a whole column says of how its numbers are spelled.

use super::DecimalMark::{self, Comma, Point};
use super::number::{Clue, Form};
use crate::error::{Code, Error, Place, Result};
use crate::text::quoted;

/// Something about one number that bears on the others in its column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trait {
    Clue(Clue),
    Form(Form),
}

#[derive(Clone, Debug)]
struct Witness {
    shows: Trait,
    part: usize,
    place: Place,
    text: String,
}

/// The first value to show each trait, in each file of the cohort.
#[derive(Clone, Debug, Default)]
pub(crate) struct ColumnSpelling {
    first_form: Option<Witness>,
    clues: Vec<Witness>,
}

impl ColumnSpelling {
    /// Takes values in input order. Fails on one that contradicts an earlier one.
    pub(crate) fn observe(
        &mut self,
        shows: Trait,
        part: usize,
        source: impl FnOnce() -> (Place, String),
    ) -> Result<()> {
        let in_this_part =
            |shows| self.clues.iter().rev().take_while(|seen| seen.part == part).find(|seen| seen.shows == shows);
        if in_this_part(shows).is_some() || self.first_form.as_ref().is_some_and(|first| first.shows == shows) {
            return Ok(());
        }
        let (place, text) = source();
        let witness = Witness { shows, part, place, text };
        match (shows, &self.first_form) {
            (Trait::Form(_), None) => self.first_form = Some(witness),
            (Trait::Form(_), Some(first)) => {
                return Err(conflict(Code::MixedForms, &witness, "is not on the same scale as", first).with_hint(
                    "write the whole column one way: as plain numbers, as percentages, or out of one maximum",
                ));
            }
            (Trait::Clue(clue), _) => {
                if let Clue::Proves(mark) = clue
                    && let Some(earlier) = in_this_part(Trait::Clue(Clue::Proves(mark.other())))
                {
                    return Err(conflict(Code::AmbiguousDecimal, &witness, "has another decimal mark than", earlier)
                        .with_hint(format!("add --decimal {} to treat this value as the bad one", mark.other())));
                }
                self.clues.push(witness);
            }
        }
        Ok(())
    }

    /// The mark that one file proves, or else the one that all the others agree on.
    pub(crate) fn proven_mark(&self, part: usize) -> Option<DecimalMark> {
        let agreed = |witnesses: &[Witness]| {
            let proves = |mark| witnesses.iter().any(|seen| seen.shows == Trait::Clue(Clue::Proves(mark)));
            match (proves(Point), proves(Comma)) {
                (true, false) => Some(Point),
                (false, true) => Some(Comma),
                _ => None,
            }
        };
        agreed(self.of_part(part)).or_else(|| agreed(&self.clues))
    }

    /// The mark that a file's ambiguous values must be read with; `None` if it has none.
    ///
    /// `usual` is the mark that goes with the file's delimiter. Without proof, only a point where points are usual is believed.
    pub(crate) fn needed_mark(&self, part: usize, usual: DecimalMark) -> Result<Option<DecimalMark>> {
        let mut ambiguous =
            self.of_part(part).iter().filter(|seen| matches!(seen.shows, Trait::Clue(Clue::Ambiguous(_)))).peekable();
        if ambiguous.peek().is_none() {
            return Ok(None);
        }
        if let Some(mark) = self.proven_mark(part) {
            return Ok(Some(mark));
        }
        let Some(unsure) = ambiguous.find(|seen| usual == Comma || seen.shows == Trait::Clue(Clue::Ambiguous(Comma)))
        else {
            return Ok(Some(Point));
        };
        let cause = format!(
            "{} could be a decimal or thousands, and nothing else in the column says which",
            quoted(&unsure.text)
        );
        Err(Error::new(Code::AmbiguousDecimal, cause)
            .at(unsure.place.clone())
            .with_value(&unsure.text)
            .with_hint("name the file's decimal mark: --decimal point or --decimal comma"))
    }

    fn of_part(&self, part: usize) -> &[Witness] {
        &self.clues
            [self.clues.partition_point(|seen| seen.part < part)..self.clues.partition_point(|seen| seen.part <= part)]
    }
}

fn conflict(code: Code, witness: &Witness, relation: &str, earlier: &Witness) -> Error {
    let earlier_place = Place { column: None, ..earlier.place.clone() };
    Error::new(code, format!("{} {relation} {} ({earlier_place})", quoted(&witness.text), quoted(&earlier.text)))
        .at(witness.place.clone())
        .with_value(&witness.text)
}
