//! The entry points, and every field of what they return.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use cutline::summary::{Admits, GroupStatus, InputFormat, Key, Order, Rows};
use cutline::{
    Batch, BatchEntry, DecimalMark, ErrorKind, Lines, Options, OutputFormat, Progress, Size, Split, Stage, Summary,
    Tally, Ties,
};

use crate::{put, score, text};

const RESULTS: &str = "id,score,age\na1,90/100,11\na2,75/100,12\na3,75/100,13\na4,absent,11\na5,40/100,12\n";

#[test]
fn slices() {
    assert_eq!(cutline::cutoff(&[100_u8, 75, 41, 75, 13, 89]), Some(89_u8));
    assert_eq!(cutline::cutoff::<i64>(&[5, 5]), None);
    assert_eq!(cutline::runner_up::<i32>(&[1, 9, 4]), Some(3_usize));
}

#[test]
fn tallies() {
    let mut tally = Tally::new();
    tally.add(score("75.5"), 2_u64);
    tally.merge(&Tally::from_iter([100, 41]));
    assert_eq!((tally.students(), Tally::default().students()), (4_u64, 0));
    let lines: Lines = tally.lines(&Options::default().sizes([Size::Seats(1)])).unwrap();
    assert_eq!(lines.classes()[0].cutoff, Some(100.into()));
    assert_eq!(lines.class_of(99), &lines.classes()[1]);
}

#[test]
fn a_split_and_its_summary() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let input = put(folder.path(), "in.csv", format!("{RESULTS}a6,8O,11\n"));
    let job = Split::new([&input])
        .options(Options::new().score("score").tie_break("age:asc").sizes([Size::Seats(2)]))
        .output(path("table.txt"))
        .output_format(OutputFormat::Tsv)
        .rosters(path("rosters"))
        .frequencies(path("frequencies.csv"))
        .report(path("report.html"))
        .rejects(path("rejects.csv"))
        .summary(path("summary.json"));
    let summary: Summary = job.run().unwrap();
    assert!(text(path("table.txt")).starts_with("id\tscore\tage\tplacement_class\na1\t90/100\t11\tspecial\n"));
    assert_eq!(text(path("rosters/special.csv")).lines().count(), 3);
    assert!(text(path("frequencies.csv")).starts_with("score,age,count,cumulative,class"));
    assert!(text(path("report.html")).contains("</html>") && text(path("rejects.csv")).contains("8O"));
    assert_eq!(Summary::read(path("summary.json")).unwrap(), summary);

    let Summary { version, inputs, outputs, key, rule, cutoffs_from, rows, groups, notes, .. } = summary;
    assert_eq!((version, outputs.len(), cutoffs_from), (1_u32, 6, None::<String>));
    let read = &inputs[0];
    assert_eq!((&read.path, read.format), (&input.display().to_string(), InputFormat::Csv));
    assert_eq!((read.encoding.as_deref(), read.delimiter, read.header_row), (Some("UTF-8"), Some(','), Some(1_u64)));
    assert_eq!((&read.sheet, read.decimal), (&None::<String>, Some(DecimalMark::Point)));

    let Key { id, score: parts, partial_totals, tie_break, by, absent, exclude, .. } = key;
    assert_eq!((id, partial_totals), (vec!["id".to_owned()], false));
    assert_eq!([by, absent, exclude], [const { Vec::<String>::new() }; 3]);
    assert_eq!((parts[0].column.as_str(), parts[0].weight, parts[0].out_of), ("score", 1.into(), Some(100.into())));
    assert_eq!((tie_break[0].column.as_str(), tie_break[0].order), ("age", Order::Ascending));

    assert_eq!(rule.classes, ["special", "regular"]);
    assert_eq!((rule.seats, rule.ties), (Some(vec![2_u64]), Ties::Nearest));
    assert_eq!([rule.percent, rule.cutoffs], [None::<Vec<cutline::Score>>, None]);
    let Rows { placed, unplaced, not_students, rejected, .. } = rows;
    assert_eq!([placed, unplaced, not_students, rejected], [4_u64, 1, 0, 1]);

    let group = &groups[0];
    assert_eq!((&group.values, group.status, group.scored), (&Vec::<String>::new(), GroupStatus::Split, 4_u64));
    assert_eq!(group.unplaced, BTreeMap::from([("absent".to_owned(), 1_u64)]));
    let class = &group.classes[0];
    assert_eq!((class.name.as_str(), class.size, class.admits), ("special", 2_u64, Admits::FromLine));
    assert_eq!([class.cutoff, class.highest, class.lowest], [75, 90, 75].map(|score| Some(score.into())));
    assert_eq!(
        (&class.tie_break, class.on_line, class.first_below),
        (&vec![Some(12.into())], Some(1_u64), Some(1_u64))
    );
    let top = group.top.as_ref().unwrap();
    assert_eq!((top.score, &top.tie_break, top.count), (90.into(), &vec![Some(11.into())], 1_u64));
    let second = &group.runner_up.as_ref().unwrap().students[0];
    assert_eq!((second.id.as_deref(), second.number), (Some("a2"), Some(2_u64)));
    let note = notes.iter().find(|note| note.code == "absent").unwrap();
    assert!(note.count == 1_u64 && note.message.contains("a4"));
}

#[test]
fn errors() {
    let folder = tempfile::tempdir().unwrap();
    let input = put(folder.path(), "in.csv", "id,score\na1,9\na2,8O\na3,7\n");
    let outcome: cutline::Result<Summary> = Split::new([&input]).run();
    let error = outcome.unwrap_err();
    assert_eq!((error.kind(), error.code(), error.file()), (ErrorKind::Data, "not_a_number", input.to_str()));
    assert_eq!((error.line(), error.column(), error.value()), (Some(3_u64), Some("score"), Some("8O")));
    let json = serde_json::to_value(&error).unwrap();
    assert_eq!((&json["message"], &json["hint"]), (&error.to_string().into(), &error.hint().unwrap().into()));

    let kind = |options| Split::new([&input]).options(options).run().unwrap_err().kind();
    assert_eq!(kind(Options::new().score("nothing")), ErrorKind::Usage);
    assert_eq!(kind(Options::new().cancel_on(Arc::new(AtomicBool::new(true)))), ErrorKind::Cancelled);
    let other: cutline::Result<ErrorKind, ()> = Ok(Summary::read(folder.path().join("none")).unwrap_err().kind());
    assert_eq!(other, Ok(ErrorKind::Io));
    assert_eq!(Tally::from_iter([5, 5]).lines(&Options::new()).unwrap_err().kind(), ErrorKind::NoSplit);
}

#[test]
fn batches_and_progress() {
    let folder = tempfile::tempdir().unwrap();
    let inputs = [put(folder.path(), "a.csv", format!("{RESULTS}a6,8O,11\n")), put(folder.path(), "b.csv", "")];
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let options = Options::new()
        .on_progress(move |Progress { stage, done, total, .. }| log.lock().unwrap().push((stage, done, total)));
    let job = Batch::new(&inputs, folder.path().join("out")).options(options.clone()).rejects(true);
    let entries: Vec<BatchEntry> = job.run().unwrap();
    assert_eq!((&entries[0].file, &entries[0].folder), (&inputs[0], &folder.path().join("out/a")));
    assert_eq!(entries[0].result.as_ref().unwrap().rows.rejected, 1);
    assert_eq!(entries[1].result.as_ref().unwrap_err().code(), "empty_input");
    assert_eq!(*seen.lock().unwrap(), [0_u64, 1, 2].map(|done| (Stage::Files, done, 2_u64)));

    let job = Split::new([&inputs[0]]).options(options).rejects(folder.path().join("rejects.csv"));
    job.output(folder.path().join("out.csv")).run().unwrap();
    for stage in [Stage::Counting, Stage::Checking, Stage::Writing] {
        assert!(seen.lock().unwrap().iter().any(|report| report.0 == stage), "{stage:?}");
    }
}

#[test]
fn two_header_rows() {
    let folder = tempfile::tempdir().unwrap();
    let input = put(folder.path(), "in.csv", "id,total,\n,raw,scaled\na1,9,1\na2,5,2\n");
    let summary = Split::new([input]).options(Options::new().two_header_rows(1).score("total/raw")).run().unwrap();
    assert_eq!(summary.groups[0].classes[0].cutoff, Some(9.into()));
}

#[cfg(feature = "polars")]
#[test]
fn frames_and_the_polars_that_comes_with_them() {
    use cutline::polars::prelude::{DataFrame, DataType, ParquetReader, ParquetWriter, SerReader, df};

    let results = df!("id" => ["a1", "a2"], "score" => [5, 9]).unwrap();
    let (mut annotated, summary): (DataFrame, Summary) = cutline::assign(&results, &Options::new()).unwrap();
    let classes: Vec<_> = annotated.column("placement_class").unwrap().str().unwrap().iter().flatten().collect();
    assert_eq!((classes, summary.inputs[0].format), (vec!["regular", "special"], InputFormat::Frame));

    // These need its `parquet` and `dtype-full` features.
    let mut bytes = Vec::new();
    ParquetWriter::new(&mut bytes).finish(&mut annotated).unwrap();
    assert_eq!(ParquetReader::new(std::io::Cursor::new(bytes)).finish().unwrap(), annotated);
    assert!(DataType::Decimal(5, 2).is_decimal());
}

#[cfg(feature = "workbook")]
#[test]
fn workbooks() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("out.xlsx");
    let written = Split::new([put(folder.path(), "in.csv", RESULTS)]).output(&book).run().unwrap();
    let read = Split::new([&book]).run().unwrap();
    assert_eq!((read.inputs[0].format, read.rows), (InputFormat::Xlsx, written.rows));
    let sheet = read.inputs[0].sheet.clone().unwrap();
    assert_eq!(Split::new([&book]).options(Options::new().sheet(sheet)).run().unwrap().groups, read.groups);
}
