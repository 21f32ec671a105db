"""Runs in the standalone application before main.py."""

import os
import sys


def _set_on_path(wanted: bool) -> None:
    """For the Windows installer, whose own strings are too short to hold a long PATH without cutting it."""
    import winreg

    folder = os.path.dirname(sys.executable)  # noqa: PTH120
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            path, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            path, kind = "", winreg.REG_EXPAND_SZ
        others = [each for each in path.split(";") if each.lower() != folder.lower()] if path else []
        winreg.SetValueEx(key, "Path", 0, kind, ";".join([*others, folder] if wanted else others))


if sys.platform == "win32" and sys.argv[1:] in (["--add-to-path"], ["--remove-from-path"]):
    _set_on_path(sys.argv[1] == "--add-to-path")
    sys.exit()

# Another program's plugins, which this variable may name, would not suit our Qt.
os.environ["QT_PLUGIN_PATH"] = f"{sys._MEIPASS}/PySide6/{'' if sys.platform == 'win32' else 'Qt/'}plugins"
