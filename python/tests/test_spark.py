import json
from pathlib import Path

import pyarrow as pa
import pytest

import cutline
import cutline.spark


def frame(spark, **columns):
    return spark.createDataFrame(pa.table(columns)).repartition(3)


def classes(annotated):
    return dict(annotated.select("id", "placement_class").collect())


def test_the_plan_has_a_broadcast_and_no_single_partition(spark):
    df = frame(spark, id=["a", "b", "c"], score=[1, 2, 3], **{"odd.name": [{"x": 1}] * 3})
    annotated, summary = cutline.spark.assign(df, duplicates="best", rank=True)
    plan = annotated._jdf.queryExecution().executedPlan().toString()
    assert "BroadcastHashJoin" in plan and "SinglePartition" not in plan
    assert annotated.columns == [*df.columns, "placement_rank", "placement_class"]
    assert classes(annotated) == {"a": "regular", "b": "regular", "c": "special"}
    assert summary["groups"][0]["runner_up"]["students"] == [{"id": "b", "number": None}]


def test_the_whole_column_settles_the_decimal_mark(spark):
    df = frame(spark, id=list("abcd"), score=["1.200", "950,5", "800", "2"])
    assert cutline.spark.assign(df)[1]["groups"][0]["top"]["score"] == 1200


def test_saved_lines_apply(spark):
    _, summary = cutline.assign(pa.table({"id": ["x", "y"], "score": [80, 60]}), weights=2)
    Path("lines.json").write_text(json.dumps(summary))
    annotated, _ = cutline.spark.assign(frame(spark, id=["a", "b"], score=[80, 79]), cutoffs_from=Path("lines.json"))
    assert classes(annotated) == {"a": "special", "b": "regular"}


@pytest.mark.parametrize(
    "ids, scores, options, code",
    [
        ("a b c", "1 8O 3", {}, "not_a_number"),
        ("a b a", "1 2 3", {}, "duplicate_id"),
        ("1.2E+11 b 1.2E+11", "1 2 3", {"duplicates": "best"}, "duplicate_id"),
        ("a b c", "1/10 2/20 3/10", {}, "mixed_forms"),
        ("a b c", "1,200 2 3", {}, "ambiguous_decimal"),
        ("a b c", "1 1 1", {}, "no_split"),
        ("a b c", "1 2 abs", {"fail_on": "absent"}, "failed_on_note"),
        ("a b c", "1 2 3", {"duplicates": "first"}, "bad_option"),
        ("a b c", "1 2 3", {"count": "score"}, "bad_option"),
    ],
)
def test_errors_reach_the_driver_as_themselves(spark, ids, scores, options, code):
    with pytest.raises(cutline.Error) as caught:
        cutline.spark.assign(frame(spark, id=ids.split(), score=scores.split()), **options)
    assert caught.value.code == code
