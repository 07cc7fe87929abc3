"""An edit to claim text, and all the edits that some rules make of a claim."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from lemmacheck.explain.syntax import Line, Phrase, Piece, Splice
from lemmacheck.language import Node

SPELLING = 0.5  # the cost of an edit that leaves what the author meant
# The goal is the likeliest place for a slip.
_SURCHARGES = {"claim": 0.0, "define": 0.5, "function": 0.5, "assume": 0.9}


@dataclass(frozen=True)
class Edit:
    cost: float
    splices: tuple[Splice, ...]
    family: str = ""  # of edits so alike that one repair speaks for all

    def overlaps(self, other: Edit) -> bool:
        return any(a.start < b.end and b.start < a.end for a in self.splices for b in other.splices)


@dataclass(eq=False, kw_only=True)
class Quantity(Phrase):
    tree: Node

    @property
    def axes(self) -> int:
        return len(self.tree.shape)


@dataclass(frozen=True)
class Stock:
    """What a statement has to offer in the place of a piece, or beside it."""

    names: list[Quantity]
    factors: list[Quantity]  # the names, and one operation on a name
    is_misfit: bool  # whether the claim is ill-formed

    @classmethod
    def of(cls, line: Line, is_misfit: bool = False) -> Stock:
        names = [Quantity(name, tree=tree) for name, tree in line.known.items() if tree.args]
        simple = (p for p in line.piece if p.kind in ("call", "T", "**") and p.parts and p.parts[0].kind == "name")
        others = {p.text: Quantity(p.text, p.binding, tree=p.tree) for p in simple if p.tree}
        return cls(names, [*names, *others.values()], is_misfit)


Change = tuple[float, Phrase | list[Splice]]  # a phrase takes the place of the piece
Rule = Callable[[Piece, Stock], Iterator[Change]]


def applied(rules: Sequence[Rule], lines: list[Line], is_misfit: bool = False) -> Iterator[Edit]:
    """Each rule at each piece; and at once at all the places of a statement where the same piece stands."""
    for line in (line for line in lines if line.kind in _SURCHARGES):
        stock = Stock.of(line, is_misfit)
        alike: dict[tuple[object, ...], dict[Piece, Edit]] = defaultdict(dict)
        for piece, rule in itertools.product(line.piece, rules):
            for cost, change in rule(piece, stock):
                splices = (piece.becomes(change),) if isinstance(change, Phrase) else tuple(change)
                edit = Edit(cost + _SURCHARGES[line.kind] + 0.05 * _is_on_the_left(piece), splices)
                what = change.text if isinstance(change, Phrase) else tuple(splice.text for splice in splices)
                alike[piece.text, rule, what][piece] = edit
                yield edit
        for group in (list(group.values()) for group in alike.values() if len(group) > 1):
            yield Edit(group[0].cost + 0.15, tuple(splice for edit in group for splice in edit.splices))


def _is_on_the_left(piece: Piece) -> bool:
    """The left side is what the author set out to compute, and so is less often wrong."""
    if (outer := piece.parent) is None:
        return False
    return (outer.kind == "relation" and piece is outer.parts[0]) or _is_on_the_left(outer)
