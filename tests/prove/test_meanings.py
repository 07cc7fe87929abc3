"""Both symbolic meanings against the exact evaluator, on random trees."""

from collections import Counter

import numpy as np
import pytest
from flint import arb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st
from trees import ANALYTIC, RATIONAL, expressions, point, proposition_of

from lemmacheck.evaluate import Exact, Undecided
from lemmacheck.language import Undefined, number, plain, substitute, walk
from lemmacheck.prove.kernel.checker import FAILURES
from lemmacheck.prove.kernel.meaning.entries import Entries
from lemmacheck.prove.kernel.meaning.general import General
from lemmacheck.prove.kernel.sequents import Sequent
from lemmacheck.prove.kernel.theory import Theory
from lemmacheck.prove.notation import to_tree
from lemmacheck.prove.search.rewriting import Rewriter

# More of what the index notation has rules for.
MOVING = {
    "a": "sum({v}[i] * {v}[j] for i in range(n) for j in range(i + 1, n))|sum({v}[:n - 1])|sum({v}[n - 1:])"
    "|sum({Q}[i, j] for i in range(n) for j in range(n) if i != j)|trace(kron({Q}, {Q}))|vec({Q}) @ vec({Q})"
    "|sum({a} * i**2 for i in range(1, n))|sum({v}[i - 1] / {a} for i in range(1, n))|sum(s**i for i in range(n))"
    "|sum(block([{v}, {v}])[1:] ** 2)|sum(kron({Q}, M) @ vec(M.T @ {Q}))|det(eye(n) + {Q})|det({a} * {Q})"
    "|sum({Q}[1:, :] @ {v})|trace({Q}[1:, 1:] @ {Q}[:-1, :-1])|where(s <= 0 or 1 / s < t, {a}, {a})|prod(exp({v}))",
    "v": "{v} / {v}|abs({v})|exp({v})|sqrt({v})|log({v})|block([{v}[1:], {v}[:1]])|{Q}[-1]",
    "Q": "ones(n, n)|inv({Q} @ {Q})|pinv({Q})|abs({Q})|{Q} / {a}|block([[{Q}, M], [M.T, eye(m)]])[:n, :n]",
}
TABLES = (RATIONAL, ANALYTIC, MOVING)
trees = st.sampled_from("avQ").flatmap(lambda kind: expressions(kind, 2, TABLES))


def new_theory():
    theory = Theory(300_000, lambda _, poly: rewriter.reduce(poly)[1])
    rewriter = Rewriter(theory)
    return theory


def balls(values):
    return np.frompyfunc(arb, 1, 1)(values)


def agree(a, b):
    return all(gap.contains(0) for gap in (balls(a) - balls(b)).flat)


def fact_holds(fact, exact):
    value = exact(plain(to_tree(fact.poly)))
    if fact.relation == ">>":
        matrix = np.array(balls(value)[..., 0], float)
        return np.linalg.eigvalsh(matrix).min() > -1e-9 * (1 + abs(matrix).max())
    wrong = {"==": lambda x: not x.contains(0), ">=": lambda x: x < 0, ">": lambda x: x <= 0}[fact.relation]
    return not any(map(wrong, balls(value).flat))


def compare(text, seed, n, entrywise):
    """Whether there was anything to compare: the value and every recorded fact, at a point where it is defined."""
    proposition = proposition_of(text).plain
    at, tree = point(proposition, seed, n), proposition.goal.args[0]
    exact, theory = Exact(at.sizes, at.values), new_theory()
    try:
        expected = exact(tree)
        if entrywise:
            return compare_entries(theory, proposition, at, expected)
        meaning = General(theory)
        meaning.read(Sequent.of(proposition))
        value = meaning(tree)
    except (*FAILURES, Undecided):
        return False
    try:
        scope = {-1 - k: axis for k, axis in enumerate(tree.shape)}
        assert agree(exact(plain(to_tree(value, scope))), expected)
        assert [fact.reason for fact in theory.facts if not fact_holds(fact, exact)] == []
    except (Undecided, Undefined):
        return False
    return True


def compare_entries(theory, proposition, at, expected):
    fixed = {size: number(value) for size, value in at.sizes.items()}
    # The entrywise meaning has its own unknowns for a definite matrix, so that one is read as merely symmetric.
    symmetric = next(symbol.domain for symbol in proposition.symbols if symbol.data == "S")
    fixed |= {s.domain: substitute(symmetric, fixed) for s in proposition.symbols if s.data == "P"}
    exact = Exact({}, {substitute(symbol, fixed): value for symbol, value in at.values.items()})
    entries = Entries(theory)(substitute(proposition.goal.args[0], fixed))
    if any(tree.op == "eigvecs" for tree in walk(proposition.goal)):
        return False
    assert entries.shape == expected.shape
    assert all(
        agree(exact(plain(to_tree(p))), np.array([x])) for p, x in zip(entries.flat, expected.flat, strict=True)
    )
    assert [fact.reason for fact in theory.facts if not fact_holds(fact, exact)] == []
    return True


@pytest.mark.parametrize("entrywise", [False, True])
def test_values_and_facts_agree_with_exact_arithmetic(entrywise):
    compared = Counter()

    @settings(max_examples=100, derandomize=True, deadline=None, database=None)
    @given(trees, st.integers(0, 99), st.integers(1, 3))
    def run(text, seed, n):
        with ctx.workprec(256):
            compared[compare(text, seed, n, entrywise)] += 1

    run()
    assert compared[True] >= 40
