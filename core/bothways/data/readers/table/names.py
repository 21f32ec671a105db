"""Column names and units, from the cells of a header."""

import re
from collections.abc import Iterable

_BRACKETED = r"\(([^()]*(?:\([^()]*\)[^()]*)?)\)|\[([^\[\]]*)\]"
_NAME_WITH_UNIT = re.compile(rf"(.*\S)( ?)(?:{_BRACKETED})")
_FUNCTION = re.compile(r"(?:log|ln|lg|exp|sqrt|abs|sd|se|var|cov|mean|[a-z])[0-9]*", re.IGNORECASE)
_SYMBOL = (
    r"(?:(?!GT)[fpnuµμmcdhkMG]?(?:g|m|s|[lL]|mol|M|Eq|eq|I?U|kat|V|A|W|J|N|Pa|Hz|K|S|T|Ω|[oO]hm|bar|Bq|Gy|Sv|eV"
    r"|cal|Da|Wh|Osm|a|yr)|(?i:°[CF]?|deg ?[CF]?|%|‰|pp[mbt]|sec|min|h|hr|hour|d|day|wk|week|mo|month|year"
    r"|mmHg|atm|psi|in|ft|lb|oz|mph|mpg|rpm|bpm|dB|rad|a\.?u\.?|OD|RFU|RLU|cp[sm]|count|cell|cfu|unit|gram"
    r"|met(?:er|re)|second|minute|volt|percent|ratio|USD|EUR|GBP|[$€£]|C|F)s?)"
)
# T1 and V4 are names, where m2 and s-1 are units.
_POWER = r"(?:[-−⁻^][-−]?[0-9¹²³]|[²³]|(?<=[mst])[23])"
_UNIT = re.compile(rf"(?:[x×]?10?[-^*eE0-9⁰-⁹¹²³]*)?(?:[ /·*.]?{_SYMBOL}{_POWER}?(?![A-Za-z]))+")
_LONGEST_UNIT = 30


def is_unit(cell: str) -> bool:
    return len(cell) <= _LONGEST_UNIT and bool(_UNIT.fullmatch(cell) or re.fullmatch(_BRACKETED, cell))


def bare_unit(cell: str) -> str:
    """A cell of a units row without its brackets. A dash means no unit."""
    unit = cell[1:-1].strip() if re.fullmatch(_BRACKETED, cell) else cell
    return "" if unit in ("-", "–", "—", "1") else unit


def split_unit(title: str) -> tuple[str, str]:
    """`Mass (g)` as its name and unit. `log(x)` and `f(t)` are names."""
    parts = (
        _NAME_WITH_UNIT.fullmatch(title.replace("（", "(").replace("）", ")")) if len(title) < 500 else None
    )
    if parts is None:
        return title, ""
    name, space, unit = parts[1], parts[2], (parts[3] or parts[4] or "").strip()
    # Loggers add their serial numbers to each heading.
    if "S/N:" in unit:
        return name, ""
    # CO(GT) and NO2(CO) are whole names, where Mass(stone) has a unit.
    is_unknown_unit = parts[3] and not _FUNCTION.fullmatch(name) and (unit[:1].islower() or "/" in unit)
    if not unit or not (space or is_unknown_unit or is_unit(unit)):
        return title, ""
    return name, unit


def name_columns(titles: Iterable[str], units: Iterable[str]) -> list[tuple[str, str]]:
    """A unique name and a unit for each column. Names that differ only in their unit keep it."""
    titles = [" ".join(title.split()) for title in titles]
    split = [
        (title.removesuffix(f" ({unit})"), unit) if unit else split_unit(title)
        for title, unit in zip(titles, units, strict=True)
    ]
    spellings: dict[str, set[str]] = {}
    for title, (name, _) in zip(titles, split, strict=True):
        spellings.setdefault(name, set()).add(title)
    wanted = [
        (title, "") if len(spellings[name]) > 1 and name != title else (name or f"Column {index}", unit)
        for index, (title, (name, unit)) in enumerate(zip(titles, split, strict=True), 1)
    ]
    return list(zip(unique([name for name, _ in wanted]), (unit for _, unit in wanted), strict=True))


def unique(names: list[str]) -> list[str]:
    """Repeats become `x 2`, `x 3`…, never taking a name that another column has."""
    taken, counts, result = set(names), dict.fromkeys(names, 0), []
    for name in names:
        counts[name] += 1
        while counts[name] > 1 and f"{name} {counts[name]}" in taken:
            counts[name] += 1
        result.append(name if counts[name] == 1 else f"{name} {counts[name]}")
        taken.add(result[-1])
    return result
