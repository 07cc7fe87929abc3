"""What stands above and below a term: a power, a transpose, an index, or part of a name."""

import re
from functools import partial, reduce
from typing import TYPE_CHECKING

from lemmacheck.notes.formulas import rewrites
from lemmacheck.notes.formulas import vocabulary as known
from lemmacheck.notes.formulas.cursor import letter
from lemmacheck.notes.formulas.spelling import BOLD
from lemmacheck.notes.formulas.tree import DOTS, ZERO, Node, call, identifier, make, num, sym

if TYPE_CHECKING:
    from lemmacheck.notes.formulas.grammar import Parser

_STEP = r"[01]|[ikt]([-+]\d)?"  # a superscript that may number an iterate
_TRANSPOSES = {"T", "\\top", "\\mathrm{T}", "\\mathrm{t}", BOLD + "{T}"}


def scripted(parser: "Parser", node: Node) -> Node:
    below, above = None, []
    while parser.peek() in ("_", "^", "'", "!"):
        sign = parser.take()
        if sign == "_" and below is None:
            below = parser.argument()
        else:
            above.append(parser.argument() if sign in "_^" else ["\\prime"] if sign == "'" else ["!"])
    if above[-2:] == [["!"], ["!"]]:
        above[-2:] = [["!!"]]
    if above and len(above[0]) > 1 and above[0][0] == "*":  # x^{*T}
        above[:1] = [["*"], above[0][1:]]
    is_adjoint = above == [["*"]] and "^*" in parser.functions and (node.text.isupper() or parser.at_factor())
    if above and node.op == "sym" and not is_adjoint and (label := _label(above[0])):
        node, above = sym(f"{node.text}_{label}"), above[1:]
    if below is None:
        return reduce(partial(_raised, parser), above, node)
    usual = reduce(partial(_raised, parser), above, subscripted(parser, node, below))
    is_of_matrix = len(above) == 1 and (above[0][0] in _TRANSPOSES or above[0] == ["-", "1"])
    if is_of_matrix and len(letters := set(below) - {","}) > node.is_atom and letters <= set("ijkl"):
        return make("either", subscripted(parser, _raised(parser, node, above[0]), below), usual)  # (A^T)_ij
    return usual


def subscripted(parser: "Parser", base: Node, script: list[str]) -> Node:
    if base.op in ("norm", "bars"):
        return Node("norm", base.args, re.sub(r"\\math..|\\ell_?|[\\{}]", "", "".join(script)))
    words = [re.sub(r"\\\w+\{|\W", "", text) for text in script]
    is_label = all(word.isalpha() for word in words) and any(len(w) > 2 or w.isupper() for w in words if w != "ell")
    if base.op == "sym" and is_label and base.text not in ("I", "ones") and script[0] not in known.LETTERS:
        return sym(base.text + "_" + "".join(words))
    indices = parser.items(script)
    is_event = indices[0].op in ("rel", "and", "set", "union", "meet") or indices[0].stem in ("A", "B", "E")
    if base.text in ("I", "ones", "1") and is_event and len(indices) == 1:
        return call("indicator", indices[0])
    if len(indices) == 1 and all(letter(text) or text.isdigit() for text in script) and len(script) == 2:
        indices = [parser.within([text]).primary() for text in script]
    return make("sub", base, *indices)


def _raised(parser: "Parser", base: Node, script: list[str]) -> Node:
    if base.op == "tuple" and len(script) == 1 and script[0] in (*_TRANSPOSES, "\\prime"):
        row = rewrites.array(list(base.args), is_column=False) if DOTS in base.args else make("matrix", base)
        return make("T", row or base)
    if script in (["\\prime"], ["\\prime"] * 2):
        return make("prime", base if len(script) == 1 else make("prime", base))
    if script in (["T"], ["-", "T"]) and f"{base.text if base.op == 'sym' else ')'}^T" in parser.functions:
        transposed = _raised(parser, base, [*script[:-1], "\\top"])
        return make("either", make("pow", base, parser.within(script).whole()), transposed)
    if len(script) == 1 and script[0] in _TRANSPOSES:
        return base if base == ZERO else make("T", base)
    if len(script) == 2 and script[0] == "-" and script[1] in _TRANSPOSES:
        return make("T", make("pow", base, make("neg", num(1))))
    if script == ["\\dagger"]:
        return Node("either", (call("pinv", base), make("T", base)), "dagger")
    if script in (["+"], ["-"], ["!"]):
        return call("factorial" if script == ["!"] else "pinv", base)
    if script == ["!!"]:
        return Node("opaque", (base,), "double factorial")
    if script == ["*"]:
        return make("T", base)
    if base.is_atom and f"{base.stem}^" in parser.functions and re.fullmatch(_STEP, "".join(script)):
        return _raised(parser, base, ["(", *script, ")"])
    if base.is_atom and script[0] == "(" and script[-1] == ")" and len(script) in (3, 5):
        inside = parser.within(script).whole()
        if len(script) == 3 or inside.op == "add":  # x^{(k)}: the k-th of a sequence
            indices = base.args[1:] if base.op == "sub" else ()
            return make("sub", sym(base.stem + "_no"), inside, *indices)
    power = make("pow", base, parser.within(script).whole())
    if base.is_atom and script in (["0"], ["1"]):  # Such a power is more likely a label.
        return make("either", sym(f"{identifier(base)}_up{script[0]}"), power)
    return power


def _label(script: list[str]) -> str | None:
    """A superscript that is part of a name: a star, or a word."""
    if script == ["*"]:
        return "star"
    if len(script) > 1 and all(text.isupper() and len(text) == 1 for text in script):
        return "".join(script)
    word = letter(script[0]) if len(script) == 1 and script[0].startswith("\\mathrm") else None
    return word if word and len(word) > 1 else None
