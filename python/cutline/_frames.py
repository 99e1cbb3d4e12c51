"""What differs between the frames of Polars, PyArrow and pandas. None of them is imported unless the caller has."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, Literal

from . import _native

Kind = Literal["text", "number", "other"]


class Frame(ABC):
    def __init__(self, frame: Any, names: Sequence[object]) -> None:
        self.frame = frame
        self.names = [str(name) for name in names]

    @abstractmethod
    def kind(self, index: int) -> Kind: ...

    @abstractmethod
    def column(self, index: int) -> object:
        """An Arrow stream, or a list of texts."""

    @abstractmethod
    def with_columns(self, columns: Sequence[_native.NativeColumn]) -> Any: ...

    def needed_columns(self, used: Sequence[int], has_id: bool) -> list[tuple[str, object]]:
        """Every column's name, with the data of only those that can bear on the result."""
        # Any text may label a summary row.
        # Without an ID, numbers show which cell comes first, and which column is the score.
        kinds = {"text"} if has_id else {"text", "number"}
        return [
            (name, self.column(index) if index in used or self.kind(index) in kinds else None)
            for index, name in enumerate(self.names)
        ]


def _texts(values: Sequence[object]) -> list[str | None]:
    return [None if value is None else str(value) for value in values]


class PolarsFrame(Frame):
    def kind(self, index: int) -> Kind:
        import polars as pl

        dtype = self.frame.to_series(index).dtype
        if dtype in (pl.String, pl.Categorical, pl.Enum, pl.Object):
            return "text"
        return "number" if dtype.is_numeric() else "other"

    def column(self, index: int) -> object:
        series = self.frame.to_series(index)
        return _texts(series.to_list()) if series.dtype.is_object() else series

    def with_columns(self, columns: Sequence[_native.NativeColumn]) -> Any:
        import polars as pl

        return self.frame.hstack([pl.Series(column).alias(column.name) for column in columns])


class ArrowFrame(Frame):
    def kind(self, index: int) -> Kind:
        from pyarrow import types

        dtype = self.frame.schema.field(index).type
        dtype = dtype.value_type if types.is_dictionary(dtype) else dtype
        if types.is_string(dtype) or types.is_large_string(dtype) or types.is_string_view(dtype):
            return "text"
        return "number" if types.is_integer(dtype) or types.is_floating(dtype) or types.is_decimal(dtype) else "other"

    def column(self, index: int) -> object:
        return _arrow_column(self.frame.column(index))

    def with_columns(self, columns: Sequence[_native.NativeColumn]) -> Any:
        import pyarrow as pa

        table = self.frame
        for column in columns:
            table = table.append_column(column.name, pa.chunked_array(column))
        return table


def _arrow_column(column: Any) -> object:
    """In a type that the engine takes as it is."""
    import pyarrow as pa

    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    return column.cast(pa.string()) if pa.types.is_decimal256(column.type) else column


class PandasFrame(Frame):
    def kind(self, index: int) -> Kind:
        dtype = self.frame.iloc[:, index].dtype
        return "text" if dtype.kind in "OU" else "number" if dtype.kind in "iuf" else "other"

    def column(self, index: int) -> object:
        series = self.frame.iloc[:, index]
        if find_spec("pyarrow") and series.dtype.name not in ("object", "category"):
            import pyarrow as pa

            array = pa.array(series, from_pandas=True)
            return _arrow_column(array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array]))
        # An object column may mix numbers and words, as in [71, "absent"].
        values = series.array
        return [
            None if is_missing else _spelled(value) for value, is_missing in zip(values, series.isna(), strict=True)
        ]

    def with_columns(self, columns: Sequence[_native.NativeColumn]) -> Any:
        import pandas as pd

        def array(column: _native.NativeColumn) -> Any:
            if find_spec("pyarrow"):
                import pyarrow as pa

                return pd.api.types.pandas_dtype(column.pandas_type).__from_arrow__(pa.chunked_array(column))
            return pd.array(column.to_list(), dtype=column.pandas_type)

        return self.frame.assign(**{column.name: array(column) for column in columns})


def _spelled(value: object) -> str:
    """As the engine would show the value, so that an ID held as 7.0 is "7"."""
    text = str(value)
    return text if isinstance(value, str) else text.removesuffix(".0")


def wrap(frame: Any) -> Frame:
    def is_a(module: str, name: str) -> bool:
        return isinstance(frame, getattr(sys.modules.get(module), name, ()))

    if is_a("polars", "DataFrame"):
        return PolarsFrame(frame, frame.columns)
    if is_a("pyarrow", "Table"):
        return ArrowFrame(frame, frame.column_names)
    if is_a("pandas", "DataFrame"):
        return PandasFrame(frame, frame.columns)
    raise TypeError(f"expected a Polars or pandas DataFrame or a PyArrow Table, not {type(frame).__name__}")


def choose_key(names: Sequence[str], options: str) -> tuple[str, list[int]]:
    """The key as JSON, and the positions of its columns, from their names alone."""
    return _native.choose_key([(name, None) for name in names], options)
