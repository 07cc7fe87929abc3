"""Linear algebra in floating point: which kernel an operation gets, and where it is undefined."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from hypothesis_matrices.charts import product
from lemmacheck.evaluate.choice import reference
from lemmacheck.evaluate.floats import kernels
from lemmacheck.evaluate.floats.values import defined, log
from lemmacheck.evaluate.interpreter import Array, Interpreter, Rule, eager, matmul, matrix_power, transpose
from lemmacheck.language import Node, Undefined, apply, facts, walk

ASYMMETRY = 1e-10  # relative to the largest entry, what rounding may explain
_ROUNDED_ZERO = 1e-14
# The error in each entry of these is relative to the largest entry, not to that one.
NORMWISE = frozenset({"eigvals", "eigvecs", "svdvals", "pinv", "proj", "expm", "logm", "powm"})


def asymmetry(A: Array) -> Array:
    return kernels.largest(A - transpose(A))


def _symmetric(ev: Interpreter, tree: Node) -> Array:
    """The first argument of a tree, where it is symmetric."""
    A: Array = ev(tree.args[0])
    return A if facts.is_symmetric(tree.args[0]) else defined(asymmetry(A) <= ASYMMETRY * kernels.largest(A), A)


def _eigvecs(ev: Interpreter, tree: Node) -> Array:
    A = _symmetric(ev, tree)
    U = kernels.eigh(A)[1]

    def leaning(owner: Node) -> Array:
        columns = reference(owner, ev.choice, len(A)).reshape(A.shape[:2] + (1,) * ev.case_axes)
        return np.where((U * columns).sum(0) < 0, -1.0, 1.0)

    signs = leaning(tree)
    for owner, other in reversed(ev.eigenbases):
        if other.shape == A.shape:
            signs = np.where(kernels.largest(A - other) <= ASYMMETRY * kernels.largest(A), leaning(owner), signs)
    ev.eigenbases.append((tree, A))
    return U * signs


def _powm(ev: Interpreter, tree: Node) -> Array:
    t = ev(tree.args[1])

    def power(values: Array) -> Array:
        # A rounded zero must not survive: its root would be far above rounding.
        values = np.where(np.abs(values) <= _ROUNDED_ZERO * values[:1], 0.0, values)
        return defined((values > 0) | ((values == 0) & (t >= 0)), values**t)

    return kernels.spectral_function(_symmetric(ev, tree), power)


def _expm(ev: Interpreter, tree: Node) -> Array:
    A = ev(tree.args[0])
    return kernels.spectral_function(A, np.exp) if facts.is_symmetric(tree.args[0]) else kernels.expm(A)


@lru_cache(maxsize=256)
def _spectrum(A: Node) -> Node:
    """As a tree, so that `eigvals`, `svdvals` and `opnorm` of a symmetric matrix share one factorisation."""
    return apply("eigvals", A)


def _svdvals(ev: Interpreter, tree: Node) -> Array:
    A = tree.args[0]
    return kernels.sort(np.abs(ev(_spectrum(A)))) if facts.is_symmetric(A) else kernels.svdvals(ev(A))


def _opnorm(ev: Interpreter, tree: Node) -> Array:
    if 0 in ev.shape(A := tree.args[0]):
        raise Undefined("an index is out of range")
    result: Array = np.abs(ev(_spectrum(A))).max(0) if facts.is_symmetric(A) else kernels.opnorm(ev(A))
    return result


@lru_cache(maxsize=256)
def _has_normwise_error(tree: Node) -> bool:
    return any(part.op in NORMWISE or part.op in ("sqrtm", "absm") for part in walk(tree))


def _deciding_rank(kernel: Callable[..., Array]) -> Rule:
    """After a factorisation, a tiny row may be all noise. The judge often cannot tell, so it must not count."""
    return lambda ev, tree: kernel(ev(tree.args[0]), rescale=not _has_normwise_error(tree.args[0]))


RULES: dict[str, Rule] = {
    "@": matmul(product),
    "matrix_power": matrix_power(product, kernels.inv),
    "det": eager(kernels.det),
    "logdet": eager(kernels.logdet),
    "inv": eager(kernels.inv),
    "pinv": eager(kernels.pinv),
    "proj": _deciding_rank(kernels.proj),
    "rank": _deciding_rank(kernels.rank),
    "spectral_radius": eager(kernels.spectral_radius),
    "eigvals": lambda ev, t: kernels.eigvals(_symmetric(ev, t)),
    "eigvecs": _eigvecs,
    "svdvals": _svdvals,
    "opnorm": _opnorm,
    "expm": _expm,
    "logm": lambda ev, t: kernels.spectral_function(_symmetric(ev, t), log),
    "powm": _powm,
}
