"""Every sentence that a user reads passes through here, so that it can be translated in one place."""

import math
from collections.abc import Iterable


def tr(message: str, /, **values: object) -> str:
    return message.format(**values)


def tr_n(one: str, many: str, n: int, /, **values: object) -> str:
    """A message whose wording depends on the count `n`."""
    return tr(one if n == 1 else many, n=f"{n:,}", **values)


def quoted(name: object, longest: int = 40) -> str:
    """A name or a cell of the user's, fit to stand in a sentence."""
    text = " ".join(str(name).split())
    return f"‘{text}’" if len(text) <= longest else f"‘{text[: longest - 1]}…’"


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
    step = 10.0**-decimals
    if 1e-9 < share * 100 < step / 2:
        return f"<{step:.{decimals}f}%"
    if 1e-9 < 100 - share * 100 <= step / 2:
        return f">{100 - step:.{decimals}f}%"
    return f"{share * 100:.{decimals}f}%"


def score_text(value: float, measure: str, decimals: int = 1) -> str:
    return figure(value) if measure == "rmse" else percent(value, decimals)


def figure(value: float, digits: int = 4) -> str:
    """A measured quantity, with about this many digits."""
    if value != value:
        return "–"
    if value and not 1e-5 <= abs(value) < 1e12:
        return f"{value:.{digits}g}"
    return f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value) or 1)))}f}"
