//! The class lists for the wall: gathering each page's students, and choosing its columns.

mod html;
#[cfg(feature = "workbook")]
mod xlsx;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use unicode_width::UnicodeWidthStr;

use super::{Added, AddedValue, Field, Layout, PlacedRows, Sink};
use crate::engine::{Outcome, Place, Reason, UNPLACED};
use crate::error::{Code, Error, Result};
use crate::io::Target;
use crate::options::{DecimalMark, RosterOrder, Settings};
use crate::parallel::lock;
use crate::remedy::Remedy;
use crate::rows::{Cells, Groups, Value};
use crate::summary::Group;

use crate::text::{joined, natural_order, printable, shortened, thousands};

/// The lists are held in memory, and are for paper.
const MAX_STUDENTS: u64 = 100_000;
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
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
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

impl ListFile {
    /// Refuses too many students, before any row is written.
    pub(crate) fn check_size(&self, groups: &[Group]) -> Result<()> {
        let listed = |group: &Group| {
            let superseded = group.unplaced.get(&Reason::Duplicate.to_string()).unwrap_or(&0);
            group.classes.iter().map(|class| class.size).sum::<u64>() + group.all_unplaced() - superseded
        };
        match groups.iter().map(listed).sum() {
            0..=MAX_STUDENTS => Ok(()),
            students => Err(self.past_limit(format!(
                "the lists would have {} students, and the limit is {}",
                thousands(students),
                thousands(MAX_STUDENTS)
            ))),
        }
    }

    fn past_limit(&self, cause: String) -> Error {
        Error::new(Code::PastLimit, cause)
            .in_file(&self.target.shown)
            .with_remedy(Remedy::new("write CSV files").ask("rosters", "DIR"))
    }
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
enum ListColumn {
    Id,
    Name,
    Chosen(Field),
}

struct Student {
    key: Vec<i64>,
    entries: Vec<Entry>,
}

/// The position of a list in the file: the unplaced last, and otherwise by group, class and section.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    Placed { group: usize, class: u8, section: u8 },
    Unplaced,
}

/// The sink that writes the lists.
pub(crate) struct Lists<'a> {
    layout: &'a Layout<'a>,
    file: &'a ListFile,
    settings: &'a Settings,
    decimal: DecimalMark,
    columns: Vec<ListColumn>,
    /// The columns of the unplaced, who have no rank or class but may have a reason.
    unplaced_columns: Vec<ListColumn>,
    group_heading: Option<String>,
    /// The groups' names, in the order of the pages.
    group_names: Vec<String>,
    /// Each group's position in that order, by its number.
    group_positions: Vec<usize>,
    students: Mutex<BTreeMap<Position, Vec<Student>>>,
}

impl<'a> Lists<'a> {
    /// Each of the `groups` gets its own pages. The `chosen` fields follow the ID and the name.
    pub(crate) fn new(
        layout: &'a Layout<'a>,
        file: &'a ListFile,
        groups: &Groups,
        chosen: &[Field],
        settings: &'a Settings,
        decimal: DecimalMark,
    ) -> Self {
        let (id, name) = (&layout.roles.id, &layout.roles.student_name);
        let is_new =
            |field: &Field| field.input().is_none_or(|column| !id.contains(&column) && !name.contains(&column));
        let mut columns = Vec::from_iter((!id.is_empty()).then_some(ListColumn::Id));
        columns.extend((!name.is_empty() && name != id).then_some(ListColumn::Name));
        columns.extend(chosen.iter().copied().filter(is_new).map(ListColumn::Chosen));
        let without = |unwanted: &[Added]| {
            let is_wanted = |column: &ListColumn| !matches!(column, ListColumn::Chosen(Field::Added(added)) if unwanted.contains(added));
            columns.iter().copied().filter(is_wanted).collect()
        };

        let mut sorted = groups.sorted();
        sorted.sort_by(|(a, _), (b, _)| natural_order(a, b));
        let mut group_positions = vec![0; sorted.len()];
        sorted.iter().enumerate().for_each(|(position, &(_, number))| group_positions[number] = position);
        let shown =
            |values: &[String]| joined(values.iter().map(|value| if value.is_empty() { "–" } else { value }), " / ");
        Self {
            layout,
            file,
            settings,
            decimal,
            columns: without(&[Added::Reason]),
            unplaced_columns: without(&[Added::Rank, Added::Class, Added::Section, Added::NamedSection, Added::Choice]),
            group_heading: (!groups.columns().is_empty()).then(|| input_heading(layout, groups.columns())),
            group_names: sorted.iter().map(|(values, _)| one_line(&shown(values))).collect(),
            group_positions,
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
                    Value::of(batch.cell(row, column, &mut Vec::new()), decimal, &roles.absent).score()
                });
                Entry { number: mark.map(|mark| mark.to_f64()), ..Entry::text(&batch.string(row, column)) }
            }
            ListColumn::Chosen(Field::Added(added)) => {
                match added.value(&rows.parsed.keys, rows.assigned, row, classes.len()) {
                    AddedValue::None => Entry::text(""),
                    AddedValue::Score(score) => {
                        let point = if self.decimal == DecimalMark::Comma { "," } else { "." };
                        Entry { text: score.to_string().replace('.', point), number: Some(score.to_f64()) }
                    }
                    AddedValue::Integer(whole) => Entry { text: whole.to_string(), number: Some(whole as f64) },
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
                (String::new(), UNPLACED.into(), headings.collect())
            }
        };
        students.sort_by(|a, b| b.key.cmp(&a.key));
        List { group, class, headings, rows: students.into_iter().map(|student| student.entries).collect() }
    }
}

/// Blank for `@file` and `@sheet`, which are not the user's own words.
fn input_heading(layout: &Layout<'_>, columns: &[usize]) -> String {
    let own = columns.iter().filter(|column| !layout.cohort.origin_columns.contains(column) && layout.has_header());
    one_line(&joined(own.map(|&column| &layout.cohort.names[column]), " / "))
}

impl Sink for Lists<'_> {
    type Prepared = ();

    fn commit(&self, rows: &PlacedRows<'_>, (): &mut ()) -> Result<()> {
        let (pages, keys) = (&mut *lock(&self.students), &rows.parsed.keys);
        for (row, &outcome) in rows.assigned.outcomes.iter().enumerate() {
            let group =
                || self.group_positions[rows.parsed.folders.get(row).map_or(keys.group(row), |&own| own as usize)];
            let entries =
                |columns: &[ListColumn]| columns.iter().map(|&column| self.entry(rows, row, column)).collect();
            let (position, student) = match outcome {
                Outcome::Placed(class) => {
                    let is_ranked = self.settings.roster_order == Some(RosterOrder::Rank);
                    let key = if is_ranked { keys.key(row).to_vec() } else { Vec::new() };
                    let section = rows.assigned.sections.get(row).copied().unwrap_or(0);
                    (
                        Position::Placed { group: group(), class, section },
                        Student { key, entries: entries(&self.columns) },
                    )
                }
                Outcome::Unplaced(reason) if reason != Reason::Duplicate => {
                    // Higher keys come first, so this puts the groups in order.
                    let mut student =
                        Student { key: vec![-(group() as i64)], entries: entries(&self.unplaced_columns) };
                    student
                        .entries
                        .extend(self.group_heading.as_ref().map(|_| Entry::text(&self.group_names[group()])));
                    (Position::Unplaced, student)
                }
                _ => continue,
            };
            pages.entry(position).or_default().push(student);
        }
        if pages.len() > MAX_PAGES {
            return Err(self
                .file
                .past_limit(format!("there would be more than {} lists", thousands(MAX_PAGES as u64))));
        }
        Ok(())
    }

    fn finish(&self) -> Result<()> {
        let students = std::mem::take(&mut *lock(&self.students));
        let pages: Vec<_> = students.into_iter().map(|(position, students)| self.page(position, students)).collect();
        let title = one_line(self.settings.title.as_deref().unwrap_or_default());
        match self.file.format {
            ListFormat::Html => html::write(&self.file.target, &title, &pages),
            #[cfg(feature = "workbook")]
            ListFormat::Xlsx => xlsx::write(&self.file.target, &title, &pages),
        }
    }
}
