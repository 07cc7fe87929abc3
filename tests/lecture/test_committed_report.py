"""The copy in reports/ says what the engine says today."""

import re

import pytest

from lemmacheck_theorems.lecture_21 import CLAIMS

STALE = "reports/ is stale: run `make reports`"


def test_it_has_the_lectures_statements(reported):
    assert [(e["id"], e["text"]) for e in reported.values()] == [(c.name, c.text) for c in CLAIMS], STALE


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.name)
def test_a_verdict_is_current(claim, reported, budget):
    result = claim.check(**budget(claim))
    assert result.as_expected, result
    assert result.verdict == reported[claim.name]["verdict"], STALE


def test_its_three_forms_agree(reports, reported):
    page, markdown = ((reports / f"lecture-21.{suffix}").read_text("utf-8") for suffix in ("html", "md"))
    verdicts = [entry["verdict"] for entry in reported.values()]
    assert re.findall(r'class="statement[^>]*>\s*(?:<summary>)?<span class="badge ([\w-]+)', page) == verdicts
    assert re.findall(r"^\|.*? \| ([\w-]+)(?:, as expected)? \| `", markdown, re.MULTILINE) == verdicts


def test_it_names_no_machine_and_no_time(reports, reported):
    assert all(entry["file"].startswith("theorems/") and "seconds" not in entry for entry in reported.values())
    assert not any(str(reports.parent) in file.read_text("utf-8") for file in reports.glob("lecture-21.*"))
