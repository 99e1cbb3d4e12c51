"""What differs between the frames of Polars, PyArrow and pandas. None of them is imported unless the caller has."""

import json
import numbers
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from importlib.util import find_spec
from typing import Any, Literal

from . import _native
from ._errors import UsageError

Kind = Literal["text", "number", "other"]

# The first whose chunked arrays go both ways through the C stream interface.
OLDEST_PYARROW = 16


def is_needed(kind: Kind, has_id: bool) -> bool:
    """Whether a column can bear on the result although the key doesn't use it."""
    # Any text may label a summary row.
    # Without an ID, numbers show which cell comes first, and which column is the score.
    return kind == "text" or (kind == "number" and not has_id)


def choose_key(names: Sequence[str], options: Mapping[str, object]) -> tuple[str, list[int]]:
    """The key as JSON, and the positions of its columns, from their names alone."""
    return _native.choose_key([(name, None) for name in names], json.dumps(options))


class Frame(ABC):
    def __init__(self, frame: Any, names: Iterable[object]) -> None:
        self.frame = frame
        self.names = [str(name) for name in names]

    @abstractmethod
    def kind(self, index: int) -> Kind: ...

    @abstractmethod
    def column(self, index: int) -> object:
        """An Arrow stream, or a list of texts and floats."""

    @abstractmethod
    def with_columns(self, columns: Sequence[_native.NativeColumn]) -> Any: ...

    def columns_for(self, options: Mapping[str, object]) -> list[tuple[str, object]]:
        """Every column's name, with the data of only those that can bear on the result."""
        try:
            key, used = choose_key(self.names, options)
            has_id = bool(json.loads(key)["id"])
        except UsageError:
            # The names don't tell which column is the score. The run will look at the values, or fail alike.
            used, has_id = self._used_beside_the_score(options), False
        return [
            (name, self.column(index) if index in used or is_needed(self.kind(index), has_id) else None)
            for index, name in enumerate(self.names)
        ]

    def _used_beside_the_score(self, options: Mapping[str, object]) -> list[int]:
        try:
            return choose_key([*self.names, "\0"], {**options, "score": "\0"})[1]
        except UsageError:
            return []


def _cell(value: object) -> str | float | None:
    """A fraction stays a number. As text, it would be read with the decimal mark of the texts beside it."""
    if value is None or isinstance(value, float):
        return value
    if isinstance(value, Decimal) and value.is_finite() and Decimal(repr(float(value))) == value:
        return float(value)
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational):
        # By its own shortest decimal form, so that 7.6 in 32 bits stays 7.6.
        return float(str(value))
    return str(value)


class PolarsFrame(Frame):
    def kind(self, index: int) -> Kind:
        import polars as pl

        dtype = self.frame.to_series(index).dtype
        if dtype in (pl.String, pl.Categorical, pl.Enum, pl.Object):
            return "text"
        return "number" if dtype.is_numeric() else "other"

    def column(self, index: int) -> object:
        import polars as pl

        series = self.frame.to_series(index)
        return [_cell(value) for value in series.to_list()] if series.dtype == pl.Object else series

    def with_columns(self, columns: Sequence[_native.NativeColumn]) -> Any:
        import polars as pl

        return self.frame.hstack([pl.Series(column.with_views()).alias(column.name) for column in columns])


class ArrowFrame(Frame):
    def kind(self, index: int) -> Kind:
        return _arrow_kind(self.frame.schema.field(index).type)

    def column(self, index: int) -> object:
        return _arrow_column(self.frame.column(index))

    def with_columns(self, columns: Sequence[_native.NativeColumn]) -> Any:
        import pyarrow as pa

        table = self.frame
        for column in columns:
            table = table.append_column(column.name, pa.chunked_array(column))
        return table


def _arrow_kind(dtype: Any) -> Kind:
    from pyarrow import types

    dtype = dtype.value_type if types.is_dictionary(dtype) else dtype
    if types.is_string(dtype) or types.is_large_string(dtype) or types.is_string_view(dtype):
        return "text"
    return "number" if types.is_integer(dtype) or types.is_floating(dtype) or types.is_decimal(dtype) else "other"


def _arrow_column(column: Any) -> object:
    """In a type that the engine takes as it is."""
    import pyarrow as pa

    # PyArrow can't unpack a dictionary of views, which is what Polars gives it for a category.
    if pa.types.is_dictionary(column.type) and not pa.types.is_string_view(column.type.value_type):
        column = column.cast(column.type.value_type)
    is_rare = pa.types.is_decimal256(column.type) or pa.types.is_interval(column.type)
    if is_rare or isinstance(column.type, pa.BaseExtensionType):
        return [_cell(value) for value in column.to_pylist()]
    return column


def _has_pyarrow() -> bool:
    if not find_spec("pyarrow"):
        return False
    import pyarrow as pa

    return int(pa.__version__.partition(".")[0]) >= OLDEST_PYARROW


class PandasFrame(Frame):
    """The levels of the index count as columns after the frame's own, as in a Parquet file from pandas."""

    def __init__(self, frame: Any) -> None:
        super().__init__(frame, frame.columns)
        self._width = len(self.names)
        self._levels = []
        for level, name in enumerate(frame.index.names):
            values = frame.index.get_level_values(level)
            # One with no name matters only for the labels in it, as after `frame.loc["Total"] = ...`.
            if _pandas_kind(values.dtype) == "text" if name is None else str(name) not in self.names:
                self._levels.append(values)
                self.names.append(_unnamed(level) if name is None else str(name))

    def columns_for(self, options: Mapping[str, object]) -> list[tuple[str, object]]:
        try:
            choose_key(self.names, options)
        except UsageError as error:
            # The frame's own `student_id` wins over an index called `id`.
            if error.code == "ambiguous_column" and self._levels and self._own_columns_suffice(options):
                self.names[self._width :] = map(_unnamed, range(len(self._levels)))
        return super().columns_for(options)

    def _own_columns_suffice(self, options: Mapping[str, object]) -> bool:
        try:
            choose_key(self.names[: self._width], options)
        except UsageError as error:
            return error.code != "ambiguous_column"
        return True

    def _values(self, index: int) -> Any:
        return self.frame.iloc[:, index] if index < self._width else self._levels[index - self._width]

    def kind(self, index: int) -> Kind:
        kind = _pandas_kind(self._values(index).dtype)
        # Numbers in the index are never guessed to be the score.
        return "other" if kind == "number" and index >= self._width else kind

    def column(self, index: int) -> object:
        import pandas as pd

        values = self._values(index).array
        if isinstance(values, pd.Categorical):
            # pandas would widen a float of 32 bits, and NumPy's scalars keep their width.
            categories = values.categories.to_numpy() if values.categories.dtype.kind == "f" else values.categories
            cells = [_cell(category) for category in categories]
            return [None if code < 0 else cells[code] for code in values.codes.tolist()]
        is_plain = values.dtype.kind in "biufmM" and not isinstance(values.dtype, pd.SparseDtype)
        if _has_pyarrow() and (is_plain or isinstance(values.dtype, pd.StringDtype | pd.ArrowDtype)):
            import pyarrow as pa

            array = pa.array(pd.Series(values, copy=False), from_pandas=True)
            return _arrow_column(array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array]))
        # An object column may mix numbers and words, as in [71, "absent"].
        return [None if is_missing else _cell(value) for value, is_missing in zip(values, pd.isna(values), strict=True)]

    def with_columns(self, columns: Sequence[_native.NativeColumn]) -> Any:
        import pandas as pd

        def array(column: _native.NativeColumn) -> Any:
            if _has_pyarrow():
                import pyarrow as pa

                return pd.api.types.pandas_dtype(column.pandas_type).__from_arrow__(pa.chunked_array(column))
            return pd.array(column.to_list(), dtype=column.pandas_type)

        return self.frame.assign(**{column.name: array(column) for column in columns})


def _unnamed(level: int) -> str:
    return f"__index_level_{level}__"


def _pandas_kind(dtype: Any) -> Kind:
    import pandas as pd

    if isinstance(dtype, pd.CategoricalDtype):
        return _pandas_kind(dtype.categories.dtype)
    if isinstance(dtype, pd.ArrowDtype):
        return _arrow_kind(dtype.pyarrow_dtype)
    if isinstance(dtype, pd.PeriodDtype | pd.IntervalDtype):
        return "other"
    return "text" if dtype.kind in "OU" else "number" if dtype.kind in "iuf" else "other"


def wrap(frame: Any) -> Frame:
    def is_a(module: str, name: str) -> bool:
        return isinstance(frame, getattr(sys.modules.get(module), name, ()))

    if is_a("polars", "DataFrame"):
        if not hasattr(frame, "__arrow_c_stream__"):
            raise ImportError("cutline needs Polars 1.3 or later")
        return PolarsFrame(frame, frame.columns)
    if is_a("pyarrow", "Table"):
        if not _has_pyarrow():
            raise ImportError(f"cutline needs PyArrow {OLDEST_PYARROW} or later")
        return ArrowFrame(frame, frame.column_names)
    if is_a("pandas", "DataFrame"):
        return PandasFrame(frame)
    raise TypeError(f"expected a Polars or pandas DataFrame or a PyArrow Table, not {type(frame).__name__}")
