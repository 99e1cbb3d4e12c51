//! The steps of a score against plain arithmetic on fractions.

use std::fs;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use super::{records, schedule};
use crate::{Options, Score, Split};

const PARTS: [&str; 4] = ["a", "b", "c", "d"];
/// Every maximum divides it.
const COMMON: i64 = 600;

#[derive(Clone, Debug)]
struct Recipe {
    weights: Vec<i32>,
    maxima: Option<Vec<i32>>,
    /// With whether the part `c` is a core one.
    best: Option<(usize, bool)>,
    is_mean: bool,
    is_partial: bool,
    lower_is_better: bool,
    mode: &'static str,
}

prop_compose! {
    fn recipe()(
        weights in vec(1..5, 4),
        maxima in option::of(vec(select(vec![20, 60, 75, 100]), 4)),
        best in option::of((1..=4_usize, any::<bool>())),
        [is_mean, is_partial, lower_is_better] in any::<[bool; 3]>(),
        mode in select(vec!["", ":down", ":even"]),
    ) -> Recipe {
        Recipe { weights, maxima, best, is_mean, is_partial, lower_is_better, mode }
    }
}

impl Recipe {
    /// In tenths.
    fn reference(&self, marks: &[Option<i64>]) -> Option<i64> {
        let scale = |part: usize| self.maxima.as_ref().map_or(COMMON, |maxima| 100 * COMMON / i64::from(maxima[part]));
        let scaled = |part: usize| Some(marks[part]? * scale(part));
        let (wanted, has_core) = self.best.unwrap_or((4, false));
        let mut counted = Vec::from_iter((0..4).filter(|&part| marks[part].is_some() && !(has_core && part == 2)));
        counted.sort_by_key(|&part| scaled(part).map(|mark| if self.lower_is_better { mark } else { -mark }));
        counted.truncate(wanted - usize::from(has_core));
        counted.extend((has_core && marks[2].is_some()).then_some(2));
        if counted.is_empty() || (counted.len() < wanted && !self.is_partial) {
            return None;
        }
        let weight = |part: &usize| i64::from(self.weights[*part]);
        let sum: i64 = counted.iter().map(|part| 10 * scaled(*part).unwrap() * weight(part)).sum();
        let divisor = COMMON * if self.is_mean { counted.iter().map(weight).sum() } else { 1 };
        let (tenths, twice_rest) = (sum / divisor, 2 * (sum % divisor));
        let goes_up = match self.mode {
            ":down" => false,
            ":even" if twice_rest == divisor => tenths % 2 == 1,
            _ => twice_rest >= divisor,
        };
        Some(tenths + i64::from(goes_up))
    }

    fn options(&self) -> Options {
        let mut options = PARTS.into_iter().fold(Options::new(), Options::score).weights(self.weights.iter().copied());
        options =
            options.out_of(self.maxima.iter().flatten().copied()).mean(self.is_mean).partial_totals(self.is_partial);
        if let Some((best, has_core)) = self.best {
            options = if has_core { options.best(best).core("c") } else { options.best(best) };
        }
        options
            .points("A-", 17)
            .lower_is_better(self.lower_is_better)
            .round(format!("1{}", self.mode).parse().unwrap())
            .cutoffs([40])
    }
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn scores_follow_their_steps_and_so_do_saved_lines(
        recipe in recipe(),
        others in vec(vec(option::weighted(0.8, 0..=20_i64), 4), 0..30),
        schedule in schedule(),
    ) {
        let rows = [vec![vec![Some(1); 4]], others].concat();
        let folder = tempfile::tempdir().unwrap();
        let [input, output, saved] = ["in.csv", "out.csv", "saved.json"].map(|name| folder.path().join(name));
        let cell = |mark: &Option<i64>| mark.map_or(String::new(), |mark| if mark == 17 { "a −".into() } else { mark.to_string() });
        let lines = rows.iter().enumerate().map(|(id, marks)| format!("{id},{}\n", crate::text::joined(marks.iter().map(cell), ",")));
        fs::write(&input, format!("id,a,b,c,d\n{}", String::from_iter(lines))).unwrap();
        let expected = Vec::from_iter(rows.iter().map(|marks| Score::try_from(recipe.reference(marks)? as f64 / 10.0).ok()));

        for options in [recipe.options(), Options::new().cutoffs_from(&saved)] {
            let summary = Split::new([&input]).options(schedule.apply(options)).output(&output).run().unwrap();
            assert_eq!(Vec::from_iter(records(&output).iter().map(|row| row[5].parse::<Score>().ok())), expected);
            assert_eq!(summary.version, 3);
            fs::write(&saved, summary.to_json()).unwrap();
        }
    }
}
