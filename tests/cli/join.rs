//! Columns from other files, by student ID.

use calamine::{Data, Reader, Xlsx};
use cutline::polars::df;
use cutline::{Options, Summary};
use rust_xlsxwriter::{Format, Workbook};

use crate::parquet_files::{read, write};
use crate::scratch::{Scratch, codes};

const ROLL: &str = "id,name\n01,Aoi\n02,Wei\n03,Linh\n04,Ana\n";
const MARKS: &str = "id,score\n04,60\n01,90\n02,40\n03,70\n";

/// With the roll as `in.csv`.
fn roll_with(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(ROLL);
    files.iter().for_each(|(name, content)| scratch.put(name, content));
    scratch
}

/// Sheets by name, whose rows are parted by spaces here. What reads as a number is stored as one.
fn workbook(sheets: &[(&str, &str)]) -> Workbook {
    let mut book = Workbook::new();
    for (name, rows) in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        for (row, cells) in (0..).zip(rows.split(' ')) {
            for (column, text) in (0..).zip(cells.split(',')) {
                match text.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number).unwrap(),
                    Err(_) => sheet.write(row, column, text).unwrap(),
                };
            }
        }
    }
    book
}

#[track_caller]
fn note<'a>(summary: &'a Summary, code: &str) -> &'a str {
    crate::scratch::statement(summary.notes.iter().find(|note| note.code == code).unwrap())
}

#[track_caller]
fn assert_refused(scratch: &Scratch, arguments: &str, code: &str, start: &str) {
    let (_, error) = scratch.refusal(arguments);
    assert!(error["code"] == code && error["message"].as_str().unwrap().starts_with(start), "{error}");
}

#[test]
fn a_workbook_with_a_sheet_for_each_form_and_footers() {
    let scratch =
        Scratch::with("id,name\n04001,Aoi\n04002,Wei\n04003,Linh\n04004,Ana\n04005,Tom\n04006,Kai\n04007,Bo\n");
    let forms = [
        ("7A", "Maths SID,name,maths 4002,Wei,40 4001,Aoi,90 4003,Linh,70 最高,,90 Average,,66.67"),
        ("7B", "name,SID,maths Ana,4004,60 Tom,4005,abs Kai,4006,21 ,Average,40.5"),
    ];
    workbook(&forms).save(scratch.path("maths.xlsx")).unwrap();
    let summary = scratch.split("in.csv --join maths.xlsx --score maths -o out.csv --strict");
    assert_eq!(scratch.column("out.csv", "maths"), ["90", "40", "70", "60", "abs", "21", ""]);
    assert_eq!(scratch.column("out.csv", "maths/name")[3], "Ana");
    assert_eq!(codes(&summary), ["absent", "lost_zeros", "not_student"]);
    assert!(
        note(&summary, "not_student").starts_with("3 rows set aside as not a student: maths.xlsx, sheet \"7A\", row 6")
    );
    assert_eq!((summary.inputs.len(), summary.joined.len(), summary.rows.not_students), (1, 2, 0));
    assert!(!scratch.ok("cutline split out.csv --score maths --json").contains("joined"));
}

#[test]
fn the_options_about_reading_are_the_cohort_s() {
    let scratch = roll_with(&[("marks.csv", MARKS)]);
    scratch.put("in.csv", "x|Aoi|01\nx|Wei|02\nx|Linh|03\nx|Ana|04\n");
    let summary = scratch.split("in.csv --delimiter '|' --header-row 0 --rows 1-3 --id @3 --join marks.csv -o out.csv");
    assert_eq!(
        scratch.text("out.csv"),
        "x|Aoi|01|90|special\nx|Wei|02|40|regular\nx|Linh|03|70|regular\nx|Ana|04|60|\n"
    );
    assert_eq!(summary.joined[0].delimiter, Some(','));
}

#[test]
fn each_part_has_its_own_decimal_mark_and_the_output_one() {
    let scratch =
        roll_with(&[("art/a.csv", "id;art\n01;1,200\n02;0,5\n"), ("art/b.csv", "id,art\n03,1.100\n04,0.25\n")]);
    scratch.split("in.csv --join art --score art --weights 2 -o out.csv");
    assert_eq!(scratch.column("out.csv", "art"), ["1.200", "0.5", "1.100", "0.25"]);
    assert_eq!(scratch.column("out.csv", "placement_score"), ["2.4", "1", "2.2", "0.5"]);

    scratch.put("in.csv", "id;\"name\"\r\n03;\"Linh\"\r\n02;Wei\r\n");
    scratch.split("in.csv --join art/b.csv --join art/a.csv --score b/art --score a/art --partial-totals -o out.csv");
    assert_eq!(
        scratch.text("out.csv"),
        "id;\"name\";b/art;a/art;placement_score;placement_class\r\n03;\"Linh\";1,100;;1,1;special\r\n02;Wei;;0,5;0,5;regular\r\n"
    );

    scratch.put("open.csv", "id;art\n02;7\n03;1,200\n");
    assert_refused(&scratch, "in.csv --join open.csv --score art", "ambiguous_decimal", "open.csv, line 3");
    scratch.split("in.csv --join open.csv --score art --decimal comma");
}

#[test]
fn a_name_that_two_files_have_is_neither_s() {
    let scratch = roll_with(&[("maths.csv", MARKS), ("art.csv", MARKS), ("old/art.csv", MARKS)]);
    assert_refused(&scratch, "in.csv --join maths.csv --join art.csv", "ambiguous_column", "in.csv");
    assert_refused(&scratch, "in.csv --join art.csv --join old/art.csv", "column_clash", "old/art.csv");
    assert_eq!(scratch.split("in.csv --join art.csv").key.score[0].column, "score");
}

#[test]
fn joined_columns_serve_in_every_role() {
    let scratch = Scratch::with("id,score\n1,9\n2,9\n3,5\n4,4\n");
    scratch.put("more.csv", "id,room,born\n4,B,1\n3,B,1\n2,A,1\n1,A,2\n");
    scratch.split(
        "in.csv --join more.csv --by room --tie-break born:asc --rosters r --roster-column born --roster-column id",
    );
    assert_eq!(
        [scratch.text("r/A/special.csv"), scratch.text("r/B/special.csv")],
        ["born,id\n1,2\n", "born,id\n1,3\n"]
    );
}

#[test]
fn conditions_dates_names_and_sections_from_a_rule_file() {
    let scratch = Scratch::with("id,score\n1,9\n2,9\n3,9\n4,9\n5,4\n6,3\n");
    let rows =
        "1;Aoi;F;13.01.2012;1,200;yes 2;Wei;M;02.03.2012;7,5;yes 3;Linh;F;01.04.2012;8;yes 4;Ana;F;01.01.2011;9;no";
    scratch.put(
        "rule/more.csv",
        format!("id;name;sex;born;oral;stays {rows} 5;Tom;M;;9;yes 6;Kai;M;;9;yes ").replace(' ', "\n"),
    );
    scratch.put(
        "rule/rule.toml",
        "join = ['more.csv']\nwhere = 'stays=yes'\nrequire = 'oral>=5'\ntie_break = 'born:asc'\n",
    );
    scratch.split("in.csv --config rule/rule.toml --sizes 1 --name name --sections regular=2 --balance sex -o out.csv --lists l.html");
    assert_eq!(
        scratch.column("out.csv", "placement_class"),
        ["regular", "special", "regular", "", "regular", "regular"]
    );
    assert_eq!(scratch.column("out.csv", "born")[0], "13.01.2012");
    let sections = scratch.column("out.csv", "placement_section");
    assert!(sections[0] != sections[2] && sections[4] != sections[5], "{sections:?}");
    assert!(scratch.text("l.html").contains("Linh"));
}

#[test]
fn an_id_of_two_columns() {
    let scratch = Scratch::with("school,id\nN,01\nS,01\nS,02\n");
    scratch.put("marks.csv", "student no,School,score\n1,S,5\n01,N,9\n2,N,7\n");
    let summary = scratch.split("in.csv --id school --id id --join marks.csv -o out.csv");
    assert_eq!(scratch.column("out.csv", "score"), ["9", "5", ""]);
    assert!(note(&summary, "unmatched_id").ends_with("marks.csv, line 4 (\"N/2\")"));
}

#[test]
fn what_is_wrong_in_a_joined_file_is_told_by_its_own_line() {
    let scratch = roll_with(&[]);
    for (rows, code, start) in [
        ("02,9\n01,9O", "not_a_number", "marks.csv, line 3, column \"score\""),
        ("02,9\n01,101", "out_of_range", "marks.csv, line 3"),
        ("02,9%\n01,9", "mixed_forms", "marks.csv, line 2"),
        (
            "01,9\n02,8\n01,7",
            "duplicate_id",
            "marks.csv, line 4, column \"id\": the ID \"01\" repeats; it first came at marks.csv, line 2",
        ),
        ("01,9\n,8\n02,7", "missing_id", "marks.csv, line 3"),
        ("01,9\n02,8,5\n03,7", "field_count", "marks.csv, line 3"),
        ("a1,9\na2,8", "no_match", "marks.csv"),
    ] {
        scratch.put("marks.csv", format!("id,score\n{rows}\n"));
        assert_refused(&scratch, "in.csv --join marks.csv --range 0..100 --duplicates last", code, start);
    }
    scratch.put("marks.csv", "id,score\n01,9\n02,8\n03,7\n04,3\nBest,9\n");
    assert!(note(&scratch.split("in.csv --join marks.csv"), "unmatched_id").ends_with("marks.csv, line 6 (\"Best\")"));
    scratch.put("marks.csv", "pupil,score\n01,9\n");
    assert_refused(&scratch, "in.csv --join marks.csv", "missing_column", "marks.csv");
    assert_refused(&scratch, "marks.csv --join in.csv", "missing_column", "marks.csv");
}

#[test]
fn rejects_and_notes_name_the_joined_line() {
    let scratch = roll_with(&[("marks.csv", "id,score,says\n04,6O,\n03,7.0000000001,\n02,5,=1+1\n01,4,\n")]);
    let summary = scratch.split("in.csv --join marks.csv --rejects bad.csv -o out.csv");
    assert!(scratch.text("bad.csv").ends_with("marks.csv,2,\"column score: \"\"6O\"\" is not a number\",\"04,6O,\"\n"));
    for (code, line) in [("rejected", 2), ("rounded", 3), ("formula", 4)] {
        assert!(note(&summary, code).contains(&format!("marks.csv, line {line}")), "{code}");
    }
}

#[test]
fn the_cohort_is_judged_by_its_own_columns() {
    let scratch = Scratch::with("id,name,oral\nT1,Ada,63\nT2,Bo,91\nT3,Cy,49\nT4,Di,84\nguest,Ed,50\nSuma,,337\n");
    scratch.put("marks.csv", "id,ticket,room,written\nT1,X1,A,5\nT2,X2,A,6\nT3,X3,A,7\nT4,X4,A,8\n");
    let summary = scratch.split("in.csv --join marks.csv --score written --score oral --partial-totals");
    assert_eq!((summary.rows.placed, summary.rows.not_students), (5, 1));

    let scratch = roll_with(&[("marks.csv", MARKS)]);
    scratch.put("in.csv", ROLL.replace("03,", "id,name\n03,") + "Total,4\n");
    let rows = scratch.split("in.csv --join marks.csv --strict").rows;
    assert_eq!((rows.placed, rows.unplaced, rows.not_students), (4, 0, 2));
}

#[test]
fn types_reach_parquet_and_workbooks() {
    let scratch = Scratch::new();
    write(&scratch, "in.parquet", df!("id" => [1, 2, 3]).unwrap(), 2);
    let mut book = workbook(&[("Sheet1", "id,age,height,room 2,12,1.5,A 1,11,2,")]);
    book.worksheet_from_index(0).unwrap().merge_range(1, 3, 2, 3, "A", &Format::new()).unwrap();
    book.save(scratch.path("more.xlsx")).unwrap();
    scratch.put("marks.csv", "id;score;phone\n1;9,5;007\n2;5;008\n");
    scratch.split("in.parquet --join more.xlsx --join marks.csv -o out.parquet");
    let expected = df!(
        "id" => [1, 2, 3],
        "age" => [Some(11_i64), Some(12), None],
        "height" => [Some(2.0), Some(1.5), None],
        "room" => [Some("A"), Some("A"), None],
        "score" => [Some(9.5), Some(5.0), None],
        "phone" => [Some("007"), Some("008"), None],
        "placement_class" => ["special", "regular", "unplaced"],
    );
    assert_eq!(read(&scratch, "out.parquet"), expected.unwrap());

    scratch.split("more.xlsx --join marks.csv -o out.xlsx");
    let mut book: Xlsx<_> = calamine::open_workbook(scratch.path("out.xlsx")).unwrap();
    let sheet = book.worksheet_range_at(0).unwrap().unwrap();
    assert_eq!(sheet.rows().nth(2).unwrap()[4..6], [Data::Float(9.5), Data::String("007".into())]);
}

#[test]
fn a_late_byte_changes_an_encoding_and_a_pipe_is_read_once() {
    let scratch = Scratch::new();
    let rows = |text: &str| String::from_iter((1..30_000).map(|id| format!("{id},{text}\n")));
    scratch.put("in.csv", [b"id,name\n", rows("a name that is long enough").as_bytes(), b"0,Ren\xe9e\n"].concat());
    scratch.put(
        "marks.csv",
        [b"id,score,town\n", rows("1,a town that is long enough").as_bytes(), b"0,2,Besan\xe7on\n"].concat(),
    );
    scratch.ok("cat marks.csv | cutline split in.csv --join - -o out.csv --output-encoding utf-8");
    assert!(scratch.text("out.csv").ends_with("0,Renée,2,Besançon,special\n"));
}

#[test]
fn joined_files_are_never_replaced() {
    let scratch = roll_with(&[("marks/a.csv", MARKS)]);
    assert_refused(&scratch, "in.csv --join marks/a.csv -o marks/a.csv", "bad_output", "marks/a.csv");
    assert_refused(&scratch, "in.csv --join marks -o marks/new.csv", "bad_output", "marks/new.csv");
    assert_eq!(scratch.text("marks/a.csv"), MARKS);
}

#[test]
fn too_large_a_file_is_refused_unread() {
    let scratch = roll_with(&[("marks.csv", &format!("id,score\n{}", "01,9\n".repeat(100_000)))]);
    std::fs::File::options().write(true).open(scratch.path("marks.csv")).unwrap().set_len(513 << 20).unwrap();
    assert_refused(
        &scratch,
        "in.csv --join marks.csv",
        "past_limit",
        "marks.csv: joined, kept and pivoted tables are held",
    );
}

#[test]
fn a_long_joined_row_may_belong_to_many_students() {
    let (scratch, remark) = (Scratch::new(), "x".repeat(100_000));
    scratch.put(
        "roll.csv",
        (0..200).fold("id,school\n".to_owned(), |rows, school| rows + &format!("S1,K{school}\nS2,K{school}\n")),
    );
    scratch.put("marks.csv", format!("id,score,remark\nS2,4,\nS1,9,{remark}\n"));
    scratch.split("roll.csv --join marks.csv --by school -o out.csv");
    assert_eq!(scratch.column("out.csv", "placement_class"), ["special", "regular"].repeat(200));
    assert!(scratch.column("out.csv", "remark") == [&*remark, ""].repeat(200));
}

#[test]
fn a_batch_joins_and_a_frame_refuses() {
    let scratch = roll_with(&[("marks.csv", MARKS), ("7/a.csv", "id\n01\n02\n"), ("7/b.csv", "id\n04\n03\n")]);
    scratch.ok("cutline batch 7 --join marks.csv --output-dir out");
    assert_eq!(scratch.text("out/b/annotated.csv"), "id,score,placement_class\n04,60,regular\n03,70,special\n");
    assert_eq!(scratch.run("cutline batch 7 --join - --output-dir out <marks.csv").status.code(), Some(2));

    let (frame, options) = (df!("id" => ["01"]).unwrap(), Options::new().join(scratch.path("marks.csv")));
    assert_eq!(cutline::assign(&frame, &options).unwrap_err().code(), "bad_option");
    let schema = cutline::frame::Frame { rows: 0, columns: Vec::new() };
    assert_eq!(cutline::spark::choose_key(&schema, &options).unwrap_err().code(), "bad_option");
}

#[test]
fn names_that_slipped_by_a_row() {
    let roll = "01,Aoi Sato\n02,José Díaz\n03,山田 太郎\n04,Ana Maria Silva\n05,Ana Silva\n";
    let respelled = "01,\"SATO, AOI\",5\n02,Jose Diaz,6\n03,山田太郎,7\n04,Ana Silva,8\n05,Anna Sylva,9\n";
    let slipped = "01,Aoi Sato,5\n02,山田太郎,7\n03,Diaz Jose,6\n04,A. Silva,8\n05,Ana Silva,9\n";
    for (ours, theirs, options) in [("name", "Student Name", ""), ("kind", "Kind", ""), ("kind", "name", "--name kind")]
    {
        let scratch = Scratch::with(format!("id,{ours}\n{roll}"));
        scratch.put("marks.csv", format!("id,{theirs},score\n{respelled}"));
        scratch.split(&format!("in.csv --join marks.csv --strict {options}"));
        scratch.put("marks.csv", format!("id,{theirs},score\n{slipped}"));
        let summary = scratch.split(&format!("in.csv --join marks.csv {options}"));
        assert!(note(&summary, "wrong_name").starts_with("2 rows"), "{theirs}");
        assert!(
            note(&summary, "wrong_name").contains("marks.csv, line 3 (\"02\") has \"山田太郎\", the name of \"03\"")
        );
    }
}

#[test]
fn a_name_in_two_columns_is_compared_whole_and_a_teacher_s_not_at_all() {
    let scratch = Scratch::with("id,teacher,first name,surname\n1,Ng,Sam,Ash\n2,Ng,Samuel,Elm\n3,Roy,Bo,Fir\n");
    scratch.put("marks.csv", "id,teacher,name,score\n1,Roy,Ash Sam,5\n2,Roy,Sam Elm,6\n3,Ng,Bo Fir,7\n");
    scratch.split("in.csv --join marks.csv --strict");
    scratch.put("marks.csv", "id,teacher,score\n1,Roy,5\n2,Roy,6\n3,Ng,7\n");
    scratch.split("in.csv --join marks.csv --strict");
    scratch.put("marks.csv", "id,name,score\n1,Fir Bo,5\n2,Samuel Elm,6\n3,,7\n");
    assert!(note(&scratch.split("in.csv --join marks.csv"), "wrong_name").starts_with("1 row "));
}

#[test]
fn an_id_column_of_another_name_is_found_by_its_values() {
    let scratch = Scratch::with("student id\n0701\n0702\n0703\n");
    for header in ["no,ticket,score", "id,ticket,score"] {
        scratch.put("marks.csv", format!("{header}\n1,703,30\n2,701,10\n3,702,20\n"));
        scratch.split("in.csv --join marks.csv --strict -o out.csv");
        assert_eq!(scratch.column("out.csv", "score"), ["10", "20", "30"]);
    }
    scratch.put("marks.csv", "ticket,partner,score\n703,701,30\n701,702,10\n702,703,20\n");
    assert_refused(&scratch, "in.csv --join marks.csv", "ambiguous_column", "marks.csv");

    // Small numbers may be ranks or marks.
    scratch.put("in.csv", "id\n1\n2\n3\n4\n");
    scratch.put("marks.csv", "rank,oral,score\n1,4,30\n2,2,20\n3,3,10\n");
    assert_refused(&scratch, "in.csv --join marks.csv", "missing_column", "marks.csv");
}

#[test]
fn sheets_may_differ_in_the_columns_that_are_not_used() {
    let scratch = roll_with(&[]);
    let forms = [("7A", "id,maths,oral 1,50,5 2,60,6"), ("7B", ",remarks,maths,id ,ok,70,3 ,,40,4")];
    workbook(&forms).save(scratch.path("maths.xlsx")).unwrap();
    scratch.split("in.csv --join maths.xlsx --score maths --strict -o out.csv");
    assert_eq!(
        scratch.text("out.csv"),
        "id,name,maths,oral,remarks,placement_class\n01,Aoi,50,5,,regular\n02,Wei,60,6,,special\n03,Linh,70,,ok,special\n04,Ana,40,,,regular\n"
    );
    for (options, sheet) in [("--tie-break oral", "7B"), ("--where remarks!=left", "7A")] {
        let start = format!("maths.xlsx, sheet \"{sheet}\": it lacks the column");
        assert_refused(&scratch, &format!("in.csv --join maths.xlsx --score maths {options}"), "parts_differ", &start);
    }
}

#[test]
fn every_joined_file_may_have_a_header_of_two_rows() {
    let scratch = Scratch::with("ticket\n11\n12\n13\n");
    let mut book = workbook(&[("Sheet1", "ticket,sum, ,mark,place 11,30,3 12,40,2 13,50,1")]);
    let sheet = book.worksheet_from_index(0).unwrap();
    sheet.merge_range(0, 0, 1, 0, "ticket", &Format::new()).unwrap();
    sheet.merge_range(0, 1, 0, 2, "sum", &Format::new()).unwrap();
    book.save(scratch.path("mid.xlsx")).unwrap();
    scratch.put("final.csv", "ticket,sum,\n,mark,place\n11,3,3\n12,4,2\n13,5,1\n");
    scratch.put("third.csv", ",oral,\nticket,mark,place\n11,100,3\n12,200,2\n13,300,1\n");
    let joins = "--join mid.xlsx --join final.csv --join third.csv";
    scratch.split(&format!(
        "in.csv --id ticket {joins} --score mid/sum/mark --score final/sum/mark --score oral/mark -o out.csv"
    ));
    assert_eq!(scratch.column("out.csv", "placement_score"), ["133", "244", "355"]);
}
