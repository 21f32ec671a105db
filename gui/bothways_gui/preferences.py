"""What the program remembers between runs."""

import json
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

MAX_RECENT = 8


class Preferences:
    def __init__(self, folder: Path) -> None:
        self._stored = QSettings(str(folder / "preferences.ini"), QSettings.Format.IniFormat)

    def text(self, key: str, default: str = "") -> str:
        return str(self._stored.value(key, default))

    def layout(self, key: str) -> QByteArray:
        value = self._stored.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def remember(self, key: str, value: object) -> None:
        self._stored.setValue(key, value)
        self._stored.sync()

    def place(self, file_stamp: str) -> tuple[int, str] | None:
        """Where the project in this version of a file was last left."""
        found = json.loads(self.text("places", "{}")).get(file_stamp)
        return found and (found[0], found[1])

    def remember_place(self, file_stamp: str, place: tuple[int, str]) -> None:
        others = [each for each in json.loads(self.text("places", "{}")).items() if each[0] != file_stamp]
        self.remember("places", json.dumps(dict([*others[-MAX_RECENT:], (file_stamp, place)])))

    def recent(self) -> list[Path]:
        return [Path(line) for line in self.text("recent").splitlines() if Path(line).is_file()]

    def add_recent(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent()])
        self.remember("recent", "\n".join(map(str, list(paths)[:MAX_RECENT])))
