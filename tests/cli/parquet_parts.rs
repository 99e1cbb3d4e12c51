//! The Parquet parts of one cohort, whose types differ.

use cutline::polars::df;
use cutline::polars::prelude::*;
use parquet::basic::Compression;

use crate::parquet_files::{footer, json_entry, read, texts, with_fixtures, write};
use crate::scratch::{Scratch, line};

/// `a.parquet` and `b.parquet`, each with two students and a column `x`.
fn parts(a: Column, b: Column) -> Scratch {
    let scratch = Scratch::new();
    for (name, x) in [("a", a), ("b", b)] {
        let frame = df!("id" => [format!("{name}1"), format!("{name}2")], "score" => [9, 5]).unwrap();
        write(&scratch, &format!("{name}.parquet"), frame.hstack(&[x]).unwrap(), 9);
    }
    scratch
}

fn column<const N: usize>(values: [&str; N], kind: &DataType) -> Column {
    Column::new("x".into(), values).strict_cast(kind).unwrap()
}

#[test]
fn columns_in_any_order() {
    let scratch = Scratch::new();
    write(&scratch, "a.parquet", df!("id" => ["a"], "score" => [9]).unwrap(), 9);
    write(&scratch, "b.parquet", df!("score" => [5], "id" => ["b"]).unwrap(), 9);
    scratch.split("a.parquet b.parquet -o out.parquet");
    assert_eq!(
        read(&scratch, "out.parquet"),
        df!("id" => ["a", "b"], "score" => [9, 5], "placement_class" => ["special", "regular"]).unwrap()
    );
}

#[test]
fn numbers_are_widened() {
    use DataType::{Decimal, Float32, Float64, Int8, Int16, Int32, Int64, UInt8, UInt32, UInt64};
    for (a, a_kind, b, b_kind, wide) in [
        (["-1", "2"], Int8, ["200", "0"], UInt8, Int16),
        (["4294967295", "2"], UInt32, ["-5", "0"], Int32, Int64),
        (["4294967295", "2"], UInt32, ["18446744073709551615", "0"], UInt64, UInt64),
        (["18446744073709551615", "2"], UInt64, ["-5", "0"], Int8, Decimal(20, 0)),
        (["-9007199254740992", "2"], Int64, ["1.5", "0"], Float64, Float64),
        (["7.6", "2"], Float32, ["1", "0"], Int8, Float64),
        (["-1.25", "2"], Decimal(5, 2), ["0.001", "-3"], Decimal(25, 3), Decimal(25, 3)),
        (["-1.25", "2"], Decimal(5, 2), ["7", "0"], Int32, Decimal(12, 2)),
        (["8.1", "-2"], Decimal(30, 20), ["1.5", "0"], Float64, Float64),
    ] {
        let scratch = parts(column(a, &a_kind), column(b, &b_kind));
        scratch.split("a.parquet b.parquet -o out.parquet");
        let after = read(&scratch, "out.parquet");
        assert_eq!((after["x"].dtype(), &after["x"]), (&wide, &column([a[0], a[1], b[0], b[1]], &wide)));
    }
}

#[test]
fn widening_never_changes_a_value() {
    for (a, a_kind, b_kind) in [
        ("9007199254740993", DataType::Int64, DataType::Float64),
        ("0.12345678901234567891", DataType::Decimal(30, 20), DataType::Float64),
        ("1000000000000000000000", DataType::Decimal(38, 0), DataType::Decimal(38, 20)),
    ] {
        let scratch = parts(column([a, "1"], &a_kind), column(["1", "2"], &b_kind));
        let error = scratch.refusal("a.parquet b.parquet -o out.parquet").1;
        assert_eq!(["code", "file", "column", "value"].map(|key| &error[key]), ["parts_differ", "a.parquet", "x", a]);
        scratch.split("a.parquet b.parquet -o out.csv");
        assert_eq!(scratch.column("out.csv", "x")[0], a);
    }
}

#[test]
fn numbers_and_text_do_not_go_together() {
    let scratch = parts(column(["1", "2"], &DataType::Int32), column(["1", "2"], &DataType::String));
    let message = r#"b.parquet: its column "x" is of type Text, but Int32 in a.parquet"#;
    assert_eq!(scratch.refusal("a.parquet b.parquet").1["message"], message);
}

#[test]
fn a_number_is_one_group_whatever_its_places() {
    let scratch = parts(column(["7", "7"], &DataType::Int32), column(["7", "7"], &DataType::Decimal(5, 2)));
    let groups = scratch.split("a.parquet b.parquet --by x").groups;
    assert_eq!(Vec::from_iter(groups.iter().map(|group| (&*group.values[0], group.scored))), [("7", 4)]);
}

#[test]
fn enums_stay_only_if_their_categories_agree() {
    let rooms = |names| column(names, &DataType::from_frozen_categories(FrozenCategories::new(names).unwrap()));
    let scratch = parts(rooms(["N1", "N2"]), rooms(["S1", "S2"]));
    scratch.split("a.parquet b.parquet -o out.parquet");
    assert_eq!(texts(&read(&scratch, "out.parquet"), "x"), ["N1", "N2", "S1", "S2"]);

    let scratch = parts(rooms(["N1", "N2"]), rooms(["N1", "N2"]));
    scratch.split("a.parquet b.parquet -o out.parquet");
    assert!(read(&scratch, "out.parquet")["x"].dtype().is_enum());
}

#[test]
fn pandas_beside_duckdb() {
    let scratch = with_fixtures(&["part-pandas", "part-duckdb"]);
    assert_eq!(line(&scratch.split("part-pandas.parquet part-duckdb.parquet -o out.parquet")).0, "77");
    assert_eq!(read(&scratch, "out.parquet")["age"].dtype(), &DataType::Int32);
    let pandas = json_entry(&scratch, "out.parquet", "pandas").unwrap();
    assert_eq!([&pandas["columns"][4]["name"], &pandas["columns"][4]["numpy_type"]], ["age", "object"]);

    scratch.split("out.parquet --prefix again_ -o out.csv");
    for (name, cells) in [
        ("score", ["77.0", "55.0", "60.5"]),
        ("note", ["", "", r#"["late"]"#]),
        ("room", ["N", "N", "S"]),
        ("age", ["14", "", "300"]),
        ("sat", ["2026-03-02 09:00:00", "", "2026-03-03 09:00:00"]),
        ("papers", ["[1, 2]", "[]", "[2.5, null]"]),
        ("name", [r#"{"first": "Ann", "last": null}"#, "", r#"{"first": "Wei", "last": "Li"}"#]),
        ("extra", ["x", "y", ""]),
    ] {
        assert_eq!(scratch.column("out.csv", name), cells, "{name}");
    }
}

#[test]
fn only_the_chunks_that_differ_are_encoded_again() {
    let scratch = with_fixtures(&["required", "avro"]);
    scratch.split("required.parquet avro.parquet --duplicates allow -o out.parquet");
    assert_eq!(
        Vec::from_iter(read(&scratch, "out.parquet")["score"].i64().unwrap().iter()),
        [77, 55, 77, 55].map(Some)
    );
    let codecs = footer(&scratch, "out.parquet")
        .row_groups()
        .iter()
        .map(|group| group.column(1).compression())
        .collect::<Vec<_>>();
    assert!(matches!(codecs[..], [Compression::ZSTD(_), Compression::SNAPPY]), "{codecs:?}");
}

#[test]
fn a_column_is_widened_from_every_codec() {
    use ParquetCompression::{Brotli, Gzip, Lz4Raw, Snappy, Uncompressed, Zstd};
    for codec in [Uncompressed, Snappy, Gzip(None), Brotli(None), Zstd(None), Lz4Raw] {
        let scratch = Scratch::new();
        let writer = ParquetWriter::new(std::fs::File::create(scratch.path("a.parquet")).unwrap());
        writer.with_compression(codec).finish(&mut df!("score" => [Some(9_i32), None]).unwrap()).unwrap();
        write(&scratch, "b.parquet", df!("score" => [5_i64]).unwrap(), 1);
        scratch.split("a.parquet b.parquet -o out.parquet");
        let scores = Column::new("score".into(), [Some(9_i64), None, Some(5)]);
        assert_eq!(read(&scratch, "out.parquet").column("score").unwrap(), &scores, "{codec:?}");
    }
}
