"""A step of an ETL job: read Parquet into a data frame, place the students, and hand on one class."""

import json
from pathlib import Path

import polars as pl

import cutline

annotated, summary = cutline.assign(
    pl.read_parquet("data/cohort.parquet"),
    score=["maths", "language"],
    weights=[2, 1],
    classes=["scholarship", "standard"],
    sizes=["10%"],
    rank=True,
    # In a job that nobody watches, a sign of bad data should stop it.
    fail_on=["many_zeros"],
)

scholars = annotated.filter(pl.col("placement_class") == "scholarship")
Path("out").mkdir(exist_ok=True)
scholars.write_parquet("out/scholars.parquet")
# Late sitters can be placed against these same lines, with `cutoffs_from`.
Path("out/summary.json").write_text(json.dumps(summary, indent=2))

print(f"{len(scholars)} scholarships among {summary['rows']['placed']} students")
