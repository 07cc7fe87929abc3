"""A claim: a proposition, with a name, a place and a purpose."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lemmacheck.language import IllFormed, Proposition, expected_verdict, parse

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy
    from numpy.typing import ArrayLike

    from lemmacheck.checking.result import Result


@dataclass(frozen=True, kw_only=True)
class Claim:
    text: str
    proposition: Proposition | None = field(default=None, repr=False)  # None if ill-formed, or not read
    error: IllFormed | None = field(default=None, repr=False, compare=False)
    name: str = "claim"
    file: str | None = None
    line: int | None = None  # of the relation itself
    expected: str | None = None  # the verdict that counts as passing; by default, that the claim holds
    about: str = ""  # the statement in words
    cite: str = ""
    corrects: str = ""  # the name of the erratum that this claim mends
    original: str = ""  # of a claim read from notes, its LaTeX

    @classmethod
    def from_text(cls, text: str, **details: Any) -> Claim:
        """The claim that claim text states. A mistake in it is kept, to become the verdict `ill-formed`."""
        claim = cls(text=text, **{"expected": expected_verdict(text), **details})
        try:
            return replace(claim, proposition=parse(text))
        except IllFormed as error:
            return replace(claim, error=error)

    @property
    def headline(self) -> str:
        """The first paragraph about it, on one line."""
        return " ".join(self.about.partition("\n\n")[0].split())

    def __str__(self) -> str:
        return self.text

    def check(
        self,
        *,
        cases: int | None = None,
        seconds: float | None = None,
        seed: int = 0,
        prove: bool = True,
        store: Path | None = None,
    ) -> Result:
        """Hunt for a counterexample and try for a proof. The keywords are those of `Settings`."""
        from lemmacheck.checking import Settings, check

        return check(self, Settings(cases=cases, seconds=seconds, seed=seed, prove=prove, store=store))

    def examples(self, *, max_size: int = 6, max_condition: float | None = None) -> SearchStrategy[dict[str, Any]]:
        """A Hypothesis strategy of NumPy values, by name, that meet the hypotheses.

        `max_condition` bounds the condition number of each matrix, which then has full rank if its domain allows.
        """
        from lemmacheck.checking.testing import examples

        return examples(self, max_size, max_condition)

    def assert_holds(self, *, tolerance: float = 1e-9, **arrays: ArrayLike) -> None:
        """Test the claim on floating-point results. A name may be a variable, or a definition to override."""
        from lemmacheck.checking.testing import assert_holds

        __tracebackhide__ = True
        assert_holds(self, arrays, tolerance)
