"""The bundled examples. All are generated."""

import json
from dataclasses import replace
from importlib.resources import files
from typing import Any

from bothways.analyses.registry import KINDS
from bothways.data.readers import read
from bothways.options import Settings
from bothways.points.generator import generate
from bothways.project.appearance import DISPLAY_OPTIONS
from bothways.project.deriving import RECIPES, adding_derived, derive
from bothways.project.project import Analysis, Project

_FOLDER = files("bothways_resources") / "examples"


def _catalogue() -> dict[str, Any]:
    return {entry["title"]: entry for entry in json.loads((_FOLDER / "examples.json").read_bytes())}


def example_titles() -> list[str]:
    return list(_catalogue())


def examples_by_topic() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for title, entry in _catalogue().items():
        found.setdefault(entry["topic"], []).append(title)
    return found


def example(title: str) -> Project:
    entry = _catalogue()[title]
    if "pairings" in entry:
        return _paired(entry)
    dataset = (
        read(str(_FOLDER / entry["file"]))[0] if "file" in entry else generate(Settings(entry["generator"]))
    )
    project = Project().adding_dataset(replace(dataset, name=entry["name"]))
    for each in entry["analyses"]:
        settings = Settings.parse(KINDS[each["kind"]].options, each.get("settings", {}))
        display = Settings.parse(DISPLAY_OPTIONS, each.get("display", {}))
        project = project.adding_analysis(
            Analysis(each["name"], each["kind"], min(project.datasets), settings, display)
        )
    return project


def _paired(entry: dict[str, Any]) -> Project:
    project = Project()
    for file, name in entry["files"].items():
        project = project.adding_dataset(replace(read(str(_FOLDER / file))[0], name=name))
    sources = list(project.datasets.values())
    for each in entry["pairings"]:
        settings = Settings.parse(RECIPES[each["recipe"]].own_options, each.get("settings", {}))
        project = adding_derived(
            project, replace(derive(each["recipe"], sources, settings), name=each["name"])
        )
    return project
