"""`lemmacheck sharpen`."""

from __future__ import annotations

from lemmacheck.cli.check import claims_from
from lemmacheck.cli.options import Options, Refusal, Status


def sharpen(claim: str, constant: str, /, *, options: Options | None = None) -> Status:
    """Find the best value of a free constant in a claim.

    Parameters
    ----------
    claim
        Claim text such as `'x, y: real(); x * y <= x**2 + C * y**2'`, a `.claim` file, or a bundled theorem.
    constant
        A name in which the claim is monotone. It needs no declaration; one such as `C: real(0, 1)` limits the
        search, and a definition such as `C = 2` is set aside.
    """
    from lemmacheck import explain
    from lemmacheck.checking import Verdict
    from lemmacheck.cli.publishing import publish

    options = options or Options()
    found = claims_from(claim)
    if len(found) != 1:
        raise Refusal(f"`sharpen` takes one claim, but {claim} holds {len(found)}")
    try:
        result = explain.sharpen(found[0], constant, options.settings)
    except explain.NotSharpenable as error:
        raise Refusal(error) from None
    status = publish([result], options, title=f"The best value of {constant}")
    return Status.INCONCLUSIVE if result.verdict is Verdict.INCONCLUSIVE else status
