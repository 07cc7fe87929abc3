"""Hypothesis strategies for structured vectors and matrices."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hypothesis_matrices.drawing import parameters

__all__ = ["parameters"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in __all__:
            return getattr(import_module(f"{__name__}.drawing"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
