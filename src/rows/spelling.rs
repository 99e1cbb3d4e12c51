//! What a whole column says of how its numbers are spelled.

use super::DecimalMark::{self, Comma, Point};
use super::number::{Clue, Form};
use crate::error::{Code, Error, Place, Result};
use crate::placement::Score;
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

    /// What the column's marks say that they are out of, if they do. Fails if lines were `saved` for marks out of something else.
    pub(crate) fn out_of(&self, saved: Option<Score>) -> Result<Option<Score>> {
        let (own, witness) = match &self.first_form {
            Some(witness @ Witness { shows: Trait::Form(Form::OutOf(most)), .. }) => (*most, witness),
            Some(witness @ Witness { shows: Trait::Form(Form::Percent), .. }) => (100.into(), witness),
            _ => return Ok(saved),
        };
        match saved {
            Some(saved) if saved != own => Err(Error::new(
                Code::MixedForms,
                format!("{} is out of {own}, but the saved lines are for marks out of {saved}", quoted(&witness.text)),
            )
            .at(witness.place.clone())
            .with_value(&witness.text)
            .with_hint(format!("convert these marks to be out of {saved}"))),
            _ => Ok(Some(own)),
        }
    }

    /// The mark that one file proves.
    pub(crate) fn proven_mark(&self, part: usize) -> Option<DecimalMark> {
        agreed_mark(self.of_part(part))
    }

    /// The mark that a file's ambiguous values must be read with; `None` if it has none.
    ///
    /// `usual` is the mark that goes with the file's delimiter. Without proof of its own, a file follows the
    /// others if that fits its delimiter or its own signs. With no proof at all, only a point where points are usual is believed.
    pub(crate) fn needed_mark(&self, part: usize, usual: DecimalMark) -> Result<Option<DecimalMark>> {
        let with_sign = |sign| self.of_part(part).iter().find(|seen| seen.shows == Trait::Clue(Clue::Ambiguous(sign)));
        let Some(unsure) = with_sign(Comma).or(with_sign(Point)) else { return Ok(None) };
        let believed = match (self.proven_mark(part), agreed_mark(&self.clues)) {
            (Some(own), _) => Some(own),
            (None, Some(others)) => (others == usual || with_sign(others.other()).is_none()).then_some(others),
            (None, None) => (usual == Point && with_sign(Comma).is_none()).then_some(Point),
        };
        if believed.is_some() {
            return Ok(believed);
        }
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

fn agreed_mark(witnesses: &[Witness]) -> Option<DecimalMark> {
    let proves = |mark| witnesses.iter().any(|seen| seen.shows == Trait::Clue(Clue::Proves(mark)));
    [Point, Comma].into_iter().find(|&mark| proves(mark) && !proves(mark.other()))
}

fn conflict(code: Code, witness: &Witness, relation: &str, earlier: &Witness) -> Error {
    let earlier_place = Place { column: None, ..earlier.place.clone() };
    Error::new(code, format!("{} {relation} {} ({earlier_place})", quoted(&witness.text), quoted(&earlier.text)))
        .at(witness.place.clone())
        .with_value(&witness.text)
}
