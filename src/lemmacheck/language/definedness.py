"""Where the form of a tree shows that it has a value. Each answer errs only towards fewer."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from lemmacheck.language import sizes
from lemmacheck.language.facts import is_nonnegative, is_positive, is_symmetric
from lemmacheck.language.registry import DEFINITIONS, definition
from lemmacheck.language.rewrite import plain
from lemmacheck.language.tree import ONE, SYMBOLS, ZERO, Node

# Defined wherever their arguments are.
_TOTAL = frozenset(
    {"number", "pi", "+", "-", "*", "neg", "abs", "maximum", "exp", "sin", "cos", "sign", "floor", "@", "T", "sum"}
    | {"diag", "stack", "row", "block", "kron", "vec", "det", "pinv", "rank", "svdvals"}
)
# Undefined wherever an argument is.
_STRICT = _TOTAL | {"/", "**", "sqrt", "log", "inv", "powm", "eigvals", "eigvecs", "index", "expect"}
_STRICT |= {"eye", "ones", "zeros", "==", "!=", "<", "<=", "<<"}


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
    if tree in given or tree.op in SYMBOLS:
        return True
    match tree.op, tree.args:
        case op, _ if op in _TOTAL:
            total = True
        case op, _ if op in DEFINITIONS:
            return is_defined(plain(definition(tree)), given)
        case (("eye" | "ones" | "zeros"), lengths):
            return all(_rise(ZERO, length) for length in lengths)
        case "index", (x, *keys):
            return is_defined(x, given) and all(map(_is_in_range, keys, x.shape))
        case (("eigvals" | "eigvecs"), (matrix,)):
            total = is_symmetric(matrix)
        case "sqrt", (x,):
            total = is_nonnegative(x)
        case "/", (_, divisor):
            total = is_positive(divisor)
        case "**", (_, exponent):
            value = sizes.constant(exponent) or 0
            total = value > 0 and value.denominator == 1
        case _:
            total = False
    return total and all(is_defined(arg, given) for arg in set(tree.args))


def _rise(*counts: Node) -> bool:
    """Whether some counts are whole numbers, each at most the next."""
    return all(map(sizes.is_whole, counts)) and all(map(sizes.at_most, counts, counts[1:]))


def _is_in_range(key: Node, length: Node) -> bool:
    if key.op == "slice":
        return _rise(ZERO, *key.args, length)
    return _rise(ZERO, key.args[0] if key.op == "natural" else key, sizes.combine("-", length, ONE))
