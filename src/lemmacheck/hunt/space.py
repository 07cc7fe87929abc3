"""A claim at fixed sizes, as a function of free parameters: one row for each, and one column for each case."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from flint import arb, ctx

from hypothesis_matrices.charts import Block, Chart, confine
from lemmacheck.evaluate import Array, Floats, Meaning, Point, Undecided
from lemmacheck.evaluate.atlas import Sizes
from lemmacheck.evaluate.exact.scalars import rational, tidy
from lemmacheck.evaluate.exact.values import entrywise
from lemmacheck.evaluate.floats.margins import TIE, residuals
from lemmacheck.evaluate.interpreter import Interpreter
from lemmacheck.evaluate.work import Work
from lemmacheck.hunt.plans import Plan
from lemmacheck.language import Node, Undefined
from lemmacheck.language.domains import BOXES
from lemmacheck.language.membership import conditions
from lemmacheck.language.text import UNBOUNDED

_ENOUGH = 0.05  # a margin beyond this must not buy a larger error in an equation
_STEPWISE = ("rank", "sign", "floor", "mod")


@dataclass(frozen=True)
class Scores:
    """For each case of a batch."""

    margin: Array  # of the goal: above 0 where it seems to fail, NaN where it seems undefined
    met: Array  # whether the hypotheses seem to hold
    fitness: Array  # what a climb raises: the margin, held down by any hypothesis that is missed
    values: list[Array]

    @property
    def counted(self) -> Array:
        """Whether a case says something: it meets the hypotheses, and the goal has a value."""
        result: Array = self.met & ~np.isnan(self.margin)
        return result


@dataclass(frozen=True, eq=False)
class Space:
    meaning: Meaning
    sizes: Sizes
    plan: Plan
    charts: Mapping[Node, Chart]  # of the variables that the plan leaves free, and of its slacks
    work: Work  # of evaluating the claim, once the variables have values
    choice: int = 0
    by_terms: bool = False
    unconfined: frozenset[Node] = frozenset()  # variables whose charts may leave their domains

    @cached_property
    def blocks(self) -> list[tuple[Node, Block, slice]]:
        """Each block of parameters, its variable, and its rows."""
        found, start = [], 0
        for symbol, chart in self.charts.items():
            for block in chart.blocks:
                found.append((symbol, block, slice(start, start := start + block.count)))
        return found

    @cached_property
    def size_key(self) -> tuple[int, ...]:
        return tuple(self.sizes.values())

    @cached_property
    def dimension(self) -> int:
        return sum(chart.count for chart in self.charts.values())

    @cached_property
    def cost(self) -> Work:
        """Of a batch, from drawing its parameters to its scores."""
        total = self.work + Work(60_000, 30, 4)
        for _, block, _ in self.blocks:
            steps = block.shape[1] if block.role == "angles" and block.triangle else 0
            total += Work(25_000 + 12_000 * steps, block.count * (6 + 1.5 * steps), 4 * block.count)
        return total

    @cached_property
    def exact_work(self) -> float:
        return self.meaning.exact_work(self.sizes)

    def judging_cost(self, wildness: float) -> float:
        """Far-flung parameters make long rationals, and each reflection lengthens them again."""
        reflections = max((block.shape[-1] for _, block, _ in self.blocks if block.role == "angles"), default=1)
        bits = (20 + 7 * wildness) * reflections
        return (
            self.exact_work
            * (1 + 4 * bool(self.equations))
            * (1 + (wildness / 25) ** 2 + math.pow(bits / 400, 1.5))
        )

    @cached_property
    def hypotheses(self) -> list[Node]:
        """All that a case has yet to meet."""
        proposition = self.meaning.proposition
        # A chart vouches for its domain, unless that has bounds which may cross.
        loose = [
            symbol
            for symbol in proposition.symbols
            if symbol not in self.charts or symbol in self.unconfined or _has_variable_bounds(symbol.domain)
        ]
        stated = [*(tree for symbol in loose for tree in conditions(symbol)), *proposition.hypotheses]
        return [tree for tree in stated if not tree.free.issubset(self.sizes)]

    @cached_property
    def equations(self) -> list[Node]:
        """The hypotheses that only solving can meet."""
        return [tree for tree in self.hypotheses if is_equation(tree) and tree not in self.plan.met]

    def _assign(self, ev: Interpreter, parameters: Array) -> None:
        start = 0
        for symbol, chart in self.charts.items():
            value = chart(parameters[start : (start := start + chart.count)])
            if symbol.domain.op in BOXES and symbol not in self.unconfined:
                ends = zip(symbol.domain.args[-2:], UNBOUNDED, strict=True)
                value = confine(value, *(None if end is none else _rounded(ev(end)) for end, none in ends))
            if symbol.domain.op == "integer":
                value = (
                    np.round(value) if value.dtype != object else entrywise(lambda x: rational(x.round()))(value)
                )
            ev.memo[symbol] = _rounded(value)
        waiting = dict(self.plan.constructed)
        while waiting:
            symbol = next(symbol for symbol, tree in waiting.items() if waiting.keys().isdisjoint(tree.free))
            ev.memo[symbol] = _rounded(ev(waiting.pop(symbol)))

    def floats(self, parameters: Array, jitter: np.random.Generator | None = None) -> Floats:
        ev = self.meaning.floats(self.sizes, {}, self.choice)
        ev.by_terms, ev.jitter = self.by_terms, jitter
        self._assign(ev, parameters)
        if jitter is not None:
            for symbol in self.charts:
                ev.memo[symbol] = ev.rounded_anew(ev.memo[symbol], symbol)
        return ev

    def score(self, parameters: Array, jitter: np.random.Generator | None = None) -> Scores:
        cases = parameters.shape[1]
        try:
            ev = self.floats(parameters, jitter)
        except (Undefined, np.linalg.LinAlgError):
            return Scores(np.full(cases, np.nan), np.zeros(cases, bool), np.full(cases, -np.inf), [])
        margin = np.broadcast_to(ev.margin(self.meaning.proposition.goal), cases)
        met, fitness = np.ones(cases, bool), _unsaturated(margin)
        for tree in self.hypotheses:
            missed = ev.margin(tree)
            met = met & (missed < 0)
            if tree in self.equations:
                fitness = np.minimum(fitness, _ENOUGH) - 4 * np.maximum(missed, 0)
            elif tree not in self.plan.met:
                fitness = np.where(
                    (missed < 0) & (missed > -3 * TIE), fitness, np.minimum(fitness, -_unsaturated(missed))
                )
        values = [ev.memo[v] for v in self.meaning.proposition.variables if v not in self.sizes]
        return Scores(margin, met, np.fmax(fitness, -np.inf), values)

    def residuals(self, parameters: Array) -> Array:
        """How far each entry of each equation is from holding."""
        ev = self.floats(parameters)
        rows = [residuals(ev, tree) for tree in self.equations]
        return np.concatenate([np.broadcast_to(row, (len(row), parameters.shape[1])) for row in rows])

    def point(self, parameters: Array) -> Point | None:
        """The exact point of one column of exact parameters."""
        ev = self.meaning.exact(self.sizes, {}, self.choice)
        try:
            with ctx.workprec(128):
                self._assign(ev, parameters[:, None])
        except (Undefined, Undecided, OverflowError):
            return None
        variables = self.meaning.proposition.variables
        # The memo has the constructed variables in an order in which each follows those that it mentions.
        formulas = {
            symbol: tree
            for symbol in list(ev.memo)
            if (tree := self.plan.constructed.get(symbol)) is not None
            and tree.free.issubset(variables)
            and any(isinstance(tidy(x), arb) for x in ev(tree).flat)
        }
        return Point(self.sizes, {v: ev.memo[v] for v in variables if v not in self.sizes}, self.choice, formulas)


def _has_variable_bounds(domain: Node) -> bool:
    member = domain.args[1] if domain.op == "family" else domain
    return member.op in BOXES and any(bound.free for bound in member.args[-2:])


def is_equation(hypothesis: Node) -> bool:
    """Whether a hypothesis is an equality that small steps can approach."""
    return hypothesis.op == "==" and not any(side.op in _STEPWISE for side in hypothesis.args)


def _unsaturated(margin: Array) -> Array:
    """A margin levels off towards 1 where one side dwarfs the other. This goes on with the log of their ratio."""
    result: Array = np.arctanh(np.clip(margin, -1 + 1e-16, 1 - 1e-16))
    return result


def _rounded(values: Array) -> Array:
    """Balls as rationals near them. The judge will see if that has left a domain or broken a hypothesis."""

    def midpoint(x: object) -> object:
        if isinstance(x, arb) and isinstance(x := tidy(x.mid()), arb):
            raise Undecided
        return rational(x) if isinstance(x, int) else x

    return entrywise(midpoint)(values) if values.dtype == object else values
