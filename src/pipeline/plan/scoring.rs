//! The steps of the score as the options ask for them.

use crate::engine::{Fraction, Score};
use crate::error::{Error, Result};
use crate::options::Settings;
use crate::remedy::Remedy;
use crate::summary::{Key, ScorePart};
use crate::text::{counted, fold_spacing, quoted};

/// The score `columns`, each with its weight and its maximum.
pub(crate) fn parts(settings: &Settings, columns: &[String]) -> Result<Vec<ScorePart>> {
    let Settings { weights, out_of, range, .. } = settings;
    let lists = [("--weights", weights.len(), false), ("--out-of", out_of.len(), true), ("--range", range.len(), true)];
    for (flag, given, may_be_one) in lists {
        if given > usize::from(may_be_one) && given != columns.len() {
            let columns = counted(columns.len() as u64, "score column");
            let once = if may_be_one { "one for all, or " } else { "" };
            return Err(Error::bad_rule(format!("{flag} has {} for {columns}", counted(given as u64, "value")))
                .with_remedy(format!("give {once}one for each --score")));
        }
    }
    let part = |(index, column): (usize, &String)| ScorePart {
        maximum: out_of.get(index).or(out_of.first()).copied(),
        ..ScorePart::new(column.clone(), weights.get(index).copied().unwrap_or(1.into()))
    };
    Ok(columns.iter().enumerate().map(part).collect())
}

/// Fails unless the `key`, from the options or from a saved summary, gives every student a score or a reason.
pub(crate) fn check(key: &Key) -> Result<()> {
    let weights = || key.score.iter().map(ScorePart::exact_weight);
    if weights().all(Fraction::is_zero) {
        return Err(Error::bad_rule("every weight is 0, so every total would be").with_remedy("change --weights"));
    }
    if key.mean && weights().any(Fraction::is_negative) {
        return Err(Error::bad_rule("a mean can't have a weight below 0")
            .with_remedy(Remedy::new("take the sum").set("mean", false)));
    }
    if key.score.iter().any(|part| part.maximum.is_some_and(|maximum| maximum <= Score::default())) {
        return Err(Error::bad_rule("--out-of must be above 0").with_remedy("give the full marks of each part"));
    }
    let (parts, cores) = (key.score.len(), key.score.iter().filter(|part| part.core).count());
    match key.best {
        Some(best) if !(cores.max(1)..=parts).contains(&best) => {
            let cause = format!("--best {best} is not from {} to {parts}, the number of score columns", cores.max(1));
            return Err(
                Error::bad_rule(cause).with_remedy("give --score for each part, and count the core parts in --best")
            );
        }
        None if cores > 0 => {
            return Err(Error::bad_rule("--core names a part that counts among the best few, and all parts count")
                .with_remedy(Remedy::new("say how many count").ask("best", "K")));
        }
        _ => {}
    }
    let mut names = std::collections::HashSet::new();
    if let Some(twice) = key.points.iter().find(|grade| !names.insert(fold_spacing(&grade.name))) {
        return Err(Error::bad_rule(format!(
            "--points has the grade {} twice, ignoring case and spacing",
            quoted(&twice.name)
        ))
        .with_remedy("give each grade once"));
    }
    key.recipe().map(drop)
}
