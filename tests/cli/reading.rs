//! One reading of a table, remedies that can be applied as they are, and rule files that mean what they say.

use serde_json::{Value, json};

use crate::scratch::{SIX, Scratch, codes, line};

/// The first cutoff that each remedy of the error, or of the warnings, leads to with no more help.
fn cutoffs_after_remedies(scratch: &Scratch, options: Value) -> Vec<String> {
    let run = |options: &Value| {
        let entries = options.as_object().unwrap().iter().map(|(key, value)| format!("{key} = {value}\n"));
        scratch.put("rule.toml", String::from_iter(entries));
        serde_json::from_slice::<Value>(&scratch.run("cutline split in.csv --config rule.toml --json").stdout).unwrap()
    };
    let first = run(&options);
    let doubts = first["notes"].as_array().map_or(std::slice::from_ref(&first["error"]), Vec::as_slice);
    let remedies = doubts.iter().filter_map(|doubt| doubt["remedies"].as_array()).flatten();
    let mend = |remedy: &Value| {
        let mut options = options.clone();
        options.as_object_mut()?.extend(remedy["options"].as_object()?.clone());
        Some(run(&options)["groups"][0]["classes"][0]["cutoff"].to_string())
    };
    remedies.filter_map(mend).collect()
}

#[test]
fn a_remedy_is_whole() {
    let no_header = "Ada Ash,69\nBo Birch,47\nCy Cedar,52\nDi Dale,61\nEd Elm,94\nFlo Fir,8\n";
    for (table, options, cutoffs) in [
        ("id,score\na,80\nb,sick\nc,60\nd,away\ne,x\n", json!({"absent": "x"}), &["80"][..]),
        ("id,written,oral\na,80,3\nb,60,7\n", json!({}), &["80", "7"]),
        (no_header, json!({"score": "69"}), &["61"]),
        ("id,score\na,0\nb,0\nc,0\nd,7\ne,9\nf,-1\n", json!({"absent": -1}), &["9"]),
        ("id,score\na,1\na,9\nb,5\nc,2\nd,3\n", json!({}), &["5", "3", "5"]),
    ] {
        assert_eq!(cutoffs_after_remedies(&Scratch::with(table), options), cutoffs, "{table}");
    }
}

#[test]
fn a_rule_file_is_the_whole_job() {
    let scratch = Scratch::with("id,score\na,1\nb,2\n");
    scratch.put("year/marks.csv", SIX);
    scratch
        .put("year/rule.toml", "input = 'marks.csv'\nclasses = 'A,B\\,b,C'\ncutoffs = '80,50'\noutput = 'out.csv'\n");
    scratch.split("--config year/rule.toml");
    assert_eq!(scratch.column("year/out.csv", "placement_class"), ["A", "B,b", "C", "B,b", "C", "A"]);
    assert_eq!(scratch.split("in.csv --config year/rule.toml").rows.placed, 2);
    let errors = String::from_utf8(scratch.run("cutline year/rule.toml").stderr).unwrap();
    assert!(errors.contains("cutline split --config year/rule.toml"), "{errors}");
}

#[test]
fn numbers_and_dates_in_a_rule_file_keep_their_spelling() {
    let scratch = Scratch::with("id,score\n1.10,5\n1.1,5\nc,5\nd,9999\n");
    for seed in ["2024.10", "2026-05-03", "1_000", "0x10"] {
        scratch.put("rule.toml", format!("lottery = {seed}\nsizes = [1_0]\nabsent = 9_999\nexclude = 1.10\n"));
        let summary = scratch.split("in.csv --config rule.toml");
        assert_eq!((summary.rule.lottery.as_deref(), summary.rule.seats), (Some(seed), Some(vec![10])));
        assert_eq!((summary.rows.placed, summary.key.exclude), (2, vec!["1.10".to_owned()]));
    }
    scratch.put("rule.toml", "output = \"out\\new.csv\"\n");
    assert_eq!(scratch.refusal("in.csv --config rule.toml").1["line"], 1);
}

#[test]
fn a_dropped_value_that_can_change_a_class_is_warned_of() {
    let scratch = Scratch::with("id,form,age,score\n1,a,3,90\n2,a,4,99\n3,b,5,60\n4,b,6,x\n5,b,7,40\n");
    for (rule, flags, is_warned) in [
        ("absent = 99", "--absent x", true),
        ("absent = 'x'", "--absent x --absent y", false),
        ("absent = 'x'\ntie_break = 'age'", "--tie-break id", true),
        ("absent = 'x'\nsizes = 1", "--sizes 2", false),
    ] {
        scratch.put("rule.toml", rule);
        let summary = scratch.split(&format!("in.csv --config rule.toml {flags}"));
        assert_eq!(codes(&summary).contains(&"overridden"), is_warned, "{rule} {flags}");
    }
}

#[test]
fn false_overrides_a_rule_file_unless_an_earlier_release_saved_it() {
    let scratch = Scratch::with(SIX);
    scratch.put("rule.toml", "rank = true\n");
    let has_rank = |options: cutline::Options| {
        let job = cutline::Split::new([scratch.path("in.csv")]).options(options.config(scratch.path("rule.toml")));
        job.run().unwrap().options.contains_key("rank")
    };
    let off = cutline::Options::new().rank(false);
    assert!(!has_rank(serde_json::from_value(json!(off)).unwrap()) && !has_rank(off));
    assert!(has_rank(serde_json::from_value(json!({"rank": false})).unwrap()));
}

#[test]
fn the_reports_command_gives_the_same_classes() {
    let scratch = Scratch::with(SIX);
    scratch.put("rule.toml", r"classes = ['Science, advanced', 'B\', 'C']");
    let first = scratch.split("in.csv --config rule.toml --report r.html");
    let page = scratch.text("r.html").replace("&#39;", "'");
    let arguments = page.split("cutline split ").nth(1).unwrap().split('<').next().unwrap();
    assert_eq!(scratch.split(arguments).groups, first.groups);
}

#[test]
fn equal_tickets_in_one_draw_are_an_error() {
    let scratch = Scratch::with("form,no,score\n1/2,3,50\n1,2/3,50\n2,1,40\n");
    assert_eq!(scratch.refusal("in.csv --id form --id no --sizes 1 --lottery x").1["code"], "duplicate_id");
}

#[test]
fn a_table_of_sizes_is_read_before_the_cohort_and_is_never_replaced() {
    let scratch = Scratch::with("id,g,score\n1,a,x\n2,a,3\n");
    assert_eq!(scratch.refusal("in.csv --by g --sizes-from none.csv").1["file"], "none.csv");
    scratch.put("sizes/s.csv", "g,seats\na,1\n");
    assert_eq!(scratch.refusal("in.csv --by g --sizes-from sizes -o sizes/s.csv").1["code"], "bad_output");
}

#[test]
fn an_appeal_writes_no_rejects_and_shows_no_other_child() {
    let scratch = Scratch::with("id,score\nK1,75\nZ2,75\nZ3,93.75\nZ4,850\nZ5,8O\nZ6,12.25\nZ7,42.25\nZ8,43.25\n");
    scratch.put("rule.toml", "rejects = 'bad.csv'\n");
    assert_eq!(line(&scratch.split("in.csv --config rule.toml --explain K1")).0, "75");
    assert_eq!(scratch.listing(), ["in.csv", "rule.toml"]);
    let error = scratch.refusal("in.csv --config rule.toml --explain K1 --strict").1.to_string();
    assert!(error.contains("far from all others") && !error.contains("Z4") && !error.contains("850"), "{error}");
}

#[test]
fn an_input_that_changes_but_keeps_its_size_and_time_is_noticed() {
    // The top students are named between the passes.
    for (stage, is_at_end) in [(cutline::Stage::Writing, false), (cutline::Stage::Counting, true)] {
        let scratch = Scratch::with("id,score\nA1,10\nA2,20\nA3,30\nA4,40\n");
        let (input, time) = (scratch.path("in.csv"), scratch.path("in.csv").metadata().unwrap().modified().unwrap());
        let options = cutline::Options::new().on_progress(move |progress| {
            if progress.stage == stage && (progress.done > 0) == is_at_end {
                std::fs::write(&input, "id,score\nA1,99\nA2,98\nA3,30\nA4,40\n").unwrap();
                std::fs::File::options().write(true).open(&input).unwrap().set_modified(time).unwrap();
            }
        });
        let job = cutline::Split::new([scratch.path("in.csv")]).options(options);
        let job = if is_at_end { job } else { job.output(scratch.path("out.csv")) };
        assert_eq!(job.run().unwrap_err().code(), "input_changed");
    }
}

#[test]
fn decisions_and_conditions_for_one_class_take_no_further_pass() {
    let scratch =
        Scratch::with("id,score,maths,decision\nA1,10,9,top\nA2,20,9,\nA3,30,9,\nA4,40,1,\nA5,,,mid\nA6,35,9,\n");
    let (sender, stages) = std::sync::mpsc::channel();
    let options = cutline::Options::new()
        .classes(["top", "mid", "rest"])
        .fixed("decision")
        .require("top:maths>=5".parse().unwrap())
        .on_progress(move |progress| sender.send(progress.stage).unwrap());
    let job = cutline::Split::new([scratch.path("in.csv")]).options(options).output(scratch.path("out.csv"));
    let sizes = Vec::from_iter(job.run().unwrap().groups[0].classes.iter().map(|class| class.size));
    assert_eq!(scratch.column("out.csv", "placement_class"), ["top", "rest", "rest", "mid", "mid", "top"]);
    assert_eq!(sizes, [2, 2, 2]);
    let mut stages = Vec::from_iter(stages.try_iter());
    stages.dedup();
    assert_eq!(stages, [cutline::Stage::Counting, cutline::Stage::Writing]);
}
