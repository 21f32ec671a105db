"""What a report records so that its work can be checked: the settings, and where the data came from."""

from pathlib import Path

from bothways.analyses.registry import KINDS
from bothways.data.dataset import Dataset, number_text
from bothways.options import SEED, Settings
from bothways.output.pages.left_out import MAX_LISTED, excluded_rows

Facts = list[tuple[str, str]]


def settings_facts(kind: str, settings: Settings) -> Facts:
    facts = []
    for option in KINDS[kind].options:
        if option in settings or option is SEED:
            values = settings[option] if option.many else (settings[option],)
            facts.append((option.label, ", ".join(_spelled(option.choices.get(v, v)) for v in values)))
    return [*facts, ("All others", "At their defaults")]


def data_facts(dataset: Dataset) -> Facts:
    facts = [("Data set", dataset.name), ("Rows", f"{len(dataset):,}")]
    if source := dataset.source:
        facts += [
            ("File", Path(source.path).name + f", {source.table}" * bool(source.table)),
            ("SHA-256", source.sha256),
            ("Read with", _assignments(source.reading)),
            ("Edited", "Yes: it has been changed since it was read." * source.edited),
        ]
    elif dataset.generator is not None:
        facts.append(("Generated", _assignments(dataset.generator.setting(SEED, dataset.generator[SEED]))))
    else:
        facts.append(("Source", "Typed, pasted or passed in"))
    facts += [("Formula", f"{each.name} = {each.formula}") for each in dataset.columns if each.formula]
    facts += [("Row filter", dataset.row_filter), ("Excluded", excluded_rows(dataset, MAX_LISTED))]
    return [(name, value) for name, value in facts if value]


def _assignments(settings: Settings) -> str:
    return ", ".join(f"{key} = {_spelled(value)}" for key, value in settings.given.items())


def _spelled(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return number_text(value) if isinstance(value, float) else str(value)
