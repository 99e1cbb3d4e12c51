//! The class lists for the wall: gathering each page's students, and choosing its columns.

mod html;
mod order;
#[cfg(feature = "workbook")]
mod xlsx;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use unicode_width::UnicodeWidthStr;

use self::order::Position;
pub(super) use self::order::SortKey;
pub(crate) use self::order::{ListOrder, ListPlace};
use super::{Added, AddedValue, Field, Layout, PlacedRows, Sink};
use crate::engine::{Place, Reason};
use crate::error::{Code, Error, Result};
use crate::io::{Target, extension};
use crate::options::language::{Language, rounded, say};
use crate::options::{DecimalMark, Settings};
use crate::parallel::lock;
use crate::remedy::Remedy;
use crate::rows::{Cells, Groups, Value};
use crate::summary::Group;
use crate::text::{joined, printable, shortened, thousands};

/// Lists and letters are held in memory, and are for paper.
pub(crate) const MAX_STUDENTS_IN_LISTS: u64 = 100_000;
const MAX_PAGES: usize = 5_000;
const MAX_CHARACTERS: usize = 200;

#[derive(Clone, Copy, Debug)]
pub(crate) enum ListFormat {
    Html,
    #[cfg(feature = "workbook")]
    Xlsx,
}

impl ListFormat {
    pub(crate) fn of_path(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "html" => Ok(Self::Html),
            #[cfg(feature = "workbook")]
            "xlsx" => Ok(Self::Xlsx),
            #[cfg(not(feature = "workbook"))]
            "xlsx" => Err(crate::options::OutputFormat::Xlsx.not_built()),
            _ => Err(Error::new(Code::BadOutput, "lists are written as .html or .xlsx, and its extension is neither")
                .in_file(path)
                .with_remedy("use one of those; a browser prints the .html as a PDF, and --rosters writes CSV files")),
        }
    }
}

/// Where the lists go, and as what.
pub(crate) struct ListFile {
    pub target: Target,
    pub format: ListFormat,
}

/// The students who are on the lists.
pub(super) fn listed(groups: &[Group]) -> u64 {
    let in_group = |group: &Group| {
        let superseded = group.unplaced.get(&Reason::Duplicate.to_string()).unwrap_or(&0);
        group.classes.iter().map(|class| class.size).sum::<u64>() + group.all_unplaced() - superseded
    };
    groups.iter().map(in_group).sum()
}

/// Refuses too many students for lists or letters, before any row is written.
pub(crate) fn check_listed(target: &Target, groups: &[Group]) -> Result<()> {
    match listed(groups) {
        0..=MAX_STUDENTS_IN_LISTS => Ok(()),
        students => Err(past_limit(
            target,
            format!(
                "it would have {} students, and the limit is {}",
                thousands(students),
                thousands(MAX_STUDENTS_IN_LISTS)
            ),
        )),
    }
}

fn past_limit(target: &Target, cause: String) -> Error {
    Error::new(Code::PastLimit, cause)
        .in_file(&target.shown)
        .with_remedy(Remedy::new("write CSV files").ask("rosters", "DIR"))
}

/// How the lists are worded.
#[derive(Clone, Copy)]
pub(crate) struct ListStyle<'a> {
    pub language: &'a Language,
    pub title: Option<&'a str>,
    /// The input's decimal mark, so that a total is written like the marks beside it.
    pub decimal: DecimalMark,
    /// The decimal places of a total.
    pub places: u32,
}

/// One list: a page of the HTML, or a sheet of the workbook.
struct List {
    /// The values of its group. Empty if there are no groups, and for the unplaced.
    group: String,
    class: String,
    /// The heading of each column after the running number.
    headings: Vec<String>,
    rows: Vec<Vec<Entry>>,
}

impl List {
    /// The widest entry or heading of each column, in characters.
    fn widths(&self) -> Vec<usize> {
        let widest = |(column, heading): (usize, &String)| {
            self.rows.iter().map(|row| row[column].text.width()).fold(heading.width(), usize::max)
        };
        self.headings.iter().enumerate().map(widest).collect()
    }

    fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].number.is_some())
    }
}

struct Entry {
    text: String,
    /// Only a mark, a total or a rank has one, so an ID keeps its zeros.
    number: Option<f64>,
}

impl Entry {
    fn text(text: &str) -> Self {
        Self { text: one_line(text), number: None }
    }
}

fn one_line(text: &str) -> String {
    printable(&shortened(&text.replace("\r\n", " ").replace(['\n', '\r', '\t'], " "), MAX_CHARACTERS))
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ListColumn {
    Id,
    Name,
    Chosen(Field),
}

struct Student {
    place: ListPlace,
    entries: Vec<Entry>,
}

/// The sink that writes the lists.
pub(crate) struct Lists<'a> {
    layout: &'a Layout<'a>,
    file: &'a ListFile,
    order: &'a ListOrder<'a>,
    style: ListStyle<'a>,
    columns: Vec<ListColumn>,
    /// The columns of the unplaced, who have no rank or class but may have a reason.
    unplaced_columns: Vec<ListColumn>,
    group_heading: Option<String>,
    /// The groups' names, in the order of the pages.
    group_names: Vec<String>,
    students: Mutex<BTreeMap<Position, Vec<Student>>>,
}

impl<'a> Lists<'a> {
    /// The `chosen` fields follow the ID and the name, unless `--list-column` chose them.
    pub(crate) fn columns(layout: &Layout<'_>, chosen: &[Field], settings: &Settings) -> Vec<ListColumn> {
        if !settings.list_column.is_empty() {
            return chosen.iter().copied().map(ListColumn::Chosen).collect();
        }
        let (id, name) = (&layout.roles.id, &layout.roles.student_name);
        let is_new =
            |field: &Field| field.input().is_none_or(|column| !id.contains(&column) && !name.contains(&column));
        let mut columns = Vec::from_iter((!id.is_empty()).then_some(ListColumn::Id));
        columns.extend((!name.is_empty() && name != id).then_some(ListColumn::Name));
        columns.extend(chosen.iter().copied().filter(is_new).map(ListColumn::Chosen));
        columns
    }

    /// Each of the `groups` gets its own pages.
    pub(crate) fn new(
        layout: &'a Layout<'a>,
        file: &'a ListFile,
        order: &'a ListOrder<'a>,
        groups: &Groups,
        columns: Vec<ListColumn>,
        style: ListStyle<'a>,
    ) -> Self {
        let without = |unwanted: &[Added]| {
            let is_wanted = |column: &ListColumn| !matches!(column, ListColumn::Chosen(Field::Added(added)) if unwanted.contains(added));
            columns.iter().copied().filter(is_wanted).collect()
        };

        let shown =
            |values: &[String]| joined(values.iter().map(|value| if value.is_empty() { "–" } else { value }), " / ");
        Self {
            layout,
            file,
            order,
            style,
            columns: without(&[Added::Reason]),
            unplaced_columns: without(&[Added::Rank, Added::Class, Added::Section, Added::NamedSection, Added::Choice]),
            group_heading: (!groups.columns().is_empty()).then(|| input_heading(layout, groups.columns())),
            group_names: order.groups.iter().map(|values| one_line(&shown(values))).collect(),
            students: Mutex::default(),
        }
    }

    /// The added columns get signs, since their names are English.
    fn heading(&self, column: ListColumn) -> String {
        match column {
            ListColumn::Id => input_heading(self.layout, &self.layout.roles.id),
            ListColumn::Name => input_heading(self.layout, &self.layout.roles.student_name),
            ListColumn::Chosen(Field::Input(column)) => input_heading(self.layout, &[column]),
            ListColumn::Chosen(Field::Added(Added::Score)) => "Σ".into(),
            ListColumn::Chosen(Field::Added(Added::Rank)) => "#".into(),
            ListColumn::Chosen(Field::Added(_)) => String::new(),
        }
    }

    fn entry(&self, rows: &PlacedRows<'_>, row: usize, column: ListColumn) -> Entry {
        let (batch, Layout { roles, formats, classes, .. }) = (rows.batch, self.layout);
        match column {
            ListColumn::Id => Entry::text(&batch.id(row, &roles.id).unwrap_or_default()),
            ListColumn::Name => Entry::text(&batch.name(row, &roles.student_name).unwrap_or_default()),
            ListColumn::Chosen(Field::Input(column)) => {
                let is_score = roles.score_columns().any(|score| score == column);
                let mark = is_score.then(|| formats.of(batch.part_index, column)).and_then(|decimal| {
                    Value::of(batch.cell(row, column, &mut Vec::new()), decimal, &roles.vocabulary).score()
                });
                Entry { number: mark.map(|mark| mark.to_f64()), ..Entry::text(&batch.string(row, column)) }
            }
            ListColumn::Chosen(Field::Added(added)) => {
                match added.value(&rows.parsed.keys, rows.assigned, row, classes.len()) {
                    AddedValue::None => Entry::text(""),
                    AddedValue::Score(score) => {
                        let score = rounded(score, self.style.places);
                        let point = if self.style.decimal == DecimalMark::Comma { "," } else { "." };
                        Entry { text: score.to_string().replace('.', point), number: Some(score.to_f64()) }
                    }
                    AddedValue::Integer(whole) => Entry { text: whole.to_string(), number: Some(whole as f64) },
                    AddedValue::Label(label) if added == Added::Reason => {
                        Entry::text(&say!(self.style.language, "reason", reason = added.labels(classes)[label]))
                    }
                    AddedValue::Label(label) => Entry::text(added.labels(classes)[label]),
                }
            }
        }
    }

    fn page(&self, position: Position, mut students: Vec<Student>) -> List {
        let headings = |columns: &[ListColumn]| columns.iter().map(|&column| self.heading(column)).collect::<Vec<_>>();
        let (group, class, headings) = match position {
            Position::Placed { group, class, section } => (
                self.group_names[group].clone(),
                one_line(&self.layout.classes.name_of(Place { class, section })),
                headings(&self.columns),
            ),
            Position::Unplaced => {
                let headings = headings(&self.unplaced_columns).into_iter().chain(self.group_heading.clone());
                (String::new(), one_line(&self.style.language.text("lists-unplaced")), headings.collect())
            }
        };
        students.sort_by(|a, b| a.place.cmp(&b.place));
        List { group, class, headings, rows: students.into_iter().map(|student| student.entries).collect() }
    }
}

/// Blank for `@file` and `@sheet`, which are not the user's own words.
fn input_heading(layout: &Layout<'_>, columns: &[usize]) -> String {
    let named = columns.iter().filter(|column| !layout.cohort.origin_columns.contains(column) && layout.has_header());
    one_line(&joined(named.map(|&column| &layout.cohort.names[column]), " / "))
}

impl Sink for Lists<'_> {
    type Prepared = ();

    fn commit(&self, rows: &PlacedRows<'_>, (): &mut ()) -> Result<()> {
        let pages = &mut *lock(&self.students);
        for row in 0..rows.assigned.outcomes.len() {
            let Some(place) = self.order.place(rows, row) else { continue };
            let is_unplaced = place.list == Position::Unplaced;
            let columns = if is_unplaced { &self.unplaced_columns } else { &self.columns };
            let mut entries = Vec::from_iter(columns.iter().map(|&column| self.entry(rows, row, column)));
            if is_unplaced && self.group_heading.is_some() {
                entries.push(Entry::text(&self.group_names[place.group]));
            }
            pages.entry(place.list).or_default().push(Student { place, entries });
        }
        if pages.len() > MAX_PAGES {
            let cause = format!("there would be more than {} lists", thousands(MAX_PAGES as u64));
            return Err(past_limit(&self.file.target, cause));
        }
        Ok(())
    }

    fn finish(&self) -> Result<()> {
        let students = std::mem::take(&mut *lock(&self.students));
        let pages: Vec<_> = students.into_iter().map(|(position, students)| self.page(position, students)).collect();
        let title = one_line(self.style.title.unwrap_or_default());
        match self.file.format {
            ListFormat::Html => html::write(&self.file.target, self.style.language, &title, &pages),
            #[cfg(feature = "workbook")]
            ListFormat::Xlsx => xlsx::write(&self.file.target, self.style.language, &title, &pages),
        }
    }
}
