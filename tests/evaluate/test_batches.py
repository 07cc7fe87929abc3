"""A large batch gets other kernels than a single case does, and no loop over its cases."""

import sys

import numpy as np
import pytest
from trees import ANALYTIC, RATIONAL, point, proposition_of

from lemmacheck.evaluate import Floats
from lemmacheck.language import parse

PATTERNS = [
    pattern.format(a="s", v="x", Q="A")
    for table in (RATIONAL, ANALYTIC)
    for patterns in table.values()
    for pattern in patterns.split("|")
]


def evaluated(tree, at, cases):
    """The value in so many copies of one case, and how many lines of Python that took."""
    values = {symbol: np.repeat(value.astype(float), cases, -1) for symbol, value in at.values.items()}
    lines, before = [], sys.gettrace()

    def trace(frame, event, argument):
        lines.append(event)
        return trace

    sys.settrace(trace)
    try:
        with np.errstate(all="ignore"):
            return Floats(at.sizes, values)(tree), len(lines)
    finally:
        sys.settrace(before)


@pytest.mark.parametrize("n", [2, 3, 4, 5])
def test_each_operation_gives_a_batch_what_it_gives_one_case_in_steps_that_do_not_grow(n):
    for pattern in PATTERNS:
        proposition = proposition_of(pattern).plain
        tree, at = proposition.goal.args[0], point(proposition, n, n)
        (one, _), (many, lines), (_, more_lines) = (evaluated(tree, at, cases) for cases in (1, 500, 1000))
        np.testing.assert_allclose(many[..., -1:], one, rtol=1e-8, atol=1e-9, err_msg=pattern)
        assert more_lines < lines + 500, pattern


@pytest.mark.parametrize("cases", [1, 500])
@pytest.mark.parametrize(("text", "rank"), [("eigvecs(A.T @ A).T @ B", 2), ("diag([1, 1e-40, 1e40]) @ A", 3)])
def test_a_tiny_row_adds_to_a_rank_unless_it_is_the_noise_of_a_factorisation(text, rank, cases):
    proposition = parse(f"A, B: matrix(3, 3); rank({text}) == 0").plain
    A, B = [[0, -1, 1], [0, 1, 1], [1, 1, 1]], [[1.3, 1.7, 1.3], [1.7, 1.3, 1.3], [1.7, 1.3, 1.3]]
    values = {
        v: np.repeat(np.array(X, float)[..., None], cases, -1)
        for v, X in zip(proposition.variables, (A, B), strict=True)
    }
    with np.errstate(all="ignore"):
        assert (Floats({}, values)(proposition.goal.args[0]) == rank).all()
