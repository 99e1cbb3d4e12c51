//! Holds each fast path to the scalar scanner. The property tests and the fuzz targets share these checks.

use super::scan::{self, Index, Rest, Syntax};
use super::{chunker, scalar, simd};
use crate::native::Level;

/// Panics if the scanners differ on `bytes`. Returns whether the SIMD one took them.
pub(crate) fn check_scanners(bytes: &[u8], delimiter: u8) -> bool {
    let (syntax, mut slow) = (Syntax { delimiter, is_lead_byte: None }, Index::default());
    let expected = scalar::scan(bytes, syntax, &mut slow);
    assert_eq!(scan::count_lines(bytes), scan::line_starts(bytes).count() as u64);
    if let Some(cut) = chunker::quick_cut(bytes, delimiter) {
        let before = scalar::scan(&bytes[..cut], syntax, &mut Index::default());
        assert!(before.end == cut || before.rest == Rest::TextAfterQuote);
    }
    let taken = [Level::Portable, Level::Avx2, Level::Avx512].map(|level| {
        let mut fast = Index::default();
        let Some(found) = simd::scan(level, bytes, delimiter, &mut fast) else { return false };
        assert_eq!(found, expected);
        assert_eq!(fast.ends[..fast.fields], slow.ends[..slow.fields]);
        assert_eq!((fast.records, fast.has_escapes), (slow.records, slow.has_escapes));
        true
    });
    assert_eq!(taken, [taken[0]; 3]);
    taken[0]
}

#[test]
fn the_simd_scanner_agrees_with_the_scalar_one() {
    use std::io::Write;

    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    for level in [Level::Avx2, Level::Avx512].into_iter().filter(|&level| level > Level::detected()) {
        // Straight to the stream, since the test harness hides what a passing test prints.
        writeln!(std::io::stderr(), "NOT TESTED: the {level:?} scanner, which this processor can't run").unwrap();
    }
    let tidy = [",", ",", "\n", "\r\n", "\r", "ab", "é", ",\"x\",", ",\"a,\r\n\"\"b\"\n", ",\"\",", ",\"\n\","];
    let pieces = prop::collection::vec(select(tidy.to_vec()), 0..120);
    let stray = prop::option::weighted(0.33, (any::<Index>(), select(&b"\"\" "[..])));
    let taken = std::cell::Cell::new(0);
    proptest!(crate::seeded(6000), |(pieces in pieces, length in any::<Index>(), stray in stray)| {
        let mut bytes = pieces.concat().into_bytes();
        bytes.truncate(length.index(bytes.len() + 1));
        if let Some((position, byte)) = stray {
            bytes.insert(position.index(bytes.len() + 1), byte);
        }
        taken.update(|count| count + u32::from(check_scanners(&bytes, b',')));
    });
    assert!((4000..5800).contains(&taken.get()), "{taken:?}");
    assert!(check_scanners(&[b','; 200], b',') && check_scanners(&[b'\n'; 200], b','));
}
