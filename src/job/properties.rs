//! Random cohorts and rules through the whole pipeline, at any block size and thread count, against plain references.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::{Duplicates, ErrorKind, Options, RosterOrder, Score, Size, Split, Summary, Ties};

#[derive(Clone, Debug)]
struct Row {
    id: usize,
    group: u8,
    /// In tenths.
    parts: [Option<i64>; 2],
    age: Option<i64>,
}

#[derive(Debug)]
struct Case {
    classes: usize,
    seats: Option<Vec<u64>>,
    percent: Option<Vec<u64>>,
    /// In tenths, falling.
    cutoffs: Option<Vec<i64>>,
    ties: Ties,
    is_total: bool,
    by_group: bool,
    breaks_ties: bool,
}

/// A score in tenths, and a tie-break in which higher is better and `None` is worst.
type Key = (i64, Option<i64>);

/// Each row's class and rank, by its ID.
type Placements = BTreeMap<usize, (String, String)>;

fn tenths(value: i64) -> String {
    format!("{}", value as f64 / 10.0)
}

impl Case {
    fn random(rng: &mut Rng) -> Self {
        let (classes, kind) = (rng.usize(2..=4), rng.u8(..3));
        let mut sizes = |most| (1..classes).map(|_| rng.u64(..=most)).collect();
        let (seats, percent) = ((kind == 1).then(|| sizes(15)), (kind == 2).then(|| sizes(33)));
        Self {
            classes,
            seats,
            percent,
            cutoffs: (rng.u8(..3) == 0)
                .then(|| (1..classes as i64).map(|class| 40 - 12 * class - rng.i64(0..12)).collect()),
            ties: [Ties::Nearest, Ties::Include, Ties::Exclude][rng.usize(..3)],
            is_total: rng.bool(),
            by_group: rng.bool(),
            breaks_ties: rng.bool(),
        }
    }

    fn options(&self) -> Options {
        let seats = self.seats.iter().flatten().map(|&seats| Size::Seats(seats));
        let percent = self.percent.iter().flatten().map(|&percent| Size::Percent((percent as i32).into()));
        let cutoffs = self.cutoffs.iter().flatten().map(|&cutoff| tenths(cutoff).parse::<Score>().unwrap());
        let classes = (0..self.classes).map(|class| format!("c{class}"));
        let mut options =
            Options::new().score("a").classes(classes).sizes(seats.chain(percent)).cutoffs(cutoffs).ties(self.ties);
        if self.is_total {
            options = options.score("b").weights([2, 1]);
        }
        if self.breaks_ties {
            options = options.tie_break("age:asc");
        }
        if self.by_group { options.by("group") } else { options }
    }

    fn key(&self, row: &Row) -> Option<Key> {
        let score = if self.is_total { 2 * row.parts[0]? + row.parts[1]? } else { row.parts[0]? };
        Some((score, row.age.filter(|_| self.breaks_ties).map(|age| -age)))
    }

    /// How many of the sorted `keys` are above each line, by trying every possible count. `None` if there is no split.
    fn admitted(&self, keys: &[Key]) -> Option<Vec<usize>> {
        let (n, is_equal_shares) =
            (keys.len(), self.seats.is_none() && self.percent.is_none() && self.cutoffs.is_none());
        if n == 0 || (is_equal_shares && keys[0] == keys[n - 1]) {
            return None;
        }
        let possible = || (0..=n).filter(|&count| count == 0 || count == n || keys[count - 1] != keys[count]);
        let mut lines: Vec<usize> = Vec::new();
        for class in 0..self.classes - 1 {
            // In 1200ths of a student, which both percentages and shares of up to four divide.
            let target = match (&self.seats, &self.percent) {
                (Some(seats), _) => 1200 * n.min(lines.last().unwrap_or(&0) + seats[class] as usize),
                (_, Some(percent)) => 12 * n * percent[..=class].iter().sum::<u64>() as usize,
                _ if is_equal_shares => 1200 * n * (class + 1) / self.classes,
                _ => 1200 * n,
            };
            let by_size = match self.ties {
                Ties::Nearest => possible().min_by_key(|count| (1200 * count).abs_diff(target)),
                Ties::Include => possible().find(|count| 1200 * count >= target),
                Ties::Exclude => possible().rfind(|count| 1200 * count <= target),
            };
            let by_mark =
                self.cutoffs.as_ref().map_or(n, |cutoffs| keys.iter().filter(|key| key.0 >= cutoffs[class]).count());
            lines.push(by_size?.min(by_mark));
        }
        Some(lines)
    }

    fn reference(&self, rows: &[Row]) -> Placements {
        let place = |row: &Row| {
            let key = self.key(row)?;
            let mut keys: Vec<_> = rows
                .iter()
                .filter(|other| !self.by_group || other.group == row.group)
                .filter_map(|other| self.key(other))
                .collect();
            keys.sort_by(|a, b| b.cmp(a));
            let above = keys.iter().position(|other| *other == key)?;
            let class = self.admitted(&keys)?.iter().position(|&line| above < line).unwrap_or(self.classes - 1);
            Some((format!("c{class}"), (above + 1).to_string()))
        };
        rows.iter().map(|row| (row.id, place(row).unwrap_or(("unplaced".into(), String::new())))).collect()
    }
}

fn cohort(rng: &mut Rng) -> Vec<Row> {
    let (spread, size) = ([2, 12, 60][rng.usize(..3)], [1, 4, 12, 50][rng.usize(..4)]);
    let row = |id| {
        let mut value = |most| (rng.u8(..12) > 0).then(|| rng.i64(-1..most));
        Row { id, parts: [value(spread), value(spread)], age: value(2), group: rng.u8(..3) }
    };
    (0..size).map(row).collect()
}

fn write(path: &Path, rows: &[Row]) -> PathBuf {
    let cell = |value: Option<i64>| value.map_or(String::new(), tenths);
    let lines = rows.iter().map(|row| {
        format!("{},g{},{},{},{}\n", row.id, row.group, cell(row.parts[0]), cell(row.parts[1]), cell(row.age))
    });
    fs::write(path, format!("id,group,a,b,age\n{}", String::from_iter(lines))).unwrap();
    path.to_owned()
}

fn records(path: &Path) -> Vec<Vec<String>> {
    csv::Reader::from_path(path).unwrap().into_deserialize().map(Result::unwrap).collect()
}

fn scrambled(mut options: Options, rng: &mut Rng) -> Options {
    options.block_size = Some(1 << rng.u8(..12));
    options.threads(rng.usize(1..=4))
}

/// `None` if there is no split.
fn run(inputs: &[PathBuf], options: Options, folder: &Path) -> Option<(Placements, Summary)> {
    let job = Split::new(inputs).options(options.rank(true)).output(folder.join("out.csv"));
    let summary = job.run().inspect_err(|error| assert_eq!(error.kind(), ErrorKind::NoSplit, "{error}")).ok()?;
    let placed = records(&folder.join("out.csv"))
        .into_iter()
        .map(|row| (row[0].parse().unwrap(), (row[row.len() - 1].clone(), row[row.len() - 2].clone())));
    Some((placed.collect(), summary))
}

fn each_case(seed: u64, rounds: usize, check: impl Fn(&Case, &[Row], &mut Rng, &Path)) {
    let (mut rng, folder) = (Rng::with_seed(seed), tempfile::tempdir().unwrap());
    for _ in 0..rounds {
        check(&Case::random(&mut rng), &cohort(&mut rng), &mut rng, folder.path());
    }
}

#[test]
fn random_rules_agree_with_sorting() {
    each_case(1, 600, |case, rows, rng, folder| {
        let expected = case.reference(rows);
        let Some((placed, summary)) =
            run(&[write(&folder.join("in.csv"), rows)], scrambled(case.options(), rng), folder)
        else {
            return assert!(expected.values().all(|(class, _)| class == "unplaced"), "{case:?}");
        };
        assert_eq!(placed, expected, "{case:?} {rows:?}");

        assert_eq!(summary.rows.placed + summary.rows.unplaced, rows.len() as u64);
        for (group, class) in
            summary.groups.iter().flat_map(|group| group.classes.iter().map(move |class| (group, class)))
        {
            let members = rows.iter().filter(|row| {
                group.values.iter().all(|value| *value == format!("g{}", row.group)) && placed[&row.id].0 == class.name
            });
            let scores: Vec<Score> = members.map(|row| tenths(case.key(row).unwrap().0).parse().unwrap()).collect();
            assert_eq!(
                (class.size, class.highest, class.lowest),
                (scores.len() as u64, scores.iter().max().copied(), scores.iter().min().copied())
            );
        }
        for (a, b) in rows
            .iter()
            .flat_map(|a| rows.iter().map(move |b| (a, b)))
            .filter(|(a, b)| !case.by_group || a.group == b.group)
        {
            // Equal keys share a class, and a higher key never has a lower one.
            assert!(
                case.key(b).is_none() || case.key(a) < case.key(b) || placed[&a.id].0 <= placed[&b.id].0,
                "{case:?} {a:?} {b:?}"
            );
        }
    });
}

#[test]
fn order_and_sharding_change_nothing() {
    each_case(2, 200, |case, rows, rng, folder| {
        let whole = run(&[write(&folder.join("in.csv"), rows)], case.options(), folder);
        let mut shuffled = rows.to_vec();
        rng.shuffle(&mut shuffled);
        let shards: Vec<_> = shuffled
            .chunks(rows.len().div_ceil(3))
            .enumerate()
            .map(|(shard, rows)| write(&folder.join(format!("{shard}.csv")), rows))
            .collect();
        let sharded = run(&shards, scrambled(case.options(), rng), folder);
        assert_eq!(sharded.as_ref().map(|run| &run.0), whole.as_ref().map(|run| &run.0), "{case:?}");

        let Some((placed, summary)) = whole else { return };
        fs::write(folder.join("lines.json"), summary.to_json()).unwrap();
        for shard in shards {
            let (alone, _) = run(&[shard], Options::new().cutoffs_from(folder.join("lines.json")), folder).unwrap();
            assert!(alone.iter().all(|(id, (class, _))| *class == placed[id].0), "{case:?}");
        }
    });
}

#[test]
fn repeats_are_settled_before_the_lines_are_drawn() {
    each_case(3, 150, |case, rows, rng, folder| {
        let resits: Vec<_> =
            cohort(rng).iter().zip(rows).map(|(resit, row)| Row { group: row.group, ..resit.clone() }).collect();
        let policy = [Duplicates::First, Duplicates::Last, Duplicates::Best][rng.usize(..3)];
        let wins = |resit: &&Row| {
            policy == Duplicates::Last || (policy == Duplicates::Best && case.key(resit) > case.key(&rows[resit.id]))
        };
        let kept: Vec<_> = rows.iter().map(|row| resits.get(row.id).filter(wins).unwrap_or(row).clone()).collect();

        let inputs = [write(&folder.join("in.csv"), rows), write(&folder.join("resits.csv"), &resits)];
        let sizes = |summary: Summary| summary.groups.into_iter().map(|group| group.classes).collect::<Vec<_>>();
        let found = Split::new(inputs).options(scrambled(case.options().duplicates(policy), rng)).run().ok();
        let expected = Split::new([write(&folder.join("kept.csv"), &kept)]).options(case.options()).run().ok();
        assert_eq!(found.map(sizes), expected.map(sizes), "{case:?} {policy}");
    });
}

#[test]
fn thousands_of_groups_are_counted_as_few_are() {
    let (mut rng, folder) = (Rng::with_seed(4), tempfile::tempdir().unwrap());
    for spread in [30, 1_000_000] {
        let rows: Vec<_> = (0..20_000)
            .map(|id| Row {
                id,
                group: if id % 2 == 0 { 0 } else { rng.u8(..) },
                parts: [Some(rng.i64(0..spread)), None],
                age: None,
            })
            .collect();
        let options = scrambled(Options::new().score("a").by("group"), &mut rng);
        for group in Split::new([write(&folder.path().join("in.csv"), &rows)]).options(options).run().unwrap().groups {
            let scores: Vec<_> = rows
                .iter()
                .filter(|row| group.values[0] == format!("g{}", row.group))
                .filter_map(|row| row.parts[0])
                .collect();
            let cutoff = crate::cutoff(&scores).map(|cutoff| tenths(cutoff).parse().unwrap());
            assert_eq!((group.scored, group.classes[0].cutoff), (scores.len() as u64, cutoff));
        }
    }
}

#[test]
fn well_formed_csv_comes_through_as_the_csv_crate_reads_it() {
    let texts = [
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
        "a rather long name, which fills more than one window of the wide scanner",
    ];
    let (mut rng, folder) = (Rng::with_seed(5), tempfile::tempdir().unwrap());
    let [input, output, rosters] = ["in.csv", "out.csv", "rosters"].map(|name| folder.path().join(name));
    for _ in 0..300 {
        let terminator =
            [csv::Terminator::CRLF, csv::Terminator::Any(b'\n'), csv::Terminator::Any(b'\r')][rng.usize(..3)];
        let style = if rng.bool() { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut writer = csv::WriterBuilder::new().terminator(terminator).quote_style(style).from_path(&input).unwrap();
        writer.write_record(["name", "id", "score", "note"]).unwrap();
        for id in 0..rng.usize(1..30) {
            writer
                .write_record([
                    texts[rng.usize(..texts.len())],
                    &id.to_string(),
                    &rng.u8(..10).to_string(),
                    texts[rng.usize(..texts.len())],
                ])
                .unwrap();
        }
        drop(writer);

        let options = Options::new()
            .cutoffs([5])
            .roster_order(RosterOrder::Rank)
            .roster_column("note")
            .roster_column("id")
            .formulas(crate::Formulas::Keep);
        Split::new([&input]).options(scrambled(options, &mut rng)).output(&output).rosters(&rosters).run().unwrap();
        let mut expected = records(&input);
        expected.iter_mut().for_each(|row| row.push(if row[2].as_str() >= "5" { "special" } else { "regular" }.into()));
        assert_eq!(records(&output), expected);
        Split::new([&input])
            .options(scrambled(Options::new().cutoffs([5]), &mut rng))
            .output(&output)
            .output_format(crate::OutputFormat::Tsv)
            .run()
            .unwrap();
        let respelled =
            csv::ReaderBuilder::new().delimiter(b'\t').from_path(&output).unwrap().into_deserialize::<Vec<String>>();
        assert_eq!(Vec::from_iter(respelled.map(Result::unwrap)), expected);
        expected.sort_by(|a, b| b[2].cmp(&a[2]));
        let special: Vec<_> =
            expected.iter().filter(|row| row[4] == "special").map(|row| vec![row[3].clone(), row[1].clone()]).collect();
        assert_eq!(records(&rosters.join("special.csv")), special);
    }
}

#[test]
fn the_first_bad_row_is_the_one_reported() {
    let (mut rng, folder) = (Rng::with_seed(6), tempfile::tempdir().unwrap());
    let input = folder.path().join("in.csv");
    for _ in 0..300 {
        let good = ["1,x,5\n", "2,\"two\r\nlines\",6\r\n", "\n", ",,\r", "3,5'9\" tall,7\n"];
        let bad = ["4,x,8O\n", "5,x\n", ",x,9\n", "6,\"x\"y,1\n"];
        let before = String::from_iter((0..rng.usize(..20)).map(|_| good[rng.usize(..good.len())])) + "0,x,1\n";
        let after = String::from_iter((0..5).map(|_| bad[rng.usize(..bad.len())]));
        fs::write(&input, format!("id,name,score\n{before}{after}")).unwrap();
        let error = Split::new([&input]).options(scrambled(Options::new(), &mut rng)).run().unwrap_err();
        assert_eq!(
            error.line(),
            Some(2 + before.replace("\r\n", "\n").matches(['\r', '\n']).count() as u64),
            "{before:?}"
        );
    }
}
