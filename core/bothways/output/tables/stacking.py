"""Like tables, one below another."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from bothways.data.dataset import Column
from bothways.output.tables.table import Field, Table, words
from bothways.wording import listed

MAX_FOOTNOTES = 6


def stacked(heading: str, tables: Mapping[str, Table]) -> Table:
    """With each one's name in a first column. A field that one lacks is left blank."""
    owners = [(name, row) for name, table in tables.items() for row in range(len(table))]
    fields = [_joined(parts, tables, owners) for parts in _like_fields(tables)]
    return Table(
        next(iter(tables.values())).title,
        [words(heading, [name for name, _ in owners]), *fields],
        _footnote_of(tables),
        [key for table in tables.values() for key in table.keys],
        [pen for table in tables.values() for pen in table.pens],
    )


def stacked_by_title(heading: str, by_owner: Mapping[str, list[Table]]) -> list[Table]:
    by_title: dict[str, dict[str, Table]] = {}
    for name, tables in by_owner.items():
        for table in tables:
            by_title.setdefault(table.title, {})[name] = table
    return [stacked(heading, tables) for tables in by_title.values()]


def _like_fields(tables: Mapping[str, Table]) -> list[dict[str, Field]]:
    """Each by its table's name. A field that earlier tables lack goes before the next that they have."""
    alike: dict[tuple[str, str], dict[str, Field]] = {}
    order: list[tuple[str, str]] = []
    for name, table in tables.items():
        place = len(order)
        for field in reversed(table.fields):
            key = (field.name, field.interval_of)
            if key in alike:
                place = order.index(key)
            else:
                order.insert(place, key)
            alike.setdefault(key, {})[name] = field
    return [alike[key] for key in order]


def _joined(parts: dict[str, Field], tables: Mapping[str, Table], owners: list[tuple[str, int]]) -> Field:
    first = next(iter(parts.values()))

    def shown(row: int) -> str:
        name, own_row = owners[row]
        return parts[name].shown(own_row) if name in parts else ""

    def exported() -> list[Column]:
        titles = [column.title for column in first.exported()]
        by_table = [
            parts[name].exported()
            if name in parts
            else [Column("", np.full(len(table), np.nan))] * len(titles)
            for name, table in tables.items()
        ]
        return list(map(_concatenated, titles, zip(*by_table, strict=True)))

    outcomes = [
        parts[name].outcomes[row] if name in parts else None for name, row in owners if first.outcomes
    ]
    return replace(first, size=len(owners), shown=shown, exported=exported, longest="", outcomes=outcomes)


def _concatenated(title: str, pieces: tuple[Column, ...]) -> Column:
    import polars as pl

    values = np.concatenate([piece.values for piece in pieces])
    if all(piece.text is None for piece in pieces):
        return Column(title, values)
    blank = pl.Series(dtype=pl.String)
    texts = [blank.clear(len(piece.values)) if piece.text is None else piece.text for piece in pieces]
    return Column(title, values, text=pl.concat(texts))


def _footnote_of(tables: Mapping[str, Table]) -> str:
    """One that they all share; or else each with its owners, if there are few."""
    owners: dict[str, list[str]] = {}
    for name, table in tables.items():
        owners.setdefault(table.footnote, []).append(name)
    if len(owners) == 1:
        return next(iter(owners))
    named = [f"{listed(names)}: {footnote}" for footnote, names in owners.items() if footnote]
    return " ".join(named) if len(named) <= MAX_FOOTNOTES else ""
