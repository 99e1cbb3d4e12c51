"""Joining files, and comparing two results."""

from pathlib import Path

import pyarrow as pa
import pytest

import cutline


def test_split_joins_and_assign_refuses():
    Path("roll.csv").write_text("id\n1\n2\n")
    Path("marks.csv").write_text("id,score\n2,9\n1,5\n3,7\n")
    for join in ("marks.csv", [Path("marks.csv")]):
        with pytest.warns(cutline.ResultWarning, match=r"marks.csv, line 4"):
            summary = cutline.split("roll.csv", join=join)
        assert summary["groups"][0]["top"]["students"][0]["id"] == "2"
    with pytest.raises(cutline.UsageError, match="`join` is about files"):
        cutline.assign(pa.table({"id": [1, 2]}), join="marks.csv")


def test_compare_tells_who_moved():
    for name, rows in {"old": "a1,9\na2,5\na3,1\n", "new": "a1,5\na2,9\na3,1\n"}.items():
        Path("in.csv").write_text("pupil,score\n" + rows)
        cutline.split("in.csv", output=f"{name}.parquet", id="pupil", prefix="t_")
    moved = cutline.compare("old.parquet", Path("new.parquet"), output="moved.csv", id="pupil", prefix="t_")
    assert (moved["unchanged"], moved["changed_class"]) == (1, 2)
    assert moved["changes"][0] == {"kind": "changed_class", "id": ["a1"], "before": "special", "after": "regular"}
    assert Path("moved.csv").read_text() == "pupil,before,after\na1,special,regular\na2,regular,special\n"
    with pytest.raises(cutline.UsageError) as caught:
        cutline.compare("old.parquet", "new.parquet", prefix="t_")
    assert caught.value.hint == "choose one with id=..."
