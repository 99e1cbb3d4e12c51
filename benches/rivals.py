"""The same job in Polars and in DuckDB: rivals.py polars|duckdb CASE INPUT OUTPUT.

Prints the seconds that it took, without Python's start-up, and the size of the special class.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from cases import CASES, Case

# Above any mark in maths, so that a total and its tie-break fit one number.
BASE = 1000

Job = Callable[[Case, str, str], int]


def polars_job() -> Job:
    import polars as pl

    def job(case: Case, source: str, output: str) -> int:
        has_commas = case.delimiter == ";"
        if case.is_parquet:
            table = pl.scan_parquet(source)
        else:
            types = {"student_id": pl.String}
            table = pl.scan_csv(source, separator=case.delimiter, decimal_comma=has_commas, schema_overrides=types)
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
        writes = []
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

    def job(case: Case, source: str, output: str) -> int:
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


if __name__ == "__main__":
    rival, case_name, input_path, output_path = sys.argv[1:]
    run = polars_job() if rival == "polars" else duckdb_job()
    start = time.perf_counter()
    special = run(CASES[case_name], input_path, output_path)
    print(time.perf_counter() - start, special)
