"""Trying the claim's own numbers as values: a threshold is where a claim turns false, however far out it lies."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from lemmacheck.evaluate import Array
from lemmacheck.evaluate.exact.scalars import rational
from lemmacheck.hunt import draws
from lemmacheck.hunt.referee import Case
from lemmacheck.hunt.rounding import exactly
from lemmacheck.hunt.search import Search
from lemmacheck.hunt.space import Space

_FLOAT_RANGE = 10**290
_ROUNDS = 12


def constants(search: Search) -> Iterator[None]:
    numbers = [t.data for t in search.meaning.proposition.nodes if t.op == "number" and t.data not in (0, 1, 2)]
    within = np.array([float(x) for x in numbers if max(x, 1 / x) < _FLOAT_RANGE])
    beyond = [x for x in numbers if max(x, 1 / x) >= _FLOAT_RANGE]
    for turn, space in enumerate(search.spaces() if numbers else ()):
        if not space.dimension or (turn > _ROUNDS and not beyond):
            return
        if len(within) and turn <= _ROUNDS:
            search.score(space, _near(search.rng, space, within, search.batch_size(space, 1)))
        if beyond:
            _judge_beyond_floats(search, space, beyond)
        yield


def _near(rng: np.random.Generator, space: Space, numbers: Array, cases: int) -> Array:
    shape = (space.dimension, cases)
    centres = rng.choice(numbers, (1, cases) if rng.random() < 0.5 else shape) * rng.choice([1, 1, -1], cases)
    offsets = rng.uniform(-1, 1, shape) * rng.choice([0, 0, 1, 1, *numbers, *10.0 ** -np.arange(9)], cases)
    return np.where(
        rng.random(shape) < rng.uniform(0.3, 1.5, cases), centres + offsets, draws.draw(rng, space, cases)
    )


def _judge_beyond_floats(search: Search, space: Space, numbers: list[Fraction]) -> None:
    rng, number = search.rng, numbers[search.rng.integers(len(numbers))]
    digits = Fraction(abs(number.numerator.bit_length() - number.denominator.bit_length()))
    scales = [rational(x) for x in (Fraction(1), number, number, 1 / number, digits)]
    parameters = exactly(draws.draw(rng, space, 1, (draws.integers,))[:, 0]) / int(rng.integers(1, 4))
    search.charge(space.judging_cost(10))
    search.tried += 1
    if point := space.point(parameters * np.array(scales, object)[rng.integers(len(scales), size=len(parameters))]):
        search.referee.record(Case(point, search.meaning.certify(point)))
