"""The syntax of one expression of claim text, as Python's own parser sees it. Nothing is executed."""

from __future__ import annotations

import ast
import bisect
import functools
import inspect
import itertools
import warnings
from collections.abc import Iterator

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
        """Those in the arguments that a function's signature calls a `Size`."""
        for call in ast.walk(self.tree) if any(_sized_parameters(token.text) for token in self.tokens) else ():
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
                sized = _sized_parameters(self.token(call.func.id).text)
                for position, argument in enumerate(call.args if sized else ()):
                    if sized[min(position, len(sized) - 1)]:
                        yield from self._bare_names(argument)

    def _bare_names(self, tree: ast.AST) -> list[str]:
        """The names in a part that are not called."""
        if isinstance(tree, ast.Name):
            return [token.text] if (token := self.token(tree.id)).kind == "name" else []
        parts = list(ast.walk(tree))
        called = {call.func for call in parts if isinstance(call, ast.Call)}
        names = (part for part in parts if isinstance(part, ast.Name) and part not in called)
        return [name for part in names for name in self._bare_names(part)]

    def loop_names(self) -> set[str]:
        return {after.text for token, after in itertools.pairwise(self.tokens) if token.text == "for"}


@functools.lru_cache(maxsize=1024)
def _sized_parameters(name: str) -> tuple[bool, ...]:
    """For each parameter of a function, whether it is a size. Empty if none is."""
    parameters = inspect.signature(FUNCTIONS[name]).parameters.values() if name in FUNCTIONS else ()
    sized = tuple(parameter.annotation == "Size" for parameter in parameters)
    return sized if any(sized) else ()
