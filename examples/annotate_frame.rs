//! Annotates a Parquet file through a data frame, with options from JSON, as a job would take them from its configuration.
//!
//! ```sh
//! cargo run --example annotate_frame -- data/cohort.parquet annotated.parquet '{"by": "school", "sizes": ["25%"]}'
//! ```

use std::fs::File;

use cutline::polars::prelude::{ParquetReader, ParquetWriter, SerReader};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [input, output, options] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: annotate_frame INPUT OUTPUT OPTIONS".into());
    };
    let results = ParquetReader::new(File::open(input)?).finish()?;
    let (mut annotated, summary) = cutline::assign(&results, &serde_json::from_str(options)?)?;
    ParquetWriter::new(File::create(output)?).finish(&mut annotated)?;
    println!("{}", serde_json::to_string_pretty(&summary)?);
    Ok(())
}
