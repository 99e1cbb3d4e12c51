//! Holds each fast path to its plain twin. The property tests and the fuzz targets share these checks.

use super::scan::{self, Index, Rest, Syntax};
use super::simd::Level;
use super::{cutter, plain, wide};

/// Panics if the scanners differ on `bytes`. Returns whether the wide one took them.
pub(crate) fn check_scanners(bytes: &[u8], delimiter: u8) -> bool {
    let (syntax, mut slow) = (Syntax { delimiter, is_lead_byte: None }, Index::default());
    let expected = plain::scan(bytes, syntax, &mut slow);
    assert_eq!(scan::count_lines(bytes), scan::line_starts(bytes).count() as u64);
    if let Some(cut) = cutter::quick_cut(bytes, delimiter) {
        let before = plain::scan(&bytes[..cut], syntax, &mut Index::default());
        assert!(before.end == cut || before.rest == Rest::TextAfterQuote);
    }
    let taken = [Level::Portable, Level::Avx2, Level::Avx512].map(|level| {
        let mut fast = Index::default();
        let Some(found) = wide::scan(level, bytes, delimiter, &mut fast) else { return false };
        assert_eq!(found, expected);
        assert_eq!(fast.ends[..fast.fields], slow.ends[..slow.fields]);
        assert_eq!((fast.records(), fast.has_escapes), (slow.records(), slow.has_escapes));
        true
    });
    assert_eq!(taken, [taken[0]; 3]);
    taken[0]
}

#[test]
fn the_wide_scanner_agrees_with_the_plain_one() {
    let tidy = [",", ",", "\n", "\r\n", "\r", "ab", "é", ",\"x\",", ",\"a,\r\n\"\"b\"\n", ",\"\",", ",\"\n\","];
    let mut rng = fastrand::Rng::with_seed(5);
    let mut taken = 0;
    for round in 0..6000 {
        let mut bytes: Vec<u8> = (0..rng.usize(..120)).flat_map(|_| tidy[rng.usize(..tidy.len())].bytes()).collect();
        bytes.truncate(rng.usize(..=bytes.len()));
        if round % 3 == 0 {
            bytes.insert(rng.usize(..=bytes.len()), b"\"\" "[rng.usize(..3)]);
        }
        taken += usize::from(check_scanners(&bytes, b','));
    }
    assert!((4000..5800).contains(&taken), "{taken}");
    assert!(check_scanners(&[b','; 200], b',') && check_scanners(&[b'\n'; 200], b','));
}
