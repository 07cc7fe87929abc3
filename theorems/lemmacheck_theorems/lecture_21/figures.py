"""The lecture's plots. They illustrate, in floating point; no verdict rests on them."""

import numpy as np
from scipy.special import chdtrc, chdtri

from lemmacheck.report import Figure, Series
from lemmacheck_theorems.lecture_21.oracle_inequality import oracle_inequality_normal
from lemmacheck_theorems.lecture_21.perturbation import davis_kahan, weyl

BEST_CONSTANT = 2 / (1 - np.exp(-2))


def figures() -> list[Figure]:
    return [oracle_tail(), constant_needed(), weyl_tightness(), turning_eigenvectors()]


def oracle_tail(n: int = 12, m: int = 4, draws: int = 100_000) -> Figure:
    rng = np.random.default_rng(0)
    basis, _ = np.linalg.qr(rng.normal(size=(n, m)))
    levels = np.arange(0.0, 31.0)

    def simulated(law: str, noise: np.ndarray) -> Series:
        excess = np.sum((noise @ basis) ** 2, axis=1)
        hits = np.array([np.count_nonzero(excess > level) for level in levels])
        return Series(f"{law} noise, simulated", levels[hits >= 10], hits[hits >= 10] / draws, "dots")

    def bound(C: float) -> Series:
        delta = np.minimum(1, np.exp(m - levels / C))
        return Series(f"the bound δ, with C = {C}", levels[delta >= 1e-6], delta[delta >= 1e-6], "dashed")

    return Figure(
        title="The oracle tail against its bound",
        caption=f"One design with n = {n} and m = {m}, and {draws:,} draws of each simulated law. "
        "Every tail stays under the bound with C = 2.32. With C = 1 the bound falls below them.",
        x_label="x, the excess error in units of σ²/n",
        y_label="probability of exceeding x",
        series=[
            bound(2.32),
            Series("normal noise, exact", levels, chdtrc(m, levels)),
            bound(1),
            simulated("Rademacher", rng.choice([-1.0, 1.0], (draws, n))),
            simulated("uniform", np.sqrt(12) * (rng.random((draws, n)) - 0.5)),
        ],
        log_y=True,
        after=oracle_inequality_normal.name,
    )


def constant_needed() -> Figure:
    digits = np.geomspace(0.1, 300, 70)
    delta = 10.0**-digits
    curves = [Series(f"m = {m}", digits, chdtri(m, delta) / (m - np.log(delta))) for m in (1, 4, 20, 150)]
    return Figure(
        title="The constant that the theorem needs",
        caption="For normal noise and a design of full rank, the excess error is σ²/n times a chi-square with m "
        "degrees of freedom, whose quantile gives the least C. It passes 2 only far in the tail, and nears its "
        "supremum only as m grows too.",
        x_label="k, where δ = 10⁻ᵏ",
        y_label="least C that serves",
        series=[Series(f"2 / (1 − e⁻²) = {BEST_CONSTANT:.4f}", [0.1, 300], [BEST_CONSTANT] * 2, "dashed"), *curves],
        log_x=True,
        after=oracle_inequality_normal.name,
    )


def weyl_tightness(pairs: int = 120) -> Figure:
    rng = np.random.default_rng(0)

    def cloud(d: int) -> Series:
        G, H = rng.normal(size=(2, pairs, d, d))
        Sigma, E = (A / np.linalg.norm(A, 2, axis=(1, 2), keepdims=True) for A in (G @ G.mT, H + H.mT))
        scale = 10 ** rng.uniform(-2, 2, pairs)
        moved = np.linalg.eigvalsh(Sigma + scale[:, None, None] * E) - np.linalg.eigvalsh(Sigma)
        return Series(f"d = {d}", scale, np.abs(moved).max(axis=1) / scale, "dots")

    return Figure(
        title="How tight Weyl's bound is",
        caption="Each dot is a random covariance of norm 1 and a random symmetric perturbation. The bound is "
        "nearly attained once E dominates Σ. For a small E in many dimensions, it has room to spare.",
        x_label="operator norm of E",
        y_label="largest shift ÷ norm of E",
        series=[Series("Weyl's bound", [0.01, 100], [1, 1], "dashed"), cloud(2), cloud(8), cloud(32)],
        log_x=True,
        after=weyl.name,
    )


def turning_eigenvectors() -> Figure:
    gaps = np.geomspace(1e-6, 1, 73)

    def angles(eps: float) -> Series:
        leading = np.linalg.eigh([[[1 + gap, eps], [eps, 1]] for gap in gaps]).eigenvectors[:, :, -1]
        return Series(f"ε = {eps:g}", gaps, np.degrees(np.arcsin(np.abs(leading[:, 1]))))

    bounded = np.linspace(0.75, 0.02, 60)  # sines
    return Figure(
        title="Eigenvectors turn as the gap closes",
        caption="The matrix diag(1 + gap, 1), with ε added off the diagonal. No eigenvalue moves by more than ε, "
        "yet once the gap is as small as ε the leading eigenvector turns towards 45 degrees.",
        x_label="gap between the eigenvalues",
        y_label="angle turned, in degrees",
        series=[
            Series("Davis–Kahan bound, ε = 0.01", 2 * 0.01 / bounded, np.degrees(np.arcsin(bounded)), "dashed"),
            *map(angles, (0.01, 0.001, 0.0001)),
        ],
        log_x=True,
        after=davis_kahan.name,
    )
