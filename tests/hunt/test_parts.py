"""The parts of the hunt, each against its own promise."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hypothesis_matrices.charts import Block
from lemmacheck.evaluate import Meaning, Outcome
from lemmacheck.hunt import METHODS, Budget, Search, draws
from lemmacheck.hunt.rounding import exactly
from lemmacheck.hunt.small import try_small_cases
from lemmacheck.hunt.suspects import steady
from lemmacheck.hunt.tally import Distinct
from lemmacheck.language import parse

DOMAINS = (
    "real(-2, 3); real(1, inf); real(-inf, -1); positive(); integer(-3, 9); vector(n); vector(n, 0.5, 7); unit(n); "
    "simplex(n); matrix(n, m); matrix(n, m, -1, 0); lowrank(n, m, r); design(n, m); symmetric(n); diagonal(n); "
    "psd(n); pd(n); correlation(n); orthogonal(n); stiefel(n, r); projector(n, r)"
)


def searching(text, seed=0):
    return Search(Meaning(parse(text).plain), seed, METHODS)


@pytest.mark.parametrize("domain", DOMAINS.split("; "))
@settings(max_examples=15, derandomize=True, deadline=None)
@given(seed=st.integers(0, 10**6), rung=st.integers(0, 3))
def test_every_draw_is_an_exact_member_of_its_domain(domain, seed, rung):
    search = searching(f"X: {domain}; 0 == 1", seed)
    with np.errstate(all="ignore"):
        space = search.space(search.ladder.draw(search.rng, rung) or search.ladder.draw(search.rng, 0) or {})
        parameters = np.nan_to_num(draws.draw(search.rng, space, 1)[:, 0]).clip(-1e30, 1e30)
    parameters[np.abs(parameters) < 1e-30] = 0
    assert search.meaning.certify(space.point(exactly(parameters))).outcome is Outcome.FAILS


@pytest.mark.parametrize(
    "text",
    [
        "A, B: psd(n); assume(2 * A << B)",
        "x, y: vector(n); assume(x <= y)",
        "A: matrix(n, n); x, b: vector(n); assume(A @ x + x == 2 * b)",
        "a, b, c: positive(); assume(a * b * c == 1)",
        "A: pd(n); assume(trace(A) == n)",
        "x: vector(n); assume(norm(x) == 2)",
        "u, w: vector(n); assume(u @ w == 0)",
        "x: vector(n); assume(mean(x) == 0)",
        "A: symmetric(n); assume(trace(A) == 0)",
        "A, B: matrix(n, n); assume(trace(A.T @ B) == 0)",
        "x: vector(n); A: matrix(n, n); assume(A @ x == 0); assume(x != 0)",
        "X: matrix(n + 1, n); e: vector(n + 1); assume(X.T @ e == 0)",
        "X: matrix(n + 1, n); L: matrix(n, n + 1); assume(L @ X == eye(n))",
        "w, m: vector(n); assume(sum(w) == 1); assume(w @ m == 0)",
    ],
)
def test_a_constructed_point_meets_its_hypothesis_exactly(text):
    search = searching(f"{text}; 0 == 1")
    space = search.space(search.ladder.draw(search.rng, 3), search.plans[1])
    point = space.point(exactly(search.rng.standard_normal(space.dimension)))
    assert search.meaning.certify(point).outcome is Outcome.FAILS


def test_hypothesis_alone_finds_and_shrinks_a_small_exact_case():
    search = searching("x: vector(n); sum(x) + 1e-40 * (x @ x) == sum(x)")
    with np.errstate(all="ignore"):
        try_small_cases(search)
    (x,) = search.referee.counterexample.point.values.values()
    assert x.tolist() == [[1]]


@pytest.mark.parametrize("count", [0, 1000, 5_000_000])
def test_distinct_hashes_are_counted_in_bounded_memory(count):
    hashes, distinct = np.random.default_rng(0).integers(1 << 64, size=count, dtype=np.uint64), Distinct()
    for part in np.array_split(hashes, 50):
        distinct.add(part)
        distinct.add(part[:100])
    assert len(distinct) == pytest.approx(count, rel=0 if count < 10**6 else 0.003)


def test_generic_draws_are_independent_standard_normals():
    x = draws.generic(np.random.default_rng(0), Block((3,)), 100_001)
    np.testing.assert_allclose(np.cov(x), np.eye(3), atol=0.02)
    np.testing.assert_allclose([x.mean(), (x**3).mean(), (x**4).mean()], [0, 0, 3], atol=0.05)


def test_sizes_reach_their_rung_and_a_rank_often_lies_at_neither_end():
    search = searching("V: stiefel(d, r); k: integer(1, d); V[k - 1, 0] <= 1")
    drawn = [{size.data: n for size, n in search.ladder.draw(search.rng, 3).items()} for _ in range(200)]
    assert {sizes["d"] for sizes in drawn if sizes["r"] < 4} == {4}
    assert sum(1 < sizes["k"] < 4 for sizes in drawn) > 80


def test_screening_keeps_a_failure_and_drops_noise_and_what_holds():
    search = searching("x, y: real(); (x + y) - x <= 1")
    parameters = np.array([[0, 2], [0, 0.5], [1.1e16, 1.2]]).T
    with np.errstate(all="ignore"):
        kept, _ = steady(search.rng, search.space({}), parameters, np.arange(3))
    assert kept.tolist() == [0]


def test_screening_counts_as_work_and_not_as_the_search_for_an_instance():
    search = searching("x, y: real(); (x + y) - x <= y")
    search.run(Budget(cases=20_000))
    instances = search.referee._policies[-1]
    assert search.referee.spent > search.referee.screening > instances.spent


def test_a_constructed_symmetric_matrix_leaves_no_equation_to_solve():
    search = searching("A, B: symmetric(3); assume(A << B); trace(A) <= trace(B)")
    assert search.space({}, search.plans[1]).equations == []
