//! What `--keep` and `compare` share of reading an earlier annotated table: its added columns, and its errors.

use super::plan::{DEFAULT_PREFIX, NEW_PREFIX, Plan};
use crate::error::{Code, Error, Location, Result};
use crate::note::{NoteCode, Notes};
use crate::output::Added;
use crate::remedy::Remedy;
use crate::rows::shown_id;
use crate::text::{fold, fold_name, printable, quoted, quoted_list};

/// A form in which names are compared.
type Spelling = fn(&str) -> String;

/// Where a table has its classes, sections and reasons.
pub(crate) struct AddedColumns {
    /// As the column of classes spells it.
    pub prefix: String,
    pub class: usize,
    pub section: Option<usize>,
    pub reason: Option<usize>,
    /// The classes of the placement before this one.
    pub earlier_class: Option<usize>,
}

impl AddedColumns {
    /// Takes those with the prefix that was given, or else with the usual one. A table that was made from an annotated
    /// one has several sets of those, of which the last is the newest.
    ///
    /// A name as cutline writes it comes before one that a person has respelled, which may be a column of their own.
    pub(crate) fn find(plan: &Plan<'_>, names: &[String]) -> Result<Self> {
        let [wanted, usual] = [plan.prefix(), DEFAULT_PREFIX].map(|prefix| Added::Class.name(prefix));
        let spellings: [Spelling; 2] = [fold, fold_name];
        let named = |spell: Spelling| first_named(names, &wanted, spell).filter(|_| plan.settings.prefix.is_some());
        let last_usual = |names: &[String], spell: Spelling| {
            names.iter().rposition(|name| spell(name).trim_start_matches(&spell(NEW_PREFIX)) == spell(&usual))
        };
        let found = spellings.into_iter().find_map(|spell| named(spell).or(last_usual(names, spell)));
        let found = found.and_then(|class| Some((class, class_prefix(&names[class])?)));
        let (class, prefix) = found.ok_or_else(|| not_annotated(names, &wanted))?;
        let find = |added: Added| {
            let respelled = || first_named(&names[class..], &added.name(prefix), fold_name).map(|after| class + after);
            first_named(names, &added.name(prefix), fold).or_else(respelled)
        };
        Ok(Self {
            prefix: prefix.into(),
            class,
            section: find(Added::Section),
            reason: find(Added::Reason),
            earlier_class: last_usual(&names[..class], fold),
        })
    }

    /// Warns of a later column that may hold a newer placement.
    pub(crate) fn notes(&self, names: &[String], file: &str) -> Notes {
        let mut notes = Notes::default();
        if let Some((name, prefix)) = last_with_prefix(&names[self.class + 1..]) {
            notes.add(NoteCode::LaterClass, || format!("{} in {}", quoted(name), printable(file)));
            let remedy = Remedy::new("if it is the newer placement, say so").set("prefix", prefix);
            notes.set_remedies(NoteCode::LaterClass, [remedy, "otherwise rename it".into()]);
        }
        notes
    }
}

fn first_named(names: &[String], wanted: &str, spell: Spelling) -> Option<usize> {
    names.iter().position(|name| spell(name) == spell(wanted))
}

/// What comes before `class`, in a name that ends with that.
fn class_prefix(name: &str) -> Option<&str> {
    let (name, suffix) = (name.trim(), Added::Class.name(""));
    let (prefix, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(&suffix).then_some(prefix)
}

/// The last of these columns that may have a placement's classes, and its prefix.
fn last_with_prefix(names: &[String]) -> Option<(&str, &str)> {
    // The input's `class` is more likely the form that the student came from.
    names.iter().rev().find_map(|name| Some((name.as_str(), class_prefix(name).filter(|prefix| !prefix.is_empty())?)))
}

/// The error for a table that has these `names`, and not the one that is `wanted`.
pub(crate) fn lacks_column(names: &[String], wanted: &str) -> Error {
    let cause = format!("there is no column {}; the columns are {}", quoted(wanted), quoted_list(names));
    Error::new(Code::MissingColumn, cause)
}

fn not_annotated(names: &[String], wanted: &str) -> Error {
    lacks_column(names, wanted).with_remedy(match last_with_prefix(names) {
        Some((_, prefix)) => Remedy::new("if that is its prefix, say so").set("prefix", prefix),
        None => "give a table that `cutline split -o` wrote, with the names that it gave its columns".into(),
    })
}

/// The error for an annotated table that places one `id` in two rows.
pub(crate) fn placed_twice(id: &[u8], first: Location, second: Location) -> Error {
    let cause = format!("the ID {} is placed both here and at {first}", quoted(&shown_id(id)));
    Error::new(Code::DuplicateId, cause).at(second)
}
