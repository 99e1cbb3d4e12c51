//! The library in an ETL job: frames, tallies, progress, and what earlier releases saved.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use cutline::polars::df;
use cutline::polars::prelude::{ParquetReader, SerReader};
use cutline::{ErrorKind, Options, Size, Split, Stage, Summary, Tally};
use serde_json::Value;

use crate::scratch::{Scratch, project, scores};

#[test]
fn a_frame_is_placed_as_its_file_is() {
    let (scratch, path) = (Scratch::new(), project("data/cohort.parquet"));
    let options = Options::new()
        .by("school")
        .score("maths")
        .score("language")
        .weights([2, 1])
        .sizes([Size::Seats(20)])
        .rank(true)
        .reason(true);
    let read = |path| ParquetReader::new(std::fs::File::open(path).unwrap()).finish().unwrap();

    let from_file = Split::new([&path]).options(options.clone()).output(scratch.path("out.parquet")).run().unwrap();
    let (annotated, from_frame) = cutline::assign(&read(path), &options).unwrap();
    assert!(annotated.equals_missing(&read(scratch.path("out.parquet"))));
    assert_eq!(from_frame.groups, from_file.groups);
}

#[test]
fn an_error_in_a_frame_has_its_row_and_column() {
    let error = cutline::assign(&df!("id" => ["a", "b"], "score" => [1.0, f64::INFINITY]).unwrap(), &Options::new())
        .unwrap_err();
    assert_eq!(
        (error.kind(), error.file(), error.line(), error.column()),
        (ErrorKind::Data, None, Some(2), Some("score"))
    );
}

#[test]
fn tallies_merged_over_the_wire_give_one_run_s_lines() {
    let mut rng = fastrand::Rng::with_seed(1);
    let all: Vec<_> = (0..5000).map(|_| rng.i32(0..300)).collect();
    let mut merged = Tally::new();
    for shard in all.chunks(700) {
        let sent = serde_json::to_string(&Tally::from_iter(shard.iter().copied())).unwrap();
        merged.merge(&serde_json::from_str(&sent).unwrap());
    }
    let options = Options::new().classes(["A", "B", "C"]);
    let scratch = Scratch::with(scores(&all));
    let summary = Split::new([scratch.path("in.csv")]).options(options.clone()).run().unwrap();
    assert_eq!((merged.students(), merged.lines(&options).unwrap().classes()), (5000, &summary.groups[0].classes[..]));
    assert_eq!(Tally::from_iter([5, 5]).lines(&options).unwrap_err().kind(), ErrorKind::NoSplit);
}

#[test]
fn each_pass_reports_from_nothing_to_its_total() {
    let (scratch, reports) = (Scratch::with(scores(0..100_000)), Arc::new(Mutex::new(Vec::new())));
    let seen = Arc::clone(&reports);
    let options = Options::new().on_progress(move |progress| seen.lock().unwrap().push(progress));
    Split::new([scratch.path("in.csv")]).options(options).output(scratch.path("out.csv")).run().unwrap();

    let reports = reports.lock().unwrap();
    let passes: Vec<_> = reports.chunk_by(|a, b| a.stage == b.stage).collect();
    assert_eq!(Vec::from_iter(passes.iter().map(|pass| pass[0].stage)), [Stage::Counting, Stage::Writing]);
    for pass in passes {
        assert!(pass.len() > 4 && pass.is_sorted_by_key(|progress| progress.done));
        assert_eq!((pass[0].done, pass[pass.len() - 1].done), (0, scratch.bytes("in.csv").len() as u64));
    }
}

#[test]
fn a_run_cancelled_while_writing_leaves_nothing() {
    let (scratch, cancel) = (Scratch::with(scores(0..100_000)), Arc::new(AtomicBool::new(false)));
    let options = Options::new().cancel_on(Arc::clone(&cancel));
    let options = options.on_progress(move |progress| {
        cancel.store(progress.stage == Stage::Writing && progress.done > 0, Ordering::Relaxed)
    });
    let error = Split::new([scratch.path("in.csv")]).options(options).rosters(scratch.path("a/b")).run().unwrap_err();
    assert_eq!((error.kind(), scratch.listing()), (ErrorKind::Cancelled, vec!["in.csv".into()]));
}

/// Whether all that `saved` says is still in `now`.
fn is_within(saved: &Value, now: &Value) -> bool {
    match (saved, now) {
        (Value::Object(saved), Value::Object(now)) => {
            saved.iter().all(|(name, value)| now.get(name).is_some_and(|now| is_within(value, now)))
        }
        (Value::Array(saved), Value::Array(now)) => {
            saved.len() == now.len() && saved.iter().zip(now).all(|(saved, now)| is_within(saved, now))
        }
        _ => saved == now,
    }
}

/// The fixture stands for what users have stored. Never write it anew: a new version gets a new one.
#[test]
fn a_version_1_summary_opens_whole_and_applies() {
    let path = project("tests/fixtures/summary-v1.json");
    let saved: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert!(is_within(&saved, &serde_json::to_value(Summary::read(&path).unwrap()).unwrap()));

    let rows = "a1,N,40,0.000000001,14\na2,N,40,0.000000001,15\na3,N,25,0,\na4,N,24,1,\na5,S,99,0,1\na6,T,99,0,1\na7,New,99,0,1\na8,N,sick,1,1\nkey,N,99,0,1\n";
    let scratch = Scratch::with(format!("id,school,maths,language,age\n{rows}"));
    scratch.split(&format!("in.csv --cutoffs-from '{}' --reason -o out.csv", path.display()));
    assert_eq!(scratch.column("out.csv", "placement_class")[..5], ["A", "B", "B", "C", "B"]);
    assert_eq!(
        scratch.column("out.csv", "placement_reason")[5..],
        ["no_split", "unknown_group", "incomplete", "excluded"]
    );
}
