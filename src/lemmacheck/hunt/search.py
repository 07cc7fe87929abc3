"""The state that all methods share, and the scheduler that divides the work among them."""

from __future__ import annotations

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lemmacheck.evaluate import Array, Meaning
from lemmacheck.evaluate.atlas import Sizes, charts_for
from lemmacheck.hunt.footing import Footing
from lemmacheck.hunt.ladder import REACH, Ladder
from lemmacheck.hunt.plans import Plan, plans
from lemmacheck.hunt.referee import Referee
from lemmacheck.hunt.space import Scores, Space, is_equation
from lemmacheck.hunt.tally import Tally
from lemmacheck.language import Node

Methods = Mapping[Callable[["Search"], Iterator[None]], float]  # each with its share of the work

TRIVIAL = 1e-9  # a case this close to equality is taken to be one, and nowhere to climb from
_MOST_ENTRIES = 1 << 22  # in one batch, which bounds memory
_MOST_CASES = 1 << 14
_HEAD_START = 20e6  # of work, so that the first suspects are judged at once
_RUNG_SHARES = (0.6, 2.5, 3.0, 2.0, 1.5, 1.5, 1.0, 1.0, *[0.4] * (len(REACH) - 8))
_GIVE_UP = 300  # draws in a row that find no new sizes


@dataclass(frozen=True)
class Budget:
    """A search stops at the first of these."""

    work: float = math.inf  # modelled nanoseconds
    cases: float = math.inf  # points tried
    deadline: float = math.inf  # by `clock`
    clock: Callable[[], float] = time.monotonic

    @property
    def batch(self) -> float:
        """The most cases at once. A budget in cases must last for many batches, or no climb would get far."""
        return min(self.cases / 12, 5 * math.sqrt(self.cases))


@dataclass
class Method:
    """A way to search: a generator that pauses after each batch."""

    steps: Iterator[None]
    share: float
    spent: float = 0.0
    progress: float = 1.0  # multiplies the share while the method keeps setting records
    rungs: dict[int, float] = field(default_factory=lambda: defaultdict(float))  # the work spent on each
    rung: int = 0


@dataclass(frozen=True)
class Record:
    fitness: float
    space: Space
    parameters: Array


class Search:
    def __init__(
        self,
        meaning: Meaning,
        seed: int,
        methods: Methods,
        only: Sequence[Sizes] = (),
    ) -> None:
        """With `only`, the search keeps to those sizes."""
        self.meaning, self._only = meaning, only
        self.rng = np.random.Generator(np.random.SFC64(seed))
        with np.errstate(all="ignore"):
            self.ladder = Ladder(meaning)
        self.plans = plans(meaning.proposition)
        self.footing = Footing(self.ladder, self.rng, self._likeliest_space)
        self.referee = Referee(self.rng)
        self.tally = Tally()
        self.records: dict[int, Record] = {}  # the best point on each rung
        self.tried = 0
        self.spent = 0.0
        self.budget = Budget()
        self._methods = [Method(method(self), share) for method, share in methods.items()]
        self._running = self._methods[0]
        # The shares of batches that met the hypotheses, and the batches. An equation is seldom met by chance.
        equations = set(filter(is_equation, meaning.proposition.hypotheses))
        self._yields = [[1.0 if equations <= plan.met else 0.1, 1.0] for plan in self.plans]
        self._visited: set[tuple[int, ...]] = set()
        self._has_choice = any(tree.op == "eigvecs" for tree in meaning.proposition.nodes)

    def run(self, budget: Budget) -> None:
        """Search until a counterexample is confirmed or the budget, counted from the very start, is spent."""
        self.budget = budget
        with np.errstate(all="ignore"):
            while self._methods and not self.referee.counterexample and not self._exhausted():
                self._running = method = min(self._methods, key=lambda m: m.spent / (m.share * m.progress))
                if next(method.steps, StopIteration) is StopIteration:
                    self._methods.remove(method)

    @property
    def total_work(self) -> float:
        return self.spent + self.referee.spent + self.footing.spent

    def _exhausted(self) -> bool:
        budget = self.budget
        return self.total_work >= budget.work or self.tried >= budget.cases or budget.clock() >= budget.deadline

    def spaces(self, batches: int = 1, cases: Callable[[Space], int] = lambda space: 16) -> Iterator[Space]:
        """Spaces for the running method, on the rung that has had least of its share.

        A rung is charged in advance for so many batches of so many cases, so dear ones wait for a long search.
        """
        method, misses = self._running, 0
        prices = dict.fromkeys(range(len(self._only or REACH) if self.ladder.symbols else 1), 0.0)
        while misses < _GIVE_UP:
            shares = self._shares()
            rung = min(prices, key=lambda r: (method.rungs[r] + prices[r] + r) / shares[r])
            sizes = self._only[rung] if self._only else self.footing.draw(rung, self.spent)
            space = None if sizes is None else self.space(sizes)
            if space is None or (not space.dimension and (*space.size_key, space.choice) in self._visited):
                method.rungs[rung] += 1e5 + method.rungs[rung] / 4
                misses += 1
                continue
            price, before = batches * space.cost.of(cases(space)), prices[rung]
            for higher in range(rung, len(prices)):
                prices[higher] = max(prices[higher], price) if higher > rung else price
            if price <= 2 * before or len(prices) == 1 or price < 1e6:
                misses, method.rung = 0, rung
                yield space

    def _shares(self) -> list[float]:
        """Sizes grow while it pays: the rungs just above a rising run of records get more."""
        best = max(self.records, key=lambda r: self.records[r].fitness, default=0)
        rising = best >= 3 and self.records[best].fitness < -1e-4
        extra = {best: 2, best + 1: 8, best + 2: 8} if rising else {}
        return [share + extra.get(rung, 0) for rung, share in enumerate(_RUNG_SHARES)]

    def space(self, sizes: Sizes, plan: Plan | None = None, *, plain: bool = False) -> Space:
        """A space at admissible sizes. The charts are chosen at random, unless the `plain` ones are asked for."""
        if plan is None:
            rates = np.array([met / tried + 0.05 for met, tried in self._yields])
            plan = self.plans[self.rng.choice(len(rates), p=rates / rates.sum()) if len(rates) > 1 else 0]
        fixed = {*sizes, *plan.constructed}
        free = [v for v in (*self.meaning.proposition.variables, *plan.slacks) if v not in fixed]
        odds = 0.0 if plain or self.rng.random() < 0.5 else 0.7
        kinds = {v: int(self.rng.integers(1, 3)) * (self.rng.random() < odds) for v in free}
        return self._space(sizes, plan, kinds, int(self.rng.integers(16)) * self._has_choice)

    def _likeliest_space(self, sizes: Sizes) -> Space:
        return self.space(sizes, max(self.plans, key=lambda plan: len(plan.met)), plain=True)

    def _space(self, sizes: Sizes, plan: Plan, kinds: Mapping[Node, int], choice: int) -> Space:
        work = self.ladder.work(sizes)
        assert work is not None
        charts = {v: charts_for(v, sizes)[: kind + 1][-1] for v, kind in kinds.items()}
        return Space(self.meaning, sizes, plan, charts, work, choice)

    def like(self, space: Space, sizes: Sizes) -> Space:
        """The same space at other sizes."""
        kinds = {
            v: [other.blocks for other in charts_for(v, space.sizes)].index(chart.blocks)
            for v, chart in space.charts.items()
        }
        return replace(self._space(sizes, space.plan, kinds, space.choice), by_terms=space.by_terms)

    def batch_size(self, space: Space, overheads: float = 4) -> int:
        """Enough cases to outweigh the fixed cost of a batch so many times.

        There are fewer at first, so that a short search still sees many sizes, and more as the search goes on.
        """
        if not space.dimension:
            return 1
        cost = space.cost
        wanted = overheads * np.clip(self.spent / 1000, cost.per_batch / 4, 5 * cost.per_batch) / cost.per_case
        least = min(32, self.spent / 50 / cost.per_case)
        most = min(_MOST_ENTRIES / cost.entries, _MOST_CASES, self.budget.batch)
        return int(max(1, min(max(wanted, least), most)))

    def charge(self, work: float) -> None:
        self.spent += work
        self._running.spent += work
        self._running.rungs[self._running.rung] += work

    def score(self, space: Space, parameters: Array) -> Scores:
        """Evaluate a batch: count it, send its suspects to the judge, and discount what was only noise."""
        most = max(1, int(_MOST_ENTRIES / space.cost.entries))
        if parameters.shape[1] > most:
            parts = [self.score(space, parameters[:, k : k + most]) for k in range(0, parameters.shape[1], most)]
            margin, met, fitness = (
                np.concatenate(x) for x in zip(*((p.margin, p.met, p.fitness) for p in parts), strict=True)
            )
            return Scores(margin, met, fitness, [])
        cases = parameters.shape[1]
        if self.referee.counterexample or (self.tried and self._exhausted()):
            return Scores(np.full(cases, np.nan), np.zeros(cases, bool), np.full(cases, -np.inf), [])
        scores = space.score(parameters)
        if cases > (left := self.budget.cases - self.tried):
            scores.met[int(left) :] = False
        if not space.dimension:
            self._visited.add((*space.size_key, space.choice))
        self.tried += cases
        self.charge(space.cost.of(cases))
        self.tally.add(space, parameters, scores)
        self.footing.note(space, scores)
        yields = self._yields[self.plans.index(space.plan)]
        yields[:] = yields[0] + scores.met.mean(), yields[1] + 1
        # A violation that the referee has let pass is noise, or out of reach: nowhere to climb to.
        scores.fitness[self.referee.review(space, parameters, scores, self.spent + _HEAD_START)] = -np.inf
        self._note_record(space, parameters, scores.fitness)
        return scores

    def _note_record(self, space: Space, parameters: Array, fitness: Array) -> None:
        fitness = np.where(np.abs(fitness) < TRIVIAL, -np.inf, fitness)
        method, best = self._running, int(fitness.argmax())
        record = self.records.get(method.rung)
        gain = fitness[best] - record.fitness if record else math.inf
        method.progress = 1 + (method.progress - 1) * 0.97
        if not space.by_terms and np.isfinite(fitness[best]) and gain > 0:
            self.records[method.rung] = Record(fitness[best], space, parameters[:, best].copy())
            if record and gain > max(1e-4, -0.01 * record.fitness):
                method.progress = 2.0
