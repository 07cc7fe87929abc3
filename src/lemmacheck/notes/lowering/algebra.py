"""Arithmetic, matrix algebra and relations, with the shapes that each demands."""

import re
from collections.abc import Sequence
from contextlib import suppress

from lemmacheck.notes.context.facts import atoms
from lemmacheck.notes.formulas.tree import DOTS, HALF, MOMENTS, ONE, TWO, ZERO, Node, call, make, sym
from lemmacheck.notes.formulas.vocabulary import RELATIONS
from lemmacheck.notes.lowering import chance
from lemmacheck.notes.lowering.choices import Misfit
from lemmacheck.notes.lowering.reading import Abstract, Reading, rule
from lemmacheck.notes.lowering.symbols import entry, meaning, unknown
from lemmacheck.notes.lowering.values import Binding, Value, misfit, placeholder, scalar

_ENTRYWISE = {
    "exp",
    "log",
    "sqrt",
    "sin",
    "cos",
    "tan",
    "sinh",
    "cosh",
    "tanh",
    "sign",
    "erf",
    "abs",
    "gamma",
    "floor",
    "ceil",
}
_OF_MATRICES = {"exp": "expm", "log": "logm", "sqrt": "sqrtm"}
_SPECTRAL = {
    "trace": "trace({})", "det": "det({})", "logdet": "logdet({})", "rank": "rank({})",
    "lam_max": "eigvals({})[0]", "lam_min": "eigvals({})[-1]", "sigma_max": "svdvals({})[0]",
    "sigma_min": "svdvals({})[-1]", "eigenvalue": "eigvals({})", "singular": "svdvals({})",
}  # fmt: skip
_MATRIX_NORMS = {
    "F": "norm({})", "fro": "norm({})", "HS": "norm({})", "2": "opnorm({})", "op": "opnorm({})", "*": "nucnorm({})",
    "nuc": "nucnorm({})", "tr": "nucnorm({})",
}  # fmt: skip
_SPREAD = ("spread", None)  # whether a number may stand for a constant vector
_MINUS_ONE = make("neg", ONE)


@rule("num")
def _number(reading: Reading, node: Node, rank: int | None) -> Value:
    return Value(node.text)


@rule("either")
def _either(reading: Reading, node: Node, rank: int | None) -> Value:
    choice = ("notation", node)
    try:
        return reading.lower(reading.choices.pick(choice, node.args), rank).blaming(choice)
    except Misfit as error:
        raise Misfit(str(error), {*error.blamed, choice}) from None


@rule("neg")
def _negated(reading: Reading, node: Node, rank: int | None) -> Value:
    value = reading.lower(node.args[0], rank)
    return value.saying("-" + value.at(Binding.PRODUCT), Binding.SUM)


def alike(reading: Reading, nodes: Sequence[Node], rank: int | None = None) -> list[Value]:
    """Terms of one shape. A lone symbol is read last, so that it can take the shape of the others."""
    values: dict[int, Value] = {}
    for at in sorted(range(len(nodes)), key=lambda at: (nodes[at] == ZERO, nodes[at].size() <= 3)):
        first = max(values.values(), key=lambda value: value.rank, default=None)
        if first and first.rank and nodes[at] == ZERO:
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
        is_small = factor.is_atom and factor.stem[0].islower()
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
            stack[-1] = stack[-1].transposed()
        if not stack or (value.rows is None and value.cols is not None and stack[-1].cols is not None):
            stack.append(value)
        elif (
            stack[-1].rank == 1
            and stack[-1].cols is None
            and value.rank == 1
            and _closes(node.args[at + 1 :], value)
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
    if node.op == "prime" and base.op == "sym" and not reading.scope.about("rank", base):
        is_capital = base.text[0].isupper()
        if base.text not in reading.declared.shapes and reading.choices.pick(choice, [not is_capital, is_capital]):
            return reading.lower(sym(base.text + "_prime"), rank).blaming(choice)
    value = reading.lower(base, None if not base.is_atom else 2 if base.stem[0].isupper() else 1)
    if value.rank == 0 and node.op == "prime":
        return unknown(reading, node, 0)  # a derivative, but by what?
    if value.rank == 0 and base.op not in ("mul", "add"):
        raise misfit("a number is transposed", value)
    return value.transposed().blaming(choice)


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
            _under_root(reading, base)
        return value.saying(f"{value.at(Binding.ATOM)}**{power.at(Binding.ATOM)}", Binding.POWER)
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


def _under_root(reading: Reading, node: Node) -> None:
    """The factors under a root or a logarithm are tacitly positive; squared ones need not be."""
    if node.op in ("mul", "dot", "div") or node.is_call("det", "sqrt"):
        for arg in node.args:
            _under_root(reading, arg)
    elif node.op == "bars" or (node.op == "pow" and node.args[1] != TWO):
        if node.op == "pow" or any(v.value.rank == 2 and v.atom in node.walk() for v in reading.variables.values()):
            _under_root(reading, node.args[0])
    else:
        for variable in reading.variables.values():
            if variable.atom == node or (node.op == "sub" and node.stem == variable.value.text):
                variable.traits.append("rooted")


@rule("bars")
def _bars(reading: Reading, node: Node, rank: int | None) -> Value:
    if node.args[0].text.endswith("_cal") or node.args[0].op == "set":
        return unknown(reading, node, 0)  # the number of elements
    value = reading.lower(node.args[0])
    if value.rank == 2:
        reading.sizes.square(value)
    return Value(f"{('abs', 'norm', 'det')[value.rank]}({value.text})", blame=value.blame)


@rule("norm")
def _norm(reading: Reading, node: Node, rank: int | None) -> Value:
    if DOTS in node.walk():
        raise Misfit("it speaks of a norm in general")
    of_matrix = node.text in _MATRIX_NORMS and node.text != "2"
    value = reading.lower(node.args[0], 2 if of_matrix else None if node.args[0].stem[:1].isupper() else 1)
    if value.rank == 2 and node.text in ("", *_MATRIX_NORMS):
        usual = [_MATRIX_NORMS[node.text]] if node.text else ["opnorm({})", "norm({})"]
        pattern = reading.choices.pick(("notation", "norm"), usual)
    elif value.rank == 2 or (not re.fullmatch(r"|\d+|infty|[pq]|F", node.text) and not of_matrix):
        return unknown(reading, node, 0)
    elif of_matrix and node.text != "F":
        raise misfit("this norm is one of matrices", value)
    elif value.rank == 0 or node.text in ("", "2", "F"):
        pattern = "norm({})" if value.rank else "abs({})"
    elif node.text in ("0", "p", "q"):
        return unknown(reading, node, 0)
    else:
        pattern = f"norm({{}}, {node.text.removesuffix('ty')})"
    return Value(pattern.format(value.text), blame=value.blame)


@rule("inner")
def _inner(reading: Reading, node: Node, rank: int | None) -> Value:
    a, b = alike(reading, node.args, None if node.args[0].stem[:1].isupper() else 1)
    if a.rank == 1:
        return Value(f"{a.at(Binding.PRODUCT)} @ {b.at(Binding.POWER)}", blame=a.blame, binding=Binding.PRODUCT)
    if a.rank == 0:
        raise misfit("an inner product needs vectors", a)
    return Value(f"sum({a.at(Binding.PRODUCT)} * {b.at(Binding.POWER)})", blame=a.blame)


@rule("call")
def _called(reading: Reading, node: Node, rank: int | None) -> Value:
    with suppress(Abstract):
        if node.text in MOMENTS:
            return chance.moment(reading, node, rank)
        return _function(reading, node.text, node.args)
    return meaning(reading, node, rank) or unknown(reading, node, rank)


@rule("under")
def _averaged(reading: Reading, node: Node, rank: int | None) -> Value:
    """Moments over different variables or laws cannot be told apart in claim text."""
    moment, below = node.args
    if len({part.args[1] for tree in reading.trees for part in tree.walk() if part.op == "under"}) > 1:
        return unknown(reading, node, rank)
    subject = below.args[0] if below.op == "rel" else below.args[-1] if below.op == "apply" else below
    if subject.is_atom and subject.stem in moment.symbols() and (below != subject or subject.stem != "theta"):
        reading.random.add(subject.stem)
    return reading.lower(moment, rank)


def _function(reading: Reading, name: str, arguments: Sequence[Node]) -> Value:
    if name in ("max", "min") and len(arguments) > 1:
        return Value(f"{name}({', '.join(scalar(v, 'this').text for v in alike(reading, arguments, 0))})")
    if name in ("comb", "factorial"):
        return Value(f"{name}({', '.join(_whole(reading, arg) for arg in arguments)})")
    if name in _SPECTRAL:
        return _spectral(reading, name, arguments)
    if len(arguments) > 1:
        raise Abstract
    value = reading.lower(
        arguments[0], {"mean": 1, "pinv": 2, "softmax": 1}.get(name, 0 if name in _ENTRYWISE else None)
    )
    if name in ("log", "sqrt", "gamma"):
        _under_root(reading, arguments[0])
    if value.rank == 2 and name in _OF_MATRICES:
        reading.sizes.square(value)
        return value.inside(_OF_MATRICES[name])
    if name in _ENTRYWISE or (name, value.rank) == ("softmax", 1):
        return value.inside(name)
    if (name, value.rank) == ("pinv", 2):
        return value.inside(name)._replace(rows=value.cols, cols=value.rows)
    if name == "diag" and value.rank:
        size = value.axes[0] if value.rank == 1 else reading.sizes.square(value)
        return value.inside(name)._replace(rows=size, cols=size if value.rank == 1 else None)
    if name in ("mean", "max", "min") and value.rank == 1:
        return Value(f"{name}({value.text})", blame=value.blame)
    raise Abstract


def _whole(reading: Reading, node: Node) -> str:
    for atom in atoms(node):
        reading.mark(scalar(reading.lower(atom, 0), "this"), "natural")
    return scalar(reading.lower(node, 0), "this").text


def _spectral(reading: Reading, name: str, arguments: Sequence[Node]) -> Value:
    value = reading.lower(arguments[0], 2)
    if name == "trace" and value.rank == 0 and arguments[0].op == "mul":
        return value
    if value.rank < 2:
        raise misfit(f"{name} needs a matrix", value)
    if name != "rank" and not name.startswith("si"):
        reading.sizes.square(value)
    if "eigvals" in _SPECTRAL[name]:
        for other in reading.reached(value.text) if arguments[0].op != "mul" else ():
            reading.mark(Value(other), "symmetric")
    result = Value(_SPECTRAL[name].format(value.text), blame=value.blame)
    if name in ("eigenvalue", "singular"):
        size = value.rows if name == "eigenvalue" else reading.sizes.new()
        return entry(reading, result._replace(rows=size), [arguments[1]])
    return result


@rule("matrix")
def _matrix(reading: Reading, node: Node, rank: int | None) -> Value:
    if len({len(row.args) for row in node.args}) != 1:
        raise Misfit("the rows of a matrix differ in length")
    cells = [
        [reading.lower(cell, None if cell.stem[:1].isupper() else 0) for cell in row.args] for row in node.args
    ]
    blame = frozenset(key for row in cells for cell in row for key in cell.blame)
    if any(cell.rank for row in cells for cell in row):
        return _blocks(reading, cells)._replace(blame=blame)
    rows, cols = (reading.sizes.new(str(n)) if n > 1 else None for n in (len(cells), len(cells[0])))
    texts = [", ".join(cell.text for cell in row) for row in cells]
    text = ", ".join(f"[{row}]" for row in texts) if rows is not None and cols is not None else ", ".join(texts)
    return Value(f"[{text}]" if (rows, cols) != (None, None) else f"({text})", rows, cols, blame)


def _blocks(reading: Reading, cells: list[list[Value]]) -> Value:
    heights, widths = ([reading.sizes.new() for _ in line] for line in (cells, cells[0]))
    is_column = len(widths) == 1 and all(row[0].cols is None for row in cells)
    lines = []
    for height, row in zip(heights, cells, strict=True):
        texts = []
        for width, cell in zip(widths, row, strict=True):
            if cell.text == "0":
                cell = Value(f"zeros({placeholder(height)}, {placeholder(width)})", height, width)
                cell = Value(f"zeros({placeholder(height)})", height) if is_column else cell
            reading.sizes.merge(height, cell.rows, cell)
            reading.sizes.merge(None if is_column else width, cell.cols, cell)
            texts.append(cell.text)
        lines.append(texts[0] if is_column else f"[{', '.join(texts)}]")
    rows, cols = (line[0] if len(line) == 1 else reading.sizes.new() for line in (heights, widths))
    reading.sizes.sums += [(total, line) for total, line in ((rows, heights), (cols, widths)) if len(line) > 1]
    return Value(f"block([{', '.join(lines)}])", rows, None if is_column else cols)


@rule("rel")
def _related(reading: Reading, node: Node, rank: int | None) -> Value:
    left, right = node.args
    if node.text == "\\in" and right.op == "tuple" and len(right.args) == 2:
        signs = ("<" if bracket in "()" else "\\le" for bracket in right.text)
        pairs = ((right.args[0], left), (left, right.args[1]))
        return reading.lower(
            make("and", *(Node("rel", pair, sign) for pair, sign in zip(pairs, signs, strict=False)))
        )
    if node.text == "\\notin":
        return reading.lower(node._replace(text="\\in")).inside("not ")
    if node.text not in RELATIONS:
        raise Abstract
    sign = RELATIONS[node.text]
    a, b = alike(reading, node.args, 2 if sign in ("<<", ">>") else None if sign in ("==", "!=") else 0)
    if a.rank == 2 and sign not in ("==", "!="):
        reading.sizes.square(a)
        sign = sign[0] * 2
    elif sign in ("<<", ">>"):
        sign = sign[0] + "="
    return Value(f"{a.text} {sign} {b.text}", binding=Binding.RELATION)


@rule("and", "or", "not")
def _logical(reading: Reading, node: Node, rank: int | None) -> Value:
    values = [reading.lower(arg) for arg in node.args]
    texts = [
        value.text if arg.op == "rel" else f"({value.text})" for arg, value in zip(node.args, values, strict=True)
    ]
    return Value("not " * (node.op == "not") + f" {node.op} ".join(texts), binding=Binding.RELATION)


@rule("tuple", "set", "given", "dots", "infinity", "union", "meet", "without")
def _abstract(reading: Reading, node: Node, rank: int | None) -> Value:
    raise Abstract
