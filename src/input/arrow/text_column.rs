//! Quick ways to read Arrow's text views.

use std::hint::select_unpredictable;

use polars_arrow::array::{Utf8ViewArray, View};

/// Text with no nulls.
#[derive(Clone, Copy)]
pub(crate) struct TextColumn<'a> {
    array: &'a Utf8ViewArray,
    views: &'a [View],
}

impl<'a> TextColumn<'a> {
    pub(super) fn new(array: &'a Utf8ViewArray) -> Self {
        Self { array, views: array.views() }
    }

    /// Gives the bytes from the start of a row's text to the end of its buffer, and the text's length.
    ///
    /// A short text lies in its view. Names fall on both sides of that limit, so a branch would be mispredicted.
    #[inline(always)]
    pub(crate) fn padded(self) -> impl Fn(usize) -> (&'a [u8], usize) {
        let (views, buffers) = (self.views, &self.array.data_buffers()[..]);
        move |row| {
            let View { length, buffer_idx, offset, .. } = views[row];
            let is_inline = length <= View::MAX_INLINE_SIZE;
            let buffer = buffers.get(select_unpredictable(is_inline, 0, buffer_idx as usize));
            let bytes = select_unpredictable(is_inline, bytemuck::cast_slice(views), buffer.map_or(&[], |bytes| bytes));
            let start =
                select_unpredictable(is_inline, row * size_of::<View>() + size_of_val(&length), offset as usize);
            (&bytes[start..], length as usize)
        }
    }

    /// The first byte of each row's text, or 0 for an empty text. Every view holds it.
    pub(crate) fn first_bytes(self) -> impl Iterator<Item = u8> {
        self.views.iter().map(|view| view.prefix.to_ne_bytes()[0])
    }

    #[inline(always)]
    pub(crate) fn each(self, mut visit: impl FnMut(usize, &[u8])) {
        for (row, text) in self.array.values_iter().enumerate() {
            visit(row, text.as_bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_array() {
        for longest in [12, 40] {
            let texts =
                Vec::from_iter((0..2000).map(|row| format!("{row:x>40}")[40 - row % (longest + 1)..].to_owned()));
            let (array, texts) = (Utf8ViewArray::from_slice_values(&texts).sliced(3, 1990), &texts[3..1993]);
            let column = TextColumn::new(&array);
            let text = |row| Some(column.padded()(row)).map(|(from_start, len)| &from_start[..len]);
            assert!((0..texts.len()).filter_map(text).eq(texts.iter().map(String::as_bytes)));
            assert!(column.first_bytes().eq(texts.iter().map(|text| text.bytes().next().unwrap_or(0))));
        }
    }
}
