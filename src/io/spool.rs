//! A private copy of input that can't be read twice where it is: streams, and what is unpacked or transcoded.

use std::io::{self, Read};

use super::{MAX_ROW_BYTES, Store, TempFile, row_too_long};
use crate::control::Control;
use crate::error::{Code, Error, Result};

/// The compressed files of a cohort may unpack to this many bytes, plus `MAX_RATIO` times their size.
/// That keeps a small file from filling the disk.
const UNPACK_ALLOWANCE: u64 = 1 << 30;
const MAX_RATIO: u64 = 500;
/// The widest window that `zstd --long` writes. Memory is touched only as far as the content reaches.
const MAX_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };

/// One temporary file that holds every stream of a cohort.
pub(crate) struct Spool<'a> {
    control: &'a Control,
    file: TempFile,
    /// Where the store now being written starts.
    start: u64,
    /// What is left of `UNPACK_ALLOWANCE`, and of what earlier files added to it.
    allowance: u64,
}

impl<'a> Spool<'a> {
    pub(crate) fn new(control: &'a Control) -> Self {
        Self { control, file: TempFile::default(), start: 0, allowance: UNPACK_ALLOWANCE }
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.control.check()?;
        self.file.append(bytes).map(drop)
    }

    /// What was written since the last call.
    pub(crate) fn finish(&mut self, name: &str) -> Result<Store> {
        let (file, end) = self.file.open()?;
        let start = std::mem::replace(&mut self.start, end);
        Ok(Store::spooled(name, file, start, end - start))
    }

    pub(crate) fn copy(
        &mut self,
        name: &str,
        mut stream: impl Read,
        failed: impl Fn(io::Error) -> Error,
    ) -> Result<Store> {
        let mut buffer = vec![0; 256 << 10];
        let (mut since_line_end, mut is_parquet) = (0, None);
        loop {
            let bytes = match stream.read(&mut buffer) {
                Ok(0) => return self.finish(name),
                Ok(length) => &buffer[..length],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(failed(error)),
            };
            // An endless row must not fill the disk first. The margin is for UTF-16, which takes more room than the row will.
            since_line_end =
                if memchr::memchr2(b'\n', b'\r', bytes).is_some() { 0 } else { since_line_end + bytes.len() };
            if !*is_parquet.get_or_insert(bytes.starts_with(b"PAR1")) && since_line_end > 3 * MAX_ROW_BYTES {
                return Err(row_too_long().in_file(name));
            }
            self.write(bytes)?;
        }
    }

    /// The content of `store` if it is gzip or zstd, and otherwise `store` itself.
    pub(crate) fn unpack(&mut self, store: Store) -> Result<Store> {
        let damaged = |error: io::Error| Error::damaged(&store.name, "compressed file", error);
        let decoder: Box<dyn Read> = match store.head(4)?[..] {
            [0x1f, 0x8b, ..] => Box::new(flate2::read::MultiGzDecoder::new(store.reader()?)),
            [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
                let mut decoder = zstd::Decoder::new(store.reader()?).map_err(damaged)?;
                decoder.window_log_max(MAX_WINDOW_LOG).map_err(damaged)?;
                Box::new(decoder)
            }
            _ => return Ok(store),
        };
        let limit = self.allowance.saturating_add(store.len.saturating_mul(MAX_RATIO));
        let unpacked = self.copy(&store.name, decoder.take(limit.saturating_add(1)), damaged)?;
        self.allowance = limit.checked_sub(unpacked.len).ok_or_else(|| {
            let limit = format!("{} GiB plus {MAX_RATIO} times its size", UNPACK_ALLOWANCE >> 30);
            Error::new(Code::PastLimit, format!("the compressed input unpacks to more than the limit of {limit}"))
                .in_file(&store.name)
                .with_remedy("if it really is a table of results, unpack it first")
        })?;
        Ok(unpacked)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_of_a_cohort_share_one_limit_on_unpacking() {
        let packed = zstd::encode_all("1\n".repeat(1 << 20).as_bytes(), 0).unwrap();
        let control = Control::default();
        let mut spool = Spool { allowance: 3 << 20, ..Spool::new(&control) };
        let mut unpack = || {
            spool.write(&packed)?;
            let store = spool.finish("in.csv.zst")?;
            spool.unpack(store)
        };
        assert_eq!(unpack().unwrap().len, 2 << 20);
        assert_eq!(unpack().unwrap_err().code(), "past_limit");
    }
}
