//! Drives that lack a feature, as network shares do. A preloaded library makes the C library's calls fail.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use crate::scratch::{SIX, Scratch};

/// With `./run`, which runs the command with each call failing with its error, and leaves a file `called-NAME` for each.
fn drive(failures: &[(&str, &str)]) -> Scratch {
    let mut source = "#include <errno.h>\nint creat(const char *, unsigned); int close(int);\n".to_owned();
    for (call, error) in failures {
        let failure = if *call == "realpath" { 0 } else { -1 };
        source += &format!(
            "long {call}(void) {{ close(creat(\"called-{call}\", 0600)); errno = {error}; return {failure}; }}\n"
        );
    }
    with_library(&source)
}

/// With `./run`, which runs the command with the C functions in `source` in place of the C library's.
pub fn with_library(source: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.put("drive.c", source);
    scratch.put("run", "#!/bin/sh\nLD_PRELOAD=./drive.so exec cutline \"$@\"\n");
    scratch.ok("cc -shared -fPIC -o drive.so drive.c && chmod +x run");
    scratch.put("in/year=2026/a.csv", SIX);
    scratch
}

#[test]
fn a_drive_that_cannot_sync_or_lock() {
    for (sync, lock) in [("EINVAL", "ENOLCK"), ("ENOTSUP", "ENOSYS")] {
        let scratch = drive(&[("fsync", sync), ("flock", lock)]);
        scratch
            .ok("./run batch in --output-dir out && ./run batch in --output-dir out && ls called-fsync called-flock");
        assert_eq!(scratch.column("out/index.csv", "status"), ["ok"]);
        assert_eq!(scratch.ok("find out -name '.*'"), "");
    }
}

#[test]
fn a_sync_that_fails_on_a_bad_disk_is_an_error() {
    let scratch = drive(&[("fsync", "EIO")]);
    assert_eq!(scratch.run("./run split in -o out.csv").status.code(), Some(1));
    assert!(!scratch.path("out.csv").exists());
}

#[test]
fn the_folder_is_synced_after_the_renaming() {
    let scratch = with_library(
        r#"#include <fcntl.h>
        #include <unistd.h>
        int fsync(int folder) {
            if (faccessat(folder, "all.csv", F_OK, 0) == 0) close(creat("synced", 0600));
            return 0;
        }"#,
    );
    scratch.ok("./run split in -o out/all.csv");
    assert!(scratch.path("synced").exists());
}

#[test]
fn a_kill_or_a_failure_during_the_renaming_leaves_no_summary() {
    for (stop, exit_code) in [("raise(SIGKILL);", None), ("errno = EIO;", Some(1))] {
        let scratch = with_library(&format!(
            r#"#include <errno.h>
            #include <fcntl.h>
            #include <signal.h>
            #include <stdio.h>
            int rename(const char *from, const char *to) {{
                static int calls;
                if (calls++ == 0) return renameat(AT_FDCWD, from, AT_FDCWD, to);
                {stop}
                return -1;
            }}"#
        ));
        let job = "split in -o all.csv --rosters r --summary s.json";
        scratch.ok(&format!("cutline {job} && ls s.json"));
        let output = scratch.run(&format!("exec ./run {job} --sizes 1"));
        assert_eq!(output.status.code(), exit_code);
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("summary was removed"), exit_code.is_some());
        assert_eq!(scratch.ok("grep -c special all.csv r/special.csv"), "all.csv:1\nr/special.csv:2\n");
        assert!(!scratch.path("s.json").exists());
        scratch.ok(&format!("cutline {job} --sizes 1 && ls s.json"));
    }
}

#[test]
fn a_drive_whose_paths_cannot_be_resolved() {
    let scratch = drive(&[("realpath", "EINVAL")]);
    scratch.ok("./run split in -o out/all.csv && ls called-realpath");
    assert_eq!(scratch.column("out/all.csv", "year"), ["2026"; 6]);
    assert_eq!(scratch.run("./run split in -o in/all.csv").status.code(), Some(2));
}
