"""A tree as claim text, which parses back to the same tree."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction

from lemmacheck.language.tree import CONDITIONAL, INF, ONE, SYMBOLS, ZERO, Node, node


class Binding(IntEnum):
    """How tightly a piece of notation holds together."""

    OR, AND, NOT, RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)


Printed = tuple[str, Binding]

INFIX = {
    "or": Binding.OR,
    "and": Binding.AND,
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">=", "<<", ">>"), Binding.RELATION),
    **dict.fromkeys("+-", Binding.SUM),
    **dict.fromkeys("*/@", Binding.PRODUCT),
}
_BINDERS = {"series": "sum", "search": "sup"}
UNBOUNDED = (node("neg", (INF,)), INF)


def to_text(tree: Node, at_least: int = Binding.OR) -> str:
    """The text of a tree, in brackets if it binds more loosely than `at_least`."""
    text, binding = RULES.get(tree.op, _default)(tree)
    return text if binding >= at_least else f"({text})"


def decimal(value: Fraction) -> str:
    """The shortest exact spelling of a nonnegative decimal."""
    places = value.denominator.bit_length()
    digits = str(int(value * 10**places))
    significant = digits.rstrip("0") or "0"
    exact = Decimal(f"{significant}e{len(digits) - len(significant) - places if value else 0}")
    positional = f"{exact:f}"
    return positional if len(positional) <= len(significant) + 7 else f"{exact:e}".replace("+", "")


def call(name: str, *args: Node) -> Printed:
    return f"{name}({', '.join(map(to_text, args))})", Binding.ATOM


def _default(tree: Node) -> Printed:
    if tree.op in SYMBOLS:
        return tree.data, Binding.ATOM
    if tree.op in INFIX:
        binding = INFIX[tree.op]
        return f"{to_text(tree.args[0], binding)} {tree.op} {to_text(tree.args[1], binding + 1)}", binding
    if tree.is_binder and len(tree.args) == 2:
        return _binder(tree)
    return call(tree.op, *(tree.args[:-2] if tree.args[-2:] == UNBOUNDED else tree.args))


def _binder(tree: Node) -> Printed:
    symbol, body = tree.args
    name = tree.op.removesuffix("_over")
    loop = f"{to_text(body)} for {symbol.data} in {to_text(symbol.domain)}"
    return (
        f"[{loop}]" if tree.op == "stack_over" else f"{_BINDERS.get(name, name)}({loop})",
        Binding.ATOM,
    )


def _range(tree: Node) -> Printed:
    start, stop, step = tree.args
    return call("range", *(tree.args if step is not ONE else (stop,) if start is ZERO else (start, stop)))


def _index(tree: Node) -> Printed:
    x, *keys = tree.args

    def subscript(key: Node, length: Node) -> str:
        if key.op != "slice":
            return to_text(key)
        start, stop = key.args
        return f"{'' if start is ZERO else to_text(start)}:{'' if stop is length else to_text(stop)}"

    return f"{to_text(x, Binding.ATOM)}[{', '.join(map(subscript, keys, x.shape))}]", Binding.ATOM


def _list(tree: Node) -> Printed:
    return f"[{', '.join(map(to_text, tree.args))}]", Binding.ATOM


def _extreme(tree: Node) -> Printed:
    return call(tree.op if tree.shape else tree.op[:3], *tree.args)


def _conditional(tree: Node) -> Printed:
    args, known = (", ".join(map(to_text, part)) for part in (tree.args[: CONDITIONAL[tree.op]], tree.given))
    given = known if len(tree.given) == 1 else f"[{known}]"
    return f"{tree.op.partition('_')[0]}({args}, given={given})", Binding.ATOM


def _named(tree: Node) -> Printed:
    if len(tree.args) == 1:
        return tree.data, Binding.ATOM
    return RULES.get(tree.args[0].op, _default)(tree.args[0])


RULES: dict[str, Callable[[Node], Printed]] = {
    "number": lambda t: (decimal(t.data), Binding.ATOM),
    "pi": lambda t: ("pi", Binding.ATOM),
    "inf": lambda t: ("inf", Binding.ATOM),
    "named": _named,
    "neg": lambda t: ("-" + to_text(t.args[0], Binding.SIGN), Binding.SIGN),
    "not": lambda t: ("not " + to_text(t.args[0], Binding.NOT), Binding.NOT),
    "**": lambda t: (
        f"{to_text(t.args[0], Binding.ATOM)}**{to_text(t.args[1], Binding.SIGN)}",
        Binding.POWER,
    ),
    "T": lambda t: (to_text(t.args[0], Binding.ATOM + (t.args[0].op == "number")) + ".T", Binding.ATOM),
    "index": _index,
    "stack": _list,
    "row": _list,
    "block": lambda t: (f"block({_list(t)[0]})", Binding.ATOM),
    "range": _range,
    **dict.fromkeys(("anylaw", "iid"), lambda t: call(t.op, *t.args[:-1])),
    **dict.fromkeys(CONDITIONAL, _conditional),
    "maximum": _extreme,
    "minimum": _extreme,
}
