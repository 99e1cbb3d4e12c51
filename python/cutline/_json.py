"""Options on their way to the engine, and the summary on its way back."""

import json
import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from ._errors import UsageError

Summary = dict[str, Any]

# What concerns only reading or writing files.
_FILE_OPTIONS = {
    *("delimiter", "encoding", "header_row", "sheet", "output_encoding", "formulas"),
    *("roster_by", "roster_column", "roster_order", "rosters"),
    *("output", "output_format", "frequencies", "report", "rejects", "summary"),
}


def encode_options(options: Mapping[str, object]) -> str:
    return json.dumps({name: _spelled(value) for name, value in options.items() if value is not None})


def encode_frame_options(options: Mapping[str, object]) -> str:
    for name in options.keys() & _FILE_OPTIONS:
        raise UsageError(f"`{name}` is about files, and doesn't apply to a data frame", "bad_option")
    return encode_options(options)


def _spelled(value: object) -> object:
    """Numbers go as text, so that a Decimal keeps every place."""
    if isinstance(value, bool | str):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return [_spelled(item) for item in value] if isinstance(value, Iterable) else str(value)


def decode_summary(text: str) -> Summary:
    summary: Summary = json.loads(text, parse_float=_exact)
    return summary


def _exact(text: str) -> float | Decimal:
    """A float, unless the score has more digits than one can show."""
    return float(text) if Decimal(repr(float(text))) == Decimal(text) else Decimal(text)
