//! A step of an ETL job: read Parquet into a data frame, place the students, and hand on one class.

use std::fs::{self, File};

use cutline::polars::prelude::{ChunkCompareEq, ParquetReader, ParquetWriter, SerReader};
use cutline::{NoteCode, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let results = ParquetReader::new(File::open("data/cohort.parquet")?).finish()?;

    let options = Options::new()
        .score("maths")
        .score("language")
        .weights([2, 1])
        .classes(["scholarship", "standard"])
        .sizes(["10%".parse()?])
        .rank(true)
        // In a job that nobody watches, a sign of bad data should stop it.
        .fail_on(NoteCode::ManyZeros);
    let (annotated, summary) = cutline::assign(&results, &options)?;

    let mut scholars = annotated.filter(&annotated.column("placement_class")?.str()?.equal("scholarship"))?;
    fs::create_dir_all("out")?;
    ParquetWriter::new(File::create("out/scholars.parquet")?).finish(&mut scholars)?;
    // Late sitters can be placed against these same lines, with `Options::cutoffs_from`.
    fs::write("out/summary.json", serde_json::to_string_pretty(&summary)?)?;

    println!("{} scholarships among {} students", scholars.height(), summary.rows.placed);
    Ok(())
}
