"""The same job in Polars and in DuckDB, and cutline's on a frame: rivals.py polars|duckdb|cutline CASE OUTPUT INPUT...

Prints the seconds that it took, without Python's start-up, and the size of the special class or how many moved.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cases import CASES, Case

# Above any mark in maths, so that a total and its tie-break fit one number.
BASE = 1000

# It takes the output's path, and then the inputs' paths or a frame.
Job = Callable[[Case, str, list[Any]], int]


def polars_job() -> Job:
    import polars as pl

    def scan(case: Case, source: Any) -> pl.LazyFrame:
        if case.is_frame:
            frame: pl.DataFrame = source
            return frame.lazy()
        if case.is_parquet:
            return pl.scan_parquet(source)
        types = {"student_id": pl.String}
        if source.endswith(".xlsx"):
            return pl.read_excel(source, schema_overrides=types).lazy()
        return pl.scan_csv(
            source, separator=case.delimiter, decimal_comma=case.delimiter == ";", schema_overrides=types
        )

    def compare(before: pl.LazyFrame, after: pl.LazyFrame, output: str) -> int:
        old, new = (
            before.select("student_id", before="placement_class"),
            after.select("student_id", after="placement_class"),
        )
        both = new.join(old, on="student_id", how="full", coalesce=True, validate="1:1")
        moved = both.filter(pl.col("before").ne_missing(pl.col("after"))).collect()
        moved.write_csv(output)
        return moved.height

    def job(case: Case, output: str, sources: list[Any]) -> int:
        has_commas = case.delimiter == ";"
        table, *others = (scan(case, source) for source in sources)
        if case.earlier:
            return compare(table, others[0], output)
        if case.joined:
            table = table.join(others[0], on="student_id", how="left", maintain_order="left").collect().lazy()
        groups, key = ["school"] if case.by_school else [], pl.col(case.score)
        if case.seats:
            table = table.with_columns(placement_score=pl.col("maths") * 2 + pl.col("language"))
            key = pl.col("placement_score") * BASE + pl.col("maths")
        checks = [table.select(pl.len() - pl.col("student_id").n_unique())] if case.checks_ids else []
        tally = table.group_by([*groups, key.alias("mark")]).agg(students=pl.len().cast(pl.Int64))
        tally_frame, *repeats = pl.collect_all([tally, *checks], engine="streaming")
        if any(count.item() for count in repeats):
            sys.exit("an ID repeats")

        reached = pl.col("students").cum_sum()
        evenest = (reached * 2 - pl.col("students").sum()).abs().arg_min()
        best = (reached < case.seats).sum().clip(upper_bound=pl.len() - 1) if case.seats else evenest
        line = {"line": pl.col("mark").get(best), "size": reached.get(best)}
        ordered = tally_frame.sort("mark", descending=True)
        lines = ordered.group_by(groups).agg(**line) if groups else ordered.select(**line)
        if case.ranks:
            # Looking a rank up is the faster way while the marks are few.
            known = ordered.select(reached - pl.col("students") + 1).to_series()
            is_few = len(known) < 1_000_000
            rank = key.replace_strict(ordered["mark"], known) if is_few else key.rank("min", descending=True)
            table = table.with_columns(placement_rank=rank)
        own = pl.col("school").replace_strict(lines["school"], lines["line"]) if groups else lines["line"].item()
        placed = table.with_columns(
            placement_class=pl.when(key < own).then(pl.lit("regular")).otherwise(pl.lit("special"))
        )
        writes = [placed] if case.is_frame else []
        if case.output == "csv":
            writes.append(placed.sink_csv(output, separator=case.delimiter, decimal_comma=has_commas, lazy=True))
        elif case.output:
            writes.append(placed.sink_parquet(output, lazy=True))
        if case.rosters == "rank":
            placed = placed.sort(key, descending=True, maintain_order=True)
        for name in ["special", "regular"] if case.rosters else []:
            roster = placed.filter(pl.col("placement_class") == name)
            writes.append(roster.sink_csv(Path(output).with_name(f"{name}.csv"), lazy=True))
        if writes:
            pl.collect_all(writes, engine="streaming")
        return int(lines["size"].sum())

    return job


def duckdb_job() -> Job:
    import duckdb

    def job(case: Case, output: str, sources: list[Any]) -> int:
        [source] = sources
        mark = "," if case.delimiter == ";" else "."
        dialect = f"delim='{case.delimiter}', decimal_separator='{mark}', types={{'student_id': 'text'}}"
        table = f"'{source}'" if case.is_parquet else f"read_csv('{source}', {dialect})"
        if (
            case.checks_ids
            and duckdb.sql(f"select count(*) - count(distinct student_id) from {table}").fetchall()[0][0]
        ):
            sys.exit("an ID repeats")
        key = f"(2 * maths + language) * {BASE} + maths" if case.seats else case.score
        filled = f"if(reached < {case.seats}, 2 * everyone - reached, reached)"
        duckdb.execute(f"""create table lines as
            select own_group, arg_min(mark, distance) as line, arg_min(reached, distance) as size from (
                select *, {filled if case.seats else "abs(4 * reached - 2 * everyone + 1)"} as distance from (
                    select {"school" if case.by_school else "''"} as own_group, {key} as mark,
                        sum(count(*)) over (partition by own_group order by mark desc) as reached,
                        sum(count(*)) over (partition by own_group) as everyone
                    from {table} group by own_group, mark))
            group by own_group""")
        [(size, line)] = duckdb.sql("select sum(size), any_value(line) from lines").fetchall()
        join, line = ("join lines on own_group = school", "line") if case.by_school else ("", line)
        total = "2 * maths + language as placement_score, " if case.seats else ""
        rank = f"rank() over (order by {key} desc) as placement_rank, " if case.ranks else ""
        placed = f"""select students.*, {total}{rank}if({key} < {line}, 'regular', 'special') as placement_class
            from {table} as students {join}"""
        if case.output:
            options = f"delimiter '{case.delimiter}'" if case.output == "csv" else "compression zstd"
            duckdb.execute(f"copy ({placed}) to '{output}' ({options})")
        if case.rosters:
            order, folder = (
                "order by placement_rank" if case.rosters == "rank" else "",
                Path(output).with_name("rosters"),
            )
            duckdb.execute(f"copy ({placed} {order}) to '{folder}' (format csv, partition_by placement_class)")
        return int(size)

    return job


def cutline_job() -> Job:
    import cutline

    def job(case: Case, output: str, frames: list[Any]) -> int:
        return int(cutline.assign(frames[0], score=case.score)[1]["groups"][0]["classes"][0]["size"])

    return job


def read_frame(path: str) -> Any:
    import polars as pl

    return pl.read_parquet(path)


if __name__ == "__main__":
    engine, case_name, output_path, *paths = sys.argv[1:]
    run = {"polars": polars_job, "duckdb": duckdb_job, "cutline": cutline_job}[engine]()
    inputs = [read_frame(path) if CASES[case_name].is_frame else path for path in paths]
    start = time.perf_counter()
    answer = run(CASES[case_name], output_path, inputs)
    print(time.perf_counter() - start, answer)
