"""An isochron's age and initial ratio."""

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from bothways.fitting.distributions import critical_value
from bothways.fitting.roots import root_between
from bothways.inference.derived import Derived
from bothways.options import Kind, Option, Settings
from bothways.points.declared_errors import Y

URANIUM_RATIO = 137.818
"""²³⁸U/²³⁵U."""
OLDEST = 4700.0
"""In Ma: older than the solar system."""
FALLING = "It would be negative, as the line falls. For an inverse isochron, use isochron and inverse."


@dataclass(frozen=True)
class System:
    name: str
    decay_constants: tuple[tuple[float, float], ...]
    """Each per Myr, with its 1σ."""
    masses: tuple[int, int]
    """Those of the ratio on X."""
    inverse_masses: tuple[int, int]
    daughter: int
    initial_ratio: str = ""

    def y_masses(self, inverse: bool) -> tuple[int, int]:
        if not inverse:
            return self.daughter, self.masses[1]
        return (self.masses[1], self.daughter) if self.initial_ratio else (self.daughter, self.masses[0])


SYSTEMS = {
    "rb-sr": System("Rb-Sr", ((1.3972e-5, 4.5e-8),), (87, 86), (87, 87), 87, "⁸⁷Sr/⁸⁶Sr"),
    "sm-nd": System("Sm-Nd", ((6.524e-6, 1.2e-8),), (147, 144), (147, 143), 143, "¹⁴³Nd/¹⁴⁴Nd"),
    "lu-hf": System("Lu-Hf", ((1.867e-5, 8e-8),), (176, 177), (176, 176), 176, "¹⁷⁶Hf/¹⁷⁷Hf"),
    "re-os": System("Re-Os", ((1.666e-5, 8.5e-8),), (187, 188), (187, 187), 187, "¹⁸⁷Os/¹⁸⁸Os"),
    "pb-pb": System("Pb-Pb", ((1.55125e-4, 8.3e-8), (9.8485e-4, 6.7e-7)), (206, 204), (204, 206), 207),
}
_RATIOS = {*SYSTEMS, *(f"{key[3:]}-{key[3:]}" for key in SYSTEMS)}
ISOCHRON: Option[str | None] = Option(
    "isochron",
    Kind.CHOICE,
    None,
    "Isochron",
    "The decay system whose age the line gives.",
    choices={key: system.name for key, system in SYSTEMS.items()},
    unset="none",
)
INVERSE = Option(
    "inverse",
    Kind.SWITCH,
    False,
    "Inverse isochron",
    "The ratios are over the daughter, as in ¹⁸⁸Os/¹⁸⁷Os against ¹⁸⁷Re/¹⁸⁷Os; or over ²⁰⁶Pb.",
)


@dataclass(frozen=True)
class Age:
    """In Ma."""

    value: float
    ci: tuple[float, float] | None
    ci_with_decay_constant: tuple[float, float] | None
    initial_ratio: Derived | None
    formula: str

    def as_derived(self) -> list[Derived]:
        age = Derived("Age, Ma", self.formula, self.value, self.ci)
        return [age, self.initial_ratio] if self.initial_ratio else [age]


def _ratio_in(heading: str) -> tuple[str, tuple[int, ...]] | None:
    """The elements, as in `rb-sr`, and the masses, if the heading names a ratio of two isotopes."""
    text = unicodedata.normalize("NFKC", heading).lower()
    elements = re.findall("rb|sr|sm|nd|lu|hf|re|os|pb", text)
    masses = tuple(map(int, re.findall(r"\d{2,3}", text)))
    if len(elements) < 2 or len(masses) != 2:
        return None
    return "-".join(min(pairwise(elements), key=lambda pair: "-".join(pair) not in _RATIOS)), masses


def suggested_isochron(x_heading: str) -> Settings | None:
    """From the elements and the masses in the heading of X."""
    key, masses = _ratio_in(x_heading) or ("", ())
    if (system := SYSTEMS.get(key)) is None or masses not in (system.masses, system.inverse_masses):
        return None
    return Settings({ISOCHRON.key: key}).setting(INVERSE, masses != system.masses or None)


def suits_y(heading: str, settings: Settings) -> bool | None:
    """Whether it names the ratio that this isochron has on Y. None if it names no ratio."""
    key, found = str(settings[ISOCHRON]), _ratio_in(heading)
    return found and found == (f"{key[3:]}-{key[3:]}", SYSTEMS[key].y_masses(settings[INVERSE]))


def _age(ratio: float, constants: tuple[float, ...]) -> float:
    """ln(1 + ratio)/λ; or the t at which ²⁰⁷Pb/²⁰⁶Pb = (e^(λ₂₃₅t) − 1) / (137.818 (e^(λ₂₃₈t) − 1))."""
    if math.isnan(ratio):
        return ratio
    if len(constants) == 1:
        return math.log1p(ratio) / constants[0] if ratio > -1 else -math.inf
    slow, fast = constants

    def gap(t: float) -> float:
        return (math.expm1(fast * t) / math.expm1(slow * t) if t else fast / slow) / URANIUM_RATIO - ratio

    far = 10 * OLDEST
    return -math.inf if gap(-far) > 0 else math.inf if gap(far) < 0 else root_between(gap, -far, far, 1e-9)


def isochron_age(settings: Settings, level: float, derive: Callable[[str, str], Derived]) -> Age:
    """`derive` gives a named formula of the slope and the intercept, with its interval."""
    system, inverse = SYSTEMS[str(settings[ISOCHRON])], settings[INVERSE]
    constants = tuple(constant for constant, _ in system.decay_constants)
    if system.initial_ratio:
        ratio = derive("", "-slope / intercept" if inverse else "slope")
        initial = derive(f"Initial {system.initial_ratio}", "1 / intercept" if inverse else "intercept")
        term = "− slope / intercept" if inverse else "+ slope"
        formula = f"ln(1 {term}) / λ, with λ = {constants[0]:.5g} per Myr"
    else:
        ratio, initial = derive("", "intercept" if inverse else "slope"), None
        formula = f"the time at which ²⁰⁷Pb*/²⁰⁶Pb* is the {ratio.formula}, with ²³⁸U/²³⁵U = {URANIUM_RATIO}"
    value = _age(ratio.value, constants)
    if ratio.ci is None:
        return Age(value, None, None, initial, formula)
    low, high = (_age(end, constants) for end in ratio.ci)
    shifts = []
    for index, (constant, sd) in enumerate(system.decay_constants):
        up, down = ((*constants[:index], constant + step, *constants[index + 1 :]) for step in (sd, -sd))
        shifts.append((_age(ratio.value, up) - _age(ratio.value, down)) / 2)
    more = critical_value(level) * math.hypot(*shifts)
    wider = value - math.hypot(value - low, more), value + math.hypot(high - value, more)
    return Age(value, (low, high), wider, initial, formula)


def why_no_sense(age: Age, settings: Settings, x_heading: str) -> str:
    """Why this cannot be an age, with the likely cause; or nothing."""
    suggested, low, high = suggested_isochron(x_heading), *(age.ci or (age.value, age.value))
    if suggested is not None and suggested[ISOCHRON] != settings[ISOCHRON]:
        return f"The heading {x_heading} is that of a {SYSTEMS[str(suggested[ISOCHRON])].name} isochron."
    form = "not to be an inverse isochron" if settings[INVERSE] else "to be an inverse isochron (inverse)"
    if suggested is not None and suggested[INVERSE] != settings[INVERSE]:
        return f"By the heading {x_heading}, this seems {form}."
    if suits_y(y_heading := settings[Y.column] or "", settings) is False:
        system = SYSTEMS[str(settings[ISOCHRON])]
        ratio = "/".join(f"{mass}{system.name[3:]}" for mass in system.y_masses(settings[INVERSE]))
        return f"Y is {y_heading}, but this isochron has {ratio} there."
    if math.isfinite(age.value) and high >= 0 and low <= OLDEST:
        return ""
    if age.value > 0:
        return "It would be older than the solar system. Check the system, and that X and Y are not swapped."
    return f"It would be negative. This seems {form}, or X and Y may be the wrong columns."
