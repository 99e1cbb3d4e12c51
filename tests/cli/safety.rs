//! When things go wrong, earlier outputs stay whole and nothing is left behind.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};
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
                output.status.code() == Some(1) && message.contains("File too large") && !message.contains("Os {"),
                "{message}"
            );
            assert!(!message.contains("panicked"), "{message}");
        });
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_workbook_on_a_full_disk_gives_one_plain_error() {
    let scratch = Scratch::with(schools(2_000));
    scratch.ok("ln -s /dev/full full.xlsx && cutline split in.csv -o a.csv && cutline split in.csv --sizes 1 -o b.csv");
    for command in ["split in.csv -q -o", "compare a.csv b.csv -o", "split in.csv -q --lists"] {
        let message = String::from_utf8(scratch.run(&format!("cutline {command} full.xlsx")).stderr).unwrap();
        assert_eq!(message, "error: full.xlsx: can't write it: No space left on device (os error 28)\n", "{command}");
    }
}

/// A run whose standard output nobody reads, so that it is stuck in its second pass with everything staged.
fn stuck(scratch: &Scratch, command: &str) -> Child {
    let staged = || scratch.listing().iter().filter(|path| path.starts_with("r/") && path.ends_with(".tmp")).count();
    let before = staged();
    let script = format!("exec {command} split in.csv -q -o - --rosters r --summary s.json");
    let mut child = scratch.shell(&script).stdout(Stdio::piped()).spawn().unwrap();
    while staged() < before + 3 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    child
}

fn hidden_files(scratch: &Scratch) -> Vec<String> {
    scratch.listing().into_iter().filter(|path| path.contains(".cutline")).collect()
}

#[test]
fn a_signal() {
    let mut signals = vec![("INT", 2, "cutline"), ("TERM", 15, "cutline")];
    if cfg!(target_os = "linux") {
        // The tests themselves may be under `nohup`.
        signals.push(("HUP", 1, "env --default-signal=HUP cutline"));
    }
    for (name, number, command) in signals {
        keeps_earlier_outputs(|scratch| {
            let mut child = stuck(scratch, command);
            scratch.ok(&format!("kill -{name} {}", child.id()));
            assert_eq!(child.wait().unwrap().signal(), Some(number));
        });
    }
}

#[test]
fn nohup_keeps_its_meaning() {
    let scratch = Scratch::with(scores(0..100_000));
    let child = stuck(&scratch, "nohup cutline");
    scratch.ok(&format!("kill -HUP {}", child.id()));
    assert!(child.wait_with_output().unwrap().status.success());
}

#[test]
fn the_next_run_clears_up_after_a_killed_one_but_not_a_live_one() {
    let scratch = Scratch::with(scores(0..100_000));
    scratch.put("few.csv", SIX);
    let live = stuck(&scratch, "cutline");
    let its_own = hidden_files(&scratch);
    let mut killed = stuck(&scratch, "cutline");
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert!(hidden_files(&scratch).len() > its_own.len());

    scratch.split(&format!("few.csv {OUTPUTS}"));
    assert_eq!(hidden_files(&scratch), its_own);
    assert!(live.wait_with_output().unwrap().status.success());
    assert_eq!((scratch.column("r/special.csv", "id").len(), hidden_files(&scratch)), (50_000, vec![]));
}

#[test]
fn a_killed_run_is_cleared_from_folders_that_the_next_does_not_write() {
    let scratch = Scratch::with(SIX);
    for name in ["r/.cutline-01.run", "r/gone/.cutline-01-3.tmp", "r/.cutline.lock"] {
        scratch.put(name, "");
    }
    scratch.split("in.csv --rosters r");
    assert_eq!(hidden_files(&scratch), [""; 0]);
}

fn schools(count: usize) -> String {
    let rows = (0..5 * count).map(|row| format!("s{row},g{},{row}\n", row % count));
    format!("id,school,score\n{}", rows.collect::<String>())
}

#[test]
fn runs_into_the_same_outputs_never_mix() {
    let scratch = Scratch::with(schools(60));
    for _ in 0..3 {
        let start = |size| format!("cutline split in.csv -q --by school --sizes {size} {OUTPUTS}");
        let children = [1, 2, 3].map(|size| scratch.shell(&start(size)).spawn().unwrap());
        assert!(children.map(|mut child| child.wait().unwrap().success()) == [true; 3]);
        assert_eq!(scratch.ok("cat r/*/special.csv | grep special | sort"), scratch.ok("grep special out.csv | sort"));
    }
    assert_eq!(hidden_files(&scratch), [""; 0]);
}

#[test]
fn a_run_waits_while_another_publishes_in_above_or_below_its_folder() {
    for (locked, outputs) in [("r", "--rosters r"), ("r/g1", "--rosters r"), ("r", "-o r/g1/special.csv")] {
        let scratch = Scratch::with(schools(2));
        let path = format!("{locked}/.cutline.lock");
        scratch.put(&path, "");
        let lock = File::open(scratch.path(&path)).unwrap();
        lock.lock().unwrap();
        let mut child = scratch.shell(&format!("cutline split in.csv -q --by school {outputs}")).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(300));
        assert!(!scratch.path("r/g1/special.csv").exists(), "{locked} {outputs}");
        lock.unlock().unwrap();
        assert!(child.wait().unwrap().success() && scratch.path("r/g1/special.csv").exists());
    }
}

#[test]
fn many_folders_need_few_open_files() {
    let scratch = Scratch::with(schools(200));
    scratch.ok("ulimit -n 32 && cutline split in.csv --by school --rosters r -o a/out.csv --report b/r.html \
                --frequencies c/f.csv --rejects d/bad.csv --summary e/s.json");
    assert_eq!(scratch.column("r/g199/unplaced.csv", "id").len(), 0);
}

#[test]
fn a_roster_folder_that_changes_between_the_passes() {
    let scratch = Scratch::with(schools(2));
    let input = scratch.path("in.csv");
    let meddle = move |progress: cutline::Progress| {
        if (progress.stage, progress.done) == (Stage::Writing, 0) {
            let modified = input.metadata().unwrap().modified().unwrap();
            fs::write(&input, schools(2).replace("s3,g1", "s3,g7")).unwrap();
            File::options().write(true).open(&input).unwrap().set_modified(modified).unwrap();
        }
    };
    let job = Split::new([scratch.path("in.csv")]).options(Options::new().roster_by("school").on_progress(meddle));
    assert_eq!(job.rosters(scratch.path("r")).run().unwrap_err().code(), "input_changed");
    assert_eq!(scratch.listing(), ["in.csv"]);
}

#[test]
fn outputs_that_differ_only_by_case_are_refused_where_case_is_ignored() {
    let scratch = Scratch::with(SIX);
    let job = Split::new([scratch.path("in.csv")]).output(scratch.path("r/Special.csv")).rosters(scratch.path("r"));
    // Such a folder finds each file by its name in capitals too.
    let folder = scratch.path("r");
    let ignore_case = move |_| {
        for entry in fs::read_dir(&folder).unwrap().flatten() {
            let _ = fs::hard_link(entry.path(), folder.join(entry.file_name().to_ascii_uppercase()));
        }
    };
    let error = job.clone().options(Options::new().on_progress(ignore_case)).run().unwrap_err();
    assert!(error.code() == "bad_output" && error.to_string().ends_with("ignores letter case"), "{error}");
    assert_eq!(job.run().is_ok(), !scratch.path("IN.CSV").exists());
}

#[test]
fn a_file_behind_a_descriptor_is_appended_to() {
    let scratch = Scratch::with(format!("{SIX}7,Al,x\n"));
    scratch.ok("ln -s /dev/stderr link.csv");
    for output in ["/dev/stderr 2>>log", "/dev/fd/2 2>>log", "/dev/fd/7 7>>log", "link.csv 2>>log", "/dev/stdout >>log"]
    {
        scratch.ok(&format!("echo earlier > log && cutline split in.csv -q --rejects {output}"));
        let log = scratch.text("log");
        assert!(log.starts_with("earlier\nfile,") && log.contains("7,Al,x"), "{output}: {log}");
    }
    scratch.ok("cutline split in.csv --rejects /dev/null -o /dev/stderr 2>log");
    assert!(scratch.text("log").starts_with("student_id,") && scratch.text("log").contains("note[rejected]"));
    assert_eq!(scratch.refusal("in.csv --rejects /dev/fd/7 7>>in.csv").1["code"], "bad_output");
}

#[test]
fn a_name_that_promises_another_format() {
    let scratch = Scratch::with(SIX);
    for (option, name) in [
        ("--report", "r.pdf"),
        ("--rosters", "r.xlsx"),
        ("--frequencies", "f.parquet"),
        ("--output-format parquet -o", "t.CSV"),
        ("--output-format csv -o", "folder/"),
    ] {
        assert_eq!(scratch.refusal(&format!("in.csv {option} {name} --strict")).1["code"], "failed_on_note");
        assert!(!scratch.path(name).exists());
        let note = &scratch.split(&format!("in.csv {option} {name}")).notes[0];
        assert!(note.code == "misleading_name" && note.message.contains(name), "{note:?}");
    }
    assert_eq!(scratch.split("in.csv --report r.HTM --rosters term.2026 --rejects bad.txt -o t.tsv").notes, []);
}

#[test]
fn an_output_with_a_trailing_separator() {
    let scratch = Scratch::with(SIX);
    scratch.ok("mkdir folder && touch out.csv && chmod 600 out.csv");
    assert_eq!(scratch.split("in.csv -o out.csv/").notes[0].code, "misleading_name");
    assert_eq!(scratch.path("out.csv").metadata().unwrap().mode() & 0o777, 0o600);
    for arguments in ["-o folder/", "-o new/", "--report folder/", "--rosters out.csv/"] {
        assert_eq!(scratch.refusal(&format!("in.csv {arguments}")).1["code"], "bad_output", "{arguments}");
    }
}

#[test]
fn a_replaced_file_keeps_its_group() {
    let scratch = Scratch::with(SIX);
    // Root may give it any group, and others one of their own.
    scratch.ok("touch out.csv && { chgrp 4242 out.csv || chgrp $(id -G | tr ' ' '\\n' | tail -1) out.csv; }");
    let group = || scratch.path("out.csv").metadata().unwrap().gid();
    let before = group();
    scratch.split("in.csv -o out.csv");
    assert_eq!(group(), before);
}

#[test]
fn judge_refuses_a_wrong_file_without_reading_to_its_end() {
    let scratch = Scratch::new();
    for (endless, cause) in
        [("cat /dev/zero", "not an integer"), ("yes id,score", "not an integer"), ("yes 57", "far more")]
    {
        let output = scratch.run(&format!("{endless} | cutline judge cutoff"));
        assert!(
            output.status.code() == Some(3) && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{endless}"
        );
    }
    // UTF-16, as PowerShell saves it, and longer than one block.
    let text = format!("\u{feff}40000\r\n{}", (1..=40_000).map(|score| format!("{score} ")).collect::<String>());
    scratch.put("long.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(scratch.ok("cutline judge cutoff long.txt"), "20001\n");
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
