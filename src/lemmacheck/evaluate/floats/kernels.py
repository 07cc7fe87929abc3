"""Linear algebra on whole batches. A case with no answer gets NaN, and never stops the others."""

from __future__ import annotations

import itertools
from collections.abc import Callable

import numpy as np

from hypothesis_matrices.charts import product
from lemmacheck.evaluate.interpreter import Array, transpose

RANK_CUTOFF = 1e-13
_SINGULAR = 1e13
_JACOBI_SWEEPS = {3: 4, 4: 5}
_JACOBI_CASES = 1000  # with fewer, NumPy's cost for each call outweighs LAPACK's


def largest(A: Array) -> Array:
    """The largest absolute entry of each matrix."""
    result: Array = np.abs(A).max((0, 1), initial=0.0)
    return result


def _stacked(A: Array) -> tuple[Array, Array | None]:
    """Matrices as LAPACK takes them, with zeros for those that are not finite, and NaN to mark these."""
    stack = np.moveaxis(A, (0, 1), (-2, -1))
    if np.isfinite(A.sum()):
        return stack, None
    finite = np.isfinite(largest(A))
    return np.where(finite[..., None, None], stack, 0.0), np.where(finite, 0.0, np.nan)


def _unstacked(result: Array, axes: int, marks: Array | None) -> Array:
    result = np.moveaxis(result, range(-axes, 0), range(axes))
    return result if marks is None else result + marks


def eigvals(A: Array) -> Array:
    """The eigenvalues of symmetric matrices, largest first."""
    if len(A) == 1:
        return A[:, 0]
    if len(A) == 2:
        middle, half = (A[0, 0] + A[1, 1]) / 2, (A[0, 0] - A[1, 1]) / 2
        radius = np.sqrt(half * half + A[1, 0] * A[1, 0])
        return np.stack([middle + radius, middle - radius])
    if len(A) in _JACOBI_SWEEPS and A[0, 0].size >= _JACOBI_CASES:
        return _jacobi(A)
    stack, marks = _stacked(A)
    return np.ascontiguousarray(_unstacked(np.linalg.eigvalsh(stack), 1, marks)[::-1])


def _jacobi(A: Array) -> Array:
    """Cyclic Jacobi rotations, each one across all the cases."""
    n, scale = len(A), largest(A) + 1e-300
    a = {frozenset(place): A[place] / scale for place in itertools.combinations_with_replacement(range(n), 2)}
    pairs = [(0, 1), (2, 3), (0, 2), (1, 3), (0, 3), (1, 2)] if n == 4 else [(0, 1), (0, 2), (1, 2)]
    zero = np.zeros_like(scale)
    for p, q in pairs * _JACOBI_SWEEPS[n]:
        pp, qq, pq = frozenset([p]), frozenset([q]), frozenset([p, q])
        half, off = (a[qq] - a[pp]) * 0.5, a[pq]
        tangent = off / (half + np.copysign(np.sqrt(half * half + off * off + 1e-60), half))
        cosine = 1 / np.sqrt(1 + tangent * tangent)
        sine, shift = tangent * cosine, tangent * off
        a[pp], a[qq], a[pq] = a[pp] - shift, a[qq] + shift, zero
        for r in set(range(n)) - pq:
            rp, rq = frozenset([r, p]), frozenset([r, q])
            a[rp], a[rq] = cosine * a[rp] - sine * a[rq], sine * a[rp] + cosine * a[rq]
    return sort(np.stack([a[frozenset([i])] for i in range(n)])) * scale


def sort(x: Array) -> Array:
    """Largest first. One NaN spoils the whole vector."""
    if len(x) > 4:
        result: Array = np.sort(x, 0)[::-1] + 0 * x.max(0)
        return result
    x = x.copy()
    for i, j in itertools.combinations(range(len(x)), 2):
        x[i], x[j] = np.maximum(x[i], x[j]), np.minimum(x[i], x[j])
    return x


def eigh(A: Array) -> tuple[Array, Array]:
    """Eigenvalues and eigenvectors of symmetric matrices, largest first."""
    if len(A) == 1:
        return A[0], 1 + 0 * A
    if len(A) == 2:
        angle = np.arctan2(2 * A[1, 0], A[0, 0] - A[1, 1]) / 2
        cosine, sine = np.cos(angle), np.sin(angle)
        return eigvals(A), np.array([[cosine, -sine], [sine, cosine]])
    stack, marks = _stacked(A)
    values, vectors = np.linalg.eigh(stack)
    return _unstacked(values, 1, marks)[::-1], np.ascontiguousarray(_unstacked(vectors, 2, marks)[:, ::-1])


def spectral_function(A: Array, function: Callable[[Array], Array]) -> Array:
    values, U = eigh(A)
    return product(U * function(values), transpose(U))


def svdvals(A: Array) -> Array:
    if min(A.shape[:2]) == 1:
        result: Array = np.sqrt((A * A).sum((0, 1)))[None]
        return result
    if A.shape[:2] == (2, 2):
        (a, b), (c, d) = A
        turn, flip = np.hypot(a + d, b - c), np.hypot(a - d, b + c)
        return np.stack([(turn + flip) / 2, abs(turn - flip) / 2])
    stack, marks = _stacked(A)
    return np.ascontiguousarray(_unstacked(np.linalg.svd(stack, compute_uv=False), 1, marks))


def _svd(A: Array) -> tuple[Array, Array, Array, Array]:
    """The factors, and which singular values count as nonzero."""
    stack, marks = _stacked(A)
    U, s, Vt = np.linalg.svd(stack, full_matrices=False)
    s = _unstacked(s, 1, None)
    return _unstacked(U, 2, marks), s, _unstacked(Vt, 2, None), s > RANK_CUTOFF * s[:1]


def _rescaled(A: Array, axis: int) -> Array:
    """Columns or rows at one scale, so that their units do not decide the rank."""
    scale = np.abs(A).max(axis, keepdims=True, initial=0.0)
    result: Array = A / np.where(scale == 0, 1.0, scale)
    return result


def rank(A: Array) -> Array:
    s = svdvals(_rescaled(_rescaled(A, 0), 1))
    result: Array = (s > RANK_CUTOFF * s[:1]).sum(0) + 0 * s.sum(0)
    return result


def pinv(A: Array) -> Array:
    U, s, Vt, kept = _svd(A)
    return product(transpose(Vt) * np.where(kept, 1 / s, 0.0), transpose(U))


def proj(X: Array) -> Array:
    U, _, _, kept = _svd(_rescaled(X, 0))
    return product(U * kept, transpose(U))


def _cofactors(A: Array) -> Array:
    if len(A) == 2:
        return np.array([[A[1, 1], -A[1, 0]], [-A[0, 1], A[0, 0]]])
    one, two = A[[1, 2, 0]], A[[2, 0, 1]]
    result: Array = one[:, [1, 2, 0]] * two[:, [2, 0, 1]] - one[:, [2, 0, 1]] * two[:, [1, 2, 0]]
    return result


def det(A: Array) -> Array:
    if len(A) in (1, 2, 3):
        result: Array = A[0, 0] if len(A) == 1 else (A[0] * _cofactors(A)[0]).sum(0)
        return result
    stack, marks = _stacked(A)
    return _unstacked(np.linalg.det(stack), 0, marks)


def logdet(A: Array) -> Array:
    if len(A) <= 3:
        determinant = det(A)
        return np.where(determinant > 0, np.log(determinant), np.nan)
    sign, value = np.linalg.slogdet(_stacked(A)[0])
    return np.where(sign > 0, value, np.nan)


def inv(A: Array) -> Array:
    if len(A) in (1, 2):
        inverse = 1 / A if len(A) == 1 else transpose(_cofactors(A)) / det(A)
    else:
        stack = _stacked(A)[0]
        singular = (np.linalg.slogdet(stack)[0] == 0)[..., None, None]
        inverse = _unstacked(np.linalg.inv(np.where(singular, np.nan, stack)), 2, None)
    # This measure of conditioning ignores the units of rows and columns.
    return np.where(np.abs(transpose(inverse) * A).sum((0, 1)) < _SINGULAR, inverse, np.nan)


def spectral_radius(A: Array) -> Array:
    if len(A) == 2:
        middle, half = (A[0, 0] + A[1, 1]) / 2, (A[0, 0] - A[1, 1]) / 2
        square = half * half + A[0, 1] * A[1, 0]
        return np.where(square < 0, np.sqrt(middle * middle - square), np.abs(middle) + np.sqrt(square))
    scale = largest(A) + 1e-300
    stack, marks = _stacked(A / scale)
    result: Array = _unstacked(np.abs(np.linalg.eigvals(stack)).max(-1, initial=0.0), 0, marks) * scale
    return result


def expm(A: Array) -> Array:
    """Scaling and squaring around a Taylor polynomial. SciPy's version loops over the cases in Python."""
    halvings = np.ceil(np.log2(np.abs(A).sum(0).max(0, initial=0.0) * 2 + 1))
    halvings = np.where(halvings <= 30, halvings, np.nan)
    small, one = A / 2**halvings, np.eye(len(A)).reshape(A.shape[:2] + (1,) * halvings.ndim)
    result: Array = one + small / 15
    for k in range(14, 0, -1):
        result = one + product(small, result) / k
    for step in range(int(np.nan_to_num(halvings).max())):
        result = np.where(step < halvings, product(result, result), result)
    return result
