"""TeX tokens that remember where they were typed."""

import re
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

PARAGRAPH = "\n\n"
DIRECTIVE = "%lemmacheck:"
MAX_TOKENS = 5_000_000  # in a document with all that it includes
MAX_ARGUMENT = 50_000  # tokens
MAX_FRUITLESS = 3_000_000  # tokens passed over in looking for ends that never come

_TOKEN = r"\\[a-zA-Z@]+|\\.|[a-zA-Z]+|[ \t]*\n\s*\n\s*|\s+|#{1,16}\d|."
_WITH_COMMENTS = re.compile(r"%[^\n]*(?:\n[ \t]*(?!\s))?|" + _TOKEN, re.DOTALL)
_WITHOUT_COMMENTS = re.compile(DIRECTIVE + r"[^\0]*\0|" + _TOKEN, re.DOTALL)
_DIRECTIVE = re.compile(r"%+\s*lemmacheck\s*:([^\n\0]*)")
# Plain TeX whose parts mean nothing apart.
_LENGTH = re.compile(r"\\(?:[hvm]skip|mkern) *-?[\d.]+ *(?:true *)?[a-z]{2}")
_BOLD = re.compile(r"(?:\\[mh]box *|\\text *)?\{ *\\boldmath *\$([^$\n]*)\$ *\}")


class TooLarge(Exception):
    """A document passes a limit that no real course comes near."""


class Token(NamedTuple):
    """A command, a run of letters, a space, a paragraph break, a directive or one other character."""

    text: str
    file: str = ""
    line: int = 0

    def saying(self, text: str) -> "Token":
        return Token(text, self.file, self.line)


def tokenize(text: str, file: str = "", *, comments: bool = True) -> list[Token]:
    """Cut `text` into tokens. Without `comments`, only a directive, ended by NUL, is a comment."""
    tokens, line = [], 1
    text = _BOLD.sub(r"{\\boldsymbol{\1}}", _LENGTH.sub(r"\\,", text))
    pieces = (_WITH_COMMENTS if comments else _WITHOUT_COMMENTS).findall(text)
    limit_length(len(pieces), file)
    for piece in pieces:
        if piece.isspace():
            tokens.append(Token(PARAGRAPH if piece.count("\n") > 1 else " ", file, line))
        elif piece[0] != "%" or (piece == "%" and not comments):
            tokens.append(Token("\\ " if piece == "\\\n" else piece, file, line))
        elif directive := _DIRECTIVE.match(piece):
            tokens.append(Token(DIRECTIVE + directive[1].strip(), file, line))
        line += piece.count("\n")
    return tokens


def limit_length(tokens: int, file: str) -> None:
    if tokens > MAX_TOKENS:
        raise TooLarge(f"{file}: a document with its includes may have at most {MAX_TOKENS:,} tokens")


def spell(tokens: Iterable[Token]) -> str:
    """The TeX that `tokens` stand for."""
    pieces, after_command = [], False
    for text, _, _ in tokens:
        pieces.append(" " + text if after_command and text[0].isalpha() else text)
        after_command = text[0] == "\\" and text[-1].isalpha()
    return "".join(pieces)


class Stream:
    """Tokens waiting to be read, with TeX's rules for taking arguments."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.pending = list(reversed(tokens))

    def __len__(self) -> int:
        return len(self.pending)

    def pop(self) -> Token:
        return self.pending.pop()

    def push(self, tokens: Sequence[Token]) -> None:
        self.pending.extend(reversed(tokens))

    def peek(self) -> str:
        """The next token that is no space, which is left in place."""
        return next((token.text for token in reversed(self.pending) if token.text != " "), "")

    def accept(self, text: str) -> bool:
        if self.peek() != text:
            return False
        while self.pop().text == " ":
            pass
        return True

    def until(self, closer: str) -> list[Token]:
        """Take everything up to a `closer` that stands outside braces, and drop the closer."""
        taken, depth = [], 0
        while self.pending:
            token = self.pop()
            if token.text == closer and depth <= 0:
                break
            depth += (token.text == "{") - (token.text == "}")
            taken.append(token)
        return taken

    def argument(self) -> list[Token]:
        """A braced group without its braces, or else one token."""
        if self.accept("{"):
            return self.until("}")
        self.accept_spaces()
        if self.peek() in ("", "}", "$"):
            return []
        token = self.pop()
        if token.text.isalpha() and len(token.text) > 1:
            self.push([token.saying(token.text[1:])])
            return [token.saying(token.text[0])]
        return [token]

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None

    def name(self) -> str:
        return spell(self.argument()).strip()

    def accept_spaces(self) -> None:
        while self.pending and self.pending[-1].text == " ":
            self.pop()


class WaryStream(Stream):
    """A whole document, where what is never closed must cost only its opening sign, and not all that follows."""

    fruitless = 0

    def until(self, closer: str) -> list[Token]:
        return self.enclosed((closer,)) or []

    def enclosed(
        self, closer: tuple[str, ...], stops: Container[str] = (), most: int = MAX_ARGUMENT
    ) -> list[Token] | None:
        """Take everything before the tokens `closer`, and drop those. If a stop comes first, take nothing."""
        pending, depth = self.pending, 0
        position = top = len(pending) - 1
        # Only the end of a display closes within braces. A lone dollar there opens a formula inside \text.
        is_firm = len(closer) > 1 or closer[0] in ("\\]", "\\)")
        for position in range(top, max(top - most, -1), -1):
            text = pending[position].text
            if text == closer[0] and (is_firm or depth <= 0):
                start = max(0, position - len(closer) + 1)
                if tuple(token.text for token in reversed(pending[start : position + 1])) == closer:
                    taken = pending[:position:-1]
                    del pending[start:]
                    return taken
            if text in stops:
                break
            depth += (text == "{") - (text == "}")
        self.fruitless += top - position
        if self.fruitless > MAX_FRUITLESS:
            raise TooLarge(f"{pending[-1].file}:{pending[-1].line}: too many braces and formulas are never closed")
        return None
