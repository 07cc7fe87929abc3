"""What a hunt that found no counterexample has learned."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from lemmacheck.evaluate import Outcome, Point, certify
from lemmacheck.evaluate.certify import PRECISIONS
from lemmacheck.evaluate.floats.margins import TIE
from lemmacheck.hunt import draws
from lemmacheck.hunt.referee import judged
from lemmacheck.hunt.rounding import coarsenings, wildness_of
from lemmacheck.hunt.search import Search
from lemmacheck.language import Node, Term, plain
from lemmacheck.language.matrices import det

_PROBES = 48
_CLOSE = 1e-6
_DEAREST = 30e6  # of a tightest case that is worth showing


def tightest(search: Search) -> tuple[Point | None, float] | None:
    """For an inequality, the case that came closest to failing, and its relative slack: 0 if surely attained."""
    proposition = search.meaning.proposition
    goal = proposition.goal
    while goal.op in ("implies", "all_over"):
        goal = goal.args[1]
    if goal.op not in ("<", "<=", "<<") or search.tally.tightest is None:
        return None
    _, space, parameters = search.tally.tightest
    with np.errstate(all="ignore"):
        rounded = coarsenings(parameters)
        scores = space.score(rounded)
        slack = np.maximum(-scores.margin - TIE, np.finfo(float).eps)
        column = int(np.argmax(scores.met & (slack <= 1.005 * slack[-1])))
        if space.judging_cost(wildness_of(rounded)[column]) > _DEAREST:
            return None, float(slack[-1])
        case = judged(space, rounded[:, column], PRECISIONS[:2])
    if case is None or case.judgement.outcome not in (Outcome.HOLDS, Outcome.TIED) or np.isnan(slack[column]):
        return None
    if goal is proposition.goal:
        if _outcome(search, _strict(goal), case.point, PRECISIONS[:2]) is Outcome.FAILS:
            return case.point, 0.0
        if slack[column] < _CLOSE and _is_loose(search, goal, case.point):
            return None  # the closeness was rounding
    return case.point, float(slack[column])


def _is_loose(search: Search, relation: Node, point: Point) -> bool:
    low, high = map(Term, relation.args)
    if relation.op == "<<" or (high - low).shape:
        return False
    apart = plain((high - low > 10 * (abs(low) + abs(high)) * _CLOSE).node)
    return _outcome(search, apart, point, PRECISIONS[:1]) is Outcome.HOLDS


def _outcome(search: Search, goal: Node, point: Point, precisions: tuple[int, ...]) -> Outcome:
    """Of another goal, under the claim's own domains and hypotheses."""
    return certify(replace(search.meaning.proposition, goal=goal), point, precisions, search.meaning.exact).outcome


def _strict(relation: Node) -> Node:
    low, high = map(Term, relation.args)
    return plain((det(high - low) != 0 if relation.op == "<<" and (high - low).shape else low < high).node)


def is_defined_only_on_a_thin_set(search: Search) -> bool:
    """Whether every generic case is undefined, beyond the sizes at which a matrix is only a number or a vector."""
    if not search.tally.undefined:
        return False
    widest = {symbol: most for symbol, (_, most) in search.tally.sizes.items()}
    rungs = (1, 2, 2, 3, 3, 4, 5, 6) if search.ladder.symbols else (0, 0)
    undefined = 0
    with np.errstate(all="ignore"):
        options = [search.ladder.draw(search.rng, rung) for rung in rungs]
        if len(widest) == len(search.ladder.symbols):
            widest = {symbol: max(2, most) for symbol, most in widest.items()}
            options += [widest, *(sizes for symbol in widest for sizes in search.ladder.raised(widest, symbol))]
        ordinary = [sizes for sizes in options if sizes is not None and 1 not in sizes.values()]
        for space in (search.space(sizes) for sizes in ordinary if search.ladder.work(sizes)):
            cases = min(_PROBES, search.batch_size(space))
            scores = space.score(parameters := draws.draw(search.rng, space, cases, draws.GENERIC))
            if scores.counted.any():
                return False
            undefined += int(scores.met.sum())
            if scores.met.any() and not search.referee.undefined:
                search.referee.judge(space, parameters[:, scores.met.argmax()], PRECISIONS[:1])
    return undefined >= _PROBES and bool(search.referee.undefined)
