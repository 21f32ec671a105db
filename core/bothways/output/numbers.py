"""Numbers as people read them."""

import math
import re

MINUS = "−"
MISSING = "–"


def rounded(value: float | None, uncertainty: float | None = None, digits: int = 4) -> str:
    """To the second digit of the uncertainty; without one, to `digits` significant digits."""
    if value is None or math.isnan(value):
        return MISSING
    if math.isinf(value):
        return "∞" if value > 0 else f"{MINUS}∞"
    if uncertainty and 1e-11 * abs(value) < uncertainty < math.inf:
        return to_place(value, math.floor(math.log10(uncertainty)) - 1)
    if 10**digits <= abs(value) < 1e9:
        return to_place(value, 0)
    return _typeset(f"{value:.{digits}g}")


def to_place(value: float, place: int, *, trim: bool = False, compact: bool = False) -> str:
    """With the last digit worth 10 to the power `place`.

    `trim` drops zeros after the last decimal, and `compact` takes to powers of ten sooner.
    """
    value = round(float(value), -place) + 0.0
    size = math.floor(math.log10(abs(value))) if value else place
    if (place < -7 and size < -4) or (place > 3 and size > 6) or (compact and not -4 < size < 6):
        text = f"{value:.{max(size - place, 0)}e}" if value else "0"
    else:
        text = f"{value:.{max(-place, 0)}f}"
    return _typeset(re.sub(r"\.0*(?=e|$)|(\.\d*?)0+(?=e|$)", r"\1", text) if trim else text)


def _typeset(text: str) -> str:
    mantissa, marker, exponent = text.partition("e")
    return f"{mantissa}{marker}{int(exponent) if marker else ''}".replace("-", MINUS)


def half_width(ci: tuple[float, float] | None) -> float | None:
    return None if ci is None else (ci[1] - ci[0]) / 2


def interval(ci: tuple[float, float] | None) -> str:
    if ci is None or math.isnan(ci[0]):
        return MISSING
    if math.isinf(ci[1]):
        return "unbounded"
    return " to ".join(rounded(end, half_width(ci)) for end in ci)


def p_value(p: float | None) -> str:
    if p is None or math.isnan(p):
        return MISSING
    return "< 0.0001" if p < 1e-4 else f"{p:#.2g}"


def ci_name(level: float | None) -> str:
    return "CI" if level is None else f"{percent(level)} CI"


def percent(level: float) -> str:
    return f"{100 * level:.6g}%"
