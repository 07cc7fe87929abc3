"""The usual ways to hunt a counterexample, for comparison.

Each gets lemmacheck's batched evaluator, its plainest map onto each domain and its exact judge, so that only the
search differs. Sizes run over the ladder's first eight rungs, and a suspect is a margin above 1e-9.
"""

import time
from contextlib import suppress

import cma
import numpy as np
from hypothesis import HealthCheck, Phase, given, seed, settings, target
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lemmacheck.checking.pipeline import meaning_of
from lemmacheck.evaluate import Outcome
from lemmacheck.hunt import METHODS, Search
from lemmacheck.hunt.plans import Plan
from lemmacheck.hunt.referee import judged

TOLERANCE = 1e-9


class Finished(BaseException):
    """Not an Exception, so that Hypothesis lets it through."""


class Problem:
    def __init__(self, proposition, seconds, seed):
        self.deadline = time.process_time() + seconds
        self.refuted = False
        search = Search(meaning_of(proposition), seed, METHODS)
        drawn = (search.ladder.draw(search.rng, rung) for rung in [*range(8)] * 3)
        self.spaces = [search.space(sizes, Plan(), plain=True) for sizes in drawn if sizes is not None]

    def fitness(self, space, parameters):
        scores = space.score(parameters)
        suspects = np.where(scores.met & (scores.margin > TOLERANCE), scores.margin, 0)
        if suspects.any() and (case := judged(space, parameters[:, suspects.argmax()])):
            self.refuted = case.judgement.outcome is Outcome.FAILS
        if self.refuted or time.process_time() > self.deadline:
            raise Finished
        return np.clip(scores.fitness, -10, 10)


def gaussian(problem, rng):
    while True:
        for space in problem.spaces:
            problem.fitness(space, rng.standard_normal((space.dimension, 256)))


def cma_es(problem, rng):
    while True:
        for space in problem.spaces:
            options = {"verbose": -9, "seed": int(rng.integers(1, 2**31)), "maxfevals": 100 + 200 * space.dimension}
            strategy = cma.CMAEvolutionStrategy(rng.standard_normal(max(2, space.dimension)), 0.5, options)
            while not strategy.stop():
                points = strategy.ask()
                strategy.tell(points, list(-problem.fitness(space, np.array(points).T[: space.dimension])))


def hypothesis(problem, rng, targeted=False):
    while True:

        @seed(int(rng.integers(2**31)))
        @settings(
            max_examples=1000,
            database=None,
            deadline=None,
            suppress_health_check=HealthCheck,
            phases=(Phase.generate, Phase.target),
        )
        @given(st.data())
        def test(data):
            space = problem.spaces[data.draw(st.integers(0, len(problem.spaces) - 1))]
            values = data.draw(arrays(float, (space.dimension, 1), elements=st.floats(-1e3, 1e3)))
            fitness = problem.fitness(space, values)[0]
            if targeted:
                target(float(fitness))

        test()


PEERS = {
    "Gaussian draws": gaussian,
    "Hypothesis": hypothesis,
    "Hypothesis with target": lambda problem, rng: hypothesis(problem, rng, targeted=True),
    "CMA-ES with restarts": cma_es,
}


def refutes(peer, proposition, seconds, seed):
    with np.errstate(all="ignore"), suppress(Finished):
        PEERS[peer](problem := Problem(proposition, seconds, seed), np.random.default_rng(seed))
    return problem.refuted
