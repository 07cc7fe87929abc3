"""Random parameters, in the styles that break claims: ties, zeros, corners, low rank and extreme scales."""

from __future__ import annotations

import itertools
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from hypothesis_matrices.charts import Block
from lemmacheck.evaluate import Array
from lemmacheck.hunt.space import Space

Style = Callable[[Generator, Block, int], Array]

_DECADES = (1, 1, 2, 2, 4, 8, 16, 40, 100, 300)


def pick(rng: Generator, options: tuple[float, ...]) -> float:
    return options[rng.integers(len(options))]


def _powers_of_ten(rng: Generator, *shape: int) -> Array:
    return np.asarray(np.exp(rng.uniform(-1, 1, shape) * pick(rng, _DECADES) * np.log(10)))


def _coins(rng: Generator, block: Block, chances: Array) -> Array:
    """One for each parameter, with the chance of its case. Multiplying by them is far faster than `np.where`."""
    return rng.random((block.count, len(chances))) < chances


def generic(rng: Generator, block: Block, cases: int) -> Array:
    """Gaussian, by Box and Muller's method in single precision, which is three times as fast as NumPy's own."""
    uniform = rng.random((2, (block.count * cases + 1) // 2), np.float32)
    variance = 1 / block.shape[0] if block.role == "angles" else 1
    radius, angle = np.sqrt(np.log(1 - uniform[0]) * (-2 * variance)), uniform[1] * (2 * np.pi)
    values = np.concatenate([radius * np.cos(angle), radius * np.sin(angle)], dtype=float)
    return values[: block.count * cases].reshape(block.count, cases)


def _uniform(rng: Generator, block: Block, cases: int) -> Array:
    return rng.uniform(pick(rng, (-1, 0)), 1, (block.count, cases))


def _scaled(rng: Generator, block: Block, cases: int) -> Array:
    return generic(rng, block, cases) * _powers_of_ten(rng, cases)


def _resized(rng: Generator, block: Block, cases: int) -> Array:
    return generic(rng, block, cases) * 10 ** rng.uniform(-3, 3, cases)


def _graded(rng: Generator, block: Block, cases: int) -> Array:
    return generic(rng, block, cases) * _powers_of_ten(rng, block.count, cases)


def _badly_scaled(rng: Generator, block: Block, cases: int) -> Array:
    """Each row or each column in units of its own."""
    values = (generic if rng.random() < 0.7 else integers)(rng, block, cases)
    for length, place in zip(block.shape, block.places, strict=True):
        if rng.random() < 0.7:
            values *= np.exp2(np.round(np.log2(_powers_of_ten(rng, length, cases))))[place]
    return values


def integers(rng: Generator, block: Block, cases: int) -> Array:
    most = int(pick(rng, (1, 1, 2, 2, 3, 5, 9)))
    return rng.integers(-most * (rng.random() < 0.7), most + 1, (block.count, cases), np.int8).astype(float)


def _spiked(rng: Generator, block: Block, cases: int) -> Array:
    """Zeros and ones, but for about one entry at a scale of its own."""
    spikes = _coins(rng, block, np.full(cases, 1 / (1 + block.count)))
    return np.where(spikes, _powers_of_ten(rng, cases), _coins(rng, block, rng.random(cases) ** 2))


def _corners(rng: Generator, block: Block, cases: int) -> Array:
    high = _coins(rng, block, rng.random(cases))
    return 2.0 * high - 1 if rng.random() < 0.5 else 1.0 * high


def _sparse(rng: Generator, block: Block, cases: int) -> Array:
    density = (1 + block.count) ** -rng.random(cases)
    return (generic, integers, _graded)[rng.integers(3)](rng, block, cases) * _coins(rng, block, density)


def _repeated(rng: Generator, block: Block, cases: int) -> Array:
    """Two or three distinct values."""
    levels = (generic, integers, _graded)[rng.integers(3)](rng, Block((3,)), cases)
    marks = rng.random((block.count, cases))
    level = (marks >= rng.random(cases)) * (1 + (marks > pick(rng, (0.8, 1))))
    return np.asarray(levels.take(level * cases + np.arange(cases)))


def _plain(rng: Generator, block: Block, cases: int) -> Array:
    """No rotation, a diagonal matrix, or a constant vector."""
    if len(block.shape) == 2:
        diagonal = (generic, integers, _graded, _corners)[rng.integers(4)](rng, Block(block.shape[:1]), cases)
        return np.where((block.places[0] == block.places[1])[:, None], diagonal[block.places[0]], 0.0)
    level = np.zeros((1, cases)) if block.role == "angles" else integers(rng, Block(()), cases)
    return np.repeat(level, block.count, 0)


def _commuting(rng: Generator, block: Block, cases: int) -> Array:
    """Diagonal, with few distinct values. Drawn for every block, it turns a matrix claim into one about ties."""
    values = (_corners, _corners, _repeated)[rng.integers(3)](rng, Block(block.shape[:1]), cases)
    if block.role == "angles" or not block.count:
        return np.zeros((block.count, cases))
    values = values * np.where(rng.random(cases) < 0.4, 1, rng.uniform(0, 1.5, cases))
    return (
        np.where((block.places[0] == block.places[-1])[:, None], values[block.places[0]], 0)
        if block.shape
        else values
    )


def _nearly(rng: Generator, block: Block, cases: int) -> Array:
    """Just beside a structure."""
    exact = (_plain, _repeated, _corners, _collinear, _patterned)[rng.integers(5)](rng, block, cases)
    return exact + generic(rng, block, cases) * 10 ** -rng.uniform(0.5, 7, cases)


def _collinear(rng: Generator, block: Block, cases: int) -> Array:
    """Columns that are zero, duplicated, multiples of one another, or one-hot."""
    if len(block.shape) != 2 or not block.count:
        return _repeated(rng, block, cases)
    rows, columns = block.shape
    if rng.random() < 0.2:
        return block.pack(1.0 * (rng.integers(columns, size=(rows, 1, cases)) == np.arange(columns)[:, None]))
    full = (generic if rng.random() < 0.5 else integers)(rng, Block(block.shape), cases).reshape(
        rows, columns, cases
    )
    rank = rng.integers(1, columns + 1, cases)
    multiples = full[:, :1] * pick(rng, (0, 0, 1, -2))
    return block.pack(np.where(np.arange(columns)[:, None] < rank, full, multiples))


def _direct_sum(rng: Generator, block: Block, cases: int) -> Array:
    """Two unrelated parts side by side, each at a scale of its own."""
    if not block.shape:
        return integers(rng, block, cases)
    split = rng.integers(1, max(2, block.shape[0]), cases)
    first, last = (place[:, None] < split for place in (block.places[0], block.places[-1]))
    one, other = ((_corners, _sparse, _repeated, generic)[k](rng, block, cases) for k in rng.integers(4, size=2))
    return np.asarray(one * (first & last) * rng.lognormal(0, 1, cases) + other * ~(first | last))


def _patterned(rng: Generator, block: Block, cases: int) -> Array:
    """A smooth function of the position: powers, geometric decay, waves, periods, bands and triangles."""
    first, last = (block.places[0], block.places[-1]) if block.shape else (np.zeros(1), np.zeros(1))
    positions = (first,) if len(block.shape) < 2 else (first - last, abs(first - last), first + last, first * last)
    k = positions[rng.integers(len(positions))][:, None].astype(float)
    rate = np.where(rng.random(cases) < 0.5, rng.normal(0, 1, cases), rng.integers(-2, 3, cases) / 2)
    below = np.where(k < 0, pick(rng, (0, -1)), 1.0)
    levels = integers(rng, Block((4,)), cases)
    match rng.integers(5):
        case 0:
            values = (np.abs(k) + pick(rng, (0.5, 1, 1))) ** rate * below
        case 1:
            values = np.exp(-abs(k * rate)) * pick(rng, (1, 1, -1)) ** k * below
        case 2:
            values = np.sin((k + rng.integers(3, size=cases) / 2) * rate * np.pi / (1 + k.max(initial=0)))
        case 3:
            values = levels[k[:, 0].astype(int) % rng.integers(2, 5)]
        case _:
            values = levels[np.sign(k[:, 0]).astype(int)] * (abs(k) <= pick(rng, (1, 1, np.inf)))
    return np.asarray(values)


def extreme_spectra(rng: Generator, block: Block, cases: int) -> Array:
    """Projectors, reflections and isometries in general position, where bounds on norms tend to be tight."""
    return (_corners if block.role == "spectrum" else generic)(rng, block, cases)


STRUCTURED: tuple[Style, ...] = (
    integers,
    integers,
    _corners,
    _sparse,
    _repeated,
    _plain,
    _collinear,
    _direct_sum,
    _patterned,
)
SCALED: tuple[Style, ...] = (_scaled, _scaled, _graded, _badly_scaled, _nearly, _spiked)
SMOOTH: tuple[Style, ...] = (generic, generic, _uniform)
GENERIC: tuple[Style, ...] = (generic, _uniform, _resized)
STYLES = SMOOTH + STRUCTURED + SCALED


def draw(rng: Generator, space: Space, cases: int, styles: tuple[Style, ...] = STYLES, groups: int = 4) -> Array:
    """A batch in groups of cases, in each of which every block has one style."""
    parameters = np.empty((space.dimension, cases))
    ends = np.linspace(0, cases, min(groups, cases) + 1).astype(int)
    for start, stop in itertools.pairwise(ends):
        common = styles[rng.integers(len(styles))] if rng.random() < 0.5 else None
        common = _commuting if styles is STYLES and rng.random() < 0.08 else common
        tied = len(styles) > len(SMOOTH) and rng.random() < 0.25
        twins: dict[Block, Array] = {}
        for _, block, rows in space.blocks:
            if tied and block in twins and rng.random() < 0.8:
                values = _tied(rng, block, twins[block])
            else:
                values = (common or styles[rng.integers(len(styles))])(rng, block, int(stop - start))
            if not block.shape and styles is STYLES:
                values = np.where(rng.random(values.shape) < 0.15, _far_out(rng, values.shape), values)
            parameters[rows, start:stop] = twins[block] = values
    return parameters


def _far_out(rng: Generator, shape: tuple[int, ...]) -> Array:
    """Scalars whose logarithms are spread over all scales, as an error level or a threshold needs."""
    return np.asarray(np.exp(np.exp(rng.uniform(0, 6.5, shape)) * np.where(rng.random(shape) < 0.5, -1, 0.03)))


def _tied(rng: Generator, block: Block, other: Array) -> Array:
    """A copy of another block: exact, scaled, shuffled or slightly moved."""
    cases = other.shape[1]
    match rng.integers(5):
        case 0:
            return other * rng.integers(-2, 3, cases)
        case 1:
            return other[rng.permutation(block.count)]
        case 2:
            return other * (1 + generic(rng, block, cases) * 10 ** -rng.uniform(0, 6, cases))
    noise = (generic if rng.random() < 0.6 else _sparse)(rng, block, cases)
    return other + noise * 10 ** -rng.uniform(0, 6, cases)
