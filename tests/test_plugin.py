import subprocess
import sys
from xml.etree import ElementTree

import pytest

FILES = {
    "holds.claim": "x: real()\nsin(x) <= abs(x)",
    "fails.claim": "x: real(2, 9)\nx < 9",
    "erratum.claim": 'expected("refuted")\nx: real()\nx < 1',
    "mended.claim": 'expected("refuted")\nx: real()\nx < x + 1',
    "vacuous.claim": "x: real()\nassume(exp(x) < sin(x) - 2)\ncos(x) > 0",
    "script.py": "import lemmacheck\nraise SystemExit('an unrelated file was run')",
    "lemmas.py": """
from lemmacheck import claim
from lemmacheck.math import real

@claim(x=real())
def square(x):
    return x**2 >= 0

def test_not_in_a_test_module():
    assert False
""",
    "test_mixed.py": """
from lemmacheck import claim
from lemmacheck.math import real
from lemmas import square

@claim(x=real())
def cube(x):
    return x**3 >= 0

@claim(x=real())
def _draft(x):
    return x < 0

def test_plain():
    assert square.name == "square"
""",
}
PASSES = {
    "holds": True,
    "fails": False,
    "erratum": True,
    "mended": False,
    "vacuous": False,
    "square": True,
    "cube": False,
    "test_plain": True,
}


def run_pytest(folder, files, *options):
    for name, text in files.items():
        (folder / name).write_text(text)
    command = [sys.executable, "-m", "pytest", "-q", "--assert=plain", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("options", [[], ["-n", "2"]], ids=["alone", "xdist"])
def test_claims_are_tests(tmp_path, options):
    done = run_pytest(
        tmp_path, FILES, "--junitxml=out.xml", "--lemmacheck-seed=7", "--lemmacheck-cases=500", *options
    )
    cases = ElementTree.parse(tmp_path / "out.xml").findall(".//testcase")
    failures = {case.get("name"): case.findtext("failure") for case in cases}
    assert done.returncode == 1
    assert len(cases) == len(PASSES)
    assert {name: failure is None for name, failure in failures.items()} == PASSES
    for part in ("x < 9", "x = 9", "--seed 7 --cases 500"):
        assert part in failures["fails"]
    assert "inconclusive" in failures["vacuous"]


@pytest.mark.parametrize(
    ("options", "selected"),
    [
        (["-k", "square or holds"], ["holds.claim::holds", "lemmas.py::square"]),
        (["-m", "not claim"], ["test_mixed.py::test_plain"]),
        (["lemmas.py", "-m", "claim"], ["lemmas.py::square"]),
    ],
)
def test_selection(tmp_path, options, selected):
    done = run_pytest(tmp_path, FILES, "--collect-only", *options)
    assert [line for line in done.stdout.splitlines() if "::" in line] == selected


def test_a_claim_that_is_cut_short_leaves_no_result_for_the_next(tmp_path):
    cut_short = """
from lemmacheck.checking.workers import Worker

def begin_and_give_up(self, task, begin=Worker.begin):
    Worker.begin = begin
    begin(self, task)
    raise TimeoutError

Worker.begin = begin_and_give_up
"""
    files = {"conftest.py": cut_short, "a.claim": FILES["holds.claim"], "b.claim": FILES["fails.claim"]}
    output = run_pytest(tmp_path, files).stdout
    assert "FAILED a.claim::a - TimeoutError" in output
    assert "FAILED b.claim::b - Failed: the claim is refuted" in output


def test_an_unreadable_file_is_an_error_of_collection(tmp_path):
    done = run_pytest(tmp_path, {"lemmas.py": FILES["lemmas.py"] + "1 / 0"})
    assert done.returncode == pytest.ExitCode.INTERRUPTED
    assert "lemmas.py:11: ZeroDivisionError" in done.stdout


def test_a_bad_budget_is_an_error_of_usage(tmp_path):
    done = run_pytest(tmp_path, {}, "--lemmacheck-cases=0")
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "cases must be a positive number" in done.stderr


def test_an_unrelated_project_loads_no_machinery(tmp_path):
    test = "import sys\ndef test_light():\n    assert not {'numpy', 'lemmacheck.language'} & set(sys.modules)"
    assert (
        "1 passed" in run_pytest(tmp_path, {"test_other.py": test, "other.py": ""}, "-p", "no:cacheprovider").stdout
    )


def test_a_failure_shows_a_repair(tmp_path):
    (tmp_path / "square.claim").write_text("x, y: real(); (x - y)**2 == x**2 + 2*x*y + y**2")
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert "+ (x - y)**2 == x**2 - 2*x*y + y**2" in done.stdout
