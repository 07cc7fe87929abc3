"""One expression of claim text, read with `ast` and built by the same functions that Python code calls."""

from __future__ import annotations

import ast
import bisect
import functools
import inspect
import itertools
import operator
import warnings
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from lemmacheck.language import binders, limits
from lemmacheck.language.domains import Domain
from lemmacheck.language.errors import IllFormed, PastLimit, Spot, nearest
from lemmacheck.language.logic import indicator, where
from lemmacheck.language.registry import FUNCTIONS
from lemmacheck.language.terms import BUILDERS, Statement, Term, statement, term
from lemmacheck.language.tokens import Token
from lemmacheck.language.tree import unnamed

Scope = Mapping[str, Any]

KEYWORDS = frozenset({"and", "or", "not", "for", "in", "if", "else"})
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


class Source:
    """The syntax tree of some tokens.

    Python sees each name and number only as `_` and its position, so that `lambda` may be a name and a decimal
    stays exact.
    """

    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text, self.tokens = text, tokens
        words = [t.text if t.kind == "sign" or t.text in KEYWORDS else f"_{i}" for i, t in enumerate(tokens)]
        self._columns = [0, *itertools.accumulate(len(word) + 1 for word in words)]
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(" ".join(words), mode="eval").body
        except SyntaxError as error:
            raise self._syntax_error(error) from None
        except (RecursionError, MemoryError):
            raise self.too_deep() from None

    def too_deep(self) -> IllFormed:
        spot = Spot.within(self.text, self.tokens[0].start, self.tokens[-1].end)
        return PastLimit(f"operations are nested more than {limits.DEPTH} deep", spot)

    def _token_at(self, column: int) -> Token:
        return self.tokens[min(bisect.bisect_right(self._columns, column), len(self.tokens)) - 1]

    def _syntax_error(self, error: SyntaxError) -> IllFormed:
        token, message = self._token_at((error.offset or 0) - 1), "this is not an expression"
        for before, after in itertools.pairwise(self.tokens):
            ends = before.text in (")", "]") or (before.kind != "sign" and before.text not in KEYWORDS)
            if ends and after.kind != "sign" and after.text not in KEYWORDS:
                token, message = after, "an operator such as `*` or `@` is missing here"
                break
            if after.text == "=" and before.text != "given":
                token, message = after, "an equation is written with `==`"
        return IllFormed(message, Spot.within(self.text, token.start, token.end))

    def token(self, alias: str) -> Token:
        return self.tokens[int(alias[1:])]

    def ends(self, tree: ast.expr) -> tuple[Token, Token]:
        return self._token_at(tree.col_offset), self._token_at((tree.end_col_offset or 1) - 1)

    def spot(self, tree: ast.expr) -> Spot:
        first, last = self.ends(tree)
        return Spot.within(self.text, first.start, last.end)

    def names_used_as_sizes(self) -> Iterator[str]:
        for call in ast.walk(self.tree):
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
                function = FUNCTIONS.get(self.token(call.func.id).text)
                for position, argument in enumerate(call.args):
                    if function and _takes_size(function, position):
                        yield from self._bare_names(argument)

    def _bare_names(self, tree: ast.expr) -> list[str]:
        called = {call.func for call in ast.walk(tree) if isinstance(call, ast.Call)}
        tokens = [self.token(n.id) for n in ast.walk(tree) if isinstance(n, ast.Name) and n not in called]
        return [token.text for token in tokens if token.kind == "name"]

    def loop_names(self) -> set[str]:
        loops = (tree for tree in ast.walk(self.tree) if isinstance(tree, ast.comprehension))
        return {name for loop in loops for name in self._bare_names(loop.target)}


def _takes_size(function: Callable[..., Any], position: int) -> bool:
    parameters = list(_signature(function).parameters.values())
    return bool(parameters) and parameters[min(position, len(parameters) - 1)].annotation == "Size"


_signature = functools.cache(inspect.signature)


class Reader:
    """Builds the terms and statements of one claim."""

    def __init__(self) -> None:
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

    def _build(self, source: Source, tree: ast.expr, scope: Scope) -> Any:  # noqa: C901
        read = functools.partial(self.read, source, scope=scope)
        match tree:
            case ast.Name(id=alias):
                return _look_up(source.token(alias), scope)
            case ast.Compare() | ast.BinOp(op=ast.LShift() | ast.RShift()):
                sides, signs = _chain(tree)
                links = zip(signs, itertools.pairwise(map(read, sides)), strict=True)
                return functools.reduce(operator.and_, (BUILDERS[sign](*pair) for sign, pair in links))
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
        if not loops:
            yield self.read(source, body, scope)
            return
        loop, *inner = loops
        if not isinstance(loop.target, ast.Name) or source.token(loop.target.id).kind != "name":
            raise IllFormed("a loop runs over one name", source.spot(loop.target))
        name = source.token(loop.target.id).text
        # A loop's own symbol must not print as a name that its body can also see.
        label = name + "_" if name in scope else name
        for item in _items(label, self.read(source, loop.iter, scope)):
            inside = {**scope, name: item}
            for condition in loop.ifs:
                binders.only_if(self.read(source, condition, inside))
            yield from self._generate(source, body, inner, inside)


def _items(name: str, collection: Any) -> list[Term]:
    if isinstance(collection, binders.Range) or (isinstance(collection, Domain) and collection.symbol != "random"):
        return [binders.bind(name, collection.node)]
    array = term(collection)
    if not array.shape:
        raise IllFormed("a loop runs over a `range` or an array")
    return [array[binders.bind("", binders.range(array.shape[0]).node)]]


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


def _look_up(token: Token, scope: Scope) -> Any:
    if token.kind == "number":
        mantissa, _, exponent = token.text.lower().partition("e")
        if len(exponent) > 9 or len(mantissa) + abs(int(exponent or 0)) > limits.DIGITS:
            raise PastLimit(f"this number has more than {limits.DIGITS:,} digits")
        return term(Fraction(Decimal(token.text)))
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


def _unambiguous(condition: Statement) -> Statement:
    """A relation between arrays is one truth here, where NumPy would have one for each entry."""
    tree = unnamed(statement(condition).node)
    if tree.op in ("==", "<", "<=", ">", ">=") and any(side.shape for side in tree.args):
        raise IllFormed(f"`{condition}` is one truth for all entries; write `all(...)`, or loop over them")
    return condition
