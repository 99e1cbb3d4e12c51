//! Parquet in and out. polars' own reader and writer are the other party.

use std::fs::File;

use cutline::polars::df;
use cutline::polars::prelude::*;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader};

use crate::scratch::{SIX, SIX_CLASSES, Scratch, line, project, scores};

pub fn write(scratch: &Scratch, name: &str, mut frame: DataFrame, rows_per_group: usize) {
    let writer = ParquetWriter::new(File::create(scratch.path(name)).unwrap());
    writer.with_row_group_size(Some(rows_per_group)).with_data_page_size(Some(50_000)).finish(&mut frame).unwrap();
}

pub fn read(scratch: &Scratch, name: &str) -> DataFrame {
    ParquetReader::new(File::open(scratch.path(name)).unwrap()).finish().unwrap()
}

pub fn texts(frame: &DataFrame, name: &str) -> Vec<String> {
    frame.column(name).unwrap().str().unwrap().iter().map(|text| text.unwrap_or("null").to_owned()).collect()
}

/// A folder with these files of `tests/fixtures/parquet`.
pub fn with_fixtures(names: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for name in names.iter().map(|name| format!("{name}.parquet")) {
        scratch.put(&name, std::fs::read(project("tests/fixtures/parquet").join(&name)).unwrap());
    }
    scratch
}

pub fn footer(scratch: &Scratch, name: &str) -> ParquetMetaData {
    ParquetMetaDataReader::new().parse_and_finish(&File::open(scratch.path(name)).unwrap()).unwrap()
}

/// An entry of a file's metadata that holds JSON.
pub fn json_entry(scratch: &Scratch, name: &str, key: &str) -> Option<serde_json::Value> {
    let entries = footer(scratch, name).file_metadata().key_value_metadata()?.clone();
    Some(serde_json::from_str(&entries.into_iter().find(|entry| entry.key == key)?.value?).unwrap())
}

#[test]
fn scores_of_every_type() {
    let scores = Column::new("score".into(), [Some(100), Some(75), Some(41), Some(75), Some(13), Some(89), None]);
    for kind in [
        DataType::Int8,
        DataType::UInt64,
        DataType::Float16,
        DataType::Float32,
        DataType::Float64,
        DataType::Decimal(25, 12),
        DataType::String,
    ] {
        let scratch = Scratch::new();
        write(
            &scratch,
            "in.parquet",
            df!("id" => [1, 2, 3, 4, 5, 6, 7]).unwrap().hstack(&[scores.cast(&kind).unwrap()]).unwrap(),
            2,
        );
        let summary = scratch.split("in.parquet -o out.csv");
        assert_eq!((line(&summary), summary.rows.unplaced), (("89".into(), vec![2, 4]), 1), "{kind}");
        assert_eq!(scratch.column("out.csv", "placement_class")[..6], SIX_CLASSES, "{kind}");
    }
}

#[test]
fn categories_are_their_text() {
    let scratch = Scratch::new();
    let mut frame = df!("room" => [Some("a"), Some("b"), None, Some("a")], "score" => [1, 2, 3, 4]).unwrap();
    frame.try_apply("room", |room| room.cast(&DataType::from_categories(Categories::global()))).unwrap();
    write(&scratch, "in.parquet", frame.clone(), 9);
    let from_frame = cutline::assign(&frame, &cutline::Options::new().by("room")).unwrap().1.groups;
    assert_eq!(
        Vec::from_iter(from_frame.iter().map(|group| (&*group.values[0], group.scored))),
        [("", 1), ("a", 2), ("b", 1)]
    );
    assert_eq!(scratch.split("in.parquet --by room").groups, from_frame);
    assert_eq!(
        scratch.split(&format!("'{}' --by room", project("tests/fixtures/pandas.parquet").display())).groups,
        from_frame
    );
}

#[test]
fn a_float_counts_at_its_own_width() {
    for kind in [DataType::Float16, DataType::Float32] {
        let scratch = Scratch::new();
        let scores = Column::new("score".into(), [7.6, f64::NAN, 7.1]).cast(&kind).unwrap();
        write(&scratch, "in.parquet", DataFrame::new(3, vec![scores]).unwrap(), 9);
        let summary = scratch.split("in.parquet");
        assert_eq!((line(&summary).0, summary.rows.unplaced), ("7.6".into(), 1));
    }
}

#[test]
fn every_column_and_row_is_kept() {
    let scratch = Scratch::new();
    let papers = [[1, 2], [3, 4], [5, 6], [7, 8]].map(|marks| Series::new("".into(), marks));
    let mut before =
        df!("id" => ["007", "7", "Total", "9"], "score" => ["90", "80.5", "170", "8O"], "papers" => papers).unwrap();
    before
        .with_column(Column::new("sat".into(), [20_000, 20_001, 20_002, 20_003]).cast(&DataType::Date).unwrap())
        .unwrap();
    write(&scratch, "in.parquet", before.clone(), 2);

    scratch.split("in.parquet -o out.parquet --rejects bad.csv --rank --reason --weights 2 --rosters r");
    let after = read(&scratch, "out.parquet");
    assert_eq!(after.select(before.get_column_names_owned()).unwrap(), before);
    assert_eq!(texts(&after, "placement_class"), ["special", "regular", "null", "null"]);
    assert_eq!(Vec::from_iter(after["placement_rank"].i64().unwrap().iter()), [Some(1), Some(2), None, None]);
    assert_eq!(Vec::from_iter(after["placement_score"].f64().unwrap().iter()), [Some(180.0), Some(161.0), None, None]);
    assert_eq!(scratch.column("bad.csv", "line"), ["4"]);
    assert_eq!(
        [scratch.column("r/special.csv", "papers"), scratch.column("r/special.csv", "sat")],
        [["[1, 2]"], ["2024-10-04"]]
    );
}

#[test]
fn a_huge_row_group_is_read_in_slices() {
    let (scratch, rows) = (Scratch::new(), 300_001);
    let scores: Vec<_> = (0..rows).map(|row| (row % 1000 != 999).then_some(row % 1000)).collect();
    write(
        &scratch,
        "in.parquet",
        df!("id" => Vec::from_iter((0..rows).map(|row| format!("s{row}"))), "score" => &scores).unwrap(),
        1 << 20,
    );
    let summary = scratch.split("in.parquet --cutoffs 900,500,5 --classes A,B,C,D -o out.parquet");
    assert_eq!(summary.groups[0].top.as_ref().unwrap().students[0].id.as_deref(), Some("s998"));
    let class = |score: &Option<i32>| {
        score.map_or("unplaced", |score| {
            ["A", "B", "C", "D"][[900, 500, 5].iter().filter(|&&line| score < line).count()]
        })
    };
    assert!(texts(&read(&scratch, "out.parquet"), "placement_class").iter().eq(scores.iter().map(class)));
}

#[test]
fn unchecked_ids_are_still_looked_at() {
    let scratch = Scratch::new();
    write(
        &scratch,
        "in.parquet",
        df!("id" => [Some("1"), Some("2"), Some("3"), Some("Total"), Some("4"), None], "score" => [1, 2, 3, 6, 4, 5])
            .unwrap(),
        2,
    );
    let rows = scratch.split("in.parquet --duplicates allow --rejects bad.csv").rows;
    assert_eq!((rows.placed, rows.not_students, rows.rejected), (4, 1, 1));
}

#[test]
fn from_csv_scores_are_doubles_and_the_rest_is_text() {
    let scratch = Scratch::with(
        SIX.replace(",41", ",-1").replace("name", "score_2,score_2").replace(",Aoi", ",,Aoi").replace(",Wei", ",x,Wei"),
    );
    scratch.split("in.csv --absent=-1 --rejects bad.csv -o out.parquet");
    let expected = df!(
        "student_id" => ["0001", "0002"], "score_2" => [None, Some("x")], "score_2_3" => ["Aoi", "Wei"], "score" => [100.0, 75.0],
        "placement_class" => ["special", "regular"],
    );
    assert!(read(&scratch, "out.parquet").equals_missing(&expected.unwrap()));
}

#[test]
fn an_absence_is_never_written_as_a_number() {
    let scratch = Scratch::with(scores(["90%", "0%", "50%"]));
    scratch.split("in.csv --absent 0% -o out.parquet");
    assert_eq!(
        Vec::from_iter(read(&scratch, "out.parquet")["score"].f64().unwrap().iter()),
        [Some(90.0), None, Some(50.0)]
    );
}

type Bounds = Option<(Vec<u8>, Vec<u8>)>;

/// The lowest and highest value, as stored, and the number of nulls of a column in each row group.
fn statistics(scratch: &Scratch, file: &str, name: &str) -> Vec<(Bounds, u64)> {
    let metadata = footer(scratch, file);
    let chunks = metadata.row_groups().iter().flat_map(|group| group.columns());
    let of_chunk = |chunk: &ColumnChunkMetaData| {
        let statistics = chunk.statistics().unwrap();
        let bounds = statistics.min_bytes_opt().zip(statistics.max_bytes_opt());
        (bounds.map(|(low, high)| (low.to_vec(), high.to_vec())), statistics.null_count_opt().unwrap())
    };
    chunks.filter(|chunk| chunk.column_path().string() == name).map(of_chunk).collect()
}

fn between(low: impl AsRef<[u8]>, high: impl AsRef<[u8]>) -> Bounds {
    Some((low.as_ref().to_vec(), high.as_ref().to_vec()))
}

#[test]
fn statistics_tell_what_each_row_group_holds() {
    let scratch = Scratch::new();
    write(&scratch, "in.parquet", df!("score" => [Some(9), Some(1), Some(2), Some(1), None, None]).unwrap(), 2);
    scratch.split("in.parquet -o out.parquet --cutoffs 5 --rank --reason");
    let of = |name| statistics(&scratch, "out.parquet", name);
    let classes = [("regular", "special"), ("regular", "regular"), ("unplaced", "unplaced")];
    assert_eq!(of("placement_class"), classes.map(|(low, high)| (between(low, high), 0)));
    assert_eq!(of("placement_reason"), [(None, 2), (None, 2), (between("absent", "absent"), 0)]);
    let ranks = |low: i64, high: i64| (between(low.to_le_bytes(), high.to_le_bytes()), 0);
    assert_eq!(of("placement_rank"), [ranks(1, 3), ranks(2, 3), (None, 2)]);
}

#[test]
fn statistics_span_the_batches_of_a_row_group() {
    let scratch =
        Scratch::with(scores((0..60_000).map(|row| if row == 7 { String::new() } else { (row + 1).to_string() })));
    scratch.split("in.csv -o out.parquet --cutoffs 59999");
    let of = |name| statistics(&scratch, "out.parquet", name);
    assert_eq!(of("id"), [(between("s0", "s9999"), 0)]);
    assert_eq!(of("score"), [(between(1_f64.to_le_bytes(), 60_000_f64.to_le_bytes()), 1)]);
    assert_eq!(of("placement_class"), [(between("regular", "unplaced"), 0)]);
    assert_eq!(texts(&read(&scratch, "out.parquet"), "placement_class")[59_997..], ["regular", "special", "special"]);
}

#[test]
fn a_chunk_with_nan_has_no_statistics() {
    const ROWS: usize = 60_000;
    let scratch = Scratch::with(scores((0..ROWS).map(|row| (row % 100).to_string())));
    let ids = Vec::from_iter((0..ROWS).map(|row| format!("s{row}")));
    let plain = Vec::from_iter((0..ROWS).map(|row| row as f64));
    let with_nan =
        |at: usize| Vec::from_iter(plain.iter().map(|&value| if value == at as f64 { f64::NAN } else { value }));
    let joined = df!("id" => ids, "first" => with_nan(0), "last" => with_nan(ROWS - 1), "plain" => &plain).unwrap();
    write(&scratch, "joined.parquet", joined, ROWS);
    scratch.split("in.csv --join joined.parquet --score score -o out.parquet");

    let metadata = footer(&scratch, "out.parquet");
    let without = metadata.row_group(0).columns().iter().filter(|chunk| chunk.statistics().is_none());
    assert_eq!(Vec::from_iter(without.map(|chunk| chunk.column_path().string())), ["first", "last"]);
    let bounds = between((-0_f64).to_le_bytes(), 59_999_f64.to_le_bytes());
    assert_eq!(statistics(&scratch, "out.parquet", "plain"), [(bounds, 0)]);
    assert!(read(&scratch, "out.parquet").column("first").unwrap().f64().unwrap().get(0).unwrap().is_nan());
}

#[test]
fn long_texts_have_short_bounds_that_hold_them() {
    let text = "é".repeat(5000);
    let scratch = Scratch::with(format!("id,score,note\na1,9,{text}\na2,5,{text}\n"));
    scratch.split("in.csv -o out.parquet");
    let (low, high) = statistics(&scratch, "out.parquet", "note").remove(0).0.unwrap();
    let [low, high] = [low, high].map(|bound| String::from_utf8(bound).unwrap());
    assert!(low <= text && text <= high && low.len() + high.len() <= 512);
}

#[test]
fn the_sample_is_the_same_in_both_formats() {
    let scratch = Scratch::new();
    let [from_csv, from_parquet] = ["csv", "parquet"].map(|format| {
        scratch.split(&format!("'{}.{format}' --by school -o out.parquet", project("data/cohort").display()));
        texts(&read(&scratch, "out.parquet"), "placement_class")
    });
    assert_eq!((from_csv.len(), &from_csv), (300, &from_parquet));
}

#[test]
fn damage_is_an_error_and_never_a_crash() {
    let (scratch, good) = (Scratch::new(), std::fs::read(project("data/cohort.parquet")).unwrap());
    scratch.put("in.parquet", &good[..good.len() / 2]);
    assert_eq!(scratch.refusal("in.parquet").1["code"], "damaged_file");
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..120 {
        let mut damaged = good.clone();
        damaged[rng.usize(4..good.len())] ^= 1 << rng.u8(..8);
        scratch.put("in.parquet", damaged);
        let output = scratch.run(&format!("cutline split in.parquet -o out.{}", ["csv", "parquet"][round % 2]));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(0 | 2 | 3)) && !message.contains("panicked"), "{round}: {message}");
    }
}
