//! Finding and using instructions that not every processor has.

/// Which instructions to use, if the processor has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(crate) enum Level {
    Portable,
    Avx2,
    Avx512,
}

impl Level {
    /// The best that this processor has. On one whose AVX-512 lacks VBMI2, AVX2 measured faster.
    pub(crate) fn detected() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
                return if has!("avx512f") && has!("avx512bw") && has!("avx512vbmi2") {
                    Self::Avx512
                } else {
                    Self::Avx2
                };
            }
        }
        Self::Portable
    }
}

/// Runs a copy of `work` that is compiled for AVX2, if the processor has it. `work` must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if Level::detected() >= Level::Avx2 {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the function's only requirement is its features, which were just detected.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// Starts to fetch some memory into the cache, without waiting for it.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn prefetch<T>(address: *const T) {
    // SAFETY: every x86-64 processor has this instruction, which reads nothing and so may be given any address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
}

/// The start and the end are all there is of a short slice, and a long one is fetched ahead as it is read.
#[inline(always)]
pub(crate) fn prefetch_ends<T>(values: &[T]) {
    prefetch(values.as_ptr());
    prefetch(values.as_ptr_range().end);
}
