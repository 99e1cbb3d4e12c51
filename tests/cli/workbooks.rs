//! Workbooks in and out.

use std::io::{Cursor, Write};

use calamine::{Data, Reader, Xlsx};
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};

use crate::scratch::{SIX, Scratch, codes, line, project, scores};

/// `in.xlsx`, with these rows. A cell that looks like a number is one.
pub fn workbook(rows: &[&str], finish: impl FnOnce(&mut Worksheet)) -> Scratch {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(cells.split(',')) {
            match cell.parse::<f64>() {
                Ok(number) if !cell.starts_with('0') => sheet.write(row, column, number),
                _ => sheet.write(row, column, cell),
            }
            .unwrap();
        }
    }
    finish(sheet);
    book.add_worksheet();
    let scratch = Scratch::new();
    book.save(scratch.path("in.xlsx")).unwrap();
    scratch
}

fn cells(scratch: &Scratch, name: &str) -> Vec<Vec<Data>> {
    let mut book: Xlsx<_> = calamine::open_workbook(scratch.path(name)).unwrap();
    book.worksheet_range("Placement").unwrap().rows().map(<[Data]>::to_vec).collect()
}

#[test]
fn a_sheet_with_a_title_hidden_rows_and_an_average() {
    let scratch = workbook(
        &["Term 2", "", "考号,姓名,总分", "552493,=甲,90", "007,乙,80.5", "9,丙,缺考", "10,丁", "平均分,,85"],
        |sheet| {
            sheet.set_row_hidden(4).unwrap();
        },
    );
    let summary = scratch.split("in.xlsx -o out.csv");
    assert_eq!((line(&summary), summary.inputs[0].header_row), (("90".into(), vec![1, 1]), Some(3)));
    let expected = "\u{feff}考号,姓名,总分,placement_class\n552493,'=甲,90,special\n007,乙,80.5,regular\n9,丙,缺考,unplaced\n10,丁,,unplaced\n平均分,,85,\n";
    assert_eq!(scratch.text("out.csv"), expected);
}

#[test]
fn files_saved_by_libreoffice() {
    for name in ["libreoffice.xlsx", "libreoffice.xls", "libreoffice.csv"] {
        let summary = Scratch::new().split(&format!("'{}'", project("tests/fixtures").join(name).display()));
        assert_eq!(
            (line(&summary), summary.rows.unplaced, summary.rows.not_students),
            (("89.5".into(), vec![2, 4]), 1, 1),
            "{name}"
        );
        assert_eq!(summary.groups[0].runner_up.as_ref().unwrap().students[0].id.as_deref(), Some("0006"), "{name}");
    }
}

#[test]
fn a_merged_group_reaches_every_row_it_covers() {
    let scratch = workbook(&["id,room,score", "1,,9", "2,,5", "3,,2", "4,,1", "5,,7"], |sheet| {
        sheet
            .merge_range(1, 1, 2, 1, "A", &Format::new())
            .unwrap()
            .merge_range(3, 1, 4, 1, "B", &Format::new())
            .unwrap();
    });
    let groups = scratch.split("in.xlsx --by room").groups;
    assert_eq!(
        Vec::from_iter(groups.iter().map(|group| (group.values[0].as_str(), group.scored))),
        [("", 1), ("A", 2), ("B", 2)]
    );
}

#[test]
fn a_merged_header_needs_its_second_row() {
    let scratch = workbook(&["id", ",raw,scaled", "1,9,50", "2,5,70"], |sheet| {
        sheet.merge_range(0, 1, 0, 2, "total", &Format::new()).unwrap();
    });
    assert!(
        scratch.refusal("in.xlsx --header-row 1").1["hint"]
            .as_str()
            .unwrap()
            .ends_with("--header-row 1-2 --id @1 --score @2")
    );
    assert_eq!(line(&scratch.split("in.xlsx --header-row 1-2 --score total/scaled")).0, "70");
}

#[test]
fn what_only_looks_like_a_score_is_a_bad_row() {
    let scratch = workbook(&["id,score", "1,9", "2,5", "3", "4", "5", "6"], |sheet| {
        sheet
            .write_with_format(
                3,
                1,
                ExcelDateTime::from_ymd(2026, 3, 2).unwrap(),
                &Format::new().set_num_format("d-mmm"),
            )
            .unwrap();
        sheet.write(4, 1, Formula::new("1/0").set_result("#DIV/0!")).unwrap().write(5, 1, true).unwrap();
        sheet.write(6, 1, Formula::new("3+4").set_result("7")).unwrap();
    });
    assert_eq!(scratch.split("in.xlsx --rejects bad.csv").rows.placed, 3);
    assert_eq!(scratch.column("bad.csv", "row"), ["3,2026-03-02", "4,#DIV/0!", "5,true"]);

    let (_, error) = scratch.refusal(&format!("'{}'", project("tests/fixtures/uncalculated.xlsx").display()));
    assert_eq!((error["line"].as_u64(), error["value"].as_str()), (Some(3), Some("=1+1")));
}

#[test]
fn misleading_formats_are_noted() {
    let scratch = workbook(&["id,score"], |sheet| {
        for (row, score) in [(1, 0.85), (2, 0.5)] {
            sheet.write_with_format(row, 0, row, &Format::new().set_num_format("0000")).unwrap();
            sheet.write_with_format(row, 1, score, &Format::new().set_num_format_index(9)).unwrap();
        }
    });
    let summary = scratch.split("in.xlsx");
    assert_eq!((line(&summary).0, codes(&summary), summary.notes[0].count), ("0.85".into(), vec!["formatted_cell"], 4));
}

#[test]
fn a_far_cell_costs_nothing() {
    let scratch = workbook(&["id,score", "1,9", "2,5"], |sheet| {
        sheet.write(1_048_575, 16_383, "x").unwrap();
    });
    let rows = scratch.split("in.xlsx").rows;
    assert_eq!((rows.placed, rows.not_students), (2, 1));
}

#[test]
fn from_csv_ids_and_formulas_stay_text() {
    let scratch = Scratch::with(SIX.replace("Aoi", "=2+3").replace(",75\n0003", ",abs\n0003"));
    scratch.split("in.csv -o out.xlsx --rank");
    let text = |text: &str| Data::String(text.into());
    let rows = cells(&scratch, "out.xlsx");
    assert_eq!(rows[1], [text("0001"), text("=2+3"), Data::Float(100.0), Data::Float(1.0), text("special")]);
    assert_eq!(rows[2], [text("0002"), text("Wei"), Data::Empty, Data::Empty, text("unplaced")]);
}

#[test]
fn from_a_workbook_types_are_kept() {
    let scratch = workbook(&["id,born,fees,score", "1,,,9", "007,,,abs", "3,,,5"], |sheet| {
        sheet
            .write_with_format(
                1,
                1,
                ExcelDateTime::from_ymd(2011, 5, 6).unwrap(),
                &Format::new().set_num_format("dd/mm/yy"),
            )
            .unwrap();
        sheet.write(1, 2, true).unwrap();
    });
    scratch.split("in.xlsx -o out.xlsx");
    let rows = cells(&scratch, "out.xlsx");
    assert!(
        matches!(&rows[1][..], [Data::Float(1.0), Data::DateTime(born), Data::Bool(true), Data::Float(9.0), _] if born.as_f64() == 40669.0)
    );
    assert_eq!([&rows[2][0], &rows[2][3]], [&Data::String("007".into()), &Data::String("abs".into())]);
}

#[test]
fn what_a_sheet_cannot_hold_is_refused() {
    for content in [scores(0..1_048_576), SIX.replace("Tom", &"x".repeat(40_000))] {
        let scratch = Scratch::with(content);
        assert_eq!(scratch.refusal("in.csv -o out.xlsx --duplicates allow").1["code"], "past_limit");
        assert_eq!(scratch.listing(), ["in.csv"]);
    }
}

/// Replaces the cells of `in.xlsx`.
fn put_sheet_data(scratch: &Scratch, rows: &str) {
    let mut old = zip::ZipArchive::new(Cursor::new(scratch.bytes("in.xlsx"))).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let part = old.by_index(index).unwrap();
        if part.name_raw() == b"xl/worksheets/sheet1.xml" {
            new.start_file("xl/worksheets/sheet1.xml", zip::write::SimpleFileOptions::default()).unwrap();
            write!(new, "<worksheet><sheetData>{rows}</sheetData></worksheet>").unwrap();
        } else {
            new.raw_copy_file(part).unwrap();
        }
    }
    scratch.put("in.xlsx", new.finish().unwrap().into_inner());
}

#[test]
fn plain_cells_are_read_as_the_xml_parser_reads_them() {
    let scratch = workbook(&["id,score,other"], |sheet| {
        sheet.write_with_format(1, 0, 1, &Format::new().set_num_format("yyyy-mm-dd")).unwrap();
    });
    let kinds = ["", " t=\"n\"", " t=\"b\"", " t=\"str\"", " t=\"inlineStr\"", " t=\"\"", " t='e'"];
    let values = ["", "0", "1", "45000", "-1.5E+3", "true", "x.y", " 7", "1&#48;", "_x0041_", "é", "#N/A"];
    let mut rng = fastrand::Rng::with_seed(28);
    let mut rows = r#"<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="s"><v>2</v></c></row>"#.to_owned();
    // Enough rows that some cells straddle the end of the reader's buffer.
    for line in 2..4000 {
        let name = if rng.bool() { format!(" r=\"C{line}\"") } else { String::new() };
        let style = ["", " s=\"1\"", " s=\"99\"", " s=\"x\""][rng.usize(..4)];
        let (kind, value) = (rng.choice(kinds).unwrap(), rng.choice(values).unwrap());
        let formula =
            if line % 100 == 0 { format!("<f t=\"array\" ref=\"B{line}:C{line}\">1+1</f>") } else { String::new() };
        let other = format!("<c{name}{style}{kind}><v>{value}</v></c>");
        rows += &format!("<row><c><v>{line}</v></c><c>{formula}<v>{}</v></c>{other}</row>", rng.u8(..100));
    }
    // A space in its last tag keeps a cell from being plain.
    let [plain, parsed] = [rows.clone(), rows.replace("</c>", "</c >")].map(|rows| {
        put_sheet_data(&scratch, &rows);
        (scratch.split("in.xlsx --score score -o out.csv").notes, scratch.text("out.csv"))
    });
    assert_eq!(plain, parsed);
    assert_eq!(plain.1.lines().count(), 3999);
    assert!([",2023-03-15,", ",-1500,", ",=1+1,"].iter().all(|cell| plain.1.replace('\'', "").contains(cell)));
}

#[test]
fn damage_is_an_error_and_never_a_crash() {
    let (scratch, mut rng) = (Scratch::new(), fastrand::Rng::with_seed(1));
    for name in ["libreoffice.xlsx", "libreoffice.xls"] {
        let good = std::fs::read(project("tests/fixtures").join(name)).unwrap();
        scratch.put("in", &good[..good.len() / 2]);
        assert_eq!(scratch.refusal("in").1["code"], "damaged_file");
        for round in 0..60 {
            let mut damaged = good.clone();
            damaged[rng.usize(8..good.len())] ^= 0xff;
            scratch.put("in", damaged);
            let output = scratch.run("cutline split in");
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(
                matches!(output.status.code(), Some(0 | 2 | 3)) && !message.contains("panicked"),
                "{name} {round}: {message}"
            );
        }
    }
}

#[test]
fn ids_past_fifteen_digits_are_never_merged() {
    let scratch = workbook(&["id,score", "110101200801011000,9", "110101200801011000,5", "3,1"], |_| {});
    assert_eq!(scratch.refusal("in.xlsx --duplicates best").1["code"], "duplicate_id");
}

#[test]
fn stored_numbers_take_the_first_part_s_decimal_mark() {
    let scratch = workbook(&["id,score", "2,6.125"], |_| {});
    scratch.put("first.csv", "id;score\n1;9,5\n");
    scratch.split("first.csv in.xlsx -o out.csv");
    assert_eq!(scratch.text("out.csv"), "id;score;placement_class\n1;9,5;special\n2;6,125;regular\n");
}

/// The records of a made-up xls file. Cell style 0 is General, 1 is a percentage and 2 is a date.
#[derive(Default)]
pub struct Xls {
    pub is_excel_95: bool,
    /// The records between the styles and the list of sheets.
    pub shared: Vec<u8>,
    pub sheet: Vec<u8>,
}

pub fn record(kind: u16, words: &[u16], rest: &[u8]) -> Vec<u8> {
    let head = [kind, (2 * words.len() + rest.len()) as u16];
    head.iter().chain(words).flat_map(|word| word.to_le_bytes()).chain(rest.iter().copied()).collect()
}

impl Xls {
    /// Adds `id,score` and a student for each score.
    pub fn with_scores(mut self, scores: &[f64], style: u16) -> Self {
        self.text(0, 0, b"id");
        self.text(0, 1, b"score");
        for (row, score) in (1..).zip(scores) {
            self.text(row, 0, format!("s{row}").as_bytes());
            self.sheet.extend(record(0x203, &[row, 1, style], &score.to_le_bytes()));
        }
        self
    }

    pub fn text(&mut self, row: u16, column: u16, text: &[u8]) {
        let flags: &[u8] = if self.is_excel_95 { &[] } else { &[0] };
        self.sheet.extend(record(0x204, &[row, column, 0, text.len() as u16], &[flags, text].concat()));
    }

    /// With so many `sheets`, named from `A` on, which share their records.
    pub fn bytes(&self, sheets: u8) -> Vec<u8> {
        let start = record(0x809, &[if self.is_excel_95 { 0x500 } else { 0x600 }, 5], &[]);
        let styles = [0, 9, 14].map(|format| record(0xe0, &[0, format], &[])).concat();
        let end = record(0x0a, &[], &[]);
        let listed = |offset: usize| {
            let flags: &[u8] = if self.is_excel_95 { &[1] } else { &[1, 0] };
            let entry =
                |sheet| record(0x85, &[offset as u16, (offset >> 16) as u16, 0], &[flags, &[b'A' + sheet]].concat());
            [&start[..], &styles, &self.shared, &Vec::from_iter((0..sheets).flat_map(entry)), &end].concat()
        };
        let stream = [&listed(listed(0).len())[..], &start, &self.sheet, &end].concat();
        let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
        file.create_stream("Workbook").unwrap().write_all(&stream).unwrap();
        file.create_stream("Aardvark").unwrap();
        file.into_inner().into_inner()
    }
}

#[test]
fn excel_95_has_its_code_page_and_numbers_that_are_no_dates() {
    let formats = [record(0x41e, &[0], b"\x08Standard"), record(0x41e, &[14], b"\x07General")].concat();
    for style in [0, 2] {
        let shared = [record(0x42, &[1251], &[]), formats.clone()].concat();
        let mut book = Xls { is_excel_95: true, shared, ..Xls::default() }.with_scores(&[90.0, 70.0], style);
        book.text(1, 0, b"\xdf1");
        let scratch = Scratch::with(book.bytes(1));
        assert_eq!(line(&scratch.split("in.csv -o out.csv")).0, "90");
        assert_eq!(scratch.column("out.csv", "id"), ["Я1", "s2"]);
    }
}

#[test]
fn xls_texts_go_on_in_the_next_record_and_numbers_come_packed() {
    let strings = [record(0xfc, &[2, 0, 2, 0, 3], b"\0a1"), record(0x3c, &[], b"\x01\x2f\x04\x02\0\0b2")].concat();
    let mut book = Xls { shared: strings, ..Xls::default() }.with_scores(&[], 0);
    // 79.6 as hundredths, and 2.5 as the top of a float.
    book.sheet
        .extend([record(0xfd, &[1, 0, 0, 0, 0], &[]), record(0xbd, &[1, 1, 0, 7960 << 2 | 3, 0, 1], &[])].concat());
    book.sheet.extend([record(0xfd, &[2, 0, 0, 1, 0], &[]), record(0x27e, &[2, 1, 0, 0, 0x4004], &[])].concat());
    let scratch = Scratch::with(book.bytes(1));
    scratch.split("in.csv -o out.csv");
    assert_eq!(scratch.column("out.csv", "id"), ["a1Я", "b2"]);
    assert_eq!(scratch.column("out.csv", "score"), ["79.6", "2.5"]);
}

#[test]
fn an_xls_file_as_jxl_writes_it() {
    let with_result = |result: f64| {
        let mut book =
            Xls { shared: record(0x5c, &[], b"Java Excel API"), ..Xls::default() }.with_scores(&[9.0, 0.0], 0);
        let formula = [&result.to_le_bytes()[..], &[0; 6], &[3, 0, 0x1e, 7, 0]].concat();
        book.sheet.extend(record(0x406, &[2, 1, 0], &formula));
        // Renaming the other stream puts the directory out of order.
        let mut bytes = book.bytes(1);
        let name = bytes.windows(6).position(|window| window == b"A\0a\0r\0").unwrap();
        bytes[name] = b'Z';
        Scratch::with(bytes)
    };
    assert_eq!(with_result(7.0).split("in.csv").rows.placed, 2);
    assert_eq!(with_result(4.0).refusal("in.csv").1["value"], "=7");
}
