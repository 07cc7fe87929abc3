"""One claim's budget cut into independent searches, and their results joined again."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from lemmacheck.checking.claim import Claim
from lemmacheck.checking.result import Result, Verdict
from lemmacheck.checking.settings import Settings

_HALVED_FROM = 100_000  # cases
_SHARD_CASES = 1_000_000  # the least in each of more than two shards: many shallow searches do not make a deep one
_MOST_SHARDS = 64


def split(claim: Claim, settings: Settings, workers: int) -> list[Settings]:
    """The settings of each shard. With a budget in cases, they do not depend on the number of workers."""
    # Over whole numbers alone, the shards would only meet the same cases again.
    if not claim.proposition or all(symbol.domain.op == "integer" for symbol in claim.proposition.variables):
        return [settings]
    if settings.seconds:
        count = max(1, min(workers, settings.cases or workers))
    elif settings.cases and settings.cases >= _HALVED_FROM:
        count = 1 << (max(2, settings.cases // _SHARD_CASES).bit_length() - 1)  # a power of two shares out evenly
    else:
        count = 1
    count = min(count, _MOST_SHARDS)
    seeds = random.Random(settings.seed)
    first, *others = (
        replace(settings, cases=settings.cases and (settings.cases + k) // count) for k in range(count)
    )
    return [first, *(replace(shard, seed=seeds.getrandbits(63), prove=False) for shard in others)]


def settles(result: Result) -> bool:
    """Whether more cases could change nothing."""
    return result.verdict in (Verdict.REFUTED, Verdict.PROVED)


def merge(results: Sequence[Result]) -> Result:
    """The result of the whole budget, from those of its shards in order."""
    cases = sum(result.cases for result in results)
    if settled := next(filter(settles, results), None):
        return replace(settled, cases=cases)
    # A shard that met no case adds nothing, but one shard's suspicion is not lifted by another that missed it.
    results = [result for result in results if result.cases or result.tightest] or results[:1]
    if doubt := next((result for result in results if not result.verdict.holds), None):
        return replace(doubt, cases=cases)
    closest = min(results, key=lambda result: float("inf") if result.slack is None else result.slack)
    ranges = [result.sizes for result in results if result.sizes]
    return replace(
        results[0],
        cases=cases,
        sizes={
            name: (min(r[name][0] for r in ranges), max(r[name][1] for r in ranges)) for name in _distinct(ranges)
        },
        tightest=closest.tightest,
        slack=closest.slack,
        side_conditions=_distinct(result.side_conditions for result in results),
        remarks=_distinct(result.remarks for result in results),
    )


def _distinct(groups: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(chain(*groups)))
