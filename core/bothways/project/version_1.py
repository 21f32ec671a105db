"""Opening a project of format version 1.

Its row filters belonged to data sets, and its analyses could leave X and Y to be guessed. Both now go into
the analyses' settings, so that each keeps the rows and columns that it had. It could not
use limits, so they stay left out.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from bothways.analyses.batch import EVERY_DATASET, with_own_settings
from bothways.analyses.registry import KINDS
from bothways.data.dataset import Column, Dataset
from bothways.errors import BothwaysError
from bothways.options import Settings
from bothways.points.limits import LIMITS, has_written_limits
from bothways.project.project import Project
from bothways.project.record import Record


def origin_entry(entry: Mapping[str, Any]) -> dict[str, Any]:
    if source := entry["source"]:
        return {"kind": "file", "paths": [source["path"]], **source}
    return {"kind": "typed" if entry["generator"] is None else "generated", "settings": entry["generator"]}


def migrated(project: Project, manifest: Mapping[str, Any]) -> Project:
    filters = {entry["id"]: str(entry["row_filter"]) for entry in manifest["datasets"]}

    def implied(key: int, settings: Settings) -> Settings:
        found = {"filter": filters[key]} if filters[key] else {}
        with suppress(BothwaysError):
            found |= _guess(project.datasets[key], settings.given)
        return Settings(found)

    for key, dataset in project.datasets.items():
        if filters[key] and not project.analyses_of(key):
            remark = f"Each analysis now has its own row filter. This data set's was: {filters[key]}"
            project = project.with_dataset(key, replace(dataset, remarks=(*dataset.remarks, remark)))
    for key, analysis in project.analyses.items():
        settings = analysis.settings
        if settings[EVERY_DATASET]:
            for each, dataset in project.datasets.items():
                settings = with_own_settings(settings, dataset.name, implied(each, analysis.settings))
        else:
            settings |= implied(analysis.dataset, settings)
        own = project.datasets.values() if settings[EVERY_DATASET] else [project.datasets[analysis.dataset]]
        if LIMITS in KINDS[analysis.kind].options and any(_has_limits(each, settings) for each in own):
            settings = settings.setting(LIMITS, "leave-out")
        styles = {page: _with_plain_labels(style) for page, style in analysis.styles.items()}
        project = project.with_analysis(key, replace(analysis, settings=settings, styles=styles))
    record = Record(str(manifest["written_by"]), None)
    recorded = (replace(project.job(each), record=record) for each in project.analyses.values())
    return replace(project, recorded=tuple(recorded))


def _has_limits(dataset: Dataset, settings: Settings) -> bool:
    """In X or Y; or in any column, where each data set has its own."""
    names = (settings.given.get("x"), settings.given.get("y"))
    fitted = [each for each in dataset.columns if settings[EVERY_DATASET] or each.name in names]
    return has_written_limits(replace(dataset, columns=tuple(fitted)))


def _with_plain_labels(style: Settings) -> Settings:
    """A dollar sign did not begin mathematics."""
    return Settings(
        {key: v.replace("$", r"\$") if isinstance(v, str) else v for key, v in style.given.items()}
    )


# Version 1's guess at X and Y is part of what its files mean, so it stays as it was.
_ERROR = re.compile(
    r"±|(?<![^\W_])([12]? ?(s\.?[de]\.?|σ|sigma)|[12]s|err(or)?|unc(ertainty)?|[sw][xy]"
    r"|rho|ρ|r_?xy|err(or)?[ _]?corr(elation)?)(?![^\W_])",
    re.I,
)
_IDENTIFIER = re.compile(
    r"^(#|n[or]\.?|num(ber)?|row|index|idx|sample|specimen|patient|subject|case|run|obs|barcode|accession)$"
    r"|(^|[\W_])id$|^id[\W_]|(sample|specimen|patient|subject|row|case|lab)[\W_]*(id|n[or]\.?|number|#)$",
    re.I,
)
_DESIGN = re.compile(
    r"(^|[\W_])(date|datum|fecha|timestamp)($|[\W_])"
    r"|^(site|plot|block|tree|plant|well|plate|batch|lot|rep(licate)?|group)$",
    re.I,
)
_REPLICATE = re.compile(r"(.+?)(?:[\W_]*(?:rep(?:licate|eat)?|run)?[\W_]*(?<!\d)[1-9]|[\W_]+[a-d])\)?", re.I)


def _guess(dataset: Dataset, given: Mapping[str, Any]) -> dict[str, str]:
    wanted = [axis for axis in "xy" if axis not in given]
    taken = {dataset.column(given[axis]).name for axis in "xy" if axis in given}
    taken |= {
        given.get(key, "") for key in ("x_sd_column", "y_sd_column", "error_correlation_column", "group")
    }
    taken |= {*given.get("x_replicates", ()), *given.get("y_replicates", ())}
    free = [c for c in dataset.columns if (c.is_numeric or len(dataset.columns) == 2) and c.name not in taken]
    if len(free) < len(wanted):
        return {}
    by_name = {column.name.casefold(): column.name for column in free}
    for suffix in ("n", ""):
        if all(axis + suffix in by_name for axis in wanted):
            return {axis: by_name[axis + suffix] for axis in wanted}
    by_stem = defaultdict(list)
    for column in dataset.columns:
        if (
            (found := _REPLICATE.fullmatch(column.name))
            and not _ERROR.search(column.name)
            and column.is_numeric
        ):
            by_stem[found[1].casefold()].append(column)
    sets = [each for each in by_stem.values() if len(each) > 1]
    repeats = sets[0][1:] + sets[1][1:] if len(sets) == 2 and len(sets[0]) == len(sets[1]) else []
    likeliest = sorted(free, key=lambda column: max(_doubt(column), column in repeats))[: len(wanted)]
    return {axis: column.name for axis, column in zip(wanted, sorted(likeliest, key=free.index), strict=True)}


@np.errstate(all="ignore")
def _doubt(column: Column) -> int:
    if _IDENTIFIER.search(column.name):
        return 3
    if _ERROR.search(column.name) or _DESIGN.search(column.name):
        return 2
    head = column.values[:1000]
    counter = len(head) > 2 and head[0].is_integer() and np.all(np.diff(head) == 1)
    named_as_time = re.search(r"time|zeit|elapsed|^t$", column.name, re.I)
    return int(bool(counter or (len(head) > 100 and named_as_time and np.all(np.diff(head) > 0))))
