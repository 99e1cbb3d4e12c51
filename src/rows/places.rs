//! Cells that name a class or a section.

use foldhash::HashMap;

use super::text_cache::TextCache;
use super::{Cells, Vocabulary};
use crate::engine::{Classes, Place};
use crate::text::{fold_spacing, normalize, quoted, shortened};

/// How a [`TextCache`] remembers the texts that name no place.
const BLANK: u32 = 1 << 16;
const UNKNOWN: u32 = BLANK + 1;

/// What a cell says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Named {
    Nothing,
    Place(Place),
    Unknown,
}

/// The names that a cell may have.
#[derive(Clone, Debug, Default)]
pub(crate) struct PlaceNames {
    /// As the rule writes them.
    names: Vec<(String, Place)>,
    /// Without letter case and spacing. A text that could mean two places means none.
    folded: HashMap<String, Option<Place>>,
}

impl PlaceNames {
    pub(crate) fn of_classes(classes: &Classes) -> Self {
        Self::new(classes, std::iter::empty())
    }

    pub(crate) fn with_sections(classes: &Classes) -> Self {
        Self::new(classes, classes.rooms().filter(|place| place.section > 0))
    }

    fn new(classes: &Classes, sections: impl Iterator<Item = Place>) -> Self {
        let whole = (0..classes.len() as u8).map(|class| Place { class, section: 0 });
        let names = Vec::from_iter(whole.chain(sections).map(|place| (classes.name_of(place), place)));
        let index = |spellings: &mut dyn Iterator<Item = (String, Place)>| {
            let mut index = HashMap::default();
            for (name, place) in spellings {
                index.entry(fold_spacing(&name)).or_insert(Some(place)).take_if(|earlier| *earlier != place);
            }
            index
        };
        // People also write `regular-3` as `regular 3` or `regular/3`. A true name wins over such a spelling.
        let numbered = names.iter().filter(|(_, place)| place.section > 0).flat_map(|&(_, place)| {
            ["", "-", "/"].map(|link| (format!("{}{link}{}", classes[usize::from(place.class)], place.section), place))
        });
        let mut folded = index(&mut { numbered });
        folded.extend(index(&mut names.iter().cloned()));
        Self { names, folded }
    }

    pub(crate) fn find(&self, text: &str, vocabulary: &Vocabulary) -> Named {
        let text = normalize(text);
        let exact = self.names.iter().find(|(name, _)| *name == text).map(|&(_, place)| place);
        // A table with gaps in a column of whole numbers may write them as `2.0`.
        let folded = || {
            [text.as_str(), text.trim_end_matches(".0")]
                .into_iter()
                .find_map(|text| *self.folded.get(&fold_spacing(text))?)
        };
        match exact.or_else(folded) {
            Some(place) => Named::Place(place),
            None if vocabulary.has_word(text.as_bytes()) => Named::Nothing,
            None => Named::Unknown,
        }
    }

    /// What each cell of a column says.
    pub(super) fn read<'a>(
        &self,
        (cells, column): (&impl Cells, usize),
        vocabulary: &Vocabulary,
        (cache, codes): (&mut TextCache, &'a mut Vec<u32>),
    ) -> impl Iterator<Item = Named> + 'a {
        cache.map_column(cells, column, codes, |text| match self.find(&String::from_utf8_lossy(text), vocabulary) {
            Named::Nothing => BLANK,
            Named::Place(Place { class, section }) => u16::from_le_bytes([class, section]).into(),
            Named::Unknown => UNKNOWN,
        });
        codes.iter().map(|&code| match code {
            BLANK => Named::Nothing,
            UNKNOWN => Named::Unknown,
            _ => Named::Place(Place { class: code as u8, section: (code >> 8) as u8 }),
        })
    }

    /// `correct it`, with the name that is fewest edits away from `text`, unless most of it would have to change.
    pub(crate) fn correction(&self, text: &str) -> String {
        let text = fold_spacing(&shortened(text, 100));
        let names = self.names.iter().map(|(name, _)| (name, fold_spacing(name)));
        let edits = names.filter_map(|(name, folded)| {
            let edits = strsim::osa_distance(&text, &folded);
            (3 * edits <= 2 * text.chars().count().max(folded.chars().count())).then_some((name, edits))
        });
        match edits.min_by_key(|&(_, edits)| edits) {
            Some((name, _)) => format!("correct it, perhaps to {}", quoted(name)),
            None => "correct it".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::SectionNames;

    #[test]
    fn names_match_in_any_case_and_spacing_unless_that_confuses_two() {
        let sections = |labels: &[&str], are_named| SectionNames {
            labels: labels.iter().map(|&label| label.into()).collect(),
            are_named,
        };
        let names = ["Top set", "a b", "ab", "7"].map(String::from).to_vec();
        let classes = Classes::new(
            names,
            vec![sections(&["1", "2"], false), sections(&[], false), sections(&[], false), sections(&["7C"], true)],
        );
        let names = PlaceNames::with_sections(&classes);
        let find = |text| match names.find(text, &Vocabulary::default()) {
            Named::Place(place) => classes.name_of(place),
            other => format!("{other:?}"),
        };
        let texts = ["TOPSET ", "top set 2", "７ c", "7.0", "a b", "A B", "top set-3", "n/a"];
        assert_eq!(texts.map(find), ["Top set", "Top set-2", "7C", "7", "a b", "Unknown", "Unknown", "Nothing"]);
        assert_eq!(names.correction("top ste"), "correct it, perhaps to \"Top set\"");
        assert_eq!(names.correction("Music"), "correct it");
    }
}
