"""Products of array entries in index notation, and their normal form.

A factor is a letter with one label for each axis. A negative label is free, and any other is summed over, so
`A @ x` is `A(-1, 0) x(0)`. An axis of length 1 has no label. Besides the atoms, which stand for any array, there
are letters for the arrays of zeros and ones that move entries. Their rules are here.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from lemmacheck.language import Node, sizes
from lemmacheck.language.tree import ONE

Factor = tuple[str, tuple[int, ...]]
Component = tuple[Factor, ...]  # factors that summed labels hold together, numbered in a canonical way
Monomial = tuple[Component, ...]
Scope = dict[int, Node]  # the length of the axis that each label runs over


class Exhausted(Exception):
    """The budget of work is spent."""


class Unsupported(Exception):
    """This cannot be put as a polynomial."""


@dataclass(frozen=True)
class Letter:
    """An array. The kinds that are not atoms have a 1 at these places, and 0 elsewhere.

    ones: all i; delta: i == j; window: i == start + j; high: i == j // n; low: i == j % n.
    """

    kind: str
    axes: tuple[Node, ...]
    data: Any = None  # what an atom stands for; a window's start and width; the two lengths under high and low
    symmetries: tuple[tuple[int, ...], ...] = ()  # the other orders of its labels that leave it the same
    weight: int = 0  # rewriting replaces heavier letters by lighter ones
    sources: frozenset[Node] = frozenset()  # the draws that it depends on, inside an expectation


def plus(a: Node, b: Node) -> Node:
    return sizes.combine("+", a, b)


def minus(a: Node, b: Node) -> Node:
    return sizes.combine("-", a, b)


def flatten(components: Iterable[Component], first: int = 0) -> list[Factor]:
    """The factors of a product, with summed labels that are distinct and start at `first`."""
    factors: list[Factor] = []
    for component in components:
        factors += [(name, tuple(i if i < 0 else i + first for i in labels)) for name, labels in component]
        first += unused_label(component)
    return factors


def relabel(factors: Iterable[Factor], new: dict[int, int]) -> list[Factor]:
    return [(name, tuple(new.get(i, i) for i in labels)) for name, labels in factors]


def degrees(factors: Iterable[Factor]) -> Counter[int]:
    return Counter(i for _, labels in factors for i in labels)


def unused_label(factors: Iterable[Factor]) -> int:
    return 1 + max([-1, *(i for _, labels in factors for i in labels)])


class Alphabet:
    """The letters of one proof, and the work that is left for it."""

    def __init__(self, work: int, at_most: Callable[[Node, Node], bool]) -> None:
        self.letters: dict[str, Letter] = {}
        self.work = work
        self.at_most = at_most  # whether one count is known never to exceed another
        self._normal: dict[tuple[Factor, ...], tuple[Monomial, tuple[Node, ...]] | None] = {}

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise Exhausted

    def _mover(self, kind: str, axes: tuple[Node, ...], labels: tuple[int, ...], data: Any = None) -> list[Factor]:
        name = f"!{kind} {axes} {data}"
        if name not in self.letters:
            swaps = ((1, 0),) if kind == "delta" else ()
            self.letters[name] = Letter(kind, tuple(axis for axis in axes if axis is not ONE), data, swaps)
        kept = tuple(i for i, axis in zip(labels, axes, strict=True) if axis is not ONE)
        return [(name, kept)] if kept else []

    def ones(self, size: Node, i: int) -> list[Factor]:
        return self._mover("ones", (size,), (i,))

    def delta(self, size: Node, i: int, j: int) -> list[Factor]:
        return self._mover("delta", (size, size), (i, j))

    def window(self, size: Node, start: Node, width: Node, i: int, j: int) -> list[Factor]:
        """The caller answers for 0 <= start <= start + width <= size."""
        if width is size or size is ONE:
            return self.delta(size, i, j) if width is size else self.ones(width, j)
        return self._mover("window", (size, width), (i, j), (start, width))

    def pair(self, m: Node, n: Node, high: int, low: int, j: int) -> list[Factor]:
        """The factors that say j == high * n + low."""
        if ONE in (m, n):
            return self.delta(n, low, j) if m is ONE else self.delta(m, high, j)
        size = sizes.combine("*", m, n)
        return self._mover("high", (m, size), (high, j), (m, n)) + self._mover("low", (n, size), (low, j), (m, n))

    def scope(self, factors: Iterable[Factor]) -> Scope:
        """The length for each label. Factors that disagree on one are refused."""
        scope: Scope = {}
        for name, labels in factors:
            for i, axis in zip(labels, self.letters[name].axes, strict=True):
                if scope.setdefault(i, axis) is not axis:
                    raise Unsupported
        return scope

    def normal(self, factors: Iterable[Factor]) -> tuple[Monomial, tuple[Node, ...]] | None:
        """A product in normal form, and the lengths that multiply it; None if it is zero."""
        key = tuple(factors)
        if key not in self._normal:
            self._normal[key] = self._simplified(list(key))
        return self._normal[key]

    def _simplified(self, factors: list[Factor]) -> tuple[Monomial, tuple[Node, ...]] | None:
        lengths: list[Node] = []
        position = 0
        while position < len(factors):
            (name, labels), position = factors[position], position + 1
            if (letter := self.letters[name]).kind == "atom":
                continue
            self.spend(10 + len(factors))
            others = factors[: position - 1] + factors[position:]
            if letter.kind == "ones":
                if labels[0] >= 0 and labels[0] not in degrees(others):
                    lengths.append(letter.axes[0])
                factors, position = others, 0
            elif letter.kind == "window" and self._misses(letter, labels[0], others):
                return None
            elif (changed := self._moved((name, labels), others)) is not None:
                factors, position = changed, 0
        return tuple(sorted(map(self._canonical, _connected(factors)))), tuple(lengths)

    def _moved(self, factor: Factor, others: list[Factor]) -> list[Factor] | None:
        letter, (i, *rest) = self.letters[factor[0]], factor[1]
        if letter.kind == "delta":
            kept, lost = sorted(factor[1], key=lambda label: (label >= 0, abs(label)))
            if lost >= 0 or lost == kept or lost in degrees(others):
                remains = [factor] if lost < 0 and lost != kept else self.ones(letter.axes[0], kept)
                return remains + relabel(others, {lost: kept})
            return None
        # The rest have one 1 in each column, so they make their first label a function of their second.
        uses = degrees(others)[i]
        if i >= 0 and i not in rest and uses == 0:
            return (self.ones(letter.axes[1], rest[0]) if rest else []) + others
        if i >= 0 and i not in rest and uses > 1:
            fresh = itertools.count(first := unused_label([factor, *others]))
            apart = [(name, tuple(next(fresh) if j == i else j for j in labels)) for name, labels in others]
            return apart + [(factor[0], (j, *rest)) for j in range(first, first + uses)]
        return self._nested(factor, others) if letter.kind == "window" else self._paired(factor, others)

    def _windows(self, factors: list[Factor], i: int) -> Iterable[tuple[int, Node, Node, int]]:
        for position, (name, labels) in enumerate(factors):
            if (letter := self.letters[name]).kind == "window" and labels[0] == i:
                yield position, letter.data[0], letter.data[1], labels[-1]

    def _misses(self, window: Letter, i: int, others: list[Factor]) -> bool:
        return any(self.at_most(plus(*window.data), start) for _, start, _, _ in self._windows(others, i))

    def _nested(self, factor: Factor, others: list[Factor]) -> list[Factor] | None:
        """A window meets one that lies within it, or takes a window of itself."""
        letter, (i, *rest) = self.letters[factor[0]], factor[1]
        start, width = letter.data
        for _, inner, narrow, k in self._windows(others, i):
            if self.at_most(start, inner) and self.at_most(plus(inner, narrow), plus(start, width)):
                return others + self.window(width, minus(inner, start), narrow, factor[1][-1], k)
        if rest and i != rest[0] >= 0 and degrees(others)[rest[0]] == 1:
            for position, inner, narrow, k in self._windows(others, rest[0]):
                both = self.window(letter.axes[0], plus(start, inner), narrow, i, k)
                return others[:position] + others[position + 1 :] + both
        return None

    def _paired(self, factor: Factor, others: list[Factor]) -> list[Factor] | None:
        """A sum over pairs is two sums, and pairs whose parts agree are equal."""
        letter, (i, j), factors = self.letters[factor[0]], factor[1], [factor, *others]
        (m, n), a = letter.data, unused_label(factors)
        high, low = (name for name, _ in self.pair(m, n, 0, 0, 0))
        reading = [f for f in factors if j in f[1]]
        if j >= 0 and all(name in (high, low) and labels[0] != j for name, labels in reading):
            parts = (self.delta(m, k, a) if name == high else self.delta(n, k, a + 1) for name, (k, _) in reading)
            rest = [f for f in factors if j not in f[1]]
            return [*rest, *self.ones(m, a), *self.ones(n, a + 1), *itertools.chain(*parts)]
        count = degrees(factors)
        lows = [labels for name, labels in others if name == low and labels[0] >= 0 and count[labels[0]] == 2]
        for (k, first), (same, second) in itertools.permutations(lows, 2):
            tied = factor[0] == high and k == same and first == j and i >= 0 and count[i] == 2
            if tied and (high, (i, second)) in others:
                return [f for f in others if not {i, k} & set(f[1])] + self.delta(letter.axes[1], j, second)
        return None

    def orders(self, factor: Factor) -> list[tuple[int, ...]]:
        """The labels of a factor, in each order that means the same."""
        name, labels = factor
        return [labels, *(tuple(labels[k] for k in order) for order in self.letters[name].symmetries)]

    def _canonical(self, factors: list[Factor]) -> Component:
        """The least way to list a connected product, walking on from the label that was numbered last."""
        code: list[Factor] = []
        walks: list[tuple[dict[int, int], list[Factor]]] = [({}, factors)]
        for _ in factors:
            steps = []
            for names, rest in walks:
                reach = {f: max([names.get(i, -99) if i >= 0 else i for i in f[1]], default=0) for f in rest}
                nearest = max(reach.values())
                for factor in (f for f in reach if reach[f] == nearest):
                    for labels in self.orders(factor):
                        known = dict(names)
                        coded = tuple([i if i < 0 else known.setdefault(i, len(known)) for i in labels])
                        steps.append(((factor[0], coded), known, rest, factor))
                self.spend(3 + len(rest))
            code.append(min(step[0] for step in steps))
            walks = [(known, without(rest, f)) for coded, known, rest, f in steps if coded == code[-1]]
        return tuple(code)


def without(factors: list[Factor], factor: Factor) -> list[Factor]:
    position = factors.index(factor)
    return factors[:position] + factors[position + 1 :]


def _connected(factors: list[Factor]) -> list[list[Factor]]:
    groups: list[tuple[set[int], list[Factor]]] = []
    for factor in factors:
        summed, members = {i for i in factor[1] if i >= 0}, [factor]
        for group in [group for group in groups if group[0] & summed]:
            groups.remove(group)
            summed |= group[0]
            members += group[1]
        groups.append((summed, members))
    return [members for _, members in groups]
