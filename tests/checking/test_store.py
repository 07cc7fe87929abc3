"""Saved witnesses are replayed, and never trusted."""

import json

import pytest

from lemmacheck.checking import Claim

FALSE = Claim.from_text("x: vector(n); x[0] != 123.5")


def saved_files(store):
    return [path for path in (store / "witnesses").rglob("*") if path.is_file() and b"witness" in path.read_bytes()]


def test_a_saved_witness_refutes_with_no_search(tmp_path):
    assert FALSE.check(cases=1).verdict != "refuted"
    first = FALSE.check(store=tmp_path)
    assert FALSE.check(cases=1, store=tmp_path).witness.values == first.witness.values


def test_format_1_still_opens(tmp_path):
    FALSE.check(store=tmp_path)
    witness = {"n": 2, "x": ["247/2", "-7"]}
    saved_files(tmp_path)[0].write_text(json.dumps({"format": 1, "witness": witness, "choice": 0}))
    assert FALSE.check(cases=1, store=tmp_path).witness.values == witness


@pytest.mark.parametrize(
    "content",
    [
        b"\xff\x00 witness",
        b'{"format": 1, "witness": {"n": 8, "x": ["1", "0"]}, "choice": 0}',
        b'{"format": 1, "witness": {"n": 2, "x": ["1", "0"]}, "choice": 0}',
        b'{"format": 1, "witness": {"n": 1, "x": ["1/0"]}, "choice": 0}',
        b'{"format": 1, "witness": {"n": 1, "x": ["1e999999999"]}, "choice": 0}',
        b'{"format": 1, "witness": {"n": 1000000000, "x": []}, "choice": 0}',
        b'{"format": 1, "witness": [], "choice": null}',
    ],
)
def test_a_damaged_witness_is_passed_over(tmp_path, content):
    FALSE.check(store=tmp_path)
    saved_files(tmp_path)[0].write_bytes(content)
    assert FALSE.check(cases=1, store=tmp_path).verdict != "refuted"


def test_a_store_that_cannot_be_written_costs_only_the_replay(tmp_path):
    (tmp_path / "file").write_text("")
    assert FALSE.check(store=tmp_path / "file").verdict == "refuted"
