"""The syntax of one expression of claim text, as Python's own parser sees it. Nothing is executed."""

from __future__ import annotations

import ast
import bisect
import functools
import inspect
import itertools
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from lemmacheck.language import limits
from lemmacheck.language.errors import IllFormed, PastLimit, Spot
from lemmacheck.language.registry import FUNCTIONS
from lemmacheck.language.tokens import Token

KEYWORDS = frozenset({"and", "or", "not", "for", "in", "if", "else"})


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
