"""Setting a fit up as an isochron, and what to say of its age."""

from bothways.analyses.result import DECLARE_ERRORS, Action, Note
from bothways.data.dataset import Dataset
from bothways.errors import BothwaysError
from bothways.inference.derived import DECAY_CONSTANT, DERIVED
from bothways.inference.fit import Fit
from bothways.inference.isochron import INVERSE, ISOCHRON, SYSTEMS, suggested_isochron, suits_y
from bothways.methods.registry import FOR_POINT_ERRORS, METHOD
from bothways.options import Settings
from bothways.points.column_roles import suggested_errors
from bothways.points.data_options import DATA_OPTIONS
from bothways.points.declared_errors import ERROR_OPTIONS, X, Y, known_errors
from bothways.points.measured import Known
from bothways.points.observations import Observations, guesses
from bothways.wording import listed


def _with_ratios(dataset: Dataset, settings: Settings) -> Settings:
    """X and Y by their headings, unless they are named. An error's heading is longer than its ratio's."""
    wanted = settings[ISOCHRON], settings[INVERSE]
    forms = {name: found for name in dataset.names if (found := suggested_isochron(name))}
    on_x = [name for name, found in forms.items() if (found[ISOCHRON], found[INVERSE]) == wanted]
    on_y = [name for name in dataset.names if suits_y(name, settings)]
    if not (on_x and on_y):
        return settings
    return Settings({X.column.key: min(on_x, key=len), Y.column.key: min(on_y, key=len)}) | settings


def as_isochron(dataset: Dataset, settings: Settings) -> Settings:
    """An age rests on the ratios' errors. So it takes the error columns and York's line, unless told."""
    if settings[X.log] or settings[Y.log]:
        raise BothwaysError("An age comes from the line on linear axes. Turn the logs off.")
    settings = _with_ratios(dataset, settings)
    chosen = guesses(dataset, settings)
    x, y = (dataset.column(str(chosen[variable.column])) for variable in (X, Y))
    settings = settings.updated(DATA_OPTIONS, suggested_errors(dataset, x, y, settings))
    if "default" in settings[METHOD] and Known.BOTH in known_errors(settings):
        return settings.setting(METHOD, FOR_POINT_ERRORS.id)
    return settings


def _offer_of_age(observations: Observations) -> Action | None:
    """If the headings are those of an isochron."""
    settings, suggested = observations.settings, suggested_isochron(observations.x.name)
    if suggested is None or settings[X.log] or settings[Y.log]:
        return None
    y = None if suits_y(observations.y.name, suggested) is False else observations.y.name
    ready = as_isochron(observations.dataset, (settings | suggested).setting(Y.column, y))
    inverse = suggested[INVERSE]
    changes = {**ready.given, INVERSE.key: inverse or None, DERIVED.key: None, DECAY_CONSTANT.key: None}
    return Action(f"Give the {SYSTEMS[str(suggested[ISOCHRON])].name} age", changes)


def age_notes(observations: Observations, fits: list[Fit]) -> list[Note]:
    settings, action = observations.settings, _offer_of_age(observations)
    notes = []
    for why in dict.fromkeys(fit.why_no_age for fit in fits if fit.why_no_age):
        groups = [fit.group for fit in fits if fit.why_no_age == why and fit.group is not None]
        notes.append(Note(f"No age{f' for {listed(groups)}' if groups else ''}. {why}", action, warning=True))
    if settings[ISOCHRON]:
        if not any(option in settings for option in ERROR_OPTIONS):
            said = "No errors are declared, so every analysis counts alike and there is no MSWD."
            notes.append(Note(said, DECLARE_ERRORS, warning=True))
    elif settings[INVERSE]:
        notes.append(Note("An inverse isochron needs its system (isochron).", action))
    elif action and not notes and not any(fit.derived for fit in fits):
        notes.append(Note("The headings are those of an isochron.", action))
    return notes
