"""Equations as rules that replace their largest term, and the new rules that their overlaps give."""

from __future__ import annotations

import heapq
import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from flint import fmpq

from lemmacheck.prove.kernel.algebra import Poly, join
from lemmacheck.prove.kernel.network import Factor, Monomial, Unsupported, degrees, flatten, relabel
from lemmacheck.prove.kernel.theory import Lemma, Theory, Use

_APART = 1000  # added to the labels of a pattern, to tell them from those of its target


@dataclass(frozen=True)
class Rule:
    source: int | Lemma
    poly: Poly
    lead: Monomial

    @cached_property
    def pattern(self) -> list[Factor]:
        return flatten(self.lead)

    @cached_property
    def names(self) -> Counter[str]:
        return Counter(name for name, _ in self.pattern)


class Rewriter:
    def __init__(self, theory: Theory) -> None:
        self.theory, self.alphabet = theory, theory.alphabet
        self.rules: list[Rule] = []
        self._facts_read = 0
        self._rules_paired = 0
        self._overlaps: list[tuple[int, int, tuple[Use, Use]]] = []
        self._serial = itertools.count()
        self._orders: dict[Monomial, Any] = {}
        self._steps: dict[Monomial, tuple[Use, Poly] | int] = {}  # a step, or how many rules do not apply

    def order(self, monomial: Monomial) -> Any:
        if monomial not in self._orders:
            names = sorted((name for component in monomial for name, _ in component), reverse=True)
            free = len({i for component in monomial for _, labels in component for i in labels if i < 0})
            self._orders[monomial] = (free, self.theory.weight(monomial), len(names), names, monomial)
        return self._orders[monomial]

    def reduce(self, poly: Poly) -> tuple[Poly, tuple[Use, ...]]:
        """What is left when no rule applies, and the multiples of equations that were taken away."""
        while self._facts_read < len(self.theory.facts):
            position, self._facts_read = self._facts_read, self._facts_read + 1
            if (fact := self.theory.facts[position]).relation == "==":
                for use in self._blocks(fact.poly, Use(position, fmpq(1), (), ())):
                    self._learn(
                        join([(fact.poly, dict(use.labels))], use.context) if use.context else fact.poly, (use,)
                    )
        return self._reduced(poly)

    def _blocks(self, poly: Poly, whole: Use) -> Iterator[Use]:
        """Each block of rows or of columns of an equation, and then all of it."""
        windows = {
            (name, ls[0], len(ls)) for name, ls in poly.factors if self.alphabet.letters[name].kind == "window"
        }
        for name, i, axes in sorted(window for window in windows if window[1] < 0):
            yield replace(whole, labels=((i, 0),), context=((name, (0, i)[:axes]),))
        yield whole

    def _reduced(self, poly: Poly) -> tuple[Poly, tuple[Use, ...]]:
        terms, uses = dict(poly.terms), []
        pending = {monomial for monomial in terms if self._step(monomial)}
        while pending:
            self.alphabet.spend(10 + len(pending) // 2)
            pending.remove(monomial := max(pending, key=self.order))
            if (c := terms[monomial]) and (step := self._step(monomial)):
                use, zero = step
                uses.append(Use(use.source, use.scale * c, use.labels, use.context))
                for other, d in zero.terms.items():
                    terms[other] = terms.get(other, 0) - c * d
                    pending.update([other] if other != monomial and self._step(other) else [])
        return Poly(self.alphabet, {m: c for m, c in terms.items() if c}), tuple(uses)

    def _step(self, monomial: Monomial) -> tuple[Use, Poly] | None:
        """A multiple of a rule whose largest term is this one."""
        known = self._steps.get(monomial, 0)
        if not isinstance(known, int):
            return known
        if known < len(self.rules):
            self.alphabet.spend(3 + (len(self.rules) - known) // 2)
            names = set(self.order(monomial)[3])
            for rule in (rule for rule in self.rules[known:] if rule.names.keys() <= names):
                for use in self.instances(rule, monomial):
                    zero = join([(rule.poly, dict(use.labels))], use.context)
                    if zero and max(zero.terms, key=self.order) == monomial:
                        scale = 1 / zero.terms[monomial]
                        self._steps[monomial] = step = Use(use.source, scale, use.labels, use.context), zero * scale
                        return step
            self._steps[monomial] = len(self.rules)
        return None

    def instances(self, rule: Rule, monomial: Monomial) -> Iterator[Use]:
        for labels, rest, _ in self._matches(rule.pattern, flatten(monomial), partly=False):
            yield Use(rule.source, fmpq(1), tuple((i, labels[i]) for i in rule.poly.scope), tuple(rest))

    def _matches(
        self, pattern: list[Factor], target: list[Factor], *, partly: bool
    ) -> Iterator[tuple[dict[int, int], list[Factor], list[Factor]]]:
        """Where the labels of a pattern go, what is left of the target, and what is left of the pattern."""

        def extend(
            k: int, labels: dict[int, int], rest: list[Factor], spare: list[Factor]
        ) -> Iterator[tuple[dict[int, int], list[Factor], list[Factor]]]:
            self.alphabet.spend(4)
            if k == len(pattern):
                # A summed label of the pattern is its own: nothing else may touch it.
                images, outside = list(labels.values()), degrees(rest)
                summed = (j for i, j in labels.items() if i >= 0)
                if all(images.count(j) == 1 and j not in outside and (partly or j >= 0) for j in summed):
                    yield labels, rest, spare
                return
            name, wanted = pattern[k]
            for position, factor in enumerate(rest):
                if factor[0] == name and factor not in rest[:position]:
                    for order in dict.fromkeys(self.alphabet.orders(factor)):
                        new = dict(labels)
                        if all(new.setdefault(i, j) == j for i, j in zip(wanted, order, strict=True)):
                            yield from extend(k + 1, new, rest[:position] + rest[position + 1 :], spare)
            if partly and (wanted or all(factor[0] != name for factor in rest)):
                yield from extend(k + 1, labels, rest, [*spare, pattern[k]])

        return extend(0, {}, target, [])

    def _learn(self, poly: Poly, uses: tuple[Use, ...]) -> None:
        """Make a rule of an equation, and of its transpose, unless the others already give it."""
        left, taken = self._reduced(poly)
        if not left:
            return
        lead = max(left.terms, key=self.order)
        if Poly(self.alphabet, {lead: fmpq(1)}).scope != left.scope:
            return
        lemma = Lemma((*uses, *(Use(use.source, -use.scale, use.labels, use.context) for use in taken)))
        if all(self.theory.nonempty(size) for i, size in poly.scope.items() if i not in left.scope):
            self.rules.append(Rule(lemma, left, lead))
            if len(left.scope) == 2 and len(set(left.scope.values())) == 1:
                swap = tuple(zip(left.scope, reversed(left.scope), strict=True))
                self._learn(left.at(dict(swap)), (Use(lemma, fmpq(1), swap, ()),))

    def complete(self) -> bool:
        """Learn from the smallest overlap of two rules that tells something new, if there is one."""
        for k in range(self._rules_paired, len(self.rules)):
            for other in self.rules[: k + 1]:
                if not other.names.keys().isdisjoint(self.rules[k].names):
                    for size, uses in self._superposed(other, self.rules[k]):
                        heapq.heappush(self._overlaps, (size, next(self._serial), uses))
        self._rules_paired = len(self.rules)
        polys = {rule.source: rule.poly for rule in self.rules}
        while self._overlaps and len(self.rules) == self._rules_paired:
            uses = heapq.heappop(self._overlaps)[2]
            try:
                first, second = (
                    join([(polys[use.source], dict(use.labels))], use.context) * use.scale for use in uses
                )
                if all(map(self.theory.nonempty, (first.scope | second.scope).values())):
                    self._learn(first + second, uses)
            except Unsupported:
                continue
        return len(self.rules) > self._rules_paired

    def _superposed(self, first: Rule, second: Rule) -> Iterator[tuple[int, tuple[Use, Use]]]:
        """Each product that both rules can rewrite with factors in common, as the difference of the two ways."""
        for labels, rest, spare in self._matches(second.pattern, first.pattern, partly=True):
            if len(spare) == len(second.pattern) or not (spare or rest or first is not second):
                continue
            labels = {i: labels.get(i, i + _APART) for i in degrees(second.pattern)}
            spare = relabel(spare, labels)
            if any(0 <= i < _APART // 2 for i in degrees(spare)):
                continue
            summed = {i for i in degrees(first.pattern) if i >= 0} | {j for i, j in labels.items() if i >= 0}
            every = list(degrees(first.pattern + spare))
            free = [i for i in every if i not in summed]
            if len(free) <= 2:
                new = {i: -1 - free.index(i) if i in free else k for k, i in enumerate(every)}
                ours = tuple((i, new[i]) for i in first.poly.scope)
                theirs = tuple((i, new[labels[i]]) for i in second.poly.scope)
                yield (
                    len(first.pattern) + len(spare),
                    (
                        Use(first.source, 1 / first.poly.terms[first.lead], ours, tuple(relabel(spare, new))),
                        Use(second.source, -1 / second.poly.terms[second.lead], theirs, tuple(relabel(rest, new))),
                    ),
                )
