"""Keeps text from running as a formula in a spreadsheet, and takes that guard off again on reading."""

import re

from knn_desktop.tables.numbers import is_number

# Text that already begins like a guarded cell is guarded too, so that reading always gives back what was written.
_RISKY = re.compile(r"'*[-=+@\t\r]")
_MAYBE_RISKY = re.compile(r"\0(?:['=+@\t\r]|-(?![0-9]+(?:[.,][0-9]+)?\0))")
_FIRST_CHARACTERS = frozenset("'-=+@\t\r")


def guard(text: str) -> str:
    if text[:1] not in _FIRST_CHARACTERS or not _RISKY.match(text):
        return text
    return text if is_number(text.rstrip()) and any(map(str.isdigit, text)) else "'" + text


def unguard(text: str) -> str:
    return text[1:] if text[:1] == "'" and _RISKY.match(text) else text


def guard_all(texts: list[str]) -> list[str]:
    # One search of the whole column finds that most columns need nothing, negative numbers included.
    return list(map(guard, texts)) if _MAYBE_RISKY.search("\0" + "\0".join(texts) + "\0") else texts
