"""The peers' recorded answers, and how far Bothways is from them."""

import json
from pathlib import Path

import bothways

HERE = Path(__file__).parent
FILES = [json.loads(path.read_text()) for path in sorted(HERE.glob("answers*.json"))]
CASES = [case for content in FILES for case in content["cases"]]
VERSIONS = {name: version for content in FILES for name, version in content["versions"].items()}


def gaps(found, expected):
    """The relative difference in each number."""
    if isinstance(expected, dict):
        return [gap for key, value in expected.items() for gap in gaps(found[key], value)]
    if isinstance(expected, list):
        return [gap for pair in zip(found, expected, strict=True) for gap in gaps(*pair)]
    return [abs(found - expected) / (abs(expected) or 1)]


def textbook(method):
    """The options that give what the peers compute, where our default follows the data."""
    if method == "weighted-deming":
        return {"linnet": True}
    return {"interval": "jackknife" if method == "deming" else "analytic"}


def our_answer(case):
    analysis = getattr(bothways, case["command"])
    options = textbook(case["options"]["method"]) | case["options"]
    found = analysis("x", "y", data=HERE / "data" / f"{case['data']}.csv", **options).as_json()
    return found["fits"][0] | found
