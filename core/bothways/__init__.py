"""Straight lines for data with error in both x and y.

>>> import bothways
>>> bothways.fit([1, 2, 3, 4, 5], [20, 10, 40, 30, 50], method="geometric-mean").slope
10.0
"""

from typing import TYPE_CHECKING, Any

from bothways.errors import BothwaysError
from bothways.version import __version__

if TYPE_CHECKING:
    from bothways.api.functions import agree, fit, generate, loop, optimise, read, run, simulate

__all__ = [
    "BothwaysError",
    "__version__",
    "agree",
    "fit",
    "generate",
    "loop",
    "optimise",
    "read",
    "run",
    "simulate",
]


def __getattr__(name: str) -> Any:
    """The functions load on first use, so that importing any one module stays quick."""
    if name not in __all__:
        raise AttributeError(f"module 'bothways' has no attribute {name!r}")
    from bothways.api import functions

    return globals().setdefault(name, getattr(functions, name))


def __dir__() -> list[str]:
    return __all__
