"""Small exact cases, drawn and shrunk by Hypothesis. No float stands between them and the judge."""

from __future__ import annotations

import random
from contextlib import suppress

import numpy as np
from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample, Unsatisfiable

from hypothesis_matrices import parameters
from hypothesis_matrices.charts import Chart
from lemmacheck.evaluate import Array, Outcome
from lemmacheck.evaluate.certify import PRECISIONS
from lemmacheck.evaluate.exact.scalars import rational
from lemmacheck.hunt.referee import Case
from lemmacheck.hunt.search import Search
from lemmacheck.hunt.space import Space

_RUNGS = (0, 1, 1, 2, 2)
_MOST_EXAMPLES = 20
_WORK = 30e6


def try_small_cases(search: Search) -> None:
    """Tell the search's referee of a counterexample, if there is one among a few small cases."""
    drawn = (search.ladder.draw(search.rng, rung) for rung in _RUNGS)
    spaces = [space for sizes in drawn if sizes is not None and (space := search.space(sizes)).dimension]
    if not spaces or (examples := int(_WORK / spaces[-1].exact_work)) < 2:
        return

    def case_at(space: Space, values: Array) -> Case | None:
        point = space.point(np.array([rational(x) for x in values], object))
        if point is None:
            return None
        return Case(point, search.meaning.certify(point, PRECISIONS[:2]), space, values.astype(float))

    def fails(drawn: tuple[Space, Array]) -> bool:
        case = case_at(*drawn)
        return case is not None and case.judgement.outcome is Outcome.FAILS

    def cases(space: Space) -> st.SearchStrategy[tuple[Space, Array]]:
        whole = Chart(tuple(block for _, block, _ in space.blocks), np.concatenate)
        return parameters(whole).map(lambda values: (space, values))

    limits = settings(
        max_examples=min(examples, _MOST_EXAMPLES),
        database=None,
        deadline=None,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
    )
    source = random.Random(int(search.rng.integers(1 << 32)))
    with suppress(NoSuchExample, Unsatisfiable):
        if case := case_at(*find(st.one_of(*map(cases, spaces)), fails, settings=limits, random=source)):
            search.referee.record(case)
