//! Quick ways to read the rows and columns of a block, as they are in the file.

/// At least so many bytes follow each row, so that a short one can be copied in a fixed size.
pub(crate) const PADDING: usize = 96;

/// Where a record lies in its block.
#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub start: u32,
    /// Where its line end starts.
    pub end: u32,
    /// Its first entry in the index's `ends`.
    pub first_field: u32,
    pub fields: u32,
}

/// A CRLF, or else a CR or an LF and then any byte.
#[derive(Clone, Copy)]
pub(crate) struct LineEnd(pub [u8; 2]);

impl LineEnd {
    pub(crate) fn new(bytes: &[u8]) -> Self {
        Self([bytes[0], bytes[bytes.len() - 1]])
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        1 + usize::from(self.0 == *b"\r\n")
    }
}

/// The first `width` fields of each row.
#[derive(Clone, Copy)]
pub(crate) struct RawRows<'a> {
    /// The block and its padding.
    pub(super) bytes: &'a [u8],
    pub(super) rows: &'a [Row],
    pub(super) ends: &'a [u32],
    pub(super) width: usize,
}

/// The leading fields of one row.
pub(crate) struct RawRow<'a> {
    /// The first `len` bytes are the fields, and the rest of the block follows.
    pub from_start: &'a [u8],
    pub len: usize,
    /// How many of the fields asked for the row lacks.
    pub missing: usize,
    pub line_end: LineEnd,
}

impl<'a> RawRows<'a> {
    /// An upper bound on the bytes of all the rows, with the padding.
    pub(crate) fn size(self) -> usize {
        self.bytes.len()
    }

    #[inline(always)]
    pub(crate) fn get(self, row: usize) -> RawRow<'a> {
        let Row { start, end, first_field, fields } = self.rows[row];
        let (mut last_end, mut missing) = (end, 0);
        if fields as usize != self.width {
            std::hint::cold_path();
            last_end = self.ends[first_field as usize + self.width.min(fields as usize) - 1];
            missing = self.width.saturating_sub(fields as usize);
        }
        let line_end = &self.bytes[end as usize..end as usize + 2];
        RawRow {
            from_start: &self.bytes[start as usize..],
            len: (last_end - start) as usize,
            missing,
            line_end: LineEnd(*line_end.as_array().unwrap_or(b"\n\n")),
        }
    }
}

/// A column whose cells' text is just what lies between their delimiters or quotes.
#[derive(Clone, Copy)]
pub(crate) struct RawColumn<'a> {
    /// The block and its padding.
    pub(super) bytes: &'a [u8],
    pub(super) rows: &'a [Row],
    pub(super) ends: &'a [u32],
    pub(super) field: usize,
    /// The fields in each row.
    pub(super) width: usize,
}

impl<'a> RawColumn<'a> {
    /// All the bytes from the start of a cell's text on, and its length.
    #[inline(always)]
    pub(crate) fn padded(self, row: usize) -> (&'a [u8], usize) {
        let at = row * self.width + self.field;
        let start = if self.field == 0 { self.rows[row].start } else { self.ends[at - 1] + 1 } as usize;
        let field = &self.bytes[start..self.ends[at] as usize];
        let len = unquoted(field).len();
        (&self.bytes[start + usize::from(len < field.len())..], len)
    }

    #[inline(always)]
    pub(crate) fn each(self, mut visit: impl FnMut(usize, &[u8])) {
        let Self { bytes, rows, ends, field, width } = self;
        let records = ends[..rows.len() * width].chunks_exact(width).enumerate();
        if field == 0 {
            for ((index, ends), row) in records.zip(rows) {
                visit(index, unquoted(&bytes[row.start as usize..ends[0] as usize]));
            }
        } else {
            assert!(field < width);
            for (index, ends) in records {
                visit(index, unquoted(&bytes[ends[field - 1] as usize + 1..ends[field] as usize]));
            }
        }
    }
}

#[inline(always)]
pub(super) fn unquoted(field: &[u8]) -> &[u8] {
    match field {
        [b'"', inner @ .., _] => inner,
        _ => field,
    }
}
