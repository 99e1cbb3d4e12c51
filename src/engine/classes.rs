//! The classes of a rule, with their sections.

use std::ops::Deref;

/// A class and one of its sections, both as they are counted inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    /// From 0.
    pub class: u8,
    /// From 1, or 0 for none.
    pub section: u8,
}

/// The sections of one class.
#[derive(Clone, Debug, Default)]
pub(crate) struct SectionNames {
    /// What the table says for each: its number, unless it has a name.
    pub labels: Vec<String>,
    pub are_named: bool,
}

/// It derefs to the classes' names, best first.
#[derive(Clone, Debug)]
pub(crate) struct Classes {
    names: Vec<String>,
    sections: Vec<SectionNames>,
}

impl Classes {
    /// `sections` has an entry for each class.
    pub(crate) fn new(names: Vec<String>, sections: Vec<SectionNames>) -> Self {
        Self { names, sections }
    }

    /// How many sections a class is dealt into, or 0.
    pub(crate) fn section_count(&self, class: usize) -> u8 {
        self.sections[class].labels.len() as u8
    }

    /// The labels of all sections, class after class.
    pub(crate) fn section_labels(&self) -> impl Iterator<Item = &str> {
        self.sections.iter().flat_map(|sections| &sections.labels).map(String::as_str)
    }

    pub(crate) fn has_named_sections(&self) -> bool {
        self.sections.iter().any(|sections| sections.are_named)
    }

    /// The school's own name for a section, if it gave one.
    pub(crate) fn section_name(&self, place: Place) -> Option<&str> {
        let sections = &self.sections[usize::from(place.class)];
        Some(&sections.labels[usize::from(place.section.checked_sub(1).filter(|_| sections.are_named)?)])
    }

    /// `special`, `regular-3` or `7C`.
    pub(crate) fn name_of(&self, place: Place) -> String {
        let class = &self.names[usize::from(place.class)];
        match self.section_name(place) {
            Some(name) => name.into(),
            None if place.section == 0 => class.clone(),
            None => format!("{class}-{}", place.section),
        }
    }

    /// Every room that a student can end up in: each section, and each class that has none.
    pub(crate) fn rooms(&self) -> impl Iterator<Item = Place> {
        (0..self.names.len()).flat_map(|class| {
            let count = self.section_count(class);
            (count.min(1)..=count).map(move |section| Place { class: class as u8, section })
        })
    }
}

impl Deref for Classes {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.names
    }
}
