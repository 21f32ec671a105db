"""What a check of an installation found."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from bothways.installation.cases import Case


@dataclass(frozen=True)
class Value:
    quantity: str
    expected: float
    found: float | None
    passed: bool


@dataclass(frozen=True)
class CaseResult:
    case: Case
    values: list[Value]
    error: str = ""

    @property
    def passed(self) -> bool:
        return all(value.passed for value in self.values)


@dataclass(frozen=True, repr=False)
class Check:
    time: datetime
    installation: dict[str, str]
    """The computer, and the version of each part."""
    results: list[CaseResult]

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)

    @property
    def verdict(self) -> str:
        failed = [f"{each.case.method} ({each.case.data.name})" for each in self.results if not each.passed]
        if failed:
            return f"Failed: {len(failed)} of {len(self.results)} cases differ: {', '.join(failed)}."
        return f"Passed: all {len(self.results)} cases give the expected values."

    def __repr__(self) -> str:
        return self.verdict

    def as_json(self) -> dict[str, Any]:
        cases = [
            {
                "data": result.case.data.name,
                "method": result.case.method,
                "options": dict(result.case.options),
                "source": result.case.source,
                "tolerance": result.case.tolerance,
                "passed": result.passed,
                "error": result.error or None,
                "values": [asdict(value) for value in result.values],
            }
            for result in self.results
        ]
        time = self.time.isoformat(timespec="seconds")
        return {"passed": self.passed, "time": time, "installation": self.installation, "cases": cases}
