"""The `console` blocks of the pages show what Linux prints, and Windows must print the same."""

import re

from scratch import PROJECT, Scratch

BLOCK = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*\n)", re.MULTILINE)
MIXED_SEPARATORS = re.compile(r"\w/[\w.=-]+\\\w|\w\\[\w.=-]+/\w")


def neutral(output: str) -> str:
    """Without what differs by design: the system's own words, separators and quotes. JSON doubles a backslash."""
    output = re.sub(r"[^:\n]+(?=\(os error)", " ", output)
    return re.sub(r"\\+", "/", output.replace('\\"', '"')).replace("'", '"')


class Pages(Scratch):
    def replay(self, page: str) -> None:
        _, *parts = COMMAND.split("".join(BLOCK.findall((PROJECT / page).read_text())))
        self.assertTrue(parts, f"{page} has no commands")
        for command, shown in zip(parts[::2], parts[1::2], strict=True):
            with self.subTest(command=command):
                code, output = self.shell(command)
                self.assertNotRegex(output, MIXED_SEPARATORS)
                self.assertEqual(neutral(output + (f"[exit {code}]\n" if code else "")), neutral(shown))

    def test_the_main_job(self) -> None:
        self.replay("README.md")

    def test_a_term(self) -> None:
        self.replay("docs/term.md")

    def test_bad_data(self) -> None:
        self.replay("tests/transcripts/bad-data.md")

    def test_wrong_usage(self) -> None:
        self.replay("tests/transcripts/usage.md")

    def test_notes(self) -> None:
        self.replay("tests/transcripts/notes.md")
