"""Bytes and file objects, where a path may be given."""

import io
import os
from collections.abc import Iterable
from typing import Any

from ._errors import UsageError
from ._options import Path, Readable, Writable


def holds_bytes(value: object) -> bool:
    return isinstance(value, bytes | bytearray | memoryview) or _is_file(value, "read")


def as_reader(value: Any) -> Readable | None:
    """None for a path, or anything else that holds no bytes."""
    if isinstance(value, bytes | bytearray | memoryview):
        return io.BytesIO(value)
    return _binary(value) if _is_file(value, "read") else None


def as_writer(value: object) -> Writable | None:
    return _binary(value) if _is_file(value, "write") else None


def paths_and_readers(given: Any) -> tuple[list[Path], list[tuple[str, Readable]]]:
    """The parts of a cohort, which are all of one kind. Each reader comes with a name for messages."""
    is_one = isinstance(given, str | os.PathLike) or holds_bytes(given)
    parts = list(given) if isinstance(given, Iterable) and not is_one else [given]
    readers = [reader for reader in map(as_reader, parts) if reader is not None]
    if not readers:
        return parts, []
    if len(readers) < len(parts):
        raise UsageError("the input mixes paths with bytes or file objects", "bad_inputs", hint="give one kind")
    if len(set(map(id, parts))) < len(parts):
        raise UsageError("the input has the same object twice", "bad_inputs", hint="give it once")
    return [], [(_name(reader, number), reader) for number, reader in enumerate(readers, 1)]


def _is_file(value: object, method: str) -> bool:
    # Some types of path can read and write too.
    return hasattr(value, method) and not isinstance(value, os.PathLike)


def _binary(file: Any) -> Any:
    if isinstance(file, io.TextIOBase):
        raise UsageError("a file object must be binary", "bad_option", hint='open it with "rb" or "wb", or use BytesIO')
    return file


def _name(reader: Readable, number: int) -> str:
    name = getattr(reader, "name", None)
    return name if isinstance(name, str) and name.isprintable() and name else f"input {number}"
