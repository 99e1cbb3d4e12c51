//! A byte buffer that can be written past its end.

use std::ops::Deref;

#[derive(Default)]
pub(crate) struct Buffer {
    /// The first `len` bytes are the content. The rest stays, so that it needn't be zeroed again.
    bytes: Vec<u8>,
    len: usize,
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl Buffer {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn set_len(&mut self, len: usize) {
        self.len = len;
    }

    /// The `size` bytes after the content. [`set_len`](Self::set_len) then takes in those that were filled.
    #[inline(always)]
    pub(super) fn room(&mut self, size: usize) -> &mut [u8] {
        if self.bytes.len() < self.len + size {
            self.grow(size);
        }
        &mut self.bytes[self.len..][..size]
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        self.bytes.resize(self.len + more + (self.len / 8).max(4096), 0);
    }

    #[inline(always)]
    pub(super) fn push_byte(&mut self, byte: u8) {
        self.push(&[byte]);
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.len += bytes.len();
    }
}
