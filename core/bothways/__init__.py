"""Straight lines for data with error in both x and y.

>>> import bothways
>>> bothways.fit([1, 2, 3, 4, 5], [20, 10, 40, 30, 50], method="geometric-mean").slope
10.0
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from bothways.errors import AmbiguousFileError, BothwaysError
from bothways.version import __version__

if TYPE_CHECKING:
    from bothways.api.answer import Answer
    from bothways.api.deriving import apply, pair, stack, transpose
    from bothways.api.functions import agree, calibrate, fit, generate, loop, optimise, read, run, simulate
    from bothways.data.dataset import Dataset
    from bothways.inference.fit import Fit
    from bothways.installation.checking import check

__all__ = [
    "AmbiguousFileError",
    "Answer",
    "BothwaysError",
    "Dataset",
    "Fit",
    "__version__",
    "agree",
    "apply",
    "calibrate",
    "check",
    "fit",
    "generate",
    "loop",
    "optimise",
    "pair",
    "read",
    "run",
    "simulate",
    "stack",
    "transpose",
]


_HOMES = {"Answer": "api.answer", "Dataset": "data.dataset", "Fit": "inference.fit"}
_HOMES |= dict.fromkeys(("apply", "pair", "stack", "transpose"), "api.deriving")
_HOMES["check"] = "installation.checking"


def __getattr__(name: str) -> Any:
    """Everything loads on first use, so that importing any one module stays quick."""
    if name in _HOMES:
        return getattr(import_module(f"bothways.{_HOMES[name]}"), name)
    # `from bothways import points` asks here before it looks for a module.
    if name.startswith("_") or find_spec(f"bothways.{name}"):
        raise AttributeError(f"module 'bothways' has no attribute {name!r}")
    from bothways.analyses.registry import KINDS
    from bothways.api.functions import function_for

    if name not in (*__all__, *KINDS):
        raise AttributeError(f"module 'bothways' has no attribute {name!r}")
    return globals().setdefault(name, function_for(name))


def __dir__() -> list[str]:
    return __all__
