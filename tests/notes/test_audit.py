"""The command, from files to exit status."""

import json
import sys
from pathlib import Path

import pytest

from lemmacheck import notes
from lemmacheck.checking import Settings
from lemmacheck.cli.audit_notes import audit_notes
from lemmacheck.cli.options import Options, Refusal, Status

COURSE = Path(__file__).parents[2] / "examples/course"
TRUE, FALSE = r"$$(a + b)^2 = a^2 + 2ab + b^2$$", r"$$(x - y)^2 = x^2 + 2xy + y^2$$"
OPTIONS = Options(json=True, store=False, jobs=1)


def test_the_example_course_has_three_slips():
    results = notes.audit([COURSE], Settings(prove=False), jobs=1)
    errors = [result for result in results if result.verdict.is_error]
    assert [result.claim.name for result in errors] == [
        "least-squares.tex:16",
        "matrices.tex:13#2",
        "variance.md:19",
    ]
    assert all(result.witness for result in errors)
    assert {result.verdict for result in results} == {"survived", "refuted", "definition"}


def test_a_second_run_judges_only_what_changed(write, tmp_path, monkeypatch):
    settings = Settings(store=tmp_path / "store", prove=False)
    first = notes.audit([write(f"{TRUE}\n", "a.md")], settings, jobs=1)
    module, asked = sys.modules["lemmacheck.notes.audit"], []
    run_all = module.run_all
    monkeypatch.setattr(module, "run_all", lambda f, tasks, **k: run_all(f, asked.extend(tasks) or tasks, **k))
    second = notes.audit([write(f"A new first line.\n\n{TRUE}\n\n{FALSE}\n", "a.md")], settings, jobs=1)
    assert len(asked) == 1
    assert [(result.claim.line, result.verdict) for result in second] == [(3, "survived"), (5, "refuted")]
    assert (second[0].cases, second[0].claim.text) == (first[0].cases, first[0].claim.text)
    third = notes.audit([tmp_path / "a.md"], settings, jobs=1)
    assert third[1].witness.values == second[1].witness.values


def test_only_new_findings_fail_once_the_others_are_accepted(write):
    path = write(FALSE, "a.md")
    assert audit_notes([path], OPTIONS) == Status.FAILED
    assert audit_notes([path], OPTIONS, accept=True) == Status.AS_EXPECTED
    assert audit_notes([write(f"Moved down.\n\n{FALSE}", "a.md")], OPTIONS) == Status.AS_EXPECTED
    assert audit_notes([write(f"{FALSE}\n\n{TRUE.replace('2ab', 'ab')}", "a.md")], OPTIONS) == Status.FAILED


def test_an_annotation_is_one_line_and_leaves_the_json_alone(write, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    audit_notes([write(f"\n{FALSE}", "a,b.md")], OPTIONS)
    out, err = capsys.readouterr()
    [annotation] = err.splitlines()
    assert annotation.startswith("::error file=a%2Cb.md,line=2,")
    assert json.loads(out)["claims"][0]["verdict"] == "refuted"


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Refusal, match=r"absent\.tex"):
        audit_notes([tmp_path / "absent.tex"], OPTIONS)
