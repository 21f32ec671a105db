import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# As in the program itself. With every core running tests, BLAS threads would only wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_collection_modifyitems(items):
    """The long random tests go first and in the middle, where two workers each begin their share."""
    for index, item in enumerate([item for item in items if item.name.startswith("test_random_use")]):
        items.remove(item)
        items.insert(index * (len(items) // 2 + 1), item)


@pytest.fixture(scope="session")
def shared():
    """The reference material beside the checkout. CI must have it; elsewhere its tests skip."""
    if not (SHARED / "reference").is_dir():
        if os.environ.get("CI"):
            pytest.fail("../shared is missing")
        pytest.skip("../shared is absent")
    return SHARED
