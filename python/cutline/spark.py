"""Placing students whose rows are on a Spark cluster. Install `cutline[spark]` on the driver and the executors.

The executors turn rows into keys with cutline's own engine, and Spark counts them. The driver draws
the lines from the counts, and a broadcast join applies them.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.pandas.functions import pandas_udf
from pyspark.sql.types import StructType

from . import _json, _native, _spark_columns
from ._call import Call
from ._errors import DataError, UsageError
from ._frames import choose_key
from ._json import Summary
from ._options import SparkOptions, takes

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["assign"]

_FINDINGS = {
    "status": "string",
    "id": "string",
    "unreliable": "boolean",
    "odd": "boolean",
    "notes": "string",
    "examples": "string",
}
_ARROW_TYPES = {"string": pa.string(), "boolean": pa.bool_(), "long": pa.int64()}
_MAX_NAMED = 10
_ID_JOINER = "\x1f"


@takes(SparkOptions)
def assign(df: DataFrame, **options: "Unpack[SparkOptions]") -> tuple[DataFrame, Summary]:
    """Returns `df` with the placement columns added, and the summary.

    The lines are drawn now, and the returned frame reads `df` again when it is used, so `df` must
    give the same rows each time. Rows have no order here: students have no `number`, errors have no
    `line`, and `duplicates` can't be "first" or "last". Columns are chosen by name alone.
    """
    with Call(options, SparkOptions) as call:
        resolved = json.loads(_native.resolve(json.dumps(call.options())))
        given = {name: value for name, value in resolved.items() if value is not None}
        if given.get("duplicates") in ("first", "last"):
            raise UsageError("a Spark DataFrame has no first or last row", "bad_option", hint='use duplicates="best"')
        annotated, summary = _assign(df, given)
        return annotated, call.finish(summary)


def _assign(df: DataFrame, options: Mapping[str, object]) -> tuple[DataFrame, Summary]:
    key, used = choose_key(df.columns, options)
    needed = _spark_columns.needed(df, used, has_id=bool(json.loads(key)["id"]))
    reader = _KeyReader(df.columns, needed, json.dumps(options), key, policy=str(options.get("duplicates", "error")))
    # Names of our own making can't clash with the user's, or need quoting.
    inputs = [f"input{index}" for index in range(len(df.columns))]
    df = df.toDF(*inputs)

    reader, keys = _read_keys(df, reader)
    try:
        _refuse_repeats(keys, reader)
        counted = reader.mark_duplicates(keys)
        placements, added, summary = _decide(counted, reader)
        _name_top_students(counted, placements, reader, summary)
    finally:
        keys.unpersist()

    rows = reader.mark_duplicates(reader.with_keys(df)).join(F.broadcast(placements), reader.count_by, "left")
    return rows.select(*inputs, *(f"added{index}" for index in range(len(added)))).toDF(*reader.names, *added), summary


@dataclass(frozen=True)
class _KeyReader:
    """Runs on the executors, and so holds only what pickles."""

    names: list[str]
    needed: list[_spark_columns.Needed]
    options: str
    key: str
    policy: str
    marks: str = "null"

    @property
    def groups(self) -> list[str]:
        return [f"group{index}" for index in range(len(json.loads(self.key)["by"]))]

    @property
    def key_parts(self) -> list[str]:
        return [f"key{index}" for index in range(1 + len(json.loads(self.key)["tie_break"]))]

    @property
    def count_by(self) -> list[str]:
        return ["status", "failed", *self.groups, *self.key_parts]

    def keys(self, df: DataFrame) -> DataFrame:
        """Each row's key and findings, without the row. A bad row only fills `error`."""
        types = _FINDINGS | self._key_types | {"error": "string"}

        def read(batches: Iterable[Any]) -> Iterator[Any]:
            for batch in batches:
                try:
                    found = self._read(batch.columns)
                except DataError as error:
                    found = {"error": pa.repeat(json.dumps(error.args), len(batch))}
                columns = {name: found.get(name, pa.nulls(len(batch))) for name in types}
                yield pa.record_batch({name: columns[name].cast(_ARROW_TYPES[kind]) for name, kind in types.items()})

        return df.select([column.to_arrow(df) for column in self.needed]).mapInArrow(read, _schema(types))

    def with_keys(self, df: DataFrame) -> DataFrame:
        """The rows with their keys. Unlike `mapInArrow`, a function of columns leaves the others with Spark."""
        types = {"status": "string", "id": "string"} | self._key_types

        def read(*columns: pd.Series) -> pd.DataFrame:
            found = self._read([needed.from_pandas(own) for needed, own in zip(self.needed, columns, strict=True)])
            return pa.table({name: found[name] for name in types}).to_pandas()

        # Spark would run a deterministic function again for each of its fields.
        function = pandas_udf(read, _schema(types)).asNondeterministic()  # type: ignore[call-overload]
        keyed = df.withColumn("keys", function(*(column.to_pandas(df) for column in self.needed)))
        return keyed.select(*df.columns, "keys.*")

    @property
    def _key_types(self) -> dict[str, str]:
        return dict.fromkeys(self.groups, "string") | dict.fromkeys(["failed", *self.key_parts], "long")

    def _read(self, arrays: list[Any]) -> dict[str, Any]:
        streams = pa.table(arrays, names=[""] * len(arrays)).columns
        data = {column.position: stream for column, stream in zip(self.needed, streams, strict=True)}
        columns = [(name, data.get(position)) for position, name in enumerate(self.names)]
        keys = _native.read_keys(columns, len(arrays[0]), self.options, self.key, self.marks)
        return {column.name: pa.chunked_array(column).combine_chunks() for column in keys}

    def mark_duplicates(self, keys: DataFrame) -> DataFrame:
        if self.policy != "best":
            return keys
        # Rows that can't repeat each get a partition of their own, rather than one together.
        keys = keys.withColumn("apart", F.when(~_can_repeat(), F.monotonically_increasing_id()))
        best_first = Window.partitionBy(*self.groups, "id", "apart").orderBy(*map(F.desc, self.key_parts))
        return keys.withColumn(
            "status", F.when(F.row_number().over(best_first) > 1, "duplicate").otherwise(F.col("status"))
        )


def _schema(types: Mapping[str, str]) -> StructType:
    schema = StructType()
    for name, kind in types.items():
        schema.add(name, kind)
    return schema


def _can_repeat() -> Column:
    return F.col("id").isNotNull() & (F.col("status") != "excluded")


def _read_keys(df: DataFrame, reader: _KeyReader) -> tuple[_KeyReader, DataFrame]:
    """The cached keys, read with the decimal marks that the whole of each column calls for."""
    keys = reader.keys(df).persist()
    try:
        for row in keys.where(F.col("error").isNotNull()).select("error").take(1):
            raise DataError(*json.loads(row.error))
        batches = keys.where(F.col("examples").isNotNull()).select("examples").distinct().collect()
        examples = [example for batch in batches for example in json.loads(batch.examples)]
        schema = [(name, None) for name in reader.names]
        key, marks = _native.settle_marks(schema, reader.options, reader.key, json.dumps(examples))
    except BaseException:
        keys.unpersist()
        raise
    if marks in ("null", reader.marks):
        return replace(reader, key=key), keys
    keys.unpersist()
    return _read_keys(df, replace(reader, marks=marks))


def _refuse_repeats(keys: DataFrame, reader: _KeyReader) -> None:
    if reader.policy != "allow":
        checked = keys.where(_can_repeat() if reader.policy == "error" else _can_repeat() & F.col("unreliable"))
        for row in checked.groupBy(*reader.groups, "id", "unreliable").count().where(F.col("count") > 1).take(1):
            try:
                _native.raise_repeated(row.id, row.unreliable)
            except DataError as error:
                needs_order = ({"duplicates": "first"}, {"duplicates": "last"})
                error.remedies = [each for each in error.remedies if each.get("options") not in needs_order]
                raise


def _decide(keys: DataFrame, reader: _KeyReader) -> tuple[DataFrame, list[str], Summary]:
    """What each distinct key is given, the names of those columns, and the summary."""
    counts = keys.groupBy(reader.count_by).count().toArrow()
    notes = keys.select(F.explode(F.split("notes", " ")).alias("code")).groupBy("code").count().collect()
    exclusions = keys.where(F.col("status") == "excluded").groupBy("id").count().collect()
    findings = {
        "notes": {row.code: row["count"] for row in notes},
        "odd_ids": keys.where("odd").count(),
        "exclusions": {row.id: row["count"] for row in exclusions if row.id},
    }
    columns = list(zip(counts.column_names, counts.columns, strict=True))
    (*added, standing), summary = _native.decide(columns, len(counts), reader.options, reader.key, json.dumps(findings))

    placements = counts.drop_columns("count").append_column("standing", pa.chunked_array(standing))
    for index, column in enumerate(added):
        placements = placements.append_column(f"added{index}", pa.chunked_array(column))
    return (
        keys.sparkSession.createDataFrame(placements),
        [column.name for column in added],
        _json.decode_summary(summary),
    )


def _name_top_students(keys: DataFrame, placements: DataFrame, reader: _KeyReader, summary: Summary) -> None:
    """Fills in the first ten of each top and runner-up, by ID: the only student rows that reach the driver."""
    standing = F.broadcast(placements.where(F.col("standing").isNotNull()))
    by_id = Window.partitionBy(*reader.groups, "standing").orderBy("id")
    named = (
        keys.where(F.col("id").isNotNull())
        .join(standing, reader.count_by)
        .withColumn("nth", F.row_number().over(by_id))
    )
    groups = {tuple(group["values"]): group for group in summary["groups"]}
    for _, place, student, *values in sorted(
        named.where(F.col("nth") <= _MAX_NAMED).select("nth", "standing", "id", *reader.groups).collect()
    ):
        groups[tuple(values)][place]["students"].append({"id": student.replace(_ID_JOINER, "/"), "number": None})
