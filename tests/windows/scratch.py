"""A folder in which to run cutline.exe under Wine. `.ci/windows` prepares Wine and runs these tests."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).parents[2]
EXE = Path(os.environ["CUTLINE_EXE"])


class Scratch(unittest.TestCase):
    """Each test has a folder of its own, with the archive's `data/`."""

    maxDiff = None

    def setUp(self) -> None:
        root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, root)
        self.folder = root / "work"
        shutil.copytree(EXE.parent / "data", self.folder / "data")
        (root / "cutline").write_text('#!/bin/sh\nexec wine "$CUTLINE_EXE" "$@"\n')
        (root / "cutline").chmod(0o755)
        self.environment = os.environ | {"PATH": f"{root}:{os.environ['PATH']}"}

    def shell(self, script: str) -> tuple[int, str]:
        """The exit code and all the output of a shell command, with `cutline` on the path."""
        done = subprocess.run(
            ["sh", "-c", f"exec 2>&1 </dev/null\n{script}"], cwd=self.folder, env=self.environment, capture_output=True
        )
        return done.returncode, done.stdout.decode(errors="replace").replace("\r\n", "\n").replace("\ufeff", "")

    def ok(self, script: str) -> str:
        code, output = self.shell(script)
        self.assertEqual(code, 0, output)
        return output

    def files(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def refused(self, script: str, code: int, *phrases: str) -> None:
        """The command fails with this code and these words, and changes no file."""
        before = self.files()
        actual_code, output = self.shell(script)
        self.assertEqual(actual_code, code, output)
        for phrase in phrases:
            self.assertIn(phrase, output)
        after = self.files()
        self.assertEqual([path for path in before | after if before.get(path) != after.get(path)], [])
