"""Which parts of a claim have a value at a counterexample. Each answer errs only towards fewer."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from lemmacheck.language import DEFINITIONS, Node, definition, plain, sizes
from lemmacheck.language.facts import is_symmetric

# Defined wherever their arguments are.
_TOTAL = frozenset(
    {"number", "pi", "+", "-", "*", "neg", "abs", "maximum", "exp", "sin", "cos", "sign", "floor", "@", "T", "sum"}
    | {"diag", "stack", "row", "block", "kron", "vec", "det", "pinv", "rank", "svdvals", "eye", "ones", "zeros"}
)
# Undefined wherever an argument is.
_STRICT = _TOTAL | {"/", "**", "sqrt", "log", "inv", "powm", "eigvals", "eigvecs", "index", "expect"}
_STRICT |= {"==", "!=", "<", "<=", "<<"}


def evaluated(statements: Iterable[Node]) -> frozenset[Node]:
    """The trees, none of them random, on which the truth or falsity of some statements rests."""
    seen, pending = set(), list(statements)
    while pending:
        if (tree := pending.pop()) not in seen:
            seen.add(tree)
            pending += [plain(definition(tree))] if tree.op in DEFINITIONS else tree.args * (tree.op in _STRICT)
    return frozenset(tree for tree in seen if not tree.is_random)


@lru_cache(maxsize=4096)
def is_defined(tree: Node, given: frozenset[Node] = frozenset()) -> bool:
    """Whether a tree has a value wherever the given ones have."""
    if tree in given or tree.op in ("variable", "random"):
        return True
    if tree.op in DEFINITIONS:
        return is_defined(plain(definition(tree)), given)
    match tree.op, tree.args:
        case (("eigvals" | "eigvecs"), (matrix,)):
            total = is_symmetric(matrix)
        case (("**" | "/"), (_, last)):
            value = sizes.constant(last) or 0
            total = value > 0 and value.denominator == 1
        case (("eye" | "ones" | "zeros"), lengths):
            total = all(n.op == "number" or (n.op == "variable" and n.domain is sizes.SIZE_DOMAIN) for n in lengths)
        case _:
            total = tree.op in _TOTAL
    return total and all(is_defined(arg, given) for arg in set(tree.args))
