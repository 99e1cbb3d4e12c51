"""Turns exam results into classes: the exact cutoff, the runner-up, an annotated table and rosters.

Options have the names of the command's flags, with `_` for `-`. Where a flag repeats or takes a
list, the option takes a list: `score=["maths", "language"], weights=[2, 1], sizes=["10%"]`.
"""

import json
import os
from collections.abc import Iterable
from typing import TypeVar

from . import _frames, _json, _native
from ._errors import DataError, Error, FileError, NoSplitError, UsageError
from ._json import Summary

__all__ = ["DataError", "Error", "FileError", "NoSplitError", "Summary", "UsageError", "assign", "split"]

_Path = str | os.PathLike[str]
_Frame = TypeVar("_Frame")


def split(
    paths: _Path | Iterable[_Path],
    *,
    output: _Path | None = None,
    output_format: str | None = None,
    rosters: _Path | None = None,
    frequencies: _Path | None = None,
    report: _Path | None = None,
    rejects: _Path | None = None,
    summary: _Path | None = None,
    **options: object,
) -> Summary:
    """Splits the cohort in `paths`, writes the outputs asked for, and returns the summary."""
    outputs = dict(
        output=output, rosters=rosters, frequencies=frequencies, report=report, rejects=rejects, summary=summary
    )
    wanted = {name: path for name, path in outputs.items() if path is not None}
    inputs = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    return _json.decode_summary(_native.split(inputs, wanted, output_format, _json.encode_options(options)))


def assign(frame: _Frame, **options: object) -> tuple[_Frame, Summary]:
    """Places the students of a Polars or pandas DataFrame or a PyArrow Table.

    Returns a frame of the same kind, with the placement columns added, and the summary.
    """
    wrapped, encoded = _frames.wrap(frame), _json.encode_frame_options(options)
    try:
        key, used = _frames.choose_key(wrapped.names, encoded)
        columns = wrapped.needed_columns(used, has_id=bool(json.loads(key)["id"]))
    except UsageError:
        # The names don't settle it. The run will look at the values, or fail in the same way.
        columns = wrapped.needed_columns([], has_id=False)
    added, summary = _native.assign(columns, len(wrapped.frame), encoded)
    return wrapped.with_columns(added), _json.decode_summary(summary)
