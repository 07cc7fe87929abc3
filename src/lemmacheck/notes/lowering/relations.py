"""Relations, their logic, and what is no quantity at all."""

from lemmacheck.notes.formulas.tree import Node, make
from lemmacheck.notes.formulas.vocabulary import RELATIONS
from lemmacheck.notes.lowering.algebra import alike
from lemmacheck.notes.lowering.reading import Abstract, Reading, rule
from lemmacheck.notes.lowering.values import Binding, Value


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
