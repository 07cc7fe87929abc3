"""The claim language: one typed tree, the functions that build it, its parser and its printers."""

from lemmacheck.language import arithmetic, arrays, binders, calculus, domains, laws, logic, matrices, special
from lemmacheck.language.errors import IllFormed, Spot, Undefined
from lemmacheck.language.latex import to_latex
from lemmacheck.language.parser import expected_verdict, parse
from lemmacheck.language.proposition import Proposition
from lemmacheck.language.registry import DEFINITIONS, definition
from lemmacheck.language.rewrite import conjuncts, plain, rebuild, substitute, transform
from lemmacheck.language.terms import Statement, Term, apply, wrap
from lemmacheck.language.text import to_text
from lemmacheck.language.tree import Node, number, walk

__all__ = [
    "DEFINITIONS",
    "IllFormed",
    "Node",
    "Proposition",
    "Spot",
    "Statement",
    "Term",
    "Undefined",
    "apply",
    "arithmetic",
    "arrays",
    "binders",
    "calculus",
    "conjuncts",
    "definition",
    "domains",
    "expected_verdict",
    "laws",
    "logic",
    "matrices",
    "number",
    "parse",
    "plain",
    "rebuild",
    "special",
    "substitute",
    "to_latex",
    "to_text",
    "transform",
    "walk",
    "wrap",
]
