"""Which averages are enumerated and which are sampled at given sizes, and what that costs."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress

from lemmacheck.chance.routes import enumerated
from lemmacheck.chance.routes.tails import Ray, isolated
from lemmacheck.chance.trees import randoms
from lemmacheck.evaluate.floats.values import is_vectorised
from lemmacheck.evaluate.work import SAMPLED, Work, estimate
from lemmacheck.language import Node, Undefined, limits, sizes, walk
from lemmacheck.language.tree import SYMBOLS

Counts = Mapping[Node, int]

OWN_OPERATIONS = frozenset({"prob", "expect", "observed", "attempt", "held_over", "quadratic_tail"})
MOST_COINS = 12
PILOT = 192  # samples in each round of adaptation
LEAST_SAMPLES = 768  # for each case of a batch
_BATCH_WORK = 3e6  # a small batch takes more samples, up to this much
_MOST_ENTRIES = 4e6
_ROUNDS = 10  # that adaptation takes, as a rule
CURVE_ROUNDS = 20
_REUSE = 3  # batches that one curve serves, as a rule
# In nanoseconds for each entry.
_DRAW = {"normal": 2, "bernoulli": 3, "uniform": 15, "exponential": 30, "laplace": 30}
_INVERSION = 1500
_WEIGHING = 45
_CONTOUR = 12_000


def enumeration(average: Node, counts: Counts) -> Node | None:
    """The average as a finite sum, if that is short enough at these sizes."""
    found = enumerated(average.args[0])
    return found[1] if found and sizes.whole(found[0], counts) <= MOST_COINS else None


def tabulated(average: Node, counts: Counts) -> tuple[Node, Ray] | None:
    """An event as a ray of a quantity that depends on the sizes alone."""
    found = isolated(average.args[0])
    if not found or any(part.op in OWN_OPERATIONS for part in walk(found[0])):
        return None
    return found if all(s.op == "random" or s in counts for s in found[0].free) else None


def one_sample(x: Node, counts: Counts, weighed: bool) -> Work:
    """Drawing and evaluating it. What is not random is evaluated once, and not counted here."""
    dimensions = {s: math.prod(sizes.dimensions(s, counts)) for s in randoms(x)}
    drawing = sum(n * (_DRAW.get(s.domain.op, _INVERSION) + _WEIGHING * weighed) for s, n in dimensions.items())
    whole, fixed = estimate([x], counts), estimate(_largest_fixed_parts(x), counts)
    held = sum(dimensions.values()) * (8 if weighed else 2)
    return Work(
        whole.per_batch + 4e5 * weighed,
        max(0, whole.per_case - fixed.per_case) + drawing + 15 + 100 * weighed,
        max(0, whole.entries - fixed.entries) + held + 8,
    )


def _largest_fixed_parts(x: Node) -> list[Node]:
    if not x.is_random:
        return [] if any(s.op == "bound" for s in x.free) else [x]
    return [part for arg in (() if x.op in SYMBOLS else x.args) for part in _largest_fixed_parts(arg)]


def samples(x: Node, counts: Counts, cases: int) -> int:
    each = one_sample(x, counts, x.truth)
    return int(max(LEAST_SAMPLES, min(_BATCH_WORK / each.per_case, _MOST_ENTRIES / each.entries) / cases))


def fits(event: Node, counts: Counts, cases: int) -> bool:
    """Whether there is room to sample an event for a batch that was not planned with that in mind."""
    return cases * LEAST_SAMPLES * one_sample(event, counts, True).entries <= 4 * _MOST_ENTRIES


def curve_samples(y: Node, counts: Counts) -> int:
    """In each round."""
    return int(max(LEAST_SAMPLES, _BATCH_WORK / 4 / one_sample(y, counts, True).per_case))


def extra_work(trees: Iterable[Node], counts: Counts) -> Work:
    """What the operations of chance add to the cost of some trees."""
    seen: set[Node] = set()

    def visit(tree: Node, counts: Counts, calls: float, times: float) -> Work:
        if tree in seen or tree.op in SYMBOLS:
            return Work()
        seen.add(tree)
        own = Work()
        with suppress(Undefined):
            if tree.op in SAMPLED:
                effort = SAMPLED[tree.op](tree)
                counts, calls, times = {**counts, tree.args[0]: 8}, calls * effort[0], times * effort[1]
            elif tree.is_binder and (index := tree.args[0]).domain.op == "range":
                start, stop, _ = (sizes.whole(end, counts) for end in index.domain.args)
                counts, length = {**counts, index: max(start, stop - 1)}, max(1, stop - start)
                if length > limits.ENTRIES:
                    raise OverflowError(f"a sum has more than {limits.ENTRIES:,} terms")
                calls, times = calls * (1 if is_vectorised(tree) else length), times * length
            own = _own_work(tree, counts)
        if not any(s.op in ("bound", "random") for s in tree.free):
            calls, times = (calls, times) if tree.is_binder else (1, 1)
        total = Work(own.per_batch * calls, own.per_case * times, own.entries * times / calls)
        if tree.op in ("prob", "expect") and tree.args[0].is_random:
            times *= LEAST_SAMPLES if enumeration(tree, counts) is None else 2**MOST_COINS
        return sum(
            (visit(arg, counts, calls, times) for arg in tree.args[: 1 if tree.op == "attempt" else None]), total
        )

    return sum((visit(tree, counts, 1, 1) for tree in trees), Work())


def _own_work(tree: Node, counts: Counts) -> Work:
    if tree.op == "quadratic_tail":
        n = sizes.dimensions(tree.args[1], counts)[0]
        # A form that is built from projectors, or from no matrix at all, is nearly always a chi-square.
        parts = list(walk(tree.args[0]))
        simple = any(p.op in ("proj", "pinv") for p in parts) or not any(
            p.op == "variable" and p.shape for p in parts
        )
        return Work(
            1e5 if simple else 8e5, 300 + _CONTOUR * n * (0.02 if simple else 1) + n**3 / 10, 600 * n + 4 * n * n
        )
    if tree.op in ("gammainc", "gammaincc", "betainc"):
        return Work(2e4, 400, 1)
    if tree.op not in ("prob", "expect"):
        return Work()
    if finite := enumeration(tree, counts):
        return estimate([finite], counts) + extra_work([finite], counts)
    x = tree.args[0]
    if found := tabulated(tree, counts):
        each, n = one_sample(found[0], counts, True), curve_samples(found[0], counts)
        if n * each.entries > 4 * _MOST_ENTRIES:
            raise OverflowError("one sample would take too much memory")
        return Work(CURVE_ROUNDS * each.of(n) / _REUSE, 2000, 16)
    each, rounds = one_sample(x, counts, x.truth), _ROUNDS * x.truth
    drawn = LEAST_SAMPLES + rounds * PILOT
    return Work(_BATCH_WORK + (1 + rounds) * each.per_batch, drawn * each.per_case, LEAST_SAMPLES * each.entries)
