"""Lets results cross processes. Methods and options are compared by identity, so they travel by name."""

import copyreg
from typing import Any

from bothways.analyses.agree.lines import WITH_EQUAL_ERRORS
from bothways.analyses.registry import KINDS
from bothways.fitting.method import Method
from bothways.inference.adapting import adapted
from bothways.inference.fit import Fit
from bothways.methods.registry import METHODS
from bothways.options import Option


def _method(key: str, with_equal_errors: bool) -> Method:
    return WITH_EQUAL_ERRORS[METHODS[key]] if with_equal_errors else METHODS[key]


def _option(key: str) -> Option[Any]:
    return next(option for kind in KINDS.values() for option in kind.options if option.key == key)


def _fit(state: dict[str, Any]) -> Fit:
    fit = object.__new__(Fit)
    problem = state["problem"]
    vars(fit).update(state, definition=adapted(state["definition"].under(problem.settings), problem.points))
    return fit


def register_picklers() -> None:
    copyreg.pickle(Method, lambda method: (_method, (method.id, method in WITH_EQUAL_ERRORS.values())))
    copyreg.pickle(Option, lambda option: (_option, (option.key,)))
    copyreg.pickle(Fit, lambda fit: (_fit, (vars(fit),)))
