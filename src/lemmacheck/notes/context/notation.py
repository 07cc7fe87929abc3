"""What the formulas themselves say about symbols: memberships, laws, bounds, definitions, and telling uses."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lemmacheck.notes.context.conventions import law_name
from lemmacheck.notes.context.facts import ANY_INDEX, INDICES, Fact, atoms, rank, trait
from lemmacheck.notes.context.outline import Statement, bold_symbols
from lemmacheck.notes.context.prose import Role
from lemmacheck.notes.formulas.tree import (
    DOTS,
    INFINITY,
    MOMENTS,
    ONE,
    TWO,
    ZERO,
    Node,
    call,
    make,
    relation,
    sym,
)

EQUALS = ("=", ":=", "=:", "\\equiv")
FLIPPED = {"<": ">", ">": "<", "\\le": "\\ge", "\\ge": "\\le", "\\preceq": "\\succeq", "\\succeq": "\\preceq"}
_DECOMPOSITION = re.compile(r"singular value dec|\bsvd\b|eigen-?(?:value )? ?dec|spectral (?:dec|theorem)|\bqr\b")
_MATRIX_FUNCTIONS = ("trace", "det", "logdet", "rank", "pinv", "eigenvalue", "singular", "lam_max", "lam_min")


def stated(statement: Statement, role: Role, listed: Sequence[Node]) -> Iterator[Fact]:
    """The facts in one statement. `listed` are the symbols before it in a list, as x is in "x, y > 0"."""
    first = statement.sides[0]
    subjects = [*(node for node in listed if node != DOTS), first]
    if DOTS in listed and first.op == "sub":
        subjects = [make("sub", first.args[0], ANY_INDEX)]
    for step, link in statement.links():
        left, right = link.args
        if link.text == "\\in":
            yield from (fact for subject in subjects if subject.is_atom for fact in _membership(subject, right))
        elif link.text == "\\sim":
            yield from (fact for subject in subjects if subject.is_atom for fact in _law(subject, right))
        elif link.text in EQUALS:
            yield from _equation(left, right, link.text, role, statement)
            if step > 0 and statement.chain.signs[step - 1].text in EQUALS:
                yield from _chained(statement, step, role)
        else:
            for subject in subjects if step == 0 else [left]:
                yield from _inequality(link.text, subject, right, statement.display and role == "asserted")
        if role == "assumed" and link.text in (*EQUALS, *FLIPPED) and not is_bound(link):
            yield from (
                Fact("hypothesis", atom, link) for atom in [a for a in atoms(link) if a.stem in link.symbols()][:1]
            )


def is_range(statement: Statement) -> bool:
    """i = 1, ..., n is no equation."""
    first, last = statement.sides[0], statement.sides[-1]
    return (
        first.op == "sym"
        and last.op == "num"
        and bool(re.match(r", ?§(?:, ?§| ?§|$)", statement.after))
        and (first.text in INDICES or statement.after.startswith(", §, §"))
    )


def has_finite_field(statement: Statement) -> bool:
    texts = "".join(token.text for side in statement.chain.sides for token in side)
    return bool(re.search(r"\\mathbb\{[FZ]\}_\{?[2-9pq]", texts))


def is_head(node: Node) -> bool:
    """Whether `node = ...` may be read as giving `node` its meaning."""
    if node.op == "pow" and node.args[1] == TWO:
        node = node.args[0]
    return (node.is_atom and node.stem not in ("I", "ones")) or node.op == "apply"


def is_number(node: Node) -> bool:
    return not node.symbols() and node.op in ("num", "neg", "div", "infinity")


def equates(link: Node) -> bool:
    """Whether its sides are said to be equal, in value or in law."""
    return link.text in (*EQUALS, "\\sim")


def is_bound(link: Node) -> bool:
    return link.text not in EQUALS and any(a.is_atom and is_number(b) for a, b in (link.args, link.args[::-1]))


def is_constraint(equation: Node) -> bool:
    """Whether it is S^2 = S or e^2 = 0, which few numbers obey and many other things do."""
    power, other = equation.args
    is_square = power.op == "pow" and power.args[0].is_atom and power.args[1] == TWO
    return equation.text == "=" and is_square and other in (power.args[0], ZERO)


def _chained(statement: Statement, step: int, role: Role) -> Iterator[Fact]:
    """In a = b = c, the head a also stands for c."""
    signs = statement.chain.signs[: step + 1]
    is_last = step + 1 == len(statement.chain.signs) or statement.chain.signs[step + 1].text not in EQUALS
    if is_last and all(sign.text in EQUALS for sign in signs):
        yield from _equation(statement.sides[0], statement.sides[step + 1], "=", role, statement)


def _equation(left: Node, right: Node, sign: str, role: Role, statement: Statement) -> Iterator[Fact]:
    if known := structure(relation(sign, left, right)):
        yield known
        return
    firm = role == "defined" or sign != "="
    pairs = [(right, left)] if sign == "=:" else [(left, right), (right, left)]
    for head, body in pairs:
        is_abstract = head.is_call(*MOMENTS) or head.op in ("derivative", "gradient")
        if (head.args[0] if head.op == "pow" else head) in body.walk() or body.op in (
            "unread",
            "set",
            "tuple",
            "dots",
        ):
            continue
        if head.op == "apply" and law_name(head.args[0]) == "normal" and (head is right or len(head.args) == 3):
            continue
        if head.op == body.op == "apply" and head.args[0] == body.args[0]:
            continue  # a property of the function, such as symmetry
        if is_head(head) or (is_abstract and head is left):
            yield Fact("definition", head, body, firm and head is pairs[0][0])
            if head.op == "pow":
                yield Fact("definition", head.args[0], call("sqrt", body))
            if is_head(head) and not (head.op == "apply" and is_head(body)):
                break
    if right.op == "matrix" and left.is_atom:
        yield rank(left, 1 + (len(right.args) > 1 and len(right.args[0].args) > 1), firm=True)
    if right.op == "mul" and _DECOMPOSITION.search(statement.before + statement.after):
        yield from _decomposition(right.args)


def structure(link: Node) -> Fact | None:
    """The trait that an equation spells out, as A' = A does."""
    return _structure(*link.args) or _structure(*link.args[::-1]) if link.text == "=" else None


def _structure(left: Node, right: Node) -> Fact | None:
    if left.op in ("T", "prime") and left.args[0] == right and right.is_atom:
        return trait(right, "symmetric")
    if left.op == "mul" and len(left.args) == 2 and left.args[1].is_atom:
        transposed, subject = left.args
        if transposed.op in ("T", "prime") and transposed.args[0] == subject:
            return (
                trait(subject, "orthonormal")
                if right.stem == "I"
                else trait(subject, "unit")
                if right == ONE
                else None
            )
    if left.op == "norm" and left.text in ("", "2") and left.args[0].is_atom and right == ONE:
        return trait(left.args[0], "unit")
    if left.op == "sum" and left.args[2].op == "sub" and left.args[2].is_atom and right == ONE:
        return trait(left.args[2], "weights")
    if left.is_call("expect") and left.args[0].is_atom and right == ZERO:
        return trait(left.args[0], "centred")
    return None


def _decomposition(factors: Sequence[Node]) -> Iterator[Fact]:
    if len(factors) == 3 and factors[2].op in ("T", "prime"):
        traits = zip(
            (factors[0], factors[1], factors[2].args[0]), ("orthonormal", "diagonal", "orthogonal"), strict=True
        )
        yield from (trait(factor, word) for factor, word in traits if factor.is_atom)
    elif len(factors) == 2 and factors[0].stem == "Q":
        yield from (trait(factors[0], "orthonormal"), trait(factors[1], "square"))


def _inequality(sign: str, left: Node, right: Node, is_claim: bool) -> Iterator[Fact]:
    if is_number(left) and sign in FLIPPED:
        sign, left, right = FLIPPED[sign], right, left
    if left.op == "pow" and left.args[1] == TWO and right == ZERO:
        left = left.args[0]
    if not left.is_atom or not is_number(right) or is_claim or right == INFINITY:
        return
    if sign in ("\\succ", "\\succeq"):
        yield from (trait(left, "pd" if sign == "\\succ" else "psd"), rank(left, 2, firm=True))
    elif sign in ("<", ">", "\\le", "\\ge"):
        yield Fact("bound", left, relation(sign, left, right))


def _membership(subject: Node, space: Node) -> Iterator[Fact]:
    power = space.args[1] if space.op == "pow" else None
    base = space.args[0] if power else space
    name = base.stem.removesuffix("_bb").removesuffix("_cal") if base.is_atom else ""
    signs = base.args[1].text.count("+") if base.op == "sub" and base.is_atom else 0
    sizes = () if power is None else power.args if power.op == "dot" else (power,)
    if name == "R" and len(sizes) < 3:
        yield Fact("shape", subject, make("tuple", *sizes), firm=True)
        if base.op == "sub":
            yield Fact("bound", subject, relation("\\ge" if signs == 1 else ">", subject, ZERO))
    elif name == "S" and power and power.op == "add" and power.args[1:] == (make("neg", ONE),):
        yield from (Fact("shape", subject, make("tuple", power.args[0]), firm=True), trait(subject, "unit"))
    elif name == "S" and power:
        yield Fact("shape", subject, make("tuple", power, power), firm=True)
        yield trait(subject, ("symmetric", "psd", "pd")[min(signs, 2)])
    elif name in ("N", "Z") and not power:
        yield trait(subject, "integer")
    elif base.op == "tuple" and len(base.args) == 2:
        yield Fact("shape", subject, make("tuple", *sizes), firm=True)
        for sign, end in zip(
            (">" if base.text[0] == "(" else "\\ge", "<" if base.text[-1] == ")" else "\\le"),
            base.args,
            strict=True,
        ):
            if is_number(end) and INFINITY not in end.walk():
                yield Fact("bound", subject, relation(sign, subject, end))
            elif end.symbols():
                yield Fact("hypothesis", subject, relation(sign, subject, end))
    elif subject.stem not in INDICES:
        yield trait(subject, "special")


def _law(subject: Node, law: Node) -> Iterator[Fact]:
    yield trait(subject, "random")
    if law.op != "apply" or not (name := law_name(law.args[0])):
        yield trait(subject, "special")
        return
    parameters = law.args[1:]
    yield Fact("law", subject, Node("law", parameters, name))
    if subject.op == "sym":
        x = sym("x")
        density = make("apply", law.args[0], x, *parameters)
        if "x" not in law.symbols():
            yield Fact("definition", make("apply", sym("f_" + subject.text), x), density, firm=True)
    spread = parameters[1:] if name in ("normal", "laplace") else () if name == "uniform" else parameters
    yield from (trait(atom, "scale") for parameter in spread for atom in _factors(parameter))
    if name == "normal" and len(parameters) == 2:
        matrices = [atom for atom in atoms(parameters[1]) if atom.stem[0].isupper()]
        if any(atom.stem[0] in "ISVCKLOP" for atom in matrices):
            yield from (rank(atom, 2) for atom in matrices)
            yield from (rank(atom, 1, firm=True) for atom in (subject, parameters[0]) if atom.is_atom)


def _factors(node: Node) -> Iterator[Node]:
    """The symbols of a plain product such as s^2 V."""
    if node.op == "pow":
        yield from _factors(node.args[0])
    elif node.op in ("mul", "div") and not any(part.op in ("T", "prime") for part in node.walk()):
        yield from (atom for arg in node.args for atom in _factors(arg))
    elif node.is_atom:
        yield node


def suggested(statement: Statement) -> Iterator[Fact]:
    """What the use of a symbol suggests: one that is transposed is no scalar, one that is averaged is random."""
    for name, has_subscript in bold_symbols(statement):
        yield _array(make("sub", sym(name), ANY_INDEX) if has_subscript else sym(name))
    nodes = [node for side in statement.sides for node in side.walk() if node.args]
    for node in nodes:
        yield from _uses(node)
    if any(node.op == "derivative" for node in nodes) and _is_plain(statement, nodes):
        # Elsewhere in the section, the same letters may be bold.
        yield from (rank(atom, 0) for side in statement.sides for atom in atoms(side) if atom.op == "sym")


def _is_plain(statement: Statement, nodes: list[Node]) -> bool:
    """Whether nothing in a statement hints at an array: no bold letter, capital, subscript or transpose."""
    is_arithmetic = all(node.op in ("derivative", "add", "neg", "mul", "dot", "div", "pow") for node in nodes)
    is_small = all(name.islower() for side in statement.sides for name in side.symbols())
    return is_arithmetic and is_small and len(nodes) > 1 and not any(bold_symbols(statement))


def _uses(node: Node) -> Iterator[Fact]:
    first = node.args[0]
    if node.op in ("T", "norm", "inner"):
        yield from (_array(atom) for arg in node.args for atom in _summands(arg))
        if node.op == "T" and first.is_atom:
            yield trait(first, "transposed")
    elif node.is_call(*_MATRIX_FUNCTIONS) or (node.op == "pow" and node.args[1] == make("neg", ONE)):
        yield from (rank(atom, 2) for atom in _summands(first) if atom.stem[0].isupper())
    elif node.is_call(*MOMENTS):
        for arg in node.args:
            if len(names := arg.symbols() - INDICES) == 1:
                yield from (trait(atom, "averaged") for atom in atoms(arg) if atom.stem in names)
    elif node.op == "sum":
        members = (atom for atom in atoms(node.args[2]) if node.args[0] in atom.args[1:])
        yield from (trait(atom.args[0], "family") for atom in members)
    elif node.op == "mul":
        for left, right in pairwise(node.args):
            if right.op == "prime" and left.is_atom and left.stem[0].islower() and right.args[0].op == "sym":
                yield _array(right.args[0], firm=False)
            if left.op == "prime":
                yield from (_array(atom) for atom in _summands(left.args[0]))
            if left.op in ("T", "prime"):
                yield from (_array(atom, firm=False) for atom in _summands(right))


def _summands(node: Node) -> Iterator[Node]:
    """The symbols that have the shape of `node`: its terms, and the last factor of each."""
    if node.op in ("add", "neg"):
        yield from (atom for arg in node.args for atom in _summands(arg))
    elif node.op == "mul":
        yield from _summands(node.args[-1])
        yield from (factor for factor in node.args[:-1] if factor.is_atom and factor.stem[0].isupper())
    elif node.is_atom:
        yield node


def _array(atom: Node, firm: bool = True) -> Fact:
    """A capital is a matrix, unless shapes say otherwise."""
    return Fact("rank", atom, Node("word", (), "21" if atom.stem[0].isupper() else "1"), firm)
