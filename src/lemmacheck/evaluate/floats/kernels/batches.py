"""What all kernels need: scaling a batch, and handing it to LAPACK, which wants the cases first."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from lemmacheck.evaluate.interpreter import Array

SMALL = 4  # the largest size that has methods across the batch
TINY = 1e-300  # keeps 0 / 0 away


def pays(A: Array, least_cases: int) -> bool:
    """Whether to work across the batch. With few cases, NumPy's cost for each call outweighs LAPACK's."""
    return 0 < min(A.shape[:2]) <= SMALL and math.prod(A.shape[2:]) >= least_cases


def dot(x: Array, y: Array) -> Array:
    """Along the first axis."""
    result: Array = np.einsum("i...,i...->...", x, y)
    return result


def direction(x: Array, least: float) -> tuple[Array, Array]:
    """Vectors over their lengths, or zeros for those that are not longer than `least`; and the lengths."""
    length = np.sqrt(dot(x, x))
    return x * ((length > least) / (length + TINY)), length


def largest(A: Array) -> Array:
    """The largest absolute entry of each matrix."""
    result: Array = np.abs(A).max((0, 1), initial=0.0)
    return result


def normalised(A: Array) -> tuple[Array, Array]:
    """Each matrix over its largest entry, so that its powers stay within the range of floats; and that entry."""
    scale = largest(A) + np.finfo(float).tiny
    return A * (1 / scale), scale


def identity_like(A: Array) -> Array:
    return np.eye(len(A)).reshape(len(A), len(A), *[1] * (A.ndim - 2))


def lapack(function: Callable[..., Array | tuple[Array, ...]], A: Array) -> list[Array]:
    """The results of a function of `np.linalg`. It sees zeros for a matrix that is not finite, which gets NaN."""
    case_axes, finite = A.ndim - 2, None if np.isfinite(A.sum()) else np.isfinite(largest(A))
    results = function(_rolled(A if finite is None else np.where(finite, A, 0.0), 2))
    parts = [_rolled(part, case_axes) for part in (results if isinstance(results, tuple) else [results])]
    return [np.ascontiguousarray(part if finite is None else np.where(finite, part, np.nan)) for part in parts]


def _rolled(x: Array, axes: int) -> Array:
    """With so many axes moved from the front to the back."""
    return x.transpose(*range(axes, x.ndim), *range(axes))
