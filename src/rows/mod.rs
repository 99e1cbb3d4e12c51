//! The only place where a cell gets a meaning: a number, an absence, an ID, a group. It serves every format. No I/O.

mod cell;
mod column_parser;
mod conditions;
pub(crate) mod dates;
mod groups;
mod ids;
mod interner;
mod loose;
mod memo;
mod non_numbers;
mod notation;
pub(crate) mod number;
mod parsed;
mod parser;
mod places;
mod roles;
mod short_number;
mod text_cache;
mod value;
mod wishes;
pub(crate) mod words;

pub(crate) use cell::{Cell, Cells, FieldCount};
pub(crate) use conditions::{Test, TextTest};
pub(crate) use groups::{Groupings, Groups, JOINER};
pub(crate) use ids::{
    each_id, has_summary_label, id_hashes, is_unreliable, repeats_header, shown_id, which_are_unreliable, write_id,
};
pub(crate) use interner::Interner;
pub(crate) use loose::{LooseIndex, fingerprint, is_nearly_same, loose, note_for_match};
pub(crate) use memo::{BatchMemo, Failures, GroupNumbers, choices_of};
pub(crate) use non_numbers::ColumnContents;
pub(crate) use notation::{Evidence, Formats, Notations};
pub(crate) use parsed::{Fault, Flaw, ParsedRows};
pub(crate) use parser::{IdWork, Known, RowParser};
pub(crate) use places::{Named, PlaceNames};
pub(crate) use roles::{ColumnRoles, Holds, NumericColumn, Role};
pub(crate) use text_cache::is_same;
pub(crate) use value::{Value, Vocabulary};
