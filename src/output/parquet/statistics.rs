//! The lowest and highest value of a column chunk, and its number of nulls.
//!
//! polars could work these out, but does so in polars-compute, which is built without optimization.

use parquet::basic::Type as Physical;
use parquet::file::statistics::Statistics as Stored;
use parquet::schema::types::ColumnDescriptor;

/// Longer bounds would bloat the footer, which every reader loads whole.
const MAX_BOUND_BYTES: usize = 4096;

#[derive(Default)]
pub(super) struct Statistics {
    /// `None` if there are only nulls.
    bounds: Option<(Bound, Bound)>,
    nulls: usize,
}

#[derive(PartialEq, PartialOrd)]
pub(super) enum Bound {
    Integer(i64),
    Float(f64),
    Bytes(Vec<u8>),
}

impl Statistics {
    /// `values` are those that aren't null.
    pub(super) fn new<T: Copy + PartialOrd>(
        mut values: impl Iterator<Item = T>,
        nulls: usize,
        bound: impl Fn(T) -> Bound,
    ) -> Self {
        let widen = |(low, high): (T, T), value: T| {
            (if value < low { value } else { low }, if value > high { value } else { high })
        };
        let bounds = values.next().map(|first| values.fold((first, first), widen));
        Self { bounds: bounds.map(|(low, high)| (bound(low), bound(high))), nulls }
    }

    pub(super) fn of_bytes<'a>(values: impl Iterator<Item = &'a [u8]>, nulls: usize) -> Self {
        Self::new(values, nulls, |bytes| Bound::Bytes(bytes.to_vec()))
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.nulls += other.nulls;
        self.bounds = match (self.bounds.take(), other.bounds) {
            (Some((low, high)), Some((other_low, other_high))) => {
                Some((if other_low < low { other_low } else { low }, if other_high > high { other_high } else { high }))
            }
            (own, other) => own.or(other),
        };
    }

    pub(super) fn for_column(&self, column: &ColumnDescriptor) -> Option<Stored> {
        let nulls = Some(self.nulls as u64);
        Some(match column.physical_type() {
            Physical::INT64 => {
                let (low, high) = self.both(Bound::integer);
                Stored::int64(low, high, None, nulls, false)
            }
            Physical::DOUBLE => {
                let (low, high) = self.floats();
                Stored::double(low, high, None, nulls, false)
            }
            Physical::BYTE_ARRAY => {
                let (low, high) = self.both(|bound| Some(bound.bytes()?.into()));
                Stored::byte_array(low, high, None, nulls, false)
            }
            _ => return None,
        })
    }

    /// The lowest and the highest, or neither.
    fn both<T>(&self, convert: impl Fn(&Bound) -> Option<T>) -> (Option<T>, Option<T>) {
        self.bounds.as_ref().and_then(|(low, high)| convert(low).zip(convert(high))).unzip()
    }

    /// The format asks for a lowest zero to be negative, and a highest to be positive.
    fn floats(&self) -> (Option<f64>, Option<f64>) {
        let (low, high) = self.both(|bound| if let Bound::Float(float) = bound { Some(*float) } else { None });
        (low.map(|low| if low == 0.0 { -0.0 } else { low }), high.map(|high| if high == 0.0 { 0.0 } else { high }))
    }
}

impl Bound {
    fn integer(&self) -> Option<i64> {
        if let Self::Integer(integer) = self { Some(*integer) } else { None }
    }

    fn bytes(&self) -> Option<Vec<u8>> {
        match self {
            Self::Bytes(bytes) if bytes.len() <= MAX_BOUND_BYTES => Some(bytes.clone()),
            _ => None,
        }
    }
}
