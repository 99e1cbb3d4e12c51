"""The keyword options, and how messages name them."""

import inspect
import re
import subprocess
import sys
import warnings
from decimal import Decimal
from pathlib import Path
from typing import get_args

import pyarrow as pa
import pytest

import cutline
from cutline import _options

TABLE = pa.table({"id": ["a", "b", "c"], "maths": [9, 5, 1], "art": [1, 2, 3], "score": [80, 60, 40]})


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "cutline", *arguments], capture_output=True, text=True).stdout


def test_the_version_is_the_commands():
    assert command("--version").split() == ["cutline", cutline.__version__]


def test_the_typed_options_are_the_engines_settings():
    with pytest.raises(cutline.UsageError) as caught:
        cutline.split("in.csv", nonsense=1)
    settings = re.findall(r"`(\w+)`", caught.value.message.partition("expected one of")[2])
    assert sorted(settings) == sorted([*_options.FileOptions.__annotations__, "off"])


def test_every_flag_is_a_keyword():
    flags = re.findall(r"^ {2,6}(?:-\w, )?--([a-z-]+)", command("split", "--help"), re.MULTILINE)
    keywords = inspect.signature(cutline.split).parameters.keys() - {"paths"}
    assert {flag.replace("-", "_") for flag in flags} - {"help", "json", "quiet"} == keywords


@pytest.mark.parametrize("name", _options.FileOutputs.__annotations__.keys() - {"output_format"})
def test_every_output_is_written(root, name):
    paths = {"output": "out.csv", "lists": "out.html", "letters": "out.html"}
    cutline.split(root / "data/cohort.csv", **{name: paths.get(name, "out")})
    assert [path.stem for path in Path().iterdir()] == ["out"]


def test_the_typed_choices_are_the_engines():
    for name, kind in _options.TYPES.items():
        if choices := [word for part in get_args(kind) for word in get_args(part) if isinstance(word, str)]:
            with pytest.raises(cutline.UsageError, match=", ".join(choices) + "$"):
                cutline.split("in.csv", **{name: "nonsense"})


@pytest.mark.parametrize(
    "options",
    [
        {"score": {"maths": 2, "art": 1}},
        {"score": {"maths", "art"}, "weights": [2, 1]},
        {"score": {"maths", "art"}, "out_of": [50, 80]},
        {"score": {"maths", "art"}, "range": ["0..9", "0..3"]},
        {"classes": {"A", "B"}},
        {"fixed": {"maths", "art"}},
        {"sections": {"regular": {"A", "B"}}},
    ],
)
def test_what_would_lose_its_values_or_its_order_is_refused(options):
    with pytest.raises(cutline.UsageError, match="can't be a (dict|set)"):
        cutline.assign(TABLE, **options)


def test_a_set_of_scores_is_refused_only_if_the_rule_file_pairs_them_with_values(tmp_path):
    rule = tmp_path / "rule.toml"
    rule.write_text('score = ["maths", "art"]\nweights = [2, 1]\n')
    with pytest.raises(cutline.UsageError, match="can't be a set"):
        cutline.assign(TABLE, score={"maths", "art"}, config=rule)
    rule.write_text("sizes = 1\n")
    _, summary = cutline.assign(TABLE, score={"maths", "art"}, config=rule)
    assert summary["groups"][0]["classes"][0]["size"] == 1


def test_names_of_sections_stay_whole():
    _, summary = cutline.assign(TABLE, sections={"regular": ["Smith, J", "Lee"]})
    assert [section["name"] for section in summary["groups"][0]["classes"][1]["sections"]] == ["Smith, J", "Lee"]
    with pytest.raises(cutline.UsageError, match="one number"):
        cutline.assign(TABLE, sections={"regular": ["3"]})


def test_a_set_serves_where_order_does_not_matter():
    assert cutline.assign(TABLE, score={"maths", "art"}, exclude={"b"})[1]["groups"][0]["top"]["score"] == 10


def test_rows_and_range_apply_to_a_frame():
    annotated, _ = cutline.assign(TABLE, rows="2-3")
    assert annotated["placement_class"].to_pylist() == [None, "special", "regular"]
    with pytest.raises(cutline.DataError) as caught:
        cutline.assign(TABLE, range="0..70")
    assert (caught.value.code, caught.value.value) == ("out_of_range", "80")


def test_a_returned_summary_gives_its_exact_lines():
    line = Decimal("8388608.000000002")
    _, summary = cutline.assign(pa.table({"score": [line, Decimal(1)]}))
    late = pa.table({"score": [line, Decimal("8388608.000000001")]})
    annotated, applied = cutline.assign(late, cutoffs_from=summary)
    assert annotated["placement_class"].to_pylist() == ["special", "regular"]
    assert applied["cutoffs_from"] == "the summary given as cutoffs_from"
    with pytest.raises(cutline.DataError, match="^the summary given as cutoffs_from: "):
        cutline.assign(late, cutoffs_from={"score": 80})


def test_a_frame_has_a_report():
    cutline.assign(TABLE.set_column(0, "id", [["s-101", "s-102", "s-103"]]), report="out/report.html")
    assert "s-102" in Path("out/report.html").read_text()
    with pytest.raises(cutline.NoSplitError):
        cutline.assign(TABLE.slice(0, 1), report="none.html")
    assert not Path("none.html").exists()


def test_warnings_are_python_warnings():
    table = pa.table({"id": ["1", "2", "3"], "result": [9, 5, None]})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        _, summary = cutline.assign(table)
    assert {note["code"] for note in summary["notes"]} == {"guessed_score", "absent"}
    assert [(own.category, own.message.code, own.filename) for own in caught] == [
        (cutline.ResultWarning, "guessed_score", __file__)
    ]


def test_hints_offer_only_what_applies():
    Path("in.csv").write_text("id,score\na,90\nb,8.8.8\nc,70\n")
    hints = []
    for call in (lambda: cutline.split("in.csv"), lambda: cutline.assign(pa.table({"score": ["90", "8.8.8", "70"]}))):
        with pytest.raises(cutline.DataError) as caught:
            call()
        hints.append(caught.value.hint)
    assert hints == ["correct it; or set bad rows aside with rejects=...", "correct it"]


def test_a_remedy_is_whole_and_in_keywords():
    Path("in.csv").write_text("id,score\na,90\nb,didn't sit\nc,70\nd,x\n")
    with pytest.raises(cutline.DataError) as caught:
        cutline.split("in.csv", absent="x")
    assert caught.value.hint.endswith(""" with absent=["x", "didn't sit"]""")
    assert cutline.split("in.csv", **caught.value.remedies[0]["options"])["rows"]["placed"] == 2


def test_flags_become_keywords_but_not_in_the_users_text():
    with pytest.raises(cutline.UsageError, match='^`sections` names "a --by b", which'):
        cutline.assign(TABLE, sections={"a --by b": 2})
    with pytest.warns(cutline.ResultWarning, match=r'say so with absent=\["0"\]\) \[many_zeros'):
        cutline.assign(pa.table({"score": [0, 0, 0, 5]}))


def test_false_overrides_a_rule_file_that_names_its_input():
    Path("in.csv").write_text("id,score\na,90\nb,70\n")
    Path("rule.toml").write_text('input = "in.csv"\nlower_is_better = true\n')
    tops = [
        cutline.split(config="rule.toml", lower_is_better=flag)["groups"][0]["top"]["score"] for flag in (None, False)
    ]
    assert tops == [70, 90]
