"""What only a real process shows: imports, signals and streams."""

import json
import os
import pty
import signal
import subprocess
import sys
from functools import partial
from importlib.metadata import version

import pytest

COMMAND = [sys.executable, "-m", "lemmacheck"]
ENDLESS = "A, B: symmetric(n); sin(eigvals(A + B)[0]) <= 1 + cos(trace(A) * det(B))**2 * abs(sin(norm(A)))"


def run(*arguments, **keywords):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, timeout=120, **keywords)


def test_version():
    assert run("--version").stdout.strip() == version("lemmacheck")


@pytest.mark.parametrize("command", [[], ["check"], ["sharpen"]])
def test_help_imports_no_machinery(command):
    done = run(*command, "--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Usage" in done.stdout
    assert "cyclopts" in imported
    assert not imported & {"numpy", "sympy", "hypothesis", "lemmacheck.language"}


def test_a_terminal_without_unicode(tmp_path):
    done = run(
        "check", "θ: real(); θ < θ", "--no-repairs", cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert (done.returncode, done.stderr) == (1, "")
    assert "refuted" in done.stdout


def test_without_a_store_the_current_folder_stays_clean(tmp_path):
    (here := tmp_path / "here").mkdir()
    done = run("check", ENDLESS, "--no-store", cwd=here, env=os.environ | {"XDG_CACHE_HOME": str(tmp_path)})
    assert done.returncode == 0
    assert not list(here.iterdir())


def test_a_reader_that_leaves_early_costs_no_report(tmp_path):
    command = [*COMMAND, "check", "1 < 2", "--html", "a.html", "--markdown", "a.md"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert {"a.html", "a.md"} <= {path.name for path in tmp_path.iterdir()}


def test_ctrl_c_keeps_what_is_finished(tmp_path):
    screen, terminal = pty.openpty()
    options = ["--seconds", "100", "--jobs", "2", "--json", "--no-repairs"]
    with subprocess.Popen(
        [*COMMAND, "check", "x: real(); x < 1", ENDLESS, *options],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=terminal,
        process_group=0,
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),  # a job in the background ignores it
    ) as process:
        os.close(terminal)
        shown = b""
        while b"1 of 2" not in shown:
            shown += os.read(screen, 1000)
        os.killpg(process.pid, signal.SIGINT)
        finished, interrupted = json.load(process.stdout)["claims"]
    os.close(screen)
    assert process.returncode == 130
    assert (finished["verdict"], interrupted["verdict"]) == ("refuted", "inconclusive")
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)  # no worker is left
