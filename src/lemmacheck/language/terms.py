"""Terms and statements: Python's operators, building the tree."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias

from lemmacheck.language.errors import IllFormed
from lemmacheck.language.tree import INF, Node, node, number, unnamed

Operand: TypeAlias = "Term | int | float | Fraction | Sequence[Any]"
Size: TypeAlias = "Term | int"

# The builder of each operation, which checks shapes. `registry` fills it.
BUILDERS: dict[str, Callable[..., Any]] = {}

_SHORT_DECIMAL = 12
_SMALL_FRACTION = 10_000


class Expression:
    """A tree in the hands of Python code."""

    __slots__ = ("node",)
    __array_ufunc__ = None  # NumPy scalars then leave their operators to us

    def __init__(self, tree: Node) -> None:
        self.node = tree

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "Python cannot ask whether part of a claim is true. Write `p & q` for `and`, `p | q` for `or`, "
            "`~p` for `not`, `(a < b) & (b < c)` for a chain, and `implies(p, q)` or `where(p, a, b)` for `if`; "
            "and import `max`, `min`, `all` and `any` from lemmacheck.math."
        )

    def __repr__(self) -> str:
        from lemmacheck.language.text import to_text

        return to_text(self.node)

    def _repr_latex_(self) -> str:
        from lemmacheck.language.latex import to_latex

        return f"${to_latex(self.node)}$"


def _operator(op: str, *, reflected: bool = False) -> Callable[[Term, Operand], Term]:
    return lambda a, b: BUILDERS[op](b, a) if reflected else BUILDERS[op](a, b)


def _relation(op: str) -> Callable[[Term, Operand], Statement]:
    return lambda a, b: BUILDERS[op](a, b)


class Term(Expression):
    """A scalar, vector or matrix quantity."""

    __slots__ = ()

    __add__, __radd__ = _operator("+"), _operator("+", reflected=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", reflected=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", reflected=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", reflected=True)
    __floordiv__, __rfloordiv__ = _operator("//"), _operator("//", reflected=True)
    __mod__, __rmod__ = _operator("mod"), _operator("mod", reflected=True)
    __pow__, __rpow__ = _operator("**"), _operator("**", reflected=True)
    __matmul__, __rmatmul__ = _operator("@"), _operator("@", reflected=True)
    __lt__, __le__, __gt__, __ge__ = _relation("<"), _relation("<="), _relation(">"), _relation(">=")
    __lshift__, __rshift__ = _relation("<<"), _relation(">>")

    def __eq__(self, other: Operand) -> Statement:  # type: ignore[override]
        return _relation("==")(self, other)

    def __ne__(self, other: Operand) -> Statement:  # type: ignore[override]
        return _relation("!=")(self, other)

    def __rlshift__(self, other: Operand) -> Statement:
        return term(other) << self

    def __rrshift__(self, other: Operand) -> Statement:
        return term(other) >> self

    def __neg__(self) -> Term:
        return Term(apply("neg", self.node))

    def __pos__(self) -> Term:
        return self

    def __abs__(self) -> Term:
        return Term(apply("abs", self.node))

    def __getitem__(self, key: Size | slice | tuple[Size | slice, ...]) -> Term:
        result: Term = BUILDERS["index"](self, *(key if isinstance(key, tuple) else (key,)))
        return result

    def __iter__(self) -> NoReturn:
        raise TypeError("Loop over indices, with `range` from lemmacheck.math: `sum(x[i] for i in range(n))`.")

    def __index__(self) -> NoReturn:
        raise TypeError("A term has no value yet. Import `range`, `sqrt` and the rest from lemmacheck.math.")

    def __xor__(self, other: object) -> NoReturn:
        raise TypeError("In Python a power is `**`.")

    def __and__(self, other: object) -> NoReturn:
        raise TypeError("`&` and `|` bind tighter than comparisons: write `(a < b) & (c < d)`.")

    __or__ = __rand__ = __ror__ = __and__

    @property
    def T(self) -> Term:
        """The transpose."""
        return Term(apply("T", self.node))

    @property
    def shape(self) -> tuple[Term, ...]:
        return tuple(map(Term, self.node.shape))


class Statement(Expression):
    """A relation between terms, or a logical combination of relations."""

    __slots__ = ()

    def __and__(self, other: Statement) -> Statement:
        return Statement(apply("and", self.node, statement(other).node))

    def __or__(self, other: Statement) -> Statement:
        return Statement(apply("or", self.node, statement(other).node))

    def __invert__(self) -> Statement:
        return Statement(apply("not", self.node))

    def __lshift__(self, other: Operand) -> Statement:
        return self & (self._last_side() << other)

    def __rshift__(self, other: Operand) -> Statement:
        return self & (self._last_side() >> other)

    def _last_side(self) -> Term:
        link = self.node.args[1] if self.node.op == "and" else self.node
        if link.op not in ("<<", ">>"):
            raise IllFormed("`<<` and `>>` compare matrices; between statements, write `implies(p, q)`")
        return Term(link.args[1])


def term(value: Operand) -> Term:
    """A number, a nested list or a term, as a term."""
    match value:
        case Term():
            return value
        case Statement() | bool():
            raise IllFormed("a statement stands where a quantity is needed; `indicator(...)` is 1 where it holds")
        case numbers.Rational():
            return Term(number(Fraction(int(value.numerator), int(value.denominator))))
        case float() if math.isinf(value):
            return Term(INF) if value > 0 else -Term(INF)
        case float():
            return Term(number(_intended(float(value))))
        case list() | tuple():
            result: Term = BUILDERS["stack"](*value)
            return result
    if hasattr(value, "tolist"):
        return term(value.tolist())
    raise IllFormed(f"a quantity is needed here, not {getattr(value, 'described', type(value).__name__)}")


def _intended(value: float) -> Fraction:
    if not math.isnan(value):
        if float(short := f"{value:.{_SHORT_DECIMAL}g}") == value:
            return Fraction(short)
        small = Fraction(value).limit_denominator(_SMALL_FRACTION)
        if float(small) == value and abs(small.numerator) <= _SMALL_FRACTION**2:
            return small
    raise IllFormed(
        f"{value!r} is a rounded number, and could refute a sharp theorem. Build it exactly, "
        "with `sqrt`, `exp` or `pi` from lemmacheck.math, or with `fractions.Fraction`."
    )


def statement(value: object) -> Statement:
    if not isinstance(value, Statement):
        raise IllFormed("a relation such as `a <= b` or `a == b` is needed here")
    return value


def wrap(tree: Node) -> Any:
    """A node as a term or a statement, whichever it is."""
    return Statement(tree) if tree.truth else Term(tree)


def apply(op: str, *args: Node) -> Node:
    """An operation on nodes, with its shapes checked."""
    result: Node = BUILDERS[op](*map(wrap, args)).node
    return result


def named(name: str, body: Node, *arguments: Node) -> Node:
    """A definition, or one use of a defined function. Only the printers see the name."""
    if unnamed(body).op in ("number", "inf") and arguments:
        return body
    return node("named", (body, *arguments), body.shape, name, body.truth)
