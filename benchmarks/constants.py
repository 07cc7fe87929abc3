"""`sharpen` on claims whose best constant is known.

Run `python benchmarks/constants.py [SEED] [NAME ...]`. Times are CPU seconds.
"""

import math
import sys
import time

from lemmacheck.checking import Claim, Settings
from lemmacheck.explain import sharpen

DESIGN = """X: design(n, m); f: vector(n); sigma: positive(); delta: real(0, 1); z ~ normal(n); P = proj(X)
mse = norm(P @ (f + sigma * z) - f)**2 / n; best = norm(P @ f - f)**2 / n
prob(mse > best + C * sigma**2 * (m + log(1 / delta)) / n) <= delta"""
ORACLE = 2 / (1 - math.exp(-2))
# A constant that no value does for is infinite, or 0.
KNOWN = {
    "chi-square": (ORACLE, "delta: real(0, 1); z ~ normal(m); prob(z @ z > C * (m + log(1 / delta))) <= delta"),
    "design": (ORACLE, DESIGN),
    "pinsker": (0.5, "p, q: simplex(n); sum(xlogy(p, p / q)) >= C * norm(p - q, 1)**2"),
    "khintchine": (0.5**0.5, "a: vector(n); s ~ rademacher(n); expect(abs(a @ s)) >= C * norm(a)"),
    "araki-yamagami": (2**0.5, "A, B: matrix(n, n); norm(absm(A) - absm(B)) <= C * norm(A - B)"),
    "boettcher-wenzel": (2**0.5, "A, B: matrix(n, n); norm(A @ B - B @ A) <= C * norm(A) * norm(B)"),
    "softmax": (0.5, "x, y: vector(n); norm(softmax(x) - softmax(y)) <= C * norm(x - y)"),
    "nesbitt": (1.5, "a, b, c: positive(); a / (b + c) + b / (a + c) + c / (a + b) >= C"),
    "jordan": (2 / math.pi, "x: real(0, pi / 2); sin(x) >= C * x"),
    "hoeffding-lemma": (1 / 8, "p: real(0, 1); t: real(); log(1 - p + p * exp(t)) <= p * t + C * t**2"),
    "gaussian-tail": (0.5, "t: positive(); z ~ normal(); prob(z > t) <= exp(-C * t**2)"),
    "popoviciu": (0.25, "X ~ anylaw(); assume(0 <= X <= 1); var(X) <= C"),
    "young": (0.25, "x, y: real(); x * y <= x**2 + C * y**2"),
    "norms": (math.inf, "x: vector(n); norm(x, 1) <= C * norm(x)"),
    "harmonic": (math.inf, "sum(1 / k for k in range(1, n + 1)) <= C"),
    "entropy": (math.inf, "p: real(0, 1); -xlogy(p, p) <= C * p"),
    "root": (math.inf, "A, B: psd(n); opnorm(sqrtm(A) - sqrtm(B)) <= C * opnorm(A - B)"),
    "flat": (0.0, "x: vector(n); norm(x, inf) >= C * norm(x)"),
}


def main(seed: int, names: list[str]) -> None:
    for name in names or KNOWN:
        known, text = KNOWN[name]
        start = time.process_time()
        result = sharpen(Claim.from_text(text), "C", Settings(seed=seed))
        seconds = time.process_time() - start
        unbounded = any(remark.startswith("No constant") for remark in result.remarks)
        error = f"{result.constant / known - 1:+.4%}" if 0 < known < math.inf and result.constant else ""
        found = f"{result.constant:<12.7g} {'unbounded' * unbounded:9}"
        print(f"{name:18} known {known:<10.7g} found {found} {error:>9} {result.evidence:11} {seconds:5.1f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0, sys.argv[2:])
