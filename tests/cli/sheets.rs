//! What a workbook holds besides its cells: several sheets, hidden rows, merges and formulas. All data is made up.

use cutline::Summary;
use cutline::summary::Level;
use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};

use crate::scratch::{Scratch, codes, line, project};

const FORM_A: &[&str] = &["id,name,score", "a1,Ada,90", "a2,Bo,70", "a3,Cy,40"];
const FORM_B: &[&str] = &["Form B", "score,name,id", "80,Di,b1", "50,Ed,b2", "30,Flo,b3"];

/// `in.xlsx`, with these sheets. One whose name starts with `.` is hidden. `finish` gets the last.
fn book(sheets: &[(&str, &[&str])], finish: impl FnOnce(&mut Worksheet)) -> Scratch {
    let mut book = Workbook::new();
    for (name, rows) in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        sheet.set_active(!name.starts_with('.')).set_hidden(name.starts_with('.'));
        for (row, cells) in (0..).zip(*rows) {
            for (column, cell) in (0..).zip(cells.split(',')) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number),
                    Err(_) => sheet.write(row, column, cell),
                }
                .unwrap();
            }
        }
    }
    finish(book.worksheets_mut().last_mut().unwrap());
    let scratch = Scratch::new();
    book.save(scratch.path("in.xlsx")).unwrap();
    scratch
}

/// One sheet, with merges given as first row, first column, last row and last column.
fn merged(rows: &[&str], areas: &[(u32, u16, u32, u16)]) -> Scratch {
    book(&[("marks", rows)], |sheet| {
        for &(top, left, bottom, right) in areas {
            let text = rows[top as usize].split(',').nth(left.into()).unwrap();
            sheet.merge_range(top, left, bottom, right, text, &Format::new()).unwrap();
        }
    })
}

#[track_caller]
fn note<'a>(summary: &'a Summary, code: &str) -> (Level, &'a str) {
    let note = summary.notes.iter().find(|note| note.code == code).unwrap();
    (note.level, crate::scratch::statement(note))
}

#[test]
fn hidden_sheets_and_sheets_with_no_table_are_skipped_and_named() {
    let cover = &["School,Hillside", "Year,2026", "Out of,100"][..];
    let key = &["id,The candidate's number", "score,Both papers together"][..];
    let scratch = book(&[("Cover", cover), ("Key", key), (".old", FORM_B), ("A", FORM_A)], |_| {});
    let summary = scratch.split("in.xlsx --strict");
    assert_eq!((summary.inputs[0].sheet.as_deref(), summary.rows.placed), (Some("A"), 3));
    let expected = r#"3 sheets not read: in.xlsx, sheet "Cover" (no table); in.xlsx, sheet "Key" (no table); in.xlsx, sheet ".old" (hidden)"#;
    assert_eq!(note(&summary, "skipped_sheet"), (Level::Info, expected));
    assert_eq!(line(&scratch.split("in.xlsx --sheet .old")).0, "80");
}

#[test]
fn an_unread_sheet_that_may_hold_a_student_is_a_warning() {
    let summary = book(&[("A", FORM_A), ("Late", &["a4,Gus,95"])], |_| {}).split("in.xlsx");
    let (level, message) = note(&summary, "passed_over");
    assert!(level == Level::Warning && message.contains(r#"sheet "Late""#), "{message}");
}

#[test]
fn several_sheets_are_one_cohort_only_when_asked() {
    let absent = &["id,name,score", "c1,Hal,absent"][..];
    let scratch = book(&[("A", FORM_A), ("B", FORM_B), ("C", absent), (".old", FORM_A), ("Notes", &["Sent"])], |_| {});
    let (exit, error) = scratch.refusal("in.xlsx");
    assert_eq!((exit, &error["message"]), (2, &r#"in.xlsx: several sheets hold a table: "A", "B", "C""#.into()));
    assert!(error["hint"].as_str().unwrap().contains("--all-sheets"));

    let all = scratch.split("in.xlsx --all-sheets");
    assert_eq!((all.inputs.len(), all.rows.placed, all.rows.unplaced), (3, 6, 1));
    scratch.split("in.xlsx --sheet b --sheet A -o out.csv");
    assert_eq!(scratch.column("out.csv", "name"), ["Di", "Ed", "Flo", "Ada", "Bo", "Cy"]);
    for wrong in ["--sheet A --sheet a", "--sheet D"] {
        assert_eq!(scratch.refusal(&format!("in.xlsx {wrong}")).1["code"], "bad_sheet");
    }
}

#[test]
fn errors_name_the_sheet() {
    for (rows, option, expected) in [
        (&["id,name,score", "b1,Di,8O", "b2,Ed,5"][..], "", r#"in.xlsx, sheet "B", row 2, column "score": "#),
        (&["id,score", "b1,8"], "", r#"in.xlsx, sheet "B": it lacks the column "name" of in.xlsx, sheet "A""#),
        (&["", "id,name,score", "b1,Di,8"], "--header-row 1", r#"in.xlsx, sheet "B": there is no header on line 1"#),
    ] {
        let (_, error) = book(&[("A", FORM_A), ("B", rows)], |_| {}).refusal(&format!("in.xlsx --all-sheets {option}"));
        assert!(error["message"].as_str().unwrap().starts_with(expected), "{error}");
    }
}

#[test]
fn a_hidden_row_is_a_warning_if_it_may_be_a_student() {
    let hiding = |rows: &[u32]| {
        book(&[("B", FORM_B)], |sheet| rows.iter().for_each(|&row| _ = sheet.set_row_hidden(row).unwrap()))
    };
    let expected = r#"1 hidden row read like any other: in.xlsx, sheet "B", row 4"#;
    assert_eq!(note(&hiding(&[3]).split("in.xlsx"), "hidden_rows"), (Level::Warning, expected));
    assert!(!codes(&hiding(&[0, 9]).split("in.xlsx")).contains(&"hidden_rows"));
}

#[test]
fn a_dummy_result_is_a_bad_row_and_a_true_zero_is_not() {
    let with_results = |results: [&str; 2]| {
        book(&[("A", &["id,paper,total", "a,9,9", "b,0", "c,7"])], |sheet| {
            for (row, result) in (2..).zip(results) {
                sheet.write(row, 2, Formula::new(format!("B{}", row + 1)).set_result(result)).unwrap();
            }
        })
    };
    let (_, error) = with_results(["0", "0"]).refusal("in.xlsx");
    assert_eq!((error["line"].as_u64(), error["value"].as_str()), (Some(3), Some("=B3")));
    assert_eq!(with_results(["0", "7"]).split("in.xlsx").rows.placed, 3);
}

#[test]
fn an_xls_file_shows_its_hidden_parts_and_dummy_results_too() {
    let scratch = Scratch::new();
    scratch.put("in.xls", std::fs::read(project("tests/fixtures/xlwt.xls")).unwrap());
    let (_, error) = scratch.refusal("in.xls");
    assert_eq!((error["line"].as_u64(), error["value"].as_str()), (Some(4), Some("=B4")));
    let summary = scratch.split("in.xls --score paper");
    assert!(note(&summary, "hidden_rows").1.ends_with(r#"sheet "marks", row 5"#));
    assert!(note(&summary, "skipped_sheet").1.ends_with(r#"sheet "old" (hidden)"#));
}

#[test]
fn a_merged_mark_reaches_every_student_that_it_covers() {
    for header in ["id,name,score", "Ticket,Pupil,score"] {
        let scratch = merged(&[header, "t1,Ada,90", "t2,Bo", "t3,Cy,70", "t4,Di,60"], &[(1, 2, 2, 2)]);
        assert_eq!(line(&scratch.split("in.xlsx")), ("90".into(), vec![2, 2]), "{header}");
    }
}

#[test]
fn a_student_drawn_over_two_rows_counts_once() {
    for header in ["id,paper,score", "Pupil,paper,score"] {
        let rows = [header, "Ada,oral,90", ",written", "Bo,oral,70", ",written"];
        let scratch = merged(&rows, &[(1, 0, 2, 0), (1, 2, 2, 2), (3, 0, 4, 0), (3, 2, 4, 2)]);
        assert_eq!(scratch.split("in.xlsx").rows.placed, 2, "{header}");
    }
}

#[test]
fn a_merged_header_of_two_rows_is_joined_only_where_one_row_does_not_serve() {
    let rows = ["id,papers,,score", ",oral,written", "a,9,50,59", "b,5,70,75"];
    let scratch = merged(&rows, &[(0, 0, 1, 0), (0, 1, 0, 2), (0, 3, 1, 3)]);
    assert_eq!(line(&scratch.split("in.xlsx --score papers/oral -o two.csv")).0, "9");
    assert!(scratch.text("two.csv").starts_with("\u{feff}id,papers/oral,papers/written,score,"));
    assert_eq!(line(&scratch.split("in.xlsx -o one.csv")).0, "75");
    assert!(scratch.text("one.csv").starts_with("\u{feff}id,papers,,score,"));
}

#[test]
fn the_row_above_the_header_is_joined_to_it_where_labels_repeat() {
    let rows = [",autumn,,spring", "id,oral,written,oral,written", "a,9,50,1,40", "b,5,70,2,30"];
    let scratch = merged(&rows, &[(0, 1, 0, 2), (0, 3, 0, 4)]);
    assert_eq!(line(&scratch.split("in.xlsx --score spring/written")).0, "40");
    assert_eq!(scratch.split("in.xlsx --score @5").inputs[0].header_row, Some(2));
}

#[test]
fn each_joined_workbook_may_have_a_header_of_two_rows() {
    let rows = ["ticket,sum", ",mark,place", "1,300,3", "2,320,2", "3,340,1"];
    let scratch = merged(&rows, &[(0, 0, 1, 0), (0, 1, 0, 2)]);
    scratch.put("final.xlsx", scratch.bytes("in.xlsx"));
    scratch.put("roll.csv", "ticket,name\n1,Ada\n2,Bo\n3,Cy\n");
    let options = "--id ticket --join in.xlsx --join final.xlsx --score in/sum/mark --score final/sum/mark";
    assert_eq!(line(&scratch.split(&format!("roll.csv {options}"))).0, "680");
}
