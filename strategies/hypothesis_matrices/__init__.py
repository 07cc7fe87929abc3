"""Hypothesis strategies for structured vectors and matrices.

Each takes keywords only. A size is an integer or a strategy of them. Members are float arrays that belong to
their domain up to rounding, or with `exact=True` arrays of `Fraction` that belong to it exactly.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hypothesis_matrices.arrays import (
        design_matrices,
        full_rank_matrices,
        low_rank_matrices,
        matrices,
        orthogonal_matrices,
        orthonormal_frames,
        positive_reals,
        probability_vectors,
        reals,
        unit_vectors,
        vectors,
    )
    from hypothesis_matrices.drawing import parameters
    from hypothesis_matrices.symmetric import (
        correlation_matrices,
        diagonal_matrices,
        matrices_with_eigenvalues,
        pd_matrices,
        projectors,
        psd_matrices,
        symmetric_matrices,
    )

__all__ = [
    "correlation_matrices",
    "design_matrices",
    "diagonal_matrices",
    "full_rank_matrices",
    "low_rank_matrices",
    "matrices",
    "matrices_with_eigenvalues",
    "orthogonal_matrices",
    "orthonormal_frames",
    "parameters",
    "pd_matrices",
    "positive_reals",
    "probability_vectors",
    "projectors",
    "psd_matrices",
    "reals",
    "symmetric_matrices",
    "unit_vectors",
    "vectors",
]

# Loaded on first use, so that the charts can be had without importing Hypothesis.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        homes = (vars(import_module(f"{__name__}.{home}")) for home in ("drawing", "arrays", "symmetric"))
        return next(home[name] for home in homes if name in home)

    def __dir__() -> list[str]:
        return __all__
