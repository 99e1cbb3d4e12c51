//! A rule in whole sentences, for the terminal, the report and the letters alike.

use super::tables::balanced_columns;
use super::wording::{Paragraph, Wording};
use crate::engine::{ChoiceOrder, Fraction, Score, Shares, Size, Ties};
use crate::options::language::say;
use crate::summary::{Class, Condition, Operator, Order, Rule, ScorePart, TieBreak};
use crate::text::joined;

impl Wording<'_> {
    /// `2 × maths + language`, or the same parts as a list if they are not simply added up.
    pub(crate) fn score_parts(&self) -> String {
        let key = &self.summary.key;
        let parts = key.score.iter().map(|part| match self.weight(part) {
            Some(weight) => format!("{weight} × {}", part.column),
            None => part.column.clone(),
        });
        if key.mean || key.best.is_some() { self.language.list(parts) } else { joined(parts, " + ") }
    }

    /// `None` for a weight of 1.
    pub(super) fn weight(&self, part: &ScorePart) -> Option<String> {
        (part.exact_weight() != Fraction::from(1)).then(|| self.fraction(part.exact_weight()))
    }

    /// A percentage is held as a fraction where another size is one.
    fn fraction(&self, fraction: Fraction) -> String {
        let text = self.language.decimal(fraction);
        text.strip_suffix("/100").map_or(text.clone(), |percent| format!("{percent}%"))
    }

    /// How marks become a score.
    pub(crate) fn scoring(&self) -> Vec<String> {
        let (language, key) = (self.language, &self.summary.key);
        let id = match (key.best, key.mean) {
            (None, false) => "rule-score",
            (None, true) => "rule-score-mean",
            (Some(_), false) => "rule-score-best",
            (Some(_), true) => "rule-score-best-mean",
        };
        let mut sentences = vec![say!(language, id, parts = self.score_parts(), count = key.best)];
        if key.mean && key.score.iter().any(|part| self.weight(part).is_some()) {
            sentences.push(self.text("rule-weighted-mean"));
        }
        let cores = language.list(key.score.iter().filter(|part| part.core).map(|part| &part.column));
        if !cores.is_empty() {
            sentences.push(say!(language, "rule-core", parts = cores));
        }
        let pair = |name: &str, value: Score| format!("{name} = {}", language.decimal(value));
        let grades = language.commas(key.points.iter().map(|grade| pair(&grade.name, grade.points)));
        if !grades.is_empty() {
            sentences.push(say!(language, "rule-points", grades = grades));
        }
        let maxima = language.commas(key.score.iter().filter_map(|part| Some(pair(&part.column, part.maximum?))));
        if !maxima.is_empty() {
            sentences.push(say!(language, "rule-out-of", maxima = maxima));
        }
        if let Some(rounding) = key.round {
            let mode = rounding.mode().to_string();
            let step = Score::from_billionths(Score::UNIT / 10_i64.pow(rounding.places()));
            sentences.push(say!(language, "rule-round", mode = mode, step = language.decimal(step)));
        }
        sentences
    }

    /// Which score is best.
    pub(crate) fn order(&self) -> String {
        say!(self.language, "rule-order", best = self.best())
    }

    pub(crate) fn tie_breaks(&self) -> Vec<String> {
        let describe = |(index, tie_break): (usize, &TieBreak)| {
            let wins = match (tie_break.order, tie_break.dates) {
                (Order::Ascending, None) => "lower",
                (Order::Ascending, _) => "earlier",
                (_, None) => "higher",
                _ => "later",
            };
            let id = if index == 0 { "rule-tie-break" } else { "rule-next-tie-break" };
            say!(self.language, id, wins = wins, column = &tie_break.column)
        };
        self.summary.key.tie_break.iter().enumerate().map(describe).collect()
    }

    /// How students are scored and ordered.
    pub(super) fn merit(&self) -> Paragraph {
        [self.scoring(), vec![self.order()], self.tie_breaks()].concat()
    }

    /// What becomes of a missed paper.
    pub(crate) fn absences(&self) -> String {
        let key = &self.summary.key;
        self.text(match (key.partial_totals && key.score.len() > 1, key.mean) {
            (true, true) => "rule-absent-mean",
            (true, false) => "rule-absent-zero",
            (false, _) if key.best.is_some() => "rule-absent-best",
            (false, _) => "rule-absent",
        })
    }

    /// Who is in the cohort, how the cutoffs were drawn, who can't take a seat, and the sections.
    pub(crate) fn rule(&self) -> Vec<Paragraph> {
        let (language, summary) = (self.language, self.summary);
        let (key, rule) = (&summary.key, &summary.rule);
        let filters = key
            .filter
            .iter()
            .map(|filter| say!(language, "rule-filter", condition = self.condition(filter), count = filter.caught));
        let sizes = match &summary.cutoffs_from {
            Some(file) => vec![say!(language, "rule-saved-in", file = file)],
            None => self.sizes(rule, |_| true),
        };
        let mut classes = summary.groups.iter().flat_map(|group| &group.classes);
        let has_tie = classes.any(|class| class.on_line.max(class.first_below) > Some(1));
        let tells_of_ties = has_tie || rule.lottery.is_some() || rule.ties_by_line.is_some();
        let ties = if tells_of_ties { self.ties(rule, |_| true) } else { Vec::new() };
        let requirements = key.require.iter().map(|requirement| {
            let id = if requirement.class.is_some() { "rule-class-require" } else { "rule-require" };
            let class = requirement.class.as_ref().or(rule.classes.last());
            say!(language, id, class = class, condition = self.condition(requirement), count = requirement.caught)
        });
        let mut paragraphs =
            vec![filters.collect(), sizes, ties, requirements.collect(), self.given_places(), self.dealing()];
        paragraphs.retain(|sentences| !sentences.is_empty());
        paragraphs
    }

    fn given_places(&self) -> Paragraph {
        if self.summary.amends_draft() {
            return self.amendment();
        }
        let option = |name: &str| self.summary.options.get(name).and_then(|value| value.as_str());
        let columns = self.summary.options.get("fixed").and_then(|columns| columns.as_array());
        let fixed = columns.map(|columns| {
            let names = self.language.list(columns.iter().filter_map(|column| column.as_str()));
            say!(self.language, "rule-fixed", column = names)
        });
        let kept = option("keep").map(|file| match option("margin") {
            None => say!(self.language, "rule-keep", file = file),
            Some(margin) => say!(self.language, "rule-margin", file = file, margin = self.language.decimal(margin)),
        });
        fixed.into_iter().chain(kept).collect()
    }

    /// What bore on the classes beside the rule, where a draft was amended.
    pub(super) fn amendment(&self) -> Paragraph {
        let kept = self.summary.has_earlier_placement().then(|| self.text("rule-some-kept"));
        kept.into_iter().chain([self.text("rule-amended")]).collect()
    }

    fn dealing(&self) -> Paragraph {
        let classes = self.summary.groups.iter().map(|group| &group.classes).find(|classes| !classes.is_empty());
        let mut sentences = Vec::from_iter(classes.into_iter().flatten().filter_map(|class| self.sections_of(class)));
        let balanced = self.language.list(balanced_columns(self.summary));
        if !sentences.is_empty() && self.summary.has_earlier_placement() {
            sentences.push(self.text("rule-smallest-section"));
        } else if !balanced.is_empty() {
            sentences.push(say!(self.language, "rule-balance", columns = balanced));
        }
        sentences
    }

    /// It makes no claim of even strength, which few students or many fixed ones can't give.
    pub(super) fn sections_of(&self, class: &Class) -> Option<String> {
        let count = class.sections.len();
        (count > 0).then(|| say!(self.language, "rule-sections", class = &class.name, count = count))
    }

    /// `maths is at least 50`
    pub(super) fn condition(&self, Condition { column, operator, value, dates, .. }: &Condition) -> String {
        let relation = match (operator, dates.is_some()) {
            (Operator::Equal, _) => "is",
            (Operator::NotEqual, _) => "is-not",
            (Operator::Below, false) => "below",
            (Operator::AtMost, false) => "at-most",
            (Operator::AtLeast, false) => "at-least",
            (Operator::Above, false) => "above",
            (Operator::Below, true) => "before",
            (Operator::AtMost, true) => "no-later",
            (Operator::AtLeast, true) => "no-earlier",
            (Operator::Above, true) => "after",
        };
        let value = if value.is_empty() { self.text("blank") } else { value.clone() };
        say!(self.language, "condition", relation = relation, column = column, value = value)
    }

    /// The sizes and minimums of the classes that are `is_told`.
    pub(super) fn sizes(&self, rule: &Rule, is_told: impl Fn(usize) -> bool) -> Paragraph {
        let (language, by) = (self.language, &self.summary.key.by);
        let Some((last, better)) = rule.classes.split_last() else { return Vec::new() };
        if better.is_empty() {
            return vec![say!(language, "rule-one-class", class = last)];
        }
        let mut sentences =
            Vec::from_iter((!by.is_empty()).then(|| say!(language, "rule-groups", columns = language.list(by))));
        sentences.extend(rule.choices.map(|order| match order {
            ChoiceOrder::BestFirst => self.text("rule-best-first"),
            ChoiceOrder::FirstChoicesFirst => self.text("rule-choices-first"),
        }));
        let sizes = rule.sizes();
        if let Some(file) = &rule.sizes_from {
            sentences.push(say!(language, "rule-sizes-from", file = file));
            sentences.extend((!sizes.is_empty()).then(|| self.text("rule-sizes-otherwise")));
        } else if rule.shares() == Shares::Equal && rule.choices.is_none() {
            sentences.push(say!(language, "rule-equal", classes = language.list(&rule.classes)));
            return sentences;
        }
        for (index, class) in better.iter().enumerate().filter(|&(index, _)| is_told(index)) {
            let id = match index {
                _ if rule.choices.is_some() => "rule-size-chosen",
                0 => "rule-size-first",
                _ => "rule-size-next",
            };
            sentences.extend(sizes.get(index).map(|&size| say!(language, id, class = class, size = self.size(size))));
            sentences.extend(rule.cutoffs.as_ref().map(|cutoffs| {
                let minimum = language.decimal(cutoffs[index]);
                say!(language, "rule-minimum", best = self.best(), class = class, minimum = minimum)
            }));
        }
        sentences.push(say!(language, "rule-rest", class = last));
        sentences
    }

    fn size(&self, size: Size) -> String {
        match size {
            Size::Seats(seats) => self.language.count(seats),
            Size::Percent(_) => self.language.decimal(size),
            Size::Fraction(fraction) => self.fraction(fraction),
        }
    }

    /// The policy for ties in the classes that are `is_told`, if the rule needs one.
    pub(super) fn ties(&self, rule: &Rule, is_told: impl Fn(usize) -> bool) -> Paragraph {
        if let Some(seed) = &rule.lottery {
            return vec![say!(self.language, "rule-lottery", seed = seed)];
        }
        if self.summary.cutoffs_from.is_some() || !is_sized(rule) {
            return Vec::new();
        }
        let Some(by_class) = &rule.ties_by_line else {
            let policy = if rule.choices.is_some() { Ties::Include } else { rule.ties };
            return vec![say!(self.language, "rule-ties", policy = policy.to_string())];
        };
        let told = rule.classes.iter().zip(by_class).enumerate().filter(|&(index, _)| is_told(index));
        told.map(|(_, (class, policy))| {
            say!(self.language, "rule-class-ties", class = class, policy = policy.to_string())
        })
        .collect()
    }
}

/// Whether any class has a limited number of seats.
pub(super) fn is_sized(rule: &Rule) -> bool {
    let has_equal_shares = rule.shares() == Shares::Equal && rule.choices.is_none() && rule.classes.len() > 1;
    has_equal_shares || rule.sizes_from.is_some() || !rule.sizes().is_empty()
}
