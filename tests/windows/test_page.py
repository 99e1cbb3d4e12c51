"""The page, started as a double click starts it."""

import io
import json
import os
import subprocess
import urllib.request
import zipfile
from pathlib import Path

from scratch import EXE, Scratch

BROWSER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def private_folders() -> list[Path]:
    return list(Path(os.environ["WINEPREFIX"]).glob("drive_c/users/**/cutline-*"))


class Page(Scratch):
    def test_from_a_dropped_file_to_the_archive(self) -> None:
        command = ["wine", "cmd", "/c", "Start cutline.cmd", "--no-browser", r"data\cohort.csv"]
        server = subprocess.Popen(command, cwd=EXE.parent, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
        self.enterContext(server)
        self.addCleanup(server.kill)
        address = server.stdout.readline().split()[-1]

        def ask(route: str, body: bytes | None = None) -> bytes:
            request = urllib.request.Request(address + route, body, {"Content-Type": "application/json"})
            with BROWSER.open(request, timeout=60) as reply:
                return reply.read()

        self.assertIn(b"<title>cutline</title>", ask(""))
        self.assertEqual(json.loads(ask("sheet?file=cohort.csv"))[1]["counts"]["student"], 294)
        # A file that the grid has open can be replaced.
        ask("file?of=cohort.csv", (self.folder / "data/cohort.csv").read_bytes().replace(b"Wei", b"Lee"))
        ask("edit", json.dumps([{"moves": [{"id": ["00036"], "to": "special"}]}]).encode())
        archive = ask("download/placement.zip")
        zipfile.ZipFile(io.BytesIO(archive)).extractall(self.folder / "saved")
        saved = (self.folder / "saved/results/rosters/special.csv").read_bytes()
        self.assertEqual(len(saved.splitlines()[1:]), 149)
        self.ok("cutline split --config saved/rule.toml --rosters again -q")
        self.assertEqual((self.folder / "again/special.csv").read_bytes(), saved)

        ask("edit", b'["start_over"]')
        ask("file?of=placement.zip", archive)
        self.assertEqual(json.loads(ask("state"))["rows"]["placed"], 295)
        ask("sheet?file=cohort.csv")
        self.assertEqual(len(private_folders()), 1)
        ask("quit", b"")
        self.assertEqual(server.wait(60), 0)
        self.assertEqual(private_folders(), [])
