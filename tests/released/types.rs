//! Values, variants and trait implementations.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use cutline::summary::{
    Admits, Class, Group, GroupStatus, Input, InputFormat, Key, Note, Order, Rows, Rule, ScorePart, Standing, Student,
    TieBreak,
};
use cutline::{
    Batch, BatchEntry, DecimalMark, Duplicates, Error, ErrorKind, Formulas, Lines, NoteCode, Options, OutputEncoding,
    OutputFormat, Progress, Reason, RosterOrder, Score, Size, Split, Stage, Summary, SummaryRows, Tally, Ties,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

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

implement!([] Split, Batch);
implement!([UnwindSafe + RefUnwindSafe] BatchEntry, Lines, Tally, Summary, Error, Score);
implement!([Default + Serialize + DeserializeOwned] Options, Tally, Key, Rows, Score);
implement!([Eq + Serialize + DeserializeOwned] Summary, Input, Key, ScorePart, TieBreak, Rule, Rows);
implement!([Eq + Serialize + DeserializeOwned] Group, Class, Standing, Student, Note);
implement!([Copy + Eq] Rows, Progress, Size);
implement!([Copy + Eq + Hash] Stage, ErrorKind);
implement!([Copy + Ord + Hash] Score);
implement!([std::error::Error + Serialize] Error);

/// Checks that the variants have these `names`, in text and in JSON, and sort in this order.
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
    assert!(variants.is_sorted(), "{variants:?}");
    assert_eq!("?".parse::<T>().unwrap_err().code(), "bad_option");
}

#[test]
fn choices_keep_their_names() {
    named(&[DecimalMark::Point, DecimalMark::Comma], "point comma");
    named(
        &[Duplicates::Error, Duplicates::First, Duplicates::Last, Duplicates::Best, Duplicates::Allow],
        "error first last best allow",
    );
    named(&[Formulas::Escape, Formulas::Keep], "escape keep");
    named(&[OutputEncoding::Utf8, OutputEncoding::Utf8Bom], "utf-8 utf-8-bom");
    named(&[OutputFormat::Csv, OutputFormat::Tsv, OutputFormat::Parquet, OutputFormat::Xlsx], "csv tsv parquet xlsx");
    named(&[RosterOrder::Input, RosterOrder::Rank], "input rank");
    named(&[SummaryRows::Auto, SummaryRows::None], "auto none");
    named(&[Ties::Nearest, Ties::Include, Ties::Exclude], "nearest include exclude");
    assert_eq!(
        (Duplicates::Error, RosterOrder::Input, SummaryRows::Auto, Ties::Nearest),
        <(Duplicates, RosterOrder, SummaryRows, Ties)>::default()
    );
}

#[test]
fn results_keep_their_names() {
    named(&[Admits::FromLine, Admits::Rest, Admits::Nobody], "from_line rest nobody");
    named(&[GroupStatus::Split, GroupStatus::NoSplit], "split no_split");
    named(
        &[InputFormat::Csv, InputFormat::Parquet, InputFormat::Xlsx, InputFormat::Xls, InputFormat::Frame],
        "csv parquet xlsx xls frame",
    );
    named(&[Order::Descending, Order::Ascending], "desc asc");
    named(
        &[
            Reason::Absent,
            Reason::Incomplete,
            Reason::Excluded,
            Reason::Duplicate,
            Reason::NoSplit,
            Reason::UnknownGroup,
        ],
        "absent incomplete excluded duplicate no_split unknown_group",
    );
    named(
        &[
            NoteCode::Absent,
            NoteCode::CaseVariants,
            NoteCode::Duplicates,
            NoteCode::EmptyClass,
            NoteCode::ExcludeMismatch,
            NoteCode::FormattedCell,
            NoteCode::Formula,
            NoteCode::GuessedEncoding,
            NoteCode::GuessedScore,
            NoteCode::ManyZeros,
            NoteCode::MultilineRow,
            NoteCode::NoId,
            NoteCode::NoSplit,
            NoteCode::NotStudent,
            NoteCode::OddId,
            NoteCode::OverSeats,
            NoteCode::Rejected,
            NoteCode::Rounded,
            NoteCode::StaleFiles,
            NoteCode::UnfilledSeats,
            NoteCode::UnknownGroup,
        ],
        "absent case_variants duplicates empty_class exclude_mismatch formatted_cell formula guessed_encoding \
         guessed_score many_zeros multiline_row no_id no_split not_student odd_id over_seats rejected rounded \
         stale_files unfilled_seats unknown_group",
    );
}

#[test]
fn scores_and_sizes() {
    assert_eq!(Score::from(85), Score::try_from(85_i64).unwrap());
    assert_eq!(Score::try_from(0.1 + 0.2).unwrap(), score("0.3"));
    assert_eq!(score("-8.25e1").to_f64(), -82.5);
    assert_eq!(format!("{:>5}|{:?}", score("1.50"), Score::default()), "  1.5|0");
    assert!(score("9.99") < score("10"));
    let errors: [Error; 3] =
        [Score::try_from(i64::MAX), Score::try_from(f64::NAN), Score::from_str("x")].map(Result::unwrap_err);
    assert_eq!(errors.map(|error| error.kind()), [ErrorKind::Data; 3]);
    assert_eq!(serde_json::to_string(&score("0.1")).unwrap(), "0.1");
    assert_eq!(serde_json::from_str::<Score>("0.1").unwrap(), score("0.1"));

    for (size, text) in [(Size::Seats(40_u64), "40"), (Size::Percent(score("12.5")), "12.5%")] {
        assert_eq!((size.to_string(), text.parse::<Size>().unwrap()), (text.to_owned(), size));
    }
    let error: Error = Size::from_str("many").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Usage);
}
