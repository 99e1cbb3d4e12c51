"""The keyword options and their types. Each is the command's flag of the same name; None stands for one not given."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any, Literal, Protocol, TypedDict, TypeVar


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


Path = str | os.PathLike[str]
Input = Path | bytes | bytearray | memoryview | Readable
Number = int | float | Decimal | str
Texts = str | Iterable[str]
Numbers = Number | Iterable[Number]
Ties = Literal["nearest", "include", "exclude"]
SavedSummary = Input | Mapping[str, Any]


class SparkOptions(TypedDict, total=False):
    """What applies to any table."""

    config: Path | None
    score: Texts | None
    weights: Numbers | None
    points: Texts | Mapping[str, Number] | None
    out_of: Numbers | None
    best: int | None
    core: Texts | None
    mean: bool | None
    round: int | str | None
    lower_is_better: bool | None
    partial_totals: bool | None
    id: Texts | None
    tie_break: Texts | None
    by: Texts | None
    classes: Texts | None
    sizes: Numbers | None
    sizes_from: Path | None
    ties: Ties | Iterable[Ties] | None
    require: Texts | None
    where: Texts | None
    cutoffs: Numbers | None
    cutoffs_from: SavedSummary | None
    absent: Numbers | None
    exclude: Numbers | None
    duplicates: Literal["error", "first", "last", "best", "allow"] | None
    range: Texts | None
    summary_rows: Literal["auto", "none"] | None
    fail_on: Texts | None
    strict: bool | None
    decimal: Literal["point", "comma"] | None
    rank: bool | None
    reason: bool | None
    prefix: str | None


class FrameOptions(SparkOptions, total=False):
    """What also applies to a table whose rows are in order, on this machine."""

    name: Texts | None
    title: str | None
    lang: Path | Iterable[Path] | None
    explain: str | int | None
    count: str | None
    rows: int | str | Iterable[int | str] | None
    lottery: str | int | None
    sections: Texts | Mapping[str, int | Iterable[str]] | None
    balance: Texts | None
    choice: Texts | None
    choices_first: bool | None
    fixed: Texts | None
    threads: int | None


class FileOptions(FrameOptions, total=False):
    """What also applies to reading and writing files."""

    join: Path | Iterable[Path] | None
    pivot: str | None
    keep: Path | None
    margin: Number | None
    draft: bool | None
    delimiter: str | None
    encoding: str | None
    header_row: int | str | None
    sheet: Texts | None
    all_sheets: bool | None
    roster_by: str | None
    roster_column: Texts | None
    list_column: Texts | None
    roster_order: Literal["input", "rank", "name", "draw"] | None
    output_encoding: Literal["utf-8", "utf-8-bom"] | None
    formulas: Literal["escape", "keep"] | None


class FrameOutputs(TypedDict, total=False):
    report: Path | None


class FileOutputs(FrameOutputs, total=False):
    output: Path | Writable | None
    output_format: Literal["csv", "tsv", "parquet", "xlsx"] | None
    rosters: Path | None
    lists: Path | None
    letters: Path | None
    frequencies: Path | None
    rejects: Path | None
    summary: Path | None


class AssignKeywords(FrameOptions, FrameOutputs):
    pass


class SplitKeywords(FileOptions, FileOutputs):
    pass


class CompareKeywords(TypedDict, total=False):
    output: Path | None
    id: Texts | None
    name: Texts | None
    prefix: str | None


# Every keyword, with its type.
TYPES: dict[str, Any] = SplitKeywords.__annotations__

_Function = TypeVar("_Function", bound=Callable[..., Any])


def takes(keywords: type) -> Callable[[_Function], _Function]:
    """Lists the keywords in a function's signature, for `help` and for notebooks, which don't follow `Unpack`."""

    def decorate(function: _Function) -> _Function:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        listed = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in keywords.__annotations__.items()
        ]
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *listed])
        return function

    return decorate
