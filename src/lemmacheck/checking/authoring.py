"""Claims written in Python."""

from __future__ import annotations

import inspect
import textwrap
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import TypeVar

from lemmacheck.checking.claim import Claim
from lemmacheck.language import IllFormed, Node, Proposition, Spot, Statement, Term, wrap
from lemmacheck.language.domains import Domain
from lemmacheck.language.parser import EXPECTATIONS
from lemmacheck.language.terms import named, statement

E = TypeVar("E", Term, Statement)


@dataclass
class _Draft:
    symbols: list[Node] = field(default_factory=list)
    hypotheses: list[Node] = field(default_factory=list)


_draft: ContextVar[_Draft] = ContextVar("draft")


def _current(caller: str) -> _Draft:
    if (draft := _draft.get(None)) is None:
        raise RuntimeError(f"`{caller}` belongs inside a function under `@claim`")
    return draft


def assume(*conditions: Statement) -> None:
    """Add hypotheses to the claim that is being written."""
    _current("assume").hypotheses += [statement(condition).node for condition in conditions]


def declare(name: str, domain: Domain) -> Term:
    """A variable or a random quantity, for where its domain mentions another variable."""
    if not isinstance(domain, Domain):
        raise IllFormed(f"`{name}` needs a domain such as `psd(n)`, or a law such as `normal(n)`")
    symbol = domain.member(_identifier(name))
    _current("declare").symbols.append(symbol.node)
    return symbol


def define(name: str, value: E, *arguments: Term) -> E:
    """The same term under a name, which messages and reports then show. With arguments, it is typeset as a call."""
    if any(symbol.op == "bound" for symbol in value.node.free):
        return value
    result: E = wrap(named(_identifier(name), value.node, *(x.node for x in arguments)))
    return result


def _identifier(name: str) -> str:
    if not name.isidentifier():
        raise IllFormed(f"{name!r} is not a name")
    return name


def claim(
    *, expected: str | None = None, cite: str = "", corrects: Claim | None = None, **domains: Domain
) -> Callable[[Callable[..., Statement]], Claim]:
    """Make a claim of a function: each argument gets its domain or law here, and the docstring says it in words.

    `expected` is the verdict that counts as passing, for a known erratum, and `corrects` is the erratum that this
    claim mends.
    """
    if expected not in (None, *EXPECTATIONS):
        raise ValueError(f"`expected` is one of {', '.join(EXPECTATIONS)}, not {expected!r}")

    def decorate(function: Callable[..., Statement]) -> Claim:
        if (wanted := list(inspect.signature(function).parameters)) and set(wanted) != set(domains):
            raise TypeError(f"`{function.__name__}` takes {wanted}, but `@claim` gives domains for {list(domains)}")
        described = Claim(
            text="",
            name=function.__name__,
            file=function.__code__.co_filename,
            line=function.__code__.co_firstlineno,
            expected=expected,
            about=inspect.getdoc(function) or "",
            cite=cite,
            corrects=corrects.name if corrects else "",
        )
        token = _draft.set(draft := _Draft())
        try:
            goal = statement(function(**{name: declare(name, domain) for name, domain in domains.items()}))
            proposition = Proposition.of(goal.node, draft.hypotheses, draft.symbols)
        except IllFormed as error:
            return _ill_formed(described, function, error)
        finally:
            _draft.reset(token)
        return replace(described, text=str(proposition), proposition=proposition)

    return decorate


def _ill_formed(described: Claim, function: Callable[..., Statement], error: IllFormed) -> Claim:
    """With no tree to print, the claim shows its Python source, and the spot in it."""
    try:
        lines, first = inspect.getsourcelines(function)
    except OSError:
        return replace(described, error=IllFormed(error.message))
    text, spot = textwrap.dedent("".join(lines)).rstrip(), None
    indent = len(lines[0]) - len(lines[0].lstrip())
    for frame in traceback.extract_tb(error.__traceback__):
        if frame.filename == described.file and frame.lineno and first <= frame.lineno < first + len(lines):
            source = text.splitlines()[frame.lineno - first]
            end = (frame.end_colno or 0) - indent if frame.end_lineno == frame.lineno else len(source)
            spot = Spot(frame.lineno - first + 1, (frame.colno or indent) - indent, end, source)
    line = first + spot.line - 1 if spot else first
    return replace(described, text=text, line=line, error=IllFormed(error.message, spot))
