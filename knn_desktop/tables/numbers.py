"""Numbers as people write them: 1.234,50 and $1,234.50, (12) and 12,5%."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

# Cells that mean "no value" in any column, and those that mean it among numbers.
EMPTY = ("", "?")
_WORDS = ["NA", "N/A", "NaN", "null", "None", "ND", "N/D", "н/д"]
NO_NUMBER = frozenset(
    [*EMPTY, "-", "--", "–", "—", ".", "...", *_WORDS, *map(str.lower, _WORDS), *map(str.upper, _WORDS)]
)
# #DIV/0!, #N/D, #ЗНАЧ!, Err:502 and their like.
SPREADSHEET_ERROR = re.compile(r"#[^\W\d][\w/ .]*[!?]|#(?:N/[AD]|Н/Д|NV)|#{3,}|Err:\d+")
_INFINITY = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)
# 007 and a 17-digit account are names written in digits: as numbers they would lose their zeros or be rounded.
CODE = re.compile(r"0[0-9]+|[0-9]{16,}")

_SPACES = " \u00a0\u202f\u2009"
_CURRENCY = r"(?:(?:R|US)?\$|[€£¥₽₹]|руб\.?|р\.)"
_ACCOUNTING_ZERO = re.compile(rf"{_CURRENCY}\s*-|-\s*{_CURRENCY}")
_SIGN = "[-+−]"


def _grammar(decimal: str, group: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?P<bracket>\()? (?P<sign>{_SIGN})? (?:{_CURRENCY}\s*)? (?P<inner>{_SIGN}|\()? \s*
        (?=[{decimal}]?[0-9])
        (?P<whole> [1-9][0-9]{{0,2}} (?P<group>[{group}'{_SPACES}]) [0-9]{{3}} (?:(?P=group)[0-9]{{3}})* | [0-9]* )
        (?:[{decimal}](?P<fraction>[0-9]*))? (?P<exponent>[eE][-+]?[0-9]+)?
        \s* (?:%|{_CURRENCY})? (?P<closed>\))?""",
        re.VERBOSE,
    )


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
PLAIN = {mark: re.compile(rf"[-+]?(?:[0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?") for mark in ".,"}


def other_mark(decimal: str) -> str:
    return "," if decimal == "." else "."


def parse_number(text: str, decimal: str) -> float:
    """The value of a trimmed cell, or NaN if it is no number."""
    if PLAIN[decimal].fullmatch(text):
        return float(text.replace(",", "."))
    parts = _GRAMMARS[decimal].fullmatch(text)
    if parts is None:
        if _ACCOUNTING_ZERO.fullmatch(text):
            return 0.0
        return math.inf if _INFINITY.fullmatch(text) else math.nan
    bracket, sign, inner, whole, group, fraction, exponent, closed = parts.groups("")
    opening = bracket + sign + inner
    if len(opening) > 1 or (opening == "(") != bool(closed):
        return math.nan
    value = float(f"{whole.replace(group, '') or 0}.{fraction}{exponent}")
    return value if opening in ("", "+") else -value


def is_number(text: str) -> bool:
    """Whether a trimmed cell is a number with one decimal mark or the other."""
    return not (math.isnan(parse_number(text, ".")) and math.isnan(parse_number(text, ",")))


def number_text(value: float, decimal: str = ".") -> str:
    """The shortest spelling that reads back as the same number."""
    return repr(float(value)).removesuffix(".0").replace(".", decimal)


@dataclass(frozen=True)
class NumberStyle:
    decimal: str
    # Whether some cell can be read with this mark only.
    proven: bool = True
    # A column and its cell, such as 1.234, that would be another number with the other mark, when nothing settles it.
    doubt: tuple[int, str] | None = None
    thousands: str | None = None

    def reads_plainly(self, text: str) -> bool:
        """Whether pandas, told this style, reads the cell as we would."""
        bare = text.replace(self.thousands, "") if self.thousands else text
        return bool(PLAIN[self.decimal].fullmatch(bare)) and not CODE.fullmatch(text)


def settle_style(columns: Sequence[Iterable[str]], separator: str | None, decimal: str | None) -> NumberStyle:
    """Settle the decimal mark for a whole file from the distinct, trimmed cells of its columns."""
    proofs = {".": 0, ",": 0}
    marked: list[str] = []
    doubts: list[tuple[int, str, str]] = []
    for position, column in enumerate(columns):
        cells = [text for text in column if text not in NO_NUMBER]
        numbers = [text for text in cells if text.isdigit() or is_number(text)]
        if len(numbers) * 2 <= len(cells):
            continue
        # Beside 850, 1.234 is more likely a thousand and more than a little over one.
        hundreds = any(len(text) == 3 and text.isdigit() for text in numbers)
        for text in numbers:
            if not text.isdigit():
                marked.append(text)
                point, comma = parse_number(text, "."), parse_number(text, ",")
                proofs["."] += math.isnan(comma)
                proofs[","] += math.isnan(point)
                if abs(point - comma) > 0:
                    mark = "." if "." in text else ","
                    doubts.append((position, text, other_mark(mark) if hundreds or mark == separator else mark))

    doubt = None
    proven = decimal is not None or proofs["."] != proofs[","]
    if proven:
        decimal = decimal or max(proofs, key=proofs.__getitem__)
    elif doubts:
        position, text, decimal = doubts[0]
        if separator == "," and "," not in text:
            decimal = "."
        elif separator == ";" or "," in text or decimal == ",":
            doubt = position, text
    decimal = decimal or ("," if separator == ";" else ".")
    groups = (parts["group"] for text in marked if (parts := _GRAMMARS[decimal].fullmatch(text)))
    return NumberStyle(decimal, proven, doubt, next((group for group in groups if group and group != separator), None))
