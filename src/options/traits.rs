//! What an option needs, and how its value behaves. Each option in `settings.rs` lists its own.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trait {
    NeedsId,
    /// It needs a row for each student, which a table of counts lacks.
    NeedsStudents,
    /// It needs more of a row than its score, which is all that a `Tally` has.
    NeedsRows,
    /// It needs the rows in order and on one machine, which Spark doesn't give.
    NeedsOrder,
    /// It needs the input to be files, and not a data frame.
    NeedsFiles,
    /// It says how the cohort's own files are laid out, and so nothing of any other table.
    Layout,
    /// It is a part of the rule, which saved lines bring with them.
    Rule,
    /// Its values are files or folders to read.
    Path,
    /// Each value is a file to read, or a language's code.
    PathOrCode,
    /// Its flag takes a list with commas. Other lists repeat their flag.
    Commas,
    /// Each of its values can change a class, so a flag that drops one of the rule file's gets a warning.
    EachCounts,
    /// A flag may name others in place of the rule file's, but gets a warning if it names fewer.
    NumberCounts,
    /// As a flag, it also replaces this key of the rule file.
    Replaces(&'static str),
}

/// Declares `Settings`. Each option has its help, its type, its traits, and the attributes for clap and for serde.
macro_rules! settings {
    ($($heading:literal {$(
        $(#[doc = $help:literal])+
        $field:ident $(as $name:literal)?: $type:ty, [$($trait:expr),*], arg($($arg:tt)*), serde($($serde:tt)*);
    )+})+) => {
        #[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "cli", derive(clap::Args))]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct Settings {
            $($(
                $(#[doc = $help])+
                #[cfg_attr(feature = "cli", arg(long $(= $name)?, help_heading = $heading, $($arg)*))]
                #[serde($(rename = $name,)? $($serde)*)]
                pub $field: $type,
            )+)+
            /// The switches that were set to false, which overrides a rule file. Their own fields can't say so, since
            /// the `Options` that earlier releases saved have false for a switch that was never set.
            #[cfg_attr(feature = "cli", arg(skip))]
            #[serde(skip_serializing_if = "Vec::is_empty")]
            pub off: Vec<String>,
        }

        /// Each option's name in a rule file, its traits, and whether it is given.
        pub(super) const OPTIONS: &[(&str, &[Trait], fn(&Settings) -> bool)] = &[$($((
            [$($name,)? stringify!($field)][0],
            &[$($trait),*],
            |settings| settings.$field != <$type>::default(),
        ),)+)+];
    };
}
pub(super) use settings;
