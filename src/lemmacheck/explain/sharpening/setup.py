"""From a claim and a name to a dial: where the constant ranges, and which way it makes the claim truer."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from lemmacheck.checking import Claim
from lemmacheck.evaluate import Array
from lemmacheck.explain.sharpening.ascent import Turning
from lemmacheck.explain.sharpening.dial import LARGEST, Dial
from lemmacheck.explain.syntax import Splice, first_statement, spliced, without_expectation
from lemmacheck.hunt import draws
from lemmacheck.hunt.space import Space
from lemmacheck.language import IllFormed, Node, parser, sizes
from lemmacheck.language.text import UNBOUNDED

_PLAINLY = 1e-6
_POSITIVE = np.array([1e-18, 1e-12, *np.geomspace(1e-6, 1e6, 25), 1e12, 1e18])


class NotSharpenable(ValueError):
    """The claim has no best constant to look for. The message says why."""


def with_free(claim: Claim, name: str) -> Claim:
    """The claim with the constant as a variable. A definition such as `C = 2` gives way."""
    if not name.isidentifier():
        raise NotSharpenable(f"`{name}` is not a name")
    text = without_expectation(claim.text)
    if not re.search(rf"\b{name}\b", text):
        raise NotSharpenable(f"the claim does not mention `{name}`")
    declaration = first_statement(text, f"{name}: real()")
    with suppress(IllFormed):
        for line in parser.split(text):
            if line.kind == "define" and line.names[0].text == name:
                declaration = Splice(line.names[0].start, line.source.tokens[-1].end, f"{name}: real()")
            elif line.kind in ("declare", "draw") and any(token.text == name for token in line.names):
                declaration = Splice(0, 0, "")
    if claim.proposition and any(size.data == name for size in claim.proposition.sizes):
        raise NotSharpenable(f"`{name}` is a size, and a constant to sharpen is a real number")
    free = Claim.from_text(spliced(text, [declaration]))
    return replace(claim, text=free.text, proposition=free.proposition, error=free.error, expected=None)


def extent(symbol: Node) -> tuple[float, float]:
    """The least and the greatest value to try."""
    domain = symbol.domain
    if domain.op == "positive":
        return 1 / LARGEST, LARGEST
    if domain.op == "real":
        ends = zip(domain.args, UNBOUNDED, (-LARGEST, LARGEST), strict=True)
        lo, hi = (far if end is none else sizes.constant(end) for end, none, far in ends)
        if lo is not None and hi is not None and lo < hi:
            return float(lo), float(hi)
    raise NotSharpenable(f"`{symbol.data}` has to be `positive()`, or `real(...)` between two fixed numbers")


def probes(dial: Dial, seed: int) -> list[tuple[Space, Array]]:
    """Ordinary cases at a few small sizes."""
    search = Turning(dial, seed)
    drawn = (search.ladder.draw(search.rng, rung) for rung in (0, 1, 2, 3))
    spaces = [search.space(sizes) for sizes in drawn if sizes is not None]
    counts = [int(np.clip(4e5 / space.cost.per_case, 1, 16)) for space in spaces]
    return [(s, draws.draw(search.rng, s, n, draws.GENERIC)) for s, n in zip(spaces, counts, strict=True)]


def oriented(dial: Dial, cases: list[tuple[Space, Array]]) -> Dial | None:
    """The dial with its sense, or None if no case tips over. A constant of either sign may have to be positive."""
    for attempt in (dial, replace(dial, lo=1 / LARGEST)) if dial.lo == -LARGEST < 0 < dial.hi else (dial,):
        tips = _tips(attempt, cases)
        if len(tips) < 2:
            return replace(attempt, sense=next(iter(tips))) if tips else None
    name = dial.symbol.data
    (a, b), (c, d) = tips[1], tips[-1]
    raise NotSharpenable(
        f"the claim is not monotone in `{name}`: one case fails at {name} = {a:.3g} and holds at {b:.3g}, "
        f"and one holds at {name} = {c:.3g} and fails at {d:.3g}"
    )


def _tips(dial: Dial, cases: list[tuple[Space, Array]]) -> dict[int, tuple[float, float]]:
    """By sense, two values between which some case changes its truth in that sense."""
    values = np.concatenate([-_POSITIVE, _POSITIVE, np.linspace(dial.lo, dial.hi, 9)])
    values = np.unique(values[(dial.lo <= values) & (values <= dial.hi) & (values != 0)])
    values = values[(1 / LARGEST < np.abs(values)) & (np.abs(values) < 1e20)]
    tips: dict[int, tuple[float, float]] = {}
    for space, parameters in cases:
        for fitness in dial.scores(space, parameters, values).fitness.reshape(len(values), -1).T:
            clear = np.flatnonzero(np.isfinite(fitness) & (np.abs(fitness) > _PLAINLY))
            for k in np.flatnonzero(np.diff(fitness[clear] > 0)):
                tips.setdefault(1 if fitness[clear[k]] > 0 else -1, (values[clear[k]], values[clear[k + 1]]))
    return tips
