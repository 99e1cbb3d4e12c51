//! Another notation of the same table changes nothing.

use std::fs;
use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{Schedule, records, schedule};
use crate::{Options, Split};

#[derive(Clone, Copy, Debug)]
struct Student {
    month: u8,
    day: u8,
    thousandths: u32,
}

#[derive(Clone, Copy, Debug)]
struct Notation {
    date: &'static str,
    mark: &'static str,
    delimiter: &'static str,
    encoding: &'static str,
    /// The format that the table is turned into before it is placed.
    format: &'static str,
}

const PLAIN: Notation = Notation { date: "2012-M-D", mark: ".", delimiter: ",", encoding: "utf-8", format: "csv" };

fn notation() -> impl Strategy<Value = Notation> {
    let formats = [("csv", true), ("xlsx", cfg!(feature = "workbook")), ("parquet", cfg!(feature = "parquet"))];
    (
        select(vec!["2012-M-D", "M/D/2012", "D/M/2012", "D.M.2012"]),
        select(vec![".", ","]),
        select(vec![",", ";", "\t"]),
        select(vec!["utf-8", "utf-16", "windows-1252"]),
        select(Vec::from_iter(formats.into_iter().filter(|format| format.1).map(|format| format.0))),
    )
        .prop_map(|(date, mark, delimiter, encoding, format)| Notation { date, mark, delimiter, encoding, format })
}

/// A student born before September is outside the cohort, and has a word for a score.
fn write(path: &Path, students: &[Student], notation: Notation) {
    let mut text = ["id", "form", "name", "born", "mark"].join(notation.delimiter) + "\n";
    for (index, &Student { month, day, thousandths }) in students.iter().enumerate() {
        let born = notation.date.replace('M', &format!("{month:02}")).replace('D', &format!("{day:02}"));
        let number = format!("{}.{:03}", thousandths / 1000, thousandths % 1000).replace(".500", ".5");
        let mark = if month < 9 { "left".into() } else { format!("\"{}\"", number.replace('.', notation.mark)) };
        text += &([format!("s{index}"), "7".into(), "Zoé Müller".into(), born, mark].join(notation.delimiter) + "\n");
    }
    let bytes = match notation.encoding {
        "utf-8" => text.into_bytes(),
        "utf-16" => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
    };
    fs::write(path, bytes).unwrap();
}

/// Each student's rank and class.
fn place(students: &[Student], notation: Notation, schedule: Schedule) -> Vec<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    let (mut input, output) = (folder.path().join("in.csv"), folder.path().join("out.csv"));
    write(&input, students, notation);
    if notation.format != "csv" {
        // Splitting by another column copies the dates and the marks as text.
        let converted = input.with_extension(notation.format);
        Split::new([&input])
            .options(Options::new().score("form").cutoffs([0]).prefix("first_"))
            .output(&converted)
            .run()
            .unwrap();
        input = converted;
    }
    let options = Options::new().filter("born>=2012-09-01".parse().unwrap()).tie_break("born:asc").rank(true);
    let options = schedule.apply(options.score("mark").output_encoding(crate::OutputEncoding::Utf8));
    Split::new([input]).options(options).output(&output).run().unwrap();
    let text = fs::read_to_string(&output).unwrap().replace([';', '\t'], ",");
    fs::write(&output, text).unwrap();
    records(&output).iter().map(|row| row[row.len() - 2..].to_vec()).collect()
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn another_notation_gives_the_same_ranks_and_classes(
        others in vec((1..=12_u8, 1..=28_u8, select(vec![1250, 2375, 7500, 9125])), 0..12),
        notation in notation(),
        schedule in schedule(),
    ) {
        // The last two prove the order of day and month, and the decimal mark.
        let all = others.into_iter().chain([(10, 3, 1250), (12, 25, 7500)]);
        let students = Vec::from_iter(all.map(|(month, day, thousandths)| Student { month, day, thousandths }));
        assert_eq!(place(&students, notation, schedule), place(&students, PLAIN, schedule));
    }
}
