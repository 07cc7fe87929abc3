"""Which hypotheses a true claim needs: each is dropped in turn, and each domain is widened by one step."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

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
_FEW_CASES = 3000


class _Relaxation(NamedTuple):
    proposition: Proposition
    given_up: Node  # as a statement about the relaxed proposition's variables
    instead: str = ""


def with_needs(result: Result, settings: Settings) -> Result:
    """A hypothesis that only keeps the claim defined is neither needed nor idle, and gets a remark."""
    proposition = result.claim.proposition
    assert proposition is not None
    settings = replace(settings, prove=False, store=None, seconds=None)
    needs, remarks = [], []
    for text, (relaxed, given_up, instead) in _relaxations(proposition).items():
        found = _check(relaxed, settings)
        gaps = [condition for condition in found.side_conditions if condition not in result.side_conditions]
        if found.verdict is Verdict.REFUTED:
            needs.append(Need(text, found.witness, instead))
        elif gaps:
            remarks.append(f"Without `{text}`, {gaps[0]}")
        elif found.verdict.holds:
            alone = _check(replace(relaxed, goal=given_up), replace(settings, cases=_FEW_CASES, shrink=False))
            needs.append(Need(text, None, instead, is_implied=alone.verdict.holds))
        else:
            remarks.append(f"Whether `{text}` is needed stays open. {found.reason}")
    idle = [need.hypothesis for need in needs if not (need.witness or need.is_implied)]
    if len(idle) > 1 and not _check(reduce(_without, idle, proposition), settings).verdict.holds:
        remarks.append(f"Do not drop all of {', '.join(f'`{text}`' for text in idle)} at once")
    return replace(result, needs=tuple(needs), remarks=(*result.remarks, *remarks))


def _check(proposition: Proposition, settings: Settings) -> Result:
    return check(Claim(text=str(proposition), proposition=proposition), settings)


def _without(proposition: Proposition, hypothesis: str) -> Proposition:
    relaxation = _relaxations(proposition).get(hypothesis)
    return relaxation.proposition if relaxation else proposition


def _relaxations(proposition: Proposition) -> dict[str, _Relaxation]:
    """By the text of what each gives up."""
    found = {}
    for symbol in proposition.variables:
        for wider, given_up in _wider(symbol, symbol in proposition.sizes):
            with suppress(IllFormed):
                widen = partial(substitute, replacements={symbol: Domain(wider).member(symbol.data).node})
                instead = f"{symbol.data}: {to_text(wider)}"
                found[str(given_up)] = _Relaxation(proposition.map(widen), widen(given_up.node), instead)
    hypotheses = [part for tree in proposition.hypotheses for part in conjuncts(tree)]
    for hypothesis in hypotheses:
        others = tuple(other for other in hypotheses if other is not hypothesis)
        found[to_text(hypothesis)] = _Relaxation(replace(proposition, hypotheses=others), hypothesis)
    return found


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
