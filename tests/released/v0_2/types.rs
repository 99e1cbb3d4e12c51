//! Values, variants and trait implementations.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use cutline::summary::{self, DateFormat, InputFormat, Level, Operator, Rule, Section};
use cutline::{
    Change, ChangeKind, Compare, ComparedTable, Comparison, Condition, Error, ErrorKind, FinishedBatch, Fraction,
    NoteCode, Reason, Size,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{condition, fraction};
use crate::score;

/// Fails to compile unless each type has the bounds, and those that every public type has.
macro_rules! implement {
    ([$($bounds:tt)*] $($type:ty),+) => {
        const _: () = {
            const fn check<T: Clone + Debug + Send + Sync + Unpin + 'static + $($bounds)*>() {}
            $(check::<$type>();)+
        };
    };
}

implement!([] Compare, FinishedBatch);
implement!([Eq + Serialize + DeserializeOwned] Comparison, ComparedTable, Change, Condition, Section);
implement!([Copy + Eq + Serialize + DeserializeOwned] Fraction);
implement!([Copy + Eq + Hash + Serialize + DeserializeOwned] ChangeKind);
implement!([Default] Rule, Level);

/// Checks that the variants have these `names`, in text and in JSON.
#[track_caller]
fn named<T>(variants: &[T], names: &str)
where
    T: Copy + Debug + Display + Ord + Hash + FromStr<Err = Error> + Serialize + DeserializeOwned + Send + Sync,
{
    assert_eq!(variants.iter().map(T::to_string).collect::<Vec<_>>().join(" "), names);
    for (variant, name) in variants.iter().zip(names.split(' ')) {
        assert_eq!(name.parse::<T>().unwrap(), *variant);
        assert_eq!(serde_json::to_value(variant).unwrap(), name);
        assert_eq!(serde_json::from_value::<T>(name.into()).unwrap(), *variant);
    }
}

#[test]
fn variants_keep_their_names() {
    use DateFormat::{DayFirst, MonthFirst, Time, Unambiguous};
    use Operator::{Above, AtLeast, AtMost, Below, Equal, NotEqual};

    named(&[Unambiguous, DayFirst, MonthFirst, Time], "unambiguous day_first month_first time");
    named(&[NotEqual, AtMost, AtLeast, Equal, Below, Above], "!= <= >= = < >");
    named(&[InputFormat::Ods, InputFormat::Html], "ods html");
    named(&[Reason::NoSeats, Reason::Ineligible], "no_seats ineligible");
    named(&[Level::Info, Level::Warning], "info warning");
    assert!(Level::default() < Level::Warning);

    let kinds = [ChangeKind::ChangedClass, ChangeKind::ChangedSection, ChangeKind::New, ChangeKind::Gone];
    assert_eq!(serde_json::to_string(&kinds).unwrap(), r#"["changed_class","changed_section","new","gone"]"#);
}

#[test]
fn notes_keep_their_codes() {
    named(&[NoteCode::DoubtfulRow], "doubtful_row");
    named(&[NoteCode::HeaderLikeStudent], "header_like_student");
    named(&[NoteCode::HiddenRows], "hidden_rows");
    named(&[NoteCode::LostZeros], "lost_zeros");
    named(&[NoteCode::MisleadingName], "misleading_name");
    named(&[NoteCode::MixedPercentages], "mixed_percentages");
    named(&[NoteCode::NearMatch], "near_match");
    named(&[NoteCode::NoSeats], "no_seats");
    named(&[NoteCode::NoneEligible], "none_eligible");
    named(&[NoteCode::NotJoined], "not_joined");
    named(&[NoteCode::Outlier], "outlier");
    named(&[NoteCode::Overridden], "overridden");
    named(&[NoteCode::PassedOver], "passed_over");
    named(&[NoteCode::RepeatedValues], "repeated_values");
    named(&[NoteCode::SecondBlock], "second_block");
    named(&[NoteCode::SharedId], "shared_id");
    named(&[NoteCode::SimilarId], "similar_id");
    named(&[NoteCode::SkippedSheet], "skipped_sheet");
    named(&[NoteCode::UnusedSizes], "unused_sizes");
    named(&[NoteCode::UnmatchedId], "unmatched_id");
}

#[test]
fn fractions() {
    let two_thirds = fraction("2/3");
    assert_eq!(two_thirds.to_string(), "2/3");
    assert_eq!(two_thirds, fraction("4/6"));
    assert_eq!(Fraction::from(2), fraction("2"));
    assert_eq!(Fraction::from(score("0.5")), fraction("1/2"));
    assert_eq!(serde_json::to_string(&two_thirds).unwrap(), r#""2/3""#);
    assert_eq!(serde_json::from_str::<Fraction>(r#""2/3""#).unwrap(), two_thirds);
    assert_eq!("2/3".parse::<Size>().unwrap(), Size::Fraction(two_thirds));
    assert_eq!(Size::Fraction(two_thirds).to_string(), "2/3");
    let error: Error = Fraction::from_str("1/0").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Data);
}

#[test]
fn conditions() {
    let parsed: summary::Condition = condition("maths>=50");
    assert_eq!(parsed.to_string(), "maths>=50");
    let Condition { column, operator, value, dates, caught, .. } = parsed;
    assert_eq!((column, operator, value), ("maths".to_owned(), Operator::AtLeast, "50".to_owned()));
    assert_eq!((dates, caught), (None::<DateFormat>, 0_u64));
    let error: Error = Condition::from_str("maths").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Usage);
}
