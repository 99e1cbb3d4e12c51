//! Enums whose variants each have one stable name, shared by flags, JSON and messages.

/// Declares an enum with `ALL`, `name`, `Display`, `FromStr` and serde support.
macro_rules! named_enum {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $type:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $name:literal,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        $visibility enum $type {
            $($(#[$variant_meta])* #[serde(rename = $name)] $variant,)+
        }

        impl $crate::named::Named for $type {
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::named::Named::name(*self))
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::error::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $crate::named::parse(text)
            }
        }
    };
}
pub(crate) use named_enum;

use crate::error::{Error, Result};

pub(crate) trait Named: Copy + 'static {
    const ALL: &[Self];

    fn name(self) -> &'static str;
}

pub(crate) fn parse<T: Named>(text: &str) -> Result<T> {
    T::ALL.iter().copied().find(|variant| variant.name() == text).ok_or_else(|| {
        let names: Vec<_> = T::ALL.iter().map(|variant| variant.name()).collect();
        Error::is_not(text, &format!("one of: {}", names.join(", ")))
    })
}

/// A parser for a flag, which lists the names in help and completions.
#[cfg(feature = "cli")]
pub(crate) fn choice<T: Named + Send + Sync>() -> impl clap::builder::TypedValueParser<Value = T> {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(T::ALL.iter().map(|variant| variant.name())).try_map(|name| parse::<T>(&name))
}
