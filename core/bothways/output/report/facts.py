"""What a report records so that its work can be checked: the settings, and where the data came from."""

from bothways.analyses.agree.options import REPORT_FIELDS
from bothways.analyses.registry import KINDS
from bothways.data.dataset import Dataset
from bothways.data.origin import Facts, Generated
from bothways.options import SEED, Kind, Settings, spelled
from bothways.output.pages.left_out import MAX_LISTED, excluded_rows
from bothways.points.generator import INTERCEPT, X_NOISE, Y_NOISE, true_slope


def settings_facts(kind: str, settings: Settings) -> Facts:
    facts = []
    for option in KINDS[kind].options:
        if option.kind is Kind.TABLE or option in REPORT_FIELDS:
            continue  # They have places of their own.
        if option in settings or option is SEED:
            values = settings[option] if option.many else (settings[option],)
            facts.append((option.label, ", ".join(spelled(option.choices.get(v, v)) for v in values)))
    return [*facts, ("All others", "At their defaults")]


def data_facts(dataset: Dataset) -> Facts:
    facts = [("Data set", dataset.name), ("Rows", f"{len(dataset):,}"), *dataset.origin.facts()]
    if isinstance(dataset.origin, Generated):
        made = dataset.origin.settings
        facts.append(("True line", f"slope {true_slope(made):g}, intercept {made[INTERCEPT]:g}"))
        facts.append(("Constant noise", f"SD {made[X_NOISE]:g} in X and {made[Y_NOISE]:g} in Y"))
    facts += [("Formula", f"{each.name} = {each.formula}") for each in dataset.columns if each.formula]
    facts.append(("Excluded", excluded_rows(dataset, MAX_LISTED)))
    return [(name, value) for name, value in facts if value]
