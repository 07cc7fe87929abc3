import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmacheck import check, notes
from lemmacheck.notes.sources import tokens
from lemmacheck.notes.sources.tokens import spell, tokenize
from lemmacheck.report import to_markdown


def found(path, **options):
    """Each link as its line and its LaTeX, without spaces."""
    return [(claim.line, claim.original.replace(" ", "")) for claim in notes.read([path], **options).claims]


@pytest.mark.parametrize(
    ("definition", "use", "meaning"),
    [
        (r"\newcommand{\sq}[1]{#1^2}", r"\sq{x}", "x^2"),
        (r"\newcommand\pw[2][3]{#2^#1}", r"\pw x + \pw[4]{y}", "x^3+y^4"),
        (r"\def\half#1{\frac{#1}{2}}", r"\half xy", r"\frac{x}{2}y"),
        (r"\def\pair(#1,#2){#1+#2}", r"\pair(x,y)", "x+y"),
        (r"\let\old\hat \renewcommand{\hat}[1]{\old{#1}_0}", r"\hat x", r"\hat{x}_0"),
        (r"\DeclareMathOperator*{\rk}{rank}", r"\rk(A)", r"\mathrm{rank}(A)"),
        (r"\DeclarePairedDelimiter\size{\lvert}{\rvert}", r"\size*{x}", r"\lvertx\rvert"),
        (r"\newcommand{\bt}{\mbox{\boldmath $\theta$}}", r"\bt \hskip 1.5cm", r"{\boldsymbol{\theta}}"),
        (r"\providecommand{\R}{r} \providecommand{\R}{s}", r"\R", "r"),
        (r"\iffalse \def\R{wrong} \fi", r"\R", r"\mathbb{R}"),
    ],
)
def test_macros(write, definition, use, meaning):
    assert found(write(f"{definition}\n$z = {use}$")) == [(2, f"z={meaning}")]


def test_a_link_stands_at_the_line_of_its_sign_even_inside_a_macro(write):
    text = "\\newcommand{\\al}[1]{\\begin{align}#1\\end{align}}\n"
    text += "\\al{a\n &= b \\\\ % = x\n & \\quad + c\n \\\\ &\\le d}"
    assert found(write(text)) == [(3, "a=b+c"), (5, r"b+c\led")]


def test_code_and_comments_are_not_read(write):
    latex = "% $a=1$\n\\begin{verbatim}\n$b=2$\n\\end{verbatim}\n\\verb|$c=3$| 5\\% $d=4$"
    assert found(write(latex)) == [(5, "d=4")]
    markdown = "---\ntitle: $a=1$\n---\n```{r}\nx$b == y$c\n```\n`$c=3$` <!-- $e=5$ --> 5% of $10 or $20\n\n$d=4$"
    assert found(write(markdown, "notes.Rmd")) == [(9, "d=4")]


def test_markdown_displays(write):
    text = "# Title\n\n$$\na\n=\nb\n$$\n\n> $$ c\\_1 = d $$\n\n```{math}\n:label: one\ne = f\n```\n"
    assert found(write(text, "notes.qmd")) == [(5, "a=b"), (9, "c_1=d"), (13, "e=f")]


def test_a_notebook_is_read_at_the_lines_of_its_file(write):
    cells = [
        {"cell_type": "code", "source": ["'$a=1$'"]},
        {"cell_type": "markdown", "source": ["Some words.\n", "$$b = \\alpha$$"]},
    ]
    path = write(json.dumps({"cells": cells}, indent=1), "lab.ipynb")
    [(line, latex)] = found(path)
    assert latex == r"b=\alpha"
    assert "$$b" in path.read_text().split("\n")[line - 1]


def test_a_chapter_is_read_once_and_alone_with_the_macros_of_its_book(write, tmp_path):
    write("\\documentclass{book}\\input{defs}\\begin{document}\\include{parts/one}\\end{document}", "book.tex")
    write(r"\def\two{2}", "defs.tex")
    chapter = write(r"$x = \two$", "parts/one.tex")
    assert found(tmp_path) == found(chapter, root=tmp_path) == [(1, "x=2")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("_macros.qmd", r"$$\newcommand{\half}[1]{\frac{#1}{2}}$$"),
        ("weeks/preamble.tex", r"\def\half#1{\frac{#1}{2}}"),
        ("_includes/head.html", r"<div>\( \newcommand\half[1]{\frac{#1}{2}} \)</div>"),
        ("_config.yml", 'tex:\n  macros:\n    "half": ["\\\\frac{#1}{2}", 1]\ntitle: Notes'),
        ("myst.yml", "project:\n  math:\n    '\\half': '\\frac{#1}{2}'"),
    ],
)
def test_a_macro_that_a_page_lacks_is_borrowed_from_its_course(write, tmp_path, name, text):
    write(text, name)
    assert found(write(r"$y = \half{x}$", "weeks/one.md"), root=tmp_path) == [(1, r"y=\frac{x}{2}")]


def test_what_is_not_borrowed(write, tmp_path):
    write(r"\def\a{1} \def\b{1} \renewcommand{\pi}{3} \def\own{1}", "course/one.sty")
    write(r"\def\a{2} \def\b{ 1 }", "course/two.sty")
    write(r"\def\c{1}", "outside.sty")
    (tmp_path / "course/link.sty").symlink_to("../outside.sty")
    formula = r"\providecommand\own{2} $y = \a + \b + \c + \pi + \own$"
    assert found(write(formula, "course/page.md")) == [(1, r"y=\a+1+\c+\pi+2")]
    assert found(write(r"\documentclass{article}" + formula, "course/whole.tex")) == [(1, r"y=\a+\b+\c+\pi+2")]


def test_a_quarto_include(write):
    write("$a = 1$", "parts/_one.qmd")
    assert found(write("{{< include parts/_one.qmd >}}\n\n$b = 2$", "index.qmd")) == [(1, "a=1"), (3, "b=2")]


def test_nothing_outside_the_course_is_read(write, tmp_path):
    secret = write("$secret = 1$", "outside.tex")
    path = write(
        f"\\input{{../outside}} \\input{{{secret}}} \\input{{link}} \\input{{absent}} $x = 1$", "course/a.tex"
    )
    (tmp_path / "course/link.tex").symlink_to(secret)
    course = notes.read([path.parent])
    assert [claim.original for claim in course.claims] == ["x = 1"]
    assert sum("--root" in warning for warning in course.warnings) >= 3
    assert any("a.tex:1: cannot find absent" in warning for warning in course.warnings)
    assert len(notes.read([path], root=tmp_path).claims) == 4


@pytest.mark.parametrize(
    "trouble",
    [
        r"\def\a{\a}\a",
        r"\def\a{\a\a}\a",
        r"\def\a#1{\a{#1#1}}\a x",
        r"\input{notes}",
        r"\[ y = {",
        r"\label{never closed",
        r"\url{http://example.org/a%20b}",
        r"\section[",
        r"\iffalse \ifx\a\b \else \fi $y = \fi",
        "$y = " + "(" * 500 + "$",
    ],
)
def test_trouble_costs_only_itself(write, trouble):
    assert found(write(f"{trouble}\n\n\\section{{Next}} $x = 1$"))[-1] == (3, "x=1")


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [("notes.pdf", "%PDF", "LaTeX or Markdown"), ("lab.ipynb", "[]", "notebook"), ("notes.tex", "a\0b", "UTF-8")],
)
def test_a_file_that_cannot_be_read_says_what_to_give(write, name, text, advice):
    with pytest.raises(notes.UnreadableNotes, match=advice):
        notes.read([write(text, name)])


def test_a_folder_of_pdfs_says_what_to_give(write):
    with pytest.raises(notes.UnreadableNotes, match="LaTeX or Markdown"):
        notes.read([write("%PDF", "week1.pdf").parent])


@pytest.mark.parametrize("opener", ["$ {", r"\begin{", r"\[ a", r"\cite["])
def test_endless_openers_are_refused(write, monkeypatch, opener):
    monkeypatch.setattr(tokens, "MAX_FRUITLESS", 10_000)
    with pytest.raises(notes.UnreadableNotes, match="never closed"):
        notes.read([write(opener * 1000)])


def test_includes_count_towards_the_length_of_a_document(write, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_TOKENS", 1000)
    write("word " * 100, "part.tex")
    with pytest.raises(notes.UnreadableNotes, match="at most 1,000 tokens"):
        notes.read([write(r"\input{part}" * 10)])


def test_a_folder_is_read_past_what_is_no_notes(write, tmp_path):
    write("$x = 1$", "a.md")
    write(to_markdown([check("1 == 1")]), "report.md")
    for name in ("env/pyvenv.cfg", "env/readme.md", "_book/a.md", "._a.md"):
        write("$y = 2$", name)
    (tmp_path / "loop.md").symlink_to("loop.md")
    assert found(tmp_path) == [(1, "x=1")]


def test_weeks_are_read_in_the_order_of_their_numbers(write, tmp_path):
    for week in (10, 2):
        write(f"$x = {week}$", f"week{week}.md")
    assert found(tmp_path) == [(1, "x=2"), (1, "x=10")]


def test_a_file_that_is_given_twice_is_read_once(write):
    chapter = write("$x = 1$", "one.tex")
    assert len(notes.read([write(r"\input{one}"), chapter, chapter]).claims) == 1


def test_given_declarations_are_not_applied_to_the_lines_of_an_include(write):
    write("\n$$b = 2$$", "part.tex")
    path = write("\\input{part}\n$$a = 1$$")
    included, own = notes.read([path], declarations=write("[line 2]\nskip", "given")).questions
    assert (included is None, own is None) == (False, True)


def test_declarations_beside_the_notes(write):
    path = write("$a = 1$\n\n$$b = 2$$\n$$c = 3$$", "notes.md")
    write("a: real()\n[line 3]\nb: positive(); c: nonsense()\nskip\n", "notes.md.lemmacheck")
    course = notes.read([path])
    first, skipped, last = course.questions
    assert (first.scope.declarations, skipped) == (("a: real()",), None)
    assert last.scope.declarations == ("a: real()", "b: positive()")
    assert "notes.md.lemmacheck:3" in course.warnings[0]


@given(st.lists(st.sampled_from([r"\alpha", "x", "yz", "{", "}", "2", "^", r"\\", r"\,", "+"])))
@settings(max_examples=100, derandomize=True, database=None)
def test_spelling_keeps_commands_apart(pieces):
    tokens = [token for piece in pieces for token in tokenize(piece)]
    commands = [[t.text for t in found if t.text[0] == "\\"] for found in (tokens, tokenize(spell(tokens)))]
    assert commands[0] == commands[1]
