"""The small slips of the pen, each undone: a sign, a factor, a transpose, a power, a fraction upside down."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from lemmacheck.notes.context.notation import FLIPPED, is_number
from lemmacheck.notes.formulas.tree import BINDERS, ONE, TWO, ZERO, Node, joined, make, num

SIGN, TRANSPOSE, ORDER = "a sign", "a transpose", "the order of two factors"
POWER, SYMBOL = "a power", "a symbolic factor"
MAX_SCALES = 4
_INVERSE = make("neg", ONE)

Change = tuple[str, Node]  # its kind, and what takes the place of a node


class Edit(NamedTuple):
    what: str
    link: Node

    def adds_to(self, original: Node) -> bool:
        """Whether it puts in something other than a minus sign."""
        return self.what != SIGN and self.link.size() > original.size()


def edits(link: Node) -> list[Edit]:
    """`link` with one change, the likeliest first.

    A slip is mostly made in writing the right side, and in a term that was not simply copied from the left.
    Each kind is about as common as another, so a change is likelier if there are few of its kind.
    """
    left, right = (Counter(side.walk()) for side in link.args)
    copied = {node for node in left if left[node] == right[node] and node.size() > 4}
    numbers = [node for node in dict.fromkeys([*left, *right]) if node.op == "num" and node not in (ZERO, ONE)]
    rarities: dict[Edit, int] = {}
    for rarity, spared, factors in (
        (1, copied, [TWO]),
        (5, set[Node](), [TWO]),
        (10, copied, [*numbers[:3], num(4)]),
    ):
        for change in _inside(link, spared, factors):
            rarities.setdefault(Edit(*change), rarity)
    for change in _rescaled(link):
        rarities.setdefault(Edit(*change), 10)
    kinds = {
        edit: (edit.what, edit.adds_to(link), edit.link.args[0] != link.args[0], rarity)
        for edit, rarity in rarities.items()
    }
    counts = Counter(kinds.values())

    def odds_against(edit: Edit) -> int:
        *_, is_on_the_left, rarity = kinds[edit]
        return counts[kinds[edit]] * rarity * (4 if is_on_the_left else 1)

    flipped = [Edit("the direction", link._replace(text=FLIPPED[link.text]))] if link.text in FLIPPED else []
    return [*flipped, *sorted(rarities, key=odds_against)]


def changed_parts(old: Node, new: Node) -> list[Node]:
    """`old`, and ever smaller parts of it that hold all that differs in `new`."""
    differing = [pair for pair in zip(old.args, new.args, strict=False) if len(set(pair)) > 1]
    return [old, *(changed_parts(*differing[0]) if old.is_like(new) and len(differing) == 1 else [])]


def doubled(link: Node) -> list[Node]:
    """`link` with its left side doubled and then its right, or with the last parameter of its law doubled."""
    left, right = link.args
    if link.text == "\\sim":
        return [_with(link, 1, _with(right, len(right.args) - 1, make("mul", TWO, right.args[-1])))]
    return [_with(link, 0, make("mul", TWO, left)), _with(link, 1, make("mul", TWO, right))]


def _rescaled(link: Node) -> Iterator[Change]:
    """A term of one side times or over a symbol that is a factor or a divisor elsewhere in the link."""
    scales = (part for node in link.walk() if node.op in ("mul", "dot", "div") for part in node.args)
    for scale in list(dict.fromkeys(filter(_is_symbolic_factor, scales)))[:MAX_SCALES]:
        for at, side in enumerate(link.args):
            for place, term in enumerate(side.args) if side.op == "add" else [(-1, side)]:
                for new in (make("mul", term, scale), make("div", term, scale)) if term != ZERO else ():
                    yield SYMBOL, _with(link, at, new if place < 0 else _with(side, place, new))


def _is_symbolic_factor(node: Node) -> bool:
    return (node.args[0] if node.op == "pow" or node.is_call("sqrt") else node).is_atom


def _inside(node: Node, spared: set[Node], factors: list[Node]) -> Iterator[Change]:
    if node.is_atom or node.op == "opaque":
        return
    if node.is_call("prob") and any(part.text == "=" for part in node.walk()):
        return  # Almost any change makes such an event impossible, and both sides zero.
    first = 2 if node.op in BINDERS else 1 if node.op in ("apply", "derivative", "gradient") else 0
    for at, arg in list(enumerate(node.args))[first : 1 if node.op in ("either", "under") else None]:
        is_term = node.op not in ("mul", "dot", "neg", "either") and arg.op not in ("rel", "given", "tuple")
        is_term &= not node.is_call("comb", "factorial")  # Their values collapse.
        changes = [*_as_term(arg, factors)] if is_term and (node.op, at) != ("pow", 0) else []
        changes += [*_as_factor(arg, node), *([] if arg in spared else _inside(arg, spared, factors))]
        for what, new in changes:
            yield what, new if node.op == "either" else _with(node, at, new)


def _with(node: Node, at: int, arg: Node) -> Node:
    """`node` with another argument. A 1 that would be left as an exponent, a divisor or a factor is dropped."""
    others = [*node.args[:at], *node.args[at + 1 :]]
    if arg == ONE and (node.op in ("mul", "dot") or (node.op in ("pow", "div") and at == 1)):
        return joined("mul", others)
    return node._replace(args=(*others[:at], arg, *others[at:]))


def _as_term(node: Node, factors: list[Node]) -> Iterator[Change]:
    if node == ZERO:
        return
    bare = node.args[0] if node.op == "neg" else node
    yield SIGN, make("neg", node) if bare is node else bare
    for factor in factors if bare.op != "num" else ():
        for scaled in (make("mul", factor, bare), make("mul", make("div", ONE, factor), bare)):
            yield "a factor", scaled if bare is node else make("neg", scaled)


def _as_factor(node: Node, parent: Node) -> Iterator[Change]:
    match node.op:
        case "num" if node.text.isdigit() and len(node.text) < 9 and node != ZERO:
            value = int(node.text)
            what = POWER if parent.op == "pow" else "a number"
            yield from ((what, num(other)) for other in (value - 1, value + 1, value * 2, value // 2) if other)
        case "T" | "prime":
            yield TRANSPOSE, node.args[0]
        case "pow" if node.args[1] in (TWO, _INVERSE):
            yield POWER, node.args[0]
        case "div":
            yield "a fraction", node.args[1] if node.args[0] == ONE else make("div", *reversed(node.args))
        case "call" if node.text == "sqrt":
            yield POWER, node.args[0]
        case "mul":
            yield from _swapped(list(node.args))
    if is_number(node) and parent.op in ("mul", "dot", "div") and node != ONE:
        yield "a factor", ONE
    if _is_symbolic_factor(node) and (parent.op in ("mul", "dot") or (parent.op, parent.args[-1]) == ("div", node)):
        yield SYMBOL, ONE
    is_matrix = node.is_atom and node.stem[0].isupper()
    # A sum of matrices in a quadratic form is often its own square.
    is_in_form = node.op == "add" and any(factor.op in ("T", "prime") for factor in parent.args)
    if parent.op != "pow" and not is_in_form and (node.is_atom or node.op in ("norm", "bars", "call", "add")):
        yield POWER, make("pow", node, TWO)
    if is_matrix and parent.op not in ("T", "prime"):
        yield TRANSPOSE, make("T", node)
        yield POWER, make("pow", node, _INVERSE)
    elif parent.op == "mul" and node.op in ("sym", "sub", "add", "mul", "matrix", "apply", "gradient"):
        yield TRANSPOSE, make("T", node)


def _swapped(factors: list[Node]) -> Iterator[Change]:
    for at in range(len(factors) - 1):
        pair = factors[at : at + 2]
        if all(any(name[0].isupper() for name in part.symbols()) for part in pair):
            yield ORDER, make("mul", *factors[:at], *reversed(pair), *factors[at + 2 :])
