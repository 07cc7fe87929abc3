"""Every example in the README and the manual runs, and prints what it shows."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lemmacheck import check

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    fence = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    found = {
        f"{page.stem}-{k}": text for page in PAGES for k, text in enumerate(fence.findall(page.read_text("utf-8")))
    }
    return pytest.mark.parametrize("block", found.values(), ids=found)


@blocks("claim")
def test_a_claim_comes_out_as_expected(block):
    assert check(block).as_expected


@blocks("console")
def test_a_transcript_is_real(block, tmp_path):
    """Each line shown appears in the output, in order; `...` stands for any text."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        arguments = [sys.executable, "-m", *shlex.split(command)]
        ran = subprocess.run(arguments, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
        printed = iter((ran.stdout + ran.stderr).splitlines())
        for line in filter(str.strip, shown.splitlines()):
            pattern = ".*".join(map(re.escape, line.strip().split("...")))
            if re.fullmatch(r".*\[[-\d ]+\]", line):  # which witness is found may turn on the processor's rounding
                pattern = re.escape(line.strip().rpartition("[")[0]) + r"\[[-\d/ ]+\]"
            assert pattern == ".*" or any(re.fullmatch(pattern, other.strip()) for other in printed), (line, ran)


@blocks("python")
def test_python_runs(block, tmp_path):
    (script := tmp_path / ("session.txt" if ">>> " in block else "test_example.py")).write_text(block, "utf-8")
    runner = ["-m", "pytest", "-q"] if "def test_" in block else ["-m", "doctest"] if ">>> " in block else []
    ran = subprocess.run([sys.executable, *runner, script], cwd=tmp_path, capture_output=True, check=False)
    assert ran.returncode == 0, ran


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([\w./-]+)(?:#[\w-]*)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
