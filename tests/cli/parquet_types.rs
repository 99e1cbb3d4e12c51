//! What other writers put in a Parquet file: rarer types and encodings, checksums, encryption and metadata.

use std::fs::File;
use std::sync::Arc;

use cutline::polars::df;
use cutline::polars::prelude::*;
use parquet::basic::{Repetition, Type as Physical};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;
use serde_json::json;

use crate::parquet_files::{footer, json_entry, read, with_fixtures, write};
use crate::scratch::{Scratch, line};

#[test]
fn nested_values_are_json_in_csv() {
    let scratch = with_fixtures(&["nested"]);
    scratch.split("nested.parquet -o out.csv");
    let column = |name| scratch.column("out.csv", name);
    assert_eq!(column("subjects"), [r#"["art", "say \"hi\"", null]"#, "[]"]);
    assert_eq!(column("name"), [r#"{"first": "Ann", "marks": [1.5, "NaN"]}"#, ""]);
    assert_eq!(column("papers"), ["[1.05, -0.50]", ""]);
    assert_eq!(column("terms"), [r#"{"1": {"a": true, "b": "x"}, "2": null}"#, "{}"]);
}

#[test]
fn a_list_in_a_frame_is_json_too() {
    let papers = [["a"], ["b"], ["b"]].map(|names| Series::new("".into(), names));
    let frame = df!("score" => [1, 2, 3], "papers" => papers).unwrap().slice(1, 2);
    let summary = cutline::assign(&frame, &cutline::Options::new().by("papers")).unwrap().1;
    assert_eq!(summary.groups[0].values, [r#"["b"]"#]);
}

#[test]
fn int96_timestamps_keep_their_years_and_nanoseconds() {
    let scratch = with_fixtures(&["int96"]);
    scratch.split("int96.parquet -o out.csv");
    assert_eq!(scratch.column("out.csv", "until"), ["9999-12-31 00:00:00", "0001-01-01 00:00:00"]);
    assert_eq!(scratch.column("out.csv", "exact"), ["1969-12-31 23:59:59.999999999", ""]);
}

#[test]
fn decimals_of_any_width_and_encoding() {
    let scratch = with_fixtures(&["decimals"]);
    for score in ["narrow", "wide", "delta", "split"] {
        let summary = scratch.split(&format!("decimals.parquet --score {score} -o out.csv"));
        assert_eq!(line(&summary), ("85.05".into(), vec![1, 1]), "{score}");
        assert_eq!(scratch.column("out.csv", score)[1].trim_end_matches('0'), "-0.5", "{score}");
    }
    assert_eq!(scratch.column("out.csv", "huge")[0], format!("-{}.5", "9".repeat(45)));
}

#[test]
fn the_types_of_duckdb() {
    let (scratch, uuid) = (with_fixtures(&["duckdb-types"]), "00000000-0000-4000-8000-00000000abc2");
    assert_eq!(scratch.split(&format!("duckdb-types.parquet --exclude {uuid} -o out.csv")).rows.unplaced, 1);
    let last = |name| scratch.column("out.csv", name).pop().unwrap();
    assert_eq!(["id", "until", "took"].map(last), [uuid, "infinity", "P1M2DT1.5S"]);

    scratch.split("duckdb-types.parquet -o out.parquet");
    let variant = |name| footer(&scratch, name).file_metadata().schema().get_fields()[2].clone();
    assert_eq!(variant("out.parquet"), variant("duckdb-types.parquet"));
}

#[test]
fn a_list_column_is_read_in_slices() {
    let scratch = with_fixtures(&["long-lists"]);
    scratch.split("long-lists.parquet -o out.csv");
    let work = (0..270_000).map(|row| format!(r#"{{"marks": {:?}, "set": {}}}"#, vec![row % 5; row % 7], row % 3));
    assert!(scratch.column("out.csv", "work").into_iter().eq(work));
}

#[test]
fn long_cells_are_read_in_slices() {
    let scratch = with_fixtures(&["long-cells"]);
    scratch.split("long-cells.parquet -o out.csv");
    let essays = (0..6000).map(|row| format!("{row:05}{}", "e".repeat(4995)));
    assert!(scratch.column("out.csv", "essay").into_iter().eq(essays));
}

#[test]
fn checksums_are_verified_in_what_is_read_or_copied() {
    let scratch = with_fixtures(&["checksums"]);
    scratch.split("checksums.parquet -o out.parquet");
    for (value, column, output) in [(&55_i64.to_le_bytes()[..], "score", ""), (b"late", "note", "-o out.parquet")] {
        let mut bytes = scratch.bytes("checksums.parquet");
        let start = bytes.windows(value.len()).position(|window| window == value).unwrap();
        bytes[start] ^= 2;
        scratch.put("damaged.parquet", bytes);
        let error = scratch.refusal(&format!("damaged.parquet {output}")).1;
        assert_eq!((&error["code"], &error["column"]), (&json!("damaged_file"), &json!(column)));
        assert!(error["message"].as_str().unwrap().contains("checksum"));
    }
}

#[test]
fn an_encrypted_column_is_refused_when_it_is_needed() {
    let scratch = with_fixtures(&["encrypted"]);
    assert_eq!(scratch.split("encrypted.parquet").rows.placed, 2);
    for arguments in ["-o out.parquet", "-o out.csv", "--score grade"] {
        let error = scratch.refusal(&format!("encrypted.parquet {arguments}")).1;
        assert_eq!((&error["code"], &error["column"]), (&json!("unsupported_format"), &json!("grade")));
    }
}

/// Writes `deep.parquet`, with no rows, and a score within so many structs.
fn write_nested(scratch: &Scratch, levels: usize) {
    let mut field = Type::primitive_type_builder("score", Physical::INT32).build().unwrap();
    for _ in 0..=levels {
        let group = Type::group_type_builder("score").with_repetition(Repetition::OPTIONAL);
        field = group.with_fields(vec![Arc::new(field)]).build().unwrap();
    }
    let file = File::create(scratch.path("deep.parquet")).unwrap();
    SerializedFileWriter::new(file, Arc::new(field), Arc::default()).unwrap().close().unwrap();
}

#[test]
fn nesting_has_a_limit() {
    let scratch = Scratch::new();
    for (levels, is_past_limit) in [(64, false), (65, true), (5000, true)] {
        let with_room = std::thread::Builder::new().stack_size(256 << 20);
        std::thread::scope(|scope| drop(with_room.spawn_scoped(scope, || write_nested(&scratch, levels)).unwrap()));
        assert_eq!(scratch.refusal("deep.parquet").1["code"] == "past_limit", is_past_limit, "{levels}");
    }
}

#[test]
fn an_int128_column_keeps_the_arrow_schema() {
    let scratch = Scratch::new();
    let mut before = df!("score" => [9, 5]).unwrap();
    for (name, kind) in [("big", DataType::Int128), ("took", DataType::Duration(TimeUnit::Milliseconds))] {
        before.with_column(Column::new(name.into(), [-3_i64, 4]).cast(&kind).unwrap()).unwrap();
    }
    write(&scratch, "in.parquet", before.clone(), 9);
    scratch.split("in.parquet -o out.parquet");
    assert_eq!(read(&scratch, "out.parquet").drop("placement_class").unwrap().schema(), before.schema());
    scratch.split("in.parquet -o out.csv");
    assert_eq!([scratch.column("out.csv", "big"), scratch.column("out.csv", "took")], [["-3", "4"], ["-3ms", "4ms"]]);
}

#[test]
fn the_labels_of_a_pivot_suit_the_new_columns() {
    let scratch = with_fixtures(&["pivot-tuples", "pivot-numbers"]);
    for (input, levels, label) in [("tuples", 2, r#"("placement_class", '')"#), ("numbers", 0, "placement_class")] {
        scratch.split(&format!("pivot-{input}.parquet --score @1 -o out.parquet"));
        let pandas = json_entry(&scratch, "out.parquet", "pandas").unwrap();
        assert_eq!(pandas["column_indexes"].as_array().unwrap().len(), levels);
        assert_eq!(pandas["columns"][2]["name"], label);
    }
}

#[test]
fn the_avro_schema_gains_the_new_columns_or_goes() {
    let scratch = with_fixtures(&["avro"]);
    scratch.split("avro.parquet -o out.parquet");
    assert_eq!(
        json_entry(&scratch, "out.parquet", "parquet.avro.schema").unwrap()["fields"][2],
        json!({"name": "placement_class", "type": ["null", "string"], "default": null})
    );
    scratch.split("avro.parquet -o out.parquet --prefix 'not avro '");
    assert_eq!(json_entry(&scratch, "out.parquet", "parquet.avro.schema"), None);
}
