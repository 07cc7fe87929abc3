import operator
import os
import signal
import time
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest
from distributed import Client, LocalCluster
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info

from lemmacheck import checking
from lemmacheck.checking import Claim, Result, Settings, Verdict, shards
from lemmacheck.checking.cluster import Cluster
from lemmacheck.checking.parallel import check_all, run_all
from lemmacheck.checking.workers import Lost, Task

TRUE = Claim.from_text("x: real(); sin(x) <= abs(x)", name="true")
FALSE = Claim.from_text("x, y: real(); (x + y)**2 <= x**2 + y**2", name="false")
TWO_SHARDS = Settings(cases=100_000, prove=False)
FOUR_SHARDS = Settings(cases=4_000_000)

CRASH = partial(signal.raise_signal, signal.SIGKILL)
HANG_IN_C = partial(pow, 9, 9**10)  # holds the interpreter's lock
EIGHT = partial(pow, 2, 3)


def in_order(finished):
    return [outcome for _, outcome in sorted(finished, key=operator.itemgetter(0))]


def untimed(finished):
    return [replace(result, seconds=0).to_json() for result in in_order(finished)]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_task_that_fails_costs_only_its_own_outcome(jobs):
    tasks = [EIGHT, CRASH, partial(int, "x"), HANG_IN_C, EIGHT]
    first, crashed, raised, hung, last = in_order(run_all(operator.call, tasks, jobs=jobs, timeout=1))
    assert first == last == 8
    assert "died" in crashed.reason
    assert "ValueError" in raised.reason
    assert "stopped after 1 s" in hung.reason


def test_workers_are_kept_while_needed_and_no_longer():
    pids = set(in_order(run_all(operator.call, [os.getpid] * 6, jobs=2)))
    assert len(pids) == 2
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_a_worker_uses_one_thread():
    [(_, libraries)] = run_all(operator.call, [threadpool_info], jobs=1)
    assert {library["num_threads"] for library in libraries} == {1}


@settings(derandomize=True, database=None)
@given(st.integers(1, 10**9), st.integers(0, 2**32), st.integers(0, 64))
def test_shards_share_out_the_budget_whatever_the_workers(cases, seed, workers):
    budget = Settings(cases=cases, seed=seed)
    parts = shards.split(TRUE, budget, workers)
    assert parts == shards.split(TRUE, budget, 1)
    assert sum(part.cases for part in parts) == cases
    assert len({part.seed for part in parts}) == len(parts)
    assert [part.prove for part in parts].count(True) == 1


def test_a_budget_in_seconds_has_one_shard_for_each_worker():
    assert [part.seconds for part in shards.split(TRUE, Settings(seconds=5), 3)] == [5, 5, 5]


def test_merging_keeps_the_tightest_case_and_every_doubt():
    one = Result(claim=TRUE, verdict=Verdict.SURVIVED, cases=3, sizes={"n": (2, 9)}, slack=0.5)
    other = replace(one, cases=4, sizes={"n": (1, 5)}, slack=0.0, side_conditions=("x != 0",))
    merged = shards.merge([one, other])
    assert (merged.cases, merged.sizes, merged.slack) == (7, {"n": (1, 9)}, 0.0)
    assert merged.side_conditions == ("x != 0",)
    assert shards.merge([one, replace(one, verdict=Verdict.INCONCLUSIVE)]).verdict == Verdict.INCONCLUSIVE


@pytest.mark.parametrize("verdict", [Verdict.INCONCLUSIVE, Verdict.ILL_FORMED])
def test_a_shard_that_met_no_case_counts_only_if_none_did(verdict):
    empty, survived = Result(claim=TRUE, verdict=verdict), Result(claim=TRUE, verdict=Verdict.SURVIVED, cases=1)
    assert shards.merge([empty, survived]) == survived
    assert shards.merge([empty, empty]) == empty


def test_results_do_not_depend_on_the_number_of_workers():
    alone, together = (untimed(check_all([TRUE, FALSE], TWO_SHARDS, jobs=jobs)) for jobs in (1, 3))
    assert alone == together
    assert [result["verdict"] for result in alone] == ["survived", "refuted"]
    assert alone[0]["repeat"] == "--seed 0 --cases 100000"


def _second_shard_is_slow(claim, shard):
    """Every shard but the first refutes, and gives its seed as the reason."""
    position = shards.split(claim, FOUR_SHARDS, 1).index(shard)
    time.sleep(0.3 * (position == 1))
    return Result(claim=claim, verdict=Verdict.REFUTED if position else Verdict.SURVIVED, reason=str(position))


def test_in_cases_the_earliest_shard_decides_and_not_the_quickest(monkeypatch):
    monkeypatch.setattr(checking, "check", _second_shard_is_slow)
    [(_, result)] = check_all([TRUE], FOUR_SHARDS, jobs=4)
    assert (result.verdict, result.reason) == (Verdict.REFUTED, "1")


def _first_shard_never_ends(claim, shard):
    time.sleep(3600 * shard.prove)
    return Result(claim=claim, verdict=Verdict.REFUTED)


def test_against_a_clock_a_refutation_stops_the_other_shards(monkeypatch):
    monkeypatch.setattr(checking, "check", _first_shard_never_ends)
    [(_, result)] = check_all([TRUE], Settings(seconds=3600), jobs=2, timeout=30)
    assert result.verdict == Verdict.REFUTED
    assert result.seconds < 30


def _crashes_on_false(claim, shard):
    crashes = claim.name == "false" and shard.seed == 0
    return CRASH() if crashes else Result(claim=claim, verdict=Verdict.SURVIVED, cases=1)


def test_a_claim_that_crashes_is_inconclusive(monkeypatch):
    monkeypatch.setattr(checking, "check", _crashes_on_false)
    crashed, other = in_order(check_all([FALSE, TRUE], TWO_SHARDS, jobs=1))
    assert (crashed.verdict, other.verdict) == (Verdict.INCONCLUSIVE, Verdict.SURVIVED)
    assert "died" in crashed.reason


def _crash(_):
    CRASH()


def _interrupt(_):
    os.kill(os.getppid(), signal.SIGINT)
    time.sleep(3600)


def test_a_verdict_outlives_a_crash_in_its_explanation():
    [(_, result)] = check_all([FALSE], Settings(cases=100), then=_crash)
    assert result.verdict == Verdict.REFUTED
    assert "died" in result.remarks[-1]


def test_a_verdict_outlives_ctrl_c_in_its_explanation(request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores Ctrl-C
    request.addfinalizer(partial(signal.signal, signal.SIGINT, before))
    finished = check_all([FALSE], Settings(cases=100), then=_interrupt)
    assert next(finished)[1].verdict == Verdict.REFUTED
    with pytest.raises(KeyboardInterrupt):
        next(finished)


@pytest.fixture(scope="module")
def cluster():
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as started, Client(started) as client:
        yield client


def test_a_cluster_gives_the_same_results(cluster):
    there = untimed(check_all([TRUE, FALSE], TWO_SHARDS, scheduler=cluster.scheduler.address, then=replace))
    assert there == untimed(check_all([TRUE, FALSE], TWO_SHARDS, jobs=1))


def test_on_a_cluster_too_a_crash_costs_only_its_own_outcome(cluster):
    crashed, other = in_order(run_all(operator.call, [CRASH, EIGHT], scheduler=cluster.scheduler.address))
    assert isinstance(crashed, Lost)
    assert other == 8


def test_a_cluster_does_not_wait_for_a_cancelled_task(cluster, tmp_path):
    os.mkfifo(gate := tmp_path / "gate")
    began = time.monotonic()
    with closing(Cluster(cluster.scheduler.address)) as pool, gate.open("r+b", buffering=0):
        pool.waiting += [Task("stuck", gate.read_bytes, 60), Task("first", EIGHT, 60)]
        outcomes = pool.outcomes()
        assert next(outcomes) == ("first", 8)
        pool.cancel({"stuck"})
        pool.waiting.append(Task("next", EIGHT, 60))
        assert list(outcomes) == [("next", 8)]
        gate.unlink()
    assert time.monotonic() - began < 60


def test_nothing_is_lost_with_a_worker_of_the_cluster(cluster):
    finished = run_all(time.sleep, [0.3] * 8, scheduler=cluster.scheduler.address)
    first = next(finished)
    while not (busy := [address for address, tasks in cluster.processing().items() if tasks]):
        time.sleep(0.01)
    os.kill(cluster.run(os.getpid)[busy[0]], signal.SIGKILL)
    assert sorted([first, *finished]) == [(position, None) for position in range(8)]
