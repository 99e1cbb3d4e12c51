//! Finding the bytes that matter, 64 at a time. This is the crate's only `unsafe` code.
//!
//! AVX2 is used where the processor has it, as found at run time. [`portable`] is its safe twin: it
//! runs everywhere else, and the tests hold the two to the same answers.
#![allow(unsafe_code)]

/// One bit for each byte of a window, lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Masks {
    pub delimiters: u64,
    pub quotes: u64,
    pub returns: u64,
    pub feeds: u64,
}

/// Something that takes the windows of a buffer in order. `take` must be `#[inline(always)]`, so
/// that it too is compiled with the processor's bit instructions.
pub(super) trait Windows {
    /// `live` marks the bytes that exist: all of them, except in the last window.
    fn take(&mut self, masks: Masks, live: u64);
}

pub(super) fn each_window(bytes: &[u8], delimiter: u8, windows: &mut impl Windows) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("popcnt") {
        // SAFETY: the function's only requirement is the three features, which were just detected.
        return unsafe { with_avx2(bytes, delimiter, windows) };
    }
    portable(bytes, delimiter, windows);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,popcnt")]
fn with_avx2(bytes: &[u8], delimiter: u8, windows: &mut impl Windows) {
    use std::arch::x86_64::{_mm256_cmpeq_epi8, _mm256_loadu_si256, _mm256_movemask_epi8, _mm256_set1_epi8};

    walk(bytes, windows, |window| {
        // SAFETY: the window has 64 readable bytes, each load takes 32 of them, and neither needs alignment.
        let (low, high) =
            unsafe { (_mm256_loadu_si256(window.as_ptr().cast()), _mm256_loadu_si256(window[32..].as_ptr().cast())) };
        let find = |byte: u8| {
            let half =
                |half| u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(half, _mm256_set1_epi8(byte as i8))) as u32);
            half(low) | half(high) << 32
        };
        Masks { delimiters: find(delimiter), quotes: find(b'"'), returns: find(b'\r'), feeds: find(b'\n') }
    });
}

/// Compares eight bytes at a time in ordinary integers.
pub(super) fn portable(bytes: &[u8], delimiter: u8, windows: &mut impl Windows) {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    const LOW_SEVEN: u64 = 0x7f * ONES;
    walk(bytes, windows, |window| {
        let find = |byte: u8| {
            window.as_chunks().0.iter().rev().fold(0, |mask, &word| {
                let difference = u64::from_le_bytes(word) ^ (u64::from(byte) * ONES);
                let zero_bytes = !(((difference & LOW_SEVEN) + LOW_SEVEN) | difference | LOW_SEVEN) >> 7;
                // The product gathers each byte's lowest bit into the top byte.
                mask << 8 | zero_bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56
            })
        };
        Masks { delimiters: find(delimiter), quotes: find(b'"'), returns: find(b'\r'), feeds: find(b'\n') }
    });
}

#[inline(always)]
fn walk(bytes: &[u8], windows: &mut impl Windows, classify: impl Fn(&[u8; 64]) -> Masks) {
    let (whole, tail) = bytes.as_chunks();
    for window in whole {
        windows.take(classify(window), u64::MAX);
    }
    // No delimiter is this byte, since delimiters are ASCII.
    let mut padded = [0xff; 64];
    padded[..tail.len()].copy_from_slice(tail);
    windows.take(classify(&padded), (1 << tail.len()) - 1);
}
