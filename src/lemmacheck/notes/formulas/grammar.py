"""The grammar of one side of a relation: sums, products and brackets."""

import re
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal

from lemmacheck.notes.formulas import operators, rewrites
from lemmacheck.notes.formulas import vocabulary as known
from lemmacheck.notes.formulas.cursor import Cursor, Unparsed, is_single, letter, unbraced
from lemmacheck.notes.formulas.scripts import scripted, subscripted
from lemmacheck.notes.formulas.spelling import MAX_DEPTH
from lemmacheck.notes.formulas.tree import (
    DOTS,
    INFINITY,
    NOTHING,
    Node,
    call,
    joined,
    make,
    num,
    relation,
    sym,
)

MAX_TOKENS = 2000

_PRODUCTS = {"\\cdot": "dot", "\\times": "dot", "*": "dot", "\\odot": "hadamard", "\\otimes": "kron"}
_PRODUCTS |= {"\\cup": "union", "\\cap": "meet", "\\setminus": "without"}
_BARS = {"|": "|", "\\|": "\\|", "\\lvert": "\\rvert", "\\lVert": "\\rVert"}
_FENCES = {"\\langle": "expect", "\\lfloor": "floor", "\\lceil": "ceil"}
_CONSTANTS = {"\\dots": DOTS, "\\infty": INFINITY, "\\emptyset": Node("set")}
_SEPARATORS = (",", ";", "\\text{ and }", "\\land", "\\wedge")
_ENDS = {"", "+", "-", ":", "&", "\\\\", "/", "\\mid", "\\choose", "\\over", *_SEPARATORS, *_PRODUCTS}
_ENDS |= known.CLOSERS | known.ALL_RELATIONS


def parse(tokens: Sequence[str], functions: Collection[str] = ()) -> Node:
    """Read one expression. `functions` are the symbols that a following bracket applies to, not multiplies."""
    texts = list(tokens[1:] if tokens and tokens[0] == "\\cdot" else tokens)  # That dot is a bullet.
    if not texts or len(texts) > MAX_TOKENS:
        raise Unparsed("a side is too long" if texts else "a side is missing")
    texts = _differentials_last(texts) if "\\int" in texts else texts
    doubled = re.sub(
        r"\|\0\||\\([lr])vert\0\\\1vert", lambda m: f"\\{m[1]}Vert" if m[1] else "\\|", "\0".join(texts)
    )
    try:
        try:
            node = Parser(doubled.split("\0"), functions).whole()
        except Unparsed:
            node = Parser(texts, functions).whole()  # |a||b| is no norm
        if _height(node) <= 2 * MAX_DEPTH:
            return node
    except RecursionError:
        pass
    raise Unparsed("it is nested too deeply")


def _differentials_last(texts: list[str]) -> list[str]:
    """Move an integral's differential out of the numerator of a fraction that ends the integrand."""
    for at in reversed([at for at, text in enumerate(texts) if text == "\\frac" and "\\int" in texts[:at]]):
        rest = Cursor(texts[at + 1 :])
        above, below = rest.argument(), rest.argument()
        ends_in_one = len(above) > 1 and above[-2] in known.STRAIGHT and letter(above[-1])
        if ends_in_one and below[0] not in known.STRAIGHT and rest.peek() in ("", "+", "-", *known.CLOSERS):
            fraction = ["{", *(above[:-2] or ["1"]), "}", "{", *below, "}"]
            texts = [*texts[: at + 1], *fraction, *above[-2:], *rest.texts[rest.position :]]
    return texts


def _height(node: Node) -> int:
    return 1 + max(map(_height, node.args), default=0)


class Parser(Cursor):
    def __init__(self, texts: list[str], functions: Collection[str], depth: int = 0) -> None:
        super().__init__(texts, depth)
        self.functions = functions
        self.open_bars: list[str] = []
        self.integrals = 0

    def within(self, texts: list[str]) -> "Parser":
        parser = Parser(texts, self.functions, self.depth + 1)
        parser.integrals = self.integrals
        return parser

    def whole(self) -> Node:
        for infix, command in (("\\over", "\\frac"), ("\\choose", "\\binom")):
            if infix in self.texts and len(halves := self.split(infix)) == 2:
                return self.within([command, "{", *halves[0], "}", "{", *halves[1], "}"]).whole()
        node = self.statement()
        if self.depth == 0 and self.accept("|", "\\mid"):
            node = make("given", node, self.sum())
        self.expect("")
        return node

    def items(self, texts: list[str]) -> list[Node]:
        """What stands between brackets: a list, perhaps with a condition. Anything else is kept whole."""
        parser = self.within(unbraced(texts))
        try:
            found = parser.listed()
            if parser.accept("|", "\\mid", "\\|", ":"):
                found = [make("given", joined("tuple", found), joined("tuple", parser.listed()))]
            parser.expect("")
        except Unparsed:
            if "\\choose" in texts or "\\over" in texts:
                return [self.within(texts).whole()]
            halves = Cursor(["|" if text == "\\mid" else text for text in texts]).split("|")
            if len(halves) == 2 and all(halves):
                return [make("given", *(joined("tuple", self.items(half)) for half in halves))]
            return [opaque(texts)]
        return found

    def listed(self) -> list[Node]:
        found = [self.statement()]
        while self.accept(*_SEPARATORS):
            found.append(self.statement())
        return found

    def statement(self) -> Node:
        left, links = self.sum(), []
        while self.peek() in known.ALL_RELATIONS:
            sign, right = self.take(), self.sum()
            links.append(relation(sign, left, right))
            left = right
        return joined("and", links) if links else left

    def sum(self) -> Node:
        terms = [self.signed(self.term)]
        while self.peek() in ("+", "-"):
            terms.append(self.signed(self.term))
        return rewrites.series(terms)

    def signed(self, operand: Callable[[], Node]) -> Node:
        negative = False
        while self.peek() in ("+", "-"):
            negative ^= self.take() == "-"
        return make("neg", operand()) if negative else operand()

    def term(self) -> Node:
        node = self.juxtaposed()
        while self.peek() in _PRODUCTS or self.peek() == "/":
            sign = self.take()
            if self.peek() == "+" or self.at_differential():
                continue  # a dot that multiplies nothing
            start, right = self.position, self.signed(self.juxtaposed)
            if sign != "/":
                node = Node(_PRODUCTS[sign], (node, right), "x" * (sign == "\\times"))
            elif Cursor(self.texts[start : self.position]).outside_brackets() in ([")"], ["]"], ["}"]):
                node = make("div", node, right)  # Brackets say how far the slash reaches.
            else:
                node = rewrites.slash(node, right)
        if self.peek() in ("|", "\\rvert") and self.peek(1) == "_" and not self.open_bars:
            self.take()
            node = self.between(node) or Node("opaque", (node, self.script("_")), "at")
        return rewrites.dotted(node)

    def juxtaposed(self, stop: Callable[[], bool] = lambda: False, first: Node | None = None) -> Node:
        factors = [first or self.factor()]
        while self.at_factor() and not stop():
            factors.append(self.factor())
        return rewrites.product(factors)

    def at_factor(self) -> bool:
        self.open_braces()
        text = self.peek()
        if text == "|" and self.peek(1) == "_":
            return False
        if text in ("|", "\\|"):  # It opens a pair only if none is open and a partner follows.
            return text not in self.open_bars[-1:] and text in self.outside_brackets()[1:]
        return text not in _ENDS and not text.startswith("\\end{") and not self.at_differential()

    def open_braces(self) -> None:
        """Braces after a factor do not show, so nothing is multiplied by what is empty or begins with a sign."""
        while self.peek() == "{":
            rest = Cursor(self.texts[self.position :])
            inside = unbraced(rest.bracketed())
            is_needed = {"\\over", "\\choose"} & {*inside} or rest.peek() in ("^", "_")
            if is_needed or inside[:1] not in ([], ["+"], ["-"]):
                return
            self.texts = [*self.texts[: self.position], *inside, *rest.texts[rest.position :]]

    def at_differential(self) -> bool:
        variable = self.peek(1) == "{" or letter(self.peek(1)) is not None
        return self.integrals > 0 and self.peek() in operators.DIFFERENTIALS and variable

    def factor(self) -> Node:
        with self.nested():
            node = scripted(self, self.primary())
            named = node.args[0] if node.op in ("prime", "pow") else node
            while named.op == "prime":
                named = named.args[0]
            takes_braces = named.text in ("I", "ones", "P") or named.stem.endswith("_cal")
            if named.is_atom and (self.peek() in ("(", "[") or (self.peek() == "\\{" and takes_braces)):
                node = scripted(self, self.applied(node, named))
            if node.op == "prime" and named.is_atom and f"{named.stem}''" in self.functions:  # no transpose
                primes = sum(part.op == "prime" for part in node.walk())
                return named.substitute({sym(named.stem): sym(named.stem + "_prime" * primes)})
            return node

    def applied(self, head: Node, named: Node) -> Node:
        """`head` applied to the bracket that follows, or just `head` if that bracket is a factor."""
        start, opener = self.position, self.peek()
        arguments = self.items(inside := self.bracketed())
        first = arguments[0]
        if special := operators.named_function(head, arguments, opener):
            return special
        listed = len(arguments) > 1 or first.op in ("given", "rel", "and", "opaque")
        lone = (first.is_atom or first.op == "num") and self.peek() not in ("^", "'", "_") and head.op != "pow"
        root = named.stem.partition("_")[0]
        spellings = {named.stem, root + "_" * (named != sym(root))}
        usual = not spellings.isdisjoint(self.functions) and named.stem not in first.symbols()
        usual |= named.op == "sym" and any(f"{name}(" in self.functions for name in spellings) and is_single(inside)
        usual &= root != "I" and (head.op, self.peek()) != ("pow", "^")
        is_entry = opener == "[" and (lone or (named.op == "sym" and f"{root}[" in self.functions))
        is_entry |= opener == "[" and first.op == "neg" and first.args[0].is_atom
        is_transform = opener == "\\{" and named.stem.endswith("_cal")
        if listed or is_entry or is_transform or named.stem in known.ORDERS or (opener == "(" and (lone or usual)):
            return make("apply", head, *arguments)
        self.position = start
        return head

    def primary(self) -> Node:
        text = self.peek()
        if text.isdigit() or (text == "." and self.peek(1).isdigit()):
            return self.number()
        if text in ("(", "[", "{", "\\{", "\\langle", "\\lfloor", "\\lceil"):
            return self.group()
        self.take()
        if text in _BARS:
            self.open_bars.append(text)
            inside = DOTS if self.accept("\\cdot") else self.sum()
            self.expect(_BARS[self.open_bars.pop()])
            return make("bars" if text in ("|", "\\lvert") else "norm", inside)
        if text in known.ACCENTS:
            return self.accented(known.ACCENTS[text])
        if text.startswith("\\begin{"):
            return self.matrix(text)
        if node := operators.operator(self, text):
            return node
        is_change = text == "\\mathrm{d}" or f"{letter(text)}+" in self.functions
        if is_change and self.peek() not in ("_", "^") and self.at_factor():
            return self.changed(letter(text) or "")
        if name := letter(text):
            return num(0) if name == "0" else sym(name)
        if text in _CONSTANTS:
            return _CONSTANTS[text]
        raise Unparsed(f"cannot read {text}" if text else "it ends too soon")

    def changed(self, operator: str) -> Node:
        """What a d or a delta makes of the symbol or the bracket after it."""
        with self.nested():
            operand = self.primary()
        if operator == "d":
            is_indexed = operand.op == "sym" and self.accept("_")
            return make("differential", subscripted(self, operand, self.argument()) if is_indexed else operand)
        return sym(f"{operand.text}_{operator}") if operand.op == "sym" else make("apply", sym(operator), operand)

    def number(self) -> Node:
        digits = ""
        while self.peek().isdigit() or (self.peek() == "." and self.peek(1).isdigit() and "." not in digits):
            digits += self.take()
        if not digits.isascii():
            raise Unparsed(f"cannot read {digits}")
        number = num(re.sub(r"^0+(?=\d)", "", digits))
        if self.accept("\\%"):
            return Node("either", (num(f"{Decimal(digits + 'e-2'):f}"), number), "%")
        return number

    def group(self) -> Node:
        opener, inside = self.peek(), self.bracketed()
        closer = self.texts[self.position - 1]
        if opener == "{":
            return self.within(inside).whole() if inside else self.factor()
        found = self.items(inside)
        if opener == "[" and len(found) == 1 and (evaluated := self.between(found[0])):
            return evaluated
        if opener == "\\langle" and len(found) == 2:
            return make("inner", *found)
        if opener in _FENCES:
            node = call(_FENCES[opener], *found)
            return operators.averaged(node, self.script("_")) if opener == "\\langle" else node
        if len(found) == 1 and found[0].op not in ("given", "rel", "and"):
            return found[0]
        return Node("set" if opener == "\\{" else "tuple", tuple(found), opener + closer)

    def between(self, primitive: Node) -> Node | None:
        """[F(x)]_a^b or F(x)|_a^b, once the bracket or the bar has been taken."""
        start = self.position
        low, high = self.script("_"), self.script("^")
        is_entry = low.op == "tuple" or (low.op in ("sym", "mul") and set() < low.symbols() <= {"i", "j", "k"})
        if NOTHING not in (low, high) and not is_entry:
            return make("between", primitive, low, high)
        self.position = start
        return None

    def accented(self, accent: str) -> Node:
        texts = self.argument()
        is_name = len(texts) == 1 and texts[0].startswith("\\mathrm") and len(texts[0]) > len("\\mathrm{x}")
        base = sym(name) if is_name and (name := letter(texts[0])) else self.within(texts).whole()
        if base.op == "sym":
            return sym(f"{base.text}_{accent}")
        if base.is_atom:
            return make("sub", sym(f"{base.stem}_{accent}"), *base.args[1:])
        return Node("opaque", (base,), accent)

    def matrix(self, opener: str) -> Node:
        self.position -= 1
        inside = self.bracketed()
        rows = [Cursor(row).split("&") for row in Cursor(inside).split("\\\\") if row]
        if "matrix" not in opener or "\\dots" in inside:
            cells = [joined("tuple", self.items(cell)) for row in rows for cell in row]
            is_line = "matrix" in opener and len(rows) in (1, len(cells))
            return (is_line and rewrites.array(cells, is_column=len(rows) > 1)) or opaque([opener, *inside])
        node = make("matrix", *(make("tuple", *(self.within(e or ["0"]).whole() for e in row)) for row in rows))
        return make("bars", node) if "vmatrix" in opener else node

    def script(self, sign: str) -> Node:
        """The limit that follows `sign`, if any."""
        return joined("tuple", self.items(self.argument())) if self.accept(sign) else NOTHING


def opaque(texts: list[str]) -> Node:
    """A term that is known only by its spelling and by the symbols in it."""
    return Node("opaque", tuple(sym(name) for text in texts if (name := letter(text))), " ".join(texts))
