"""How an operation is declared: a primitive by its shape rule, any other by its definition."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any, TypeVar, overload

from lemmacheck.language import limits, sizes
from lemmacheck.language.errors import IllFormed, PastLimit
from lemmacheck.language.terms import BUILDERS, Expression, Operand, Statement, Term, term, wrap
from lemmacheck.language.text import to_text
from lemmacheck.language.tree import Node, Shape, node

F = TypeVar("F", bound=Callable[..., Any])

# What claim text may call, by name.
FUNCTIONS: dict[str, Callable[..., Any]] = {}
DEFINITIONS: dict[str, Callable[..., Any]] = {}


def public(function: F) -> F:
    """Make a function callable from claim text."""
    FUNCTIONS[function.__name__] = function
    return function


def builds(op: str) -> Callable[[F], F]:
    """Register the function that builds an operation from its arguments."""

    def register(function: F) -> F:
        BUILDERS[op] = function
        return function

    return register


def build(op: str, shape: Shape, *args: Expression) -> Term:
    """The last step of a builder, once its arguments are checked."""
    if len(shape) > limits.AXES:
        raise PastLimit(f"an array may have at most {limits.AXES} axes")
    entries = math.prod(sizes.constant(axis) or 1 for axis in shape)
    if entries > limits.ENTRIES:
        raise PastLimit(f"an array may have at most {limits.ENTRIES:,} entries")
    return Term(node(op, tuple(arg.node for arg in args), shape))


def relate(op: str, *args: Expression) -> Statement:
    return Statement(node(op, tuple(arg.node for arg in args), truth=True))


def operation(op: str, rule: Callable[..., Shape]) -> Callable[..., Term]:
    """A primitive operation on terms, from the rule that checks their shapes and gives its own."""

    @builds(op)
    @functools.wraps(rule)
    def builder(*operands: Operand) -> Term:
        args = [term(operand) for operand in operands]
        return build(op, rule(*args), *args)

    return builder


@overload
def primitive(rule: Callable[[Term], Shape]) -> Callable[[Operand], Term]: ...
@overload
def primitive(rule: Callable[[Term, Term], Shape]) -> Callable[[Operand, Operand], Term]: ...
def primitive(rule: Callable[..., Shape]) -> Callable[..., Term]:
    """Declare a function that each meaning has a rule for."""
    return public(operation(rule.__name__, rule))


def abbreviation(op: str, body: Callable[..., Any]) -> Callable[..., Any]:
    """An operation that keeps its name in the tree, and means what its body does."""
    DEFINITIONS[op] = body

    @builds(op)
    @functools.wraps(body)
    def builder(*operands: Operand | Statement) -> Any:
        args = [x if isinstance(x, Statement) else term(x) for x in operands]
        meaning = body(*args).node
        return wrap(node(op, tuple(arg.node for arg in args), meaning.shape, truth=meaning.truth))

    return builder


@overload
def derived(body: Callable[[Term], Term]) -> Callable[[Operand], Term]: ...
@overload
def derived(body: Callable[[Term, Term], Term]) -> Callable[[Operand, Operand], Term]: ...
def derived(body: Callable[..., Term]) -> Callable[..., Term]:
    """Declare a function of terms by its definition. A meaning needs no rule for it, but may have one."""

    @functools.wraps(body)
    def checked(*args: Term) -> Term:
        return body(*map(term, args))

    return public(abbreviation(body.__name__, checked))


@functools.lru_cache(maxsize=4096)
def definition(tree: Node) -> Node:
    """A named or derived node, unfolded one step."""
    if tree.op == "named":
        return tree.args[0]
    result: Node = DEFINITIONS[tree.op](*map(wrap, tree.args)).node
    return result


def describe(x: Term) -> str:
    """A term and its shape, for messages."""
    axes = [f"({text})" if " " in text else text for text in map(to_text, x.node.shape)]
    kind = ["a scalar", "a vector of length {}", "{}-by-{}"][len(axes)] if len(axes) < 3 else " by ".join(axes)
    text = to_text(x.node)
    return f"`{text if len(text) < 40 else text[:36] + ' ...'}` is {kind.format(*axes)}"


def axes(x: Term, count: int, need: str) -> Shape:
    """The shape of a term that must have so many axes."""
    if len(x.node.shape) != count:
        raise IllFormed(f"{need}, but {describe(x)}")
    return x.node.shape


def square(x: Term, name: str) -> Node:
    """The size of a term that must be a square matrix."""
    shape = x.node.shape
    if len(shape) != 2 or shape[0] is not shape[1]:
        raise IllFormed(f"`{name}` needs a square matrix, but {describe(x)}")
    return shape[0]


def count(x: Operand, what: str = "a size") -> Term:
    """A size or an index, in normal form."""
    x = term(x)
    value = sizes.constant(x.node)
    if not sizes.is_count(x.node) or (value is not None and value.denominator != 1):
        raise IllFormed(f"{what} is built from whole numbers, sizes and integer variables; `{x}` is not")
    return Term(sizes.normal(x.node))
