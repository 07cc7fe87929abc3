"""Results as one self-contained page: no network, and no script."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from lemmacheck.checking import Claim, Result
from lemmacheck.report import figure, typeset, wording
from lemmacheck.report.difference import difference
from lemmacheck.report.outline import Entry, Outline

if TYPE_CHECKING:
    from jinja2 import Environment
    from markupsafe import Markup
    from math_core import LatexToMathML

# Past so many results, only findings and errata are typeset, so that the page stays small and quick.
_TYPESET = 400
_LONGEST = 4000  # characters of LaTeX in one formula


def to_html(
    results: Iterable[Result], *, title: str = "Audit", subtitle: str = "", figures: Iterable[figure.Figure] = ()
) -> str:
    """A page with the findings and errata first, and then every result by section."""
    outline = Outline(results)
    page = _environment().get_template("page.html")
    compact = len(outline.results) > _TYPESET
    return page.render(outline=outline, title=title, subtitle=subtitle, figures=list(figures), compact=compact)


def to_html_fragment(result: Result) -> str:
    """One result, for a notebook cell."""
    return _environment().get_template("fragment.html").render(entry=Entry(result, ""))


@functools.cache
def _environment() -> Environment:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {"typeset": typeset, "wording": wording, "plot": figure, "difference": difference}
    environment.filters |= {"math": _math, "prose": _prose, "source": _source}
    return environment


@functools.cache
def _converter() -> LatexToMathML:
    from math_core import LatexToMathML

    return LatexToMathML()


def _math(latex: str, display: bool = False) -> Markup:
    """MathML, or the source where it cannot be typeset."""
    from markupsafe import Markup
    from math_core import LatexError

    if len(latex) <= _LONGEST:
        try:
            styled = r"\displaystyle " * display + latex
            return Markup(_converter().convert_with_local_state(styled, displaystyle=False))
        except (LatexError, UnicodeError):
            pass
    return Markup('<code class="untypeset">{}</code>').format(wording.printable(latex))


def _prose(text: str) -> Markup:
    """A sentence, with what it quotes in backticks as code."""
    from markupsafe import Markup

    pieces = re.split(r"`([^`]+)`", wording.printable(text))
    return Markup().join(Markup("<code>{}</code>").format(p) if i % 2 else p for i, p in enumerate(pieces))


def _source(claim: Claim) -> Markup:
    """Claim text, with the spot of a mistake marked."""
    from markupsafe import Markup

    lines = wording.printable(claim.text.rstrip()).split("\n")
    if (spot := claim.error and claim.error.spot) and spot.line <= len(lines):
        line = lines[spot.line - 1]
        marked = line[: spot.start], line[spot.start : spot.end], line[spot.end :]
        lines[spot.line - 1] = Markup("{}<mark>{}</mark>{}").format(*marked)
    return Markup("\n").join(lines)
