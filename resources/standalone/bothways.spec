# PyInstaller's recipe, which build.py runs. What is left out is in contents.py.
import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)
import contents

(icon,) = sys.argv[1:]
found = Analysis(
    [str(contents.ROOT / "main.py")],
    pathex=[str(contents.ROOT / folder) for folder in contents.PACKAGES],
    datas=[(str(contents.ROOT / "resources" / "bothways_resources"), "bothways_resources")],
    hiddenimports=contents.loaded_by_name(),
    excludes=contents.UNUSED_MODULES,
    hookspath=[SPECPATH],
    runtime_hooks=[str(Path(SPECPATH, "on_start.py"))],
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},
)
binaries, datas = contents.without_unused(found.binaries, found.datas)
scripts = [entry for entry in found.scripts if entry[0] not in contents.UNUSED_RUNTIME_HOOKS]
modules = PYZ(found.pure)


def program(name, console):
    return EXE(
        modules, scripts, exclude_binaries=True, name=name, console=console, upx=False,
        icon=None if sys.platform == "linux" else icon, contents_directory="bothways-files",
    )


# On Windows a program either always has a console or never has one, so there are two.
programs = [program("bothways", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("bothways-window", console=False))
folder = COLLECT(*programs, binaries, datas, name="bothways", upx=False)
Path(workpath, "sources.txt").write_text(
    "\n".join(source for _, source, kind in (*found.pure, *binaries) if source and kind != "SYMLINK"), "utf-8"
)

if sys.platform == "darwin":
    BUNDLE(
        folder, name="Bothways.app", icon=icon, version=contents.VERSION,
        bundle_identifier=contents.MAC_IDENTIFIER, info_plist=contents.MAC_PROPERTIES,
    )
