import json
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reports():
    return Path(__file__).parents[2] / "reports"


@pytest.fixture(scope="session")
def reported(reports):
    """The committed results, by name."""
    return {entry["id"]: entry for entry in json.loads((reports / "lecture-21.json").read_bytes())["claims"]}


@pytest.fixture(scope="session")
def budget():
    """A short search for a statement that holds, since `pytest theorems` makes the full one."""
    return lambda claim: {} if claim.expected else {"cases": 100}
