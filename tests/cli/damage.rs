//! Damaged workbooks, and small files that could cost a great deal.

use std::io::{Cursor, Read, Write};

use rust_xlsxwriter::{ExcelDateTime, Format, Worksheet};
use zip::CompressionMethod::{self, Deflated, Stored};
use zip::write::SimpleFileOptions;

use crate::other_formats::{number, ods, row, text};
use crate::scratch::{Scratch, codes};
use crate::workbooks::{Xls, record, workbook};

const FOUR: &[&str] = &["id,score", "s1,11", "s2,52", "s3,63", "s4,74"];

/// An archive packed anew, with each part edited.
fn repacked(archive: Vec<u8>, method: CompressionMethod, edit: impl Fn(String) -> String) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(archive)).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let mut part = old.by_index(index).unwrap();
        let mut content = String::new();
        part.read_to_string(&mut content).unwrap();
        let name = str::from_utf8(part.name_raw()).unwrap();
        new.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        new.write_all(edit(content).as_bytes()).unwrap();
    }
    new.finish().unwrap().into_inner()
}

/// `in.csv`, which is in fact an xlsx file of four students.
fn edited_xlsx(finish: impl FnOnce(&mut Worksheet), edit: impl Fn(String) -> String) -> Scratch {
    Scratch::with(repacked(workbook(FOUR, finish).bytes("in.xlsx"), Deflated, edit))
}

fn four_in_ods() -> Vec<String> {
    (1..=4).map(|student| row("", &[&text(&format!("s{student}")), &number(11 * student, "")])).collect()
}

#[track_caller]
fn assert_past_limit(scratch: &Scratch, options: &str, cause: &str) {
    let (_, error) = scratch.refusal(&format!("in.csv {options}"));
    assert!(error["code"] == "past_limit" && error["message"].as_str().unwrap().contains(cause), "{error}");
}

#[test]
fn a_flipped_bit_never_changes_a_result() {
    let with_date = |sheet: &mut Worksheet| {
        let day = ExcelDateTime::from_ymd(2026, 3, 2).unwrap();
        sheet.write_with_format(1, 2, day, &Format::new().set_num_format("d-mmm")).unwrap();
    };
    let mut rng = fastrand::Rng::with_seed(1);
    let scratch = Scratch::new();
    for archive in [workbook(FOUR, with_date).bytes("in.xlsx"), ods(&four_in_ods()).bytes("in.csv")] {
        for method in [Stored, Deflated] {
            let good = repacked(archive.clone(), method, |content| content);
            scratch.put("in", &good);
            let expected = scratch.ok("cutline split in -q -o -");
            let mut refused = 0;
            for _ in 0..100 {
                let mut damaged = good.clone();
                let offset = rng.usize(..good.len());
                damaged[offset] ^= 1 << rng.u8(..8);
                scratch.put("in", damaged);
                let output = scratch.run("cutline split in -q -o -");
                match output.status.code() {
                    Some(0) => assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "at {offset}"),
                    Some(2 | 3) => refused += 1,
                    _ => panic!("at {offset}: {}", String::from_utf8_lossy(&output.stderr)),
                }
            }
            assert!(refused > 10, "{refused}");
        }
    }
}

#[test]
fn each_used_part_of_an_xlsx_file_is_checked() {
    let styled = |sheet: &mut Worksheet| _ = sheet.write_with_format(1, 1, 11, &Format::new().set_bold()).unwrap();
    let good = repacked(workbook(FOUR, styled).bytes("in.xlsx"), Stored, |content| content);
    // The last is a name in the archive's directory, which no checksum covers.
    for wanted in ["<v>52", "<t>s3", "numFmtId", "Sheet1\" sheetId", "xl/styles.xml"] {
        let mut damaged = good.clone();
        let offset = good.windows(wanted.len()).rposition(|window| window == wanted.as_bytes()).unwrap();
        damaged[offset + 4] ^= 1;
        assert_eq!(Scratch::with(damaged).refusal("in.csv").1["code"], "damaged_file", "{wanted}");
    }
}

#[test]
fn a_web_page_is_cut_short_only_if_it_stops_in_a_table() {
    let start = "<strong>Marks</strong><table><tr><td>id<td>score<tr><td>a1<td>50<tr><td>a2<td>60<tr><td>a3<td>7";
    for end in ["", "0</t", "0</td></tr>\n"] {
        let summary = Scratch::with(format!("{start}{end}")).split("in.csv");
        let note = summary.notes.iter().find(|note| note.code == "cut_short").unwrap();
        assert!(note.message.contains("\"Table 1\", row 4"), "{}", note.message);
    }
    for end in ["0</table>", "0</body></html>"] {
        assert_eq!(Scratch::with(format!("{start}{end}")).split("in.csv --strict").rows.placed, 3);
    }
}

#[test]
fn a_far_cell_adds_two_columns_and_no_more() {
    let scratch = workbook(FOUR, |sheet| _ = sheet.write(2, 16_000, "x").unwrap());
    scratch.split("in.xlsx -o out.csv");
    assert_eq!(scratch.text("out.csv").lines().nth(2), Some("s2,52,,x,regular"));
}

#[test]
fn a_shared_string_counts_each_time_it_is_used() {
    let reused = |rows: u32, columns: usize, length: usize| {
        let fill =
            |sheet: &mut Worksheet| _ = sheet.write_row_matrix(1, 2, (0..rows).map(|_| vec!["LONG"; columns])).unwrap();
        edited_xlsx(fill, |content| content.replace("LONG", &"x".repeat(length)))
    };
    assert_past_limit(&reused(1, 100, 1 << 20), "", "a row is longer");
    assert_past_limit(&reused(400, 1, 1 << 20), "", "expands to more than");
}

#[test]
fn sheets_that_share_a_part_count_it_each_time() {
    let copies: String = (0..900).map(|sheet| format!(r#"<sheet name="{sheet}" r:id="rId1"/>"#)).collect();
    let padding = format!("<!--{}--></worksheet>", " ".repeat(1 << 20));
    let edit =
        |content: String| content.replace("</sheets>", &format!("{copies}</sheets>")).replace("</worksheet>", &padding);
    let scratch = edited_xlsx(|_| {}, edit);
    assert_past_limit(&scratch, "", "expands to more than");
    assert_eq!(scratch.split("in.csv --sheet 7").rows.placed, 4);
}

#[test]
fn an_ods_cell_is_cut_off_at_the_limit_for_a_row() {
    assert_past_limit(&ods(&[row("", &[&text(&"x".repeat(9 << 20))])]), "", "a row is longer");
}

#[test]
fn far_xls_cells_take_no_room() {
    let mut book = Xls::default().with_scores(&[90.0, 70.0], 0);
    let formula = [&1_f64.to_le_bytes()[..], &[0; 6], &[3, 0, 0x1e, 1, 0]].concat();
    book.sheet.extend([record(6, &[0, 9, 0], &formula), record(6, &[65_535, 255, 0], &formula)].concat());
    let scratch = Scratch::with(book.bytes(20));
    // A dense grid of one such sheet takes 512 MiB.
    let placed = scratch.ok("ulimit -d 400000 && cutline split in.csv -q --threads 1 --sheet A --rows 2-3 -o -");
    assert_eq!(placed.matches("special").count(), 1);
}

#[test]
fn a_leftover_module_is_no_sheet() {
    let module = r#"<sheet name="Module1" sheetId="9" state="veryHidden" r:id=""/></sheets>"#;
    let summary = edited_xlsx(|_| {}, |content| content.replace("</sheets>", module)).split("in.csv");
    assert_eq!((summary.rows.placed, codes(&summary)), (4, vec![]));
}
