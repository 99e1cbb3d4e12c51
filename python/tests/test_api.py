import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from decimal import Decimal
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import cutline
from cutline import _frames

SIX = {"id": ["01", "02", "03", "04", "05", "06"], "score": [100, 75, 41, 75, 13, 89]}
SIX_CLASSES = ["special", "regular", "regular", "regular", "regular", "special"]


def test_split_writes_what_the_command_does(root):
    cohort = root / "data/cohort.csv"
    summary = cutline.split(cohort, output="module.csv", rosters=Path("rosters"), by="school", sizes=[20], rank=True)
    flags = ["-o", "command.csv", "--by", "school", "--sizes", "20", "--rank", "--json", "-q"]
    printed = subprocess.run(
        [sys.executable, "-m", "cutline", "split", cohort, *flags], capture_output=True, check=True
    )
    assert summary["groups"] == json.loads(printed.stdout)["groups"]
    assert Path("module.csv").read_bytes() == Path("command.csv").read_bytes()
    assert Path("rosters/Hillside/special.csv").exists()


@pytest.mark.parametrize("make", [pl.DataFrame, pd.DataFrame, pa.table])
def test_assign_returns_the_same_kind(make):
    frame = make(SIX | {"papers": [[1, 2]] * 6})
    annotated, summary = cutline.assign(frame, rank=True)
    assert type(annotated) is type(frame) and len(frame.columns) == 3
    table = pa.table(annotated)
    assert table["placement_class"].to_pylist() == SIX_CLASSES
    assert table["placement_rank"].to_pylist() == [1, 3, 5, 3, 6, 2]
    assert summary["groups"][0]["runner_up"]["students"] == [{"id": "06", "number": 6}]


@pytest.mark.parametrize("has_pyarrow", [True, False])
def test_pandas_columns_as_people_have_them(monkeypatch, has_pyarrow):
    monkeypatch.setattr(_frames, "find_spec", lambda _: has_pyarrow)
    frame = pd.DataFrame(
        {
            "id": [1.0, 2.0, 3.0, 4.0, None],
            "room": pd.Categorical(["a", "a", "a", "a", "Average"]),
            "score": [1, "abs", 80.5, Decimal("80.50"), 54],
            "age": pd.array([1.1, 1.1, 7.6, 7.1, 1.1], dtype="float32"),
        },
        index=[9, 9, 3, 2, 1],
    )
    annotated, summary = cutline.assign(frame, by="room", tie_break="age", weights=2, rank=True)
    assert annotated["placement_class"].fillna("").tolist() == ["regular", "unplaced", "special", "regular", ""]
    assert annotated["placement_rank"].tolist() == [3, pd.NA, 1, 2, pd.NA]
    assert annotated["placement_score"].tolist() == [2, pd.NA, 161, 161, pd.NA]
    assert annotated.index.tolist() == [9, 9, 3, 2, 1]
    assert summary["groups"][0]["top"] == {
        "score": 161,
        "tie_break": [7.6],
        "count": 1,
        "students": [{"id": "3", "number": 3}],
    }


def test_sliced_chunked_and_categorical_columns():
    table = pa.concat_tables([pa.table(SIX).slice(0, 2), pa.table(SIX).slice(2)])
    table = table.append_column("room", pa.array(["x"] * 6).dictionary_encode())
    for frame in (table, pl.from_arrow(table, rechunk=False)):
        annotated, summary = cutline.assign(frame, by="room")
        assert pa.table(annotated)["placement_class"].to_pylist() == SIX_CLASSES
        assert summary["groups"][0]["values"] == ["x"]


@pytest.mark.filterwarnings("ignore::cutline.ResultWarning")
def test_the_score_is_found_by_content():
    _, summary = cutline.assign(pl.DataFrame({"id": SIX["id"], "result": SIX["score"]}))
    assert summary["key"]["score"] == [{"column": "result", "weight": 1}]


def test_scores_stay_exact():
    exact = Decimal("8388608.000000001")
    _, summary = cutline.assign(pa.table({"score": [exact, Decimal("0.1")]}), cutoffs=[exact])
    assert [(c["cutoff"], c["lowest"]) for c in summary["groups"][0]["classes"]] == [(exact, exact), (None, 0.1)]


def test_errors_carry_their_place():
    Path("in.csv").write_text("id,score\na,90\nb,8O\n")
    with pytest.raises(cutline.DataError) as caught:
        cutline.split("in.csv")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.file, error.line, error.column, error.value) == (
        "not_a_number",
        "in.csv",
        3,
        "score",
        "8O",
    )
    assert error.hint in str(error)


@pytest.mark.parametrize(
    "call, kind, says",
    [
        (lambda: cutline.split("nowhere.csv"), cutline.FileError, "nowhere.csv"),
        (lambda: cutline.split("in.csv", size=3), cutline.UsageError, "unknown option `size`"),
        (lambda: cutline.split("in.csv", ties="up"), cutline.UsageError, "nearest, include, exclude"),
        (lambda: cutline.assign(pa.table(SIX), rosters="r"), cutline.UsageError, "about files"),
        (lambda: cutline.assign(pa.table({"score": [1, 1]})), cutline.NoSplitError, "tied"),
        (lambda: cutline.assign(SIX), TypeError, "not dict"),
    ],
)
def test_each_kind_of_error(call, kind, says):
    with pytest.raises(kind, match=says):
        call()


def test_no_frame_library_is_imported():
    code = "import sys, cutline; assert not {'polars', 'pandas', 'pyarrow', 'pyspark'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_ctrl_c_stops_a_run_and_leaves_nothing():
    """The feeder is a Python thread, so the run can only get anywhere if it has let go of the GIL."""
    os.mkfifo("in.csv")
    # A shell starts background jobs with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def feed():
        with Path("in.csv").open("wb", buffering=0) as pipe, pytest.raises(BrokenPipeError):
            pipe.write(b"id,score\n")
            os.kill(os.getpid(), signal.SIGINT)
            for row in range(3000):
                pipe.write(b"%d,1\n" % row)
                time.sleep(0.01)

    feeder = threading.Thread(target=feed)
    feeder.start()
    with pytest.raises(KeyboardInterrupt):
        cutline.split("in.csv", output="out/annotated.csv")
    feeder.join()
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_the_example_runs(root):
    Path("data").symlink_to(root / "data")
    subprocess.run([sys.executable, root / "examples/etl.py"], check=True)
    assert set(pl.read_parquet("out/scholars.parquet")["placement_class"]) == {"scholarship"}


def test_parquet_keeps_what_pandas_stored():
    frame = pd.DataFrame(
        SIX | {"room": pd.Categorical(list("aaabbb")), "sat": pd.Timestamp("2026-03-02", tz="Asia/Bangkok")}
    )
    frame.set_index("id").to_parquet("in.parquet")
    cutline.split("in.parquet", output="out.parquet", rank=True)
    expected = frame.assign(placement_rank=pd.array([1, 3, 5, 3, 6, 2], dtype="Int64"), placement_class=SIX_CLASSES)
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), expected.set_index("id"))


def test_a_frame_has_names_and_an_explanation():
    table = pa.table({"id": [1, 2], "score": [9, 5], "first": ["Aoi", "Wei"], "last": ["Ito", None]})
    _, summary = cutline.assign(table, name=["first", "last"], explain=2, report="letter.html")
    assert summary["groups"][0]["top"]["students"][0]["name"] == "Aoi Ito"
    for text in (summary["explanation"], Path("letter.html").read_text(encoding="utf-8")):
        assert "Wei" in text and "score of 5 is below it" in text and "Aoi" not in text
