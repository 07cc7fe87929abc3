"""Named functions, bars and norms, whose meaning depends on the shape of what they enclose."""

import re
from collections.abc import Sequence
from contextlib import suppress

from lemmacheck.notes.context.facts import atoms
from lemmacheck.notes.formulas.tree import DOTS, MOMENTS, ONE, Node, call, make, sym
from lemmacheck.notes.lowering import chance
from lemmacheck.notes.lowering.algebra import alike, under_root
from lemmacheck.notes.lowering.choices import Misfit
from lemmacheck.notes.lowering.definitions import meaning
from lemmacheck.notes.lowering.entries import entry
from lemmacheck.notes.lowering.reading import Abstract, Reading, rule
from lemmacheck.notes.lowering.unknowns import unknown
from lemmacheck.notes.lowering.values import Binding, Value, misfit, scalar

_ENTRYWISE = {
    "exp", "log", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh", "arctan", "arcsin", "arccos", "sign", "erf",
    "abs", "gamma", "floor", "ceil",
}  # fmt: skip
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
    if (
        (weight := sym(node.text)) != sym("F")
        and node.text.isupper()
        and any(weight in atoms(t) for t in reading.trees)
    ):
        # Where it is a covariance, authors weigh by its inverse.
        middle = reading.choices.pick(("notation", weight), [weight, make("pow", weight, make("neg", ONE))])
        return reading.lower(call("sqrt", make("mul", make("T", node.args[0]), middle, node.args[0])))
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
        if node.text == "indicator":
            return Value(f"indicator({reading.lower(chance.event(node.args[0])).text})")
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
        under_root(reading, arguments[0])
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
        if reading.choices.pick(("notation", "ascending"), [False, True]):
            result = result.saying(result.text + "[::-1]")
        return entry(reading, result._replace(rows=size), [arguments[1]])
    return result
