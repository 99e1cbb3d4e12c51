//! Searching bytes 64 at a time.
//!
//! AVX-512 or AVX2 is used where the processor has it, as found at run time. [`Portable`] is their
//! safe reference: it runs everywhere else, and the tests hold all three to the same answers.

use super::Level;

/// 64 bytes of a buffer.
pub(crate) trait Window: Copy {
    /// A bit for each byte that is one of `wanted`, lowest first. `wanted` must be ASCII.
    fn find<const N: usize>(self, wanted: [u8; N]) -> u64;

    /// Writes `base` plus the position of each set bit. It may write anything after those.
    ///
    /// It looks up eight bits at a time: a loop that ran for just the set bits would end at a
    /// different count each time, and be mispredicted.
    #[inline(always)]
    fn list(self, bits: u64, base: u32, out: &mut [u32; 64]) {
        let mut count = 0;
        for (byte, offset) in bits.to_le_bytes().into_iter().zip([0, 8, 16, 24, 32, 40, 48, 56]) {
            let positions = SET_BITS[usize::from(byte)].map(|position| base + offset + u32::from(position));
            out[count..count + 8].copy_from_slice(&positions);
            count += byte.count_ones() as usize;
        }
    }
}

/// The positions of the set bits of each byte, and then any.
static SET_BITS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
        at += 1;
    }
    table
};

/// Something that takes the windows of a buffer in order. `take` must be `#[inline(always)]`, so
/// that it too is compiled for the processor's instructions.
pub(crate) trait Visitor {
    /// `live` marks the bytes that exist: all of them, except in the last window.
    fn take(&mut self, window: impl Window, live: u64);
}

pub(crate) fn visit<V: Visitor>(bytes: &[u8], visitor: V) -> V {
    visit_up_to(Level::Avx512, bytes, visitor)
}

pub(crate) fn visit_up_to<V: Visitor>(level: Level, bytes: &[u8], visitor: V) -> V {
    match level.min(Level::detected()) {
        // SAFETY: the function's only requirement is its features, which were just detected.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => unsafe { x86::with_avx512(bytes, visitor) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => unsafe { x86::with_avx2(bytes, visitor) },
        _ => walk(bytes, visitor, |window| Portable(*window)),
    }
}

#[inline(always)]
fn walk<V: Visitor, W: Window>(bytes: &[u8], visitor: V, load: impl Fn(&[u8; 64]) -> W) -> V {
    // A local copy can live in registers.
    let mut visitor = std::convert::identity(visitor);
    let (whole, tail) = bytes.as_chunks();
    for window in whole {
        visitor.take(load(window), u64::MAX);
    }
    // Not ASCII, so never found.
    let mut padded = [0xff; 64];
    padded[..tail.len()].copy_from_slice(tail);
    visitor.take(load(&padded), (1 << tail.len()) - 1);
    visitor
}

/// Compares eight bytes at a time in ordinary integers (SWAR).
#[derive(Clone, Copy)]
struct Portable([u8; 64]);

impl Window for Portable {
    #[inline(always)]
    fn find<const N: usize>(self, wanted: [u8; N]) -> u64 {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        const LOW_SEVEN: u64 = 0x7f * ONES;
        self.0.as_chunks().0.iter().rev().fold(0, |mask, &word| {
            let top_bits = wanted.iter().fold(0, |found, &byte| {
                let difference = u64::from_le_bytes(word) ^ (u64::from(byte) * ONES);
                found | !(((difference & LOW_SEVEN) + LOW_SEVEN) | difference | LOW_SEVEN)
            });
            // SWAR: the multiplication gathers each byte's lowest bit into the top byte.
            mask << 8 | (top_bits >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
        })
    }
}

/// The two window types are made only inside the functions that require their features. So
/// wherever one exists, its instructions are there to be used.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{SET_BITS, Visitor, Window, walk};

    #[derive(Clone, Copy)]
    struct Avx2([__m256i; 2]);

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub(super) fn with_avx2<V: Visitor>(bytes: &[u8], visitor: V) -> V {
        // SAFETY: each load takes 32 of the window's 64 bytes, and needs no alignment.
        walk(bytes, visitor, |window| unsafe {
            Avx2([_mm256_loadu_si256(window.as_ptr().cast()), _mm256_loadu_si256(window[32..].as_ptr().cast())])
        })
    }

    impl Window for Avx2 {
        #[inline(always)]
        fn find<const N: usize>(self, wanted: [u8; N]) -> u64 {
            // SAFETY: `self` proves AVX2, and these instructions touch no memory.
            unsafe {
                let [mut low, mut high] = [_mm256_setzero_si256(); 2];
                for byte in wanted {
                    low = _mm256_or_si256(low, _mm256_cmpeq_epi8(self.0[0], _mm256_set1_epi8(byte as i8)));
                    high = _mm256_or_si256(high, _mm256_cmpeq_epi8(self.0[1], _mm256_set1_epi8(byte as i8)));
                }
                u64::from(_mm256_movemask_epi8(low) as u32) | u64::from(_mm256_movemask_epi8(high) as u32) << 32
            }
        }

        /// The same steps as the portable ones, but with the base held in a vector.
        #[inline(always)]
        fn list(self, bits: u64, base: u32, out: &mut [u32; 64]) {
            // SAFETY: `self` proves AVX2. Each load takes one array of 8 bytes. Each store takes 8 integers, after at most
            // 8 for each of the earlier bytes, and so stays within the 64. Neither needs alignment.
            unsafe {
                let (mut base, mut next) = (_mm256_set1_epi32(base as i32), out.as_mut_ptr());
                for byte in bits.to_le_bytes() {
                    let positions = _mm256_cvtepu8_epi32(_mm_loadl_epi64(SET_BITS[usize::from(byte)].as_ptr().cast()));
                    _mm256_storeu_si256(next.cast(), _mm256_add_epi32(base, positions));
                    base = _mm256_add_epi32(base, _mm256_set1_epi32(8));
                    next = next.add(byte.count_ones() as usize);
                }
            }
        }
    }

    #[derive(Clone, Copy)]
    struct Avx512 {
        bytes: __m512i,
        /// 0 to 63.
        positions: __m512i,
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi2,bmi1,popcnt")]
    pub(super) fn with_avx512<V: Visitor>(bytes: &[u8], visitor: V) -> V {
        // SAFETY: the load takes just the array's 64 bytes, and needs no alignment.
        let load = |bytes: &[u8; 64]| unsafe { _mm512_loadu_si512(bytes.as_ptr().cast()) };
        let positions = load(&std::array::from_fn(|position| position as u8));
        walk(bytes, visitor, |window| Avx512 { bytes: load(window), positions })
    }

    impl Window for Avx512 {
        #[inline(always)]
        fn find<const N: usize>(self, wanted: [u8; N]) -> u64 {
            let mut found = 0;
            for byte in wanted {
                // SAFETY: `self` proves AVX-512, and these instructions touch no memory.
                found |= unsafe { _mm512_cmpeq_epi8_mask(self.bytes, _mm512_set1_epi8(byte as i8)) };
            }
            found
        }

        #[inline(always)]
        fn list(self, bits: u64, base: u32, out: &mut [u32; 64]) {
            // SAFETY: `self` proves AVX-512. Each store fills just one array of 16 integers, and needs no alignment.
            unsafe {
                let mut packed = _mm512_maskz_compress_epi8(bits, self.positions);
                let mut store = |slots: &mut [u32; 16]| {
                    let positions = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed));
                    _mm512_storeu_si512(
                        slots.as_mut_ptr().cast(),
                        _mm512_add_epi32(positions, _mm512_set1_epi32(base as i32)),
                    );
                    packed = _mm512_alignr_epi32::<4>(packed, packed);
                };
                let [first, rest @ ..] = out.as_chunks_mut().0 else { return };
                store(first);
                if bits.count_ones() > 16 {
                    for slots in rest {
                        store(slots);
                    }
                }
            }
        }
    }
}

/// A mask moved on by one byte, across windows: the bytes that follow those of `mask`.
#[inline(always)]
pub(crate) fn after(mask: u64, carry: &mut u64) -> u64 {
    mask << 1 | std::mem::replace(carry, mask >> 63)
}
