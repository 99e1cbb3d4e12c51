"""Placing students whose rows are on a Spark cluster. Install `cutline[spark]` on the driver and the executors.

The executors turn rows into keys with cutline's own engine, and Spark counts them. The driver draws
the lines from the counts, and a broadcast join applies them.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from . import _json, _native
from ._errors import DataError, UsageError
from ._frames import ArrowFrame, choose_key
from ._json import Summary

__all__ = ["assign"]

_FINDINGS = {
    "status": "string",
    "id": "string",
    "unreliable": "boolean",
    "odd": "boolean",
    "rounded": "boolean",
    "examples": "string",
}
_MAX_NAMED = 10
_ID_JOINER = "\x1f"


def assign(df: DataFrame, **options: object) -> tuple[DataFrame, Summary]:
    """Returns `df` with the placement columns added, and the summary.

    The lines are drawn now, and the returned frame reads `df` again when it is used, so `df` must
    give the same rows each time. Rows have no order here: students have no `number`, errors have no
    `line`, and `duplicates` can't be "first" or "last". Columns are chosen by name alone.
    """
    _refuse_what_spark_lacks(options)
    encoded = _json.encode_frame_options(options)
    key, used = choose_key(df.columns, encoded)
    reader = _KeyReader(df.columns, used, encoded, key, policy=str(options.get("duplicates") or "error"))

    reader, keys = _read_keys(df, reader)
    try:
        _refuse_repeats(keys, reader)
        counted = reader.mark_duplicates(keys)
        placements, added, summary = _decide(counted, reader)
        _name_top_students(counted, placements, reader, summary)
    finally:
        keys.unpersist()

    # Names of our own making can't clash with the user's, or need quoting.
    rows = reader.mark_duplicates(reader.keyed(df, strict=True)).join(F.broadcast(placements), reader.count_by, "left")
    columns = [f"input{index}" for index in range(len(df.columns))] + [f"added{index}" for index in range(len(added))]
    return rows.select(columns).toDF(*df.columns, *added), summary


def _refuse_what_spark_lacks(options: dict[str, object]) -> None:
    if options.get("duplicates") in ("first", "last"):
        raise UsageError("a Spark DataFrame has no first or last row", "bad_option", hint='use duplicates="best"')
    for name, instead in (("count", "collect the counts, and use cutline.assign"), ("threads", "leave it to Spark")):
        if options.get(name) is not None:
            raise UsageError(f"`{name}` doesn't apply on Spark", "bad_option", hint=instead)


@dataclass(frozen=True)
class _KeyReader:
    """Runs on the executors, and so holds only what pickles."""

    names: list[str]
    used: list[int]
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
        return ["status", *self.groups, *self.key_parts]

    @property
    def types(self) -> dict[str, str]:
        return (
            _FINDINGS
            | dict.fromkeys(self.groups, "string")
            | dict.fromkeys(self.key_parts, "long")
            | {"error": "string"}
        )

    def keyed(self, df: DataFrame, strict: bool) -> DataFrame:
        """Each row's key. If `strict`, with its own columns too; if not, a bad row only fills `error`."""
        rows = df.toDF(*(f"input{index}" for index in range(len(self.names))))
        schema = StructType(rows.schema.fields[:] if strict else [])
        for name, kind in self.types.items():
            schema = schema.add(name, kind)

        def read(batches: Iterable[Any]) -> Iterator[Any]:
            return (self._read(batch, strict) for batch in batches)

        return rows.mapInArrow(read, schema)

    def _read(self, batch: Any, strict: bool) -> Any:
        arrow_types = {"string": pa.string(), "boolean": pa.bool_(), "long": pa.int64()}
        frame = ArrowFrame(pa.Table.from_batches([batch]), self.names)
        columns = frame.needed_columns(self.used, has_id=bool(json.loads(self.key)["id"]))
        try:
            keys = _native.read_keys(columns, len(batch), self.options, self.key, self.marks)
            found = {column.name: pa.chunked_array(column).combine_chunks() for column in keys}
        except DataError as error:
            if strict:
                raise
            found = {"error": pa.repeat(json.dumps(error.args), len(batch))}
        own = dict(zip(batch.schema.names, batch.columns, strict=True)) if strict else {}
        new = {name: found.get(name, pa.nulls(len(batch))).cast(arrow_types[kind]) for name, kind in self.types.items()}
        return pa.record_batch(own | new)

    def mark_duplicates(self, keys: DataFrame) -> DataFrame:
        if self.policy != "best":
            return keys
        # Rows that can't repeat each get a partition of their own, rather than one together.
        keys = keys.withColumn("apart", F.when(~_can_repeat(), F.monotonically_increasing_id()))
        best_first = Window.partitionBy(*self.groups, "id", "apart").orderBy(*map(F.desc, self.key_parts))
        return keys.withColumn(
            "status", F.when(F.row_number().over(best_first) > 1, "duplicate").otherwise(F.col("status"))
        )


def _can_repeat() -> Column:
    return F.col("id").isNotNull() & (F.col("status") != "excluded")


def _read_keys(df: DataFrame, reader: _KeyReader) -> tuple[_KeyReader, DataFrame]:
    """The cached keys, read with the decimal marks that the whole of each column calls for."""
    keys = reader.keyed(df, strict=False).persist()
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
            _native.raise_repeated(row.id, row.unreliable)


def _decide(keys: DataFrame, reader: _KeyReader) -> tuple[DataFrame, list[str], Summary]:
    """What each distinct key is given, the names of those columns, and the summary."""
    counts = keys.groupBy(reader.count_by).count().toArrow()
    [(rounded, odd_ids)] = keys.agg(F.count_if("rounded"), F.count_if("odd")).collect()
    exclusions = keys.where(F.col("status") == "excluded").groupBy("id").count().collect()
    findings = {
        "rounded": rounded,
        "odd_ids": odd_ids,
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
