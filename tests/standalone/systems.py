"""Installing, starting and removing the standalone application, as a user of each system would."""

import os
import subprocess
import tarfile
import time
from pathlib import Path


def wait_for(condition, what, seconds=180):
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, f"Waited in vain for {what}"
        time.sleep(0.3)
    return found


class System:
    environment: dict[str, str]
    folder: Path

    def run(self, *words, check=True):
        done = subprocess.run(words, env=self.environment, input=b"", capture_output=True, timeout=900)
        assert not (check and done.returncode), (words, done.stdout, done.stderr)
        return done

    def start(self, *words):
        with Path("started.log").open("ab") as log:
            pipes = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            return subprocess.Popen(words, env=self.environment, **pipes)


class Windows(System):
    """The empty Wine prefix that `.ci/windows walk` makes."""

    KEYS = (
        r"HKCU\Software\Classes\.bothways",
        r"HKCU\Software\Classes\Bothways.Project",
        r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Bothways",
    )
    OWN_PATH = ";".join(rf"C:\Tools\Number {number}" for number in range(90))
    """Longer than an installer's strings."""

    def __init__(self, installer):
        self.installer, self.environment = installer, dict(os.environ)
        (user,) = Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/AppData/Local")
        self.folder = user / "Programs" / "Bothways"
        self.shortcut = user.parent / "Roaming/Microsoft/Windows/Start Menu/Programs/Bothways.lnk"
        self.added = []
        # Wine would otherwise shut down between steps, and could lose one that began just then.
        self.start("wineserver", "-p").wait()
        self.start("wine", "cmd", "/c", "exit").wait()

    def spelled(self, path):
        return "Z:" + str(path).replace("/", "\\")

    def _users_path(self):
        self.run("wine", "reg", "export", r"HKCU\Environment", "path.reg", "/y")
        lines = Path("path.reg").read_text("utf-16").splitlines()
        return next(line[8:-1] for line in lines if line.startswith('"Path"')).replace("\\\\", "\\")

    def _set_users_path(self, *entries):
        self.run("wine", "reg", "add", r"HKCU\Environment", "/v", "Path", "/d", ";".join(entries), "/f")

    def _keys_found(self):
        return [self.run("wine", "reg", "query", key, check=False).returncode == 0 for key in self.KEYS]

    def install(self):
        self._set_users_path(self.OWN_PATH, *self.added)
        self.run("wine", self.installer, "/S")
        own, _, added = self._users_path().rpartition(";")
        assert own == self.OWN_PATH and added.endswith(r"\Programs\Bothways")
        self.added = [added]
        self._set_users_path(added)  # Wine reads only the first 1,024 letters.
        assert self.shortcut.is_file() and all(self._keys_found())
        # Windows gives a console to a program whose subsystem is 3, and none to one whose subsystem is 2.
        for name, subsystem in (("bothways.exe", 3), ("bothways-window.exe", 2)):
            program = (self.folder / name).read_bytes()
            assert program[int.from_bytes(program[60:64], "little") + 92] == subsystem

    def while_running(self):
        assert self.run("wine", self.installer, "/S", check=False).returncode == 2
        assert (self.folder / "bothways-files" / "base_library.zip").is_file()

    def command(self, *words):
        return self.run("wine", "cmd", "/c", "bothways", *words).stdout.decode()

    def start_from_menu(self):
        self.start("wine", "start", "/unix", self.shortcut)

    def open(self, path):
        # Wine 8's shell ignores a user's own file types, so they are copied to the machine's for this step.
        copies = [key.replace("HKCU", "HKLM") for key in self.KEYS[:2]]
        for key, copy in zip(self.KEYS, copies, strict=False):
            self.run("wine", "reg", "copy", key, copy, "/s", "/f")
        self.start("wine", "start", "/unix", path).wait()
        for copy in copies:
            self.run("wine", "reg", "delete", copy, "/f")

    def uninstall(self):
        self._set_users_path(self.OWN_PATH, *self.added)
        self.run("wine", self.folder / "uninstall-bothways.exe", "/S")
        wait_for(lambda: not any(self._keys_found()), "the uninstaller")
        assert self._users_path() == self.OWN_PATH
        assert not self.shortcut.exists()


class Linux(System):
    """A new home folder, with a space in its name."""

    def __init__(self, archive):
        home = Path("my home").resolve()
        with tarfile.open(archive) as packed:
            packed.extractall(home / "Downloads", filter="tar")
        self.unpacked, self.folder = home / "Downloads" / "bothways", home / ".local/lib/bothways"
        self.link, self.entry = (
            home / ".local/bin/bothways",
            home / ".local/share/applications/bothways.desktop",
        )
        screen = {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY")}
        self.environment = screen | {
            "HOME": str(home),
            "PATH": f"{self.link.parent}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
        }

    def spelled(self, path):
        return str(path)

    def install(self):
        self.run(self.unpacked / "install")
        self.run("desktop-file-validate", self.entry)

    def while_running(self):
        pass

    def command(self, *words):
        return self.run("bothways", *words).stdout.decode()

    def start_from_menu(self):
        self.start("gio", "launch", self.entry)

    def open(self, path):
        self.start("gio", "open", path)

    def uninstall(self):
        self.run(self.folder / "uninstall")
        assert not self.entry.exists() and not self.link.is_symlink()
