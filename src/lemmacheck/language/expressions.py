"""One expression of claim text, built by the same functions that Python code calls."""

from __future__ import annotations

import ast
import functools
import inspect
import itertools
import operator
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from lemmacheck.language import binders, limits
from lemmacheck.language.captures import Body, CapturedDraws
from lemmacheck.language.domains import Domain
from lemmacheck.language.errors import IllFormed, PastLimit, nearest
from lemmacheck.language.logic import indicator, where
from lemmacheck.language.registry import FUNCTIONS
from lemmacheck.language.source import Source
from lemmacheck.language.terms import BUILDERS, Statement, Term, statement, term, wrap
from lemmacheck.language.tokens import SUPERSCRIPTS, Token
from lemmacheck.language.tree import Node, number, unnamed

Scope = Mapping[str, Any]

_SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "**",
    ast.MatMult: "@",
    ast.FloorDiv: "//",
    ast.Mod: "mod",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
# What other systems call our functions.
_SYNONYMS = {
    "tr": "trace",
    "Tr": "trace",
    "ln": "log",
    "eig": "eigvals",
    "eigvalsh": "eigvals",
    "svd": "svdvals",
    "I": "eye(n)",
    "identity": "eye(n)",
    "e": "exp(1)",
    "E": "expect",
    "P": "prob",
    "Pr": "prob",
    "dot": "x @ y",
    "transpose": "A.T",
    "binom": "comb",
    "matrix_rank": "rank",
}


class Reader:
    """Builds the terms and statements of one claim."""

    def __init__(self) -> None:
        self.captured = CapturedDraws()
        self._steps = 0
        self._depth = 0

    def read(self, source: Source, tree: ast.expr, scope: Scope) -> Any:
        self._steps += 1
        self._depth += 1
        try:
            if self._steps > limits.OPERATIONS:
                raise PastLimit(f"written out, this has more than {limits.OPERATIONS:,} operations")
            if self._depth > limits.DEPTH:
                raise source.too_deep()
            return self._build(source, tree, scope)
        except IllFormed as error:
            error.spot = error.spot or source.spot(tree)
            raise
        finally:
            self._depth -= 1

    def body(self, source: Source, tree: ast.expr, scope: Scope, names: Iterable[str]) -> Body:
        """An expression, as a function of what some names stand for."""
        return lambda values: as_tree(
            self.read(source, tree, {**scope, **dict(zip(names, map(wrap, values), strict=True))})
        )

    def _build(self, source: Source, tree: ast.expr, scope: Scope) -> Any:  # noqa: C901
        read = functools.partial(self.read, source, scope=scope)
        match tree:
            case ast.Name(id=alias):
                return _look_up(source.token(alias), scope)
            case ast.Compare() | ast.BinOp(op=ast.LShift() | ast.RShift()):
                sides, signs = _chain(tree)
                links = zip(signs, itertools.pairwise(map(read, sides)), strict=True)
                return functools.reduce(operator.and_, (BUILDERS[sign](*pair) for sign, pair in links))
            case ast.BinOp(left, ast.Pow(), right) if source.text[source.ends(right)[0].start] in SUPERSCRIPTS:
                return _not_square(term(read(left))) ** read(right)
            case ast.BinOp(left, op, right):
                return BUILDERS[_SIGNS[type(op)]](term(read(left)), term(read(right)))
            case ast.BoolOp(op, parts):
                join = operator.and_ if isinstance(op, ast.And) else operator.or_
                return functools.reduce(join, (statement(read(part)) for part in parts))
            case ast.UnaryOp(ast.Not(), operand):
                return ~statement(read(operand))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as op, operand):
                return -term(read(operand)) if isinstance(op, ast.USub) else term(read(operand))
            case ast.Attribute(value, alias):
                if source.token(alias).text != "T":
                    raise IllFormed("the only attribute is `.T`; functions take no prefix such as `np.`")
                return term(read(value)).T
            case ast.Subscript(value, key):
                return term(read(value))[tuple(read(key)) if isinstance(key, ast.Tuple) else read(key)]
            case ast.Slice(start, stop, step):
                return slice(*(part and read(part) for part in (start, stop, step)))
            case ast.List(items) | ast.Tuple(items) if items:
                return [read(item) for item in items]
            case ast.IfExp(condition, then, otherwise):
                return where(_unambiguous(read(condition)), read(then), read(otherwise))
            case ast.GeneratorExp(body, loops):
                return self._generate(source, body, loops, scope)
            case ast.ListComp(body, loops):
                return binders.listed(self._generate(source, body, loops, scope))
            case ast.Call(ast.Name(id=alias), args, keywords) if source.token(alias).kind == "name":
                options = {source.token(k.arg).text if k.arg else "": read(k.value) for k in keywords}
                return _call(source.token(alias).text, scope, [read(arg) for arg in args], options)
            case ast.Call(ast.Attribute() as method):
                read(method)
        missing = "; is `*` or `@` missing before a bracket?" if isinstance(tree, ast.Call) else ""
        raise IllFormed(f"this has no meaning in a claim{missing}")

    def _generate(
        self, source: Source, body: ast.expr, loops: list[ast.comprehension], scope: Scope
    ) -> Iterator[Any]:
        """Yields once, with an open symbol for each loop."""
        items: dict[str, Node] = {}

        def read(tree: ast.expr) -> Any:
            return wrap(self.captured.read(items, self.body(source, tree, scope, items)))

        for loop in loops:
            if not isinstance(loop.target, ast.Name) or source.token(loop.target.id).kind != "name":
                raise IllFormed("a loop runs over one name", source.spot(loop.target))
            name = source.token(loop.target.id).text
            # A loop's own symbol must not print as a name that its body can also see.
            item = _item(name + "_" if name in scope else name, self.read(source, loop.iter, scope))
            scope, items[name] = {**scope, name: item}, item.node
            for condition in loop.ifs:
                binders.only_if(read(condition))
        yield read(body)


def as_tree(value: Any) -> Node:
    return (value if isinstance(value, Statement) else term(value)).node


def _item(name: str, collection: Any) -> Term:
    if isinstance(collection, binders.Range) or (isinstance(collection, Domain) and collection.symbol != "random"):
        return binders.bind(name, collection.node)
    array = term(collection)
    if not array.shape:
        raise IllFormed("a loop runs over a `range` or an array")
    return array[binders.bind("", binders.range(array.shape[0]).node)]


def _chain(tree: ast.expr) -> tuple[list[ast.expr], list[str]]:
    """The sides and signs of a chain of relations, where Python nests `<<` inside `==`."""
    if isinstance(tree, ast.Compare):
        parts, ops = [tree.left, *tree.comparators], list[ast.AST](tree.ops)
    elif isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.LShift | ast.RShift):
        parts, ops = [tree.left, tree.right], [tree.op]
    else:
        return [tree], []
    sides: list[ast.expr] = []
    signs: list[str] = []
    for part, op in itertools.zip_longest(parts, ops):
        if op and type(op) not in _SIGNS:
            raise IllFormed("membership is a declaration, as in `x: real(0, 1)`")
        inner = ([part], []) if isinstance(part, ast.Compare) else _chain(part)
        sides += inner[0]
        signs += inner[1] + ([_SIGNS[type(op)]] if op else [])
    return sides, signs


@functools.lru_cache(maxsize=1024)
def _numeral(text: str) -> Node:
    mantissa, _, exponent = text.lower().partition("e")
    if len(exponent) > 9 or len(mantissa) + abs(int(exponent or 0)) > limits.DIGITS:
        raise PastLimit(f"this number has more than {limits.DIGITS:,} digits")
    return number(Fraction(Decimal(text)))


def _look_up(token: Token, scope: Scope) -> Any:
    if token.kind == "number":
        return Term(_numeral(token.text))
    name = token.text
    if isinstance(scope.get(name), Term | Statement):
        return scope[name]
    if name in scope or name in FUNCTIONS:
        raise IllFormed(f"`{name}` is a function, and needs its arguments")
    hint = f"; did you mean `{_SYNONYMS[name]}`?" if name in ("I", "e") else nearest(name, scope)
    raise IllFormed(f"`{name}` is not declared{hint or f'; add a line such as `{name}: real()`'}")


def _call(name: str, scope: Scope, args: list[Any], options: dict[str, Any]) -> Any:
    function = scope.get(name)
    if isinstance(function, Term | Statement) and function.node.op != "inf":
        hidden = f", and hides the function `{name}`" if name in FUNCTIONS else "; is `*` or `@` missing?"
        raise IllFormed(f"`{name}` is a quantity{hidden}")
    if not callable(function) and not (function := FUNCTIONS.get(name)):
        hint = f"; did you mean `{_SYNONYMS[name]}`?" if name in _SYNONYMS else nearest(name, [*FUNCTIONS, *scope])
        raise IllFormed(f"there is no function `{name}`{hint}")
    if function in (where, indicator) and args:
        _unambiguous(args[0])
    try:
        return function(*args, **options)
    except TypeError:  # too many or too few, or one of the wrong kind
        parameters = inspect.signature(function).parameters.values()
        usage = ", ".join(("*" if p.kind == p.VAR_POSITIONAL else "") + p.name for p in parameters)
        raise IllFormed(f"the arguments do not fit `{name}({usage})`") from None


def _not_square(base: Term) -> Term:
    """A superscript on a square matrix looks like a matrix power, and `**` is not one."""
    if len(shape := base.node.shape) == 2 and shape[0] is shape[1]:
        raise IllFormed(f"write `inv({base})` or `matrix_power({base}, k)`, or `**` for a power of each entry")
    return base


def _unambiguous(condition: Statement) -> Statement:
    """A relation between arrays is one truth here, where NumPy would have one for each entry."""
    tree = unnamed(statement(condition).node)
    if tree.op in ("==", "<", "<=", ">", ">=") and any(side.shape for side in tree.args):
        raise IllFormed(f"`{condition}` is one truth for all entries; write `all(...)`, or loop over them")
    return condition
