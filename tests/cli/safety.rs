//! When things go wrong, earlier outputs stay whole and nothing is left behind.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::Duration;

use cutline::{Options, Split, Stage};

use crate::scratch::{SIX, Scratch, scores};

const OUTPUTS: &str = "-o out.csv --rosters r --summary s.json";

/// Runs the job once, and checks that `fail` changes none of what it wrote.
fn keeps_earlier_outputs(fail: impl FnOnce(&Scratch)) {
    let scratch = Scratch::with(SIX);
    scratch.split(&format!("in.csv {OUTPUTS}"));
    scratch.put("in.csv", scores(0..100_000));
    let state = || (scratch.listing(), scratch.ok("cat out.csv r/* s.json"));
    let before = state();
    fail(&scratch);
    assert_eq!(state(), before);
}

#[test]
fn a_full_disk() {
    for extra in ["", "--output-format parquet", "--output-format xlsx", "--roster-order rank --report new/r.html"] {
        keeps_earlier_outputs(|scratch| {
            let output = scratch.run(&format!("ulimit -f 100 && cutline split in.csv {OUTPUTS} {extra}"));
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(
                output.status.code() == Some(1) && message.contains("File too large") && !message.contains("panicked"),
                "{message}"
            );
        });
    }
}

#[test]
fn a_signal() {
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        keeps_earlier_outputs(|scratch| {
            // Nobody reads the pipe, so the run is stuck in its second pass with everything staged.
            let mut child = scratch
                .shell("exec cutline split in.csv -o - --rosters r --summary s.json")
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
            while scratch.listing().iter().filter(|path| path.starts_with("r/.cutline-")).count() < 3 {
                assert!(child.try_wait().unwrap().is_none());
                std::thread::sleep(Duration::from_millis(10));
            }
            scratch.ok(&format!("kill -{name} {}", child.id()));
            assert_eq!(child.wait().unwrap().signal(), Some(number));
        });
    }
}

#[test]
fn an_input_that_changes_between_the_passes() {
    keeps_earlier_outputs(|scratch| {
        let input = scratch.path("in.csv");
        let meddle = move |progress: cutline::Progress| {
            if (progress.stage, progress.done) == (Stage::Writing, 0) {
                fs::write(&input, scores(0..9)).unwrap();
            }
        };
        let job = Split::new([scratch.path("in.csv")]).options(Options::new().on_progress(meddle));
        assert_eq!(
            job.output(scratch.path("out.csv")).rosters(scratch.path("r")).run().unwrap_err().code(),
            "input_changed"
        );
    });
}

#[test]
fn a_note_that_fails_the_run() {
    keeps_earlier_outputs(|scratch| {
        scratch.put("in.csv", SIX.replace("Tom", "=Tom"));
        assert_eq!(scratch.refusal(&format!("in.csv {OUTPUTS} --fail-on formula")).1["code"], "failed_on_note");
    });
}

#[test]
fn an_input_is_never_an_output() {
    let scratch = Scratch::with(SIX);
    scratch.ok("ln -s in.csv soft.csv && ln in.csv hard.csv && mkdir r && cp in.csv r/special.csv && cutline split in.csv --summary s.json");
    let before = scratch.listing();
    for arguments in [
        "in.csv -o soft.csv",
        "in.csv -o new/../hard.csv",
        "- -o in.csv < in.csv",
        "r/special.csv --rosters r",
        "r -o r/new.csv",
        "in.csv --cutoffs-from s.json --summary s.json",
        "in.csv -o a.csv --frequencies ./a.csv",
        "in.csv -o out/regular.csv --rosters out",
    ] {
        let (code, error) = scratch.refusal(arguments);
        assert_eq!((code, error["code"].as_str()), (2, Some("bad_output")), "{arguments}");
    }
    assert_eq!((scratch.listing(), scratch.text("in.csv")), (before, SIX.into()));
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_its_links() {
    let scratch = Scratch::with(SIX);
    scratch
        .ok("echo old > real.csv && chmod 440 real.csv && ln -s real.csv out.csv && cutline split in.csv -o out.csv");
    assert_eq!(scratch.column("real.csv", "placement_class").len(), 6);
    assert!(scratch.ok("ls -l real.csv").starts_with("-r--r-----"));
}

#[test]
fn pipes_and_devices_are_written_directly() {
    let scratch = Scratch::with(scores(0..100_000));
    let output = scratch.run("{ cutline split in.csv -q -o - --rosters r; echo $? >&2; } | head -1");
    assert_eq!((&output.stdout[..], &output.stderr[..]), (&b"id,score,placement_class\n"[..], &b"0\n"[..]));
    assert_eq!(scratch.column("r/special.csv", "id").len(), 50_000);
    assert_eq!(
        scratch
            .ok("mkfifo p && { cat in.csv > p & cutline split p -q -o /dev/stdout --frequencies /dev/null | wc -l; }")
            .trim(),
        "100001"
    );
}

#[test]
fn control_characters_stay_off_the_terminal() {
    let scratch =
        Scratch::with("id,\x1b[1mroom,score\n\x1b[2Ja,\x1b[2J,2\n\x1b[2Jb,\x1b[2J,1\n\x1b[2Jc,\x1b[2K,\x1b[2J\n");
    for options in ["", "--rejects bad.csv", "--rejects bad.csv --by @2", "--score nothing"] {
        let output = scratch.run(&format!("cutline split in.csv {options} 2>&1"));
        assert!(
            !output.stdout.contains(&0x1b) && String::from_utf8_lossy(&output.stdout).contains("\\u{1b}"),
            "{options}"
        );
    }
}
