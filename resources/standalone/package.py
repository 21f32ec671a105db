"""Makes the one file that users download, from what build.py made."""

import argparse
import platform
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from contents import ROOT, VERSION


def windows_installer(folder: Path) -> Path:
    made = ROOT / "dist" / f"Bothways-{VERSION}-setup.exe"
    kilobytes = sum(path.stat().st_size for path in folder.rglob("*")) // 1024
    defined = {"VERSION": VERSION, "FOLDER": folder, "OUT": made, "KILOBYTES": kilobytes}
    script = Path(__file__).with_name("installer.nsi")
    subprocess.run(["makensis", "-V2", *(f"-D{k}={v}" for k, v in defined.items()), script], check=True)
    return made


def mac_image(application: Path) -> Path:
    made = ROOT / "dist" / f"Bothways-{VERSION}-macos-{platform.machine()}.dmg"
    with tempfile.TemporaryDirectory() as shown:
        shutil.copytree(application, Path(shown, application.name), symlinks=True)
        Path(shown, "Applications").symlink_to("/Applications")
        options = ["-volname", "Bothways", "-srcfolder", shown, "-format", "ULMO", "-ov"]
        subprocess.run(["hdiutil", "create", *options, made], check=True)
    return made


def linux_archive(folder: Path) -> Path:
    def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
        return entry

    made = ROOT / "dist" / f"bothways-{VERSION}-linux-{platform.machine()}.tar.xz"
    with tarfile.open(made, "w:xz", preset=9) as archive:
        archive.add(folder, "bothways", filter=without_owner)
    return made


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("built", type=Path, nargs="?", default=ROOT / "dist", help="build.py's --into.")
    built = parser.parse_args().built.resolve()
    (ROOT / "dist").mkdir(exist_ok=True)
    if (built / "Bothways.app").exists():
        made = mac_image(built / "Bothways.app")
    elif (built / "bothways" / "bothways.exe").exists():
        made = windows_installer(built / "bothways")
    else:
        made = linux_archive(built / "bothways")
    print(f"{made}: {made.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
