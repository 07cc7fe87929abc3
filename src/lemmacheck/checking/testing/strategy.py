"""A Hypothesis strategy of values that meet a claim's hypotheses, built on the search's spaces."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from hypothesis_matrices import charts, design_matrices
from hypothesis_matrices.charts import Chart
from hypothesis_matrices.drawing import draw_arrays, finished
from lemmacheck.checking.claim import Claim
from lemmacheck.checking.testing.arguments import deterministic
from lemmacheck.evaluate import Array, Meaning
from lemmacheck.evaluate.atlas import Sizes, charts_for
from lemmacheck.hunt.ladder import Ladder
from lemmacheck.hunt.newton import projected
from lemmacheck.hunt.plans import plans
from lemmacheck.hunt.space import Space
from lemmacheck.language import Node, Undefined, sizes

_ATTEMPTS = 20  # for one example, before Hypothesis is told of a miss
_NUMERICALLY_DEFINITE = 1e12
_REPEATS = 8
_NOISE = 1e-10  # a tenth of the default tolerance
_ROUNDING = 1 + 1e-9


def examples(claim: Claim, max_size: int, max_condition: float | None) -> st.SearchStrategy[dict[str, Any]]:
    """Sizes and variables by name, at which the hypotheses hold and the claim is defined."""
    if not isinstance(max_size, int) or max_size < 1:
        raise InvalidArgument(f"max_size={max_size!r} must be an integer of at least 1")
    if max_condition is not None and not 1 <= max_condition < math.inf:
        raise InvalidArgument(f"max_condition={max_condition!r} must be a finite number of at least 1, or None")
    source = _Source(Meaning(deterministic(claim).plain), max_size, max_condition)

    @st.composite
    def examples(draw: st.DrawFn) -> dict[str, Any]:
        for _ in range(_ATTEMPTS):
            if (found := draw(attempt())) is not None:
                return found
        return reject()

    @st.composite
    def attempt(draw: st.DrawFn) -> dict[str, Any] | None:
        with np.errstate(all="ignore"):
            return source.attempt(draw)

    return examples()


class _Source:
    def __init__(self, meaning: Meaning, max_size: int, max_condition: float | None) -> None:
        self.meaning, self.max_size, self.max_condition = meaning, max_size, max_condition
        self.ladder = Ladder(meaning)
        self.plans = st.sampled_from(plans(meaning.proposition))

    def attempt(self, draw: st.DrawFn) -> dict[str, Any] | None:
        chosen: dict[Node, int] = {}
        for size in self.ladder.symbols:
            chosen[size] = draw(self._values(size, chosen))
        if (work := self.ladder.work(chosen)) is None:
            return None
        plan = draw(self.plans)
        variables = [v for v in self.meaning.proposition.variables if v not in chosen]
        free = {v: self._member(draw, v, chosen) for v in (*variables, *plan.slacks) if v not in plan.constructed}
        space = Space(self.meaning, chosen, plan, {v: chart for v, (chart, _) in free.items()}, work)
        parameters = np.concatenate([np.empty((0, 1)), *(drawn for _, drawn in free.values())])
        try:
            scores = space.score(parameters := projected(space, parameters) if space.equations else parameters)
        except (Undefined, np.linalg.LinAlgError):
            return None
        if not scores.counted[0] or _is_at_the_mercy_of_rounding(space, parameters):
            return None
        values = dict(zip(variables, map(finished, scores.values), strict=True))
        if not all(self._is_tame(v, value, chosen) for v, value in values.items()):
            return None
        return {
            s.data: chosen[s] if s in chosen else _native(s, values[s]) for s in self.meaning.proposition.variables
        }

    def _values(self, size: Node, earlier: Sizes) -> st.SearchStrategy[int]:
        """Up to `max_size`, or the least that the claim allows where that is larger."""
        lo, hi = self.ladder.bounds(size, earlier)
        least = math.ceil(lo if lo > -math.inf else min(hi, 0) - self.max_size)
        return st.integers(least, max(least, math.floor(min(hi, self.max_size))))

    def _bound(self, variable: Node) -> float | None:
        if len(variable.shape) != 2 or variable.domain.op == "projector":
            return None
        return self.max_condition or (_NUMERICALLY_DEFINITE if variable.domain.op == "pd" else None)

    def _member(self, draw: st.DrawFn, variable: Node, chosen: Sizes) -> tuple[Chart, Array]:
        """A chart and its parameters. A condition number is bounded by way of a chart that has a spectrum."""
        covering, bound = charts_for(variable, chosen), self._bound(variable)
        if variable.domain.op == "design" and bound is None:
            rows, columns = sizes.dimensions(variable, chosen)
            return charts.entries(rows, columns), draw(design_matrices(rows=rows, columns=columns)).reshape(-1, 1)
        spectral = [chart for chart in covering if bound and chart.blocks[0].role == "spectrum"]
        chart = draw(st.sampled_from(spectral or covering))
        arrays = draw_arrays(draw, chart.blocks, exact=False)
        if bound and spectral:
            arrays[0] = np.copysign(charts.conditioned(arrays[0], bound), arrays[0])
        return chart, np.concatenate([block.pack(array) for block, array in zip(chart.blocks, arrays, strict=True)])

    def _is_tame(self, variable: Node, value: Array, chosen: Sizes) -> bool:
        """Whether a value is finite and within the bound on conditioning, as a constructed one may not be."""
        if not (finite := bool(np.isfinite(value).all())) or (bound := self._bound(variable)) is None:
            return finite
        rank = sizes.whole(variable.domain.args[-1], chosen) if variable.domain.op == "lowrank" else None
        spectrum = np.linalg.svd(value, compute_uv=False)[:rank]
        return not len(spectrum) or bool(0 < spectrum[0] <= spectrum[-1] * bound * _ROUNDING)


def _is_at_the_mercy_of_rounding(space: Space, parameters: Array) -> bool:
    """Whether noise alone can break the claim here, so that correct code would fail a test of it."""
    jitter = np.random.default_rng(0)
    margins = replace(space, by_terms=True).score(np.tile(parameters, _REPEATS), jitter).margin
    return not (margins.max() < _NOISE or np.ptp(margins) < margins.min() / 100)


def _native(variable: Node, value: Array) -> Any:
    if variable.shape:
        return value
    return int(value.item()) if sizes.is_integer_symbol(variable) else value.item()
