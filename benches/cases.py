"""The jobs that are measured, and the made-up files that they run on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Case:
    title: str
    file: str
    output: str | None = "csv"
    score: str = "total"
    checks_ids: bool = False
    by_school: bool = False
    delimiter: str = ","
    rosters: Literal["input", "rank"] | None = None
    ranks: bool = False
    # So many seats by 2 × maths + language, then by maths, with a tie on the line admitted.
    seats: int | None = None
    # The file that has the marks, or the table to compare with.
    joined: str | None = None
    earlier: str | None = None
    # Whether the file is read beforehand, and the job is done on a Polars frame in Python.
    is_frame: bool = False

    @property
    def files(self) -> list[str]:
        return [file for file in (self.earlier, self.file, self.joined) if file]

    @property
    def needs_polars(self) -> bool:
        return len(self.files) > 1 or self.is_frame or self.file.endswith(".xlsx")

    @property
    def is_parquet(self) -> bool:
        return self.file.endswith(".parquet")


CASES = {
    "main": Case(
        "**The main job**: CSV to CSV and rosters, with the ID check", "plain.csv", checks_ids=True, rosters="input"
    ),
    "published": Case(
        "A published rule: 5,000 schools, a weighted total, a tie-break, seats, the ID check",
        "plain.csv",
        checks_ids=True,
        by_school=True,
        seats=400,
    ),
    "merit": Case("Rosters in order of merit, with ranks", "plain.csv", output=None, rosters="rank", ranks=True),
    "ranks": Case("CSV with ranks, nearly all scores distinct", "plain.csv", score="fine", ranks=True),
    "csv": Case("CSV to CSV, with the ID check", "plain.csv", checks_ids=True),
    "no-ids": Case("CSV to CSV", "plain.csv"),
    "summary": Case("CSV, summary only", "plain.csv", output=None),
    "distinct": Case("CSV, nearly all scores distinct", "plain.csv", score="fine"),
    "schools": Case("CSV, 5,000 schools", "plain.csv", by_school=True),
    "wide": Case("CSV, 76 columns, a fifth of the rows", "wide.csv"),
    "decimals": Case("CSV, decimal scores", "decimals.csv"),
    "sorted": Case("CSV, distinct scores in rising order", "sorted.csv", score="fine"),
    "quoted": Case("CSV, all fields quoted", "quoted.csv"),
    "european": Case("CSV, semicolons, decimal commas, CRLF", "european.csv", delimiter=";"),
    "parquet": Case("Parquet to Parquet, with the ID check", "plain.parquet", "parquet", checks_ids=True),
    "parquet-rosters": Case(
        "Parquet to Parquet and rosters, with the ID check",
        "plain.parquet",
        "parquet",
        checks_ids=True,
        rosters="input",
    ),
    "parquet-no-ids": Case("Parquet to Parquet", "plain.parquet", "parquet"),
    "one-group": Case("Parquet to Parquet, one row group", "one-group.parquet", "parquet"),
    "one-page": Case("Parquet to Parquet, one row group of huge pages", "one-page.parquet", "parquet"),
    "parquet-to-csv": Case("Parquet to CSV", "plain.parquet"),
    "join": Case(
        "A join with marks in another order, 30% of the rows, with the ID check",
        "roll.csv",
        joined="marks.csv",
        checks_ids=True,
    ),
    "compare": Case("`compare` on two CSV tables", "after.csv", earlier="before.csv"),
    "workbook": Case("xlsx to CSV, 3% of the rows, with the ID check", "plain.xlsx", checks_ids=True),
    "frame": Case(
        "`assign` on a Polars frame in Python, with the ID check", "plain.parquet", None, checks_ids=True, is_frame=True
    ),
}


def students(rows: int) -> str:
    """A query. One name in 16 has a comma, and so needs quotes."""

    def roll(die: int, sides: int) -> str:
        return f"(hash(n, {die}) % {sides})::int"

    given = f"['Amara', 'Élodie', 'Kofi', 'Mali', 'Omar', 'Priya'][1 + {roll(1, 6)}]"
    family = f"['Berg', 'Haddad', 'Kim', 'Nowak', 'Okafor'][1 + {roll(2, 5)}]"
    maths, language = f"{roll(5, 201)} + {roll(6, 201)}", f"{roll(7, 201)} + {roll(8, 201)}"
    return f"""select printf('%010d', n * 104729 % 9999999967) as student_id,
        case {roll(3, 16)} when 0 then {family} || ', ' || {given} else {given} || ' ' || {family} end as name,
        printf('K%04d', {roll(4, 5000)}) as school, {maths} as maths, {language} as language,
        {maths} + {language} as total, 1 + {roll(9, 10**9)} as fine
        from range({rows}) as numbers(n)"""


def make(file: str, rows: int, folder: Path) -> Path:
    """Writes the file unless it is there already."""
    import duckdb
    import polars as pl
    import pyarrow.parquet as pq

    path, unfinished = folder / f"{rows}-{file}", folder / f"unfinished-{file}"
    if path.exists():
        return path
    plain = f"({students(rows)})"
    answers = ", ".join(f"hash(student_id, {question}) % 5 as q{question}" for question in range(69))
    hundredths = "(total + fine % 100 / 100)::decimal(6, 2)"
    # A joined file is held in memory, and a sheet has at most about a million rows.
    to_join, in_sheet = f"({students(rows * 3 // 10)})", f"({students(rows * 3 // 100)})"
    placed = "(select student_id, total, if(total < {}, 'regular', 'special') as placement_class from {})"
    query, options = {
        "plain.csv": (plain, "header"),
        "wide.csv": (f"(select *, {answers} from ({students(rows // 5)}))", "header"),
        "decimals.csv": (f"(select * replace ({hundredths} as total) from {plain})", "header"),
        "sorted.csv": (f"(from {plain} order by fine)", "header"),
        "quoted.csv": (plain, "force_quote *"),
        "european.csv": (
            f"(select * replace (replace({hundredths}::text, '.', ',') as total) from {plain})",
            r"delimiter ';', new_line '\r\n'",
        ),
        "plain.parquet": (plain, "compression zstd"),
        "one-group.parquet": (plain, "compression zstd"),
        "one-page.parquet": (plain, f"compression zstd, row_group_size {rows}"),
        "roll.csv": (f"(select student_id, name, school from {to_join})", "header"),
        "marks.csv": (f"(select * exclude (name, school) from {to_join} order by fine)", "header"),
        "before.csv": (placed.format(400, plain), "header"),
        "after.csv": (placed.format(403, plain), "header"),
        "plain.xlsx": (in_sheet, "format parquet"),
    }[file]
    duckdb.execute(f"copy {query} to '{unfinished}' ({options})")
    if file == "one-group.parquet":
        pq.write_table(pq.read_table(unfinished, memory_map=False), unfinished, row_group_size=rows, compression="zstd")
    if file == "plain.xlsx":
        pl.read_parquet(unfinished.read_bytes()).write_excel(unfinished)
    return unfinished.rename(path)
