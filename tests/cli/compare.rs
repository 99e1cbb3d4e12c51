//! Who moved between two annotated tables.

use std::collections::BTreeMap;

use cutline::{ChangeKind, Compare, Comparison};

use crate::scratch::{SIX, Scratch};

fn compare(scratch: &Scratch, arguments: &str) -> Comparison {
    serde_json::from_str(&scratch.ok(&format!("cutline compare {arguments} --json"))).unwrap()
}

fn refusal(scratch: &Scratch, arguments: &str) -> serde_json::Value {
    let output = scratch.run(&format!("cutline compare {arguments} --json"));
    assert!(!output.status.success(), "{arguments}");
    serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["error"].clone()
}

/// With `old.csv` and `new.csv`, whose rows are parted by spaces here.
fn tables(header: &str, old: &str, new: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.put("old.csv", format!("{header} {old} ").replace(' ', "\n"));
    scratch.put("new.csv", format!("{header} {new} ").replace(' ', "\n"));
    scratch
}

/// The rows of the output, parted by spaces.
fn moved(scratch: &Scratch, arguments: &str) -> String {
    scratch.ok(&format!("cutline compare {arguments} -o -")).lines().skip(1).collect::<Vec<_>>().join(" ")
}

const MOVED: &str = "0003,regular,special 0006,special,regular 0007,,regular 0005,regular,";

fn remarked() -> Scratch {
    let scratch = Scratch::with(SIX);
    scratch.put("re.csv", SIX.replace("Linh,41", "Linh,94").replace("0005,Tom", "0007,Kai"));
    for format in ["csv", "tsv", "parquet", "xlsx"] {
        scratch.split(&format!("in.csv --sizes 2 -o old.{format}"));
        scratch.split(&format!("re.csv --sizes 2 -o new.{format}"));
    }
    scratch
}

#[test]
fn the_tables_may_be_in_any_formats() {
    let scratch = remarked();
    scratch.ok("gzip -k old.csv && mkdir lake && cp new.parquet lake/000000_0");
    for tables in
        ["old.csv new.xlsx", "old.xlsx new.parquet", "old.parquet new.tsv", "old.csv.gz lake", "- new.csv <old.tsv"]
    {
        assert_eq!(moved(&scratch, tables), MOVED, "{tables}");
    }
}

#[test]
fn the_output_may_be_in_any_format() {
    let scratch = remarked();
    for format in ["csv", "tsv", "parquet", "xlsx"] {
        scratch.ok(&format!("cutline compare old.csv new.csv -o moved.{format}"));
        // Its IDs serve as scores, so that `split` reads it back.
        scratch.split(&format!("moved.{format} --score student_id --id student_id -o back.csv"));
        let read = |name| scratch.column("back.csv", name).join(" ");
        if format == "tsv" {
            assert_eq!(scratch.text("moved.tsv"), scratch.text("moved.csv").replace(',', "\t"));
        } else {
            assert_eq!(read("student_id"), "0003 0006 0007 0005", "{format}");
            assert_eq!([read("before"), read("after")], ["regular special  regular", "special regular regular "]);
        }
        scratch.ok(&format!("cutline compare old.csv old.xlsx -o none.{format} && test -s none.{format}"));
    }
    assert_eq!(scratch.text("none.csv"), "student_id,before,after\n");
    for output in ["old.csv", "moved.pdf"] {
        assert_eq!(refusal(&scratch, &format!("old.csv new.csv -o {output}"))["code"], "bad_output");
    }
}

#[test]
fn sections_are_told_apart_from_classes() {
    let scratch = tables("id,t_class,t_section", "1,a,1 2,a,2 3,a,1 4,b,", "1,a,1.0 2,a,1 3,b, 4,b,");
    assert_eq!(moved(&scratch, "old.csv new.csv --prefix t_"), "3,a-1,b 2,a-2,a-1");
    let comparison = compare(&scratch, "old.csv new.csv --prefix t_");
    assert_eq!([comparison.changed_class, comparison.changed_section, comparison.unchanged], [1, 1, 2]);
    assert_eq!(comparison.changes[1].kind, ChangeKind::ChangedSection);
    assert!(refusal(&scratch, "old.csv new.csv")["hint"].as_str().unwrap().contains("--prefix t_"));
}

#[test]
fn an_id_counts_by_its_placed_row() {
    let old = "1,a 2,a 3,a 4,a ,unplaced Total,";
    let new = "1,unplaced 1,a 2,a 2,unplaced 3,unplaced 3,unplaced 4, Mean,";
    let scratch = tables("id,placement_class", old, new);
    assert_eq!(moved(&scratch, "old.csv new.csv"), "3,a,unplaced 4,a,");
    let Comparison { before, after, .. } = compare(&scratch, "old.csv new.csv");
    assert_eq!([before.students, before.without_id, after.students, after.without_id], [4, 1, 3, 0]);
}

#[test]
fn an_id_that_is_placed_twice_needs_another_column() {
    let scratch = tables("school,id,placement_class", "N,1,a S,1,b", "N,1,b S,1,b");
    let error = refusal(&scratch, "old.csv new.csv -o moved.csv");
    assert!(error["code"] == "duplicate_id" && error["file"] == "old.csv" && error["line"] == 3, "{error}");
    assert_eq!(scratch.listing(), ["new.csv", "old.csv"]);
    assert_eq!(moved(&scratch, "old.csv new.csv --id school --id id"), "N,1,a,b");
}

#[test]
fn lost_zeros_match_only_where_one_id_on_each_side_fits() {
    let scratch = tables("id,placement_class", "001,a 002,a 03,a 003,a 04,a 4,b", "1,a 2,b 3,a 4,b");
    assert_eq!(moved(&scratch, "old.csv new.csv"), "002,a,b 3,,a 03,a, 003,a, 04,a,");
    let note = &compare(&scratch, "old.csv new.csv").notes[0];
    assert_eq!((note.code.as_str(), note.count), ("lost_zeros", 2));
}

#[test]
fn a_table_that_cannot_be_matched_is_refused() {
    for (header, rows, code) in [
        ("id,score", "1,5 2,6", "missing_column"),
        ("who,placement_class", "1,a 2,a", "missing_column"),
        ("id,sid,placement_class", "1,1,a", "ambiguous_column"),
        ("id,placement_class", "1,a ,a", "missing_id"),
        ("id,name,placement_class", "1,Al,a 2,Bo,a 3,C", "field_count"),
    ] {
        let error = refusal(&tables(header, rows, rows), "old.csv new.csv");
        assert!(error["code"] == code && error["file"] == "old.csv", "{error}");
    }
}

#[test]
fn hints_name_only_options_that_compare_has() {
    let scratch = tables("id,placement_class", "1,a", "1,b");
    for (options, hint) in
        [("--id who", "name one of those with --id COL"), ("-o moved.pdf", "give -o a path that ends in one of those")]
    {
        assert_eq!(refusal(&scratch, &format!("old.csv new.csv {options}"))["hint"], hint);
    }
}

#[test]
fn text_stays_text() {
    let scratch = tables("id,placement_class", "'=A1,ก '=B1,ก", "=A1,ข =B1,ก");
    scratch.ok("cutline compare old.csv new.csv -o moved.csv");
    assert_eq!(scratch.text("moved.csv"), "\u{feff}id,before,after\n'=A1,ก,ข\n");
}

#[test]
fn agrees_with_a_map_on_more_changes_than_a_result_lists() {
    let (scratch, mut rng) = (Scratch::new(), fastrand::Rng::with_seed(1));
    let [old, new] = ["old.csv", "new.csv"].map(|name| {
        let mut ids: Vec<u32> = (0..30_000).collect();
        rng.shuffle(&mut ids);
        let rows: Vec<_> = ids[..25_000].iter().map(|&id| (id, ["a", "b", "unplaced"][rng.usize(..3)])).collect();
        let text: String = rows.iter().map(|(id, class)| format!("s{id},{class}\n")).collect();
        scratch.put(name, format!("id,placement_class\n{text}"));
        rows
    });
    let (before, after): (BTreeMap<_, _>, BTreeMap<_, _>) =
        (old.iter().copied().collect(), new.iter().copied().collect());
    let changed = new.iter().filter(|(id, class)| before.get(id).is_some_and(|own| own != class));
    let came = new.iter().filter(|(id, _)| !before.contains_key(id));
    let went = old.iter().filter(|(id, _)| !after.contains_key(id));
    let line =
        |(id, _): &(u32, _)| format!("s{id},{},{}\n", before.get(id).unwrap_or(&""), after.get(id).unwrap_or(&""));
    let expected: String = changed.chain(came).chain(went).map(line).collect();

    let job = Compare::new(scratch.path("old.csv"), scratch.path("new.csv")).output(scratch.path("moved.csv"));
    let comparison = job.run().unwrap();
    assert!(scratch.text("moved.csv") == format!("id,before,after\n{expected}"));
    assert_eq!([comparison.before.students, comparison.after.students], [25_000; 2]);
    assert_eq!(comparison.changes.len(), 10_000);
}

#[test]
fn names_stand_beside_the_ids() {
    let scratch =
        tables("id,first,last,placement_class", "1,Al,Ash,a 2,Bo,Elm,a 3,Cy,,a", "1,Al,Ash,b 2,Bo,Elm,a 4,Di,Fir,b");
    let names = "old.csv new.csv --name first --name last";
    assert_eq!(
        scratch.ok(&format!("cutline compare {names} -o -")),
        "id,name,before,after\n1,Al Ash,a,b\n4,Di Fir,,b\n3,Cy,a,\n"
    );
    assert!(
        scratch.ok(&format!("cutline compare {names}")).contains("id  Name    Before  After\n1   Al Ash  a       b\n")
    );
    let change = &compare(&scratch, names).changes[0];
    assert_eq!((change.id.join("/").as_str(), change.name.as_deref()), ("1", Some("Al Ash")));
    assert!(!scratch.ok("cutline compare old.csv new.csv --json").contains("\"name\""));

    scratch.put("new.csv", "id,placement_class\n1,b\n2,a\n4,b\n");
    assert_eq!(moved(&scratch, "old.csv new.csv --name first"), "1,Al,a,b 4,,,b 3,Cy,a,");
    assert_eq!(refusal(&scratch, "old.csv new.csv --name pupil")["code"], "missing_column");
}

#[test]
fn a_named_section_that_changes_its_class_shows_both_classes() {
    let scratch = tables("id,placement_class,placement_section", "1,a,X 2,a,Y", "1,b,X 2,b,Z");
    assert_eq!(moved(&scratch, "old.csv new.csv"), "1,a-X,b-X 2,Y,Z");
}

#[test]
fn a_column_of_the_schools_own_is_not_taken_for_the_sections() {
    let scratch = tables("id,PlacementSection,placement_class", "1,x,a", "1,y,a");
    assert_eq!(moved(&scratch, "old.csv new.csv"), "");
}

#[test]
fn a_column_with_nearly_the_same_name_does_not_replace_the_one_that_was_written() {
    for (header, flags) in [
        ("placement_class,Placement-Class", ""),
        ("placement_class,New-Placement-Class", ""),
        ("final_class,Final-Class", "--prefix final_"),
    ] {
        let scratch = tables(&format!("id,{header}"), "1,a,x", "1,b,x");
        let arguments = format!("old.csv new.csv {flags}");
        assert_eq!(moved(&scratch, &arguments), "1,a,b", "{header}");
        assert_eq!(compare(&scratch, &arguments).notes[0].code, "later_class", "{header}");
    }
    let scratch = tables("id,placement_class,placement_section,Placement-Section", "1,a,1,x", "1,a,2,x");
    assert_eq!(moved(&scratch, "old.csv new.csv"), "1,a-1,a-2");
    let scratch = tables("id,section,placement_class_", "1,x,a", "1,x,b");
    assert_eq!(refusal(&scratch, "old.csv new.csv")["code"], "missing_column");
}

#[test]
fn a_table_that_was_split_again_is_compared_by_its_new_classes() {
    let scratch = tables("id,placement_class", "1,a 2,b", "");
    scratch.put("new.csv", "id,placement_class,placement_section,new_placement_class\n1,a,1,b\n2,b,1,b\n");
    assert_eq!(moved(&scratch, "old.csv new.csv"), "1,a,b");
    assert_eq!(moved(&scratch, "old.csv new.csv --prefix placement_"), "1,a,a-1 2,b,b-1");

    scratch.put("new.csv", "id,placement_class,spring_class\n1,a,b\n2,b,b\n");
    let note = &compare(&scratch, "old.csv new.csv").notes[0];
    assert_eq!((note.code.as_str(), &note.remedies[0].options["prefix"]), ("later_class", &"spring_".into()));
    assert_eq!(moved(&scratch, "old.csv new.csv --prefix spring_"), "1,a,b");
}
