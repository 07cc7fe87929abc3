"""Identities between elementary functions, by SymPy.

Each function means SymPy's principal branch wherever it is defined here. Whatever else a polynomial holds is a real
symbol, and only expansions that are valid for all values of the symbols are used.
"""

from __future__ import annotations

import math
from typing import Any

from lemmacheck.prove.kernel.algebra import Poly
from lemmacheck.prove.kernel.network import Component
from lemmacheck.prove.kernel.theory import Applied, Theory

TRANSCENDENTAL = ("exp", "log", "sin", "cos", "arctan")
_LARGEST = 400  # terms times degree, of what is expanded


def vanishes(theory: Theory, poly: Poly) -> bool:
    import sympy

    functions = {"arctan": sympy.atan, "abs": sympy.Abs, "reciprocal": lambda x: 1 / x, "pi": lambda: sympy.pi}
    functions |= {op: getattr(sympy, op) for op in ("exp", "log", "sin", "cos", "sqrt")}
    symbols: dict[Component, Any] = {}

    def unknown(component: Component) -> Any:
        name, labels = component[0]
        data = theory.alphabet.letters[name].data
        if not labels and isinstance(data, Applied) and data.op in functions:
            return functions[data.op](*map(convert, data.args))
        return symbols.setdefault(component, sympy.Symbol(f"x{len(symbols)}", real=True))

    def convert(p: Poly) -> Any:
        return sympy.Add(*(math.prod(map(unknown, m)) * sympy.Rational(int(c.p), int(c.q)) for m, c in p.key))

    if sum(map(len, poly.terms)) > _LARGEST or any(len(monomial) > 12 for monomial in poly.terms):
        return False
    numerator, _ = sympy.fraction(
        sympy.together(sympy.expand(convert(poly).rewrite([sympy.sin, sympy.cos], sympy.exp)))
    )
    return bool(sympy.expand(numerator) == 0)
