"""Plain sampling, in every style and at every size."""

from __future__ import annotations

from collections.abc import Iterator

from lemmacheck.hunt import draws
from lemmacheck.hunt.search import Search


def sample(search: Search) -> Iterator[None]:
    for space in search.spaces():
        cases = search.batch_size(space, 6)
        groups = 8 if cases >= 512 else 4
        search.charge(groups * len(space.blocks) * 15_000)
        search.score(space, draws.draw(search.rng, space, cases, groups=groups))
        yield
