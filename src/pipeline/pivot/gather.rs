//! The pass over a long table, which gives each mark its student and its subject.

use crate::control::Stage;
use crate::engine::Status;
use crate::error::{Code, Error, Result};
use crate::input::{Batch, NONE, StoredRows};
use crate::note::{Example, NoteCode, Notes};
use crate::options::Duplicates;
use crate::pipeline::Reading;
use crate::pipeline::join::{MAX_BYTES, may_be_same_name, too_large};
use crate::pipeline::read::Observed;
use crate::remedy::Remedy;
use crate::rows::{
    Cells, Evidence, Fault, IdWork, Interner, ParsedRows, each_id, is_same, is_unreliable, loose, shown_id,
};
use crate::table::header::check_width;
use crate::text::{normalize, quoted};

/// About what the index takes for each student, beside the text of their ID.
const INDEX_BYTES: usize = 16;
/// About what a student's few short rows take in a file. An index that is sized by this seldom has to grow.
const BYTES_PER_STUDENT: u64 = 80;

pub(super) struct LongColumns {
    pub subject: usize,
    pub mark: usize,
    /// All the other columns, those of the ID among them.
    pub others: Vec<usize>,
    /// The columns of the students' names.
    pub names: Vec<usize>,
    /// The columns that are about the student, and so may be filled in their first row alone.
    pub of_student: Vec<usize>,
}

/// See [`Pivoted`](crate::input::Pivoted).
#[derive(Default)]
pub(super) struct Gathered {
    pub students: StoredRows,
    pub marks: StoredRows,
    pub subjects: Vec<String>,
    pub rows_by_subject: Vec<Vec<u32>>,
    /// Whether each of the other columns varies within a student.
    pub varies: Vec<bool>,
    pub notes: Notes,
}

/// What a worker takes from one batch, so that little is left to do in order.
#[derive(Default)]
struct Prepared {
    /// The IDs end to end, and where each row's ends.
    ids: Vec<u8>,
    id_ends: Vec<usize>,
    /// The batch's subjects as they are written, and each row's number among them.
    subjects: Interner,
    subject_of_row: Vec<usize>,
    marks: StoredRows,
}

struct Log<'a> {
    reading: &'a Reading<'a>,
    columns: &'a LongColumns,
    gathered: Gathered,
    ids: Interner,
    /// The subjects in their loose forms.
    folded_subjects: Interner,

    /// Each mark as a key, if repeats are settled by it. A bad mark has the greatest, so that it is reported.
    keys: Vec<i64>,
    index_bytes: usize,
}

pub(super) fn run(reading: &Reading<'_>, columns: &LongColumns, observed: &mut Observed) -> Result<Gathered> {
    let gathered = Gathered { varies: vec![false; columns.others.len()], ..Gathered::default() };
    let bytes: u64 = reading.cohort.parts.iter().map(|part| part.source.size()).sum();
    let likely_students = bytes.min(MAX_BYTES as u64) / BYTES_PER_STUDENT;
    let mut log = Log {
        reading,
        columns,
        gathered,
        ids: Interner::with_capacity(likely_students as usize),
        folded_subjects: Interner::default(),

        keys: Vec::new(),
        index_bytes: 0,
    };
    reading.scan(
        (Stage::Checking, IdWork::Check),
        || (),
        |(), batch, _, prepared: &mut Prepared| prepared.fill(reading, batch, columns),
        |batch, parsed, prepared| {
            // Each subject may have its own scale, which the later pass checks.
            observed.add(reading, batch, parsed, |_, _, evidence| matches!(evidence, Evidence::Clue(_)))?;
            log.add(batch, parsed, prepared)
        },
    )?;
    Ok(log.gathered)
}

impl Prepared {
    fn fill(&mut self, reading: &Reading<'_>, batch: &Batch<'_>, columns: &LongColumns) -> Result<()> {
        self.ids.clear();
        self.id_ends.clear();
        each_id(batch, &reading.roles.id, |id| {
            self.ids.extend_from_slice(id);
            self.id_ends.push(self.ids.len());
        });
        self.subjects = Interner::default();
        self.subject_of_row.clear();
        let (mut outcome, mut scratch) = (Ok(()), Vec::new());
        batch.each_cell(columns.subject, |_, cell| {
            let text = cell.text(&mut scratch);
            let same = self.subject_of_row.last().copied().filter(|&last| is_same(self.subjects.text(last), text));
            match same.map_or_else(|| self.subjects.intern(text), Ok) {
                Ok(number) => self.subject_of_row.push(number),
                Err(error) => outcome = Err(error),
            }
        });
        self.marks.set_to_column(batch, columns.mark);
        outcome
    }

    fn id(&self, row: usize) -> &[u8] {
        &self.ids[row.checked_sub(1).map_or(0, |previous| self.id_ends[previous])..self.id_ends[row]]
    }
}

impl Log<'_> {
    fn add(&mut self, batch: &Batch<'_>, parsed: &ParsedRows, prepared: &Prepared) -> Result<()> {
        let (names, first_mark) = (&self.reading.cohort.names, self.gathered.marks.len());
        // A bad mark makes its student's row bad later. Of these rows, it isn't known whose they are.
        if let Some(&(row, fault)) =
            parsed.faults.iter().find(|(_, fault)| matches!(fault, Fault::NoId { .. } | Fault::FieldCount(_)))
        {
            return Err(fault.to_error(batch, row, batch.location(row), names).with_remedy("correct it, or delete it"));
        }
        self.gathered.marks.append(&prepared.marks);
        if self.policy() != Duplicates::Error {
            let key =
                |row| if parsed.keys.status[row] == Status::Rejected { i64::MAX } else { parsed.keys.key(row)[0] };
            self.keys.extend((0..batch.len()).map(key));
        }
        let mut subjects = vec![None; prepared.subjects.len()];
        let students = self.number_students(parsed, prepared)?;
        for (row, &status) in parsed.keys.status.iter().enumerate() {
            if students[row] == NONE {
                self.gathered.notes.add(NoteCode::NotStudent, || self.reading.example(batch, row));
                continue;
            }
            let student = students[row] as usize;
            if student == self.gathered.students.len() {
                self.add_student(batch, row, prepared.id(row))?;
            } else if self.columns.others.len() > self.reading.roles.id.len() {
                self.compare_with_first(batch, row, student);
            }
            let subject = match subjects[prepared.subject_of_row[row]] {
                Some(known) => known,
                None => match self.subject(batch, row, status)? {
                    Some(subject) => *subjects[prepared.subject_of_row[row]].insert(subject),
                    None => continue,
                },
            };
            let gap = student.saturating_sub(self.gathered.rows_by_subject[subject].len());
            if gap > 0 {
                self.index_bytes += gap * size_of::<u32>();
                self.check_size(batch)?;
                self.gathered.rows_by_subject[subject].resize(student, NONE);
            }
            let rows = &mut self.gathered.rows_by_subject[subject];
            if rows.len() == student {
                self.index_bytes += size_of::<u32>();
                rows.push(NONE);
            }

            let earlier = std::mem::replace(&mut rows[student], (first_mark + row) as u32);
            if earlier != NONE && !self.replaces(batch, row, first_mark + row, earlier as usize)? {
                self.gathered.rows_by_subject[subject][student] = earlier;
            }
        }
        self.check_size(batch)
    }

    fn check_size(&self, batch: &Batch<'_>) -> Result<()> {
        let size = self.gathered.students.size() + self.gathered.marks.size() + self.index_bytes;
        if size > MAX_BYTES { Err(too_large(&batch.part.name)) } else { Ok(()) }
    }

    fn policy(&self) -> Duplicates {
        self.reading.plan.settings.duplicates.unwrap_or_default()
    }

    /// The number of each row's student, in order of first appearance, or [`NONE`]. It is a short loop of its own, so that
    /// the processor can wait for several cache misses at once.
    fn number_students(&mut self, parsed: &ParsedRows, prepared: &Prepared) -> Result<Vec<u32>> {
        let mut numbers = vec![NONE; parsed.keys.len()];
        let mut last = 0;
        for (row, &status) in parsed.keys.status.iter().enumerate() {
            let id = prepared.id(row);
            if status == Status::NotStudent || id.is_empty() {
                continue;
            }
            // Long tables go student by student, or subject by subject with the students in one order.
            let is_student = |&student: &usize| student < self.ids.len() && is_same(self.ids.text(student), id);
            last = match [last + 1, last].into_iter().find(is_student) {
                Some(student) => student,
                None => self.ids.intern(id)?,
            };
            numbers[row] = last as u32;
        }
        Ok(numbers)
    }

    /// Finds the columns in which a row says something else than its student's first.
    fn compare_with_first(&mut self, batch: &Batch<'_>, row: usize, student: usize) {
        let (roles, Gathered { students, varies, notes, .. }) = (&self.reading.roles, &mut self.gathered);

        for (index, column) in self.columns.others.iter().enumerate().filter(|(_, column)| !roles.id.contains(column)) {
            let (first, is_name) = (students.cell(student, index), self.columns.names.contains(column));
            if (varies[index] && !is_name) || batch.cell(row, *column, &mut Vec::new()) == first {
                continue;
            }
            let (first, text) = (first.to_trimmed_string(), batch.string(row, *column));
            if text == first || (text.is_empty() && self.columns.of_student.contains(column)) {
                continue;
            }
            varies[index] = true;
            if is_name && !may_be_same_name(&text, &first) {
                let example = self.reading.example(batch, row);
                notes.add(NoteCode::WrongName, || {
                    example.then(format!(" has {} after {}", quoted(&text), quoted(&first)))
                });
            }
        }
    }

    fn add_student(&mut self, batch: &Batch<'_>, row: usize, id: &[u8]) -> Result<()> {
        let is_plain = id.len() < 15 && id.last().is_some_and(u8::is_ascii_digit) && !id.contains(&b'+');
        if !is_plain && is_unreliable(batch, row, &self.reading.roles) {
            let cause =
                format!("the ID {} is rounded or missing, so it may be several students'", quoted(&shown_id(id)));
            return Err(Error::new(Code::MissingId, cause)
                .at(batch.location(row))
                .with_remedy("give the row its true ID, as text"));
        }
        self.gathered.students.push(batch, row, self.columns.others.iter().copied(), &mut Vec::new());
        self.index_bytes += id.len() + INDEX_BYTES;
        Ok(())
    }

    /// The number of a row's subject. `None` for a row that only lists its student.
    fn subject(&mut self, batch: &Batch<'_>, row: usize, status: Status) -> Result<Option<usize>> {
        let name = normalize(&batch.string(row, self.columns.subject));
        if name.is_empty() && status.is_student() && status != Status::Scored {
            return Ok(None);
        }
        if name.is_empty() {
            let location = batch.location(row).in_column(&self.reading.cohort.names[self.columns.subject]);
            return Err(Error::new(Code::MissingId, "the row has a mark but no subject")
                .at(location)
                .with_remedy("fill it in"));
        }
        let subject = self.folded_subjects.intern(loose(&name).as_bytes())?;
        if subject == self.gathered.subjects.len() {
            check_width(subject + 1).map_err(|error| {
                error.in_file(&batch.part.name).with_remedy("give --pivot the subject's column first")
            })?;
            self.gathered.subjects.push(name);
            self.gathered.rows_by_subject.push(Vec::new());
        }
        Ok(Some(subject))
    }

    /// Whether the mark at `later` takes the place of the `earlier` one of the same student and subject.
    #[cold]
    fn replaces(&mut self, batch: &Batch<'_>, row: usize, later: usize, earlier: usize) -> Result<bool> {
        let location = |mark| self.gathered.marks.location(&self.reading.cohort, mark);
        let id = batch.id(row, &self.reading.roles.id).unwrap_or_default();
        let is_bad = |mark: usize| self.keys[mark] == i64::MAX;
        let replaces = match self.policy() {
            Duplicates::First => is_bad(later),
            Duplicates::Last => !is_bad(earlier),
            Duplicates::Best => self.keys[later] > self.keys[earlier],
            _ => {
                let subject = quoted(&batch.string(row, self.columns.subject));
                let cause =
                    format!("the ID {} repeats with {subject}; it first came at {}", quoted(&id), location(earlier));
                return Err(Error::new(Code::DuplicateId, cause).at(location(later)).with_value(&id).with_remedies(
                    ["best", "first", "last"].map(|policy| Remedy::new("keep one mark").set("duplicates", policy)),
                ));
            }
        };
        let superseded = location(if replaces { earlier } else { later });
        self.gathered.notes.add(NoteCode::Duplicates, || Example::from(superseded).noting(quoted(&id)));
        Ok(replaces)
    }
}
