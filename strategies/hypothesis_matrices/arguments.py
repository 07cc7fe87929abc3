"""Checking what a strategy was given, and drawing its sizes."""

from __future__ import annotations

import math
from fractions import Fraction
from numbers import Integral, Real
from typing import TypeAlias

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from hypothesis_matrices.charts import Array

Size: TypeAlias = int | st.SearchStrategy[int] | None
Number: TypeAlias = float | Fraction

_DEFAULT_SIZES = 6


def draw_size(draw: st.DrawFn, name: str, size: Size, least: int = 1) -> int:
    """The size itself or one from its strategy. None gives one of the least few."""
    if size is None:
        return draw(st.integers(least, least + _DEFAULT_SIZES - 1))
    value = draw(size) if isinstance(size, st.SearchStrategy) else size
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise InvalidArgument(f"{name}={size!r} must be an integer, or a strategy such as st.integers(2, 5)")
    if value < least:
        drawn = "" if value is size else f" drew {value}, but"
        raise InvalidArgument(f"{name}={size!r}{drawn} must be at least {least}")
    return int(value)


def draw_nested(draw: st.DrawFn, inner: tuple[str, Size], least: int, **outer: Size) -> list[int]:
    """The outer sizes, then an inner one that exceeds none of them, as a rank does. None often makes it full."""
    name, given = inner
    value = least if given is None else draw_size(draw, name, given, least)
    sizes = {key: draw_size(draw, key, size, max(value, 1) if size is None else 1) for key, size in outer.items()}
    for key, size in sizes.items():
        if value > size:
            raise InvalidArgument(f"{name}={value} exceeds {key}={size}: lower {name}, or start {key} at {value}")
    if given is None:
        most = min(sizes.values())
        value = min(draw(st.integers(least, 2 * most)), most)
    return [*sizes.values(), value]


def number(name: str, value: Number, exact: bool) -> Array:
    """A finite number, as an array of one case."""
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InvalidArgument(f"{name}={value!r} must be a finite number")
    return np.array([Fraction(np.array(value).item()) if exact else float(value)])


def bounds(min_value: Number | None, max_value: Number | None, exact: bool) -> tuple[Array | None, Array | None]:
    lo = None if min_value in (None, -math.inf) else number("min_value", min_value, exact)
    hi = None if max_value in (None, math.inf) else number("max_value", max_value, exact)
    if lo is not None and hi is not None and lo > hi:
        raise InvalidArgument(f"min_value={min_value!r} exceeds max_value={max_value!r}: swap them")
    return lo, hi


def condition(max_condition: Number, exact: bool) -> Array:
    bound = number("max_condition", max_condition, exact)
    if bound < 1:
        raise InvalidArgument(f"max_condition={max_condition!r} must be at least 1, as every condition number is")
    return bound
