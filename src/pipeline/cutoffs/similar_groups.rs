//! Warning of groups that are nearly the same text.

use super::group_name;
use crate::note::{NoteCode, Notes};
use crate::rows::{JOINER, LooseIndex, fingerprint, is_nearly_same};
use crate::summary::Group;

pub(super) fn note(groups: &[Group], notes: &mut Notes) {
    let text_of = |group: &Group| Vec::from_iter(group.values.iter().map(String::as_bytes)).join(&JOINER);
    let mut earlier = LooseIndex::with_capacity(groups.len());
    let mut scratch = Vec::new();
    for (number, group) in groups.iter().enumerate() {
        let text = text_of(group);
        let fingerprint = fingerprint(&text, &mut scratch);
        let alike = earlier.candidates(fingerprint).filter(|&other| is_nearly_same(&text, &text_of(&groups[other])));
        match alike.min() {
            Some(first) => notes
                .add(NoteCode::CaseVariants, || format!("{} and {}", group_name(&groups[first]), group_name(group))),
            None => earlier.insert(fingerprint, number),
        }
    }
}
