"""In place of the usual hook, which imports all of astropy, its tests included, to list its modules."""

from pathlib import Path

from contents import UNUSED_MODULES, modules_in
from PyInstaller.utils.hooks import collect_data_files, copy_metadata, get_package_paths

_unused = tuple(f"{name}." for name in UNUSED_MODULES)
hiddenimports = [
    name
    for name in modules_in(Path(get_package_paths("astropy")[1]))
    if not f"{name}.".startswith(_unused) and not {"tests", "conftest"} & set(name.split("."))
]
hiddenimports.append("numpy.lib.recfunctions")
# Its parsers' tables are read as files.
_tables = collect_data_files("astropy", include_py_files=True, includes=["**/*tab.py"])
datas = collect_data_files("astropy") + _tables + copy_metadata("astropy") + copy_metadata("numpy")
