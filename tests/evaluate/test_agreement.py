"""The meanings of a tree agree with one another."""

import re

import numpy as np
import pytest
from flint import arb, ctx
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from trees import ANALYTIC, RATIONAL, expressions, point, proposition_of

from lemmacheck.evaluate import Exact, Floats, Undecided
from lemmacheck.language import DEFINITIONS, Undefined, parse
from lemmacheck.language.registry import BUILDERS


def exact_value(at, tree):
    try:
        return at.under(Exact)(tree)
    except Undefined as error:
        return error


def assert_agreement(expression, seed, n):
    proposition = proposition_of(expression).plain
    tree, at = proposition.goal.args[0], point(proposition, seed, n)
    with np.errstate(all="ignore"), ctx.workprec(256):
        values = {symbol: value.astype(float) for symbol, value in at.values.items()}
        floats = Floats(at.sizes, values)
        if isinstance(exact := exact_value(at, tree), Undefined):
            # Floats cannot see that a difference is exactly zero, but must see every other cause.
            assert re.search("zero|not positive|singular", str(exact)) or np.isnan(floats.margin(proposition.goal))
            return
        expected = np.array([float(arb(x).mid()) for x in exact.flat]).reshape(exact.shape)
        noisy = Floats(at.sizes, values)
        noisy.jitter = np.random.default_rng(0)
        noise = np.nan_to_num(np.abs(noisy(tree) - floats(tree)).max(), nan=np.inf)
        if noise > 1e-3 * (1 + np.abs(expected).max()):
            raise Undecided
        np.testing.assert_allclose(floats(tree), expected, rtol=1e-7, atol=1e-7 + 1e3 * noise)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.sampled_from("avQ").flatmap(expressions), st.integers(0, 99), st.integers(1, 5))
def test_floats_agree_with_exact_arithmetic_on_random_trees(expression, seed, n):
    try:
        assert_agreement(expression, seed, n)
    except Undecided:
        reject()


@pytest.mark.parametrize("kind", "avQ")
@pytest.mark.parametrize("n", [1, 2, 3, 4, 8])
def test_every_operation_agrees_at_each_size_that_has_a_kernel(kind, n):
    for pattern in f"{RATIONAL[kind]}|{ANALYTIC[kind]}".split("|"):
        assert_agreement(pattern.format(a="s", v="x", Q="A"), n, n)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sampled_from("avQ").flatmap(expressions))
def test_printed_text_parses_to_the_same_tree(expression):
    proposition = proposition_of(expression)
    assert parse(str(proposition)).goal is proposition.goal


def test_both_meanings_have_a_rule_for_the_same_primitives():
    primitives = set(BUILDERS) - set(DEFINITIONS)
    assert primitives & set(Floats.rules) == primitives & set(Exact.rules)
    assert {"@", "eigvecs", "<<", "sum_over"} <= primitives & set(Exact.rules)
