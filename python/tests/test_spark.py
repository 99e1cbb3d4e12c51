from datetime import datetime, timezone
from decimal import Decimal

import pyarrow as pa
import pytest

import cutline
import cutline.spark
from cutline import _spark_columns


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


def test_unused_columns_stay_with_spark(spark):
    rare = ["make_ym_interval(1, 2) as age", "make_interval(1, 2) as wait", "'x' as note", "'y' as note", "3 as unused"]
    df = frame(spark, id=["a", "b"], score=[2, 1]).selectExpr("*", *rare)
    annotated, _ = cutline.spark.assign(df)
    assert annotated.columns == [*df.columns, "placement_class"]
    assert classes(annotated) == {"a": "special", "b": "regular"}
    assert [column.position for column in _spark_columns.needed(df, used=[0, 1], has_id=True)] == [0, 1, 4, 5]


def test_values_reach_the_engine_unchanged(spark):
    ids, sat = [2**53, 2**53 + 1, 2**53 + 2], [datetime(2026, 3, 2, tzinfo=timezone.utc)] * 3
    scores = pa.array([Decimal("1.234"), Decimal(0), None], pa.decimal128(20, 9))
    df = frame(spark, id=ids, score=scores, sat=sat, age=pa.array([None, 7.6, 1], pa.float32()), room=[None] + [7] * 2)
    df = df.selectExpr("*", "double('NaN') as wing", "date'2026-03-02' as day")
    annotated, summary = cutline.spark.assign(df, by=["sat", "wing", "day"], tie_break=["age", "room"], decimal="comma")
    assert classes(annotated) == dict(zip(ids, ["special", "regular", "unplaced"], strict=True))
    group = summary["groups"][0]
    assert (group["values"], group["top"]["score"]) == (["2026-03-02 00:00:00 +00:00", "NaN", "2026-03-02"], 1.234)


def test_hints_and_warnings_suit_spark(spark):
    with pytest.raises(cutline.DataError, match='keep one row with duplicates="best";'):
        cutline.spark.assign(frame(spark, id=["a", "a"], score=[1, 2]))
    with pytest.warns(cutline.ResultWarning, match="exclude_mismatch"):
        cutline.spark.assign(frame(spark, id=["a", "b"], score=[1, 2]), exclude="c")


def test_the_whole_column_settles_the_decimal_mark(spark):
    df = frame(spark, id=list("abcd"), score=["1.200", "950,5", "800", "2"])
    assert cutline.spark.assign(df)[1]["groups"][0]["top"]["score"] == 1200


def test_saved_lines_apply(spark):
    _, summary = cutline.assign(pa.table({"id": ["x", "y"], "score": [80, 60]}), weights=2)
    annotated, _ = cutline.spark.assign(frame(spark, id=["a", "b"], score=[80, 79]), cutoffs_from=summary)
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
        ("a b c", "1 2 3", {"rows": "1-2"}, "bad_option"),
        ("a b c", "1 2 300", {"range": "0..100"}, "out_of_range"),
    ],
)
def test_errors_reach_the_driver_as_themselves(spark, ids, scores, options, code):
    with pytest.raises(cutline.Error) as caught:
        cutline.spark.assign(frame(spark, id=ids.split(), score=scores.split()), **options)
    assert caught.value.code == code
