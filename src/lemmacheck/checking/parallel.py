"""Many claims, or one hard claim, on many processes."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TypeVar

from lemmacheck import checking
from lemmacheck.checking import shards
from lemmacheck.checking.claim import Claim
from lemmacheck.checking.result import Result, Verdict
from lemmacheck.checking.settings import Settings
from lemmacheck.checking.workers import Lost, Pool, Task, Unavailable

T = TypeVar("T")
R = TypeVar("R")

_TIMEOUT = 120.0  # seconds beyond what the budget explains, after which a task counts as hung
_SECONDS_A_CASE = 0.01


def run_all(
    function: Callable[[T], R],
    items: Iterable[T],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
) -> Iterator[tuple[int, R | Lost]]:
    """The position of each item with the function's value there, as they finish. All three must pickle."""
    with closing(_pool(jobs, scheduler)) as pool:
        pool.waiting += (Task(k, partial(function, item), timeout or _TIMEOUT) for k, item in enumerate(items))
        yield from pool.outcomes()


def check_all(
    claims: Sequence[Claim],
    settings: Settings,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    then: Callable[[Result], Result] | None = None,
) -> Iterator[tuple[int, Result]]:
    """The position of each claim with its result, as they finish.

    `then` adds to each result in a task of its own, so that its failure costs no verdict.
    """
    with closing(_pool(jobs, scheduler)) as pool:
        yield from check_on(pool, claims, settings, timeout, then)


def check_on(
    pool: Pool,
    claims: Sequence[Claim],
    settings: Settings,
    timeout: float | None = None,
    then: Callable[[Result], Result] | None = None,
) -> Iterator[tuple[int, Result]]:
    """`check_all`, on workers that are kept afterwards."""
    hunts = [_Hunt(claim, settings, pool.size // len(claims)) for claim in claims]
    for position, hunt in enumerate(hunts):
        for k, shard in enumerate(hunt.shards):
            call = partial(checking.check, hunt.claim, shard)
            pool.waiting.append(Task((position, k), call, timeout or allowance(shard)))
    unfinished: dict[int, Result] = {}
    try:
        for (position, k), outcome in pool.outcomes():
            if position in unfinished:
                yield position, _added_to(unfinished.pop(position), outcome)
            elif result := hunts[position].record(k, outcome):
                pool.cancel({(position, k) for k in range(len(hunts[position].shards))})
                if then:
                    unfinished[position] = result
                    task = Task((position, "then"), partial(then, result), timeout or allowance(settings))
                    pool.waiting.appendleft(task)
                else:
                    yield position, result
    except KeyboardInterrupt:
        yield from unfinished.items()
        raise


def allowance(settings: Settings) -> float:
    """The seconds after which a search on this budget counts as hung."""
    return _TIMEOUT + (2 * settings.seconds if settings.seconds else _SECONDS_A_CASE * (settings.cases or 0))


def _pool(jobs: int | None, scheduler: str | None) -> Pool:
    if scheduler:
        try:
            from lemmacheck.checking.cluster import Cluster

            return Cluster(scheduler)
        except ImportError:
            raise Unavailable("a scheduler needs Dask: pip install 'dask[distributed]'") from None
        except (OSError, ValueError) as error:
            raise Unavailable(f"no Dask workers answer at {scheduler}: {error}") from None
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return Pool(jobs or cores or 1)


def _added_to(result: Result, outcome: Result | Lost) -> Result:
    if isinstance(outcome, Lost):
        return replace(result, remarks=(*result.remarks, f"No explanation was found: {outcome.reason}."))
    return outcome


class _Hunt:
    """The shards of one claim, and what has come of them."""

    def __init__(self, claim: Claim, settings: Settings, workers: int) -> None:
        self.claim, self.settings = claim, settings
        self.shards = shards.split(claim, settings, workers)
        self._results: dict[int, Result] = {}
        self._lost: Result | None = None
        self._began = float("inf")

    def record(self, k: int, outcome: Result | Lost) -> Result | None:
        """The claim's result, once it is known."""
        if isinstance(outcome, Lost):
            reason = f"The check did not finish: {outcome.reason}."
            self._lost = Result(
                claim=self.claim, verdict=Verdict.INCONCLUSIVE, reason=reason, seconds=outcome.seconds
            )
            outcome = self._lost
        self._results[k] = outcome
        self._began = min(self._began, time.monotonic() - outcome.seconds)
        if not (results := self._deciding()):
            return None
        result = shards.merge(results)
        if self._lost and not shards.settles(result):
            result = self._lost
        return replace(result, repeat=self.settings.options, seconds=time.monotonic() - self._began)

    def _deciding(self) -> list[Result]:
        """Against a clock, any shard may settle the claim. In cases, the earliest does, whichever ends first."""
        last = min((k for k, r in self._results.items() if shards.settles(r)), default=None)
        if last is not None and self.settings.seconds:
            return [self._results[k] for k in sorted(self._results)]
        wanted = range(len(self.shards) if last is None else last + 1)
        return [self._results[k] for k in wanted] if all(k in self._results for k in wanted) else []
