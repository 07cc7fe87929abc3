"""What an audit keeps in a course's folder, which may come from anyone."""

import json
from pathlib import Path

import pytest

from lemmacheck import notes
from lemmacheck.cli.audit_notes import audit_notes
from lemmacheck.cli.options import Options, Refusal, Status

FALSE = r"$$(x - y)^2 = x^2 + 2xy + y^2$$"
OPTIONS = Options(json=True, jobs=1)


@pytest.fixture
def course(write, monkeypatch):
    folder = write(FALSE, "course/a.md").parent
    monkeypatch.chdir(folder)
    return [folder]


@pytest.mark.parametrize("name", [".lemmacheck/notes.json", ".lemmacheck/.gitignore"])
def test_nothing_is_written_through_a_link(course, write, name):
    outside = write("precious", "outside")
    Path(".lemmacheck").mkdir()
    Path(name).symlink_to(outside)
    assert audit_notes(course, OPTIONS) == Status.FAILED
    assert outside.read_text() == "precious"


def test_accepted_findings_are_not_read_from_outside(course, write):
    Path("lemmacheck-accepted.json").symlink_to(write('{"format": 1, "findings": []}', "outside.json"))
    with pytest.raises(Refusal, match="lies outside"):
        audit_notes(course, OPTIONS)


def test_damaged_answers_are_worked_out_again(course):
    audit_notes(course, OPTIONS)
    kept = Path(".lemmacheck/notes.json")
    assert '"refuted"' in kept.read_text()
    kept.write_text(kept.read_text().replace('"refuted"', '"proved"'))
    assert audit_notes(course, OPTIONS) == Status.FAILED


def test_an_interrupted_run_leaves_the_accepted_findings(course, monkeypatch):
    def interrupted(*_, **__):
        yield from ()
        raise KeyboardInterrupt

    audit_notes(course, OPTIONS, accept=True)
    monkeypatch.setattr(notes, "judge_all", interrupted)
    assert audit_notes(course, OPTIONS, accept=True) == Status.INTERRUPTED
    assert len(json.loads(Path("lemmacheck-accepted.json").read_text())["findings"]) == 1
