"""The commands, called in this process."""

import io
import json
import os
import socket
from pathlib import Path

import pytest

from lemmacheck.checking import cluster
from lemmacheck.cli import main

TRUE = "x: real(); sin(x) <= abs(x)"
FALSE = "A, B: psd(n); assume(A << B); A @ A << B @ B"
ILL_FORMED = "x: vector(n); x @ x.T >> 0"
VACUOUS = "x: real(); assume(exp(x) < sin(x) - 2); cos(x) > 0"
QUICK = ("--cases", "2000", "--no-repairs")


@pytest.fixture
def lemmacheck(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", dict(os.environ))  # `main` sets some variables

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main(list(arguments))
        return stopped.value.code or 0, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("claims", "status"),
    [
        ([TRUE], 0),
        ([FALSE], 1),
        ([ILL_FORMED], 1),
        ([VACUOUS], 3),
        ([VACUOUS, FALSE], 1),
        ([f'expected("refuted"); {FALSE}'], 0),
        ([f'expected("refuted"); {TRUE}'], 1),
        ([f'expected("refuted"); {VACUOUS}'], 3),
        ([f'expected("inconclusive"); {VACUOUS}'], 0),
    ],
)
def test_exit_status(lemmacheck, claims, status):
    assert lemmacheck("check", *claims, *QUICK)[0] == status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["chek"], "check"),
        (["check"], "give a claim"),
        (["check", TRUE, "--case", "5"], "--case"),
        (["check", TRUE, "--cases", "many"], "many"),
        (["check", TRUE, "--cases", "0"], "--cases must be a positive number"),
        (["check", TRUE, "--seconds", "nan"], "--seconds must be a positive number"),
        (["check", TRUE, "--jobs", "0"], "--jobs must be a positive number"),
        (["check", TRUE, "--seed=-1"], "--seed must not be negative"),
        (["check", TRUE, "--html", "."], "is a folder"),
        (["check", "lemma (1).claim"], "lemma (1).claim: No such file"),
        (["check", "no_such_theorem"], "not a file, a folder or a bundled theorem"),
        (["check", "."], "holds no"),
        (["check", "lab.ipynb"], "lemmacheck audit"),
        (["check", r"\frac{a}{b} = 1"], "for LaTeX"),
        (["audit", "weyl.claim"], "lemmacheck check"),
        (["audit", "a" * 300 + ".md"], "too long"),
        (["check", TRUE, "--scheduler", "nonsense://"], "unknown address scheme"),
        (["list", "no-such-word"], "no bundled theorem"),
    ],
)
def test_what_cannot_be_read_has_status_2_and_a_message(lemmacheck, arguments, message):
    status, out, err = lemmacheck(*arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_a_scheduler_that_does_not_answer(lemmacheck, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        status, _, err = lemmacheck("check", TRUE, "--scheduler", f"127.0.0.1:{silent.getsockname()[1]}")
    assert status == 2
    assert "no Dask workers answer" in err


def test_json_is_alone_on_standard_output(lemmacheck):
    Path("square.claim").write_text(FALSE.replace("; ", "\n") + "\n")
    Path("noisy.py").write_text("from lemmacheck import Claim\nprint('hello')\nsum = Claim.from_text('1 + 1 == 2')")
    _, out, err = lemmacheck("check", "square.claim", "noisy.py", "--json", "--html", "a.html", *QUICK)
    document = json.loads(out)
    square, other = document["claims"]
    assert document["format"] == 1
    assert (square["id"], square["file"], square["line"]) == ("square", "square.claim", 3)
    assert square["text"] == "A, B: psd(n)\nassume(A << B)\nA @ A << B @ B"
    assert (square["verdict"], square["evidence"], square["witness"]["n"]) == ("refuted", "exact", 2)
    assert other["id"] == "sum"
    assert "hello" in err
    assert "a.html" in err


def test_of_several_claims_only_the_failures_are_shown_in_full(lemmacheck):
    _, out, _ = lemmacheck("check", TRUE, FALSE, *QUICK)
    assert out.splitlines()[1].split() == ["refuted", "claim-2"]
    assert "Counterexample" in out
    assert "sin(x)" not in out
    assert "sin(x)" in lemmacheck("check", TRUE, FALSE, "--verbose", *QUICK)[1]


def test_reports_are_written(lemmacheck):
    lemmacheck("check", FALSE, "--html", "new/page.html", "--markdown", "page.md", *QUICK)
    assert "<math" in Path("new/page.html").read_text()
    assert "refuted" in Path("page.md").read_text()
    assert lemmacheck("check", FALSE, "--html", "page.md/page.html", *QUICK)[0] == 2


def test_a_report_never_overwrites_notes_or_claims(lemmacheck):
    for name, text in {"notes.md": "$a = b$", "a.claim": TRUE}.items():
        Path(name).write_text(text)
        assert lemmacheck("audit", "--markdown", name)[0] == 2
        assert Path(name).read_text() == text
    for _ in range(2):
        assert lemmacheck("check", "x: real(); x / 2 == x", "--markdown", "report.md", *QUICK)[0] == 1


def test_a_claim_may_come_on_standard_input(lemmacheck, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\ufeffx: real()\r\nx ≤ 0\r\n".encode())))
    assert lemmacheck("check", "-", *QUICK)[1].startswith("refuted")


def test_an_audit_says_why_it_left_relations_unread(lemmacheck):
    Path("a.md").write_text(r"$$(a + b)^2 = a^2 + 2ab + b^2 \approx a^2$$")
    out = lemmacheck("audit", "a.md")[1]
    assert "were not read\n      1  " in out
    assert "1 of 2 relations in 1 file could be judged" in out


def test_witnesses_are_saved_unless_that_is_turned_off(lemmacheck):
    lemmacheck("check", FALSE, "--no-store", *QUICK)
    assert not list(Path().iterdir())
    lemmacheck("check", FALSE, *QUICK)
    assert lemmacheck("check", FALSE, "--cases", "1", "--no-repairs")[0] == 1
    assert any(path.is_file() for path in Path(".lemmacheck").rglob("*"))


def test_repairs_are_offered_unless_that_is_turned_off(lemmacheck):
    def repairs(*options):
        _, out, _ = lemmacheck("check", "x, y: real(); x**2 + y**2 <= 2*x*y", "--json", *options)
        return json.loads(out)["claims"][0]["repairs"]

    assert repairs()
    assert not repairs("--no-repairs")


def test_among_several_a_claim_that_is_false_on_purpose_gets_no_repairs(lemmacheck):
    details = {"erratum": "", "limit": "", "mended": ", corrects='erratum'"}
    text = "expected('refuted'); x: real(); x**2 <= 0"
    lines = [f"{name} = Claim.from_text({text!r}, about='Words.'{more})" for name, more in details.items()]
    Path("lemmas_with_limits.py").write_text("\n".join(["from lemmacheck import Claim", *lines]))
    erratum, limit, _ = json.loads(lemmacheck("check", "lemmas_with_limits.py", "--json")[1])["claims"]
    assert erratum["repairs"]
    assert not limit["repairs"]


def test_needs_are_found_on_request(lemmacheck):
    _, out, _ = lemmacheck("check", "x: real(); assume(x >= 0); sin(x) <= x", "--needs", "--json", *QUICK)
    [need] = json.loads(out)["claims"][0]["needs"]
    assert need["hypothesis"] == "x >= 0"
    assert need["witness"]["x"].startswith("-")


def test_a_listed_theorem_can_be_checked_by_name(lemmacheck):
    first = json.loads(lemmacheck("list", "WEYL", "--json")[1])["claims"][0]
    assert first["id"] in lemmacheck("list", "weyl")[1]
    status, out, _ = lemmacheck("check", f"{first['subject']}.{first['id']}", "--json", *QUICK)
    assert (status, json.loads(out)["claims"][0]["text"]) == (0, first["text"])


def test_an_audit_gives_a_verdict_for_each_claim_and_a_report(lemmacheck, monkeypatch):
    from lemmacheck_theorems import lecture_21

    claims = [claim for claim in lecture_21.CLAIMS if claim.name in ("weyl", "truncation_is_nearest")]
    monkeypatch.setattr(lecture_21, "CLAIMS", claims)
    status, out, _ = lemmacheck("audit", *QUICK)
    assert status == 0
    assert [line.split()[1] for line in out.splitlines()[: len(claims)]] == [claim.name for claim in claims]
    page = Path(out.splitlines()[-1].removeprefix("Report: ")).read_text()
    assert lecture_21.TITLE in page
    assert "appears not to be needed" in page
