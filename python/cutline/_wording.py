"""The engine's messages name options as the command does. Here they get Python's spelling."""

import json
import re
import shlex
from collections.abc import Container
from typing import get_args

from ._options import TYPES

_FLAG = r"(?<![^\s(])--(?P<name>[a-z]+(?:-[a-z]+)*)"
# As the engine quotes a word for a shell, less the punctuation of the sentence around it.
_WORD = r"""(?:'[^']*'|\\')+|"(?:[^"\\]|\\.)*"|[^\s;()]*[^\s;(),:]"""
# Text in double quotes is the user's own.
_MENTION = re.compile(rf'"(?:[^"\\]|\\.)*"|{_FLAG}(?:[ =](?!--)(?P<value>{_WORD}))?')
_BEFORE_A_VALUE = ("add ", "use ", "with ", "as in ", "because of ")
_NEVER_A_VALUE = {"or", "and", "if", "to", "for"}
_PLACEHOLDERS = {"FILE", "COL", "NAME", "DIR", "@N"}
_COMMA_LISTS = {"weights", "classes", "sizes", "cutoffs"}


def message(text: str, applicable: Container[str]) -> str:
    """Without any advice in brackets that is about an option that doesn't apply."""
    return _respelled(re.sub(r" \([^()]*\)", lambda aside: aside[0] if _applies(aside[0], applicable) else "", text))


def hint(text: str, applicable: Container[str]) -> str | None:
    """With only the remedies whose options apply."""
    first, *rest = re.split(r"(; |, or |, and )", text)
    remedies = [("", first), *zip(rest[::2], rest[1::2], strict=True)]
    kept = [part for joiner, remedy in remedies if _applies(remedy, applicable) for part in (joiner, remedy)]
    return _respelled("".join(kept[1:])) or None


def _name(mention: re.Match[str]) -> str:
    return (mention["name"] or "").replace("-", "_")


def _applies(text: str, applicable: Container[str]) -> bool:
    return all(name in applicable for name in map(_name, _MENTION.finditer(text)) if name in TYPES)


def _respelled(text: str) -> str:
    position = 0
    parts: list[str] = []
    values: list[str] = []
    last_name = ""
    for mention in _MENTION.finditer(text):
        name, before = _name(mention), text[position : mention.start()]
        if name not in TYPES:
            continue
        repeats = bool(values) and name == last_name and before == " "
        if repeats:
            parts.pop()
        else:
            parts.append(before)
            values = []
        word = mention["value"]
        if word and (repeats or _is_value(name, word, before)):
            values += _values(name, word)
            position = mention.end()
        else:
            position = mention.end("name")
        parts.append(_keyword(name, values))
        last_name = name
    return "".join(parts) + text[position:]


def _is_value(name: str, word: str, before: str) -> bool:
    """Whether the word after a flag is its value, or goes on with the sentence."""
    kinds = get_args(TYPES[name])
    if bool in kinds:
        return False
    is_choice = any(word in get_args(kind) for kind in kinds)
    is_plain_word = re.fullmatch(r"[a-z']+", word) and not word.startswith("'")
    return is_choice or not is_plain_word or (before.endswith(_BEFORE_A_VALUE) and word not in _NEVER_A_VALUE)


def _values(name: str, word: str) -> list[str]:
    """As Python literals."""
    if word in _PLACEHOLDERS:
        return ["..."]
    if word.startswith('"'):
        return [word]
    text = "".join(shlex.split(word)) if word.startswith("'") else word
    texts = text.split(",") if name in _COMMA_LISTS else [text]
    return [text if re.fullmatch(r"0|-?[1-9][0-9]*", text) else json.dumps(text, ensure_ascii=False) for text in texts]


def _keyword(name: str, values: list[str]) -> str:
    if bool in get_args(TYPES[name]):
        return f"{name}=True"
    return f"{name}=[{', '.join(values)}]" if len(values) > 1 else f"{name}={''.join(values)}"
