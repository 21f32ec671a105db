"""A style saved by itself, to be used on other figures. It is a JSON object of options."""

import json
from pathlib import Path

from bothways.errors import BothwaysError
from bothways.files import replacing
from bothways.options import Kind, Option, Settings
from bothways.project import style
from bothways.project.appearance import DPI, HEIGHT, STYLE_OPTIONS, WIDTH

REUSABLE = (WIDTH, HEIGHT, DPI, *style.REUSABLE)
STYLE: Option[str | None] = Option(
    "style",
    Kind.TEXT,
    None,
    "Style file",
    "A .json file of style options, as the window's Save Style writes.",
)
MAX_BYTES = 1_000_000


def save_style(settings: Settings, path: str | Path) -> None:
    """Without the wording, limits and notes, which belong to one figure."""
    with replacing(path) as stream:
        stream.write(json.dumps(settings.only(REUSABLE).given, indent=2, ensure_ascii=False).encode())


def read_style(path: str | Path) -> Settings:
    try:
        with Path(path).open("rb") as stream:
            given = json.loads(stream.read(MAX_BYTES))
    except OSError as error:
        raise BothwaysError(f"Cannot read {Path(path).name}: {error.strerror}.") from None
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise BothwaysError(f'{Path(path).name} is not a style: a JSON object such as {{"font": "times"}}.')
    return Settings.parse(STYLE_OPTIONS, given)


def with_look_of(settings: Settings, model: Settings) -> Settings:
    """These settings, with every reusable option as it is in the model."""
    return settings.updated(REUSABLE, {option.key: None for option in REUSABLE}) | model
