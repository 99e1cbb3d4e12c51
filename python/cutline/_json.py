"""The summary as JSON, with every place of its scores."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

Summary = dict[str, Any]


def encode_summary(value: object) -> str:
    """`json` has no way to write a Decimal as a number."""
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{json.dumps(str(key))}:{encode_summary(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(encode_summary, value)) + "]"
    return format(value, "f") if isinstance(value, Decimal) else json.dumps(value)


def decode_summary(text: str) -> Summary:
    summary: Summary = json.loads(text, parse_float=_exact)
    return summary


def _exact(text: str) -> float | Decimal:
    """A float, unless the score has more digits than one can show."""
    return float(text) if Decimal(repr(float(text))) == Decimal(text) else Decimal(text)
