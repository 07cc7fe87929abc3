"""Closed forms against the search, and the one side on which a search may decide."""

import pytest

from lemmacheck.evaluate import Undecided
from lemmacheck.language import walk

DECLARED = "a: vector(n); A: matrix(n, n); t: real(); "
POINT = {"n": 2, "a": ["1", "-2"], "A": [["2", "1"], ["-1/2", "3"]], "t": "3/2"}


def is_searched(tree):
    return any(part.op == "search_over" for part in walk(tree))


@pytest.mark.parametrize("optimum", ["sup", "inf"])
@pytest.mark.parametrize(
    ("body", "loop"),
    [
        ("a @ x + t", "x in unit(n)"),
        ("a @ x", "x in simplex(n)"),
        ("a @ x", "x in vector(n, -1, t)"),
        ("a @ x", "x in vector(n) if norm(x, 1) <= t"),
        ("a @ x", "x in vector(n) if norm(x, 3) <= t"),
        ("a @ x", "x in vector(n) if x @ x <= t"),
        ("x @ A @ x - t", "x in unit(n)"),
        ("x @ A @ x", "x in vector(n) if norm(x) <= t"),
        ("norm(A @ x)", "x in unit(n)"),
        ("norm(A @ x) / norm(x)", "x in vector(n) if x != 0"),
        ("x @ A @ x / (x @ x)", "x in vector(n)"),
        ("trace(A @ U)", "U in orthogonal(n)"),
        ("s * t - s**2", "s in real(-1, 2)"),
        ("exp(s**2 - s * t)", "s in real(1, 2)"),
    ],
)
def test_a_closed_form_is_what_the_search_finds(meanings, optimum, body, loop):
    text = f"{optimum}({body} for {loop}) == {optimum}(arctan(tan({body} / 100)) for {loop})"
    floats, _, goal = meanings(DECLARED + text.replace(f"{body} / 100", f"({body}) / 100"), **POINT)
    closed, searched = goal.args
    assert (is_searched(closed), is_searched(searched)) == (False, True)
    assert floats(closed) == pytest.approx(100 * floats(searched), rel=5e-2, abs=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        "inf(norm(A @ x - a)**2 for x in vector(n)) == 0",
        "min((a @ x - t)**2 + 1 for x in vector(n)) == 1",
        "sup(a @ x - x @ x / 2 for x in vector(n)) == a @ a / 2",
        "sup(s * t - s**2 / 2 for s in positive()) == t**2 / 2",
        "sup(-s * t for s in positive()) == 0",
        "sup(a @ x for x in vector(n)) > 10**9",
        "inf(x @ A @ x - 9 * x @ x + a @ x for x in vector(n)) < -10**9",
        "sup(abs(a @ x) for x in vector(n, -1, 2)) == 5",
        "max(k * (3 - k) for k in integer(0, n)) == 2",
        "sup(sin(s) for s in real(0, 3)) > 0.999999",
        "not (1 - 2 * sup(sin(s) * t for s in real(0, 3)) >= -1.9)",
        "inf(exp(s) - s for s in real()) <= 1",
        "not (inf(exp(s) - s for s in real()) == 2)",
        "sup(logdet(P) - trace(P) for P in pd(n)) >= -2.001",
        "sup(sin(k) for k in integer(0, inf)) >= 0.9",
        "sup(sin(s) * cos(u) for s in real(0, 2) for u in real(s, 4)) > 0.49",
    ],
)
def test_certain_truths(meanings, text):
    _, exact, goal = meanings(DECLARED + text, **POINT)
    assert exact(goal)


@pytest.mark.parametrize(
    "text",
    [
        "sup(sin(s) for s in real(0, 3)) >= 2",
        "sup(sin(s) for s in real(0, 3)) <= 2",
        "sup(sin(s) for s in real(0, 3)) == 2",
        "-t * sup(sin(s) for s in real(0, 3)) <= -9",
        "sup(sin(s) for s in real(0, 3)) <= sup(sin(s) for s in real(0, 1))",
        "inf(sup(sin(s + u) for s in real(0, 1)) for u in real(0, 1)) >= 2",
    ],
)
def test_a_search_says_nothing_of_the_other_side(meanings, text):
    _, exact, goal = meanings(DECLARED + text, **POINT)
    with pytest.raises(Undecided):
        exact(goal)
