//! ods, web pages, columns parted by spaces, and the formats that are refused. All data is made up.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;

use crate::scratch::{Scratch, codes, line, project};

pub fn zipped<N: AsRef<str>, C: AsRef<[u8]>>(parts: impl IntoIterator<Item = (N, C)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub const ODS: (&str, &str) = ("mimetype", "application/vnd.oasis.opendocument.spreadsheet");

/// `in.csv`, which is in fact an ods file with a hidden sheet and one that has these rows under `id,score`.
pub fn ods(rows: &[String]) -> Scratch {
    let header = row("", &[&text("id"), &text("score")]);
    let rows = rows.concat();
    let content = format!(
        r#"<office:document-content>
        <style:style style:name="off"><style:table-properties table:display="false"/></style:style>
        <table:table table:name="old" table:style-name="off">{header}{}</table:table>
        <table:table table:name="marks">{header}{rows}</table:table>
        </office:document-content>"#,
        row("", &[&text("z"), &number(1, "")])
    );
    Scratch::with(zipped([ODS, ("content.xml", &content)]))
}

pub fn row(attributes: &str, cells: &[&str]) -> String {
    format!("<table:table-row {attributes}>{}</table:table-row>", cells.concat())
}

pub fn text(text: &str) -> String {
    format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#)
}

pub fn number(value: u32, attributes: &str) -> String {
    format!(r#"<table:table-cell office:value-type="float" office:value="{value}" {attributes}/>"#)
}

#[test]
fn an_ods_file_with_padding_a_merge_and_hidden_parts() {
    let scratch = ods(&[
        row("", &[&text("a&amp;<text:s/>1<office:annotation>late</office:annotation>"), &number(4, "")]),
        row("", &[&text("b"), &number(9, r#"table:number-rows-spanned="2""#)]),
        row("", &[&text("c"), "<table:covered-table-cell/>"]),
        row(r#"table:number-rows-repeated="3""#, &["<table:table-cell/>"]),
        row(r#"table:visibility="collapse""#, &[&text("d"), &number(5, "")]),
        row(
            r#"table:number-rows-repeated="1048000""#,
            &[r#"<table:table-cell table:number-columns-repeated="16384"/>"#],
        ),
    ]);
    let summary = scratch.split("in.csv -o out.csv");
    assert_eq!((line(&summary), summary.inputs[0].format.to_string()), (("9".into(), vec![2, 2]), "ods".into()));
    assert_eq!(scratch.column("out.csv", "id"), ["a& 1", "b", "c", "d"]);
    assert!(summary.notes.iter().any(|note| note.code == "hidden_rows" && note.message.contains("row 8 (")));
    assert!(codes(&summary).contains(&"skipped_sheet"));
}

#[test]
fn an_ods_formula_with_an_error_or_no_result_is_a_bad_row() {
    let failed = r#"<table:table-cell table:formula="of:=1/0" office:value-type="float" office:value="0"
        calcext:value-type="error"><text:p>#DIV/0!</text:p></table:table-cell>"#;
    for (cell, shown) in [(failed, "#DIV/0!"), (r#"<table:table-cell table:formula="of:=[.C3]"/>"#, "=C3")] {
        let scratch = ods(&[row("", &[&text("a"), &number(4, "")]), row("", &[&text("b"), cell])]);
        assert_eq!(scratch.refusal("in.csv").1["value"], shown);
    }
}

#[test]
fn ods_repeats_are_bounded() {
    let wide = number(1, r#"table:number-columns-repeated="16000""#);
    for rows in [
        row(r#"table:number-rows-repeated="1000000""#, &[&wide]),
        row(r#"table:number-rows-repeated="99999999999""#, &[&number(1, "")]),
        row("", &[&wide, &wide]),
        row("", &[&text(r#"<text:s text:c="4000000000"/>"#)]),
    ] {
        assert_eq!(ods(&[rows]).refusal("in.csv").1["code"], "past_limit");
    }
}

#[test]
fn a_workbook_s_main_part_may_have_any_name() {
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(project("tests/fixtures/libreoffice.xlsx")).unwrap()).unwrap();
    let moved = |text: &str| text.replace("xl/", "book/").replace("workbook.xml", "main.xml");
    let parts = (0..archive.len()).map(|index| {
        let mut part = archive.by_index(index).unwrap();
        let mut content = String::new();
        part.read_to_string(&mut content).unwrap();
        (moved(str::from_utf8(part.name_raw()).unwrap()), moved(&content))
    });
    assert_eq!(line(&Scratch::with(zipped(parts)).split("in.csv")), ("89.5".into(), vec![2, 4]));
}

#[test]
fn a_web_page_in_its_declared_encoding() {
    let page = r#"<html><meta charset="gb2312"><script>w("<table><tr><td>1")</script>
        <table><tr><td>成绩单<tr><td><table>
        <tr><th>学号<th>姓名<th>成绩
        <tr><td>001<td><b>甲</b>&nbsp;<td rowspan=2>90
        <tr><td>002<td>乙 &amp;<br>丙
        <tr style="display: none"><td>003<td>丁<td>70
        <tr><td>004<td><td>60</table></table>"#;
    let scratch = Scratch::with(encoding_rs::GBK.encode(page).0);
    let summary = scratch.split("in.csv -o out.csv");
    assert_eq!((line(&summary), summary.inputs[0].encoding.as_deref()), (("90".into(), vec![2, 2]), Some("GBK")));
    assert_eq!(scratch.column("out.csv", "姓名"), ["甲", "乙 & 丙", "丁", ""]);
    assert!(codes(&summary).contains(&"hidden_rows"));
}

#[test]
fn a_footnote_in_a_web_page_is_no_digit_of_the_mark() {
    let scratch = Scratch::with("<table><tr><td>id<td>score<tr><td>a<td>85<sup>1</sup><tr><td>b<td>70</table>");
    assert_eq!(scratch.refusal("in.csv").1["code"], "not_a_number");
}

#[test]
fn web_pages_are_bounded() {
    for page in [
        "<table><td>".repeat(33),
        "<table></table>".repeat(100_001),
        format!("<table>{}", "<td colspan=999>".repeat(17)),
    ] {
        assert_eq!(Scratch::with(page).refusal("in.csv").1["code"], "past_limit");
    }
    let scratch = Scratch::with("<html><table>");
    std::fs::File::options().append(true).open(scratch.path("in.csv")).unwrap().set_len(129 << 20).unwrap();
    assert_eq!(scratch.refusal("in.csv").1["code"], "past_limit");
}

#[test]
fn spaces_part_columns_only_when_asked() {
    for (content, names, cutoff) in [
        ("id name score\na Ada 90\nb  \"Bo Li\"   70\n\n  c Cy 40\n", ["Ada", "Bo Li", "Cy"], "90"),
        (
            "Term 2\r\nid  name    score\r\na   Ada Ng     90\r\nb              70\r\nc   Li, Cy     40\r\n",
            ["Ada Ng", "", "Li, Cy"],
            "90",
        ),
        ("id  name  score\na   Ada    90,5\nb   Bo     70,5\nc   Cy     40,0\n", ["Ada", "Bo", "Cy"], "90.5"),
        (
            "id  name    score\na   Ng, Al     90\nb   Li, Bo     70\nc   Wu, Cy     40\n",
            ["Ng, Al", "Li, Bo", "Wu, Cy"],
            "90",
        ),
        ("score name\n----- ----\n   90 Ada\n   70 Bo\n   40 Cy\n", ["Ada", "Bo", "Cy"], "90"),
    ] {
        let scratch = Scratch::with(content);
        let (exit, error) = scratch.refusal("in.csv");
        assert!(exit == 2 && error["hint"].as_str().unwrap().contains("--delimiter space"), "{content}: {error}");
        assert_eq!(line(&scratch.split("in.csv --delimiter space -o out.csv")).0, cutoff);
        assert_eq!(scratch.column("out.csv", "name"), names);
    }
}

#[test]
fn a_spaced_row_that_lacks_a_cell_is_bad() {
    let (_, error) = Scratch::with("id paper score\na 1 90\n\nb 70\nc 3 40\n").refusal("in.csv --delimiter space");
    assert_eq!(error["line"], 4);
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let mut dbf = vec![3, 126, 3, 2];
    dbf.resize(32, 0);
    dbf.extend(b"SCORE\0\0\0\0\0\0N");
    let mut locked = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    locked.create_stream("EncryptedPackage").unwrap();
    let mut locked_xls = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    locked_xls.create_stream("Workbook").unwrap().write_all(&[0x2f, 0, 2, 0, 1, 0]).unwrap();
    for (content, name) in [
        (b"[\n {\"id\": \"a\", \"score\": 1},\n {\"id\": \"b\", \"score\": NaN}\n]".to_vec(), "JSON"),
        (b"{\"score\": 1}\n{\"score\": 2}\n".to_vec(), "JSON lines"),
        (b"<marks>\n<mark id=\"a\">1</mark>\n</marks>\n".to_vec(), "XML"),
        (
            b"<?xml version=\"1.0\"?><Workbook xmlns=\"urn:schemas-microsoft-com:office:spreadsheet\"/>".to_vec(),
            "XML Spreadsheet",
        ),
        (b"MIME-Version: 1.0\nContent-Type: multipart/related\n\n<html><table>".to_vec(), "MHTML"),
        (b"<html><p>Please sign in".to_vec(), "HTML page with no table"),
        (dbf, "dbf"),
        (zipped([("xl/workbook.bin", "")]), "xlsb"),
        (locked.into_inner().into_inner(), "password"),
        (locked_xls.into_inner().into_inner(), "password"),
        (zipped([ODS, ("META-INF/manifest.xml", "<manifest:encryption-data/>")]), "password"),
    ] {
        let (_, error) = Scratch::with(content).refusal("in.csv");
        assert!(
            error["code"] == "unsupported_format" && error["message"].as_str().unwrap().contains(name),
            "{name}: {error}"
        );
    }
}

#[test]
fn csv_that_starts_like_another_format_is_still_read() {
    for content in ["[2026]\nid,score\na,9\nb,5\n", "<draft>\nid,score\na,9\nb,5\n", "[id],score\na,9\nb,5\n"] {
        assert_eq!(line(&Scratch::with(content).split("in.csv")).0, "9", "{content}");
    }
}

#[test]
fn a_hidden_table_of_a_web_page_gives_no_mark_and_no_student() {
    let scratch = Scratch::with(
        "<table><tr><td>id<td>score<tr><td>a<td>85<tr><td>b<td>70<tr><td>c<td><table hidden><tr><td>99</table></table>\
         <table style='display:none'><tr><td><table><tr><td>id<td>score<tr><td>d<td>60<tr><td>e<td>50</table></table>",
    );
    let summary = scratch.split("in.csv --all-sheets -o out.csv");
    assert_eq!(scratch.column("out.csv", "score"), ["85", "70", ""]);
    assert!(codes(&summary).contains(&"skipped_sheet"));
}
