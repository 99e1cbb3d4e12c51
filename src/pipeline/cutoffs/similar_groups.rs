//! Warning of groups that are nearly the same text.

use super::group_name;
use crate::error::Result;
use crate::note::{NoteCode, Notes};
use crate::rows::{Interner, JOINER};
use crate::summary::Group;
use crate::text::fold;

pub(super) fn note(groups: &[Group], notes: &mut Notes) -> Result<()> {
    let (mut folded_names, mut first_variants) = (Interner::with_capacity(groups.len()), Vec::new());
    for group in groups {
        let folded: Vec<_> = group.values.iter().map(|value| fold(value).into_bytes()).collect();
        match first_variants.get(folded_names.intern(&folded.join(&JOINER))?) {
            Some(&first) => {
                notes.add(NoteCode::CaseVariants, || format!("{} and {}", group_name(first), group_name(group)))
            }
            None => first_variants.push(group),
        }
    }
    Ok(())
}
