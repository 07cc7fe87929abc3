"""A verdict belongs to the mathematics, not to the letters or the layout."""

import pytest

from lemmacheck import check
from lemmacheck.language import Proposition, apply, transform
from lemmacheck.language.tree import SYMBOLS, node, unnamed
from lemmacheck_theorems.lecture_21 import CLAIMS

MIRRORED = {"==": "==", "!=": "!=", "<=": ">=", ">=": "<=", "<": ">", ">": "<", "+": "+", "*": "*"}
REGRESSION = "W: design(N, p); mu: vector(N); H = W @ pinv(W); "
SPECTRUM = "k: integer(1, p); S: psd(p); w = eigvals(S); Q = eigvecs(S); "

RESTATED = {
    "oracle, as a confidence level": (
        REGRESSION + "s: positive(); a: positive(); assume(a < 1); g ~ normal(N)\n"
        "prob(sum((H @ (mu + s * g) - mu)**2) - sum((H @ mu - mu)**2) <= 2.32 * s**2 * (p - log(a))) >= 1 - a",
        True,
    ),
    "oracle, with C = 1 in the exponent": (
        "W: design(N, p); t: positive(); g ~ normal(N); prob(g @ proj(W) @ g - p > t) <= exp(-t)",
        False,
    ),
    "Pythagoras, as a sum": (
        REGRESSION + "y: vector(N); sq(v) = v @ v; sq(H @ y - mu) == sq(H @ (y - mu)) + sq(mu - H @ mu)",
        True,
    ),
    "basic inequality, on one side": (
        REGRESSION + "y: vector(N)\n0 <= 2 * (y - mu) @ H @ (y - mu) + norm(H @ mu - mu)**2 - norm(H @ y - mu)**2",
        True,
    ),
    "mean excess error": (REGRESSION + "g ~ rademacher(N); expect(g @ H @ g) == trace(H)", True),
    "sure excess error": (REGRESSION + "g ~ normal(N); p >= g @ H @ g", False),
    "captured variance, by slices": (SPECTRUM + "sum(w[:k]) == trace(Q[:, :k].T @ S @ Q[:, :k])", True),
    "captured variance, wrong index": (SPECTRUM + "k * w[k - 1] == trace(Q[:, :k].T @ S @ Q[:, :k])", False),
    "lost variance": (SPECTRUM + "R: projector(p, k); trace((eye(p) - R) @ S) >= sum(w[k:])", True),
    "truncation error": (SPECTRUM + "norm(S - Q[:, :k] @ diag(w[:k]) @ Q[:, :k].T) == norm(w[k:])", True),
    "Weyl, for two matrices": ("F, G: symmetric(p); opnorm(F - G) >= norm(eigvals(G) - eigvals(F), inf)", True),
    "norm of the perturbation": ("h: real(); h == opnorm(h * [[0, 1], [1, 0]])", False),
}


def disguised(proposition):
    """In other letters, with no definitions, and with every relation, sum and product turned around."""
    letters = {}

    def disguise(tree):
        if tree.op in SYMBOLS:
            return node(tree.op, tree.args, tree.shape, letters.setdefault(tree.data, f"x{len(letters)}"))
        return apply(MIRRORED[tree.op], *tree.args[::-1]) if tree.op in MIRRORED else unnamed(tree)

    return Proposition.map(proposition, lambda tree: transform(tree, disguise))


@pytest.mark.parametrize("claim", [claim for claim in CLAIMS if claim.proposition], ids=lambda claim: claim.name)
def test_other_letters_get_the_reported_verdict(claim, reported, budget):
    text = str(disguised(claim.proposition))
    assert not {symbol.data for symbol in claim.proposition.symbols} & set(text.replace(":", " ").split())
    result = check(text, **budget(claim))
    assert result.verdict == reported[claim.name]["verdict"], result


@pytest.mark.parametrize("name", RESTATED)
def test_other_arrangements_hold_or_fail_alike(name):
    text, true = RESTATED[name]
    result = check(text, cases=300) if true else check(text)
    assert result.verdict.holds if true else result.verdict == "refuted", result
