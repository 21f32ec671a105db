import pytest

from tests.peers.answers import CASES, our_answer
from tests.support import assert_matches

# These peers stop their searches early: odrpack differentiates numerically, and the other two stop at 1e-4.
TOLERANCES = {"odrpack": 1e-6, "deming": 1e-4, "smatr, groups": 1e-4}


@pytest.mark.parametrize(
    "case", CASES, ids=lambda case: f"{case['peer']}-{case['data']}-{case['options']['method']}"
)
def test_bothways_gives_the_peers_answer(case):
    assert_matches(our_answer(case), case["expected"], TOLERANCES.get(case["peer"], 1e-9))
