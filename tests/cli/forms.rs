//! However a file was saved, it gives what the clean one gives.

use std::io::Write;

use encoding_rs::{EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_874, WINDOWS_1251, WINDOWS_1252};

use crate::scratch::{SIX, SIX_CLASSES, Scratch, codes, line, scores};

fn utf_16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn encoded(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

#[test]
fn every_form_gives_the_clean_result() {
    let (header, body) = SIX.split_once('\n').unwrap();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(SIX.as_bytes()).unwrap();
    let texts = [
        ("semicolons", SIX.replace(',', ";")),
        ("tabs", SIX.replace(',', "\t")),
        ("pipes", SIX.replace(',', "|")),
        ("a sep line", format!("sep=:\r\n{}", SIX.replace(',', ":"))),
        ("CR", SIX.replace('\n', "\r")),
        ("mixed line ends", SIX.replacen('\n', "\r\n", 2)),
        ("no last line end", SIX.trim_end().into()),
        ("a BOM", format!("\u{feff}{SIX}")),
        ("loose names", format!(" Student-ID ,Name,MARKS\n{body}")),
        ("spaces", SIX.replace(',', " , ")),
        ("all quoted", SIX.lines().map(|row| format!("\"{}\"\n", row.replace(',', "\",\""))).collect()),
        ("space after quotes", SIX.replace("Aoi", "\"Sato, Aoi\"  ")),
        ("a quote in a field", SIX.replace("Wei", "Wei \"W\" 5'9\"")),
        ("titles", format!("Marks\nExported,2026-03-02,\n,,\n\n{SIX}")),
        ("blank rows", SIX.replace("0003", " \n,,\n\"\",\"\"\n0003")),
        ("trailing separators", SIX.replace('\n', ",,\n")),
        ("trailing separators below the header", format!("{header}\n{}", body.replace('\n', ",\n"))),
        ("summary rows", format!("{header}\n,  Points Possible,100\n{body}N/A,AVERAGE,65.5\nTotal,393\n,checked,\n")),
        (
            "spellings",
            SIX.replace(",100", ",1E+02").replace(",89", ",８９").replace(",41", ",๔๑").replace(",13", ",+13.0"),
        ),
        ("float noise", SIX.replace("Ana,75", "Ana,74.99999999999999")),
        ("marks out of", format!("{header}\n{}", body.replace('\n', " / 140\n"))),
        ("percentages", format!("{header}\n{}", body.replace('\n', "%\n"))),
        ("decimal commas", format!("{}\n{}", header.replace(',', ";"), body.replace(',', ";").replace('\n', ",0\n"))),
    ];
    let binaries = [
        ("UTF-16LE", utf_16(&format!("\u{feff}{SIX}"), u16::to_le_bytes)),
        ("UTF-16BE without a BOM", utf_16(SIX, u16::to_be_bytes)),
        ("gzip", gzip.finish().unwrap()),
        ("zstd", zstd::encode_all(SIX.as_bytes(), 1).unwrap()),
    ];
    for (form, bytes) in texts.map(|(form, text)| (form, text.into_bytes())).into_iter().chain(binaries) {
        let scratch = Scratch::with(bytes);
        for input in ["in.csv", "- < in.csv"] {
            let summary = scratch.split(&format!("{input} -o out.tsv --output-encoding utf-8"));
            assert_eq!((line(&summary), summary.rows.unplaced), (("89".into(), vec![2, 4]), 0), "{form}");
            assert_eq!(summary.groups[0].runner_up.as_ref().unwrap().students[0].number, Some(6), "{form}");
            let mut reader = csv::ReaderBuilder::new().delimiter(b'\t').from_path(scratch.path("out.tsv")).unwrap();
            let classes: Vec<_> =
                reader.records().map(|row| row.unwrap()[3].to_owned()).filter(|class| !class.is_empty()).collect();
            assert_eq!(classes, SIX_CLASSES, "{form}");
        }
    }
}

#[test]
fn legacy_encodings_are_guessed_and_kept() {
    for (encoding, header, name, absent) in [
        (GBK, "学号,姓名,成绩", "测试", "缺考"),
        (GBK, "id,name,score", "x", "缺考"),
        (SHIFT_JIS, "受験番号,氏名,得点", "見本", "欠席"),
        (EUC_KR, "학번,이름,점수", "보기", "결시"),
        (WINDOWS_874, "id,name,score", "x", "ขาดสอบ"),
        (WINDOWS_1251, "id,Фамилия,score", "Иванова Екатерина", "–"),
        (WINDOWS_1252, "id,nome,nota", "Conceição", "Ausente"),
    ] {
        let scratch = Scratch::with(encoded(
            &format!("{header}\r\n1,{name},90\r\n2,{name},{absent}\r\n3,{name},70\r\n"),
            encoding,
        ));
        let summary = scratch.split("in.csv -o out.csv");
        assert_eq!(
            (summary.inputs[0].encoding.as_deref(), codes(&summary)),
            (Some(encoding.name()), vec!["absent", "guessed_encoding"])
        );
        let expected = format!(
            "{header},placement_class\r\n1,{name},90,special\r\n2,{name},{absent},unplaced\r\n3,{name},70,regular\r\n"
        );
        assert_eq!(scratch.bytes("out.csv"), encoded(&expected, encoding));
        scratch.split("in.csv -o out.csv --output-encoding utf-8-bom");
        assert_eq!(scratch.text("out.csv"), format!("\u{feff}{expected}"));
    }
}

#[test]
fn a_second_byte_is_not_a_pipe() {
    // In Shift_JIS, ポ ends in the byte of `|`.
    let scratch = Scratch::with(encoded("id|name|得点\n1|ポール|9\n2|ポ|5\n", SHIFT_JIS));
    scratch.split("in.csv --rosters r --roster-column name --output-encoding utf-8");
    assert_eq!(scratch.text("r/special.csv"), "name\nポール\n");
}

#[test]
fn utf_16_goes_out_as_it_came() {
    let scratch = Scratch::with(utf_16("\u{feff}id\tscore\r\nА1\t9\r\nБ2\t5\r\n", u16::to_le_bytes));
    scratch.split("in.csv --classes 甲,乙 --rosters r");
    assert_eq!(
        scratch.bytes("r/甲.csv"),
        utf_16("\u{feff}id\tscore\tplacement_class\r\nА1\t9\t甲\r\n", u16::to_le_bytes)
    );
}

#[test]
fn a_late_row_can_overturn_a_guess() {
    let early = scores(std::iter::once("1.200").chain(std::iter::repeat_n("800", 40_000))).replace(',', "\t");
    let scratch = Scratch::with(encoded(&format!("{early}z1\t950,5\nz2\t缺考\n"), GBK));
    let summary = scratch.split("in.csv");
    assert_eq!((summary.groups[0].top.as_ref().unwrap().score, summary.rows.unplaced), (1200.into(), 1));
}

#[test]
fn a_late_number_makes_the_score_ambiguous() {
    let rows: String = (0..40_000).map(|row| format!("s{row},{},\n", row % 3)).collect();
    let (code, error) = Scratch::with(format!("id,year,result\n{rows}z,1,70\n")).refusal("in.csv");
    assert_eq!((code, error["code"].as_str()), (2, Some("ambiguous_column")));
}

#[test]
fn later_parts_follow_the_first() {
    let scratch = Scratch::with("id;name;score\r\na1;\"Al\";9,5\r\n");
    scratch.put("more.csv", encoded("Score,ID,Name\n7.5,b1,\"Zoë; Z\"\n", WINDOWS_1252));
    scratch.split("in.csv more.csv --weights 0.5 -o out.csv");
    let expected = "id;name;score;placement_score;placement_class\r\na1;\"Al\";9,5;4,75;special\r\nb1;\"Zoë; Z\";7,5;3,75;regular\r\n";
    assert_eq!(scratch.text("out.csv"), expected);
}

#[test]
fn a_column_without_a_name_is_kept_if_it_holds_anything() {
    let scratch = Scratch::with("id,score,,\n1,9\n2,5,resit,\n");
    scratch.split("in.csv -o out.csv");
    assert_eq!(scratch.text("out.csv"), "id,score,,placement_class\n1,9,,special\n2,5,resit,regular\n");
}

#[test]
fn students_named_like_labels_are_students() {
    let summary = Scratch::with("id,name,score\n1,Total,9\n2,Mean,5\n").split("in.csv");
    assert_eq!((summary.rows.placed, summary.rows.not_students), (2, 0));
}

#[test]
fn limits_are_refused() {
    let long_row = format!("id,score\na,1\nb,{}\n", "9".repeat(9 << 20));
    let endless_row = zstd::encode_all(std::io::Read::take(std::io::repeat(b'x'), 64 << 20), 1).unwrap();
    for bytes in [long_row.into_bytes(), format!("id,score{}\n", ",c".repeat(20_000)).into_bytes(), endless_row] {
        let (code, error) = Scratch::with(bytes).refusal("in.csv");
        assert_eq!((code, error["code"].as_str()), (3, Some("past_limit")));
    }
    let groups: String = (0..34_000).map(|group| format!("{group},{group},1\n")).collect();
    assert_eq!(
        Scratch::with(format!("id,school,score\n{groups}")).refusal("in.csv --by school --cutoffs 1 --rosters r").1["code"],
        "past_limit"
    );
}

#[test]
fn groups_times_classes_has_a_limit() {
    let groups: String = (0..50_001).map(|group| format!("{group},{group},1\n")).collect();
    let classes = Vec::from_iter((0..100).map(|class| format!("c{class}"))).join(",");
    let error = Scratch::with(format!("id,school,score\n{groups}"))
        .refusal(&format!("in.csv --by school --classes {classes}"))
        .1;
    assert!(error["code"] == "past_limit" && error["message"].as_str().unwrap().contains("100 classes"), "{error}");
}

#[test]
fn a_cell_that_only_a_note_would_quote_cannot_fail_the_run() {
    let scratch = Scratch::with(b"seat,name,score\n1,\x81,9\n2,x,5\n");
    assert_eq!(codes(&scratch.split("in.csv --encoding shift_jis -o out.csv")), ["no_id"]);
    assert_eq!(scratch.refusal("in.csv --encoding shift_jis -o out.parquet").1["code"], "bad_encoding");
}
