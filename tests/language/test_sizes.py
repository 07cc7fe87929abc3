"""What the domains of integer variables show about counts, and where a slice then starts and stops."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lemmacheck import check, size
from lemmacheck.language import sizes
from lemmacheck.language.terms import term

n = size("n")
r, k = size("r", 0, n), size("k", -n, -1)
POINTS = [
    {n.node: a, r.node: b, k.node: c} for a in range(1, 5) for b, c in itertools.product(range(a + 1), range(-a, 0))
]
counts = st.recursive(
    st.sampled_from([n, r, k, term(1), term(2)]),
    lambda parts: st.builds(lambda a, b, op: [a + b, a - b, a * b][op], parts, parts, st.integers(0, 2)),
    max_leaves=5,
)


@given(counts, counts)
def test_an_order_that_the_domains_show_holds_at_every_point(a, b):
    if sizes.at_most(a.node, b.node):
        assert all(sizes.rational(a.node, point) <= sizes.rational(b.node, point) for point in POINTS)


@pytest.mark.parametrize(("a", "b"), [(r, n), (-k, n), (r + k, n - 1), (r * r, n * n), (n * k, term(-1))])
def test_bounds_may_rest_on_other_variables(a, b):
    assert sizes.at_most(a.node, b.node)
    assert not sizes.at_most(b.node, a.node)


@pytest.mark.parametrize(
    ("domain", "end", "length"),
    [
        ("-n, -1", "k", "n + k"),
        ("-n, -1", "-k", "-k"),
        ("1, n", "k - n - 1", "k - 1"),
        ("1, n", "-k", "n - k"),
        ("-n, n", "k", "(k if k >= 0 else n + k)"),
    ],
)
def test_the_end_of_a_slice_counts_as_in_python(domain, end, length):
    result = check(f"k: integer({domain}); sum(ones(n)[:{end}]) == {length}", cases=100)
    assert result.verdict.holds
    assert not result.side_conditions
