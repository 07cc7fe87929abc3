"""From LaTeX to claim text, with no search."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmacheck.notes.context.links import links
from lemmacheck.notes.context.outline import outline
from lemmacheck.notes.lowering.choices import Misfit
from lemmacheck.notes.lowering.claims import lower
from lemmacheck.notes.sources.passages import passages
from lemmacheck.notes.sources.tokens import tokenize


def questions(text):
    return [link.question for link in links(outline(passages(tokenize(text))), print)]


def lines(text):
    question = questions(text)[-1]
    return lower(question.link, question.scope, {}).text.split("\n")


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"a(b + c)^2", "a * (b + c)**2"),
        (r"|a||b|", "abs(a) * abs(b)"),
        (r"||x||_1", "norm(x, 1)"),
        (r"\frac12 x^\top A x", "1 / 2 * x @ A @ x"),
        (r"\mathrm{tr}(A x y^T)", "trace(outer(A @ x, y))"),
        (r"|A^{-1}|", "det(inv(A))"),
        (r"\sin^2 t", "sin(t)**2"),
        (r"\log a \log b", "log(a) * log(b)"),
        (r"\sum_{i=1}^n a_i + b_i - c", "sum(a[i] + b[i] for i in range(n)) - c"),
        (r"x_1 + x_2 + \dots + x_n", "sum(x[idx] for idx in range(n))"),
        (r"E(X - m)^2", "expect((X - m)**2)"),
        (r"E[X]^2", "expect(X)**2"),
        (r"\underbrace{a - b}_{\text{gap}} + \hat\beta_0", "a - b + beta_hat_0"),
    ],
)
def test_notation(latex, text):
    assert lines(f"$ {latex} = 7 $")[-1] == f"{text} == 7"


@pytest.mark.parametrize(
    ("prose", "declaration"),
    [
        ("Let $A$ be symmetric.", "A: symmetric(n)"),
        (r"Take a positive definite matrix $A \in \mathbb{R}^{d \times d}$.", "A: pd(d)"),
        (r"Suppose that $A \succeq 0$.", "A: psd(n)"),
        (r"Here $B$ and $A$ are $k \times k$ orthogonal matrices.", "A: orthogonal(k)"),
        (r"Assume $A^T A = I$.", "A: orthogonal(n)"),
        (r"Let $x$ be a unit vector.", "x: unit(n)"),
        (r"The rank of $A$ is positive, and $A$ is not symmetric.", "A: matrix(n, n)"),
        (r"Let $A$ be diagonal. Now let $A$ be any matrix.", "A: matrix(n, n)"),
    ],
)
def test_what_the_prose_declares(prose, declaration):
    assert declaration in lines(prose + r" Then $x^T A x \le \|x\|^2$.")


VOCABULARY = r"""x y A B n i 0 1 2.5 + - = = \le \sim ( ) ( ) [ ] { } { } | \| ^ _ ' , ; & \\ ! / \frac \sqrt \sum
    \prod \int d \partial \nabla \log \max \lim \to \infty \dots \hat \mathbb{E} \Pr \mathrm{Var} \det \mathcal{N}
    ^T ^{-1} _i _{i=1}^n \in \cdot \cup \langle \rangle \left \right \text{if} \begin{pmatrix} \end{pmatrix} I e"""
PIECES = VOCABULARY.split()


@given(st.lists(st.sampled_from(PIECES), max_size=8), st.lists(st.sampled_from(PIECES), max_size=8))
@settings(max_examples=300, derandomize=True, database=None, deadline=None)
def test_any_formula_is_read_or_refused(left, right):
    for question in questions(f"Let ${' '.join(right)}$ be random. \\[ {' '.join(left)} = {' '.join(right)} \\]"):
        with suppress(Misfit):
            assert lower(question.link, question.scope, {}).proposition.goal.truth
