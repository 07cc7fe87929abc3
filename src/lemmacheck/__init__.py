"""Property-based verification for the mathematics in lecture notes."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmacheck.checking import Claim, Result, Verdict
    from lemmacheck.checking.authoring import assume, claim, declare, define
    from lemmacheck.language import IllFormed, Statement, Term
    from lemmacheck.language.domains import size

__all__ = [
    "Claim",
    "IllFormed",
    "Result",
    "Statement",
    "Term",
    "Verdict",
    "assume",
    "check",
    "claim",
    "declare",
    "define",
    "sharpen",
    "size",
]

# Loaded on first use: pytest imports this package in every project that has it installed.
_HOMES = {
    "checking": ("Claim", "Result", "Verdict"),
    "checking.authoring": ("assume", "claim", "declare", "define"),
    "language": ("IllFormed", "Statement", "Term"),
    "language.domains": ("size",),
}


def check(
    claim: str | Claim,
    /,
    *,
    cases: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    repairs: bool = False,
    needs: bool = False,
) -> Result:
    """Hunt for a counterexample to a claim or its text, and try for a proof.

    On request, a claim that fails gets `repairs`, and one that holds is told which hypotheses it `needs`.
    """
    from lemmacheck import checking

    settings = checking.Settings(cases=cases, seconds=seconds, seed=seed)
    result = checking.check(checking.Claim.from_text(claim) if isinstance(claim, str) else claim, settings)
    if not (repairs if result.verdict.is_error else needs):
        return result
    from lemmacheck.explain import explain

    return explain(result, settings, needs)


def sharpen(
    claim: str | Claim, constant: str, /, *, cases: int | None = None, seconds: float | None = None, seed: int = 0
) -> Result:
    """Find the best value of a constant in which a claim is monotone. Raises ValueError if it is not."""
    from lemmacheck import checking, explain

    settings = checking.Settings(cases=cases, seconds=seconds, seed=seed)
    return explain.sharpen(checking.Claim.from_text(claim) if isinstance(claim, str) else claim, constant, settings)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
