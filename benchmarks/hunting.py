"""How many false claims the hunt refutes, beside its peers and without each of its parts.

Run: python benchmarks/hunting.py {false,true,peers,ablation} [--seconds S] [--seeds 0 1 2] [--jobs J]
Budgets are CPU seconds on one thread, and only confirmed counterexamples count.
"""

import argparse
import re
import time
import tomllib
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import peers
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from lemmacheck.checking import Claim, Settings, check
from lemmacheck.hunt import METHODS, draws, policies, search
from lemmacheck.hunt.methods import constants, descend, sample, solve, starts
from lemmacheck.hunt.plans import Plan


def corpus(name, **wanted):
    claims = tomllib.loads((Path(__file__).parent / "corpus" / f"{name}.toml").read_text("utf-8"))["claim"]
    return {c["id"]: c["text"] for c in claims if wanted.items() <= c.items()}


FALSE = {
    "easy": corpus("deterministic", tier="easy"),
    "hard": corpus("deterministic", tier="hard"),
    "literature": corpus("literature"),
    "awkward": corpus("awkward"),
}


def without(method):
    return lambda: patch.dict(METHODS, {m: share for m, share in METHODS.items() if m is not method}, clear=True)


def only_smooth_draws():
    draw = draws.draw
    return patch.object(draws, "draw", lambda rng, space, cases, *_, **__: draw(rng, space, cases, draws.SMOOTH))


ABLATIONS = {
    "nothing": nullcontext,
    "plain sampling": without(sample.sample),
    "climbing by gradients": without(descend.descend),
    "solving equations": without(solve.solve),
    "the claim's own numbers": without(constants.constants),
    "structured and scaled draws": only_smooth_draws,
    "constructing hypotheses": lambda: patch.object(search, "plans", lambda proposition: [Plan()]),
    "starts from the best point so far": lambda: patch.object(starts, "RECORD_SHARE", 0),
    "exact look at near-ties": lambda: patch.object(policies.NearTie, "share", -1),
}


def hunt(text, seconds, seed, ablation="nothing"):
    start = time.process_time()
    with ABLATIONS[ablation]():
        result = check(Claim.from_text(text), Settings(seconds=seconds, seed=seed, prove=False), time.process_time)
    return result.verdict, result.witness and result.witness.values, time.process_time() - start


def false_claims(run, options):
    for group, claims in FALSE.items():
        for seed in options.seeds:
            found = dict(
                zip(claims, run(delayed(hunt)(t, options.seconds, seed) for t in claims.values()), strict=True)
            )
            missed = [name for name, (verdict, _, _) in found.items() if verdict != "refuted"]
            short = sum(
                values is not None and not re.search(r"\d{3}|\de", str(values)) for _, values, _ in found.values()
            )
            median = sorted(seconds for _, _, seconds in found.values())[len(found) // 2]
            print(f"{group}, seed {seed}: {len(claims) - len(missed)} of {len(claims)}, median {median:.2f} s;")
            print(f"  {short} witnesses have only one- and two-digit numbers; missed: {missed}")


def true_claims(run, options):
    claims = corpus("deterministic", truth=True)
    for seed in options.seeds:
        found = run(delayed(hunt)(text, options.seconds, seed) for text in claims.values())
        others = {name: str(v) for name, (v, _, _) in zip(claims, found, strict=True) if not v.holds}
        print(f"seed {seed}: {len(claims) - len(others)} of {len(claims)} hold; the others: {others}")


def compare(run, options):
    for group in ("hard", "literature"):
        claims, together, seed = FALSE[group], set(), options.seeds[0]
        for peer in peers.PEERS:
            calls = (
                delayed(peers.refutes)(peer, Claim.from_text(t).proposition, options.seconds, seed)
                for t in claims.values()
            )
            together |= (found := {name for name, refuted in zip(claims, run(calls), strict=True) if refuted})
            print(f"{group}: {peer} {len(found)} of {len(claims)}", flush=True)
        ours = sum(
            v == "refuted" for v, _, _ in run(delayed(hunt)(t, options.seconds, seed) for t in claims.values())
        )
        print(f"{group}: all peers together {len(together)}, lemmacheck {ours}", flush=True)


def ablate(run, options):
    trials = [
        (name, text, seed)
        for name, text in (FALSE["hard"] | FALSE["literature"] | FALSE["awkward"]).items()
        for seed in options.seeds
    ]
    for ablation in ABLATIONS:
        found = run(delayed(hunt)(text, options.seconds, seed, ablation) for _, text, seed in trials)
        missed = [name for (name, _, _), (verdict, _, _) in zip(trials, found, strict=True) if verdict != "refuted"]
        total = sum(seconds for _, _, seconds in found)
        print(
            f"without {ablation}: {len(missed)} of {len(trials)} missed, {total:.0f} s: {sorted(set(missed))}",
            flush=True,
        )


if __name__ == "__main__":
    reports = {"false": false_claims, "true": true_claims, "peers": compare, "ablation": ablate}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", choices=reports)
    parser.add_argument("--seconds", type=float, default=2.0)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    with threadpool_limits(1):
        reports[options.report](Parallel(options.jobs, backend="multiprocessing"), options)
