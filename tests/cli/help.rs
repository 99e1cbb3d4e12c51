//! What a new user sees first.

use std::fs;

use crate::scratch::{SIX, Scratch, project};

#[test]
fn a_file_in_place_of_a_command_gets_a_hint_that_works() {
    let scratch = Scratch::new();
    scratch.put("term 2/in.csv", SIX);
    scratch.put("compared.csv", SIX);
    for input in ["compared.csv", "'term 2'", "'term 2/in.csv'"] {
        let output = scratch.run(&format!("cutline {input}"));
        assert_eq!(output.status.code(), Some(2));
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.ends_with(&format!(": cutline split {input}\n")), "{message}");
        scratch.ok(&format!("cutline split {input}"));
    }
    assert!(scratch.ok("cutline splti 2>&1 | grep tip").contains("'split'"));
}

#[test]
fn the_short_help_fits_two_screens_and_points_to_the_long_one() {
    let scratch = Scratch::new();
    for command in ["split", "batch"] {
        let [short, long] = ["-h", "--help"].map(|flag| scratch.ok(&format!("cutline {command} {flag}")));
        assert!(short.lines().count() <= 70, "{short}");
        assert!(short.lines().nth(1).unwrap().starts_with(&format!("  cutline {command} ")), "{short}");
        assert!(short.contains("--sizes") && short.contains(&format!("cutline {command} --help")), "{short}");
        assert!(!short.contains("--threads") && long.contains("--threads"));
    }
}

/// The transcript test holds the page to what each prints.
#[test]
fn the_reference_has_the_help_of_every_command() {
    let page = fs::read_to_string(project("docs/reference.md")).unwrap();
    let help = Scratch::new().ok("cutline --help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"split"), "{help}");
    for command in commands.into_iter().filter(|command| *command != "help") {
        assert!(page.contains(&format!("\n$ cutline {command} --help\n")), "{command} is missing");
    }
}
