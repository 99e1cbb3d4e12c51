"""Words the engine's remedies and messages with Python's keywords in place of the command's flags."""

import json
import re
from collections.abc import Container, Iterable
from itertools import groupby

from ._errors import Remedy

_MAX_ALTERNATIVES = 3
# Text in double quotes is the user's own, and is matched only to be left alone.
_FLAG = re.compile(r'"(?:[^"\\]|\\.)*"|(?<![^\s(])--([a-z-]+)')


def message(text: str) -> str:
    """With `tie_break` for the name --tie-break."""
    return _FLAG.sub(lambda found: f"`{found[1].replace('-', '_')}`" if found[1] else found[0], text)


def offered(remedies: Iterable[Remedy], keywords: Container[str]) -> list[Remedy]:
    """The remedies that name only those keywords."""
    return [each for each in remedies if all(name in keywords for name in _names(each))]


def _names(remedy: Remedy) -> list[str]:
    return [*remedy.get("options", {}), *remedy.get("asks", {})]


def hint(remedies: Iterable[Remedy]) -> str | None:
    """The remedies in one sentence."""
    sentences = []
    for text, alternatives in groupby(remedies, key=lambda remedy: remedy["text"]):
        arguments = " or ".join(filter(None, list(map(_arguments, alternatives))[:_MAX_ALTERNATIVES]))
        sentences.append(f"{message(text)} with {arguments}" if arguments else message(text))
    return "; ".join(sentences) or None


def _arguments(remedy: Remedy) -> str:
    given = [f"{name}={_literal(value)}" for name, value in remedy.get("options", {}).items()]
    return ", ".join(given + [f"{name}=..." for name in remedy.get("asks", {})])


def _literal(value: object) -> str:
    return repr(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)
