"""The strategies beside Hypothesis's own `arrays`: CPU time for a draw under `@given`, and shrinking."""

import gc
import time
from random import Random

import numpy as np
from hypothesis import HealthCheck, Phase, find, given, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample
from hypothesis.extra.numpy import arrays

import hypothesis_matrices as hm

SIZES = (2, 4, 8, 32)
DRAWS, ROUNDS = 200, 5
PLAIN = settings(
    database=None, deadline=None, suppress_health_check=list(HealthCheck), phases=[Phase.generate, Phase.shrink]
)


def baseline(*shape):
    return arrays(float, shape, elements=st.floats(-1e6, 1e6))


SQUARE = {
    "arrays": lambda n: baseline(n, n),
    "matrices": lambda n: hm.matrices(rows=n, columns=n),
    "design_matrices": lambda n: hm.design_matrices(rows=n, columns=n),
    "low_rank_matrices": lambda n: hm.low_rank_matrices(rows=n, columns=n),
    "full_rank_matrices": lambda n: hm.full_rank_matrices(rows=n, columns=n),
    "symmetric_matrices": lambda n: hm.symmetric_matrices(size=n),
    "psd_matrices": lambda n: hm.psd_matrices(size=n),
    "pd_matrices": lambda n: hm.pd_matrices(size=n),
    "correlation_matrices": lambda n: hm.correlation_matrices(size=n),
    "orthogonal_matrices": lambda n: hm.orthogonal_matrices(size=n),
    "projectors": lambda n: hm.projectors(size=n),
}
FAILURES = {
    "an entry above 2": lambda A: A.max() > 2,
    "not symmetric": lambda A: np.any(A != A.T),
    "rank above 1": lambda A: np.linalg.matrix_rank(A) > 1,
    "negative trace": lambda A: np.trace(A) < 0,
}


def microseconds(strategy, start):
    drawn = []
    test = seed(start)(settings(PLAIN, max_examples=DRAWS)(given(strategy)(lambda A: drawn.append(None))))
    gc.collect()  # or one run pays for the garbage of those before it
    before = time.process_time()
    test()
    return (time.process_time() - before) / len(drawn) * 1e6


def shrunk(strategy, fails, start):
    """The nonzero entries of the shrunk example, its largest entry, and the CPU time that it took."""
    before = time.process_time()
    try:
        A = find(strategy, fails, settings=settings(PLAIN, max_examples=1000), random=Random(start))
    except NoSuchExample:
        return np.inf, np.inf, time.process_time() - before
    return np.count_nonzero(A), abs(A).max(), time.process_time() - before


def main():
    print(f"{'microseconds a draw':24}" + "".join(f"{f'n = {n}':>16}" for n in SIZES))
    # Each round times every strategy, so that a change in the machine's load falls on all alike.
    rounds = [
        [[microseconds(make(n), start) for n in SIZES] for make in SQUARE.values()] for start in range(ROUNDS)
    ]
    times = dict(zip(SQUARE, np.median(rounds, axis=0), strict=True))
    for name, row in times.items():
        print(
            f"{name:24}"
            + "".join(f"{t:9.0f} ({base / t:3.1f}x)" for t, base in zip(row, times["arrays"], strict=True))
        )
    print("\nshrinking: nonzero entries, largest entry, seconds (medians)")
    for n in (4, 32):
        for failure, fails in FAILURES.items():
            print(f"n = {n:<3} {failure:18}", end="")
            for name in ("arrays", "matrices"):
                count, top, seconds = np.median([shrunk(SQUARE[name](n), fails, s) for s in range(ROUNDS)], axis=0)
                print(f"  {name} {count:4.0f} {top:4.3g} {seconds:5.2f}", end="")
            print()


if __name__ == "__main__":
    main()
