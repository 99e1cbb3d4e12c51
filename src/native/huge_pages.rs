//! Memory for a large table that is read at random.

/// `vec![0; len]`. In small pages, each read of a large table would also miss the processor's cache of addresses.
pub(crate) fn zeros_in_huge_pages<T: Clone + From<u8>>(len: usize) -> Vec<T> {
    let zeros = vec![T::from(0); len];
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(&zeros);
    zeros
}

/// [`Vec::reserve_exact`], for a table of that kind. What is never filled costs nothing.
pub(crate) fn reserve_in_huge_pages<T>(values: &mut Vec<T>, additional: usize) {
    values.reserve_exact(additional);
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(values.spare_capacity_mut());
}

#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(values: &[T]) {
    const PAGE: usize = 2 << 20;
    let start = values.as_ptr().cast::<u8>();
    let skipped = start.align_offset(PAGE);
    let size = size_of_val(values).saturating_sub(skipped) / PAGE * PAGE;
    if size > 0 {
        // SAFETY: the range lies within `values`, and this advice changes neither its content nor who may use it.
        // A system that declines it gives small pages, so the outcome needs no check.
        unsafe { libc::madvise(start.add(skipped).cast_mut().cast(), size, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_a_plain_vector_of_zeros() {
        for len in [0, 1, 700_001] {
            assert!(zeros_in_huge_pages::<i64>(len) == vec![0; len]);
        }
    }
}
