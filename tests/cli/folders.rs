//! Folders as input, and batches.

use crate::scratch::{SIX, SIX_CLASSES, Scratch, scores};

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
