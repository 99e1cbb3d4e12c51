//! `Split` with readers, a writer and a summary in place of paths.

use std::io::{self, Read, Write};

use cutline::{Options, OutputFormat, Split};

use crate::scratch::{SIX, Scratch, project};

struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("the connection was lost"))
    }
}

impl Write for Broken {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn of_text(text: &str) -> Split {
    Split::from_readers([("upload", text.as_bytes())]).unwrap()
}

#[test]
fn a_reader_and_a_writer_give_what_files_do_in_every_format() {
    let scratch = Scratch::with(std::fs::read(project("data/cohort.csv")).unwrap());
    scratch.ok("gzip -k in.csv");
    let inputs =
        [project("data/cohort.parquet"), project("tests/fixtures/libreoffice.xlsx"), scratch.path("in.csv.gz")];
    for input in inputs {
        let from_reader = Split::from_readers([("upload", std::fs::File::open(&input).unwrap())]).unwrap();
        for format in [OutputFormat::Csv, OutputFormat::Parquet, OutputFormat::Xlsx] {
            let expected = Split::new([&input]).output(scratch.path("out")).output_format(format).run().unwrap();
            let mut table = Vec::new();
            let summary = from_reader.clone().output_format(format).run_to(&mut table).unwrap();
            assert_eq!((&summary.groups, &*summary.inputs[0].path), (&expected.groups, "upload"));
            // A workbook holds the time at which it was written.
            if format == OutputFormat::Xlsx {
                scratch.put("written", table);
                assert_eq!(
                    cutline::Compare::new(scratch.path("out"), scratch.path("written")).run().unwrap().changes,
                    []
                );
            } else {
                assert!(table == scratch.bytes("out"), "{input:?} as {format}");
            }
        }
    }
}

#[test]
fn readers_are_the_parts_of_one_cohort_and_errors_name_them() {
    let parts = |second: &'static str| [("north", "id,score\nS1,9\n".as_bytes()), ("south", second.as_bytes())];
    let mut table = Vec::new();
    Split::from_readers(parts("score,id\n4,S2\n")).unwrap().run_to(&mut table).unwrap();
    assert_eq!(table, b"id,score,placement_class\nS1,9,special\nS2,4,regular\n");

    table.clear();
    let error = Split::from_readers(parts("id,score\nS1,4\n")).unwrap().run_to(&mut table).unwrap_err();
    assert_eq!((error.code(), error.file(), error.line(), table.len()), ("duplicate_id", Some("south"), Some(2), 0));

    let error = Split::from_readers([("upload", SIX.as_bytes().chain(Broken))]).unwrap_err();
    assert_eq!((error.code(), error.file()), ("read_failed", Some("upload")));
}

#[test]
fn a_writer_that_fails_leaves_no_other_output() {
    let scratch = Scratch::new();
    let error = of_text(SIX).summary(scratch.path("summary.json")).run_to(Broken).unwrap_err();
    assert_eq!((error.code(), scratch.listing().len()), ("write_failed", 0));
    assert_eq!(of_text(SIX).output(scratch.path("out.csv")).run_to(Vec::new()).unwrap_err().code(), "bad_output");
}

#[test]
fn a_summary_in_memory_gives_its_lines_and_is_checked() {
    let mut earlier = of_text("id,score\nS1,90\nS2,40\n").run().unwrap();
    let late = of_text("id,score\nS3,95\nS4,92\nS5,89\n");
    let mut table = Vec::new();
    let summary = late.clone().cutoffs_from(&earlier).options(Options::new().id("id")).run_to(&mut table).unwrap();
    assert_eq!(table, b"id,score,placement_class\nS3,95,special\nS4,92,special\nS5,89,regular\n");
    assert_eq!(
        (summary.cutoffs_from.as_deref(), &summary.outputs[..]),
        (Some("an earlier summary"), &["-".to_owned()][..])
    );

    earlier.groups[0].classes.pop();
    assert_eq!(late.cutoffs_from(&earlier).run().unwrap_err().code(), "bad_summary");
}

#[test]
fn no_output_replaces_the_file_that_a_reader_is_named_after() {
    let scratch = Scratch::with(SIX);
    let path = scratch.path("in.csv");
    let job = Split::from_readers([(path.to_string_lossy(), std::fs::File::open(&path).unwrap())]).unwrap();
    assert_eq!(job.output(&path).run().unwrap_err().code(), "bad_output");
}

#[test]
fn sections_take_their_names_from_the_builder() {
    let mut table = Vec::new();
    let options = Options::new().classes(["all"]).named_sections("all", ["7A", "7B"]);
    of_text("id,score\nS1,9\nS2,4\n").options(options).run_to(&mut table).unwrap();
    assert_eq!(table, b"id,score,placement_class,placement_section\nS1,9,all,7A\nS2,4,all,7B\n");
}
