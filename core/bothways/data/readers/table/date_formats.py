"""The usual spellings of a date or time, each as a format for polars."""

import re
from typing import NamedTuple

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? +"
_OFFSET = r"([-+−])(\d\d?)(?::?(\d\d))?"
_ZONE_HOURS = {
    "EST": -5,
    "EDT": -4,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
    "WET": 0,
    "WEST": 1,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "JST": 9,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
}
_CLOCK = (
    r"(?P<clock>\d\d?(?P<colon>[:.])\d\d(?P<seconds>(?P=colon)\d\d(?P<fraction>[.,]\d+)?)?|(?<=\d{8}T)\d{6})"
    r"(?P<half> ?[ap]\.?m\.?)?"
    rf"(?P<zone> ?(?:Z|UTC|GMT|{'|'.join(_ZONE_HOURS)}|(?:UTC|GMT)?{_OFFSET}))?"
)
_DATE = (
    rf"\d{{1,4}}(?P<mark>[-/.]) ?\d\d?(?P=mark) ?\d{{1,4}}|(?:19|20)\d\d[-/][01]\d$|[01]?\d/(?:19|20)\d\d$"
    rf"|\d\d?(?:st|nd|rd|th|\.)?[- /]?{_MONTH}[- /,]*(?:\d{{4}}|\d\d)|\d{{4}}[- /]{_MONTH}[- /]\d\d?"
    rf"|{_MONTH}[- /](?:\d\d?(?:st|nd|rd|th)?[- /,]+)?\d{{4}}|\d{{4}}年\d\d?月\d\d?日|\d{{8}}(?=T)"
)
_STAMP = re.compile(
    rf"(?P<weekday>{_WEEKDAY})?(?P<date>{_DATE})(?:(?P<gap>T|_|,? +){_CLOCK})?", re.IGNORECASE
)
_CLOCK_ALONE = re.compile(rf"(?=\d\d?:){_CLOCK}", re.IGNORECASE)
# Other spellings, each with a replacement that gives a usual one.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^(\w{3} \w{3}) +(\d\d?) (\d\d:\d\d:\d\d(?: [A-Z]{3,4})?) (\d{4})$", r"\1 \2 \4 \3"),  # Unix
        (r"^(\d\d[A-Za-z]{3}\d{2,4}):", r"\1 "),  # SAS
        (r"^(\d{4}):(\d\d):(\d\d) ", r"\1-\2-\3 "),  # cameras
        (r"^(\d\d?:\d\d(?::\d\d)?) (\d+[-/.]\d\d?[-/.]\d+)$", r"\2 \1"),
        *(
            (rf"(?i)\b(?:{names})\b", month)
            for month, names in {
                "Jan": "ene|enero|jän|jänner",
                "Feb": "févr?|février",
                "Mar": "mär|märz|mrz|mrt|maart",
                "Apr": "avr|avril|abr|abril",
                "May": "mai|mei",
                "Jun": "juin",
                "Jul": "juil|juillet",
                "Aug": "août|ago|agosto",
                "Oct": "okt|oktober",
                "Dec": "dez|dezember|déc|décembre|dic|diciembre",
            }.items()
        ),
    )
]
_FIELD = re.compile(rf"\d+|{_MONTH}", re.IGNORECASE)


class Spelling(NamedTuple):
    formats: dict[str, str]
    """The format for each order of day, month and year that the spelling allows; under "" if it is plain."""
    rewrites: list[tuple[str, str]]
    """Replacements that make such cells fit the format."""
    zone: int | None
    is_end_of_day: bool = False

    @property
    def orders(self) -> list[str]:
        return [order for order in self.formats if order]

    def format(self, order: str) -> str:
        return self.formats.get(order) or next(iter(self.formats.values()))

    def key(self, order: str) -> str:
        return f"{self.format(order)} {self.rewrites}"


def zone_in(text: str, with_offset: bool = False) -> int | None:
    """Minutes ahead of UTC, from words such as `GMT+02:00` or `(UTC)`."""
    found = re.search(rf"(?<![A-Za-z])(?:UTC|GMT)(?![A-Za-z])(?: ?{_OFFSET})?", text, re.IGNORECASE)
    if found is None or (with_offset and not found[1]):
        return None
    sign, hours, minutes = found.groups("0")
    return (60 * int(hours) + int(minutes)) * (1 if sign == "+" else -1)


def spelling_of(cell: str) -> Spelling | None:
    if len(cell) >= 60:
        return None
    rewrites: list[tuple[str, str]] = []
    if len(cell) > 7 and cell[-1].isdigit():
        for pattern, replacement in _RESPELLINGS:
            cell, count = pattern.subn(replacement, cell)
            if count:
                rewrites.append((pattern.pattern, re.sub(r"\\(\d)", r"${\1}", replacement)))
    parts = _STAMP.fullmatch(cell) or _CLOCK_ALONE.fullmatch(cell)
    if parts is None:
        return None
    if parts.re is _CLOCK_ALONE:
        rewrites.append(("^", "1970-01-01 "))
        dates, gap = {"": "%Y-%m-%d"}, " "
    else:
        dates, gap = _date_formats(parts["date"], rewrites), parts["gap"] or ""
        if parts["weekday"]:
            rewrites.append((f"(?i)^{_WEEKDAY}", ""))
    clock = _clock_format(parts, rewrites) if parts["clock"] else ""
    # polars has no 24:00, so those cells alone are marked and read as 00:00.
    if is_end_of_day := (parts["clock"] or "").startswith("24:00"):
        rewrites.append((r"(^|[ T_])24:00", "${1}@00:00"))
        clock = f"@{clock}"
    zone, zone_format = _zone_format(parts["zone"] or "", rewrites)
    formats = {order: date + gap + clock + zone_format for order, date in dates.items()}
    return Spelling(formats, rewrites, zone, is_end_of_day) if formats else None


def _zone_format(written: str, rewrites: list[tuple[str, str]]) -> tuple[int | None, str]:
    """Minutes ahead of UTC, and the format of what follows the time."""
    name = written.strip().upper()
    if not name:
        return None, ""
    if name in _ZONE_HOURS:
        rewrites.append((f"{written}$", f"{_ZONE_HOURS[name]:+03}00"))
        return 60 * _ZONE_HOURS[name], "%#z"
    if name in ("Z", "UTC", "GMT"):
        return 0, written
    if not re.fullmatch(r"[-+]\d\d(?::?\d\d)?", written):
        rewrites.append((r"(?i) ?(?:UTC|GMT)?([-+−][\d:]+)$", "$1"))
        rewrites.append((r"([-+−])(\d(?::\d\d)?)$", "${1}0$2"))
    return zone_in("UTC" + name.removeprefix("UTC").removeprefix("GMT")), "%#z"


def _date_formats(date: str, rewrites: list[tuple[str, str]]) -> dict[str, str]:
    if date.isdigit():
        return {"": "%Y%m%d"}
    if re.search(r"(?i)\d(?:st|nd|rd|th)", date):
        rewrites.append((r"(?i)(\d)(?:st|nd|rd|th)", "$1"))
        date = re.sub(r"(?i)(?<=\d)(?:st|nd|rd|th)", "", date)
    fields = _FIELD.findall(date)
    if any(len(field) > 3 and not field.isdigit() for field in fields):
        rewrites.append((r"(?i)(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?", "$1"))
    year_first = len(fields[0]) == 4 and fields[0].isdigit()
    year = fields[0 if year_first else -1]
    if len(year) not in (2, 4) or any(
        field.isdigit() and len(field) > 2 for field in fields if field != year
    ):
        return {}

    def in_order(order: str) -> str:
        codes = {"d": "%d", "m": "%m", "y": "%Y" if len(year) == 4 else "%y"}
        letters = order if len(fields) == 3 else order.replace("d", "")
        parts = (
            codes[letter] if field.isdigit() else "%b" for letter, field in zip(letters, fields, strict=True)
        )
        return _FIELD.sub(lambda _: next(parts), date)

    if year_first:
        return {"": in_order("ymd")}
    if len(fields) == 2 or not fields[0].isdigit():
        return {"": in_order("mdy")}
    if not fields[1].isdigit():
        return {"": in_order("dmy")}
    if len(year) == 2:
        # 1.2.10 and 3-1-12 are more often versions and plots than dates.
        if "/" not in date and min(map(len, fields)) < 2:
            return {}
        orders = ["dmy", "mdy", "ymd"] if len(fields[0]) == len(fields[1]) == 2 else ["dmy", "mdy"]
    else:
        orders = ["dmy", "mdy"]
    return {order: in_order(order) for order in orders}


def _clock_format(parts: re.Match[str], rewrites: list[tuple[str, str]]) -> str:
    colon = parts["colon"]
    if colon is None:
        return "%H%M%S"
    if "," in parts["clock"]:
        rewrites.append((r"(\d),(\d)", "$1.$2"))
    clock = ("%I" if parts["half"] else "%H") + colon + "%M"
    clock += (colon + "%S" if parts["seconds"] else "") + ("%.f" if parts["fraction"] else "")
    if parts["half"]:
        if "." in parts["half"]:
            rewrites.append((r"(?i)([ap])\.m\.?", "${1}m"))
        clock += " %p" if parts["half"][0] == " " else "%p"
    return clock
