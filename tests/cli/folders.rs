//! Folders as input, and batches.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cutline::{Batch, Options, Summary};

use crate::scratch::{SIX, SIX_CLASSES, Scratch, codes, scores};

#[test]
fn a_folder_is_its_data_files_and_their_keys() {
    let scratch = Scratch::new();
    scratch.put("lake/school=N%201/b.csv", "id,score\n2,5\n");
    scratch.put("lake/school=N%201/a.CSV", "id,score\n1,9\n");
    scratch.put("lake/school=__HIVE_DEFAULT_PARTITION__/a.csv", "id,score\n3,7\n");
    ["lake/_SUCCESS", "lake/.a.csv", "lake/~$a.xlsx", "lake/notes.txt", "lake/_tmp/a.csv"]
        .iter()
        .for_each(|name| scratch.put(name, "?"));
    scratch.split("lake --cutoffs 7 -o out.csv");
    assert_eq!(
        scratch.text("out.csv"),
        "id,score,school,placement_class\n1,9,N 1,special\n2,5,N 1,regular\n3,7,,special\n"
    );
}

fn passed_over(summary: &Summary) -> &str {
    summary.notes.iter().find(|note| note.code == "passed_over").map_or("", crate::scratch::statement)
}

#[test]
fn a_folder_passes_over_nothing_in_silence() {
    let scratch = Scratch::with(SIX);
    scratch.split("in.csv -o lake/000001_0 --output-format parquet --prefix old_");
    for name in ["lake/_SUCCESS", "lake/.000001_0.crc", "lake/Thumbs.db", "lake/_temporary/a.csv"] {
        scratch.put(name, "?");
    }
    let summary = scratch.split("lake --strict");
    assert_eq!((summary.rows.placed, codes(&summary)), (6, vec![]));

    for (make, name) in [
        ("cp in.csv", "late.txt"),
        ("mkfifo", "pipe.csv"),
        ("cp lake/000001_0", "a.parquet.bak"),
        ("cp in.csv", "_late.csv"),
        ("ln -s nowhere", "link"),
    ] {
        scratch.ok(&format!("{make} lake/{name}"));
        assert_eq!(passed_over(&scratch.split("lake")), format!("1 item not read: lake/{name}"));
        scratch.ok(&format!("rm lake/{name}"));
    }
}

#[test]
fn a_file_that_is_named_too_is_not_passed_over() {
    let scratch = Scratch::new();
    scratch.put("term/a.csv", "id,score\n1,9\n");
    scratch.put("term/b.txt", "id,score\n2,5\n");
    assert_eq!(passed_over(&scratch.split("term ./term/b.txt")), "");
}

#[test]
fn tables_with_deleted_rows_are_refused_whole_and_in_part() {
    for (marker, part) in [
        ("_delta_log/0.json", "year=2026/term=1"),
        (".hoodie/hoodie.properties", "2026/01"),
        ("metadata/v1.metadata.json", "data/year=2026"),
    ] {
        let scratch = Scratch::new();
        scratch.put(&format!("t/{marker}"), "");
        scratch.put(&format!("t/{part}/a.csv"), SIX);
        scratch.ok(&format!("mkdir lake && ln -s ../t/{part} lake/link"));
        for given in ["t", &format!("t/{part}"), "lake"] {
            let (code, error) = scratch.refusal(given);
            assert!(code == 2 && error["message"].as_str().unwrap().contains("deleted rows"), "{marker} {given}");
        }
        assert_eq!(scratch.split(&format!("t/{part}/a.csv")).rows.placed, 6);
    }
}

#[test]
fn zstd_with_a_long_window() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(30).unwrap();
    encoder.write_all(SIX.as_bytes()).unwrap();
    assert_eq!(Scratch::with(encoder.finish().unwrap()).split("in.csv").rows.placed, 6);
}

#[test]
fn a_batch_goes_on_past_a_bad_file() {
    let scratch = Scratch::new();
    scratch.put("in/north/term.csv", SIX);
    scratch.put("in/south/Term.csv", scores([5, 7]));
    scratch.ok("cutline batch in --output-dir out");
    scratch.put("in/north/term.csv", scores(["1", "x", "2"]));
    assert_eq!(scratch.run("cutline batch in --output-dir out").status.code(), Some(3));

    assert_eq!(scratch.column("out/index.csv", "folder"), ["term", "Term~2"]);
    assert_eq!(scratch.column("out/index.csv", "status"), ["failed", "ok"]);
    let error = &scratch.column("out/index.csv", "error")[0];
    assert!(error.contains("line 3") && error.ends_with("out/term still holds an earlier run's results"));
    assert_eq!(scratch.column("out/term/annotated.csv", "placement_class"), SIX_CLASSES);

    scratch.ok("cutline batch in --output-dir out --rejects");
    assert_eq!(scratch.column("out/term/rejects.csv", "row"), ["s1,x"]);
}

fn errors_of(scratch: &Scratch, script: &str) -> String {
    scratch.ok(&format!("{script} 2>&1 >/dev/null"))
}

#[test]
fn a_batch_shows_warnings() {
    let scratch = Scratch::new();
    scratch.put("in/a.csv", SIX);
    scratch.put("in/b.csv", SIX.replace("score", "result").replace("0001", "0007"));
    scratch.put("in/c.txt", SIX);
    let errors = errors_of(&scratch, "cutline batch in --output-dir out --exclude 0001");
    assert_eq!(scratch.column("out/index.csv", "warnings"), ["", "exclude_mismatch guessed_score"]);
    assert!(errors.contains("warning[guessed_score]: in/b.csv: "), "{errors}");
    assert!(errors.contains("warning[passed_over]: 1 item not read: in/c.txt"), "{errors}");
    for option in ["--strict", "--fail-on passed_over"] {
        assert_eq!(scratch.run(&format!("cutline batch in --output-dir new {option}")).status.code(), Some(3));
        assert!(!scratch.path("new").exists());
    }
}

#[test]
fn a_batch_as_json() {
    let scratch = Scratch::new();
    scratch.put("in/a.csv", SIX);
    scratch.put("in/b.csv", scores(["1", "x", "2"]));
    scratch.put("in/c.txt", SIX);
    let output = scratch.run("cutline batch in --output-dir out --json");
    let json: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let (good, bad) = (&json["entries"][0], &json["entries"][1]);
    assert_eq!(output.status.code(), Some(3));
    assert!(good["file"] == "in/a.csv" && good["folder"] == "out/a" && good["error"].is_null());
    assert_eq!(good["summary"], scratch.text("out/a/summary.json").parse::<serde_json::Value>().unwrap());
    assert!(bad["summary"].is_null() && bad["error"]["code"] == "not_a_number");
    assert_eq!(json["notes"][0]["code"], "passed_over");
    let finished = Batch::new([scratch.path("in")], scratch.path("out")).run_with_notes().unwrap();
    assert_eq!(finished.notes[0].code, "passed_over");
}

#[test]
fn a_rerun_names_what_is_stale() {
    let scratch = Scratch::new();
    scratch.put("in/a.csv", SIX);
    scratch.put("in/gone.csv", SIX);
    scratch.put("out/letters/head.txt", "");
    assert_eq!(errors_of(&scratch, "cutline batch in --output-dir out --rejects"), "");
    assert_eq!(
        errors_of(&scratch, "rm in/gone.csv && cutline batch in --output-dir out -q"),
        "warning: out/a/rejects.csv is left from an earlier run\nwarning: out/gone is left from an earlier run\n"
    );
}

#[test]
fn an_interrupted_batch_leaves_no_index_and_a_running_one_keeps_others_out() {
    let scratch = Arc::new(Scratch::new());
    scratch.put("in/a.csv", SIX);
    scratch.put("in/b.csv", SIX);
    scratch.ok("cutline batch in --output-dir out");
    let stop = Arc::new(AtomicBool::new(false));
    let options = Options::new().threads(1).cutoffs([50]).cancel_on(Arc::clone(&stop));
    let folder = Arc::clone(&scratch);
    let options = options.on_progress(move |progress| {
        assert_eq!(folder.run("cutline batch in --output-dir out").status.code(), Some(1));
        stop.store(progress.done == 1, Ordering::Relaxed);
    });
    let error = Batch::new([scratch.path("in")], scratch.path("out")).options(options).run().unwrap_err();
    assert_eq!((error.code(), scratch.ok("ls -A out").as_str()), ("cancelled", "a\nb\n"));
}
