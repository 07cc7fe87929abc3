"""A model of what evaluation costs. Budgets are shared out by it and not by a clock, so that runs repeat."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lemmacheck.evaluate.floats import Floats, quadrature, search
from lemmacheck.evaluate.floats.kernels.batches import SMALL
from lemmacheck.evaluate.floats.values import is_vectorised
from lemmacheck.language import DEFINITIONS, Node, Undefined, definition, limits, sizes
from lemmacheck.language.tree import SYMBOLS

# In nanoseconds on a current core.
_CALL = 4_000
_ENTRY = {"exp": 4.0, "log": 5.0, "xlogy": 8.0, "**": 6.0, "sin": 10.0, "cos": 10.0, "sort": 15.0}
# As multiples of the eigenvalues of a symmetric matrix.
_FACTORISATIONS = {
    "det": 0.2,
    "logdet": 0.2,
    "inv": 1.0,
    "matrix_power": 0.3,
    "eigvals": 1.0,
    "<<": 1.0,
    "opnorm": 1.2,
    "svdvals": 2.2,
    "rank": 1.8,
    "spectral_radius": 4.0,
    "pinv": 3.0,
    "proj": 2.5,
    **dict.fromkeys(("eigvecs", "powm", "logm", "expm"), 3.0),
}
# Binders with no finite range: how often the body is called, and at how many points in all.
SAMPLED = {"integral_over": quadrature.effort, "series_over": quadrature.effort, "search_over": search.effort}


@dataclass(frozen=True)
class Work:
    """Times are in nanoseconds."""

    per_batch: float = 0.0
    per_case: float = 0.0
    entries: float = 0.0  # of memory that one case holds

    def __add__(self, other: Work) -> Work:
        return Work(self.per_batch + other.per_batch, self.per_case + other.per_case, self.entries + other.entries)

    def of(self, cases: int) -> float:
        return self.per_batch + self.per_case * cases


def estimate(trees: Iterable[Node], counts: Mapping[Node, int]) -> Work:
    """The cost of evaluating some trees together. Raises OverflowError if an array would pass the limit."""
    seen: set[Node] = set()

    def visit(tree: Node, counts: Mapping[Node, int], loops: Mapping[Node, tuple[int, int]]) -> Work:
        if tree in seen or tree.op in SYMBOLS:
            return Work()
        seen.add(tree)
        if tree.op in DEFINITIONS and tree.op not in Floats.rules:
            return visit(definition(tree), counts, loops)
        try:
            own = _own_work(tree, counts)
            if tree.op in SAMPLED:
                index, (calls, points) = tree.args[0], SAMPLED[tree.op](tree)
                own += Work(10 * _CALL * calls, 8 * points, 3 * points)
                loops, counts = {**loops, index: (calls, points)}, {**counts, index: 8}
            elif tree.is_binder and (index := tree.args[0]).domain.op == "range":
                start, stop, step = (sizes.whole(end, counts) for end in index.domain.args)
                rounds = range(start, stop, step or 1)
                if (length := max(1, len(rounds))) > limits.ENTRIES:
                    raise OverflowError(f"a range has more than {limits.ENTRIES:,} values")
                loops = {**loops, index: (1 if is_vectorised(tree) else length, length)}
                counts = {**counts, index: rounds[len(rounds) // 2] if rounds else start}
        except Undefined:
            return Work()
        calls, times = (math.prod(loops[s][k] for s in tree.free if s in loops) for k in (0, 1))
        total = Work(own.per_batch * calls, own.per_case * times, own.entries * times)
        return sum((visit(arg, counts, loops) for arg in tree.args), total)

    return sum((visit(tree, counts, {}) for tree in trees), Work())


def _own_work(tree: Node, counts: Mapping[Node, int]) -> Work:
    if tree.op in ("number", "slice"):
        return Work()
    shapes = [sizes.dimensions(part, counts) for part in (tree, *(() if tree.is_binder else tree.args))]
    entries = math.prod(shapes[0])
    largest = max(shapes, key=math.prod)
    if tree.op == "matrix_power" and abs(sizes.whole(tree.args[1], counts)) > limits.ENTRIES:
        raise OverflowError(f"the exponent of `matrix_power` is above {limits.ENTRIES:,}")
    if tree.op == "@":
        return Work(2 * _CALL, min(0.4 * entries * shapes[2][0], 60 + 2 * math.prod(largest)), entries)
    if tree.op in _FACTORISATIONS and len(largest) == 2:
        m, n = sorted(largest)
        multiple = _FACTORISATIONS[tree.op]
        if m <= SMALL:  # many calls, each across the batch
            return Work(5 * _CALL + 1_500 * multiple * m**3, 1.2 * multiple * m * m * n, 3 * entries)
        return Work(10 * _CALL, multiple * (55 * m * n + 0.05 * m * m * n), 3 * entries)
    touched = entries if tree.op in ("index", "T") else math.prod(largest)
    return Work(
        _CALL * (6 if tree.truth else 1), touched * _ENTRY.get(tree.op, 3.0 if tree.truth else 0.7), entries
    )
