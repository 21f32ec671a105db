"""The project file: a stored zip of one JSON manifest and one Parquet table for each data set."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import fields, replace
from datetime import datetime
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import numpy as np

from bothways.analyses.registry import KINDS
from bothways.data.dataset import Column, Dataset
from bothways.data.origin import Generated, Origin, Source
from bothways.data.pairing.derived import Derived, derivation
from bothways.data.readers import READING_OPTIONS
from bothways.data.readers.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from bothways.data.times import EPOCH
from bothways.errors import BothwaysError
from bothways.files import replacing
from bothways.options import SEED, Settings
from bothways.points.generator import GENERATOR_OPTIONS
from bothways.progress import Cancelled, Progress, unwatched
from bothways.project import version_1
from bothways.project.appearance import DISPLAY_OPTIONS, STYLE_OPTIONS
from bothways.project.deriving import RECIPES
from bothways.project.project import Analysis, Project
from bothways.project.record import Record
from bothways.version import __version__

SUFFIX = ".bothways"
FORMAT_VERSION = 2
MANIFEST = "project.json"
MAX_MANIFEST_BYTES = 1 << 30
CHUNK = 16 << 20
ORIGINS = {origin.kind: origin for origin in (Origin, Source, Generated, Derived)}
ORIGIN_OPTIONS = (*READING_OPTIONS, *GENERATOR_OPTIONS, SEED)
FIRST_TIME, LAST_TIME = ((when - EPOCH).total_seconds() for when in (datetime.min, datetime(9999, 12, 31)))
_COLUMN_FIELDS = [each.name for each in fields(Column) if each.name not in ("values", "text")]


def is_project(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def save_project(project: Project, path: str | Path, progress: Progress = unwatched) -> None:
    folder = Path(path).resolve().parent
    manifest = {
        "format": "bothways",
        "format_version": FORMAT_VERSION,
        "written_by": __version__,
        "last_id": project.next_id - 1,
        "left_at": project.left_at and dict(zip(("id", "page"), project.left_at, strict=True)),
        "datasets": [
            _dataset_entry(key, dataset, folder) | {"sources": project.source_keys(key)}
            for key, dataset in project.datasets.items()
        ],
        "analyses": [
            _analysis_entry(key, analysis, project.job(analysis).record)
            for key, analysis in project.analyses.items()
        ],
    }
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1, allow_nan=False))
        for index, (key, dataset) in enumerate(project.datasets.items()):
            table = _table_bytes(dataset)
            with archive.open(f"data/{key}.parquet", "w", force_zip64=True) as member:
                for start in range(0, len(table), CHUNK):
                    progress((index + start / len(table)) / len(project.datasets))
                    member.write(table[start : start + CHUNK])


def open_project(path: str | Path, progress: Progress = unwatched) -> Project:
    import polars as pl

    name = Path(path).name
    try:
        with zipfile.ZipFile(path) as archive:
            return _project(archive, Path(path).resolve().parent, progress)
    except _TooNew as newer:
        raise BothwaysError(
            f"{name} was saved by a newer Bothways ({newer}). Update Bothways to open it."
        ) from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise BothwaysError(f"Cannot open {path}. {error.strerror}.") from error
    except Cancelled:
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        reason = f"a part is missing ({error.args[0]})" if isinstance(error, KeyError) else str(error)
        raise BothwaysError(
            f"{name} is damaged, or is not a Bothways project: {reason.rstrip('.')}."
        ) from error


class _TooNew(Exception):
    pass


def _manifest(archive: zipfile.ZipFile) -> Any:
    if archive.getinfo(MANIFEST).file_size > MAX_MANIFEST_BYTES:
        raise ValueError("its manifest is too large")
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] != "bothways":
        raise ValueError("it has another format")
    if manifest["format_version"] > FORMAT_VERSION:
        raise _TooNew(manifest.get("written_by", "version unknown"))
    if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
        raise ValueError("its contents have been compressed")
    return manifest


def _project(archive: zipfile.ZipFile, folder: Path, progress: Progress) -> Project:
    manifest = _manifest(archive)
    datasets, old = {}, manifest["format_version"] == 1
    for index, entry in enumerate(manifest["datasets"]):
        progress(index / len(manifest["datasets"]))
        dataset = _dataset(entry, archive.read(f"data/{entry['id']}.parquet"))
        origin = _origin(version_1.origin_entry(entry) if old else entry["origin"], folder)
        datasets[int(entry["id"])] = dataset.with_origin(origin)
    _link_sources(datasets, manifest)
    analyses = {int(entry["id"]): _analysis(entry, datasets) for entry in manifest["analyses"]}
    place = manifest.get("left_at")
    left_at = (int(place["id"]), str(place["page"])) if place else None
    project = Project(datasets, analyses, int(manifest.get("last_id", 0)), left_at=left_at)
    return version_1.migrated(project, manifest) if old else _with_records(project, manifest)


def _stored_columns(dataset: Dataset) -> dict[str, Column]:
    """By position, since users' names may clash with anything."""
    columns = {f"c{index}": column for index, column in enumerate(dataset.columns)}
    return columns if dataset.exclusions is None else columns | {"excluded": dataset.exclusions}


def _table_bytes(dataset: Dataset) -> memoryview:
    import polars as pl

    series = []
    for key, column in _stored_columns(dataset).items():
        series.append(pl.Series(key, column.values))
        if column.text is not None:
            series.append(column.text.alias(f"{key}_text"))
    if isinstance(dataset.file_rows, np.ndarray):
        series.append(pl.Series("row", dataset.file_rows))
    buffer = io.BytesIO()
    pl.DataFrame(series).write_parquet(buffer, compression="uncompressed", statistics=False)
    return buffer.getbuffer()


def _dataset_entry(key: int, dataset: Dataset, folder: Path) -> dict[str, Any]:
    return {
        "id": key,
        "name": dataset.name,
        "rows": len(dataset),
        "first_row": dataset.file_rows.start if isinstance(dataset.file_rows, range) else 1,
        "columns": [{name: getattr(each, name) for name in _COLUMN_FIELDS} for each in dataset.columns],
        "skipped": dataset.skipped,
        "remarks": dataset.remarks,
        "origin": {"kind": dataset.origin.kind, **dataset.origin.saved(folder)},
    }


def _origin(entry: Mapping[str, Any], folder: Path) -> Origin:
    options = RECIPES[entry["recipe"]].options(entry["settings"]) if "recipe" in entry else ORIGIN_OPTIONS
    return ORIGINS[entry["kind"]].restored(entry, folder, partial(Settings.parse, options))


def _link_sources(datasets: dict[int, Dataset], manifest: Mapping[str, Any]) -> None:
    sources = {int(entry["id"]): entry.get("sources", []) for entry in manifest["datasets"]}
    for key in TopologicalSorter(sources).static_order():
        if origin := derivation(dataset := datasets[key]):
            own = tuple(datasets[each] for each in sources[key])
            if own and len(own) not in RECIPES[origin.recipe].sources:
                raise ValueError("a data set has the wrong number of sources")
            datasets[key] = replace(dataset, origin=replace(origin, sources=own))


def _dataset(entry: Mapping[str, Any], table: bytes) -> Dataset:
    import polars as pl

    rows, width = int(entry["rows"]), len(entry["columns"])
    if rows > MAX_ROWS or width > MAX_COLUMNS or rows * width > MAX_CELLS:
        raise ValueError(f"a data set has {rows:,} rows and {width:,} columns, which is past the limits")
    scan = pl.scan_parquet(table)
    if scan.select(pl.len()).collect().item() != rows or len(scan.collect_schema()) > 2 * width + 3:
        raise ValueError("a table does not match its description")
    frame = scan.collect()

    def column(key: str, **described: Any) -> Column:
        text = frame.get_column(f"{key}_text", default=None)
        values = frame[key].cast(pl.Float64).to_numpy()
        return _checked(
            Column(values=values, text=None if text is None else text.cast(pl.String), **described)
        )

    first = int(entry["first_row"])
    return Dataset(
        str(entry["name"]),
        tuple(column(f"c{index}", **each) for index, each in enumerate(entry["columns"])),
        frame["row"].cast(pl.Int64).to_numpy() if "row" in frame.columns else range(first, first + rows),
        tuple((int(number), str(reason)) for number, reason in entry["skipped"]),
        tuple(map(str, entry["remarks"])),
        exclusions=column("excluded", name="excluded") if "excluded" in frame.columns else None,
    )


def _checked(column: Column) -> Column:
    if not all(isinstance(each, str) for each in (column.name, column.unit, column.formula)):
        raise ValueError("a column's name, unit or formula is not text")
    if column.is_time and (np.any(column.values < FIRST_TIME) or np.any(column.values > LAST_TIME)):
        raise ValueError("a date is out of range")
    return replace(column, zone=None if column.zone is None else int(column.zone))


def _analysis_entry(key: int, analysis: Analysis, record: Record | None) -> dict[str, Any]:
    return {
        "id": key,
        **vars(analysis),
        "settings": analysis.settings.given,
        "display": analysis.display.given,
        "styles": {page: style.given for page, style in analysis.styles.items()},
        "results": record and vars(record),
    }


def _record(version: str, headline: Mapping[str, Any] | None) -> Record:
    if headline is None:
        return Record(str(version), None)
    values = {
        name: value if value is None or isinstance(value, str) else float(value)
        for name, value in headline.items()
    }
    return Record(str(version), values)


def _with_records(project: Project, manifest: Mapping[str, Any]) -> Project:
    recorded = (
        replace(project.job(project.analyses[entry["id"]]), record=_record(**entry["results"]))
        for entry in manifest["analyses"]
        if entry["results"]
    )
    return replace(project, recorded=tuple(recorded))


def _analysis(entry: Mapping[str, Any], datasets: Mapping[int, Dataset]) -> Analysis:
    if entry["dataset"] not in datasets or entry["id"] in datasets:
        raise ValueError("an analysis has no data set")
    return Analysis(
        str(entry["name"]),
        entry["kind"],
        entry["dataset"],
        Settings.parse(KINDS[entry["kind"]].options, entry["settings"]),
        Settings.parse(DISPLAY_OPTIONS, entry["display"]),
        {page: Settings.parse(STYLE_OPTIONS, style) for page, style in entry["styles"].items()},
    )
