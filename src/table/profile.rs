//! Which columns tell one student from another, and how far a row's cells there are a student's.

use super::header::SampleRow;
use super::shape::{ColumnShape, Shape};
use crate::rows::{Cells, ColumnRoles};

/// Who a student is stands near the left, and a wide table needn't be decoded whole.
pub(crate) const COLUMNS_PROFILED: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// A ticket, an address or the known ID. No total has one.
    Code,
    /// A running number, which may have been filled down too far.
    Serial,
    /// Values of one shape that a label could have too: user names, or codes that repeat.
    Handle,
    Name,
}

#[derive(Debug)]
struct Identifier {
    column: usize,
    kind: Kind,
    shape: ColumnShape,
}

impl Identifier {
    fn fits(&self, text: &str) -> bool {
        let shape = Shape::of(text);
        match self.kind {
            Kind::Name => shape != Shape::Blank && !shape.is_numeric(),
            Kind::Serial => text.starts_with(char::is_numeric) && shape != Shape::Phrase,
            Kind::Code | Kind::Handle if shape == Shape::Integer && text.len() + 2 < self.shape.length => false,
            Kind::Code => self.shape.usual.contains(&shape) || matches!(shape, Shape::Code | Shape::Integer),
            Kind::Handle => self.shape.usual.contains(&shape),
        }
    }
}

/// What a row's identifying cells say of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Identity {
    /// The row has a code like the students', which proves that it is a student's.
    pub is_proven: bool,
    /// From 0, for a row like the others, to 3 for one with neither a code nor a name.
    pub oddness: u8,
    /// The row has no name, and other text where a code should be.
    pub has_label_only: bool,
    /// The row's name is one word, where the others have several.
    pub has_short_name: bool,
    pub has_running_number: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Profile {
    identifiers: Vec<Identifier>,
    /// The other columns that every student has filled.
    always_filled: Vec<usize>,
}

impl Profile {
    /// `sample` has the first rows of one table.
    pub(crate) fn learn(sample: &[SampleRow], roles: &ColumnRoles) -> Self {
        let is_candidate = |column: &usize| {
            roles.id.contains(column)
                || (*column < COLUMNS_PROFILED && roles.numeric_columns().all(|used| used != *column))
        };
        let columns = (0..roles.names.len()).filter(is_candidate);
        let shapes: Vec<_> = columns.filter_map(|column| Some((column, ColumnShape::of(sample, column)?))).collect();

        // Each test serves only if those before it find nothing: the last is for a table with a row for each subject.
        let tests: [fn(&ColumnShape) -> bool; 3] = [
            |shape| shape.filled >= 0.75 && shape.distinct >= 0.7,
            |shape| shape.filled >= 0.3 && shape.distinct >= 0.7,
            |shape| shape.filled >= 0.75 && shape.values >= 5,
        ];
        let may_identify = |shape: &ColumnShape| !shape.is_serial && !shape.holds_marks();
        let passes =
            |test: &fn(&ColumnShape) -> bool| shapes.iter().any(|(_, shape)| may_identify(shape) && test(shape));
        let test = tests.into_iter().find(passes).unwrap_or(tests[0]);

        let mut profile = Self::default();
        for (column, shape) in shapes {
            let is_id = roles.id.contains(&column);
            let kind = match shape.commonest {
                Shape::Integer | Shape::Number | Shape::Code | Shape::Phrase if is_id => Kind::Code,
                _ if shape.is_serial => Kind::Serial,
                _ if !(is_id || may_identify(&shape) && test(&shape)) => {
                    profile.always_filled.extend((shape.filled >= 0.95).then_some(column));
                    continue;
                }
                _ if shape.usual.contains(&Shape::Words) => Kind::Name,
                _ if shape.holds_codes() && shape.distinct >= 0.7 => Kind::Code,
                _ => Kind::Handle,
            };
            profile.identifiers.push(Identifier { column, kind, shape });
        }
        profile
    }

    /// The columns that identify a student, from the left.
    pub(crate) fn identifying_columns(&self) -> impl Iterator<Item = usize> {
        self.identifiers.iter().map(|identifier| identifier.column)
    }

    /// Up to two columns by which a person would know a student.
    pub(crate) fn label_columns(&self) -> Vec<usize> {
        let telling = self.identifiers.iter().filter(|identifier| identifier.kind != Kind::Serial);
        telling.map(|identifier| identifier.column).take(2).collect()
    }

    pub(crate) fn identity(&self, cells: &impl Cells, row: usize) -> Identity {
        let (mut scratch, mut formatted) = (Vec::new(), Vec::new());
        // For each kind: how many columns there are, how many are filled, and how many fit.
        let mut counts = [[0_u8; 3]; 4];
        let (mut has_user_name, mut has_short_name) = (false, false);
        for identifier in &self.identifiers {
            let text = String::from_utf8_lossy(cells.cell(row, identifier.column, &mut scratch).text(&mut formatted));
            let text = crate::text::trim(&text);
            let fits = identifier.fits(text);
            if fits && identifier.kind == Kind::Code {
                return Identity { is_proven: true, ..Identity::default() };
            }
            has_user_name |= identifier.kind == Kind::Code && Shape::of(text) == Shape::Handle;
            has_short_name |= identifier.shape.has_several_words && !text.contains(char::is_whitespace);
            for (count, is_so) in counts[identifier.kind as usize].iter_mut().zip([true, !text.is_empty(), fits]) {
                *count = count.saturating_add(is_so.into());
            }
        }
        let [codes, serials, handles, names] = counts;
        let (has_number, is_named, lacks_name) = (serials[2] > 0, names[2] > 0, names[0] > 0 && names[2] == 0);
        let has_columns = codes[0] + handles[0] > 0 || (serials[0] > 0 && !has_number);
        let has_other_text = codes[1] + handles[1] > 0 || (serials[1] > 0 && !has_number);
        let oddness = match has_columns {
            _ if handles[2] > 0 => 0,
            true if lacks_name => 3 - u8::from(has_number),
            true if has_user_name || (has_other_text && is_named) => 1 - u8::from(has_number),
            true => 2 - u8::from(has_number),
            false if lacks_name => 2 + u8::from(names[0] > 1 && !has_number),
            false => 0,
        };
        let has_label_only = oddness == 3 && has_other_text;
        Identity { is_proven: false, oddness, has_label_only, has_short_name, has_running_number: has_number }
    }

    /// Whether most of the other cells that every student has are blank.
    pub(crate) fn is_sparse(&self, cells: &impl Cells, row: usize) -> bool {
        let is_blank = |&&column: &&usize| cells.cell(row, column, &mut Vec::new()).is_blank();
        let blanks = self.always_filled.iter().filter(is_blank).count();
        blanks >= 2 && 2 * blanks > self.always_filled.len()
    }
}
