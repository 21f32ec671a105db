"""Recognising columns of errors: whose they are, and in what form."""

import re
from collections.abc import Sequence

import numpy as np

from bothways.arrays import Floats
from bothways.data.dataset import Column
from bothways.errors import BothwaysError

_SAMPLE_ROWS = 1000
_WORD_BREAK = re.compile(
    r"(?<=[a-z]{2})(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=err)(?=lo|hi|up|m[ai]|p(?:os|l)|neg)|_"
)


def whole_word(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{pattern})(?![^\W_])", re.IGNORECASE)


def spaced(name: str) -> str:
    """`errRb87` and `err_Rb87` as `err Rb87`."""
    return _WORD_BREAK.sub(" ", name)


def sample(column: Column) -> Floats:
    """Up to about a thousand of its numbers, from all along it. An odd step keeps rows that alternate."""
    values = column.values[:: len(column.values) // _SAMPLE_ROWS | 1]
    return values[np.isfinite(values)]


_ERROR_WORDS = (
    r"[12]? ?(?:s\.?d|(?!(?-i:Se))s\.?e\.?m?|rs[de])\.?|(?:[1-3]|one|two)[ -]?(?:σm?|sig(?:ma)?|std)|[12]s"
    r"|[xy]?err(?:ors?|s)?[12]?|[lu]err?"
    r"|unc(?:ert(?:ainty|ainties)?)?|st(?:andar)?d?\.? ?(?:dev(?:iation)?|err(?:or)?)|ivar|[sw][xy]"
    r"|c?msig(?:com)?|w[1-4]sigm(?:pro)?"
    r"|(?:mess|standard)?(?:fehler|unsicherheit|abweichung)|stabw|erreur|incertitude|[ée]cart.type"
    r"|erro|errore|incertidumbre|incertezza|incerteza|desviaci[oó]n|desvio|fout|onzekerheid"
    r"|błąd|niepewność|погрешность|ошибка"
)
_ERROR = re.compile(
    rf"{whole_word(_ERROR_WORDS).pattern}|±|\+/?[-−]|^[-+−]( \d+)?$|(?-i:[A-Z]ERR)$|误差|誤差|95 ?% ?c[il]",
    re.IGNORECASE,
)
# These also name measurements (a velocity dispersion, a standard), so the values must agree.
_PERHAPS_ERROR = whole_word(r"σ|sigma|std|cv|var(?:iance)?|rms|moe")
_MEASURED_ERROR = whole_word(r"errors? (?:rate|count|score)|(?:refractive|prediction) error|of errors")
_PREFIXES = ("err", "error", "sd", "se", "unc", "sigma", "σ")
_SUFFIXES = ("err", "error", "sd", "se", "unc")
# `dy` is the error of `y`, but `eGFR` is not that of `GFR`.
_DOUBTFUL_PREFIXES = ("e", "d", "s", "u", "δ", "delta", "sig", "std", "var", "cv")
_DOUBTFUL_SUFFIXES = ("e", "s", "u", "σ", "sig", "sigma", "std", "var", "cv")
_CORRELATION = whole_word(r"(?:rho|ρ)(?: ?[xyz]{2})?|(?:r|corr?) ?[xyz]{2}|err(?:or)?\.? ?corr?(?:el\w*)?")
_UPPER = re.compile(
    whole_word(r"hi|high|up(?:per)?|plus|pos|max|uerr?").pattern
    + r"|^\+(?![-−/])|(?<![+/])\+$|^(?-i:E) |err1$",
    re.IGNORECASE,
)
_LOWER = re.compile(
    whole_word(r"lo|low(?:er)?|minus|neg|min|lerr?").pattern + r"|^[-−](?![-−/])|(?<![+/])[-−]$|err2$",
    re.IGNORECASE,
)
_LETTER = whole_word(r"(?P<kind>[sw]?)(?P<letter>[xy])(?:err)?")
_SIGMAS = whole_word(
    r"(?P<count>[12]|one|two)[ -]?(?:s\.?[de]?\.?m?|rs[de]|σ[mx]?|sig(?:ma)?|std(?:ev|err)?)(?:abs|pct)?"
)
_CONFIDENCE = re.compile(r"95 ?%|(?<![a-z])ci ?95|k ?= ?2", re.IGNORECASE)
_PERCENT = re.compile(r"(?<!wt)(?<!wt[. ])%|pct|percent|prozent", re.IGNORECASE)
_SCALED = re.compile(r"[x×*] ?10|10 ?[-−⁻^]|1?e-\d|ppm|‰")
_RELATIVE = whole_word(r"cv|[12]?rs[de]|rel(?:ative)?")


class ErrorColumns:
    """The error columns of a table, told by their names and, where those leave doubt, their values."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns = [column for column in columns if column.is_numeric]
        by_key = {_key(column.name): column for column in reversed(self._columns)}
        self.named = {each: owner for each in self._columns if (owner := _named_owner(each, by_key))}
        """Errors that have the name of their measurement with an affix, each with that measurement."""
        owners = set(self.named.values())
        self.errors: dict[Column, Column | None] = {}
        """Each with the measurement that stands before it."""
        correlations = []
        before = None
        for column in self._columns:
            is_free = column not in self.named and column not in owners
            if is_free and _CORRELATION.search(spaced(column.name)) and _typical(column) <= 1:
                correlations.append(column)
            elif column in self.named or (is_free and _is_error(column, before)):
                self.errors[column] = before
            else:
                before = column
        # With no errors to correlate, rho is a density.
        self.correlations = correlations if self.errors else []

    def __contains__(self, column: Column) -> bool:
        return column in self.errors or column in self.correlations

    def owners(self, pair: Sequence[Column] = ()) -> dict[Column, Column]:
        """Each error belongs to the column that it names, to the x or y in its name, or to the one before."""
        values = {spaced(each.name).casefold(): each for each in self._columns if each not in self}
        by_letter = dict(zip("xy", sorted(pair, key=self._columns.index), strict=False)) | values
        # In `a, b, error 1, error 2`, standing after a column says nothing.
        places = [place for place, each in enumerate(self._columns) if each in self.errors]
        gathered = len(places) > 1 and places[-1] - places[0] == len(places) - 1
        found = {}
        for error, before in self.errors.items():
            text = spaced(error.name).casefold()
            owner = self.named.get(error) or _mentioned(text, values)
            if owner is None and (letter := _LETTER.search(text)):
                owner = by_letter.get(letter["letter"])
            if owner := owner or (None if gathered else before):
                found[error] = owner
        return found

    def error_of(self, column: Column, pair: Sequence[Column]) -> Column | None:
        """Its first error that a form can state: not one side of two, 3σ, a CV as a fraction, or × 10⁻⁶."""
        own = [error for error, owner in self.owners(pair).items() if owner is column and error not in pair]
        if any(side.search(_rest(error.name, column)) for error in own for side in (_UPPER, _LOWER)):
            return None
        usable = (
            error
            for error in own
            if not _is_triple(_rest(error.title, column))
            and (not _RELATIVE.search(_rest(error.title, column)) or stated_form(error, column))
            and (not _SCALED.search(_rest(error.title, column)) or _SCALED.search(column.title))
        )
        return next((error for error in usable if not error.hidden), None)

    def unequal_errors_of(self, column: Column, pair: Sequence[Column]) -> tuple[Column, Column] | None:
        """Its lower and its upper error, if it has just those two and they are distances from the value."""
        own = [error for error, owner in self.owners(pair).items() if owner is column and error not in pair]
        upper = [error for error in own if _UPPER.search(_rest(error.name, column))]
        if len(own) != 2 or len(upper) != 1 or any(_CONFIDENCE.search(error.title) for error in own):
            return None
        return next(error for error in own if error not in upper), upper[0]

    def correlation_of(self, pair: Sequence[Column]) -> Column | None:
        """Their only one, or the one with their letters (`rXZ`), or else the one that follows these two."""
        measured = set(self.owners(pair).values())
        if len(measured) == 2 and len(self.correlations) == 1:
            return self.correlations[0]
        order = [each for each in self._columns if each in measured or each in self.correlations]
        letters = dict(zip((each for each in order if each in measured), "xyz", strict=False))
        wanted = "".join(sorted(letters.get(each, "?") for each in pair))
        if lettered := [each for each in self.correlations if re.search("(?i)[xyz]{2}$", each.name)]:
            return next((each for each in lettered if each.name.lower().endswith(wanted)), None)
        following = (each for place, each in enumerate(order) if set(order[place - 2 : place]) == set(pair))
        return next((each for each in following if each in self.correlations), None)


def stated_form(error: Column, of: Column | None = None) -> str | None:
    """The form that an error's title states, as a key of `TO_SD`: `2σ %` is "2sd-percent", `err` None.

    `of` is the measurement. Its name and unit say nothing of the form: `Lot 2 SD`, `SD (%)` of `RH (%)`.
    """
    text = _rest(error.title, of)
    if re.fullmatch(r"w ?[xy]", error.name, re.IGNORECASE) or whole_word("ivar").search(text):
        return "weight"
    if whole_word("var(?:iance)?").search(text):
        return "variance"
    sigmas = _SIGMAS.search(text)
    if _is_triple(text):
        raise BothwaysError(
            f"“{error.name}” is headed as 3σ. Divide it by 3 in a formula column, "
            "or give its form (--error-form) if the heading means something else."
        )
    if "‰" in text and of is not None and not re.search("‰|δ|delta|^d[0-9D]", of.title):
        raise BothwaysError(
            f"“{error.name}” is in ‰, and “{of.name}” is not. Give its form (--error-form); for a share of "
            "each value, first divide it by 10 in a formula column."
        )
    double = sigmas["count"].casefold() in ("2", "two") if sigmas else bool(_CONFIDENCE.search(text))
    relative = bool(_RELATIVE.search(text))
    if of is not None and "%" in of.title and not relative:
        text = _rest(error.name, of).replace("(%)", "")
    percent = bool(_PERCENT.search(_CONFIDENCE.sub("", text))) or (relative and _typical(error) >= 1)
    if percent:
        return "2sd-percent" if double else "percent"
    if relative or not (double or sigmas):
        return None
    return "2sd" if double else "sd"


def _is_triple(text: str) -> bool:
    return re.search(r"(?i)(?<![\w.])(?<!\w )(?:3|three)[ -]?(?:σ|sig|s[de]?\b)|\b3σ", text) is not None


def _rest(title: str, of: Column | None) -> str:
    """An error's title without the name of its measurement."""
    text = spaced(title)
    return text if of is None else whole_word(re.escape(spaced(of.name))).sub("", text, 1).lstrip()


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _named_owner(column: Column, by_key: dict[str, Column]) -> Column | None:
    """The column whose name this one has, but for an affix: `errRb87Sr86`, `e_Vf`, `DSIG`."""
    key = _key(column.name)
    kinds = ((_PREFIXES, _SUFFIXES, True), (_DOUBTFUL_PREFIXES, _DOUBTFUL_SUFFIXES, False))
    for prefixes, suffixes, sure in kinds:
        for stem in (*map(key.removeprefix, prefixes), *map(key.removesuffix, suffixes)):
            owner = by_key.get(stem) if stem and stem != key else None
            if owner and (sure or by_key[key].name.startswith("e_") or _is_small_beside(column, owner)):
                return owner
    return None


def _is_error(column: Column, before: Column | None) -> bool:
    name = spaced(column.name)
    if _MEASURED_ERROR.search(name) or (name.casefold() == "errors" and not np.any(sample(column) % 1)):
        return False
    if _ERROR.search(name) or (before and column.name.startswith("e_")):
        return True
    if before is None or not _PERHAPS_ERROR.search(name) or re.match("(?i)log|lg|ln|var ?[0-9]", name):
        return False
    return "%" in column.title or _is_small_beside(column, before)


def _is_small_beside(error: Column, measurement: Column) -> bool:
    errors, values = sample(error), sample(measurement)
    if not (len(errors) and len(values)) or np.mean(errors < 0) > 0.1:
        return False
    with np.errstate(all="ignore"):
        return bool(_typical(error) < max(float(np.std(values)), _typical(measurement) / 3))


def _typical(column: Column) -> float:
    values = sample(column)
    return float(np.quantile(np.abs(values), 0.5, method="lower")) if len(values) else 0.0


def _mentioned(text: str, values: dict[str, Column]) -> Column | None:
    """The measurement with the longest name that stands in `text` as whole words."""
    starts = [found.start() for found in re.finditer(r"(?<![^\W_])\S", text)][:20]
    ends = [found.end() for found in re.finditer(r"\S(?![^\W_])", text)][:20]
    named = [text[start:end] for start in starts for end in ends if text[start:end] in values]
    return values[max(named, key=len)] if named else None
