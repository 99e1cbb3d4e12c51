//! What the fuzz targets run. Each panics on a finding.

use crate::{ErrorKind, Options, Split};

/// The SIMD scanners and the quick cut, against the scalar scanner.
pub fn scanner(bytes: &[u8]) {
    for delimiter in [b',', b'\t'] {
        crate::input::csv::tests::check_scanners(bytes, delimiter);
    }
}

/// The fast number parser against the full one, and a formatted score against itself.
pub fn number(bytes: &[u8]) {
    crate::rows::number::check_parsers(bytes);
    if let Ok(number) = crate::rows::number::parse_text(bytes, crate::DecimalMark::Point) {
        assert_eq!(number.value.score.to_string().parse().ok(), Some(number.value.score));
    }
}

/// Detection and all that follows it: any bytes give a result or an error, and the same one at any block size.
pub fn detection(bytes: &[u8]) {
    // Damaged binary formats panic inside other crates, where that is caught; a fuzzer aborts first.
    if [&b"PAR1"[..], b"PK", b"\xd0\xcf", b"\x1f\x8b", b"\x28\xb5"].iter().any(|magic| bytes.starts_with(magic)) {
        return;
    }
    let input = std::env::temp_dir().join(format!("cutline-fuzz-{}", std::process::id()));
    std::fs::write(&input, bytes).unwrap();
    let [whole, cut] = [None, Some(7)].map(|block_size| {
        let options = Options { block_size, ..Options::new().threads(1) };
        let result = Split::new([&input]).options(options).output("/dev/null").rejects("/dev/null").run();
        result
            .map(|summary| (summary.groups, summary.rows))
            .map_err(|error| assert_ne!(error.kind(), ErrorKind::Io, "{error}"))
    });
    std::fs::remove_file(input).unwrap();
    assert_eq!(whole, cut);
}
