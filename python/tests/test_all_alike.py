"""One awkward cohort, through every way in."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

import cutline
import cutline.spark

OPTIONS = {
    "by": ["school"],
    "score": ["maths", "language"],
    "weights": ["0.7,0.3"],
    "tie_break": ["age:asc"],
    "classes": ["A,B,C"],
    "sizes": ["10%,35%"],
    "exclude": ["s7"],
    "duplicates": ["best"],
}
ADDED = ["placement_score", "placement_rank", "placement_class", "placement_reason"]


def cohort():
    rng = random.Random(1)
    rows = [
        {
            "id": f"s{row}",
            "school": rng.choice(["North", " North ", "Caf\u00e9", "Cafe\u0301", "", None, "โรงเรียน"]),
            # Sums of tenths are noisy: 0.1 + 0.2 must tie with 0.3.
            "maths": rng.choice([None, float("nan"), *[rng.randint(0, 5) * 0.1 + rng.randint(0, 5) * 0.1] * 20]),
            "language": rng.choice(["absent", "缺考", "0.5", *map(str, range(12))]),
            "age": rng.choice([None, 14, 15]),
        }
        for row in range(1500)
    ]
    rows += [row | {"maths": 2.0, "language": "1"} for row in rows[20:40]]
    rows += [{"id": "alone", "school": "Tiny", "maths": None, "language": None, "age": 1}]
    rows += [{"id": None, "school": "Average", "maths": 0.5, "language": "6", "age": None}]
    return pa.Table.from_pylist([{"row": number} | row for number, row in enumerate(rows)])


def outcome(annotated, summary):
    """Every placement, and the summary less what depends on where the rows came from."""
    groups = summary["groups"]
    for standing in (group[place] for group in groups for place in ("top", "runner_up") if group[place]):
        standing["students"] = sorted(student["id"] for student in standing["students"])
    placements = sorted(pa.table(annotated).select(["row", *ADDED]).to_pylist(), key=lambda row: row["row"])
    notes = [(note["code"], note["count"]) for note in summary["notes"]]
    return placements, groups, summary["rows"], summary["key"], notes


def test_every_way_in_places_every_student_alike(root, spark):
    table = cohort()
    pq.write_table(table, "in.parquet")
    pyarrow.csv.write_csv(table, "in.csv")
    flags = [f"--{name.replace('_', '-')}={value}" for name, values in OPTIONS.items() for value in values]
    options = {name: ",".join(values).split(",") for name, values in OPTIONS.items()}
    options |= {"duplicates": "best", "rank": True, "reason": True}

    def command(source):
        arguments = ["split", source, *flags, "--rank", "--reason", "-o", "out.parquet", "--json", "-q"]
        printed = subprocess.run([sys.executable, "-m", "cutline", *arguments], capture_output=True, check=True).stdout
        annotated = pq.read_table("out.parquet")
        return annotated.set_column(0, "row", annotated["row"].cast("int64")), json.loads(printed)

    def rust_frame():
        arguments = [Path("in.parquet").resolve(), Path("frame.parquet").resolve(), json.dumps(options)]
        # With the workspace's features, which the module was built with. Others would build polars again.
        build = ["cargo", "build", "-q", "--locked", "--workspace", "--example=annotate_frame", "--message-format=json"]
        messages = subprocess.run(build, cwd=root, stdout=subprocess.PIPE, check=True).stdout.splitlines()
        [example] = filter(None, (json.loads(message).get("executable") for message in messages))
        printed = subprocess.run([example, *arguments], stdout=subprocess.PIPE, check=True).stdout
        return pq.read_table("frame.parquet"), json.loads(printed)

    def on_spark():
        annotated, summary = cutline.spark.assign(spark.createDataFrame(table).repartition(5), **options)
        return annotated.toArrow(), summary

    expected = outcome(*command("in.parquet"))
    assert {row["placement_class"] for row in expected[0]} == {"A", "B", "C", "unplaced", None}
    assert {row["placement_reason"] for row in expected[0]} == {"absent", "incomplete", "excluded", "duplicate", None}
    assert "rounded" in dict(expected[-1])
    assert outcome(*command("in.csv")) == expected
    assert outcome(*rust_frame()) == expected
    for frame in (table, pl.from_arrow(table), pd.DataFrame(table.to_pydict())):
        assert outcome(*cutline.assign(frame, **options)) == expected
    assert outcome(*on_spark()) == expected


def test_spark_honours_a_published_rule_from_a_file(spark):
    rng = random.Random(2)
    rows = [
        {
            "row": row,
            "id": f"s{row}",
            "school": rng.choice("NSW"),
            "grade": rng.choice([None, *range(1, 7), *range(1, 7)]),
            "status": rng.choice(["here", "here", "here", "left", "Left"]),
            "maths": rng.choice([None, 30, 50, 70]),
            # Only the last row proves that the month comes first.
            "born": "12/25/2011" if row == 299 else f"{rng.randint(1, 3)}/{rng.randint(1, 3)}/2012",
        }
        for row in range(300)
    ]
    table = pa.Table.from_pylist([*rows[:-1], rows[-1] | {"status": "here", "grade": 1}])
    Path("seats.csv").write_text("school,A,B\nN,5,10\nS,1/12,1/6\n")
    Path("rule.toml").write_text("""
        score = "grade"
        weights = ["10/3"]
        lower_is_better = true
        tie_break = "born:asc"
        by = "school"
        where = "status!=left"
        require = ["maths>=50", "born<2012-03-02"]
        classes = ["A", "B", "C"]
        sizes_from = "seats.csv"
        ties = ["include", "exclude"]
        cutoffs = [15, 15]
        rank = true
        reason = true
    """)
    with pytest.warns(cutline.ResultWarning):
        expected = outcome(*cutline.assign(table, config="rule.toml"))
    assert {row["placement_reason"] for row in expected[0]} == {"absent", "ineligible", "no_seats", None}
    assert expected[3]["tie_break"][0]["dates"] == "month_first"
    with pytest.warns(cutline.ResultWarning):
        annotated, summary = cutline.spark.assign(spark.createDataFrame(table).repartition(3), config="rule.toml")
    assert outcome(annotated.toArrow(), summary) == expected

    for text in ['lottery = "x"', 'sections = "regular=2"']:
        Path("rule.toml").write_text(text)
        with pytest.raises(cutline.UsageError, match="Spark"):
            cutline.spark.assign(spark.createDataFrame(table), config="rule.toml")


@pytest.mark.filterwarnings("ignore::cutline.ResultWarning")
@pytest.mark.parametrize("mean", [False, True])
def test_frames_and_spark_follow_a_recipe_alike(spark, mean):
    rng = random.Random(3)
    rows = [
        {
            "row": row,
            "id": f"s{row}",
            "maths": rng.choice([None, *range(30, 53)]),
            "physics": rng.choice([None, *range(20, 80, 7)]),
            "art": rng.choice(["A", "a-", "B", "absent"]),
        }
        for row in range(200)
    ]
    rows[0] |= {"maths": 40, "physics": 20, "art": "a-"}
    table = pa.Table.from_pylist(rows)
    options = {
        "score": ["maths", "physics", "art"],
        "points": {"A": 12, "A-": 11, "B": 9},
        "out_of": [50, 80, 12],
        "best": 2,
        "core": "maths",
        "mean": mean,
        "round": "1:down",
        "partial_totals": True,
        "rank": True,
        "reason": True,
    }
    expected = outcome(*cutline.assign(table, **options))
    assert float(expected[0][0]["placement_score"]) == (85.8 if mean else 171.6)
    assert "above_maximum" in dict(expected[-1])
    assert ("partial_total" in dict(expected[-1])) != mean
    annotated, summary = cutline.spark.assign(spark.createDataFrame(table).repartition(3), **options)
    assert outcome(annotated.toArrow(), summary) == expected


def test_frames_take_decisions_and_choices_and_spark_refuses_them(spark):
    table = pa.table(
        {"id": list("abcd"), "score": [9, 8, 7, 6], "wish": ["Y", "X", "X", "X"], "put": [None] * 3 + ["X"]}
    )
    rule = {"classes": ["X", "Y", "Z"], "sizes": [2, 1]}
    annotated, _ = cutline.assign(table, choice="wish", fixed="put", **rule)
    assert annotated["placement_class"].to_pylist() == ["Y", "X", "Z", "X"]

    for option in [{"choice": "wish"}, {"fixed": "put"}, {"require": "X:score>7"}, {"pivot": "wish=score"}]:
        with pytest.raises(cutline.UsageError, match="Spark|data frame"):
            cutline.spark.assign(spark.createDataFrame(table), **rule, **option)
    for text in ['choice = "wish"', 'fixed = "put"']:
        Path("rule.toml").write_text(text)
        with pytest.raises(cutline.UsageError, match="Spark"):
            cutline.spark.assign(spark.createDataFrame(table), config="rule.toml", **rule)
