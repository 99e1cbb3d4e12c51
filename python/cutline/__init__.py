"""Turns exam results into classes: the exact cutoff, the runner-up, an annotated table and rosters.

Options have the names of the command's flags, with `_` for `-`. Where a flag repeats or takes a
list, the option takes a list: `score=["maths", "language"], weights=[2, 1], sizes=["10%"]`.
"""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from . import _frames, _native, _streams
from ._call import Call
from ._errors import DataError, Error, FileError, NoSplitError, Remedy, ResultWarning, UsageError
from ._json import Summary, decode_summary
from ._options import AssignKeywords, CompareKeywords, Input, Path, SplitKeywords, Texts, takes

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "DataError",
    "Error",
    "FileError",
    "NoSplitError",
    "Remedy",
    "ResultWarning",
    "Summary",
    "UsageError",
    "__version__",
    "assign",
    "compare",
    "split",
]
__version__: str = _native.VERSION

_Frame = TypeVar("_Frame")


@takes(SplitKeywords)
def split(paths: Input | Iterable[Input] = (), **options: "Unpack[SplitKeywords]") -> Summary:
    """Splits the cohort in `paths`, or else the rule file's `input`, writes the outputs, and returns the summary.

    `paths` and `cutoffs_from` may also be bytes or binary file objects, and `output` a binary file object.
    """
    with Call(options, SplitKeywords) as call:
        outputs = call.outputs()
        writer = _streams.as_writer(outputs.get("output"))
        if writer is not None:
            del outputs["output"]
        summary = _native.split(*_streams.paths_and_readers(paths), writer, outputs, json.dumps(call.options()))
        return call.finish(decode_summary(summary))


@takes(AssignKeywords)
def assign(frame: _Frame, **options: "Unpack[AssignKeywords]") -> tuple[_Frame, Summary]:
    """Places the students of a Polars or pandas DataFrame or a PyArrow Table.

    Returns a frame of the same kind, with the placement columns added, and the summary.
    """
    with Call(options, AssignKeywords) as call:
        settings, wrapped = call.options(), _frames.wrap(frame)
        columns = wrapped.columns_for(settings)
        added, summary = _native.assign(columns, len(wrapped.frame), json.dumps(settings), options.get("report"))
        return wrapped.with_columns(added), call.finish(decode_summary(summary))


def compare(
    old: Path,
    new: Path,
    *,
    output: Path | None = None,
    id: Texts | None = None,
    name: Texts | None = None,
    prefix: str | None = None,
) -> dict[str, Any]:
    """Reads two annotated tables, and returns who changed class or section, who is new and who is gone.

    The result lists the first 10,000 changes, and the file `output` gets them all.
    """
    with Call({"id": id, "name": name, "prefix": prefix}, CompareKeywords) as call:
        return call.finish(json.loads(_native.compare(old, new, output, json.dumps(call.options()))))
