"""The checker believes nothing that a certificate says."""

import ast
import pickle
from pathlib import Path

import pytest
from flint import fmpq

from lemmacheck.language import parse
from lemmacheck.prove import kernel, prove
from lemmacheck.prove.kernel.checker import Both, Derivation, Either, check
from lemmacheck.prove.kernel.moves import Clear, Elementary, Multiply, Piece, Rewrite, Scale, Square, Squares
from lemmacheck.prove.kernel.sequents import Sequent
from lemmacheck.prove.kernel.theory import Lemma, Use


def accepts(text, certificate):
    return check(Sequent.of(parse(text)), certificate) is not None


def script(*moves):
    return Derivation(False, (), (moves,))


def use(source, scale=1, labels=(), context=()):
    return Use(source, fmpq(scale), labels, context)


X = ((("0000", ()),),)  # the first atom that is read


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("A: matrix(n, n); inv(A) @ A @ A == A", "A: matrix(n, n); inv(A) @ A @ A == A.T"),
        ("x, y: vector(n); 2 * x @ y <= x @ x + y @ y", "x, y: vector(n); 3 * x @ y <= x @ x + y @ y"),
        ("x, y: vector(n); 2 * x @ y <= x @ x + y @ y", "x, y: vector(n); 2 * x @ y < x @ x + y @ y"),
        ("x: real(0, 1); x**2 <= x", "x: real(0, 2); x**2 <= x"),
        ("A: psd(n); x: vector(n); x @ A @ x >= 0", "A: symmetric(n); x: vector(n); x @ A @ x >= 0"),
        ("x: real(); sin(2 * x) == 2 * sin(x) * cos(x)", "x: real(); sin(2 * x) == sin(x) * cos(x)"),
    ],
)
def test_a_certificate_survives_pickling_and_proves_no_near_miss(true, false):
    certificate = pickle.loads(pickle.dumps(prove(parse(true)).certificate))
    assert accepts(true, certificate)
    assert not accepts(false, certificate)


def test_a_certificate_can_be_written_out():
    assert accepts("x: real(); assume(x == 0); x == 0", script(Rewrite((use(0),))))
    assert accepts("x: real(); x**2 + 1 >= 2 * x", script(Squares((Piece(fmpq(1), {X: fmpq(1), (): fmpq(-1)}),))))


@pytest.mark.parametrize(
    ("text", "certificate"),
    [
        ("x: real(); x == 0", script()),
        ("x: real(); x == 0", Derivation(False, (), ())),
        ("x: real(); x == 0", script(Rewrite((use(7),)))),
        ("x: real(); x == 0", script(Elementary())),
        ("x: real(); assume(x <= 0); x == 0", script(Rewrite((use(0),)))),
        ("x: real(); assume(x <= 0); x == 0", script(Rewrite((use(Lemma((use(0),))),)))),
        ("x: real(); x**2 <= 0", script(Squares((Piece(fmpq(-1), {X: fmpq(1)}),)))),
        ("x: real(); 0 == x**2", script(Squares((Piece(fmpq(1), {X: fmpq(1)}),)))),
        ("x: real(); x**2 > 0", script(Squares((Piece(fmpq(1), {X: fmpq(1)}),)))),
        ("x: real(); x >= 0", script(Square({X: fmpq(1)}))),
        ("x: real(); assume(x >= 0); x > 0", script(Squares((Piece(fmpq(1), {(): fmpq(1)}, (), ((0, ()),)),)))),
        ("x: real(); x >= 0", script(Clear("0000"))),
        ("x: real(); assume(x <= 0); -x <= 0", script(Scale(0))),
        ("A: matrix(n, n); inv(A) >= 0", script(Multiply(0, -1))),
        ("x: real(); x == x and x == 0", Either(0, script())),
        ("x: real(); x == x or x == 0", Both(script(), script())),
    ],
)
def test_a_forged_certificate_is_refused(text, certificate):
    assert not accepts(text, certificate)


def test_cases_need_a_condition_that_is_always_defined():
    text, settled = "x: real(); x**2 > 0", parse("x: real(); 1 / x**2 > 0").goal
    assert not accepts(text, Both(script(), script(), settled))


def test_the_kernel_imports_nothing_of_the_search():
    sources = Path(kernel.__file__).parent.rglob("*.py")
    imports = (node for path in sources for node in ast.walk(ast.parse(path.read_text())))
    modules = {node.module for node in imports if isinstance(node, ast.ImportFrom)}
    own = {module for module in modules if module.startswith("lemmacheck.prove")}
    assert own
    assert all(module.startswith("lemmacheck.prove.kernel") for module in own)
