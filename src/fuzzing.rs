//! What the fuzz targets run. Each panics on a finding.

use std::io::{Cursor, Write};

use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;

use crate::limits::Limits;
use crate::options::{Config, names_files};
use crate::rows::{Cell, dates};
use crate::{Condition, ErrorKind, Options, Result, Split, Summary};

/// The SIMD scanners and the quick cut, against the scalar scanner.
pub fn scanner(bytes: &[u8]) {
    for delimiter in [b',', b'\t'] {
        crate::input::csv::tests::check_scanners(bytes, delimiter);
    }
}

/// The fast number parser against the full one, and a formatted score against itself.
pub fn number(bytes: &[u8]) {
    crate::rows::number::check_parsers(bytes);
    if let Ok(number) = crate::rows::number::parse_text(bytes, crate::DecimalMark::Point) {
        assert_eq!(number.value.score.to_string().parse().ok(), Some(number.value.score));
    }
}

/// Detection and all that follows it: any bytes give a result or an error, and the same one at any block size.
pub fn detection(bytes: &[u8]) {
    // Damaged binary formats panic inside other crates, where that is caught; a fuzzer aborts first.
    if [&b"PAR1"[..], b"PK", b"\xd0\xcf", b"\x1f\x8b", b"\x28\xb5"].iter().any(|magic| bytes.starts_with(magic)) {
        return;
    }
    let [whole, cut] = [Limits::default().block, 7].map(|block| {
        let summary = split(bytes, Options { limits: Limits { block, ..Limits::default() }, ..Options::new() }).ok()?;
        Some((summary.groups, summary.rows))
    });
    assert_eq!(whole, cut);
}

/// A condition reads back as it is shown, and as a filter or a requirement it loses no row.
pub fn condition(bytes: &[u8]) {
    let Ok(condition) = String::from_utf8_lossy(bytes).parse::<Condition>() else { return };
    assert_eq!(condition.to_string().parse().ok(), Some(condition.clone()));
    let table = b"id,score,a,b\n1,50,x,2012-02-14\n2,60,,2013-01-01\n3,,7,\n4,70.5,X,2012-02-13\n";
    for options in [Options::new().filter(condition.clone()), Options::new().require(condition)] {
        if let Ok(summary) = split(table, options) {
            assert_eq!(all_rows(&summary), 4);
        }
    }
}

/// A date reads back as it is shown.
pub fn date(bytes: &[u8]) {
    let read = |text: &[u8]| dates::parse(Cell::Text(text), None).map(|(date, _)| date);
    if let Some(date) = read(bytes) {
        assert_eq!(read(crate::engine::date::show(date).as_bytes()), Some(date));
    }
}

/// Finding the table among odd rows: each row is counted once, and the students in its body are placed.
pub fn table(bytes: &[u8]) {
    const STUDENTS: u64 = 12;
    const WORDS: [&str; 12] =
        ["", "", "", "Total", "Max", "score", "Pupil", "最高分", "T99", "abs", "61.25", "2026-03-02"];
    let Some((&above, cells)) = bytes.split_first() else { return };
    let cell = |&byte: &u8| byte.checked_sub(128).map_or(byte.to_string(), |n| WORDS[n as usize % WORDS.len()].into());
    let mut rows: Vec<_> = cells.chunks_exact(3).map(|row| Vec::from_iter(row.iter().map(cell)).join(",")).collect();
    let above = usize::from(above).min(rows.len());
    let students = (0..STUDENTS).map(|index| format!("T{},Pupil {index},{}", 10 + index, 40 + index * 17 % 53));
    rows.splice(above..above, ["Ticket,Pupil,score".to_owned()].into_iter().chain(students));

    let Ok(summary) = split(rows.join("\n").as_bytes(), Options::new()) else { return };
    let header = summary.inputs[0].header_row.unwrap() as usize;
    assert_eq!(all_rows(&summary), rows[header..].iter().filter(|row| *row != ",,").count() as u64);
    let is_warned = summary.notes.iter().any(|note| note.level == crate::summary::Level::Warning);
    assert!(summary.rows.placed >= STUDENTS || is_warned || header != above + 1);
}

/// A rule file, and after a zero byte a file of messages: they give letters or an error, and lose no row.
pub fn rule(bytes: &[u8]) {
    let mut files = bytes.splitn(2, |&byte| byte == 0).map(file_of);
    let Some(Ok(mut config)) = files.next().map(|file| Config::read(file.path())) else { return };
    // A rule file reads and writes wherever it says, so its paths are left out.
    config.options.retain(|key, _| !names_files(key));
    let is_whole = ["pivot", "count", "header_row"].iter().all(|&key| !config.options.contains_key(key));
    let options: Options = serde_json::from_value(config.options.into()).unwrap();
    let messages = files.next();
    let options = messages.iter().fold(options, |options, file| options.lang(file.path()));

    let table = file_of(b"id,name,score,art,wish\n1,Ann,50,A,special\n2,Bo,60,7,\n3,Cy,,B,regular\n4,Di,60,A,\n");
    let folder = tempfile::tempdir().unwrap();
    let job = Split::new([table.path()]).options(options.threads(1)).letters(folder.path().join("letters.html"));
    if let Ok(summary) = job.run() {
        assert!(all_rows(&summary) == 4 || !is_whole);
    }
}

/// A byte that chooses the format, and then an xlsx sheet, the content of an ods file, or the records of an xls file.
pub fn workbook(bytes: &[u8]) {
    let Some((format, content)) = bytes.split_first() else { return };
    let result = |file: Vec<u8>| split(&file, Options::new()).ok().map(|summary| (summary.groups, summary.rows));
    match format {
        b'x' => {
            let sheet = String::from_utf8_lossy(content);
            // With a second space, no cell is plain enough to bypass the XML parser.
            assert_eq!(result(xlsx(&sheet)), result(xlsx(&sheet.replace("<c r", "<c  r"))));
        }
        b'o' => {
            result(zipped(&[
                ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
                ("content.xml", content),
            ]));
        }
        _ => {
            let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
            file.create_stream("Workbook").unwrap().write_all(content).unwrap();
            result(file.into_inner().into_inner());
        }
    }
}

fn xlsx(sheet: &str) -> Vec<u8> {
    zipped(&[
        ("xl/workbook.xml", br#"<workbook><sheet name="A" id="1"/></workbook>"#),
        ("xl/_rels/workbook.xml.rels", br#"<Relationship Id="1" Type="worksheet" Target="sheet.xml"/>"#),
        ("xl/sharedStrings.xml", b"<sst><si><t>id</t></si><si><t>score</t></si></sst>"),
        ("xl/styles.xml", br#"<cellXfs><xf/><xf numFmtId="9"/><xf numFmtId="14"/></cellXfs>"#),
        ("xl/sheet.xml", sheet.as_bytes()),
    ])
}

fn zipped(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, content) in parts {
        archive
            .start_file(name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored))
            .unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn file_of(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

fn all_rows(Summary { rows, .. }: &Summary) -> u64 {
    rows.placed + rows.unplaced + rows.not_students + rows.rejected + rows.filtered
}

/// Runs the job on a file of these bytes, with bad rows set aside.
fn split(bytes: &[u8], options: Options) -> Result<Summary> {
    let input = file_of(bytes);
    let result = Split::new([input.path()]).options(options.threads(1)).output("/dev/null").rejects("/dev/null").run();
    result.inspect_err(|error| assert_ne!(error.kind(), ErrorKind::Io, "{error}"))
}
