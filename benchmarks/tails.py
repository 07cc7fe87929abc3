"""Claims with random quantities: verdicts on the corpora, and the calibration of the statistical test.

python benchmarks/tails.py verdicts [--seconds 10] [--seeds 3]
python benchmarks/tails.py calibration [--runs 1000]
"""

import itertools
import time
import tomllib
from pathlib import Path

import numpy as np
from cyclopts import App

from lemmacheck.chance import Chance
from lemmacheck.chance.exact import ChanceExact, Trial
from lemmacheck.chance.sampling.draws import at_scores, noise
from lemmacheck.checking import Claim, Settings, check
from lemmacheck.evaluate import Floats, Outcome, Point
from lemmacheck.language import parse

CORPUS = Path(__file__).parent / "corpus"
LEVEL = 0.05
SAMPLES = 4096
# True with equality, and spelled so that no exact route applies.
TIGHT = {
    "normal tail at 0.16": "z ~ normal(4); prob(cumsum(z)[-1] > 2) <= normal_cdf(-1)",
    "normal tail at 4e-31": "z ~ normal(3); prob(cumsum(z)[-1] > 20) <= normal_cdf(-20 / sqrt(3))",
    "uniform sum at 4e-22": "u ~ uniform(4); prob(sum(u) < 1e-5) <= 1e-20 / 24",
    "mean of a norm": "G ~ normal(1, 2); expect(opnorm(G)) <= sqrt(pi / 2)",
    "mean of a rare payoff": "b ~ bernoulli(1e-5, 20); expect(-max(cumsum(b))) <= -2e-4",
}

app = App(help=__doc__)


@app.command
def verdicts(seconds: float | None = None, seeds: int = 3) -> None:
    """Every claim on each seed, at the default budget or for so many seconds of processor time."""
    for name in ("probabilistic", "concentration"):
        claims = tomllib.loads((CORPUS / f"{name}.toml").read_text())["claim"]
        right, start = {True: 0, False: 0}, time.process_time()
        for claim, seed in itertools.product(claims, range(seeds)):
            settings = Settings(seconds=seconds, seed=seed, prove=False)
            verdict = check(Claim.from_text(claim["text"]), settings, time.process_time).verdict.value
            if verdict == ("survived" if claim["truth"] else "refuted"):
                right[claim["truth"]] += 1
            else:
                print(f"  {claim['id']}, seed {seed}: {verdict}")
        true = sum(claim["truth"] for claim in claims)
        print(
            f"{name}: {right[False]} of {seeds * (len(claims) - true)} false refuted, "
            f"{right[True]} of {seeds * true} true survived, in {time.process_time() - start:.0f} s"
        )


@app.command
def calibration(runs: int = 1000) -> None:
    """How often a tight true bound is rejected at level 0.05: by the judge, by its test alone, and by a z-test."""
    for name, text in TIGHT.items():
        proposition = parse(text).plain
        rejections = np.sum([_rejections(proposition, seed) for seed in range(runs)], 0)
        print(f"{name:24} of {runs}: judge {rejections[0]}, betting test {rejections[1]}, z-test {rejections[2]}")


def _rejections(proposition, seed: int) -> tuple[bool, bool, bool]:
    judged = Chance(proposition, seed, LEVEL).certify(Point({}, {})).outcome is Outcome.FAILS
    (average, bound), rng, floats = proposition.goal.args, np.random.default_rng(seed), Floats({}, {})
    trial = Trial(rng, itertools.repeat(LEVEL), SAMPLES)
    with np.errstate(all="ignore"):
        ChanceExact({}, {}, trial=trial)(average)
        (evidence,) = trial.evidence.values()
        x = average.args[0]
        inner = at_scores(floats, x, noise(floats, x, rng, SAMPLES))
        plain = inner.margin(x) < 0 if x.truth else inner(x)
        limit = floats(bound).item()
        return judged, evidence.bounds[0].item() > limit, plain.mean() - 1.645 * plain.std() / SAMPLES**0.5 > limit


if __name__ == "__main__":
    app()
