use std::path::Path;

use super::*;
use crate::control::Control;
use crate::io::Spool;

fn fixture(name: &str) -> ParquetFile {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/parquet/{name}.parquet"));
    ParquetFile::open(Store::open(&path, &mut Spool::new(&Control::default())).unwrap()).unwrap()
}

#[test]
fn long_cells_make_short_slices() {
    for name in ["long-cells", "long-cells-repeated"] {
        let longest = fixture(name).chunks.iter().map(|chunk| chunk.len).max().unwrap();
        assert!((1 << 20..12 << 20).contains(&(longest * 5000)), "{name}: {longest} rows");
    }
}

#[test]
fn a_slice_of_a_list_reads_only_its_own_pages() {
    let file = fixture("long-lists");
    let leaf = file.columns[1].leaves.start;
    let column = &file.metadata.row_groups[0].parquet_columns()[leaf];
    let values_read = file.chunks.iter().map(|chunk| {
        let rows = chunk.start as usize..chunk.start as usize + chunk.len;
        file.slices[0].find(&file.store, leaf, column, &rows).unwrap().values
    });
    assert!(values_read.len() >= 3);
    assert!(values_read.sum::<usize>() < column.num_values() as usize * 3 / 2);
}

#[test]
fn bounds_prove_a_digit_only_where_no_label_fits_between() {
    for (lowest, highest, proves) in
        [("0001", "9", true), ("S001", "S500", true), ("S001", "Total", false), ("", "9", false), ("A1", "Z9", false)]
    {
        assert_eq!(has_digit_between(lowest.as_bytes(), highest.as_bytes()), proves, "{lowest} to {highest}");
    }
}
