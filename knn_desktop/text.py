"""Every sentence and number that a user reads passes through here, to come out in the user's language."""

import gettext
import io
import math
import re
import string
from collections.abc import Iterable
from functools import cache
from numbers import Real

from knn_desktop.assets import resource

LANGUAGES = {"en": "English", "pt_BR": "Português (Brasil)", "ru": "Русский"}
_MARKS = {"pt_BR": str.maketrans(".,", ",."), "ru": str.maketrans(".,", ",\u00a0")}

# A message for one, and for any other count.
Plural = tuple[str, str]

language = "en"


def set_language(code: str) -> None:
    """Takes a code such as "pt_PT" or "ru-RU" too. A language that we lack gives English."""
    global language
    language = next((own for own in LANGUAGES if own[:2] == code[:2].lower()), "en")


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    import polib

    # Read as it is, so that a corrected file needs no compiling.
    return gettext.GNUTranslations(io.BytesIO(polib.pofile(str(resource("locale", code, "messages.po"))).to_binary()))


class _Formatter(string.Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        return number(value, format_spec) if format_spec and isinstance(value, Real) else format(value, format_spec)


def translated(text: str) -> str:
    """For texts that come from a resource file, and have no blanks to fill."""
    return _catalogue(language).gettext(text) if text else ""


def tr(message: str, /, **values: object) -> str:
    return _Formatter().vformat(translated(message), (), values) if values else translated(message)


def tr_n(one: str, many: str, n: int, /, **values: object) -> str:
    """A message whose wording depends on the count `n`."""
    return _Formatter().vformat(_catalogue(language).ngettext(one, many, int(n)), (), {"n": number(n, ","), **values})


def plural(one: str, many: str, /) -> Plural:
    """Marks a message for translation that `tr_n` is given elsewhere."""
    return one, many


def number(value: object, spec: str) -> str:
    """`format`, with the language's decimal and thousands marks."""
    return format(value, spec).translate(_MARKS.get(language, {}))


def quoted(name: object, longest: int = 40) -> str:
    """A name or a cell of the user's, fit to stand in a sentence."""
    text = re.sub(r"\s+", " ", str(name)).strip()
    return tr("‘{name}’", name=text if len(text) <= longest else text[: longest - 1] + "…")


def listed(names: Iterable[object], most: int = 3) -> str:
    """‘a’, ‘b’ and ‘c’, or ‘a’, ‘b’, ‘c’ and 4 more."""
    words = [quoted(name) for name in names]
    if len(words) > most + 1:
        words[most:] = [tr("{count} more", count=len(words) - most)]
    return tr("{first} and {last}", first=", ".join(words[:-1]), last=words[-1]) if len(words) > 1 else "".join(words)


def percent(share: float, decimals: int = 0) -> str:
    """A share as a percentage that reads 0% or 100% only when it is exactly that."""
    if share != share:
        return "–"
    step, spec = 10.0**-decimals, f".{decimals}f"
    if 1e-9 < share * 100 < step / 2:
        return f"<{number(step, spec)}%"
    if 1e-9 < 100 - share * 100 <= step / 2:
        return f">{number(100 - step, spec)}%"
    return f"{number(share * 100, spec)}%"


def score_text(value: float, measure: str, decimals: int = 1) -> str:
    return figure(value) if measure == "rmse" else percent(value, decimals)


def decimals_for(size: float, digits: int) -> int:
    """How many decimals show a number of this size with that many digits."""
    return max(0, digits - 1 - math.floor(math.log10(size))) if 0 < size < math.inf else 0


def figure(value: float, digits: int = 4) -> str:
    """A measured quantity, with about this many digits."""
    if value != value:
        return "–"
    return number(
        value, f",.{decimals_for(abs(value), digits)}f" if not value or 1e-5 <= abs(value) < 1e12 else f".{digits}g"
    )


def short_number(value: float, digits: int = 6) -> str:
    """Without exponent or trailing zeros, unless the number is extreme."""
    if value and not 1e-6 <= abs(value) < 1e15:
        return number(value, f".{digits}g")
    decimals = decimals_for(abs(value), digits)
    return number(value, f"z.{decimals}f").rstrip("0").rstrip(".,") if decimals else number(value, "z.0f")


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return short_number(cell)
    return "" if cell is None else str(cell).removesuffix(" 00:00:00")
