"""What the program remembers between runs."""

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

    def recent(self) -> list[Path]:
        return [Path(line) for line in self.text("recent").splitlines() if Path(line).is_file()]

    def add_recent(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent()])
        self.remember("recent", "\n".join(map(str, list(paths)[:MAX_RECENT])))
