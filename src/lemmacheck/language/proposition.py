"""The mathematics of a claim: for all variables at which the hypotheses hold, the goal holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from lemmacheck.language import limits, rewrite
from lemmacheck.language.calculus.derivatives import under_conventions
from lemmacheck.language.errors import IllFormed, PastLimit
from lemmacheck.language.sizes import SIZE_DOMAIN
from lemmacheck.language.text import to_text
from lemmacheck.language.tree import Node, walk


@dataclass(frozen=True)
class Proposition:
    symbols: tuple[Node, ...]  # sizes, variables and random quantities, each after those that its domain mentions
    hypotheses: tuple[Node, ...]
    goal: Node

    @classmethod
    def of(cls, goal: Node, hypotheses: Iterable[Node] = (), declared: Iterable[Node] = ()) -> Proposition:
        """A proposition over the symbols that it mentions, and any others that are declared."""
        hypotheses = tuple(hypotheses)
        nodes = list(walk(*declared, *hypotheses, goal))
        symbols = tuple(tree for tree in nodes if tree.op in ("variable", "random"))
        if len(symbols) > limits.SYMBOLS:
            raise PastLimit(f"a claim may have at most {limits.SYMBOLS} variables")
        names = Counter(tree.data for tree in (*symbols, *filter(_is_definition, nodes)))
        if repeated := next((name for name, times in names.items() if times > 1), None):
            raise IllFormed(f"`{repeated}` names two different things")
        return cls(symbols, hypotheses, goal)

    def map(self, change: Callable[[Node], Node]) -> Proposition:
        """The proposition with one change applied to its symbols, hypotheses and goal alike."""
        return Proposition.of(change(self.goal), map(change, self.hypotheses), map(change, self.symbols))

    @cached_property
    def plain(self) -> Proposition:
        """The form that engines work on: no notation, and the hypotheses split at `and`."""
        hypotheses = (rewrite.plain(under_conventions(tree, "and")) for tree in self.hypotheses)
        parts = (part for tree in hypotheses for part in rewrite.conjuncts(tree))
        return Proposition.of(rewrite.plain(under_conventions(self.goal, "or")), parts, self.symbols)

    @cached_property
    def variables(self) -> tuple[Node, ...]:
        """The for-all symbols, sizes among them."""
        return tuple(symbol for symbol in self.symbols if symbol.op == "variable")

    @cached_property
    def randoms(self) -> tuple[Node, ...]:
        return tuple(symbol for symbol in self.symbols if symbol.op == "random")

    @cached_property
    def is_random(self) -> bool:
        """Whether it declares a random quantity or takes an average, and so needs `chance` to give it a meaning."""
        return any(tree.op == "random" or tree.is_average for tree in self.nodes)

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """Every distinct node, arguments first."""
        return tuple(walk(*self.symbols, *self.hypotheses, self.goal))

    @cached_property
    def definitions(self) -> tuple[Node, ...]:
        return tuple(filter(_is_definition, self.nodes))

    @cached_property
    def sizes(self) -> tuple[Node, ...]:
        """The integer variables that fix a shape, an index or a range, and those that bound them."""
        counts = [axis for tree in self.nodes for axis in tree.shape]
        for tree in self.nodes:
            if tree.op in _COUNTED_ARGUMENTS:
                counts += tree.args[_COUNTED_ARGUMENTS[tree.op] :]
        free = {symbol for count in counts for symbol in count.free}
        return tuple(symbol for symbol in self.variables if symbol in free and symbol.domain.op == "integer")

    @cached_property
    def declarations(self) -> list[tuple[list[Node], Node]]:
        """Neighbouring symbols with their common domain. A plain size of a declared shape is left out."""
        implied = {size for symbol in self.symbols for axis in symbol.shape for size in axis.free}
        groups: list[tuple[list[Node], Node]] = []
        for symbol in self.symbols:
            if symbol.domain is SIZE_DOMAIN and symbol in implied:
                continue
            if groups and groups[-1][1] is symbol.domain:
                groups[-1][0].append(symbol)
            else:
                groups.append(([symbol], symbol.domain))
        return groups

    def __str__(self) -> str:
        """The proposition as claim text."""
        lines = [
            ", ".join(symbol.data for symbol in group)
            + (" ~ " if group[0].op == "random" else ": ")
            + to_text(domain)
            for group, domain in self.declarations
        ]
        lines += [f"{tree.data} = {to_text(tree.args[0])}" for tree in self.definitions]
        lines += [f"assume({to_text(tree)})" for tree in self.hypotheses]
        return "\n".join([*lines, to_text(self.goal)])


# From which argument on an operation takes counts that its shape may not show.
_COUNTED_ARGUMENTS = {"index": 1, "range": 0, "matrix_power": 1, "lowrank": 0, "projector": 0}


def _is_definition(tree: Node) -> bool:
    return tree.op == "named" and len(tree.args) == 1
