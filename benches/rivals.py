"""The same job in Polars and in DuckDB: rivals.py polars|duckdb CASE INPUT OUTPUT.

Prints the seconds that it took, without Python's start-up, and the size of the special class.
"""

import sys
import time
from collections.abc import Callable

from cases import CASES, Case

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
        groups = ["school"] if case.by_school else []
        checks = [table.select(pl.len() - pl.col("student_id").n_unique())] if case.checks_ids else []
        tally = table.group_by([*groups, case.score]).agg(students=pl.len().cast(pl.Int64))
        tally_frame, *repeats = pl.collect_all([tally, *checks], engine="streaming")
        if any(count.item() for count in repeats):
            sys.exit("an ID repeats")

        reached = pl.col("students").cum_sum()
        best = (reached * 2 - pl.col("students").sum()).abs().arg_min()
        line = {"line": pl.col(case.score).get(best), "size": reached.get(best)}
        ordered = tally_frame.sort(case.score, descending=True)
        lines = ordered.group_by(groups).agg(**line) if groups else ordered.select(**line)
        if case.output:
            own = pl.col("school").replace_strict(lines["school"], lines["line"]) if groups else lines["line"].item()
            name = pl.when(pl.col(case.score) < own).then(pl.lit("regular")).otherwise(pl.lit("special"))
            placed = table.with_columns(placement_class=name)
            if case.output == "csv":
                placed.sink_csv(output, separator=case.delimiter, decimal_comma=has_commas)
            else:
                placed.sink_parquet(output)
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
        duckdb.execute(f"""create table lines as
            select own_group, arg_min(mark, distance) as line, arg_min(reached, distance) as size from (
                select *, abs(4 * reached - 2 * everyone + 1) as distance from (
                    select {"school" if case.by_school else "''"} as own_group, {case.score} as mark,
                        sum(count(*)) over (partition by own_group order by mark desc) as reached,
                        sum(count(*)) over (partition by own_group) as everyone
                    from {table} group by own_group, mark))
            group by own_group""")
        [(size, line)] = duckdb.sql("select sum(size), any_value(line) from lines").fetchall()
        if case.output:
            join, line = ("join lines on own_group = school", "line") if case.by_school else ("", line)
            options = f"delimiter '{case.delimiter}'" if case.output == "csv" else "compression zstd"
            name = f"if({case.score} < {line}, 'regular', 'special')"
            duckdb.execute(f"""copy (select students.*, {name} as placement_class
                from {table} as students {join}) to '{output}' ({options})""")
        return int(size)

    return job


if __name__ == "__main__":
    rival, case_name, input_path, output_path = sys.argv[1:]
    run = polars_job() if rival == "polars" else duckdb_job()
    start = time.perf_counter()
    special = run(CASES[case_name], input_path, output_path)
    print(time.perf_counter() - start, special)
