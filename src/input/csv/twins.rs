//! Holds each fast path to its plain twin. The property tests and the fuzz targets share these checks.

use super::scan::{Index, Syntax, fresh};
use super::simd::{self, Masks, Windows};
use super::{plain, wide};

impl Windows for Vec<(Masks, u64)> {
    fn take(&mut self, masks: Masks, live: u64) {
        self.push((masks, live));
    }
}

/// Panics if the scanners differ on `bytes`. Returns whether the wide one took them.
pub(crate) fn check_scanners(bytes: &[u8], delimiter: u8) -> bool {
    let (mut native, mut portable) = (Vec::new(), Vec::new());
    simd::each_window(bytes, delimiter, &mut native);
    simd::portable(bytes, delimiter, &mut portable);
    assert_eq!(native, portable);

    let (mut slow, mut fast) = (Index::default(), Index::default());
    let expected = plain::scan(bytes, Syntax { delimiter, is_lead_byte: None }, fresh(&mut Some(&mut slow), bytes));
    let found = wide::scan(bytes, delimiter, fresh(&mut Some(&mut fast), bytes));
    assert_eq!(found, wide::scan(bytes, delimiter, None));
    let Some(found) = found else { return false };
    assert_eq!(found, expected);
    assert_eq!(fast.ends[..fast.fields], slow.ends[..slow.fields]);
    assert_eq!((fast.records(), fast.has_escapes), (slow.records(), slow.has_escapes));
    true
}

#[test]
fn the_wide_scanner_agrees_with_the_plain_one() {
    let tidy = [",", ",", "\n", "\r\n", "\r", "ab", "é", ",\"x\",", ",\"a,\r\n\"\"b\"\n", ",\"\","];
    let mut rng = fastrand::Rng::with_seed(5);
    let mut taken = 0;
    for round in 0..20_000 {
        let mut bytes: Vec<u8> = (0..rng.usize(..120)).flat_map(|_| tidy[rng.usize(..tidy.len())].bytes()).collect();
        bytes.truncate(rng.usize(..=bytes.len()));
        if round % 3 == 0 {
            bytes.insert(rng.usize(..=bytes.len()), b"\"\" "[rng.usize(..3)]);
        }
        taken += usize::from(check_scanners(&bytes, b','));
    }
    assert!((13_000..19_000).contains(&taken), "{taken}");
    assert!(check_scanners(&[b','; 200], b',') && check_scanners(&[b'\n'; 200], b','));
}
