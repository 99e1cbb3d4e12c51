//! Spelling whole numbers. Marks have one to three digits at random, and a general routine would branch on that.

#[inline(always)]
pub(super) fn push_digits(number: u64, out: &mut Vec<u8>) {
    if number >= 1000 {
        return push_thousands(number, out);
    }
    let length = 1 + usize::from(number >= 10) + usize::from(number >= 100);
    push_last(length, number as u32, out);
}

#[inline(never)]
fn push_thousands(number: u64, out: &mut Vec<u8>) {
    push_digits(number / 1000, out);
    push_last(3, (number % 1000) as u32, out);
}

/// The last `length` of a number's three digits.
#[inline(always)]
fn push_last(length: usize, number: u32, out: &mut Vec<u8>) {
    let digits = (number / 100) | (number / 10 % 10) << 8 | (number % 10) << 16 | u32::from_le_bytes(*b"000\0");
    out.extend_from_slice(&(digits >> (8 * (3 - length))).to_le_bytes());
    out.truncate(out.len() - 4 + length);
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_standard_library() {
        for number in (0..2100).chain([999_999, 1_000_001, u64::MAX]) {
            let mut out = b"x".to_vec();
            super::push_digits(number, &mut out);
            assert_eq!(out, format!("x{number}").as_bytes());
        }
    }
}
