"""Whatever the text, the parser gives a proposition or says what is wrong with it."""

import re
import tomllib
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from lemmacheck.language import IllFormed, parse, to_latex
from lemmacheck.language.registry import FUNCTIONS

CORPUS = [
    re.findall(r"\w+|\*\*|[<>=!]=|<<|>>|\s+|.", entry["text"])
    for file in sorted((Path(__file__).parents[2] / "benchmarks" / "corpus").glob("*.toml"))
    for entry in tomllib.loads(file.read_text(encoding="utf-8")).get("claim", [])
]
SIGNS = [*"+-*/@%^<>=()[],:;.~#\n²ᵀ≤−", "**", "//", "<<", "==", ".T", "()", "[]"]
WORDS = [f" {word} " for word in ("and", "or", "not", "for", "in", "if", "else", "assume", "expected", "given")]
PRELUDE = "t: real(); k: integer(0, 3); x: vector(n); A: psd(n); z ~ normal(); f(u) = u; "
ATOMS = ["t", "k", "x", "A", "z", "n", "f", "0", "1", "-1", "0.5", "inf", "1e30", "(t < 1)", "real()", "range(n)"]
FORMS = [
    *(f"({{}} {sign} {{}})" for sign in ("+", "*", "/", "//", "%", "**", "@", "<", "<<", "==", "and", ",")),
    *("{}[{}]", "{}[{}:{}]", "{}[::{}]", "{}[{}, {}]", "[{}, {}]", "[[{}]]", "{}.T", "(-{})", "(not {})"),
    *("({} for i in {})", "[{} for i in {} if {}]", "({} if {} else {})", "expect({}, given={})"),
]

fuzz = settings(max_examples=400, deadline=None, derandomize=True, database=None)
pieces = st.sampled_from([*SIGNS, *WORDS, *ATOMS, *sorted(FUNCTIONS)])


def _combined(parts):
    forms = st.sampled_from(FORMS) | st.builds(
        lambda name, count: f"{name}({', '.join(['{}'] * count)})",
        st.sampled_from(sorted(FUNCTIONS)),
        st.integers(0, 3),
    )
    return forms.flatmap(lambda form: st.builds(form.format, *[parts] * form.count("{}")))


expressions = st.recursive(st.sampled_from(ATOMS), _combined, max_leaves=6)


def assert_is_read_or_refused(text):
    try:
        proposition = parse(text)
    except IllFormed as error:
        message = str(error)
    else:
        message = f"{proposition} {to_latex(proposition.goal)}"
    assert message.strip()


@fuzz
@given(st.text() | st.lists(pieces).map("".join))
def test_any_text(text):
    assert_is_read_or_refused(text)


@fuzz
@given(st.sampled_from(CORPUS), st.lists(st.tuples(st.integers(0), st.integers(0, 2), pieces), max_size=3))
def test_real_claims_with_slips(tokens, slips):
    tokens = list(tokens)
    for place, length, piece in slips:
        start = place % len(tokens)
        tokens[start : start + length] = [piece]
    assert_is_read_or_refused("".join(tokens))


@fuzz
@given(st.sampled_from(["{} == 0", "{}", "y: {}; y == y", "y = {}; y == y", "assume({}); t == t"]), expressions)
def test_any_operation_on_anything(line, expression):
    assert_is_read_or_refused(PRELUDE + line.format(expression))
