//! How many students of one group hold each key.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::key::with_width;
use super::selection::Overview;

/// Keys laid end to end, in no order. A key may come more than once.
#[derive(Clone, Debug, Default)]
pub(super) struct KeyList {
    /// A key for each of `counts`.
    counted: Vec<i64>,
    counts: Vec<u64>,
    /// A key for each single student, which saves storing a count of 1.
    singles: Vec<i64>,
}

impl KeyList {
    /// Makes room for many single students at once. It costs nothing until it is used, whereas the small
    /// blocks that a growing list leaves behind stay in memory.
    pub(super) fn reserve_many(&mut self) {
        self.singles.reserve((1_usize << 21).saturating_sub(self.singles.len()));
    }

    #[inline(always)]
    pub(super) fn push(&mut self, key: &[i64], count: u64) {
        match count {
            0 => {}
            1 => self.singles.extend(key.iter().copied()),
            _ => self.push_counted(key, count),
        }
    }

    pub(super) fn reserve_counted(&mut self, width: usize, keys: usize) {
        self.counted.reserve(width * keys);
        self.counts.reserve(keys);
    }

    /// Stores the count even if it is 1, which saves a branch. It must not be 0.
    #[inline(always)]
    pub(super) fn push_counted(&mut self, key: &[i64], count: u64) {
        self.counted.extend(key.iter().copied());
        self.counts.push(count);
    }

    /// Takes the keys of single students, end to end.
    pub(super) fn push_singles(&mut self, keys: &[i64]) {
        self.singles.extend_from_slice(keys);
    }

    #[inline(always)]
    fn each(&self, width: usize, visit: &mut impl FnMut(&[i64], u64)) {
        for (key, &count) in self.counted.chunks_exact(width).zip(&self.counts) {
            visit(key, count);
        }
        for key in self.singles.chunks_exact(width) {
            visit(key, 1);
        }
    }
}

/// The keys of one group. It borrows the long lists that the workers made, so merging copies none of them.
#[derive(Clone, Debug)]
pub(crate) struct KeyCounts<'a> {
    width: usize,
    students: u64,
    lists: Vec<Cow<'a, KeyList>>,
    pub(super) overview: OnceLock<Overview>,
}

impl<'a> KeyCounts<'a> {
    pub(super) fn of_lists(width: usize, lists: Vec<Cow<'a, KeyList>>) -> Self {
        let students = |list: &KeyList| list.counts.iter().sum::<u64>() + (list.singles.len() / width) as u64;
        Self { width, students: lists.iter().map(|list| students(list)).sum(), lists, overview: OnceLock::new() }
    }

    /// From keys of `width` parts, each with its count.
    pub(crate) fn new(width: usize, entries: impl IntoIterator<Item = (impl AsRef<[i64]>, u64)>) -> Self {
        let mut list = KeyList::default();
        entries.into_iter().for_each(|(key, count)| list.push(key.as_ref(), count));
        Self::of_lists(width, vec![Cow::Owned(list)])
    }

    /// Counts more students.
    pub(crate) fn push(&mut self, key: &[i64], count: u64) {
        self.students += count;
        self.overview.take();
        self.lists[0].to_mut().push(key, count);
    }

    pub(crate) fn empty(width: usize) -> Self {
        Self::of_lists(width, vec![Cow::default()])
    }

    /// The keys that are `wanted`, each cut to `width` parts.
    pub(super) fn filtered(&self, width: usize, wanted: impl Fn(&[i64]) -> bool) -> Self {
        let mut list = KeyList::default();
        self.each(
            #[inline(always)]
            |key, count| {
                if wanted(key) {
                    list.push(&key[..width], count);
                }
            },
        );
        Self::of_lists(width, vec![Cow::Owned(list)])
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn students(&self) -> u64 {
        self.students
    }

    /// How many times [`each`](Self::each) calls its visitor.
    pub(crate) fn entries(&self) -> usize {
        self.lists.iter().map(|list| list.counts.len() + list.singles.len() / self.width).sum()
    }

    /// Visits every key with a count. A key may come more than once.
    #[inline(always)]
    pub(crate) fn each(&self, mut visit: impl FnMut(&[i64], u64)) {
        for list in &self.lists {
            with_width!(self.width, |width| list.each(width, &mut visit));
        }
    }
}
