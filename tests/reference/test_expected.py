"""Every case of the shared reference values, through Python and through the command line."""

import json

import pytest

import bothways
from bothways.cli.commands import main
from tests.conftest import SHARED
from tests.support import assert_matches

AGREEMENT = {"bland-altman", "decision-level-bias", "cusum"}
TESTS = {"slope-test", "common-slope", "common-elevation"}


def cases():
    found = []
    for path in sorted((SHARED / "reference" / "expected").glob("*.json")):
        content = json.loads(path.read_text())
        for index, case in enumerate(content["cases"]):
            found.append(pytest.param(content, case, id=f"{path.stem}-{index}-{case['method']}"))
    return found or [pytest.param(None, None, id="absent")]


def through_python(command, path, options, capsys):
    return getattr(bothways, command)(data=path, **options).as_json()


def through_command_line(command, path, options, capsys):
    words = [command, str(path), "--json"]
    for key, value in options.items():
        words.append("--" + key.replace("_", "-"))
        if value is not True:
            words.append(",".join(map(str, value)) if isinstance(value, list) else str(value))
    assert main(words) == 0
    return json.loads(capsys.readouterr().out)


def answer_to(method, output, expected):
    fit = output["fits"][0]
    if method in ("bland-altman", "cusum"):
        return output[method.replace("-", "_")]
    if method == "decision-level-bias":
        return {"n": fit["n"]} | {
            key: [each[key] for each in output["levels"]] for key in ("bias", "bias_se", "bias_ci")
        }
    if method == "slope-test":
        return {"n": fit["n"]} | fit["slope_test"]
    if method in TESTS:
        return output["comparisons"][0][method.replace("-", "_")]
    return {"groups": {each["group"]: each for each in output["fits"]}} if "groups" in expected else fit


@pytest.mark.parametrize("interface", [through_python, through_command_line])
@pytest.mark.parametrize(("content", "case"), cases())
def test_case(shared, capsys, interface, content, case):
    method, options = case["method"], {"x": content["x"], "y": content["y"], **case["options"]}
    options["method"] = options.pop("fit", "passing-bablok") if method in AGREEMENT | TESTS else method
    if method in ("common-slope", "common-elevation"):
        options["interval"] = "analytic"
    if options["method"] == "weighted-deming":
        options["linnet"] = True
    output = interface(
        "agree" if method in AGREEMENT else "fit",
        shared / "reference" / "data" / content["data"],
        options,
        capsys,
    )
    assert_matches(answer_to(method, output, case["expected"]), case["expected"], case["rtol"])


def test_all_the_cases_are_there(shared):
    assert len(cases()) == 351
