"""What goes into the standalone application, and what is left out."""

import re
import runpy
import sys
from pathlib import Path, PurePath

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = {"core": "bothways", "gui": "bothways_gui", "resources": "bothways_resources"}
VERSION = runpy.run_path(str(ROOT / "core" / "bothways" / "version.py"))["__version__"]

Entry = tuple[str, str, str]
"""PyInstaller's: the place in the bundle, the source, and the kind."""

_UNUSED_PARTS = {
    "": "IPython hypothesis mypy openpyxl pandas pygments pytest _pytest setuptools pkg_resources tkinter "
    "readline curses xdist execnet",
    "astropy.": "convolution cosmology modeling samp stats timeseries uncertainty visualization wcs",
    "scipy.": "cluster datasets differentiate integrate interpolate io ndimage odr signal stats "
    "special.cython_special",
    "PIL.": "_avif _webp _imagingcms _imagingft _imagingtk ImageQt",
    "PySide6.": "QtDBus QtNetwork QtUiTools",
}
UNUSED_MODULES = [package + name for package, names in _UNUSED_PARTS.items() for name in names.split()]

# The first would make matplotlib list the fonts again at every start, and the second would load Qt for every
# command. A Mac's bundle is laid out in a way that needs the second.
UNUSED_RUNTIME_HOOKS = ["pyi_rth_mplconfig", *(["pyi_rth_pyside6"] if sys.platform != "darwin" else [])]

_UNUSED_FILES = re.compile(
    r"""
    PySide6/(Qt/)?translations/ | opengl32sw\.dll
    | /plugins/(egldeviceintegrations|generic|networkinformation|tls|wayland-graphics-integration-client)/
    | /plugins/imageformats/(?!(lib)?qsvg)
    | /plugins/.*q(direct2d|eglfs|gtk3|linuxfb|minimal|tvirtualkeyboard|vkkhrdisplay|vnc)
    | /tests/ | __pycache__ | \.(pyi|pxd|pyx|c|h|lib)$ | /mpl-data/(sample_data|images|plot_directive)/
    | ^astropy/(convolution|cosmology|extern/jquery|modeling|samp|stats|timeseries|visualization|wcs)/
    | ^astropy_iers_data/data/(finals|eopc)  # The Earth's rotation, day by day.
    | ^(ucrtbase|api-ms-win-)  # These are part of Windows 10.
    """,
    re.VERBOSE,
)
# Every Linux desktop has these, and its drivers, fonts and settings need its own.
_DESKTOP_LIBRARIES = re.compile(
    r"lib(stdc\+\+|gcc_s|g(lib|io|object|module|thread)-2\.0|dbus-1|fontconfig|freetype|X11(-xcb)?"
    r"|systemd|cap|gcrypt|gpg-error|lz4|pcre2-8|png16|brotli\w+)\.so"
)
_LIBRARY = re.compile(r"\.(dll|so(\.\d+)*)$", re.IGNORECASE)

MAC_IDENTIFIER = "bothways.app"
MAC_PROPERTIES = {
    "LSMinimumSystemVersion": "13.0",
    "NSHighResolutionCapable": True,
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": "bothways.project",
            "UTTypeDescription": "Bothways project",
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {"public.filename-extension": ["bothways"]},
        }
    ],
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": name,
            "CFBundleTypeRole": role,
            "LSHandlerRank": rank,
            "LSItemContentTypes": [kind],
        }
        for name, role, rank, kind in (
            ("Bothways project", "Editor", "Owner", "bothways.project"),
            ("Data file", "Viewer", "None", "public.data"),
        )
    ],
}


def loaded_by_name() -> list[str]:
    """All of our own modules, since formats and presentations are imported by their names."""
    return [name for folder, package in PACKAGES.items() for name in modules_in(ROOT / folder / package)]


def modules_in(package: Path) -> list[str]:
    paths = (path.relative_to(package.parent).with_suffix("") for path in sorted(package.rglob("*.py")))
    return [".".join(path.parts).removesuffix(".__init__") for path in paths]


def without_unused(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    def wanted(entry: Entry) -> bool:
        place = PurePath(entry[0])
        return not (_UNUSED_FILES.search(place.as_posix()) or _DESKTOP_LIBRARIES.match(place.name))

    binaries, datas = list(filter(wanted, binaries)), list(filter(wanted, datas))
    # A Mac's libraries are frameworks, which are left whole.
    unused = set() if sys.platform == "darwin" else _unused_libraries(binaries)
    return (
        [entry for entry in binaries if _name(entry[0]) not in unused],
        [entry for entry in datas if _name(entry[0]) not in unused],
    )


def _unused_libraries(binaries: list[Entry]) -> set[str]:
    """Those that only something left out had needed."""
    from PyInstaller.depend.bindepend import get_imports

    unused, needed = {}, []
    for place, source, kind in binaries:
        if kind == "BINARY" and _LIBRARY.search(place) and not re.search("plugins|python3", place):
            unused[_name(place)] = source
        elif kind != "SYMLINK":
            needed.append(source)
    while needed:
        imported = {_name(name) for name, _ in get_imports(needed.pop())}
        needed += [unused.pop(name) for name in imported & unused.keys()]
    return set(unused)


def _name(place: str) -> str:
    return PurePath(place).name.lower()
