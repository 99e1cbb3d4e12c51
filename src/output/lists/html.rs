//! The lists as one HTML file, with a sheet of A4 for each.

use askama::Template;

use super::{Entry, List};
use crate::error::Result;
use crate::io::Target;
use crate::options::language::Language;

/// The rows that fit on a sheet in large type, and in small. `lists.css` sets the heights.
const LARGE_ROWS: usize = 30;
const SMALL_ROWS: usize = 42;
/// The characters that fit in half a sheet's width, beside the running number.
const HALF_WIDTH: usize = 40;
/// The space between two columns, in characters.
const GAP: usize = 2;

#[derive(Template)]
#[template(path = "lists.html")]
struct Document<'a> {
    language: &'a Language,
    title: &'a str,
    /// For the browser's tab.
    name: String,
    sheets: Vec<Sheet<'a>>,
}

struct Sheet<'a> {
    page: &'a List,
    /// Each column's heading, and whether it holds numbers.
    columns: Vec<(&'a str, bool)>,
    is_small: bool,
    /// The rows, with the running number of the first: all together, or in two halves that stand side by side.
    parts: Vec<(usize, &'a [Vec<Entry>])>,
}

impl<'a> Sheet<'a> {
    /// A list that is too long for one sheet is halved, if that makes it fit.
    fn new(page: &'a List) -> Self {
        let (rows, width) = (page.rows.len(), page.widths().iter().map(|width| width + GAP).sum::<usize>());
        let is_halved = (SMALL_ROWS + 1..=2 * SMALL_ROWS).contains(&rows) && width <= HALF_WIDTH + GAP;
        let length = if is_halved { rows.div_ceil(2) } else { rows };
        Self {
            page,
            columns: page
                .headings
                .iter()
                .enumerate()
                .map(|(column, heading)| (&**heading, page.is_numeric(column)))
                .collect(),
            is_small: length > LARGE_ROWS,
            parts: (1..).step_by(length).zip(page.rows.chunks(length)).collect(),
        }
    }
}

pub(super) fn write(target: &Target, language: &Language, title: &str, pages: &[List]) -> Result<()> {
    let name = if title.is_empty() { language.text("lists-title") } else { title.to_owned() };
    let document = Document { language, title, name, sheets: pages.iter().map(Sheet::new).collect() };
    target.append(document.render().map_err(|error| target.failed(error))?.as_bytes())
}
