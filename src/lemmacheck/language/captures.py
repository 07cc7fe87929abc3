"""A function's arguments and a loop's items are substituted, so an average or a derivative may capture one.

Equal trees are one node, so a body does not show which of its parts were passed in. Reading it again with a
stand-in for each does.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from lemmacheck.language.calculus.derivatives import AT_A_POINT, DERIVATIVES
from lemmacheck.language.calculus.forms import fresh
from lemmacheck.language.errors import IllFormed
from lemmacheck.language.terms import Term
from lemmacheck.language.tree import Node, node, unnamed, walk

Body = Callable[[list[Node]], Node]  # from what is passed in


def refuse_captured_variable(body: Node, passed: list[Node], read: Body) -> None:
    """Refuse `g(y)` after `g(x) = grad(x * y, x)`, which would differentiate the other y too."""
    variables = {unnamed(part.args[1]) for part in walk(body) if part.op in DERIVATIVES}
    for position, arg in enumerate(map(unnamed, passed)):
        if arg in variables:
            twin = fresh(arg.domain, Term(body)).node
            apart = walk(read([*passed[:position], twin, *passed[position + 1 :]]))
            derivatives = (part for part in apart if part.op in DERIVATIVES)
            if any(unnamed(part.args[1]) is twin and arg in part.args[0].free for part in derivatives):
                raise IllFormed(
                    f"`{Term(arg)}` would be both the variable of a derivative and fixed in it; {AT_A_POINT}"
                )


class CapturedDraws:
    """After `R(t) = expect((z - t)**2)`, a random w in `R(w)` is averaged too, though it may be meant as fixed.

    The two readings part only if the claim treats `R(w)` as random, so that is when it is refused.
    """

    def __init__(self) -> None:
        self._averages: dict[Node, str] = {}  # each with the name of what it has captured

    def read(self, passed: dict[str, Node], read: Body) -> Node:
        """A body, with a note of each average in it that mixes a passed draw with draws of its own."""
        mixed = _mixed(passed, read) if any(value.is_random for value in passed.values()) else []
        body = read(list(passed.values()))
        for name in mixed:
            averages = (part for part in walk(body) if part.is_average and passed[name] in walk(part))
            self._averages.update(dict.fromkeys(averages, name))
        return body

    def refuse_if_random(self, statements: Sequence[Node]) -> None:
        if not self._averages:
            return
        if not any(statement.is_random for statement in statements):
            statements = [arg for part in walk(*statements) if part.is_average for arg in part.args]
        for part in walk(*statements):
            if name := self._averages.get(part):
                raise IllFormed(
                    f"`{name}` stands for a random quantity, so `{Term(part)}` averages over it too; "
                    "to hold it fixed, write the average out with `given=`"
                )


def _mixed(passed: dict[str, Node], read: Body) -> list[str]:
    """The names of the passed draws that share an average with other draws, and are not given in it."""
    stand_ins = {name: _stand_in(name, value) for name, value in passed.items() if value.is_random}
    with suppress(IllFormed):  # the real reading says it better
        parts = walk(read(list((passed | stand_ins).values())))
        averages = [part for part in parts if part.is_average and any(arg.is_random for arg in part.args)]
        return [
            name
            for name, fixed in stand_ins.items()
            if any(fixed in average.free and fixed not in average.given for average in averages)
        ]
    return []


def _stand_in(name: str, value: Node) -> Node:
    return node("bound", (node("value", value.shape, value.shape),), value.shape, name, value.truth)
