"""Results as people read them: in a terminal, in a notebook, and as HTML or Markdown."""

from lemmacheck.checking.files import write_report
from lemmacheck.report.figure import Figure, Series
from lemmacheck.report.html import to_html, to_html_fragment
from lemmacheck.report.markdown import to_markdown
from lemmacheck.report.text import to_plain_text, to_terminal
from lemmacheck.report.wording import summary

__all__ = [
    "Figure",
    "Series",
    "summary",
    "to_html",
    "to_html_fragment",
    "to_markdown",
    "to_plain_text",
    "to_terminal",
    "write_report",
]
