"""A claim at its smallest sizes."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from lemmacheck.language import IllFormed, Node, Proposition, Undefined, conjuncts, number, sizes, substitute
from lemmacheck.language.terms import apply

_STEPS = 3  # values of each size
_MOST_SIZES = 5
_MOST_INSTANCES = 8
_RELATIONS = {"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}}


def small_instances(proposition: Proposition) -> Iterator[tuple[dict[str, int], Proposition]]:
    """A plain proposition with numbers for its sizes, smallest first. Sizes that it rules out are left out."""
    unknowns = proposition.sizes
    if not 0 < len(unknowns) <= _MOST_SIZES:
        return iter(())
    offsets = sorted(itertools.product(range(_STEPS), repeat=len(unknowns)), key=lambda ks: (max(ks), sum(ks)))
    instances = (_instance(proposition, dict(zip(unknowns, ks, strict=True))) for ks in offsets)
    return itertools.islice(filter(None, instances), _MOST_INSTANCES)


def _instance(proposition: Proposition, offsets: dict[Node, int]) -> tuple[dict[str, int], Proposition] | None:
    values: dict[Node, Node] = {}
    try:
        for size, offset in offsets.items():
            least = sizes.constant(substitute(size.domain.args[0], values))
            values[size] = number(offset - (-(least or 0) // 1))
        limits = [apply("<=", *pair) for s in offsets for pair in ((s.domain.args[0], s), (s, s.domain.args[1]))]
        limits += [
            apply("<=", *s.domain.args[::-1])
            for s in proposition.symbols
            if s.domain.op in ("stiefel", "projector")
        ]
        limits += [part for hypothesis in proposition.hypotheses for part in conjuncts(hypothesis)]
        if any(_is_false(substitute(limit, values)) for limit in limits):
            return None
        instance = proposition.map(lambda tree: substitute(tree, values))
    except (IllFormed, Undefined):
        return None
    return {size.data: sizes.whole(value, {}) for size, value in values.items()}, instance


def _is_false(statement: Node) -> bool:
    if statement.op not in _RELATIONS:
        return False
    a, b = map(sizes.constant, statement.args)
    return a is not None and b is not None and (a > b) - (a < b) not in _RELATIONS[statement.op]
