"""Beyond a verdict: how to mend a false claim, which hypotheses a true one needs, and its best constant."""

from __future__ import annotations

from dataclasses import replace

from lemmacheck.checking import Result, Settings, Verdict
from lemmacheck.explain.mending import repairs
from lemmacheck.explain.needs import with_needs
from lemmacheck.explain.sharpening import NotSharpenable, sharpen

__all__ = ["NotSharpenable", "explain", "repairs", "sharpen"]


def explain(result: Result, settings: Settings, needs: bool = False) -> Result:
    """The result with repairs, if its claim fails; and on request with what it needs, if it holds."""
    if result.verdict.is_error:
        found = repairs(result, settings)
        proved = tuple(repair.claim.text for repair in found if repair.verdict is Verdict.PROVED)
        return replace(result, repairs=tuple(repair.claim.text for repair in found), proved_repairs=proved)
    return with_needs(result, settings) if needs and result.verdict.holds else result
