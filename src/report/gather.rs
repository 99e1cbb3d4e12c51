//! What a run gathers in its second pass for the report or for `--explain`, and what it then makes of that.

use super::explain::{self, Search};
use super::{Borderline, html};
use crate::error::Result;
use crate::io::Target;
use crate::note::Notes;
use crate::options::Settings;
use crate::options::language::Language;
use crate::output::{PlacedRows, Sink};
use crate::pipeline::{Finished, Reading, Results};

pub(crate) enum Gathered {
    Nothing,
    ForReport(Borderline),
    ForOneStudent(Search),
}

/// The sink that fills a [`Gathered`].
pub(crate) struct Gathering<'a> {
    gathered: &'a Gathered,
    reading: &'a Reading<'a>,
}

impl Gathered {
    pub(crate) fn new(settings: &Settings, results: Results<'_>, has_report: bool) -> Self {
        match &settings.explain {
            Some(id) => Self::ForOneStudent(Search::new(id)),
            None if has_report => Self::ForReport(Borderline::new(
                results.groups,
                results.placement,
                !results.key.differs_by_student() && settings.margin.is_none(),
            )),
            None => Self::Nothing,
        }
    }

    /// `None` if it needs no rows, which may spare the pass.
    pub(crate) fn sink<'a>(&'a self, reading: &'a Reading<'a>) -> Option<Gathering<'a>> {
        let needs_rows = match self {
            Self::Nothing => false,
            Self::ForReport(borderline) => borderline.needs_rows() && !reading.roles.is_frequency_table(),
            Self::ForOneStudent(_) => true,
        };
        needs_rows.then_some(Gathering { gathered: self, reading })
    }

    /// The notes that gathering gave rise to.
    pub(crate) fn notes(&self) -> Notes {
        if let Self::ForOneStudent(search) = self { search.notes() } else { Notes::default() }
    }

    /// Writes the `report` or the letter, and returns the run with any explanation. `command` would give the same result again.
    pub(crate) fn finish(
        self,
        finished: Finished,
        settings: &Settings,
        language: &Language,
        report: Option<&Target>,
        command: &str,
    ) -> Result<Finished> {
        let title = settings.title();
        match (self, report) {
            (Self::ForOneStudent(search), letter) => {
                let explanation = Some(explain::tell(search, &finished, language, title, letter)?);
                Ok(Finished { summary: crate::Summary { explanation, ..finished.summary }, ..finished })
            }
            (Self::ForReport(borderline), Some(target)) => {
                html::write(target, &finished, &borderline, language, title, command).map(|()| finished)
            }
            _ => Ok(finished),
        }
    }
}

impl Sink for Gathering<'_> {
    /// The rows that may be the one student's.
    type Prepared = Vec<usize>;

    fn prepare(&self, rows: &PlacedRows<'_>, candidates: &mut Vec<usize>) -> Result<()> {
        if let Gathered::ForOneStudent(search) = self.gathered {
            *candidates = search.candidates(self.reading, rows);
        }
        Ok(())
    }

    fn commit(&self, rows: &PlacedRows<'_>, candidates: &mut Vec<usize>) -> Result<()> {
        match self.gathered {
            Gathered::Nothing => {}
            Gathered::ForReport(borderline) => {
                borderline.add(rows, |row| self.reading.label_with_name(rows.batch, row))
            }
            Gathered::ForOneStudent(search) => search.add(self.reading, rows, candidates)?,
        }
        Ok(())
    }
}
