"""The charts that cover each domain. Where there are several, each makes a different structure easy to reach."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache

import numpy as np

from hypothesis_matrices import charts
from hypothesis_matrices.charts import Array, Block, Chart
from lemmacheck.language import Node, sizes
from lemmacheck.language.domains import BOXES, MIRRORED
from lemmacheck.language.text import UNBOUNDED

Sizes = Mapping[Node, int]


def _any_matrix(m: int, n: int) -> list[Chart]:
    return [charts.entries(m, n), charts.singular(m, n, min(m, n)), charts.factored(m, n, min(m, n))]


def _low_rank(m: int, n: int, r: int) -> list[Chart]:
    return [charts.factored(m, n, min(m, n, r)), charts.singular(m, n, min(m, n, r))]


# From the arguments of the domain. The first chart is the cheapest, and draws a generic member.
_CHARTS: dict[str, Callable[..., list[Chart]]] = {
    "positive": lambda: [charts.positive()],
    "unit": lambda n: [charts.unit(n)],
    "simplex": lambda n: [charts.simplex(n)],
    "matrix": _any_matrix,
    "design": _any_matrix,
    "lowrank": _low_rank,
    "diagonal": lambda n: [charts.diagonal(n)],
    "symmetric": lambda n: [charts.symmetric(n), charts.spectral(n)],
    "psd": lambda n: [charts.gram(n, n), charts.spectral(n, abs)],
    "pd": lambda n: [charts.cholesky(n), charts.spectral(n, charts.above_zero)],
    "correlation": lambda n: [charts.correlation(n)],
    "orthogonal": lambda n: [charts.stiefel(n, n)],
    "stiefel": lambda d, r: [charts.stiefel(d, r)],
    "projector": lambda d, r: [charts.projector(d, r)],
}


@lru_cache(maxsize=512)
def _cached(op: str, *arguments: int) -> list[Chart]:
    return _CHARTS[op](*arguments) if op in _CHARTS else [charts.entries(*arguments)]


@lru_cache(maxsize=512)
def _family(k: int, chart: Chart) -> Chart:
    """k members at once, as so many more cases."""

    def build(*arrays: Array) -> Array:
        wide = (np.moveaxis(p, 0, -2).reshape(*p.shape[1:-1], k * p.shape[-1]) for p in arrays)
        members = chart.build(*(block.unpack(block.pack(p)) for block, p in zip(chart.blocks, wide, strict=True)))
        return np.moveaxis(members.reshape(*members.shape[:-1], k, arrays[0].shape[-1]), -2, 0)

    return Chart(tuple(Block((k, *block.shape)) for block in chart.blocks), build)


def charts_for(symbol: Node, chosen: Sizes) -> list[Chart]:
    return _covering(symbol.domain, chosen)


def _covering(domain: Node, chosen: Sizes) -> list[Chart]:
    if domain.op == "family":
        return [_family(sizes.whole(domain.args[0], chosen), chart) for chart in _covering(domain.args[1], chosen)]
    if domain.op in BOXES:
        return _cached(domain.op if domain.args[-2:] == UNBOUNDED else "box", *sizes.dimensions(domain, chosen))
    return _cached(domain.op, *(sizes.whole(arg, chosen) for arg in domain.args))


def entries_chart(symbol: Node, chosen: Sizes) -> Chart:
    """A chart whose parameters are the entries themselves. It may leave the domain."""
    shape = sizes.dimensions(symbol, chosen)
    return charts.symmetric(shape[0]) if symbol.domain.op in MIRRORED else charts.entries(*shape)
