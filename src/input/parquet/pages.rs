//! Where the pages of a column chunk lie, so that a huge row group can be read a slice at a time.

use std::error::Error;
use std::io::{BufReader, Seek};
use std::ops::Range;

use polars_parquet_format::PageHeader;
use polars_parquet_format::thrift::protocol::TCompactInputProtocol;

use crate::io::StoreReader;

/// The pages of a column that has one value for each row.
pub(super) struct Pages {
    /// The chunk's start. What lies between it and the first data page is the dictionary.
    start: u64,
    /// The offset and the first row of each data page, and then of the chunk's end.
    starts: Vec<(u64, usize)>,
}

/// The ranges of a file that hold some rows, and which rows they hold in all.
pub(super) struct Slice {
    pub bytes: [Range<u64>; 2],
    pub rows: Range<usize>,
}

impl Pages {
    pub(super) fn find(file: StoreReader, chunk: Range<u64>, rows: usize) -> Result<Self, Box<dyn Error>> {
        let mut file = BufReader::with_capacity(512, file.at(chunk.start));
        let (mut starts, mut offset, mut row) = (Vec::new(), chunk.start, 0);
        while row < rows {
            let header = PageHeader::read_from_in_protocol(&mut TCompactInputProtocol::new(&mut file, 16 << 20))?;
            if let Some(values) = header
                .data_page_header
                .map(|page| page.num_values)
                .or(header.data_page_header_v2.map(|page| page.num_values))
            {
                starts.push((offset, row));
                row += usize::try_from(values)?;
            }
            file.seek_relative(u32::try_from(header.compressed_page_size)?.into())?;
            offset = file.stream_position()?;
            if offset > chunk.end {
                return Err("a page reaches past its column".into());
            }
        }
        starts.push((offset, row));
        Ok(Self { start: chunk.start, starts })
    }

    pub(super) fn max_rows(&self) -> usize {
        self.starts.windows(2).map(|page| page[1].1 - page[0].1).max().unwrap_or(0)
    }

    pub(super) fn slice(&self, rows: &Range<usize>) -> Slice {
        let first = self.starts[self.starts.partition_point(|&(_, row)| row <= rows.start) - 1];
        let end = self.starts[self.starts.partition_point(|&(_, row)| row < rows.end)];
        Slice { bytes: [self.start..self.starts[0].0, first.0..end.0], rows: first.1..end.1 }
    }
}
