//! A byte buffer that can be written past its end.

use std::ops::Deref;

use crate::input::csv::PADDING;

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

    /// Makes room for `size` more bytes, which are not resident until they are filled.
    pub(super) fn reserve(&mut self, size: usize) {
        self.bytes.reserve((self.len + size).saturating_sub(self.bytes.len()));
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

    /// Appends the first `len` of the `bytes`. A few are copied in a fixed size, which takes no call.
    #[inline(always)]
    pub(super) fn push_start_of(&mut self, bytes: &[u8], len: usize) {
        match bytes.first_chunk::<PADDING>() {
            Some(chunk) if len <= PADDING => {
                self.room(PADDING).copy_from_slice(chunk);
                self.len += len;
            }
            _ => self.push_long(&bytes[..len]),
        }
    }

    /// Inlined, this copy would be merged with that of a fixed size, and both would take a call.
    #[inline(never)]
    fn push_long(&mut self, bytes: &[u8]) {
        self.push(bytes);
    }
}
