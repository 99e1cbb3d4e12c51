//! Cohorts wrapped in titles and footers, against the same cohorts bare.

use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::schedule;
use crate::limits::Limits;
use crate::summary::Level;
use crate::{Options, Split, Summary};

const NAMES: &[&str] = &["Ada Reed", "Max", "Sum Yi", "王伟", "มะลิ ใจดี", "Mean Sok", "Bo Lind", "Ivy", "Søren Ek"];
const LABELS: &[&str] = &["Suma", "最高分", "ผลรวมทั้งห้อง", "Form 7A total:", "Moyenne de la classe", ""];

#[derive(Clone, Copy, Debug)]
enum Footer {
    Sum,
    Mean,
    Highest,
    Lowest,
    Signature,
}

/// The name of the ID column. There is none with `None`.
type Layout = Option<&'static str>;

fn row(layout: Layout, id: &str, name: &str, score: &str) -> String {
    if layout.is_some() { format!("{id},{name},{score}\n") } else { format!("{name},{score}\n") }
}

fn table(layout: Layout, scores: &[u32]) -> (String, String) {
    let student = |(index, score): (usize, &u32)| {
        let family = ["a", "e", "o", "u", "i", "y", "ae"][index / NAMES.len() % 7];
        let name = format!("{}{}", NAMES[index % NAMES.len()], if index < NAMES.len() { "" } else { family });
        row(layout, &format!("T{}", 1000 + 7 * index), &name, &score.to_string())
    };
    (row(layout, layout.unwrap_or_default(), "Pupil", "score"), scores.iter().enumerate().map(student).collect())
}

fn footer(layout: Layout, kind: Footer, label: &str, scores: &[u32]) -> String {
    let sum: u32 = scores.iter().sum();
    let value = match kind {
        Footer::Sum => sum.to_string(),
        Footer::Mean => format!("{:.2}", f64::from(sum) / scores.len() as f64),
        Footer::Highest => scores.iter().max().unwrap().to_string(),
        Footer::Lowest => scores.iter().min().unwrap().to_string(),
        Footer::Signature => return "\nSigned on 3 May\n".into(),
    };
    row(layout, label, "", &value)
}

fn run(text: &str, options: Options) -> crate::Result<Summary> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.csv"), text).unwrap();
    Split::new([folder.path().join("in.csv")]).options(options.cutoffs([0]).sizes(["50%".parse().unwrap()])).run()
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn titles_and_footers_change_nothing(
        layout in select(vec![Some("id"), Some("Ticket")]),
        scores in vec(30..100_u32, 8..60),
        titles in subsequence(vec!["Marks\n", "\n", "Teacher:,T. Est,\n", "Exported,2026-03-02,\n"], 0..=4),
        has_full_marks: bool,
        footers in subsequence(vec![Footer::Sum, Footer::Mean, Footer::Highest, Footer::Lowest, Footer::Signature], 0..=5),
        labels in vec(select(LABELS), 5),
        schedule in schedule(),
    ) {
        let (header, body) = table(layout, &scores);
        let full_marks = if has_full_marks { row(layout, "Out of", "", "100") } else { String::new() };
        let below = String::from_iter(footers.iter().zip(labels).map(|(&kind, label)| footer(layout, kind, label, &scores)));
        let bare = run(&format!("{header}{body}"), Options::new()).unwrap();
        let wrapped = run(&format!("{}{header}{full_marks}{body}{below}", titles.concat()), schedule.apply(Options::new())).unwrap();
        assert_eq!(wrapped.groups, bare.groups);
        assert_eq!(wrapped.rows.not_students, footers.len() as u64 + u64::from(has_full_marks));
    }
}

#[test]
fn a_clean_table_loses_no_student_and_seldom_has_a_warning() {
    let (runs, warned) = (1500, std::cell::Cell::new(0));
    let scores = select(vec![5, 20, 100_u32]).prop_flat_map(|top| vec(1..=top, 2..40));
    proptest!(crate::seeded(runs), |(layout in select(vec![Some("id"), Some("Ticket"), None]), mut scores in scores, is_sorted: bool)| {
        if is_sorted {
            scores.sort_by(|a, b| b.cmp(a));
        }
        let (header, body) = table(layout, &scores);
        let summary = run(&format!("{header}{body}"), Options::new()).unwrap();
        assert_eq!(summary.rows.placed, scores.len() as u64);
        warned.update(|count| count + u32::from(summary.notes.iter().any(|note| note.level == Level::Warning)));
    });
    assert!(warned.get() <= runs / 50, "{warned:?} warnings");
}

/// Runs as if each of the `files` were large, unless it has less than 1,000 bytes.
fn run_as_large(files: &[&str]) -> Summary {
    let folder = tempfile::tempdir().unwrap();
    let paths = Vec::from_iter((0..files.len()).map(|number| folder.path().join(format!("{number}.csv"))));
    for (path, text) in paths.iter().zip(files) {
        fs::write(path, text).unwrap();
    }
    let limits = Limits { read_closely: 8000, block: 1000, ..Limits::default() };
    Split::new(paths).options(Options { limits, ..Options::new() }).run().unwrap()
}

fn has_note(summary: &Summary, code: &str) -> bool {
    summary.notes.iter().any(|note| note.code == code)
}

/// A table of names, all different, and their marks.
fn names_only(students: std::ops::Range<u32>) -> String {
    let letters = |n: u32| String::from_iter(n.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')));
    students.fold("Pupil,score\n".into(), |text, n| text + &format!("Ann B{},{}\n", letters(n), 1 + n * 37 % 97))
}

#[test]
fn a_footer_among_names_is_judged_alike_at_any_size() {
    let large = names_only(100..3100);
    let marks = Vec::from_iter((100..3100).map(|n| 1 + n * 37 % 97));
    let sum: u32 = marks.iter().sum();
    for footer in [format!("Summe,{sum}\n"), format!("Mittelwert,{:.3}\n", f64::from(sum) / 3000.0)] {
        let text = format!("{large}{footer}");
        let summary = run_as_large(&[&text]);
        assert_eq!((summary.rows.not_students, has_note(&summary, "unchecked")), (1, false), "{footer}");
    }
    let small = names_only(0..30) + "\nHöchstwert,100\n";
    let summary = run_as_large(&[&small, &large]);
    assert!(has_note(&summary, "doubtful_row") && has_note(&summary, "unchecked"), "{:?}", summary.notes);
}

#[test]
fn the_zeros_of_a_large_file_are_checked_or_noted() {
    let with_zeros = |absent: &[u32]| {
        let row = |n: u32| match absent.contains(&n) {
            true => format!("s{n},,,0\n"),
            false => format!("s{n},{},{},{}\n", 1 + n % 31, n % 29, 1 + n % 31 + n % 29),
        };
        run_as_large(&[&format!("id,p1,p2,total\n{}", String::from_iter((0..3000).map(row)))])
    };
    assert_eq!(with_zeros(&[]).notes, []);
    assert!(has_note(&with_zeros(&[1500]), "unchecked"));
    let [note] = &with_zeros(&[1500, 2999]).notes[..] else { panic!("one note expected") };
    assert!(note.code == "many_zeros" && note.message.contains("2 students"), "{note:?}");
}
