//! Memory follows the job. Each case is a fraction of one in `docs/performance.md`.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use crate::drives::with_library;
use crate::scratch::{Scratch, scores};

/// The blocks in flight, whatever the size of the job.
const BUFFERS_MIB: u64 = 16;

/// With `./run`, which leaves the command's last `/proc/self/status` in the file `status`.
fn watched() -> Scratch {
    with_library(
        r#"#include <fcntl.h>
        #include <unistd.h>
        __attribute__((destructor)) static void save(void) {
            char text[8192];
            write(creat("status", 0600), text, read(open("/proc/self/status", O_RDONLY), text, sizeof text));
        }"#,
    )
}

/// How many MiB more a split takes at its peak than one of six students does, and what it prints as errors.
fn extra_mib(scratch: &Scratch, arguments: &str, exit_code: i32) -> (u64, String) {
    let [(least, _), (peak, errors)] = [("in", 0), (arguments, exit_code)].map(|(arguments, exit_code)| {
        let output = scratch.run(&format!("rm -f status; ./run split {arguments} -q --threads 2"));
        assert_eq!(output.status.code(), Some(exit_code));
        let status = scratch.text("status");
        let kib = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
        (kib.parse::<u64>().unwrap() / 1024, String::from_utf8(output.stderr).unwrap())
    });
    (peak.saturating_sub(least), errors)
}

#[test]
fn everyone_sits_twice() {
    let (scratch, text) = (watched(), scores((0..250_000).map(|student| student % 101)));
    scratch.put("june.csv", &text);
    scratch.put("august.csv", text.replacen("s0,0\n", "", 1));
    let (mib, errors) = extra_mib(&scratch, "june.csv august.csv", 3);
    assert!(mib <= 128 / 8 + BUFFERS_MIB, "{mib}");
    assert!(
        errors.contains(r#"august.csv, line 2, column "id": the ID "s1" repeats; it first came at june.csv, line 3"#)
    );
    let (mib, _) = extra_mib(&scratch, "june.csv august.csv --duplicates best", 0);
    assert!(mib <= 256 / 8 + BUFFERS_MIB, "{mib}");
}

#[test]
fn many_groups() {
    let rows: String = (0..225_000).map(|row| format!("s{row},g{},{}\n", row / 3, row % 7)).collect();
    let scratch = watched();
    scratch.put("groups.csv", format!("id,school,score\n{rows}"));
    let (mib, _) = extra_mib(&scratch, "groups.csv --by school", 0);
    assert!(mib <= 400 / 4 + BUFFERS_MIB, "{mib}");
}
