"""Frames as people have them: with an index, mixed columns, rare types and repeated names."""

import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import cutline
from cutline import _frames

THREE = {"student_id": ["s1", "s2", "s3"], "score": [90, 70, 50]}


def top(frame, **options):
    standing = cutline.assign(frame, **options)[1]["groups"][0]["top"]
    return standing["score"], standing["students"][0]["id"]


def test_the_index_holds_ids_and_labels():
    frame = pd.DataFrame(THREE).set_index("student_id")
    frame.loc["Total"] = 210
    annotated, summary = cutline.assign(frame)
    assert annotated["placement_class"].fillna("").to_dict() == {
        "s1": "special",
        "s2": "regular",
        "s3": "regular",
        "Total": "",
    }
    assert summary["key"]["id"] == ["student_id"]


def test_an_unnamed_index_holds_labels():
    frame = pd.DataFrame({"score": THREE["score"]})
    frame.loc["Total"] = 210
    assert top(frame) == (90, None)


def test_options_may_name_the_levels_of_an_index():
    frame = pd.DataFrame({"room": [1, 1, 2, 2], "id": [1, 2, 1, 2], "result": [9, 5, 8, 4]}).set_index(["room", "id"])
    with pytest.warns(cutline.ResultWarning, match="result"):
        _, summary = cutline.assign(frame, by="room")
    assert [(group["values"], group["top"]["score"]) for group in summary["groups"]] == [(["1"], 9), (["2"], 8)]


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame.set_index("student_id", drop=False),
        lambda frame: frame.rename_axis("id"),
        lambda frame: frame.rename_axis("row").rename(columns={"score": "result"}),
    ],
)
@pytest.mark.filterwarnings("ignore::cutline.ResultWarning")
def test_an_index_never_displaces_a_column(change):
    assert top(change(pd.DataFrame(THREE))) == (90, "s1")


@pytest.mark.parametrize("number", [1.234, np.float32(1.234), Decimal("1.234")])
def test_a_float_keeps_its_point_beside_decimal_commas(number):
    scores = [number, "12,5", 3]
    for frame in (pd.DataFrame({"score": scores}), pl.DataFrame({"score": pl.Series(scores, dtype=pl.Object)})):
        classes = cutline.assign(frame)[1]["groups"][0]["classes"]
        assert (classes[0]["highest"], classes[-1]["lowest"]) == (12.5, 1.234)


def test_rare_types_do_no_harm_and_can_be_used():
    rare = {
        "term": pd.period_range("2026-01", periods=3, freq="M"),
        "band": pd.interval_range(0, 3),
        "cut": pd.cut([1, 2, 3], 3),
        "few": pd.arrays.SparseArray([0.0, 0.0, 1.0]),
    }
    frame = pd.DataFrame(THREE | rare)
    for table in (frame, frame.drop(columns="student_id"), pa.table(frame.drop(columns="few"))):
        assert top(table)[0] == 90
    assert [top(frame, id=name)[1] for name in ("term", "band")] == ["2026-01", "(0, 1]"]


@pytest.mark.parametrize(
    ("values", "dtype", "shown"),
    [
        (["a", "b"], pa.string(), "a"),
        (["a", "b"], pa.string_view(), "a"),
        ([b"a", b"b"], pa.binary(), "a"),
        ([b"\xff", b"b"], pa.large_binary(), "ff"),
        ([Decimal("1.250"), Decimal(2)], pa.decimal32(5, 3), "1.250"),
        ([Decimal("1.250"), Decimal(2)], pa.decimal64(12, 3), "1.250"),
        ([0, 1], pa.timestamp("s"), "1970-01-01 00:00:00"),
        ([[1, 2], [3]], pa.list_(pa.int8()), "[1, 2]"),
        ([{"a": 1}, {"b": 2}], pa.map_(pa.string(), pa.int8()), '{"a": 1}'),
        ([["a"], ["b"]], pa.list_(pa.dictionary(pa.int8(), pa.string())), '["a"]'),
    ],
)
@pytest.mark.filterwarnings("ignore::cutline.ResultWarning")
def test_arrow_types_are_read_across_their_chunks(values, dtype, shown):
    ids = pa.chunked_array([pa.array(values[1:], dtype), pa.array([], dtype), pa.array(values[::-1], dtype)[1:]])
    assert top(pa.table({"id": ids, "score": [5, 9]})) == (9, shown)


def test_chunks_need_not_end_where_batches_do():
    rows = pl.DataFrame({"id": range(300_000)}).with_columns(score=pl.col("id") % 101, school=pl.col("id") // 70_000)
    rows = rows.with_columns(pl.format("S{}", "school").alias("school"))
    whole, summary = cutline.assign(rows, by="school", rank=True)
    pieces = [piece.with_columns(pl.col("school").cast(pl.Categorical)) for piece in rows.iter_slices(50_001)]
    annotated, pieced_summary = cutline.assign(pl.concat(pieces, rechunk=False), by="school", rank=True)
    assert annotated.drop("school").equals(whole.drop("school"))
    assert pieced_summary["groups"] == summary["groups"]


@pytest.mark.parametrize("dtype", [pl.Categorical, pl.Enum(["S", "N", "unused"])])
def test_a_polars_category_by_way_of_pyarrow(dtype):
    frame = pl.DataFrame({"school": pl.Series(["N", "N", "S", "S"], dtype=dtype), "score": [9, 5, 8, 4]})
    for table in (frame, frame.to_arrow(), pa.table(frame)):
        groups = cutline.assign(table, by="school")[1]["groups"]
        assert [(group["values"], group["top"]["score"]) for group in groups] == [(["N"], 9), (["S"], 8)]


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]", "Sparse[float32]"])
@pytest.mark.parametrize("is_category", [False, True])
def test_a_float_of_32_bits_reaches_its_cutoff(dtype, is_category):
    scores = pd.Series([7.6, 7.5, None, 9], dtype=dtype)
    frame = pd.DataFrame({"score": scores.astype("category") if is_category else scores})
    classes = cutline.assign(frame, cutoffs=[7.6])[0]["placement_class"]
    assert list(classes) == ["special", "regular", "unplaced", "special"]


def test_a_uuid_keeps_its_dashes():
    ids = [uuid.UUID(int=number) for number in range(3)]
    table = pa.table({"id": pa.array([own.bytes for own in ids], pa.uuid()), "score": THREE["score"]})
    assert top(table) == (90, str(ids[0]))


def test_a_repeated_name_matters_only_if_it_is_used():
    frame = pd.DataFrame([["s1", 90, "a", "b"], ["s2", 70, "a", "c"]], columns=["id", "score", "note", "note"])
    assert list(cutline.assign(frame)[0].columns) == ["id", "score", "note", "note", "placement_class"]
    assert cutline.assign(frame, by="@3")[1]["groups"][0]["values"] == ["a"]
    with pytest.raises(cutline.UsageError) as caught:
        cutline.assign(frame, by="note")
    assert caught.value.code == "ambiguous_column"


def test_an_old_polars_is_named(monkeypatch):
    monkeypatch.delattr(pl.DataFrame, "__arrow_c_stream__")
    with pytest.raises(ImportError, match=r"Polars 1\.3 or later"):
        cutline.assign(pl.DataFrame(THREE))


def test_an_old_pyarrow_is_named_or_done_without(monkeypatch):
    monkeypatch.setattr(_frames, "OLDEST_PYARROW", 1000)
    assert top(pd.DataFrame(THREE)) == (90, "s1")
    with pytest.raises(ImportError, match="PyArrow 1000 or later"):
        cutline.assign(pa.table(THREE))
