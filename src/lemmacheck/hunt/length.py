"""How long a point is to read: what shrinking makes small. The unit is roughly the bit."""

from __future__ import annotations

import math

import numpy as np
from flint import fmpq

from lemmacheck.evaluate import Array, Point
from lemmacheck.hunt.rounding import to_digits

_DENOMINATORS = np.array([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 17, 25, 29, 100, 1e3, 1e4])
_DIGITS = (8, 5, 3, 2, 1)
_BITS_A_DIGIT = math.log2(10)


def length(point: Point) -> tuple[int, float]:
    """The sizes first, and then the numbers."""
    return sum(map(abs, point.sizes.values())), sum(_bits(x) for value in point.values.values() for x in value.flat)


def _bits(x: fmpq) -> float:
    p, q = abs(int(x.p)), int(x.q)
    bits = math.log2(p + 1) + 1.2 * math.log2(q)
    if p and (power := 10 ** q.bit_length()) % q == 0 and x.height_bits() < 2000:
        digits = len(str(p * power // q).rstrip("0"))
        bits = min(bits, float(_scientific(digits, np.array(math.log10(p) - math.log10(q)))))
    return bits + 0.1 * (x < 0)


def _scientific(digits: int, exponent: Array) -> Array:
    result: Array = 6 + digits * _BITS_A_DIGIT + 2 * np.log2(1 + np.abs(exponent))
    return result


def guessed_length(values: list[Array], cases: int) -> Array:
    """The length of the numbers in each case, from floats."""
    signed = np.concatenate([np.broadcast_to(v.reshape(-1, v.shape[-1]), (v[..., 0].size, cases)) for v in values])
    x, places = np.unique(np.abs(signed), return_inverse=True)
    exponent = np.log10(x + 1e-300)
    bits = _scientific(17, exponent)
    for digits in _DIGITS:
        bits = np.where(np.abs(to_digits(x, digits) - x) <= 1e-14 * x, _scientific(digits, exponent), bits)
    p = x * _DENOMINATORS[:, None]
    as_fraction = np.where(
        np.abs(p - np.round(p)) <= 1e-14 * p, np.log2((p + 1) * _DENOMINATORS[:, None] ** 1.2), np.inf
    )
    result: Array = (np.minimum(bits, as_fraction.min(0))[places] + 0.1 * (signed < 0)).sum(0)
    return result
