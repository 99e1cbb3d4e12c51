"""Which columns of a Spark DataFrame the engine needs, and how they get there unchanged."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T
from pyspark.sql.pandas.types import to_arrow_type

from ._frames import Kind, is_needed

# pandas holds these exactly, nulls and all. It would round a long beside a null, and confuse NaN with null.
_EXACT_IN_PANDAS = (T.ByteType, T.ShortType, T.IntegerType, T.BinaryType)


@dataclass(frozen=True)
class Needed:
    """A column on its way to the engine, which gets the same values through Arrow as through pandas."""

    position: int
    spark_type: T.DataType

    @property
    def _is_text(self) -> bool:
        return not isinstance(self.spark_type, T.NumericType | T.BinaryType | T.TimestampType)

    def to_arrow(self, df: DataFrame) -> Column:
        column = df[self.position]
        return column.cast("string").alias(df.columns[self.position]) if self._is_text else column

    def from_arrow(self, array: Any) -> Any:
        return array if self._is_text else array.cast(to_arrow_type(self.spark_type))

    def to_pandas(self, df: DataFrame) -> Column:
        column = df[self.position]
        if isinstance(self.spark_type, _EXACT_IN_PANDAS):
            return column
        return (F.unix_micros(column) if isinstance(self.spark_type, T.TimestampType) else column).cast("string")

    def from_pandas(self, series: Any) -> Any:
        if isinstance(self.spark_type, _EXACT_IN_PANDAS):
            return pa.array(series, to_arrow_type(self.spark_type), from_pandas=True)
        texts = pa.array(series, pa.large_string(), from_pandas=True)
        return self.from_arrow(texts.cast(pa.int64()) if isinstance(self.spark_type, T.TimestampType) else texts)


def needed(df: DataFrame, used: Sequence[int], has_id: bool) -> list[Needed]:
    columns = [Needed(position, field.dataType) for position, field in enumerate(df.schema.fields)]
    return [column for column in columns if column.position in used or is_needed(_kind(column.spark_type), has_id)]


def _kind(spark_type: T.DataType) -> Kind:
    if isinstance(spark_type, T.StringType | T.CharType | T.VarcharType):
        return "text"
    return "number" if isinstance(spark_type, T.NumericType) else "other"
