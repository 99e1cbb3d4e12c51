"""What every entry point does around the engine: it hands over the options, and reports errors and warnings."""

import json
import os
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from types import TracebackType

from . import _json, _native, _streams, _wording
from ._errors import Error, ResultWarning, UsageError
from ._json import Summary
from ._options import TYPES, AssignKeywords, FileOutputs, Readable, SavedSummary

# The options whose values mean something by their position.
_ORDERED = {
    "weights",
    "out_of",
    "range",
    "fixed",
    "choice",
    "balance",
    "classes",
    "sizes",
    "cutoffs",
    "ties",
    "tie_break",
    "name",
    "lang",
}


class Call:
    """A context for one run. `keywords` is the typed dict of those that apply."""

    def __init__(self, given: Mapping[str, object], keywords: type) -> None:
        self._applicable = keywords.__annotations__
        self._given = {name: value for name, value in given.items() if value is not None}
        self._cleanup = ExitStack()
        # What to call each temporary file.
        self._stand_ins: dict[str, str] = {}

    def __enter__(self) -> "Call":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._cleanup.close()
        if isinstance(error, Error):
            message = _wording.message(self._without_temporary_paths(error.message))
            remedies = _wording.offered(error.remedies, self._applicable)
            file = None if error.file in self._stand_ins else error.file
            place = file, error.line, error.column
            reworded = type(error)(message, error.code, *place, error.value, _wording.hint(remedies), remedies)
            raise reworded.with_traceback(traceback) from None

    def options(self) -> dict[str, object]:
        """For the engine, which checks their names and values."""
        for name in self._given.keys() & TYPES.keys() - self._applicable.keys():
            is_for_files = name not in AssignKeywords.__annotations__
            cause = "is about files, and doesn't apply to a data frame" if is_for_files else "doesn't apply on Spark"
            raise UsageError(f"`{name}` {cause}", "bad_option")
        names = [name for name in self._given if name not in FileOutputs.__annotations__]
        options = {name: self._value(name, self._given[name]) for name in names}
        # The engine takes False for a switch that is not set, and these must override a rule file.
        off = [name for name in names if self._given[name] is False]
        return options | {"off": off} if off else options

    def outputs(self) -> dict[str, object]:
        return {name: value for name, value in self._given.items() if name in FileOutputs.__annotations__}

    def finish(self, summary: Summary) -> Summary:
        """Issues the summary's warnings, from the line that called the entry point."""
        for name, value in summary.items():
            if isinstance(value, str):
                summary[name] = self._without_temporary_paths(value)
        for note in summary["notes"]:
            if note["level"] == "warning":
                statement = _wording.message(note["message"].removesuffix(f" ({note['hint']})"))
                hint = _wording.hint(_wording.offered(note["remedies"], self._applicable))
                message = f"{statement} ({hint})" if hint else statement
                warnings.warn(ResultWarning(message, note["code"]), stacklevel=3)
        return summary

    def _value(self, name: str, value: object) -> object:
        if TYPES.get(name) == SavedSummary | None:
            reader = _streams.as_reader(_json.encode_summary(value).encode() if isinstance(value, Mapping) else value)
            if reader is not None:
                return self._saved(name, reader)
        if any(_streams.holds_bytes(item) for item in (value if isinstance(value, list | tuple) else [value])):
            hint = "give text or a path; only the input, the output and cutoffs_from may be held in memory"
            raise UsageError(f"`{name}` can't be bytes or a file object", "bad_option", hint=hint)
        if isinstance(value, Mapping) and name in ("sections", "points"):
            return [f"{key}={_with_commas(name, item)}" for key, item in value.items()]
        # Going through these would give their keys alone, or no order.
        has_keys = isinstance(value, Mapping) or hasattr(value, "columns")
        is_set = isinstance(value, set | frozenset) and len(value) > 1
        if has_keys or (is_set and (name in _ORDERED or (name == "score" and self._has_values_for_each_score()))):
            hint = 'give a list, as in score=["maths", "language"], weights=[2, 1]'
            raise UsageError(f"`{name}` can't be a {type(value).__name__}", "bad_option", hint=hint)
        return _for_engine(value)

    def _has_values_for_each_score(self) -> bool:
        in_file = {}
        if isinstance(config := self._given.get("config"), str | os.PathLike):
            # A pipe can be read only once, so what it holds can't be known here.
            if Path(config).exists() and not Path(config).is_file():
                return True
            in_file = json.loads(_native.options_in_rule_file(config))
        options = {name: value for name, value in (in_file | self._given).items() if value is not False}
        ranges = _for_engine(options.get("range"))
        return "weights" in options or "out_of" in options or (isinstance(ranges, list) and len(ranges) > 1)

    def _saved(self, name: str, summary: Readable) -> str:
        """The engine reads an earlier summary from a file."""
        path = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="cutline-"))) / "summary.json"
        path.write_bytes(summary.read(-1))
        self._stand_ins[str(path)] = f"the summary given as {name}"
        return str(path)

    def _without_temporary_paths(self, text: str) -> str:
        for path, stand_in in self._stand_ins.items():
            text = text.replace(path, stand_in)
        return text


def _for_engine(value: object) -> object:
    """Numbers go as text, so that a Decimal keeps every place."""
    if isinstance(value, bool | str):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return [_for_engine(item) for item in value] if isinstance(value, Iterable) else str(value)


def _with_commas(option: str, value: object) -> str:
    """A number, or a list of names as the flag takes it."""
    names = _for_engine(value)
    if not isinstance(names, list):
        return str(names)
    hint = 'give a number or a list of names, as in sections={"regular": ["7C", "7D"]}'
    if isinstance(value, set | frozenset) and len(value) > 1:
        raise UsageError(f"the names in `{option}` can't be a set", "bad_option", hint=hint)
    # As text, it would be that many sections.
    if len(names) == 1 and names[0].strip().isdigit():
        raise UsageError(f"the names in `{option}` can't be one number", "bad_option", hint=hint)
    # Names are trimmed, so a space can keep a final backslash from the comma after it.
    return ",".join(name.replace(",", r"\,") + " " * name.endswith("\\") for name in names)
