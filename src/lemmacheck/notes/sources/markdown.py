"""Markdown, Quarto, R Markdown, notebooks and plain text, rewritten line for line as TeX."""

import json
import re
from functools import cache

from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin

from lemmacheck.notes.sources.tokens import DIRECTIVE, Token, tokenize

_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_NUMBERED_HEADING = re.compile(r"(\d+(?:\.\d+)+)\.? +[A-Z][^$=.]{2,80}")
_REWRITES = [
    (r"\$`([^`\n]+)`\$", r"$\1$"),
    (r"(?<![\\`])(`+)[^`\n]+\1", " "),  # code
    (r"\[([^\[\]\n]*)\]\((?:[/#.]|https?:|[\w-]+\.\w+)[^()\s]*\)", r"\1"),  # links
    (r"(?m)^[ \t]*(?:>[ \t]?)+(?=[^&\n]*$)(?<![^>\s])", ""),  # quotations
    (r"(?m)^ {0,4}(?:\*|\d+\.|-(?= +(?:[A-Za-z]{2}|\$|\*))) +(?=[A-Za-z]{2}|[$*\[]|[aA] )", r"\\item "),
    (r"\\([_*])", r"\1"),
    (r"(?<!\S)\\\\([(\[])(?=[^\d])|\\\\([)\]])", r"\\\1\2"),  # \\( and \\[, escaped for Markdown
    (r"(?<![^\s(])\$(?=\d[\d,.]*[kKM]?(?:[ ,.;)][^$\n\\=^_]*(?:$|\s\$\d)|$))", "USD "),  # prices
    (r"\{%\s*(?:end)?math\s*%\}", "$$"),
    (r"\{%\s*e?m\s*%\}", "$"),
    (r"\{\{< *include +[\"']?([^\s\"'<>{}]+)[\"']? *>\}\}", r"\\input{\1}"),  # Quarto
    (r"&lt;", "<"),
    (r"&gt;", ">"),
    (r"&amp;", "&"),
    (r"(?m)^:::+ *\{?[#.]?(def|thm|lem|exr|exm|proof)\b.*", r"\\begin{\1}"),
    (r"(?m)^:::+ *$", r"\\end{div}"),
]


def markdown_tokens(text: str, file: str) -> list[Token]:
    lines = text.split("\n")
    for block in _parser().parse(text):
        first, end = block.map or (0, 0)
        if block.type == "heading_open":
            lines[first] = _heading(int(block.tag[1]))
        elif block.type == "fence" and block.info.strip("{} ") == "math":
            lines[first:end] = ["" if re.match(r"\s*:\w+:", line) else line for line in lines[first:end]]
            lines[first] = lines[end - 1] = "$$"
        elif block.type == "fence" and block.info.startswith(("{prf:", "{note", "{admonition", "{=")):
            lines[first] = lines[end - 1] = ""
        elif block.type in ("fence", "front_matter"):
            lines[first:end] = [""] * (end - first)
    for number, line in enumerate(lines):
        if heading := _NUMBERED_HEADING.fullmatch(line.strip()):
            lines[number] = _heading(heading[1].count("."))
    text = _COMMENT.sub(_comment, "\n".join(lines))
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return tokenize(text, file, comments=False)


def notebook_tokens(text: str, file: str) -> list[Token]:
    """The Markdown cells of a notebook, placed at the lines of the JSON file where they stand."""
    strings = (
        (json.loads(literal), number)
        for number, line in enumerate(text.split("\n"), 1)
        for literal in re.findall(r'"[^"\\]*(?:\\.[^"\\]*)*"', line)
    )
    lines: list[str] = []
    places: list[int] = []
    for cell in json.loads(text)["cells"]:
        if cell["cell_type"] == "markdown":
            for piece in [cell["source"]] if isinstance(cell["source"], str) else cell["source"]:
                place = next(number for string, number in strings if string == piece)
                lines += piece.replace("\0", " ").splitlines()
                places += [place] * (len(lines) - len(places))
            lines.append("")
            places += places[-1:] or [1]
    return [token._replace(line=places[token.line - 1]) for token in markdown_tokens("\n".join(lines), file)]


@cache
def _parser() -> MarkdownIt:
    # Formulas are often indented, and often hold a line that is just "=": neither is code or a heading.
    return MarkdownIt().use(front_matter_plugin).disable(["code", "lheading", "inline", "html_block"])


def _heading(level: int) -> str:
    return "\\" + "sub" * min(level - 1, 2) + "section{}"


def _comment(match: re.Match[str]) -> str:
    """Keep the lines of a comment, and its text too if it is addressed to us."""
    label, _, statements = match[1].partition(":")
    if label.strip() != "lemmacheck":
        return " " + "\n" * match[0].count("\n")
    return DIRECTIVE + statements.replace("\n", ";") + "\0" + "\n" * match[0].count("\n")
