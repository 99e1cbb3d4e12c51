"""What only Windows does. Wildcards are quoted here, so that they reach the program as they do from cmd.exe."""

import json
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from scratch import EXE, Scratch

# Each is part of Windows 10. MinGW's own libraries, such as libgcc and libwinpthread, are not.
SYSTEM_LIBRARIES = {
    "advapi32.dll",
    "api-ms-win-core-synch-l1-2-0.dll",
    "bcryptprimitives.dll",
    "kernel32.dll",
    "msvcrt.dll",
    "ntdll.dll",
    "userenv.dll",
    "ws2_32.dll",
}
SPLIT = "cutline split data/cohort.csv -q"


class Program(Scratch):
    def test_it_needs_only_the_libraries_of_windows(self) -> None:
        headers = self.ok(f"x86_64-w64-mingw32-objdump -p '{EXE}' | grep 'DLL Name'")
        self.assertEqual(set(re.findall(r"\S+\.dll", headers.lower())) - SYSTEM_LIBRARIES, set())

    def test_every_format_is_written_and_read_again(self) -> None:
        self.ok(f"{SPLIT} -o expected.csv")
        self.ok("cutline split data/cohort.parquet -o a.parquet && cutline split data/cohort.parquet -o a.xlsx")
        self.ok(f"gzip <data/cohort.csv | cutline split - -o a.csv && {SPLIT} -o b.parquet")
        for table in ["a.parquet", "a.xlsx", "a.csv", "b.parquet"]:
            self.assertEqual(self.ok(f"cutline compare expected.csv {table} -q -o - | wc -l"), "1\n", table)

    def test_a_large_cohort_on_several_threads(self) -> None:
        count = 600_000
        rows = "".join(f"s{row},{row * 7919 % count}\n" for row in range(count))
        (self.folder / "in.csv").write_text(f"id,score\n{rows}")
        self.ok("cat in.csv | cutline split - --threads 4 --rosters lists --roster-order rank --roster-column score")
        scores = (self.folder / "lists/special.csv").read_text("utf-8-sig").split()[1:]
        self.assertTrue(list(map(int, scores)) == list(range(count - 1, count // 2 - 1, -1)))

    def test_a_closed_pipe_does_not_stop_the_other_outputs(self) -> None:
        self.ok("(echo id,score; seq 100000 | sed 's/.*/s&,&/') >in.csv")
        self.ok("(cutline split in.csv -q -o - --summary summary.json; echo $? >code) | head -1")
        self.assertEqual(self.ok("cat code && ls summary.json"), "0\nsummary.json\n")


class Inputs(Scratch):
    def test_wildcards(self) -> None:
        self.ok("mv data/term 'term [2]' && echo owner >'term [2]/~$northgate.xlsx'")
        printed = json.loads(self.ok("cutline batch 'term [2]/*.CSV' 'term [2]\\*.xls?' --output-dir out --json -q"))
        expected = ["term [2]\\hillside.csv", "term [2]\\lakeview.csv", "term [2]\\northgate.xlsx"]
        self.assertEqual([entry["file"] for entry in printed["entries"]], expected)

        summary = json.loads(self.ok("cutline split 'data/*.csv' --duplicates last --json -q"))
        self.assertEqual([part["path"] for part in summary["inputs"]], ["data\\cohort.csv", "data\\late.csv"])
        self.refused("cutline split '*.ods'", 1, "*.ods: no file fits this pattern")

    def test_a_wildcard_that_is_no_input_stays_as_it_is(self) -> None:
        self.ok("printf 'id,score\\na,1\\nb,*\\nc,3\\n' >in.csv")
        self.assertIn("b,*,unplaced", self.ok("cutline split in.csv --absent '*' -q -o -"))

    def test_paths_print_with_one_separator(self) -> None:
        output = self.ok("cutline batch data/term --output-dir out/term")
        self.assertIn("data\\term\\hillside.csv", output)
        self.assertIn("out\\term\\index.csv", output)
        self.assertNotIn("/", self.ok("cat out/term/index.csv"))

    def test_names_in_any_script_and_long_paths(self) -> None:
        folder = "/".join(["ห้อง 1 成绩" + "x" * 60] * 5)
        self.ok(f"cp data/cohort.csv 成绩.csv && cutline split 成绩.csv --classes 甲,乙 --rosters '{folder}'")
        self.assertEqual(self.ok(f"grep -c 甲 '{folder}/甲.csv'"), "148\n")

    def test_a_file_given_twice_in_another_letter_case(self) -> None:
        self.refused("cutline split data/cohort.csv DATA/Cohort.csv", 2, "the same file")

    def test_a_missing_file(self) -> None:
        self.refused("cutline split data/none.csv -o out.csv", 1, "data\\none.csv: can't read it")

    def test_a_file_in_place_of_a_command(self) -> None:
        self.refused("cutline results.xlsx", 2, "cutline split results.xlsx")


class Outputs(Scratch):
    @contextmanager
    def open_in_excel(self, path: str) -> Iterator[None]:
        command = ["wine", "hold_open.exe", path]
        with subprocess.Popen(command, cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
            assert holder.stdout and holder.stdout.readline().strip() == b"open"
            yield

    def test_an_output_that_is_open_stops_all_of_them(self) -> None:
        job = f"{SPLIT} -o out/placed.xlsx --rosters out/lists --summary out/summary.json"
        self.ok(job)
        for path in ["out\\placed.xlsx", "out\\lists\\regular.csv"]:
            with self.open_in_excel(path):
                self.refused(f"{job} --sizes 10", 1, path, "another program has it open", "hint: close")
        self.ok(f"{job} --sizes 10")
        self.assertEqual(self.ok("grep -c special out/lists/special.csv"), "10\n")

    def test_a_batch_whose_index_is_open(self) -> None:
        self.ok("cutline batch data/term --output-dir out")
        with self.open_in_excel("out\\index.csv"):
            self.refused("cutline batch data/term --output-dir out --sizes 5", 1, "out\\index.csv", "hint: close")

    def test_an_input_that_is_open_is_read(self) -> None:
        with self.open_in_excel("data\\term\\northgate.xlsx"):
            self.ok("cutline split data/term/northgate.xlsx")

    def test_a_read_only_output_stops_all_of_them(self) -> None:
        job = f"{SPLIT} -o placed.csv --summary summary.json"
        self.ok(f"{job} && chmod a-w summary.json")
        self.refused(f"{job} --sizes 10", 1, "summary.json", "read-only")

    def test_outputs_that_differ_by_letter_case(self) -> None:
        self.refused(f"{SPLIT} -o placed.csv --frequencies Placed.CSV", 2, "two outputs")
        self.refused(f"{SPLIT} -o OUT/Special.csv --rosters out", 2, "two outputs")
        self.refused(f"{SPLIT} -o DATA/Cohort.CSV", 2, "would replace the input")
        self.refused("cutline split data/term -o Data/TERM/all.csv", 2, "lies in an input folder")

    def test_groups_that_windows_would_not_tell_apart_or_allow(self) -> None:
        groups = ["9a", "9A", "CON", "a:b", "a?b", "x."]
        rows = "".join(f"{group}-{score},{group},{score}\n" for group in groups for score in (1, 2))
        (self.folder / "in.csv").write_text(f"id,room,score\n{rows}")
        self.ok("cutline split in.csv --by room --rosters lists")
        best = self.ok("for list in lists/*/special.csv; do sed 1d $list; done").split()
        self.assertCountEqual(best, [f"{group}-2,{group},2,special" for group in groups])

    def test_names_that_windows_forbids(self) -> None:
        self.refused(f"{SPLIT} -o placed.csv --report 'at 10:30.html'", 2, 'allows no ":"')
        self.refused(f"{SPLIT} -o 'placed?.csv'", 2, 'allows no "?"')
        self.refused(f"{SPLIT} -o aux.csv", 2, "device")

    def test_the_null_device(self) -> None:
        before = self.files()
        self.ok(f"{SPLIT} --rejects NUL --summary nul")
        self.assertEqual(self.files().keys(), before.keys())
