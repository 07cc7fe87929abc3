"""What the form of a tree says about its value at every point: symmetry, definiteness and sign.

Each answer errs only towards False. They let ball arithmetic, which can never see an exact zero, use them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from functools import lru_cache

from lemmacheck.language.domains import BOXES, MIRRORED
from lemmacheck.language.registry import DEFINITIONS, definition
from lemmacheck.language.sizes import at_most, constant
from lemmacheck.language.tree import ONE, SYMBOLS, Node

_PSD_DOMAINS = frozenset({"psd", "pd", "correlation", "projector"})
_SYMMETRIC_DOMAINS = MIRRORED | {"diagonal"}
_ALWAYS_PSD = frozenset({"eye", "powm", "proj"})
_COMMUTE_WITH_TRANSPOSE = frozenset(
    {"inv", "pinv", "expm", "matrix_power", "kron", "neg", "/", "**", "abs", "sqrt", "exp", "log", "expect"}
)


def _unfolded(tree: Node) -> Node:
    while tree.op == "named" or (tree.op in DEFINITIONS and tree.op not in _ALWAYS_PSD):
        tree = definition(tree)
    return tree


def _declared(tree: Node) -> Node | None:
    """The domain of a symbol, or of one member of a family."""
    if tree.op == "index" and len(tree.args) == 2 and tree.args[1].op != "slice":
        whole = _declared(tree.args[0])
        return whole.args[1] if whole is not None and whole.op == "family" else None
    return tree.domain if tree.op in SYMBOLS else None


def _factors(tree: Node, flipped: bool, known: frozenset[Node]) -> tuple[Hashable, ...]:
    """A matrix, or its transpose, as a product of factors in a normal form."""
    tree = _unfolded(tree)
    if tree.op == "T":
        return _factors(tree.args[0], not flipped, known)
    if tree.op == "@" and len(tree.shape) == 2:
        left, right = (_factors(arg, flipped, known) for arg in tree.args)
        return right + left if flipped else left + right
    return (_form(tree, flipped, known),)


def _terms(tree: Node, flipped: bool, known: frozenset[Node]) -> Counter[Hashable]:
    tree = _unfolded(tree)
    if tree.op not in ("+", "-") or len(tree.shape) < 2:
        return Counter([_factors(tree, flipped, known)])
    total, other = (_terms(arg, flipped, known) for arg in tree.args)
    (total.update if tree.op == "+" else total.subtract)(other)
    return total


@lru_cache(maxsize=4096)
def _form(tree: Node, flipped: bool, known: frozenset[Node]) -> Hashable:
    if len(tree.shape) != 2 or tree in known or tree.op in (*_ALWAYS_PSD, "logm", "diag"):
        return tree
    if (domain := _declared(tree)) is not None:
        return tree if domain.op in _SYMMETRIC_DOMAINS else (tree, flipped)
    if tree.op in ("ones", "zeros"):
        return tree.op, tree.shape[::-1] if flipped else tree.shape
    if tree.op in ("+", "-"):
        return frozenset(_terms(tree, flipped, known).items())
    if tree.op == "*":
        return "*", frozenset(Counter(_factors(arg, flipped, known) for arg in tree.args).items())
    if tree.op in _COMMUTE_WITH_TRANSPOSE or tree.op == "sum_over":
        return tree.op, *(_factors(arg, flipped, known) for arg in tree.args)
    if tree.op == "index" and len(tree.args) == 3 and len(tree.args[0].shape) == 2:
        return "index", _factors(tree.args[0], flipped, known), tree.args[:0:-1] if flipped else tree.args[1:]
    if tree.op in ("stack", "block") and (grid := _grid(tree)):
        rows = zip(*grid, strict=True) if flipped else grid
        return tree.op, *(tuple(_factors(cell, flipped, known) for cell in row) for row in rows)
    return tree, flipped


def _grid(tree: Node) -> list[tuple[Node, ...]]:
    """The cells of a literal or a block matrix, if its columns line up."""
    if not all(row.op in ("stack", "row") for row in tree.args):
        return []
    widths = {tuple(cell.shape[1:] for cell in row.args) for row in tree.args}
    return [row.args for row in tree.args] if len(widths) == 1 else []


@lru_cache(maxsize=4096)
def is_symmetric(tree: Node, known: frozenset[Node] = frozenset()) -> bool:
    """Whether a matrix equals its transpose, given that the `known` symbols do."""
    return _factors(tree, False, known) == _factors(tree, True, known)


@lru_cache(maxsize=4096)
def is_psd(tree: Node) -> bool:
    """Whether a matrix is symmetric and positive semidefinite."""
    tree = _unfolded(tree)
    if len(tree.shape) != 2:
        return False
    match tree.op:
        case _ if (domain := _declared(tree)) is not None:
            return domain.op in _PSD_DOMAINS
        case "T" | "inv" | "pinv" | "matrix_power" | "expect":
            return is_psd(tree.args[0])
        case "+" | "kron":
            return all(map(is_psd, tree.args))
        case "*":
            return all(is_psd(arg) if arg.shape else is_nonnegative(arg) for arg in tree.args)
        case "/":
            return is_psd(tree.args[0]) and not tree.args[1].shape and is_nonnegative(tree.args[1])
        case "expm":
            return is_symmetric(tree.args[0])
        case "diag":
            return is_nonnegative(tree.args[0])
        case "sum_over":
            return is_psd(tree.args[1])
        case "@":
            chain = _chain(tree)
            return is_symmetric(tree) and (len(chain) % 2 == 0 or is_psd(chain[len(chain) // 2]))
    return tree.op in _ALWAYS_PSD


def is_definite(tree: Node) -> bool:
    """Whether a matrix is symmetric and positive definite."""
    if tree.is_random or not is_psd(tree):
        return False
    match (tree := _unfolded(tree)).op:
        case "variable":
            return tree.domain.op == "pd"
        case "+":
            return any(map(is_definite, tree.args))
        case "*" | "/":
            return all(is_definite(arg) if arg.shape else is_positive(arg) for arg in tree.args)
    return tree.op in ("eye", "inv", "expm")


def _chain(tree: Node) -> list[Node]:
    tree = _unfolded(tree)
    if tree.op == "T":
        return _chain(tree.args[0])[::-1]
    return [factor for arg in tree.args for factor in _chain(arg)] if tree.op == "@" else [tree]


@lru_cache(maxsize=4096)
def is_nonnegative(tree: Node) -> bool:
    """Whether every entry is at least 0."""
    if tree.op == "trace" and is_psd(tree.args[0]):
        return True
    tree = _unfolded(tree)
    match tree.op:
        case "variable":
            domain = tree.domain
            return is_nonnegative(domain.args[-2]) if domain.op in BOXES else domain.op in ("positive", "simplex")
        case "random":
            return tree.domain.op in NONNEGATIVE_LAWS
        case "*" | "@" if tree.args[0] is tree.args[1] and (tree.op == "*" or not tree.shape):
            return True
        case "+" | "*" | "/" | "@" | "stack" | "kron":
            return all(map(is_nonnegative, tree.args))
        case "sum" | "prod" | "max" | "index" | "T" | "cumsum" | "sort" | "expect":
            return is_nonnegative(tree.args[0])
        case "sum_over" | "prod_over" | "max_over":
            return is_nonnegative(tree.args[1])
        case "maximum":
            return any(map(is_nonnegative, tree.args))
        case "**":
            exponent = constant(tree.args[1])
            return is_nonnegative(tree.args[0]) or (exponent is not None and exponent % 2 == 0)
        case "eigvals" | "det" | "diag" if is_psd(tree.args[0]):
            return True
    return tree.op in _NEVER_NEGATIVE


def is_positive(tree: Node) -> bool:
    """Whether every entry is above 0; for a random quantity, almost surely."""
    match tree.op:
        case "random":
            return tree.domain.op in NONNEGATIVE_LAWS - {"bernoulli", "binomial", "poisson"}
        case "variable":
            domain = tree.domain
            return is_positive(domain.args[-2]) if domain.op in BOXES else domain.op == "positive"
        case "+":
            return any(map(is_positive, tree.args)) and all(map(is_nonnegative, tree.args))
        case "*" | "/" | "sqrt":
            return all(map(is_positive, tree.args))
        case "sum":
            return is_positive(tree.args[0]) and all(at_most(ONE, axis) for axis in tree.args[0].shape)
    return tree.op in ("exp", "cosh", "pi") or (constant(tree) or 0) > 0


NONNEGATIVE_LAWS = frozenset(
    {"uniform", "exponential", "gamma_law", "beta_law", "chisquare", "bernoulli", "binomial", "poisson"}
)
_NEVER_NEGATIVE = frozenset(
    {"number", "pi", "abs", "sqrt", "exp", "ones", "zeros", "eye", "svdvals", "rank", "spectral_radius", "prob"}
)
