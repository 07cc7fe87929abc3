"""The search for a supremum that has no closed form. It gives a value that is attained, and so a lower bound."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from lemmacheck.evaluate.atlas import charts_for
from lemmacheck.evaluate.floats.values import defined, or_nan
from lemmacheck.evaluate.interpreter import Array, Interpreter, Rule
from lemmacheck.language import Node, walk
from lemmacheck.language.domains import BOXES
from lemmacheck.language.text import UNBOUNDED

_EFFORT = ((24, 40), (8, 16))  # points in a round, and rounds: for a single search, and for one of a nest


def _plan(search: Node) -> tuple[int, int]:
    inner = any(part.op == search.op for part in walk(search.args[1]))
    return _EFFORT[inner or any(s.op == "bound" and s.domain.op != "range" for s in search.free)]


def effort(search: Node) -> tuple[int, int]:
    """About how often the body is called, and at how many points in all."""
    points, rounds = _plan(search)
    return 2 * rounds, 3 * rounds * points  # with the moves and the chart


def is_searchable(ev: Interpreter, x: Node) -> bool:
    if x.domain.op in ("stiefel", "projector") and ev.whole(x.domain.args[1]) > ev.whole(x.domain.args[0]):
        return False
    return 0 not in ev.shape(x)


def member(ev: Interpreter, x: Node, parameters: Array) -> Array:
    """The point of a domain at some parameters, which run along the first axis. It serves exact numbers too."""
    cases = parameters.shape[1:]
    point = charts_for(x, ev.counts)[0](parameters.reshape(len(parameters), math.prod(cases))).reshape(
        *ev.shape(x), *cases
    )
    if x.domain.op not in BOXES:
        return point
    lo, hi = (None if end in UNBOUNDED else ev(end) for end in x.domain.args[-2:])
    if lo is not None and hi is not None:
        point = lo + (hi - lo) * (np.minimum(np.maximum(point, -1), 1) + 1) / 2
    else:
        point = point if lo is hi else np.maximum(point, 0) + lo if hi is None else hi - np.maximum(point, 0)
    return np.floor(point) * ev.number(1) if x.domain.op == "integer" else point


def climb(ev: Interpreter, search: Node) -> tuple[Array, Array]:
    """The best value found in each case, and its parameters. Steps of many lengths are tried around the best."""
    x, body = search.args
    points, rounds = _plan(search)
    rng, spread = np.random.default_rng(0), (1,) * ev.case_axes
    count = charts_for(x, ev.counts)[0].count
    lengths = np.geomspace(1 / 30, 10, points).reshape(points, *spread)
    drifting = (
        np.arange(points).reshape(points, *spread) % 2
    )  # every other point also goes on as the last moves did
    best: Any = np.full(spread, -np.inf)
    centre, drift, step = np.zeros((count, *spread)), np.zeros((count, *spread)), np.ones(spread)
    for done in range(rounds):
        reach = lengths * (step if done >= rounds // 8 else 4.0 ** (done - 1))
        noise = rng.normal(size=(count, points, *spread)) / math.sqrt(count)
        moves = reach * noise + drift[:, None] * rng.uniform(0, 2, (points, *spread)) * drifting
        trials = centre[:, None] + moves
        inner = ev.inside({}, new_axis=True)
        values = or_nan(ev.inside({x: member(inner, x, trials)}, new_axis=True), body)
        values, reach = np.broadcast_arrays(np.where(np.isnan(values), -np.inf, values), reach)
        winner = values.argmax(0)[None]
        top = np.take_along_axis(values, winner, 0)[0]
        move = np.take_along_axis(np.broadcast_to(moves, (count, *values.shape)), winner[None], 1)[:, 0]
        better = top > best
        step = np.where(better, np.sqrt(step * np.take_along_axis(reach, winner, 0)[0]), step / 4)
        drift = np.where(better, (drift + move) / 2, drift / 4)
        centre, best = np.where(better, centre + move, centre), np.maximum(best, top)
    return best, centre


def _supremum(ev: Interpreter, search: Node) -> Array:
    if not is_searchable(ev, search.args[0]):
        return ev.number(0) * np.nan
    best = climb(ev, search)[0]
    return defined(np.isfinite(best), best)


RULES: dict[str, Rule] = {"search_over": _supremum}
