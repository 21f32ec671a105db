"""The settings of a pairing. Of two data sets, the first gives X and the second Y."""

from dataclasses import dataclass
from typing import Any

from bothways.options import Kind, Option

BY: Option[tuple[str, ...]] = Option(
    "by",
    Kind.COLUMN,
    (),
    "Match by",
    "The columns that say which rows belong together, such as the sample and the analyte.",
    many=True,
    unset="choose…",
)
Y_BY: Option[tuple[str, ...]] = Option(
    "y_by",
    Kind.COLUMN,
    (),
    "Y's key",
    "The same columns in the second data set, if it calls them something else.",
    many=True,
    unset="the same names",
)
SIDE: Option[str | None] = Option(
    "side", Kind.COLUMN, None, "Side", "The column that names the instrument or method.", unset="choose…"
)
VALUE: Option[str | None] = Option(
    "value", Kind.COLUMN, None, "Value", "The column that holds the results.", unset="choose…"
)
REPEATS: Option[str | None] = Option(
    "repeats",
    Kind.CHOICE,
    None,
    "Repeats",
    "What to use where one side has several rows for a key or a time. Replicates give the errors.",
    choices={
        "first": "Use the first",
        "last": "Use the last",
        "mean": "Use their mean",
        "replicates": "Keep as replicates",
    },
    unset="ask if there are any",
)
FILTER = Option(
    "filter", Kind.FORMULA, "", "Only rows where", "A row filter for each source that has its columns."
)
EVERY: Option[str | None] = Option(
    "every", Kind.TEXT, None, "Means over", "Pair the means over intervals this long: 15min, 1h, 1d."
)
COMPLETE = Option(
    "complete",
    Kind.NUMBER,
    0.75,
    "Share needed",
    "The share of an interval's readings that its mean needs: 0.75, or 75%.",
    0,
    1,
    hundred_percent=1,
)
WITHIN: Option[str | None] = Option(
    "within",
    Kind.TEXT,
    None,
    "Within",
    "Pair each reading with the nearest, if it is this close: 30s, or auto.",
)


@dataclass(frozen=True)
class SideOptions:
    value: Option[str | None]
    name: Option[str | None]
    filter: Option[str]
    time: Option[str | None]
    zone: Option[str | None]
    offset: Option[str | None]

    @classmethod
    def called(cls, letter: str, source: str) -> "SideOptions":
        def option(key: str, kind: Kind, label: str, help: str, unset: str = "automatic") -> Option[Any]:
            return Option(f"{letter}_{key}", kind, None, label, help.format(source), unset=unset)

        name = letter.upper()
        return cls(
            Option(letter, Kind.COLUMN, None, name, f"The side, or the column of {source}, that is {name}."),
            option("name", Kind.TEXT, "Called", "What to call {} where both have a column of one name."),
            Option(f"{letter}_filter", Kind.FORMULA, "", "Only rows where", f"A row filter for {source}."),
            option("time", Kind.COLUMN, "Time", "The column of {} that holds its times."),
            option("zone", Kind.TEXT, "Zone", "The zone of {}: UTC, -05:00 or Europe/Paris.", "as written"),
            option("offset", Kind.TEXT, "Add to clock", "What to add to the times of {}: -1h, 90s.", "0"),
        )


X_SIDE, Y_SIDE = SideOptions.called("x", "the first data set"), SideOptions.called("y", "the second data set")
SIDES = (X_SIDE, Y_SIDE)

LONG_OPTIONS = (BY, SIDE, VALUE, X_SIDE.value, Y_SIDE.value, REPEATS, FILTER)
_OF_TWO = tuple(option for side in SIDES for option in (side.value, side.name, side.filter))
KEY_OPTIONS = (BY, Y_BY, REPEATS, FILTER, *_OF_TWO)
_CLOCKS = tuple(option for side in SIDES for option in (side.time, side.zone, side.offset))
TIME_OPTIONS = (EVERY, COMPLETE, WITHIN, REPEATS, FILTER, *_OF_TWO, *_CLOCKS)
PAIRING_OPTIONS: tuple[Option[Any], ...] = tuple(dict.fromkeys((*LONG_OPTIONS, *KEY_OPTIONS, *TIME_OPTIONS)))
