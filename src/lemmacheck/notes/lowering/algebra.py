"""Arithmetic and matrix algebra, with the shapes that each operation demands."""

import re
from collections.abc import Sequence

from lemmacheck.notes.formulas.tree import HALF, ONE, TWO, ZERO, Node, call, make, sym
from lemmacheck.notes.lowering.choices import Misfit
from lemmacheck.notes.lowering.definitions import meaning
from lemmacheck.notes.lowering.reading import Reading, rule
from lemmacheck.notes.lowering.unknowns import unknown
from lemmacheck.notes.lowering.values import Binding, Value, misfit, placeholder, scalar

_SPREAD = ("spread", None)  # whether a number may stand for a constant vector
_MINUS_ONE = make("neg", ONE)


@rule("num")
def _number(reading: Reading, node: Node, rank: int | None) -> Value:
    return Value(node.text)


@rule("either")
def _either(reading: Reading, node: Node, rank: int | None) -> Value:
    choice = ("notation", node.text or node)  # A sign means the same throughout a link.
    try:
        return reading.lower(reading.choices.pick(choice, node.args), rank).blaming(choice)
    except Misfit as error:
        raise error.blaming(choice) from None


@rule("neg")
def _negated(reading: Reading, node: Node, rank: int | None) -> Value:
    value = reading.lower(node.args[0], rank)
    return value.saying("-" + value.at(Binding.PRODUCT), Binding.SUM)


def alike(reading: Reading, nodes: Sequence[Node], rank: int | None = None) -> list[Value]:
    """Terms of one shape. A lone symbol is read last, so that it can take the shape of the others."""
    values: dict[int, Value] = {}
    for at in sorted(range(len(nodes)), key=lambda at: (_is_zero(nodes[at]), nodes[at].size() <= 3)):
        first = max(values.values(), key=lambda value: value.rank, default=None)
        if first and first.rank and _is_zero(nodes[at]):
            values[at] = first.saying(f"zeros({', '.join(map(placeholder, first.axes))})")
            continue
        values[at] = value = reading.lower(nodes[at], first.rank if first else rank)
        if first and {first.rank, value.rank} == {0, 1}:
            if not reading.choices.pick(_SPREAD, [False, True], 1):
                raise misfit("a number meets a vector", first.blaming(_SPREAD), *values.values())
        elif first:
            reading.sizes.merge(first.rows, value.rows, *values.values())
            reading.sizes.merge(first.cols, value.cols, *values.values())
    blame = frozenset[tuple[str, object]]().union(*(value.blame for value in values.values()))
    return [values[at].blaming(*blame) for at in range(len(nodes))]


def _is_zero(node: Node) -> bool:
    """A 0 has any shape, and so has a product that ends in one."""
    return node == ZERO or (node.op in ("mul", "dot") and node.args[-1] == ZERO)


@rule("add")
def _added(reading: Reading, node: Node, rank: int | None) -> Value:
    values = alike(reading, [term.args[0] if term.op == "neg" else term for term in node.args], rank)
    signs = [" - " if term.op == "neg" else " + " for term in node.args]
    text = "".join(sign + value.at(Binding.PRODUCT) for sign, value in zip(signs, values, strict=True))
    return max(values, key=lambda value: value.rank).saying(
        text[3:] if signs[0] == " + " else "-" + text[3:], Binding.SUM
    )


@rule("mul", "dot")
def _multiplied(reading: Reading, node: Node, rank: int | None) -> Value:
    """A row that follows anything but a column starts a product of its own, as in A x'y."""
    stack: list[Value] = []
    for at, factor in enumerate(node.args):
        is_last = at == len(node.args) - 1
        open_right = bool(stack) and stack[-1].cols is not None
        name = factor.args[0] if factor.op == "either" else factor
        is_small = name.is_atom and name.stem[0].islower()
        expected = (
            None
            if not is_last
            else 1
            if open_right and is_small
            else rank
            if not any(v.rank for v in stack)
            else None
        )
        value = reading.lower(factor, expected)
        if node.op == "dot" and stack and stack[-1].rank == value.rank == 1 and stack[-1].cols == value.cols:
            if node.text:
                return unknown(reading, node, 1)  # a cross product
            stack[-1] = stack[-1].transposed()
        if (
            not stack
            or (value.rows is None and value.cols is not None and stack[-1].cols is not None)
            or (
                stack[-1].rank == 1
                and stack[-1].cols is None
                and value.rank == 1
                and _closes(node.args[at + 1 :], value)
            )
        ):
            stack.append(value)
        else:
            stack[-1] = times(reading, stack[-1], value)
        while len(stack) > 1 and stack[-1].rank == 0:
            stack[-2:] = [times(reading, *stack[-2:])]
    if len(stack) > 1:
        stack[-2:] = [times(reading, *stack[-2:])]
    if len(stack) > 1:
        raise misfit("the shapes do not fit", *stack)
    return stack[0]


def _closes(rest: Sequence[Node], row: Value) -> bool:
    """Whether x y' z can be read as x (y'z), which spares an outer product."""
    return row.rows is None and len(rest) == 1 and rest[0].is_atom and rest[0].stem[0].islower()


def times(reading: Reading, a: Value, b: Value) -> Value:
    blame = a.blame | b.blame
    if a.rank == 0 or b.rank == 0:
        shape = a if a.rank else b
        return Value(
            f"{a.at(Binding.PRODUCT)} * {b.at(Binding.POWER)}", shape.rows, shape.cols, blame, Binding.PRODUCT
        )
    reading.sizes.merge(a.cols, b.rows, a, b)
    if a.cols is None:
        return Value(f"outer({a.text}, {b.text})", a.rows, b.cols, blame)
    return Value(f"{a.at(Binding.PRODUCT)} @ {b.at(Binding.POWER)}", a.rows, b.cols, blame, Binding.PRODUCT)


@rule("hadamard")
def _hadamard(reading: Reading, node: Node, rank: int | None) -> Value:
    a, b = alike(reading, node.args, rank or 1)
    return a.saying(f"{a.at(Binding.PRODUCT)} * {b.at(Binding.POWER)}", Binding.PRODUCT)


@rule("kron")
def _kronecker(reading: Reading, node: Node, rank: int | None) -> Value:
    a, b = (reading.lower(arg, 2) for arg in node.args)
    if a.rank != 2 or b.rank != 2:
        raise misfit("a Kronecker product needs matrices", a, b)
    return Value(f"kron({a.text}, {b.text})", reading.sizes.new(), reading.sizes.new(), a.blame | b.blame)


@rule("div")
def _divided(reading: Reading, node: Node, rank: int | None) -> Value:
    below = scalar(reading.lower(node.args[1], 0), "a denominator")
    above = reading.lower(node.args[0], rank)
    return above.saying(f"{above.at(Binding.PRODUCT)} / {below.at(Binding.POWER)}", Binding.PRODUCT)


@rule("T", "prime")
def _transposed(reading: Reading, node: Node, rank: int | None) -> Value:
    base = node.args[0]
    choice = ("notation", node)
    is_twin = node.op == "prime" and base.is_atom and _is_twin(reading, node)
    if node.op == "prime" and base.is_atom and (is_twin or not reading.scope.about("rank", base)):
        is_capital = base.stem[0].isupper()
        if base.stem not in reading.declared.shapes and reading.choices.pick(choice, [not is_capital, is_capital]):
            like = reading.lower(base, rank).rank if is_twin else rank
            return reading.lower(base.substitute({sym(base.stem): sym(base.stem + "_prime")}), like).blaming(choice)
    value = reading.lower(base, None if not base.is_atom else 2 if base.stem[0].isupper() else 1)
    if value.rank == 0 and node.op == "prime":
        return unknown(reading, node, 0)  # a derivative, but by what?
    if value.rank == 0 and base.op not in ("mul", "add"):
        raise misfit("a number is transposed", value)
    return value.transposed().blaming(choice)


def _is_twin(reading: Reading, primed: Node) -> bool:
    """Whether x' is a second point, as it is in x - x' and in f(x')."""
    return primed.args[0].stem.islower() and any(
        primed in (arg.args[0] if arg.op == "neg" else arg for arg in part.args)
        and (part.op != "add" or primed.args[0] in part.args)
        for part in reading.trees[0].walk()
        if part.op in ("add", "apply", "inner")
    )


@rule("pow")
def _power(reading: Reading, node: Node, rank: int | None) -> Value:
    base, exponent = node.args
    if (
        base == sym("e")
        and "e" not in reading.declared.shapes
        and (exponent != TWO or not reading.scope.about("rank", base))
    ):
        return reading.lower(call("exp", exponent))
    if base.is_atom and base.stem not in reading.declared.shapes and (defined := meaning(reading, node, 0)):
        return defined
    value = reading.lower(base, None if base.stem[:1].isupper() or not base.is_atom else 0)
    if value.rank == 0:
        power = scalar(reading.lower(exponent, 0), "an exponent")
        if not re.fullmatch(r"-?\d+", power.text):
            under_root(reading, base)
        return value.saying(f"{value.at(Binding.ATOM)}**{power.at(Binding.ATOM)}", Binding.POWER)
    if exponent in (sym("t"), sym("H")):  # Of a real matrix, the conjugate transpose is the transpose.
        parts = [part for tree in reading.trees for part in tree.walk()]
        is_used = parts.count(exponent) > sum(part.op == "pow" and part.args[1] == exponent for part in parts)
        if value.rank == 1 or reading.choices.pick(("notation", "t"), [not is_used, is_used]):
            return value.transposed().blaming(("notation", "t"))
    reading.sizes.square(value)
    if exponent == _MINUS_ONE:
        return value.inside("inv")
    if not any(part.op == "div" or "." in part.text for part in exponent.walk()):
        inverted = exponent.op == "neg"
        power = reading.count(exponent.args[0] if inverted else exponent)
        return value.saying(f"matrix_power({value.inside('inv').text if inverted else value.text}, {power.text})")
    reading.mark(value, "rooted")
    if exponent in (HALF, make("neg", HALF), make("div", _MINUS_ONE, TWO)):
        return value.inside("sqrtm") if exponent == HALF else value.inside("sqrtm").inside("inv")
    return value.saying(f"powm({value.text}, {scalar(reading.lower(exponent, 0), 'an exponent').text})")


def under_root(reading: Reading, node: Node) -> None:
    """The factors under a root or a logarithm are tacitly positive; squared ones need not be."""
    if node.op in ("mul", "dot", "div") or node.is_call("det", "sqrt"):
        paired = {arg.args[0] for arg in node.args if arg.op in ("T", "prime")}  # as x is in x^T A x
        for arg in set(node.args) - paired:
            under_root(reading, arg)
    elif node.op == "bars" or (node.op == "pow" and node.args[1] != TWO):
        if node.op == "pow" or any(v.value.rank == 2 and v.atom in node.walk() for v in reading.variables.values()):
            under_root(reading, node.args[0])
    else:
        for variable in reading.variables.values():
            if variable.atom == node or (node.op == "sub" and node.stem == variable.value.text):
                variable.traits.append("rooted")
