"""What the words around a formula say: what its symbols are, and whether it is asserted or assumed."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from lemmacheck.notes.context.facts import Fact, rank, trait
from lemmacheck.notes.context.outline import Statement
from lemmacheck.notes.formulas.tree import DOTS, NOTHING, ZERO, Node, call, make, relation, sym

Role = Literal["asserted", "assumed", "defined", "doubted"]

_TRAITS = {
    "psd": r"positive[ -]semi[ -]?definite|\bpsd\b|non-?negative[ -]definite",
    "pd": r"positive[ -]definite|\bs?pd\b|(?:covariance|precision|correlation) (?:matri|structure)",
    "projector": r"orthogonal project|projection matri|\bprojector|hat matri",
    "orthogonal": r"orthogonal matri|orthonormal matri|unitary|\borthogonal$|rotation matri|permutation matri",
    "orthonormal": r"orthonormal columns",
    "diagonal": r"\bdiagonal\b(?! (?:el|entr))",
    "symmetric": r"(?<![-\w])symmetric|hermitian",
    "square": r"\bsquare matri|invertible|non-?singular|\bsquare$",
    "unit": r"unit[ -](?:vector|norm|length)",
    "simplex": r"probability vector",
    "random": r"\brandom (?:var|vec|matri)|\br\.v|\bi\.?i\.?d|estimator",
    "iid": r"\bi\.?i\.?d|identically distributed",
    "independent": r"(?<!linearly )\bindependent\b(?! of)",
    "constant": r"\bconstants?\b|deterministic|\bfixed\b|non-?random",
    "integer": r"\bintegers?\b|natural number|number of|sample size",
    "positive": r"(?<!non-)\bpositive\b(?![ -](?:semi|def))",
    "nonnegative": r"\bnon-?negative\b(?![ -]def)",
    "centred": r"(?:zero|\b0)[ -]mean|mean[ -](?:zero|0\b)|\bcent(?:e?red)\b",
    # The symbol obeys a condition that the reader does not take in, so a failure says nothing against the notes.
    "special": r"eigen|singular v|solution|solves|minimi[sz]er|maximi[sz]er|optim|triangular|skew|stochastic"
    r"|idempotent|binary|indicator|residual|complex|sub-?gaussian"
    r"|bounded|orthogonal to|satisf|\broots?\b|nilpotent",
}
_RANKS = {0: r"\bscalars?\b|\bnumbers?\b|\breals\b", 1: r"\bvectors?\b(?! space)", 2: r"\bmatri(?:x|ces)\b"}
_TOPICS = {
    "symmetry": r"symmetr|covariance|definite|\bpsd\b|\bspd\b|hessian|\bgram\b|kernel|hermit|adjoint|laplacian",
    "matrices": r"\bmatri(?:x|ces)\b",
    "projections": r"projecti|projector|idempoten|hat matri",
    "commuting": r"\bcommut",
    "other algebra": r"\bmodulo\b|finite field|boolean",
    "complex": r"complex (?:number|conj)|imaginary",
}
INDEPENDENCE = re.compile(r"(?<!linearly )independen|uncorrelated|\bi\.?i\.?d", re.IGNORECASE)
_LIST = r"§\d+(?:(?:,? and |, ?)§\d+)*"
_STOP = r"of|for|from|in|on|to|and|or|that|which|such|then|if|so|where|when|by|as|at|is|are|be|we|let|with|the|has"
_PHRASE = rf"(?:(?!(?:{_STOP})\b)[\w.-]+,? ?|§\d+ ?)"
_DESCRIBED_AFTER = re.compile(
    rf"({_LIST}),? (?:(?:which|that|to|must) )?(?:be|is|are|denotes?|has|have|as) (?:also |both |the |any? )*"
    rf"({_PHRASE}{{1,8}}(?:(?:and|with) (?!§){_PHRASE}{{1,3}}){{0,2}}(?:of\b|to\b)?)"
)
_WORD = rf"\b(?!(?:{_STOP})\b)[a-z][\w.-]*"
_DESCRIBED_BEFORE = re.compile(rf"((?:{_WORD},? |§\d+ ){{0,4}}{_WORD}) (?=({_LIST}))")
_MOMENTS = re.compile(r"\b(mean|expectation|expected value|variance|covariance)(?: matrix| vector)? §(\d+)")
_BY = re.compile(r"(§\d+|\b[a-z\d])[ -]*(?:by|x|×)[ -]+(§\d+|[a-z\d]\b)")

_CONCLUDES = (
    r"\bthen\b|\bthus\b|\bhence\b|\btherefore\b|\bso\b|implies|follows|we (?:\w+ )?(?:have|get|obtain|see|find)"
    r"|conclude|deduce|arrive|\bto (?:get|obtain)\b|gives|yields|becomes|show|note that|recall|since|because|holds"
    r"|can be expressed"
)
_CUES = re.compile(
    r"(?P<defined>\blet(?:ting)?\b(?! us|'s)|\bwhere\b|\bdefin|\bdenot|\bwrit(?:e|ing)\b|\bput\b"
    r"|\bcall|\btak(?:e|ing)\b"
    r"|\bcho(?:ose|osing)|\bsubstitut|\bset\b|\bconsider|\bintroduc|\bmodel\b)"
    r"|(?P<assumed>\bif\b|\biff\b|\bassum|\bsuppos|such that|s\.t\.|subject to"
    r"|\bwhen(?:ever)?\b|provided|satisf|\bsolv"
    r"|\bsetting\b|requir|condition\b|constraint|\bwant\b|\bneed\b|\bunless|\buntil|\bcase\b|to zero"
    r"|\b(?:for|with|given)(?: all| any| some| each| every)?(?=[ ,§]*$))"
    rf"|(?P<asserted>{_CONCLUDES})"
)
_CONDITIONS = r"if|(?<!§ )iff|when|whenever|unless|until|subject to|s\.t\.|solv\w+"
_CHOICES = (
    r"let|letting|set|setting|assum\w+|suppos\w+|defin\w+|put|tak(?:e|ing)|cho(?:ose|osing)|pick\w*"
    r"|consider|instead|now"
)
_NOT = r"\bnot\b|n't\b|cannot|\bfails?\b|\bnever\b|\bno longer\b"
_NEGATION = rf"{_NOT}|\bwould\b|\bmight\b"
# Words near which any step of a calculation may be false on purpose, or leave something out.
_WARNING = re.compile(
    r"\bfalse\b|\bwrong|incorrect|mistake|\btempt|\berror in th|naive|fallac|paradox|\brefute"
    r"|\bup to\b|\bmod\b|\bignor|\bdrop(?!down|out)|\bneglect|\babsorb|\bomit|\babuse"
    rf"|(?:{_NOT}) (?:\w+ )?(?:true|hold|valid|correct|the case)"
)
# Words that deny or question a single relation.
_DENIAL = re.compile(
    r"whether|(?<!\?)\?(?!\?)|contradict|disprove|rescal|redefin"
    rf"|(?:{_NOT})[^§@:]{{0,60}}@|@ (?:, which )?(?:\w+ ){{0,3}}\w*(?:{_NOT})"
)
# Words that may do so, or make a line true only roughly, but mostly do neither.
_HEDGE = re.compile(rf"approximat|(?:{_NEGATION})[^§@]{{0,60}}@|@ (?:, which )?(?:\w+ ){{0,3}}(?:would|might)")
_ABSURDITY = re.compile(
    r"^(?:so|thus|hence|therefore|which|but|this)\b.*(?:\bnot?\b|n't)|contradict|impossib|absurd|inconsisten"
)
# Words after which a line may hold only sometimes.
_DOUBT = re.compile(
    rf"{_NEGATION}|with (?:high )?probability|w\.p\.|\bw\.h\.p|for some|there (?:is|exist)"
    r"|sufficiently|large enough|only if|\biff\b"
)
_PLAIN_WORDS = """let be is are for any all every each an the two three and then we have has it holds that following
    always if suppose given with of by real valued square matrix matrices vector vectors scalar scalars number
    numbers reals integer integers symmetric positive definite semidefinite semi psd orthogonal diagonal invertible
    nonsingular unit nonnegative non negative random variable variables constant constants arbitrary general same
    independent size dimension theorem lemma proposition corollary fact claim note recall identity inequality
    moreover also furthermore finite variance variances mean in one"""


def role(statement: Statement) -> Role:
    """What the nearest cue makes of a statement."""
    cues = _cues(statement)
    if re.search(r"\b(?:if|when|for|given|with)\b[^,]*§(?:, §)*[^,]*, (?:the [^,§]*)?$", statement.before + " "):
        cues.append("asserted")  # If ..., a comma does for "then".
    if statement.kind == "definition" or cues[-1:] == ["defined"]:
        return "defined"
    if cues[-1:] == ["assumed"]:
        return "assumed"
    is_doubted = is_denied(statement) or is_hedged(statement) or _DOUBT.search(_around(statement))
    return "doubted" if is_doubted else "asserted"


def _cues(statement: Statement) -> list[str | None]:
    return [cue.lastgroup for cue in _CUES.finditer(statement.before)]


def is_denied(statement: Statement) -> bool:
    """Whether the prose may mean that a statement is false. It is then checked, but never accused."""
    patterns = [_WARNING, _DENIAL] if len(statement.sides) < 4 else [_WARNING]
    return any(pattern.search(_around(statement)) for pattern in patterns)


def is_hedged(statement: Statement) -> bool:
    """Whether it is only posed as an exercise, or the words about it weaken it. A chain belongs to an answer."""
    is_posed = statement.kind == "exercise" and len(statement.sides) < 3
    return is_posed or bool(_HEDGE.search(_around(statement)))


def ends_in_denial(statement: Statement, following: str) -> bool:
    """Whether the next words draw a negative conclusion, as they do from a check that has come out false."""
    words = re.sub(r"§\d*", "", f"{statement.after} {following}").lower().strip(" ,.;")
    return bool(_ABSURDITY.search(words[:40]))


def is_scaled(statement: Statement) -> bool:
    """Whether a word after it belongs to its last number."""
    return bool(re.match(r"(?:hundred|thousand|[a-z]+illion|per ?cent|dozen|[kmgt]i?b\b|%)", statement.after))


def is_posited(statement: Statement) -> bool:
    """Whether a statement directly follows a word that makes it a condition, or a name a choice."""
    is_named = statement.sides[0].is_atom or statement.sides[0].op == "apply"
    cues = "|".join([_CONDITIONS, *[_CHOICES] * is_named, *["for|with"] * (is_named and not statement.display)])
    found = re.search(rf"\b(?:{cues})\b(?: [\w-]+){{0,2}}[ :]*(?:§,? and)?$", statement.before)
    return found is not None and not is_concluded(statement)


def is_contrasted(statement: Statement) -> bool:
    cue = r"\b(?:another|(?:the|some) other\b(?! hand)|otherwise|instead|whereas)\b|^or\b"
    return bool(re.search(cue, statement.before))


def _around(statement: Statement) -> str:
    """The words about a statement, which is an @. Those that lead up to a later formula are not about it."""
    after = statement.after[:100].partition("§")[0]
    return re.sub(r"not (?:hard|difficult|surpris|only)", "", f"{statement.before[-160:]} @ {after}")


def is_introduction(statement: Statement) -> bool:
    """Whether a symbol starts a new life here, as in "let A be" or "for any x"."""
    signs = [sign.text for sign in statement.chain.signs]
    cue = r"(?:\blet|\bfor (?:any|all|every)|\bgiven an?y?)(?: [a-z-]+){0,3}[ §,]*(?:and)?$|^\W*suppose$"
    return signs in ([], ["\\in"]) and not statement.display and bool(re.search(cue, statement.before))


def is_concluded(statement: Statement) -> bool:
    """Whether the prose says in so many words that a statement follows."""
    return _cues(statement)[-1:] == ["asserted"]


def is_reason(statement: Statement) -> bool:
    """Whether a statement is cited in support of an earlier one."""
    cue = r"since|because|us(?:ing|e[sd]?)|fact|from|as|by|recall\w*"
    return bool(re.search(rf"\b(?:{cue})\b[^§]{{0,40}}(?:§ and)?$", statement.before))


def is_being_proved(source: Statement, at: Statement) -> bool:
    return source.kind == "theorem" and at.kind == "proof" and role(source) in ("asserted", "doubted")


def is_choice(statement: Statement) -> bool:
    """Whether a value is picked here, which says nothing of the lines above."""
    return bool(re.search(r"\b(?:tak|choos)(?:e|ing)\W*$", statement.before))


def is_plain(sentence: str) -> bool:
    """Whether the reader knows every word, so that no condition can hide in the sentence."""
    return set(re.findall(r"[a-z]{2,}", sentence.lower())) <= set(_PLAIN_WORDS.split())


def topics(sentence: str) -> set[str]:
    return {topic for topic, pattern in _TOPICS.items() if re.search(pattern, sentence, re.IGNORECASE)}


def described(sentence: str, statements: Sequence[Statement]) -> Iterator[tuple[Statement, Fact]]:
    """The facts in phrases such as "let A be symmetric" and "a unit vector x"."""
    if "§" not in sentence:
        return
    sentence = sentence.lower()
    phrases = [
        (match[1], match[2])
        for match in _DESCRIBED_AFTER.finditer(sentence)
        if not sentence[: match.start()].endswith(
            (" of ", " in ", " on ", " to ", " from ", " by ")
        )  # "the rank of A is"
    ]
    phrases += [(match[2], match[1]) for match in _DESCRIBED_BEFORE.finditer(sentence)]
    for marks, phrase in phrases:
        if re.search(r"\bnot\b", phrase):
            continue
        mentioned = [statements[int(number)] for number in re.findall(r"\d+", marks)]
        for statement, subject in _subjects(mentioned):
            yield from ((statement, fact) for fact in _facts(subject, phrase.strip(" ,."), statements))
            if re.search(_TRAITS["random"], phrase):
                yield from ((statement, fact) for fact in _moments(subject, sentence, statements))


def _subjects(mentioned: list[Statement]) -> Iterator[tuple[Statement, Node]]:
    is_family = any(statement.sides[0] == DOTS for statement in mentioned)
    for statement in mentioned:
        if (subject := statement.sides[0]).is_atom and (statement is mentioned[0] or not statement.display):
            yield statement, make("sub", subject.args[0], sym("i")) if is_family and subject.args else subject


def _facts(subject: Node, phrase: str, statements: Sequence[Statement]) -> Iterator[Fact]:
    words = [word for word, pattern in _TRAITS.items() if re.search(pattern, phrase)]
    yield from (trait(subject, word) for word in words if word not in ("positive", "nonnegative"))
    for word, sign in (("positive", ">"), ("nonnegative", "\\ge")):
        if word in words:
            yield Fact("bound", subject, relation(sign, subject, ZERO))
    ranks = [axes for axes, pattern in _RANKS.items() if re.search(pattern, phrase)]
    if ranks or {"psd", "pd", "orthogonal", "diagonal"} & set(words):
        yield rank(subject, ranks[-1] if ranks else 2, firm=True)
    if ranks == [2]:
        sizes = [statements[int(number)].sides[0] for number in re.findall(r"§(\d+)", phrase)]
        if by := _BY.search(phrase):
            sides = [statements[int(end[1:])].sides[0] if end[0] == "§" else _size(end) for end in by.groups()]
            sizes = [make("dot", *sides)]
        yield from (Fact("shape", subject, make("tuple", *size.args)) for size in sizes[:1] if size.op == "dot")


def _size(word: str) -> Node:
    return Node("num" if word.isdigit() else "sym", (), word)


def _moments(subject: Node, sentence: str, statements: Sequence[Statement]) -> Iterator[Fact]:
    """From "... with mean m and variance v"."""
    for word, number in _MOMENTS.findall(sentence):
        statement = statements[int(number)]
        value = statement.sides[0] if len(statement.sides) == 1 else NOTHING
        if value == ZERO and "variance" not in word:
            yield trait(subject, "centred")
        elif value.is_atom or (value.op == "pow" and value.args[0].is_atom):
            yield Fact("definition", value, call("var" if "variance" in word else "expect", subject), firm=True)
