"""Saying what to do when no window can open. Left alone, Qt would abort."""

import ctypes
import os
import sys
from pathlib import Path

DISPLAY_VARIABLES = ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY")
NO_DISPLAY = (
    "There is no display to open a window on. Start it on a desktop, or over `ssh -X`. "
    "The subcommands need no display: see `bothways --help`."
)
LINUX_LIBRARIES = (
    "Install Qt's system libraries.\n"
    "  Debian or Ubuntu: sudo apt install libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 "
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0\n"
    "  Fedora: sudo dnf install libglvnd-egl libglvnd-glx libxkbcommon-x11 xcb-util-cursor xcb-util-wm "
    "xcb-util-keysyms"
)
ADVICE = {
    "win32": "Bothways needs Windows 10 (version 1809) or newer. If this is one, install Bothways again.",
    "darwin": "Bothways needs macOS 13 or newer. If this is one, install Bothways again.",
}


def complain(problem: str) -> None:
    """In a box, if Windows started the program with no console to print on."""
    if sys.platform == "win32" and sys.stderr is None:
        ctypes.windll.user32.MessageBoxW(None, problem, "Bothways", 0x10)
    else:
        print(f"bothways: {problem}", file=sys.stderr, flush=True)


def _cannot_load(reason: object) -> str:
    return f"Qt cannot load: {reason}. {ADVICE.get(sys.platform, LINUX_LIBRARIES)}"


def missing_for_a_window(files: list[str]) -> str:
    for name in files:
        if not Path(name).exists():
            return f"There is no file or command called “{name}”. See `bothways --help`."
    if sys.platform == "linux" and not any(map(os.environ.get, DISPLAY_VARIABLES)):
        return NO_DISPLAY
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        return _cannot_load(error)
    return ""


def why_qt_cannot_start(plugins: str) -> str:
    """Qt's own message blames one library whichever is missing, so the loader is asked."""
    if sys.platform in ADVICE:
        return _cannot_load("its plugin for this system does not start")
    plugin = Path(plugins, "platforms", "libqxcb.so")
    try:
        if plugin.exists():
            ctypes.CDLL(str(plugin))
    except OSError as error:
        return _cannot_load(error)
    tried = ", ".join(f"{name}={os.environ[name]}" for name in DISPLAY_VARIABLES if os.environ.get(name))
    return f"Cannot reach the display ({tried}). {NO_DISPLAY}"
