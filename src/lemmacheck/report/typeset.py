"""Claims and witnesses as LaTeX, for the reports that typeset them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from lemmacheck.checking import Witness
from lemmacheck.language import Node, Proposition, conjuncts, to_latex
from lemmacheck.language.latex import name_to_latex
from lemmacheck.language.logic import RELATIONS
from lemmacheck.language.text import UNBOUNDED, Binding
from lemmacheck.report.values import depth, evaluated, grid, parts, shown

_SQUARE = r"\in \mathbb{R}^{#1 \times #1}"
# What follows the names in a declaration. `#k` is the k-th parameter of the domain or law.
_DOMAINS = {
    "real": r"\in \mathbb{R}",
    "positive": "> 0",
    "integer": r"\in \mathbb{Z}",
    "vector": r"\in \mathbb{R}^{#1}",
    "matrix": r"\in \mathbb{R}^{#1 \times #2}",
    "design": r"\in \mathbb{R}^{#1 \times #2}",
    "unit": r"\in \mathbb{R}^{#1} \text{ of norm 1}",
    "simplex": r"\in \mathbb{R}^{#1} \text{ in the simplex}",
    "lowrank": r"\in \mathbb{R}^{#1 \times #2} \text{ of rank at most } #3",
    "symmetric": _SQUARE + r"\text{ symmetric}",
    "diagonal": _SQUARE + r"\text{ diagonal}",
    "psd": _SQUARE + r"\text{ positive semidefinite}",
    "pd": _SQUARE + r"\text{ positive definite}",
    "correlation": _SQUARE + r"\text{ of correlations}",
    "orthogonal": _SQUARE + r"\text{ orthogonal}",
    "stiefel": r"\in \mathbb{R}^{#1 \times #2} \text{ with orthonormal columns}",
    "projector": _SQUARE + r"\text{ an orthogonal projector of rank } #2",
}
_OPENING, _CLOSING = ("{", r"\left", r"\mathopen", r"\begin"), ("}", r"\right", r"\mathclose", r"\end")
_SHORT = 120  # characters of LaTeX
_ENTRY_LAWS = {
    "normal": "N(0, 1)",
    "rademacher": r"\mathrm{Rademacher}",
    "uniform": r"\mathrm{Uniform}[0, 1]",
    "exponential": r"\mathrm{Exp}(1)",
}


def preamble(proposition: Proposition, known: Proposition | None = None) -> dict[str, list[str]]:
    """What a claim ranges over, defines and assumes, under its opening words, less what a known one has said."""
    said = {item for items in preamble(known).values() for item in items} if known else set()
    declared = proposition.declarations
    found = {
        "For all": [_declaration(names, domain) for names, domain in declared if names[0].op == "variable"],
        "Draw": [_draw(names, law) for names, law in declared if names[0].op == "random"],
        "Let": [f"{to_latex(tree)} = {to_latex(tree.args[0])}" for tree in _definitions(proposition)],
        "Suppose": [to_latex(tree) for tree in proposition.hypotheses],
    }
    return {words: new for words, items in found.items() if (new := [item for item in items if item not in said])}


def _definitions(proposition: Proposition) -> list[Node]:
    """Each named term, and the first use of each defined function."""
    first: dict[str, Node] = {}
    for tree in proposition.nodes:
        if tree.op == "named":
            first.setdefault(tree.data, tree)
    return list(first.values())


def _declaration(symbols: list[Node], domain: Node) -> str:
    names, bounds = ", ".join(map(to_latex, symbols)), domain.args[-2:]
    if domain.op not in _DOMAINS:
        return rf"{names} \in {to_latex(domain)}"
    home = re.sub(r"#(\d)", lambda k: to_latex(domain.args[int(k[1]) - 1], Binding.PRODUCT), _DOMAINS[domain.op])
    if domain.op not in ("real", "integer", "vector", "matrix") or bounds == UNBOUNDED:
        return f"{names} {home}"
    low, high = map(to_latex, bounds)
    below, above = (end is not limit for end, limit in zip(bounds, UNBOUNDED, strict=True))
    if domain.op == "integer" and below and above:
        return rf"{names} \in \{{{low}, \dots, {high}\}}"
    if domain.op == "integer":
        return rf"{names} {home}_{{\ge {low}}}" if below else rf"{names} {home}_{{\le {high}}}"
    interval = rf"\left{'[' if below else '('} {low}, {high} \right{']' if above else ')'}"
    return rf"{names} \in " + home.removeprefix(r"\in ").replace(r"\mathbb{R}", f"{{{interval}}}")


def _draw(symbols: list[Node], law: Node) -> str:
    names, shape = ", ".join(map(to_latex, symbols)), r" \times ".join(map(to_latex, symbols[0].shape))
    if shape and law.op in _ENTRY_LAWS:
        return (
            rf"{names} \in \mathbb{{R}}^{{{shape}}} \text{{ with i.i.d. }} {_ENTRY_LAWS[law.op]} \text{{ entries}}"
        )
    within = rf"\text{{ in }} \mathbb{{R}}^{{{shape}}}" if shape else ""
    return rf"{names} \sim {_ENTRY_LAWS.get(law.op) or to_latex(law)} {within}"


def pieces(goal: Node) -> list[str]:
    """A statement cut before each relation sign and connective, where a narrow page may break it."""
    cut: list[str] = []
    last = None
    for link in conjuncts(goal):
        whole = to_latex(link, Binding.NOT) if goal.op == "and" else to_latex(link)
        left = to_latex(link.args[0], Binding.RELATION) if link.op in RELATIONS else whole
        if link.args[0] is not last or link.op not in RELATIONS:  # otherwise a chain goes on
            cut.append(r"\quad\text{and}\quad " * bool(cut) + left)
        if rest := whole.removeprefix(left):
            cut.append("{}" + rest)
        last = link.args[1] if link.op in RELATIONS else None
    return cut


def terms(latex: str) -> list[str]:
    """A long printed formula cut before each outermost sign, so that it can wrap. A short one stays whole."""
    cut, nesting = [""], 0
    for token in re.findall(r" (?:[-+=<>]|\\le|\\ge) |\\[a-zA-Z]+|\\?.", latex):
        nesting += (token in _OPENING) - (token in _CLOSING)
        if not nesting and token[0] == token[-1] == " " != token and len(latex) > _SHORT:
            cut.append("{}")
        cut[-1] += token
    return cut


def assignments(witness: Witness) -> Iterator[str]:
    for name, value in shown(witness).items():
        for label, part in parts(name, value):
            yield _equation(name_to_latex(label) if label.isidentifier() else _verbatim(label), part)


def sides(witness: Witness) -> list[str]:
    return [_equation(side.latex, side.value) for side in evaluated(witness) if depth(side.value) <= 2]


def _verbatim(text: str) -> str:
    return r"\texttt{" + re.sub(r"[_%&#$]", r"\\\g<0>", re.sub(r"[\\{}^~]", "", text)) + "}"


def _equation(left: str, value: Any) -> str:
    cells = grid(value)
    sign = r"\approx" if any(cell.startswith("≈") for row in cells for cell in row) else "="
    rows = [[_number(cell) for cell in row] for row in cells]
    if depth(value) == 2 and len(rows) > 1:
        body = r" \\ ".join(" & ".join(row) for row in rows)
        return rf"{left} {sign} \begin{{pmatrix}} {body} \end{{pmatrix}}"
    separator = ", " if depth(value) == 1 else r" \quad "
    return f"{left} {sign} " + (f"({separator.join(rows[0])})" if depth(value) else rows[0][0])


def _number(text: str) -> str:
    digits, _, exponent = text.removeprefix("≈").replace("...", r"\cdots").partition("e")
    if not re.fullmatch(r"[+-]?\d+", exponent):
        return digits if not exponent else _verbatim(text)
    power = f"10^{{{int(exponent)}}}"
    return digits[:-1] + power if digits in ("1", "-1") else rf"{digits} \cdot {power}"
