import sys

import pytest

from lemmacheck.checking.loading import Unreadable, bundled, library, load, read_claim

CLEAN = "# Squaring is not monotone.\nA, B: psd(n)\nassume(A << B)\n\ntrace(A @ A) - 1 <= trace(B @ B)**2\n"
MODULE = """
from lemmacheck import claim
from lemmacheck.math import real

@claim(x=real())
def {name}(x):
    return x**2 >= 0
"""


@pytest.fixture(autouse=True)
def _imports_are_undone(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__") if module else "").startswith(str(tmp_path)):
            del sys.modules[name]


def write(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def names(claims):
    return [claim.name for claim in claims]


def test_a_claim_is_named_after_its_file(tmp_path):
    claim = read_claim(write(tmp_path, {"my-lemma.claim": CLEAN}))
    assert (claim.name, claim.file, claim.line) == ("my-lemma", str(tmp_path / "my-lemma.claim"), 5)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("x: real()\nx == x\n# the end\n\n", 2),
        ("\n\nx: real()\n(x ==\n  x)", 4),
        ('x: real()\nx > x\nexpected("refuted")', 2),
        ("x: real()\ny = z\nx == y", 2),
        ("", 1),
    ],
)
def test_the_line_is_that_of_the_claim_or_of_its_mistake(tmp_path, text, line):
    assert read_claim(write(tmp_path, {"a.claim": text})).line == line


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("\n", "  \n    "),
        CLEAN.replace("-", "−").replace("<=", "≤").replace("**", "^"),
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    clean, other = (read_claim(write(tmp_path, {"a.claim": text})) for text in (CLEAN, saved))
    assert clean.proposition
    assert (other.proposition, other.line) == (clean.proposition, clean.line)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.claim", "x: real()\n# café\nx == x".encode("latin-1"), "a.claim:2: this is not UTF-8"),
        ("a.claim", CLEAN.encode("utf-16"), "a.claim:1: this is not UTF-8"),
        ("a.claim", "x" * 500_000, "at most 100,000 characters"),
        ("notes.tex", "$a = b$", "lemmacheck audit"),
        ("raises.py", "x = 1\n1 / 0", "raises.py:2: ZeroDivisionError"),
        ("exits.py", "raise SystemExit(0)", "exits.py:1: SystemExit"),
        ("typo.py", "def f(:", "typo.py: SyntaxError.*line 1"),
        ("nothing.py", "x = 1", "holds no"),
    ],
    ids=lambda value: value[:12],
)
def test_an_unreadable_file_is_named_with_the_cause(tmp_path, name, content, message):
    with pytest.raises(Unreadable, match=message):
        load(write(tmp_path, {name: content}))


def test_a_folder_gives_its_claims_and_runs_nothing_else(tmp_path):
    files = {"b.claim": CLEAN, "a.py": MODULE.format(name="first"), "deep/c.claim": CLEAN}
    ignored = {"script.py": "1 / 0", ".old/d.claim": CLEAN, "env/pyvenv.cfg": "", "env/e.claim": CLEAN}
    write(tmp_path, files | ignored)
    assert names(load(tmp_path)) == ["first", "b", "c"]


def test_imported_and_private_claims_are_left_out(tmp_path):
    second = "from .one import first" + MODULE.format(name="second") + MODULE.format(name="_draft")
    write(tmp_path, {"pack/__init__.py": "", "pack/one.py": MODULE.format(name="first"), "pack/two.py": second})
    assert names(load(tmp_path)) == ["first", "second"]


def test_a_module_may_hold_claim_text(tmp_path):
    source = "from lemmacheck import Claim\n\nslip = Claim.from_text('x: vector(n); x @ x.T >> 0')\n"
    write(tmp_path, {"one.py": source, "two.py": "from one import slip" + MODULE.format(name="other")})
    assert [(claim.name, claim.line) for claim in load(tmp_path)] == [("slip", 3), ("other", 5)]


def test_modules_may_share_a_name_with_each_other_or_with_a_library(tmp_path):
    files = {"a/lemmas.py": "one", "b/lemmas.py": "two", "c/random.py": "three", "d/week.1.py": "four"}
    write(tmp_path, {file: MODULE.format(name=name) for file, name in files.items()})
    assert names(load(tmp_path)) == list(files.values())


def test_a_bundled_theorem_is_found_by_name_full_name_or_subject():
    full, claim = next(iter(library().items()))
    assert bundled(full) == [claim]
    for name in (claim.name, claim.name.replace("_", "-"), full.partition(".")[0]):
        assert claim in bundled(name)
    with pytest.raises(Unreadable, match="did you mean"):
        bundled(claim.name + "x")
