"""What a link asks to be checked: its relation, the parameters of two laws, or what stands under an integral."""

from lemmacheck import language
from lemmacheck.notes.context.conventions import law_name
from lemmacheck.notes.formulas.tree import BINDERS, NOTHING, Node, joined, make, relation
from lemmacheck.notes.formulas.vocabulary import ORDERS, VAGUE_RELATIONS
from lemmacheck.notes.lowering import chance, rounding
from lemmacheck.notes.lowering.choices import Misfit
from lemmacheck.notes.lowering.reading import Reading

_LINEAR = {"sum", "integral", "lim"}


def goal(reading: Reading, link: Node) -> tuple[str, bool]:
    """The claim's last line, and whether an operator was taken off both sides."""
    link = rounding.without_percentages(reading, link)
    left, right = link.args
    if link.text == "\\approx" and rounding.is_to_decimals(link):
        return rounding.within(reading, link), False
    row = right.args[0] if right.op == "T" else right
    if row.op == "array" and left.is_atom and row.args[2].stem.lower() == left.stem.lower():
        raise Misfit("it names the entries of an array")
    if link.text in VAGUE_RELATIONS:
        raise Misfit(f"{link.text} states no exact relation")
    if link.text == "\\sim" and not _is_law(left):
        return chance.distributed(reading, left, right), False
    has_two_parameters = len(left.args) == 3 and left.args[0].stem[:1].isupper()  # u(r, t) is no uniform law.
    if _is_law(left) and _is_law(right) and (link.text == "\\sim" or has_two_parameters):
        if left.args[0] != right.args[0] or len(left.args) != len(right.args):
            raise Misfit("it states a law")
        left, right, link = make("tuple", *left.args[1:]), make("tuple", *right.args[1:]), link._replace(text="=")
    if _has_one_function(reading, link) and reading.choices.pick(("peel", left.args[0]), [True, False]):
        pairs = [(a, b) for a, b in zip(left.args[1:], right.args[1:], strict=True) if a != b]
        return reading.lower(joined("and", [relation("=", a, b) for a, b in pairs])).text, True
    if left.op == right.op == "tuple" and len(left.args) == len(right.args) and link.text == "=":
        pairs = list(zip(left.args, right.args, strict=True))
        differing = [(a, b) for a, b in pairs if a != b] or pairs
        return reading.lower(joined("and", [relation("=", a, b) for a, b in differing])).text, False
    if (inner := peeled(link)) and reading.choices.pick(("peel", None), [True, False]):
        while deeper := peeled(inner):
            inner = deeper
        reading.trees[0] = inner
        return reading.lower(inner).text, True
    link = _differentiated(link) or link
    if link.text == "=" and rounding.rounded(link) and reading.choices.pick(("notation", "rounded"), [False, True]):
        return rounding.within(reading, link), False
    return reading.lower(link).text, False


def _has_one_function(reading: Reading, link: Node) -> bool:
    """Whether both sides apply one unknown function to formulas, which then only have to be equal."""
    left, right = link.args
    if link.text != "=" or {left.op, right.op} != {"apply"} or left == right or len(left.args) != len(right.args):
        return False
    is_unknown = left.args[0] == right.args[0] and (reading.bare or not reading.scope.about("definition", left))
    return (
        is_unknown
        and any(arg.symbols() for arg in left.args[1:])  # f(1) = f(2) says something of f.
        and left.args[0].stem not in (*ORDERS, "Omega", "Theta")
        and not _is_law(left)
        and not any(part.op in ("given", "rel") for part in (*left.args, *right.args))
    )


def _differentiated(link: Node) -> Node | None:
    """An indefinite integral is right if its derivative is."""
    integral, primitive = link.args
    if link.text != "=" or integral.op != "integral" or integral.args[1] != NOTHING:
        return None
    variable, _, integrand = integral.args
    is_indefinite = variable.op == "sym" and variable.text in primitive.symbols()
    return relation("=", integrand, make("derivative", variable, primitive)) if is_indefinite else None


def _is_law(node: Node) -> bool:
    return node.op == "apply" and law_name(node.args[0]) is not None


def peeled(link: Node) -> Node | None:
    """The link between the integrands, if each term on both sides has one and the same operator as a factor."""
    operators: set[tuple[str, Node, Node]] = set()

    def strip(node: Node, linear: bool) -> Node | None:
        if node.op in BINDERS and (not linear or node.op in _LINEAR):
            operators.add((node.op, node.args[0], node.args[1]))
            return node.args[2]
        if node.op in ("add", "neg"):
            terms = [strip(term, True) for term in node.args]
            return make(node.op, *filter(None, terms)) if all(terms) else None
        for at, factor in enumerate(
            node.args[:1] if node.op == "div" else node.args if node.op in ("mul", "dot") else ()
        ):
            if (inner := strip(factor, True)) is not None:
                others = [*node.args[:at], *node.args[at + 1 :]]
                free = {name for other in others for name in other.symbols()}
                if any(variable.symbols() & free for _, variable, _ in operators):
                    return None
                return make(node.op, *node.args[:at], inner, *node.args[at + 1 :])
        return None

    left, right = (strip(side, False) for side in link.args)
    if left is None or right is None or len(operators) != 1 or link.text not in ("=", "\\le", "\\ge"):
        return None
    op, variable, domain = operators.pop()
    is_finite = domain.op == "range" and Node("infinity") not in domain.walk()
    if (op in ("sum", "prod") and (is_finite or (domain == NOTHING and variable.text in "ijk"))) or (
        op not in _LINEAR and link.text != "="
    ):
        return None
    return relation(link.text, left, right)


def exponents(reading: Reading) -> set[str]:
    return {
        name
        for tree in reading.trees
        for part in tree.walk()
        if part.op == "pow"
        for name in part.args[1].symbols()
    }


def rests_on(tree: language.Node) -> set[str]:
    """The symbols in a typed tree, random ones included, but not those that only give shapes or domains."""
    names, seen, pending = set(), set(), [tree]
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            if node.op in ("variable", "random") and node.domain.op != "integer":
                names.add(node.data)
            if node.op != "variable":
                pending += node.args
    return names
