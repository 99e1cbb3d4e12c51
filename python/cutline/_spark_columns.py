"""Which columns of a Spark DataFrame the engine needs, and how they get there unchanged."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from ._frames import Kind, is_needed

# pandas holds these exactly, nulls and all.
_EXACT_IN_PANDAS: dict[type, Any] = {
    T.ByteType: pa.int8(),
    T.ShortType: pa.int16(),
    T.IntegerType: pa.int32(),
    T.BinaryType: pa.binary(),
}
# It would round a long beside a null, and confuse NaN with null, so these pass through it as text.
_PARSED_FROM_TEXT: dict[type, Any] = {T.LongType: pa.int64(), T.FloatType: pa.float32(), T.DoubleType: pa.float64()}


@dataclass(frozen=True)
class Needed:
    """A column on its way to the engine, which gets the same values through Arrow as through pandas."""

    position: int
    spark_type: T.DataType

    def to_arrow(self, df: DataFrame) -> Column:
        if isinstance(self.spark_type, T.NumericType | T.BinaryType | T.TimestampType):
            return df[self.position]
        return df[self.position].cast("string").alias(df.columns[self.position])

    def to_pandas(self, df: DataFrame) -> Column:
        column = df[self.position]
        if type(self.spark_type) in _EXACT_IN_PANDAS:
            return column
        return (F.unix_micros(column) if isinstance(self.spark_type, T.TimestampType) else column).cast("string")

    def from_pandas(self, series: Any) -> Any:
        array = pa.array(series, _EXACT_IN_PANDAS.get(type(self.spark_type), pa.large_string()), from_pandas=True)
        if isinstance(self.spark_type, T.DecimalType):
            return array.cast(pa.decimal128(self.spark_type.precision, self.spark_type.scale))
        if isinstance(self.spark_type, T.TimestampType):
            return array.cast(pa.int64()).cast(pa.timestamp("us", "UTC"))
        return array.cast(_PARSED_FROM_TEXT.get(type(self.spark_type), array.type))


def needed(df: DataFrame, used: Sequence[int], has_id: bool) -> list[Needed]:
    columns = [Needed(position, field.dataType) for position, field in enumerate(df.schema.fields)]
    return [column for column in columns if column.position in used or is_needed(_kind(column.spark_type), has_id)]


def _kind(spark_type: T.DataType) -> Kind:
    if isinstance(spark_type, T.StringType | T.CharType | T.VarcharType):
        return "text"
    return "number" if isinstance(spark_type, T.NumericType) else "other"
