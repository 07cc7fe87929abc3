"""Maps from free parameters onto each domain.

Every map uses rational operations alone, so it serves floats and exact numbers alike, and any parameters, however
rounded, give a member. Zero parameters give the plainest member. Every array here ends in one axis of cases.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Below this many multiplications a case, working across the cases beats one BLAS call for each.
_SMALL_PRODUCT = 400
_FEW_REFLECTIONS = 4  # one solve is slower than this many reflections


@dataclass(frozen=True)
class Block:
    """An array of free parameters, with a hint of what they stand for."""

    shape: tuple[int, ...]
    role: Literal["entries", "angles", "spectrum"] = "entries"
    triangle: Literal["lower", "mirrored"] | None = None  # only the lower triangle is free

    @cached_property
    def places(self) -> tuple[Array, ...]:
        """The position of each free parameter, as one array for each axis."""
        if self.triangle:
            return np.tril_indices(self.shape[0], m=self.shape[1])
        return tuple(np.indices(self.shape).reshape(len(self.shape), math.prod(self.shape)))

    @cached_property
    def count(self) -> int:
        return len(self.places[0]) if self.triangle else math.prod(self.shape)

    def unpack(self, flat: Array) -> Array:
        if not self.triangle:
            return flat.reshape(*self.shape, flat.shape[-1])
        full = flat.take(self._sources, 0)
        if self.triangle == "lower":
            full[self._sources < 0] = 0
        return full

    @cached_property
    def _sources(self) -> Array:
        """For each entry, the parameter that it holds, or -1."""
        sources = np.full(self.shape, -1)
        sources[self.places] = np.arange(self.count)
        return np.maximum(sources, sources.T) if self.triangle == "mirrored" else sources

    def pack(self, full: Array) -> Array:
        return full[self.places] if self.triangle else full.reshape(self.count, full.shape[-1])


@dataclass(frozen=True)
class Chart:
    """Blocks of parameters, and the function that makes a member of them."""

    blocks: tuple[Block, ...]
    build: Callable[..., Array]

    @cached_property
    def count(self) -> int:
        return sum(block.count for block in self.blocks)

    def __call__(self, parameters: Array) -> Array:
        arrays, start = [], 0
        for block in self.blocks:
            arrays.append(block.unpack(parameters[start : start + block.count]))
            start += block.count
        return self.build(*arrays)


def product(A: Array, B: Array) -> Array:
    """The matrix product in each case."""
    if A.dtype == object or A.shape[0] * A.shape[1] * B.shape[1] <= _SMALL_PRODUCT:
        result: Array = np.einsum("ij...,jk...->ik...", A, B)
        return result
    left, right = (np.ascontiguousarray(np.moveaxis(X, (0, 1), (-2, -1))) for X in (A, B))
    stacked: Array = np.moveaxis(left @ right, (-2, -1), (0, 1))
    return stacked


def _gram(G: Array) -> Array:
    return product(G, G.swapaxes(0, 1))


def _sandwich(U: Array, values: Array, V: Array) -> Array:
    return product(U * values, V.swapaxes(0, 1))


def _diagonal(values: Array) -> Array:
    return np.where(np.eye(len(values), dtype=bool)[..., None], values, values * 0)


def above_zero(p: Array) -> Array:
    return np.where(p == 0, p + 1, abs(p))


def confine(p: Array, lo: Array | None, hi: Array | None) -> Array:
    """Into an interval, where None is no bound. Zero goes to the point nearest 0, and 1 or -1 to an end."""
    if lo is None:
        return p if hi is None else -confine(p, -hi, None)
    if hi is None:
        above: Array = np.where(lo < 0, lo + abs(p - lo), lo + abs(p))
        return above
    anchor = np.minimum(np.maximum(lo, 0), hi)
    upward = (anchor == lo) | ((p > 0) & (anchor < hi))
    result: Array = anchor + np.minimum(abs(p), 1) * (np.where(upward, hi, lo) - anchor)
    return result


def _frame(angles: Array) -> Array:
    """Orthonormal columns, as a product of Householder reflections. The diagonal gives only their signs."""
    steps = np.arange(angles.shape[1])
    signs = (2 * (angles[steps, steps] < 0) - 1).astype(angles.dtype)
    if angles.dtype == float and angles.shape[2:] == (1,) and len(steps) > _FEW_REFLECTIONS:
        frame: Array = _reflections_at_once(angles[..., 0])[..., None] * signs
        return frame
    frame = np.empty_like(angles)
    for k in steps[::-1]:
        # The reflection is along (1, w). Before it, row k and column k hold only their sign.
        w, rest = angles[k + 1 :, k], frame[k + 1 :, k + 1 :]
        weight = -2 / ((w * w).sum(0) + (angles[k, k] * 0 + 1))
        frame[k, k], frame[k + 1 :, k] = signs[k] * (1 + weight), w * (signs[k] * weight)
        frame[k, k + 1 :] = row = np.einsum("i...,ij...->j...", w, rest) * weight
        rest += w[:, None] * row
    return frame


def _reflections_at_once(angles: Array) -> Array:
    """The same product for one case in floats, as I - W T⁻¹ W', where T is the upper half of W' W."""
    W = angles.copy()
    np.fill_diagonal(W, 1)
    T = np.triu(W.T @ W)
    np.fill_diagonal(T, T.diagonal() / 2)
    result: Array = np.eye(*W.shape) - W @ np.linalg.solve(T, W[: len(T)].T)
    return result


@lru_cache(maxsize=256)  # a block keeps its places
def _angles(d: int, r: int) -> Block:
    return Block((d, r), "angles", "lower")


def _sphere(p: Array) -> Array:
    """Stereographic projection along the first axis, whose first entry gives only a sign."""
    squares = (p[1:] * p[1:]).sum(0) + p[0] * 0
    point: Array = np.concatenate([(1 - squares)[None], 2 * p[1:]]) / (1 + squares)
    return np.where(p[0] < 0, -point, point)


def entries(*shape: int) -> Chart:
    """Any array."""
    return Chart((Block(shape),), lambda p: p)


def positive() -> Chart:
    return Chart((Block(()),), above_zero)


def unit(n: int) -> Chart:
    return Chart((Block((n,), "angles"),), _sphere)


def simplex(n: int) -> Chart:
    def build(p: Array) -> Array:
        weights = abs(p)
        weights[0] = np.where(weights.sum(0) == 0, weights[0] + 1, weights[0])
        result: Array = weights / weights.sum(0)
        return result

    return Chart((Block((n,)),), build)


def diagonal(n: int) -> Chart:
    return Chart((Block((n,), "spectrum"),), _diagonal)


def symmetric(n: int) -> Chart:
    return Chart((Block((n, n), triangle="mirrored"),), lambda p: p)


def spectral(n: int, eigenvalue: Callable[[Array], Array] = lambda p: p) -> Chart:
    """Symmetric matrices by their eigenvalues: `abs` makes them semidefinite and `above_zero` definite."""

    def build(values: Array, angles: Array) -> Array:
        Q = _frame(angles)
        A = _sandwich(Q, eigenvalue(values), Q)
        result: Array = (A + A.swapaxes(0, 1)) / 2  # symmetric to the last bit in floats too
        return result

    return Chart((Block((n,), "spectrum"), _angles(n, n)), build)


def gram(n: int, rank: int) -> Chart:
    """Positive semidefinite matrices of at most this rank."""
    return Chart((Block((n, rank)),), _gram)


def cholesky(n: int) -> Chart:
    """Positive definite matrices."""

    def build(L: Array) -> Array:
        return _gram(np.where(np.eye(n, dtype=bool)[..., None], above_zero(L), L))

    return Chart((Block((n, n), triangle="lower"),), build)


def correlation(n: int) -> Chart:
    def build(p: Array) -> Array:
        C = _gram(_sphere(p).swapaxes(0, 1))
        return np.where(np.eye(n, dtype=bool)[..., None], C * 0 + 1, C)

    return Chart((Block((n, n), "angles"),), build)


def stiefel(d: int, r: int) -> Chart:
    return Chart((_angles(d, r),), _frame)


def projector(d: int, r: int) -> Chart:
    return Chart((_angles(d, r),), lambda angles: _gram(_frame(angles)))


def factored(m: int, n: int, rank: int) -> Chart:
    """Matrices of at most this rank."""
    return Chart((Block((m, rank)), Block((n, rank))), lambda A, B: product(A, B.swapaxes(0, 1)))


def singular(m: int, n: int, rank: int) -> Chart:
    """Matrices of at most this rank, by their singular values."""
    blocks = (Block((rank,), "spectrum"), _angles(m, rank), _angles(n, rank))
    return Chart(blocks, lambda values, left, right: _sandwich(_frame(left), values, _frame(right)))


def conditioned(values: Array, max_condition: Array | float) -> Array:
    """A positive spectrum, with the small values raised until none is `max_condition` times another."""
    sizes = above_zero(values)
    result: Array = np.maximum(sizes, sizes.max(0, initial=0) / max_condition)
    return result
