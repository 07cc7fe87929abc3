"""Which hypotheses a true claim needs: each is dropped in turn, and each domain is widened by one step."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from lemmacheck.checking import Claim, Need, Result, Settings, Verdict, check
from lemmacheck.language import (
    IllFormed,
    Node,
    Proposition,
    Statement,
    Term,
    apply,
    conjuncts,
    domains,
    substitute,
    to_text,
)
from lemmacheck.language.arrays import diag, eye
from lemmacheck.language.binders import sum as total
from lemmacheck.language.domains import BOXES, Domain
from lemmacheck.language.matrices import det, rank
from lemmacheck.language.text import UNBOUNDED
from lemmacheck.language.tree import ONE

# From a member and the arguments of its domain: the next wider domain, and what is given up on the way there.
_WIDER: dict[str, Callable[..., tuple[Domain, Statement]]] = {
    "positive": lambda x: (domains.real(), x > 0),
    "unit": lambda x, n: (domains.vector(n), x @ x == 1),
    "simplex": lambda x, n: (domains.vector(n, 0), total(x) == 1),
    "lowrank": lambda A, m, n, r: (domains.matrix(m, n), rank(A) <= r),
    "symmetric": lambda A, n: (domains.matrix(n, n), A == A.T),
    "diagonal": lambda A, n: (domains.symmetric(n), A == diag(diag(A))),
    "psd": lambda A, n: (domains.symmetric(n), A >> 0),
    "pd": lambda A, n: (domains.psd(n), det(A) > 0),
    "correlation": lambda A, n: (domains.psd(n), diag(A) == 1),
    "orthogonal": lambda U, n: (domains.matrix(n, n), U.T @ U == eye(n)),
    "stiefel": lambda U, d, r: (domains.matrix(d, r), U.T @ U == eye(r)),
    "projector": lambda P, d, r: (domains.psd(d), (P @ P == P) & (rank(P) == r)),
}


def with_needs(result: Result, settings: Settings) -> Result:
    """A hypothesis that only keeps the claim defined is neither needed nor idle, and gets a remark."""
    assert result.claim.proposition is not None
    needs, remarks = [], []
    for given_up, relaxed in _relaxations(result.claim.proposition):
        claim = Claim(text=str(relaxed), proposition=relaxed)
        found = check(claim, replace(settings, prove=False, store=None, seconds=None))
        gaps = [condition for condition in found.side_conditions if condition not in result.side_conditions]
        if found.verdict is Verdict.REFUTED or (found.verdict.holds and not gaps):
            needs.append(Need(to_text(given_up), found.witness))
        elif gaps:
            remarks.append(f"Without `{to_text(given_up)}`, {gaps[0]}")
        else:
            remarks.append(f"Whether `{to_text(given_up)}` is needed stays open. {found.reason}")
    return replace(result, needs=tuple(needs), remarks=(*result.remarks, *remarks))


def _relaxations(proposition: Proposition) -> Iterator[tuple[Node, Proposition]]:
    for symbol in proposition.variables:
        for wider, given_up in _wider(symbol, symbol in proposition.sizes):
            with suppress(IllFormed):
                swap = {symbol: Domain(wider).member(symbol.data).node}
                yield given_up.node, proposition.map(partial(substitute, replacements=swap))
    hypotheses = [part for tree in proposition.hypotheses for part in conjuncts(tree)]
    for hypothesis in dict.fromkeys(hypotheses):
        others = tuple(other for other in hypotheses if other is not hypothesis)
        yield hypothesis, replace(proposition, hypotheses=others)


def _wider(symbol: Node, is_size: bool) -> Iterator[tuple[Node, Statement]]:
    domain, member = symbol.domain, Term(symbol)
    if domain.op in _WIDER:
        wider, given_up = _WIDER[domain.op](member, *map(Term, domain.args))
        yield wider.node, given_up
    elif domain.op in BOXES:
        *shape, lo, hi = domain.args
        lowest, highest = ONE if is_size else UNBOUNDED[0], UNBOUNDED[1]
        if lo is not lowest and not (is_size and to_text(lo) in ("0", "-inf")):
            yield apply(domain.op, *shape, lowest, hi), member >= Term(lo)
        if hi is not highest:
            yield apply(domain.op, *shape, lo, highest), member <= Term(hi)
