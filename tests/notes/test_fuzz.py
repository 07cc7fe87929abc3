"""Whatever a file holds, its notes are read or refused: through tokens, macros, formulas and their context."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmacheck import notes
from lemmacheck.notes.formulas import vocabulary
from lemmacheck.notes.sources import macros
from lemmacheck.notes.sources.tokens import tokenize

COURSE = [
    [token.text for token in tokenize(path.read_text("utf-8"))]
    for path in sorted((Path(__file__).parents[2] / "examples/course/chapters").iterdir())
]
STRUCTURE = r"""
    { } [ ] ( ) $ $$ \[ \] \( \) \\ & % # #1 #2 ##1 * = x \a \b \begin \end {align} {e} \section \item \verb \label
    \def \let \newcommand \providecommand \newenvironment \NewDocumentCommand {m} [2] \DeclareMathOperator
    \DeclarePairedDelimiter \input \import \usepackage {notes} \iffalse \fi \ensuremath \norm %lemmacheck: skip
    ``` ` <!-- --> lemmacheck: > - --- ::: {math} 1.1
""".split()  # noqa: SIM905
MATHEMATICS = r"""
    { } [ ] ( ) ^ _ ' , . ; : ! | \| + - / = < & \\ 0 1 2 0.5 x y i n A E P d e T \alpha \top \dots \infty \partial
    \frac \sqrt \sum \prod \int \lim \max \log \exp \det \binom \hat \bar \left \right \langle \rangle \{ \} \mid
    \mathbb \mathbf \mathrm \text \operatorname \underbrace \overset \nabla \in \sim \le \times \cdot \over \not
    \begin{pmatrix} \end{pmatrix} \begin{cases} \end{cases} \begin{array} \end{array}
""".split()  # noqa: SIM905
SPACES = [" ", "\n", "\n\n", "\r", "\t", "\xa0"]

fuzz = settings(max_examples=150, deadline=None, derandomize=True, database=None)
structure = st.sampled_from(STRUCTURE + SPACES)
mathematics = st.sampled_from(MATHEMATICS) | st.sampled_from(MATHEMATICS + sorted(vocabulary.SIGNS))
texts = st.lists(structure | structure | st.characters(codec="utf-8"), min_size=5).map("".join)


@pytest.fixture(scope="module")
def assert_is_read_or_refused(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")

    def attempt(text, suffix=".tex"):
        (path := folder / f"notes{suffix}").write_text(text, encoding="utf-8")
        try:
            claims = notes.read([path]).claims
        except notes.UnreadableNotes as error:
            refusal = str(error)
        else:
            refusal = None
            assert all(1 <= claim.line <= len(text.splitlines()) for claim in claims)
        assert refusal is None or (refusal.startswith(str(path)) and "Jupyter" not in refusal)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(macros, "MAX_TOKENS_A_CALL", 500)
        yield attempt


@fuzz
@given(texts, st.sampled_from([".tex", ".md"]))
def test_any_text(assert_is_read_or_refused, text, suffix):
    assert_is_read_or_refused(text, suffix)


@fuzz
@given(st.lists(st.lists(texts, max_size=2) | texts, max_size=2))
def test_any_cells(assert_is_read_or_refused, sources):
    cells = [{"cell_type": "markdown", "source": source} for source in sources]
    assert_is_read_or_refused(json.dumps({"cells": cells}, indent=1), ".ipynb")


@fuzz
@given(texts, texts, texts)
def test_any_macros(assert_is_read_or_refused, first, second, use):
    assert_is_read_or_refused(rf"\newcommand\a[2]{{{first}}} \def\b#1,{{{second}}} $\a {use} = \b {use},$")


@fuzz
@given(*[st.lists(mathematics, min_size=1, max_size=10).map(" ".join)] * 2)
def test_any_formula(assert_is_read_or_refused, left, right):
    assert_is_read_or_refused(rf"Let ${right}$ be symmetric. \[ {left} = {right} \]")


@fuzz
@given(st.sampled_from(COURSE), st.lists(st.tuples(st.integers(0), st.integers(0, 2), structure | mathematics)))
def test_real_notes_with_slips(assert_is_read_or_refused, tokens, slips):
    tokens = list(tokens)
    for place, length, piece in slips:
        start = place % len(tokens)
        tokens[start : start + length] = [piece]
    assert_is_read_or_refused("".join(tokens))
