"""The logic of a claim. Each rule turns a counterexample to a sequent into one to the sequents that it returns.

A counterexample is a point where the hypotheses are true and the goal is false, and so all of them are defined.
"""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace

from lemmacheck.language import Node, Proposition, apply, number, sizes, substitute
from lemmacheck.language.definedness import is_defined
from lemmacheck.language.tree import ONE, ZERO, node, unused
from lemmacheck.prove.kernel.network import Unsupported, minus

_UNROLLED = 16


@dataclass(frozen=True)
class Sequent:
    symbols: tuple[Node, ...]
    hypotheses: tuple[Node, ...]
    goal: Node
    standing: int  # how many of the hypotheses are the claim's own

    @classmethod
    def of(cls, proposition: Proposition) -> Sequent:
        plain = proposition.plain
        return cls(plain.symbols, plain.hypotheses, plain.goal, len(plain.hypotheses)).opened()

    def given(self, hypothesis: Node, goal: Node) -> Sequent:
        return replace(self, hypotheses=(*self.hypotheses, hypothesis), goal=goal).opened()

    def showing(self, goal: Node) -> Sequent:
        return replace(self, goal=goal).opened()

    def opened(self) -> Sequent:
        """The sequent with a goal that is a relation, a conjunction or a disjunction, where that can be had."""
        match self.goal.op, self.goal.args:
            case "implies", (premise, conclusion):
                return self.given(premise, conclusion)
            case "not", (statement,) if negation(statement).op != "not":
                return self.showing(negation(statement))
            case "!=", (a, b) if not a.shape and not b.shape:
                return self.showing(apply("or", apply("<", a, b), apply("<", b, a)))
            case (("all_over" | "any_over") as op, (index, body)) if index.domain.op == "range":
                if (rounds := _rounds(index)) is not None:
                    parts = [substitute(body, {index: number(k)}) for k in rounds]
                    connective, empty = ("and", "==") if op == "all_over" else ("or", "<")
                    joined = functools.partial(apply, connective)
                    return self.showing(functools.reduce(joined, parts) if parts else apply(empty, ZERO, ZERO))
                if op == "all_over" and index.domain.args[2] is ONE:
                    return self._for_any(index, body)
        return self

    def _for_any(self, index: Node, body: Node) -> Sequent:
        start, stop, _ = index.domain.args
        name = unused(index.data, {symbol.data for symbol in self.symbols})
        variable = node("variable", (node("integer", (start, minus(stop, ONE))),), (), name)
        return replace(self, symbols=(*self.symbols, variable)).showing(substitute(body, {index: variable}))

    def halves(self) -> tuple[Sequent, Sequent]:
        """For `and`, two sequents that are both needed. For `or`, two of which either will do."""
        first, second = self.goal.args
        if self.goal.op == "and":
            return self.showing(first), self.given(first, second)
        return self.given(negation(second), first), self.given(negation(first), second)

    def cases(self, condition: Node) -> tuple[Sequent, Sequent]:
        """The sequent where a condition holds, and where it does not."""
        if not is_decidable(condition) or not condition.free <= set(self.symbols):
            raise Unsupported
        return self.given(condition, self.goal), self.given(negation(condition), self.goal)


def _rounds(index: Node) -> range | None:
    ends = [sizes.constant(end) for end in index.domain.args]
    if any(end is None or abs(end) > _UNROLLED for end in ends) or not ends[2]:
        return None
    return range(*(int(end or 0) for end in ends))


def is_decidable(condition: Node) -> bool:
    """Whether a statement is a comparison that is true or false at every point."""
    return condition.op in ("==", "!=", "<", "<=") and all(map(is_defined, condition.args))


def negation(statement: Node) -> Node:
    match statement.op, statement.args:
        case "not", (inner,):
            return inner
        case (("==" | "!=") as op, (a, b)):
            return apply("!=" if op == "==" else "==", a, b)
        case (("<" | "<=") as op, (a, b)) if not a.shape and not b.shape:
            return apply("<=" if op == "<" else "<", b, a)
        case (("and" | "or") as op, (a, b)):
            return apply("or" if op == "and" else "and", negation(a), negation(b))
        case "implies", (a, b):
            return apply("and", a, negation(b))
    return apply("not", statement)
