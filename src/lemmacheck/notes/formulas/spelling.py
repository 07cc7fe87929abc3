"""One spelling for each thing: drops spacing and decoration, and makes a single token of each name."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from lemmacheck.notes.formulas import vocabulary as known
from lemmacheck.notes.sources.tokens import DIRECTIVE, Stream, Token, spell

BOLD = "\\boldsymbol"
LABELLED = "\\labelled"  # follows a term whose brace says what it comes to, as in "= 0"
ASIDE = "\\aside"  # begins a row of prose, which interrupts a chain
MAX_DEPTH = 40

_FONTS = {
    **dict.fromkeys(["\\mathbb", "\\mathbbm", "\\mathds", "\\Bbb"], "\\mathbb"),
    **dict.fromkeys(["\\mathcal", "\\mathscr", "\\mathfrak", "\\cal"], "\\mathcal"),
    **dict.fromkeys(["\\mathbf", BOLD, "\\bm", "\\pmb", "\\vec", "\\bf", "\\textbf", "\\symbf", "\\bold"], BOLD),
    **dict.fromkeys(["\\mathrm", "\\mathsf", "\\mathit", "\\mathtt", "\\operatorname", "\\rm", "\\sf"], "\\mathrm"),
    **dict.fromkeys(["\\text", "\\textrm", "\\textit", "\\textsf", "\\textsc", "\\texttt"], "\\text"),
    **dict.fromkeys(["\\mbox", "\\hbox", "\\textnormal", "\\textup", "\\emph"], "\\text"),
}
_SWITCHES = {"\\bf", "\\rm", "\\sf", "\\cal"}
_DROPPED_WITH_ARGUMENT = {"\\label", "\\phantom", "\\hphantom", "\\vphantom", "\\color", "\\hspace", "\\vspace"}
_UNWRAPPED = {
    "\\boxed", "\\smash", "\\mathop", "\\mathrel", "\\mathbin", "\\mathord", "\\mathopen", "\\mathclose",
    "\\ensuremath", "\\underbrace", "\\overbrace", "\\lefteqn", "\\mathclap", "\\textcolor", "\\cancel",
    "\\substack", "\\shoveleft", "\\shoveright", "\\mathchoice", "\\alert",
}  # fmt: skip
_PASSED_OVER = {"\\textcolor": 1, "\\mathchoice": 3}  # arguments, before the one that is kept
_SIZES = re.compile(r"\\(?:left|right|middle|[bB]igg?[lrm]?)")
_ALIGNMENTS = {"aligned", "alignedat", "split", "gathered", "align", "equation", "eqnarray", "multlined", "gather"}
_BRACKETS = ("(", "[", "\\left", "\\big", "\\Big")
_NO_OPERANDS = {*"()[]|", "\\{", "\\}", "\\|", *known.STYLED_FUNCTIONS}
_PAIRS = {
    ("\\not", "="): "\\ne", ("\\not", "\\in"): "\\notin", (":", "="): ":=", ("=", ":"): "=:", ("<", "="): "\\le",
    (">", "="): "\\ge", (".", "."): "\\dots", ("\\dots", "."): "\\dots",
}  # fmt: skip


def respell(tokens: Sequence[Token], depth: int = 0) -> list[Token]:
    if depth > MAX_DEPTH:
        return list(tokens)
    stream, result = Stream(tokens), list[Token]()
    while stream:
        for token in _respelled(stream.pop(), stream, result, depth + 1):
            if result and (pair := _PAIRS.get((result[-1].text, token.text))):
                token = result.pop().saying(pair)
            result.append(token)
            _drop_idle_braces(result)
    texts = [token.text for token in result]
    if depth == 0 and texts.count("\\lvert") > texts.count("\\rvert"):  # It stands for "given".
        return [token.saying("|") if token.text in ("\\lvert", "\\rvert") else token for token in result]
    return result


def _drop_idle_braces(tokens: list[Token]) -> None:
    """Macros leave empty scripts behind, and braces that would part a bracket or an operator from its content."""
    if len(tokens) < 3 or tokens[-1].text != "}":
        return
    first, inside = tokens[-3].text, tokens[-2].text
    if inside == "{" and first in ("_", "^"):
        del tokens[-3:]
    elif first == "{" and _is_no_operand(inside, tokens[-4:-3]) and not _opens_script(tokens[-4:-2]):
        tokens[-3:] = [tokens[-2]]


def _is_no_operand(text: str, before: Sequence[Token]) -> bool:
    is_argument = any(token.text in ("\\frac", "}", *known.ACCENTS) for token in before)
    is_operator = text == "\\mathrm{d}" or text.removeprefix("\\mathrm{")[:-1].lower() in known.FUNCTIONS
    return text in _NO_OPERANDS or (is_operator and text.startswith("\\mathrm") and not is_argument)


def _opens_script(before: Sequence[Token]) -> bool:
    last = [token.text for token in before[-2:]]
    return last[-1:] in (["_"], ["^"]) or last in (["_", "{"], ["^", "{"])


def words_of(token: Token) -> str | None:
    """What a token says, if it is prose set inside a formula."""
    return token.text[6:-1] if token.text.startswith("\\text{") else None


def _respelled(token: Token, stream: Stream, before: list[Token], depth: int) -> Sequence[Token]:
    text = known.SIGNS.get(token.text, token.text)
    if not text or text.isspace() or text == "\\ " or text.startswith(DIRECTIVE):
        return []
    if marks := _thousands(text, stream, before):
        del stream.pending[len(stream.pending) - marks + 1 :]
        return []
    if text.isalpha():
        in_subscript = [earlier.text for earlier in before[-2:]] == ["_", "{"]
        return [token.saying(piece) for piece in _letters(text, stream, in_subscript)]
    if text in _FONTS:
        stream.accept("*")
        return _styled(token, stream, depth, in_script=_opens_script(before))
    if text == "_" and before and before[-1].text in known.LINKS:  # a remark on the relation
        return _stacked(token, respell(stream.argument(), depth), [before.pop()])
    if text in _UNWRAPPED or text in _DROPPED_WITH_ARGUMENT:
        _unwrap(token.saying(text), stream)
        return []
    if _SIZES.fullmatch(text):
        closes_cases = stream.peek() == "." and any(last.text.startswith("\\end") for last in before[-1:])
        return [*_delimiter(token, stream), *[token.saying("\\}")] * closes_cases]
    if text in ("\\overset", "\\stackrel", "\\underset"):
        return _stacked(token, respell(stream.argument(), depth), respell(stream.argument(), depth))
    if text in ("\\iint", "\\iiint"):
        return [token.saying("\\int")] * text.count("i")
    if text in ("\\begin", "\\end"):
        return _environment(token, stream)
    if text.endswith("intertext"):
        return [*map(token.saying, ("\\\\", ASIDE)), *_prose(token, stream.argument(), depth), token.saying("\\\\")]
    if text in ("\\tag", "\\eqref", "\\ref"):
        stream.accept("*")
        remark = stream.name()
        return [token.saying("\\text{by (ref)}")] if text != "\\tag" or " " in remark else []
    if text == "\\\\" and stream.pending[-1:] and stream.pending[-1].text == "[":
        stream.optional()
    return [token.saying(text)]


def _thousands(text: str, stream: Stream, before: list[Token]) -> int:
    """How many tokens part the digits of a number here, as in 15,000. In brackets a comma parts a list."""
    if text not in ",{" or not before or not before[-1].text.isdigit():
        return 0
    ahead = text + "".join(token.text for token in stream.pending[:-8:-1]).replace("\\!", "!")
    mark = re.match(r"(,!?|\{,\})\d{3}(?!\d)", ahead)
    earlier = "".join(token.text for token in before[-60:])
    is_listed = sum(map(earlier.count, "([")) > sum(map(earlier.count, ")]")) or earlier.rstrip(
        "0123456789"
    ).endswith(("_", "^"))
    return len(mark[1]) if mark and (mark[1] != "," or not is_listed) else 0


def _unwrap(token: Token, stream: Stream) -> None:
    command = token.text
    stream.accept("*")
    for _ in range(_PASSED_OVER.get(command, 0)):
        stream.argument()
    content = stream.argument()
    if command.endswith("brace") and (stream.accept("_") or stream.accept("^")):
        if stream.peek() in _FONTS:
            stream.argument()
        if any(known.SIGNS.get(part.text, part.text) in {*known.ALL_RELATIONS, "0"} for part in stream.argument()):
            content.append(token.saying(LABELLED))
    if command in _UNWRAPPED:
        stream.push(content)


def _letters(run: str, stream: Stream, in_subscript: bool) -> Iterator[str]:
    """A run of letters is a product of symbols, unless it is plainly a word."""
    following = stream.peek()
    if not run.isascii():
        letter = unicodedata.name(run, "").lower().split()
        greek = letter[:1] == ["greek"]
        yield "\\" + (letter[-1].title() if "capital" in letter else letter[-1]) if greek else run
    elif run in known.CONNECTIVES and len(run) > 2 and not in_subscript:
        yield f"\\text{{ {run} }}"
    elif following in _BRACKETS and (moment := re.fullmatch(r"([a-z]{0,2})(Var|Cov|SD)", run)):
        yield from (*moment[1], f"\\mathrm{{{moment[2]}}}")
    elif (
        run == "SE" and following in _BRACKETS and any(token.text in known.ACCENTS for token in stream.pending[-3:])
    ):
        yield "\\mathrm{SE}"  # of an estimate; any other is S times a mean
    elif run in known.GREEK and len(run) > 3:
        yield "\\" + run
    elif (
        run in known.ABBREVIATIONS
        or (run.lower() in known.FUNCTIONS and not run.isupper() and (len(run) > 2 or following in _BRACKETS))
        or re.fullmatch(r"[A-Z]?(?=[a-z]*[aeou])[a-z]{3,}" if len(run) > 3 else r"Bin|Exp|Gam", run)
        or (in_subscript and len(run) > 2 and not set(run) <= set("ijklmn"))
    ):
        yield f"\\mathrm{{{run}}}"
    else:
        yield from run


def _styled(token: Token, stream: Stream, depth: int, in_script: bool) -> Sequence[Token]:
    font = _FONTS[token.text]
    content = stream.argument()
    if token.text in _SWITCHES and stream.pending[-1:] and stream.pending[-1].text.isalpha():
        content.append(stream.pop())
    written = spell(content)
    name = re.sub(r"\\[,;! ]|[\s{}]", "", written)
    is_word = font == "\\mathrm" and name in known.CONNECTIVES
    if not in_script and (is_word or (font == "\\text" and _is_prose(written))):
        return _prose(token, content, depth)
    if font == BOLD and re.fullmatch(r"[-\d.]+", name) and name not in ("0", "1"):
        font = "\\mathrm"  # Only stress is meant.
    if re.fullmatch(r"[A-Za-z][A-Za-z.-]*|\d", name) and not (font == BOLD and (len(name) < 3 or name.isupper())):
        if font not in ("\\mathbb", "\\mathcal"):
            font = "\\mathrm"
        return [token.saying(name if name.isdigit() and font == "\\mathrm" else f"{font}{{{name}}}")]
    inner = respell(content, depth)
    if font != BOLD:
        return inner if len(inner) < 2 else [token.saying("{"), *inner, token.saying("}")]
    return list(_emboldened(inner))


def _emboldened(tokens: list[Token]) -> Iterator[Token]:
    """Scripts stay plain, and so do digits other than a lone 0 or 1."""
    texts, open_braces = ["", *(token.text for token in tokens), ""], 0
    for before, token, after in zip(texts, tokens, texts[2:], strict=False):
        text, is_script = token.text, open_braces > 0 or before in ("_", "^")
        open_braces += is_script * ((text == "{") - (text == "}"))
        is_constant = text in ("0", "1") and not re.search(r"[\d.]", before + after)
        is_letter = (len(text) == 1 and text.isalpha()) or text in known.LETTERS
        yield token.saying(f"{BOLD}{{{text}}}") if (is_letter or is_constant) and not is_script else token


def _is_prose(written: str) -> bool:
    bare = written.strip()
    return not re.fullmatch(r"[A-Za-z-]+|arg ?m..", bare) or bare.lower() in known.CONNECTIVES


def _prose(token: Token, content: list[Token], depth: int) -> list[Token]:
    """Words, and between dollar signs formulas again."""
    stream, result = Stream(content), []
    while stream:
        words = re.sub(r"\\(?:eq)?ref\{.*?\}", "ref", spell(stream.until("$")))
        if words := re.sub(r"\\[a-zA-Z]*|[{}]", " ", words).strip():
            result.append(token.saying(words if words in ",.;" else f"\\text{{ {words} }}"))
        result += respell(stream.until("$"), depth)
    return result


def _delimiter(token: Token, stream: Stream) -> list[Token]:
    """Sizing says nothing, except whether a bar opens or closes."""
    side = "l" if token.text.endswith(("left", "l")) else "r" if token.text.endswith(("right", "r")) else ""
    sign = known.SIGNS.get(stream.peek(), stream.peek())
    sided = {"|": f"\\{side}vert", "\\|": f"\\{side}Vert", "<": "\\langle", ">": "\\rangle", ".": ""}
    if not side or sign not in sided:
        return []
    stream.argument()
    return [token.saying(sided[sign])] if sided[sign] else []


def _stacked(token: Token, note: list[Token], base: list[Token]) -> list[Token]:
    remark = re.sub(r"\\math..|\\text|[^A-Za-z!?]", "", spell(note))
    if len(base) != 1 or base[0].text not in known.ALL_RELATIONS:
        if token.text == "\\underset":
            return [*base, token.saying("_"), token.saying("{"), *note, token.saying("}")]
        return [token.saying("\\tilde" if spell(note) == "\\sim" else "\\overset"), *base]
    if base[0].text == "=" and remark.lower() in ("def", "delta", "triangle", "set", "!", "?"):
        return [base[0].saying(":=")]
    if remark in ("d", "D", "L", "law", "as", "approx", "a"):
        return [base[0].saying("\\overset{d}{=}" if base[0].text != "\\to" and remark != "a" else base[0].text)]
    return base


def _environment(token: Token, stream: Stream) -> list[Token]:
    name = stream.name().rstrip("*")
    if token.text == "\\begin" and name in ("array", "alignedat"):
        stream.argument()
    return [] if name in _ALIGNMENTS else [token.saying(f"{token.text}{{{name.replace('array', 'matrix')}}}")]
