"""All that a search needs to know about evaluating one proposition."""

from __future__ import annotations

from collections.abc import Mapping

from lemmacheck.evaluate.certify import PRECISIONS, Judgement, Point, certify
from lemmacheck.evaluate.exact import Exact
from lemmacheck.evaluate.floats import Floats
from lemmacheck.evaluate.interpreter import Array
from lemmacheck.evaluate.work import SAMPLED, Work, estimate
from lemmacheck.language import Node, Proposition


class Meaning:
    """The meaning of a plain proposition with no random quantity. `chance` extends it to the others."""

    is_random = False

    def __init__(self, proposition: Proposition) -> None:
        self.proposition = proposition

    def floats(self, sizes: Mapping[Node, int], values: Mapping[Node, Array], choice: int = 0) -> Floats:
        return Floats(sizes, values, choice)

    def exact(self, sizes: Mapping[Node, int], values: Mapping[Node, Array], choice: int = 0) -> Exact:
        return Exact(sizes, values, choice)

    def certify(self, point: Point, precisions: tuple[int, ...] = PRECISIONS) -> Judgement:
        return certify(self.proposition, point, precisions, self.exact)

    def work(self, sizes: Mapping[Node, int]) -> Work:
        """What a batch in floats costs at these sizes."""
        return estimate((*self.proposition.hypotheses, self.proposition.goal), sizes)

    def exact_work(self, sizes: Mapping[Node, int]) -> float:
        """What judging one point costs, in nanoseconds."""
        work = self.work(sizes)
        # Rationals lengthen with the size of a matrix, but not with the number of points in a quadrature.
        growth = 1 if any(tree.op in SAMPLED for tree in self.proposition.nodes) else 1 + work.entries**0.5 / 8
        return 3e5 + 2 * work.per_batch + 150 * work.per_case * growth

    def shown(self, relation: Node) -> Node:
        """The form of a relation whose two sides say most to a reader."""
        return relation

    def remarks(self) -> tuple[str, ...]:
        """What a reader should know about the evaluations so far, such as how far into a tail they looked."""
        return ()
