//! Reading and writing CSV, against the `csv` crate.

use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{records, schedule};
use crate::{Formulas, Options, OutputFormat, RosterOrder, Split};

const TEXTS: &[&str] = &[
    "",
    "plain",
    "a,b",
    "say \"hi\"",
    "two\nlines",
    "\r\n9,9,9\r\n",
    "\"",
    " é ",
    "sixteen letters.",
    "a\ttab, in twenty-three",
    "exactly thirty-two bytes, truly.",
    "a rather long name, which fills more than one window of the SIMD scanner",
];

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn well_formed_csv_comes_through_as_the_csv_crate_reads_it(
        rows in vec((select(TEXTS), 0..10_u8, select(TEXTS)), 1..30),
        terminator in select(vec![csv::Terminator::CRLF, csv::Terminator::Any(b'\n'), csv::Terminator::Any(b'\r')]),
        style in select(vec![csv::QuoteStyle::Always, csv::QuoteStyle::Necessary]),
        schedule in schedule(),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let [input, output, rosters] = ["in.csv", "out.csv", "rosters"].map(|name| folder.path().join(name));
        let mut writer = csv::WriterBuilder::new().terminator(terminator).quote_style(style).from_path(&input).unwrap();
        writer.write_record(["name", "id", "score", "note"]).unwrap();
        for (id, (name, score, note)) in rows.into_iter().enumerate() {
            writer.write_record([name, &id.to_string(), &score.to_string(), note]).unwrap();
        }
        drop(writer);
        let mut expected = records(&input);
        expected.iter_mut().for_each(|row| row.push(if row[2].as_str() >= "5" { "special" } else { "regular" }.into()));

        let options = schedule.apply(Options::new().cutoffs([5]).roster_order(RosterOrder::Rank).formulas(Formulas::Keep));
        let job = Split::new([&input]).options(options.roster_column("note").roster_column("id")).output(&output);
        job.clone().rosters(&rosters).run().unwrap();
        assert_eq!(records(&output), expected);

        job.output_format(OutputFormat::Tsv).run().unwrap();
        let as_tsv = csv::ReaderBuilder::new().delimiter(b'\t').from_path(&output).unwrap().into_deserialize::<Vec<String>>();
        assert_eq!(Vec::from_iter(as_tsv.map(Result::unwrap)), expected);

        expected.sort_by(|a, b| b[2].cmp(&a[2]));
        let special = expected.iter().filter(|row| row[4] == "special").map(|row| vec![row[3].clone(), row[1].clone()]);
        assert_eq!(records(&rosters.join("special.csv")), Vec::from_iter(special));
    }

    #[test]
    fn rosters_are_the_same_with_a_table_to_copy_from_as_without(
        rows in vec((select([TEXTS, &["=1+1"]].concat()), select(vec!["3", "7", "8.5", "", "8O"]), select(TEXTS)), 1..30),
        classes in select(vec![["top", "rest"], ["=top", "rest"]]),
        order in select(vec![RosterOrder::Input, RosterOrder::Rank]),
        format in select(vec![OutputFormat::Csv, OutputFormat::Tsv]),
        schedule in schedule(),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let [input, output, alone, beside] = ["in.csv", "out", "alone", "beside"].map(|name| folder.path().join(name));
        let mut writer = csv::Writer::from_path(&input).unwrap();
        writer.write_record(["name", "id", "score", "note"]).unwrap();
        for (id, (name, score, note)) in [("Ann", "9", ""), ("Bo", "1", "")].into_iter().chain(rows).enumerate() {
            writer.write_record([name, &id.to_string(), score, note]).unwrap();
        }
        drop(writer);
        let options = schedule.apply(Options::new().classes(classes).cutoffs([5]).rank(true).roster_order(order));
        let job = Split::new([&input]).options(options).rejects(folder.path().join("rejects.csv"));
        job.clone().rosters(&alone).run().unwrap();
        job.rosters(&beside).output(&output).output_format(format).run().unwrap();
        let files = Vec::from_iter(fs::read_dir(&alone).unwrap().map(|entry| entry.unwrap().file_name()));
        assert_eq!(files.len(), 3);
        for file in files {
            assert_eq!(fs::read_to_string(beside.join(&file)).unwrap(), fs::read_to_string(alone.join(&file)).unwrap());
        }
    }

    #[test]
    fn the_first_bad_row_is_the_one_reported(
        good in vec(select(vec!["1,x,5\n", "2,\"two\r\nlines\",6\r\n", "\n", ",,\r", "3,5'9\" tall,7\n"]), 0..20),
        bad in vec(select(vec!["4,x,8O\n", "5,x\n", ",x,9\n", "6,\"x\"y,1\n"]), 5),
        schedule in schedule(),
    ) {
        let (folder, before) = (tempfile::tempdir().unwrap(), good.concat() + "0,x,1\n");
        let input = folder.path().join("in.csv");
        fs::write(&input, format!("id,name,score\n{before}{}", bad.concat())).unwrap();
        let error = Split::new([&input]).options(schedule.apply(Options::new())).run().unwrap_err();
        assert_eq!(error.line(), Some(2 + before.replace("\r\n", "\n").matches(['\r', '\n']).count() as u64));
    }
}
