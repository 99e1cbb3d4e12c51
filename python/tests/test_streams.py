"""Bytes and file objects in place of paths."""

import io
from pathlib import Path

import pytest

import cutline

CSV = b"id,score\nS1,90\nS2,40\n"
PLACED = b"id,score,placement_class\nS1,90,special\nS2,40,regular\n"


class Broken:
    def read(self, size):
        raise ConnectionResetError("lost")

    def write(self, data):
        raise ConnectionResetError("lost")


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview, io.BytesIO])
def test_input_and_output_in_memory(kind):
    table = io.BytesIO()
    summary = cutline.split(kind(CSV), output=table)
    assert (table.getvalue(), summary["inputs"][0]["path"], summary["outputs"]) == (PLACED, "input 1", ["-"])


def test_open_files_give_what_paths_do(root):
    path = root / "data/cohort.parquet"
    expected = cutline.split(path, output="expected.parquet")
    with path.open("rb") as source, Path("out").open("wb") as table:
        summary = cutline.split(source, output=table, output_format="parquet")
        assert Path("out").read_bytes() == Path("expected.parquet").read_bytes()
    assert (summary["groups"], summary["inputs"]) == (expected["groups"], expected["inputs"])


def test_a_writer_may_take_a_part_or_give_no_count():
    class Slow(io.BytesIO):
        def write(self, data):
            return super().write(data[:5])

    class Silent(list):
        write = list.append

    slow, silent = Slow(), Silent()
    cutline.split(CSV, output=slow)
    cutline.split(CSV, output=silent)
    assert slow.getvalue() == b"".join(silent) == PLACED


def test_several_parts_are_one_cohort():
    table = io.BytesIO()
    with pytest.raises(cutline.DataError) as caught:
        cutline.split([CSV, io.BytesIO(b"id,score\nS2,70\n")], output=table)
    assert (caught.value.code, caught.value.file, table.getvalue()) == ("duplicate_id", "input 2", b"")


@pytest.mark.parametrize("kind", [bytes, io.BytesIO])
def test_saved_lines_in_memory(kind):
    cutline.split(CSV, summary="lines.json")
    summary = cutline.split(b"id,score\nS3,95\nS4,92\nS5,89\n", cutoffs_from=kind(Path("lines.json").read_bytes()))
    assert [one["size"] for one in summary["groups"][0]["classes"]] == [2, 1]


def test_what_a_file_object_raises_reaches_the_caller():
    with pytest.raises(ConnectionResetError):
        cutline.split(Broken())
    with pytest.raises(ConnectionResetError):
        cutline.split(CSV, output=Broken(), summary="summary.json")
    assert not list(Path().iterdir())


def test_mistakes_are_refused():
    with pytest.raises(cutline.UsageError, match="must be binary"):
        cutline.split(io.StringIO(CSV.decode()))
    with pytest.raises(cutline.UsageError, match="must be binary"):
        cutline.split(CSV, output=io.StringIO())
    with pytest.raises(cutline.UsageError, match="`join` can't be bytes or a file object"):
        cutline.split(CSV, join=[io.BytesIO(CSV)])
    with pytest.raises(cutline.UsageError, match="mixes paths"):
        cutline.split([CSV, "in.csv"])
    with pytest.raises(cutline.UsageError, match="same object twice"):
        cutline.split([CSV, CSV])
