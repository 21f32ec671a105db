"""Tables rounded for reading, as Markdown, LaTeX and HTML. No text becomes markup."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable

from bothways.errors import BothwaysError
from bothways.output.tables.table import Table
from bothways.output.text import printable

MAX_TEXT_ROWS = 100_000

_LATEX = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}",
    "−": "$-$", "∞": r"$\infty$", "≥": r"$\geq$", "≤": r"$\leq$", "√": r"$\surd$",
    **{character: f"{{{character}}}" for character in "[]*"},
    **{character: "\\" + character for character in "&%$#_{}"},
    **{
        unicodedata.lookup(f"GREEK {case} LETTER {name.replace('lambda', 'lamda')}"): f"$\\{name}$"
        for case, names in (
            ("SMALL", "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho"),
            ("SMALL", "sigma tau upsilon phi chi psi omega"),
            ("CAPITAL", "Gamma Delta Theta Xi Pi Sigma Phi Psi Omega"),
        )
        for name in names.split()
    },
    **{raised: f"$^{{{plain}}}$" for raised, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-", strict=True)},
    **{lowered: f"$_{digit}$" for digit, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}  # fmt: skip


def check_length(table: Table) -> None:
    if len(table) > MAX_TEXT_ROWS:
        raise BothwaysError(
            f"This form holds at most {MAX_TEXT_ROWS:,} rows. Export these {len(table):,} as CSV."
        )


def _grid(table: Table, escape: Callable[[str], str]) -> list[list[str]]:
    check_length(table)
    rows = ([each.name for each in table.fields], *table.shown(MAX_TEXT_ROWS))
    return [[escape(printable(cell)) for cell in row] for row in rows]


def _with_notes(lines: list[str], table: Table, escape: Callable[[str], str]) -> str:
    notes = " ".join(filter(None, (table.footnote, table.excluded and f"Excluded: {table.excluded}.")))
    return "\n".join([*lines, "", escape(printable(notes))] if notes else lines) + "\n"


def markdown(table: Table) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|$~&#!@^])", r"\\\1", text)

    head, *rows = _grid(table, escape)
    rule = ["---:" if each.numeric else ":---" for each in table.fields]
    return _with_notes([f"| {' | '.join(row)} |" for row in (head, rule, *rows)], table, escape)


def latex(table: Table) -> str:
    def escape(text: str) -> str:
        # Two hyphens would be set as a dash.
        escaped = re.sub("-(?=-)", "-{}", "".join(_LATEX.get(character, character) for character in text))
        return re.sub("([A-Za-z]?)\u0304", r"\\={\1}", escaped)

    head, *rows = (" & ".join(row) + r" \\" for row in _grid(table, escape))
    alignment = "".join("r" if each.numeric else "l" for each in table.fields)
    lines = [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        head,
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
    ]
    return _with_notes(lines, table, escape)


def html_rows(rows: Iterable[Iterable[str]], tag: str = "td") -> str:
    return "".join(
        f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in row)}</tr>" for row in rows
    )


def as_html(table: Table, most: int) -> str:
    head, notes = html_rows([[each.name for each in table.fields]], "th"), table.notes(most)
    return (
        f"<table><caption>{html.escape(table.title)}</caption>{head}{html_rows(table.shown(most))}</table>"
        + (f"<p><small>{html.escape(notes)}</small></p>" if notes else "")
    )
