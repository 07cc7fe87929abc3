"""The small slips of the pen, each undone: a sign, a factor, a transpose, a power, a fraction upside down."""

from collections import Counter
from collections.abc import Iterator

from lemmacheck.notes.context.conventions import law_name
from lemmacheck.notes.context.notation import FLIPPED, is_number
from lemmacheck.notes.formulas.tree import BINDERS, HALF, ONE, TWO, ZERO, Node, joined, make, num

Edit = tuple[str, Node]  # what was changed, and the result
_INVERSE = make("neg", ONE)


def edits(link: Node) -> list[Edit]:
    """`link` with one change. Terms that the two sides share are changed last, and only in a short link."""
    left, right = (Counter(side.walk()) for side in link.args)
    shared = {node for node in left if left[node] == right[node] and node.size() > 4}
    found = [("the direction", link._replace(text=FLIPPED[link.text]))] if link.text in FLIPPED else []
    for spared in (shared, set[Node]())[: 1 + (link.size() < 40)]:
        found += sorted(_inside(link, spared), key=lambda edit: _ORDER.index(edit[0]))
    # Making two short sides identical shows nothing: A' = A is a condition, not a slip.
    return [edit for edit in dict.fromkeys(found) if edit[1].args[0] != edit[1].args[1] or link.size() > 20]


_ORDER = ["a sign", "a transpose", "a number", "a power", "a fraction", "a factor", "the order of two factors"]


def _inside(node: Node, shared: set[Node]) -> Iterator[Edit]:
    if node.is_atom or node.op == "opaque" or (node.op == "apply" and not law_name(node.args[0])):
        return
    if node.is_call("prob") and any(part.text == "=" for part in node.walk()):
        return  # Almost any change makes such an event impossible, and both sides zero.
    first = 2 if node.op in BINDERS else 1 if node.op in ("apply", "derivative", "gradient") else 0
    for at, arg in list(enumerate(node.args))[first : 1 if node.op == "either" else None]:
        is_term = node.op not in ("mul", "dot", "neg", "either") and arg.op != "rel" and (node.op, at) != ("pow", 0)
        changes = [*_as_term(arg)] if is_term else []
        changes += [*_as_factor(arg, node), *([] if arg in shared else _inside(arg, shared))]
        for what, new in changes:
            yield (
                what,
                new if node.op == "either" else node._replace(args=(*node.args[:at], new, *node.args[at + 1 :])),
            )


def _as_term(node: Node) -> Iterator[Edit]:
    if node == ZERO:
        return
    yield "a sign", node.args[0] if node.op == "neg" else make("neg", node)
    if node.op != "num":
        yield from (("a factor", make("mul", factor, node)) for factor in (TWO, HALF))


def _as_factor(node: Node, parent: Node) -> Iterator[Edit]:
    match node.op:
        case "num" if node.text.isdigit() and len(node.text) < 9 and node != ZERO:
            value = int(node.text)
            yield from (("a number", num(other)) for other in {value + 1, value - 1, value * 2, value // 2} - {0})
        case "T" | "prime":
            yield "a transpose", node.args[0]
        case "pow" if node.args[1] in (TWO, _INVERSE):
            yield "a power", node.args[0]
        case "div":
            yield "a fraction", make("div", *reversed(node.args))
        case "call" if node.text == "sqrt":
            yield "a power", node.args[0]
        case "mul":
            yield from _in_product(list(node.args))
    is_matrix = node.is_atom and node.stem[0].isupper()
    if parent.op != "pow" and (node.is_atom or node.op in ("norm", "bars", "call", "add")):
        yield "a power", make("pow", node, TWO)
    if is_matrix and parent.op not in ("T", "prime"):
        yield "a transpose", make("T", node)
        yield "a power", make("pow", node, _INVERSE)
    elif parent.op == "mul" and (node.is_atom or node.op in ("add", "mul")):
        yield "a transpose", make("T", node)


def _in_product(factors: list[Node]) -> Iterator[Edit]:
    for at, factor in enumerate(factors):
        if is_number(factor):
            yield "a factor", joined("mul", factors[:at] + factors[at + 1 :])
        pair = factors[at : at + 2]
        if len(pair) == 2 and all(any(name[0].isupper() for name in part.symbols()) for part in pair):
            yield "the order of two factors", make("mul", *factors[:at], *reversed(pair), *factors[at + 2 :])
