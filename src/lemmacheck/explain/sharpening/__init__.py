"""The best value of a constant in which a claim is monotone."""

from __future__ import annotations

import math
import time
from dataclasses import replace

import numpy as np

from lemmacheck.checking import Claim, Result, Settings, Verdict, Witness, check
from lemmacheck.checking.pipeline import DEFAULT_WORK
from lemmacheck.explain.meanings import sized_meaning
from lemmacheck.explain.sharpening import growth, setup
from lemmacheck.explain.sharpening.dial import LARGEST, Dial, Extreme
from lemmacheck.explain.sharpening.setup import NotSharpenable
from lemmacheck.explain.sharpening.survey import Survey
from lemmacheck.hunt import METHODS, Budget, Search
from lemmacheck.language import Proposition, domains, substitute

__all__ = ["NotSharpenable", "sharpen"]

_ROUNDING_LOSS = 2e-7


def sharpen(claim: Claim, constant: str, settings: Settings) -> Result:
    """The claim, refuted at the extremal case with the constant just beyond `Result.constant`.

    A claim that is ill-formed, or holds whatever the constant, gets its ordinary result.
    """
    start = time.perf_counter()
    claim = setup.with_free(claim, constant)
    if (stated := claim.proposition) is None:
        return check(claim, settings)
    declared = next(symbol for symbol in stated.symbols if symbol.data == constant)
    if not any(declared in tree.free for tree in (*stated.hypotheses, stated.goal)):
        raise NotSharpenable(f"the claim does not mention `{constant}`")
    lo, hi = setup.extent(declared)
    symbol = domains.real().member(constant).node
    proposition = stated.map(lambda tree: substitute(tree, {declared: symbol}))
    with np.errstate(all="ignore"):
        found = _first(Dial(sized_meaning(proposition, settings.seed), symbol, lo, hi), settings.seed)
        if found is None:
            return _without_constant(check(claim, replace(settings, store=None)), constant)
        survey = Survey(*found, settings)
        survey.run()
        result = _result(claim, proposition, survey)
    return replace(result, repeat=settings.options, seconds=time.perf_counter() - start)


def _first(dial: Dial, seed: int) -> tuple[Dial, Extreme] | None:
    """Some case that tips over: an ordinary one, or else one that a hunt over all values of the constant finds."""
    cases = setup.probes(dial, seed)
    for hunted in (False, True):
        if hunted:
            search = Search(dial.meaning, seed, METHODS)
            search.plans = [
                plan if dial.symbol not in plan.constructed else search.plans[0] for plan in search.plans
            ]
            search.run(Budget(work=DEFAULT_WORK))
            if not (case := search.referee.counterexample) or case.space is None or case.parameters is None:
                return None
            kept = [rows for symbol, _, rows in case.space.blocks if symbol is not dial.symbol]
            x = np.concatenate([np.zeros(0), *(case.parameters[rows] for rows in kept)])
            charts = {symbol: chart for symbol, chart in case.space.charts.items() if symbol is not dial.symbol}
            cases.insert(0, (replace(case.space, plan=dial.fixing(case.space.plan), charts=charts), x[:, None]))
        if turned := setup.oriented(dial, cases):
            extremes = (turned.extreme(space, x) for space, batch in cases for x in batch.T[:4])
            if first := next(filter(None, extremes), None):
                return turned, first
    return None


def _without_constant(result: Result, name: str) -> Result:
    if result.verdict.holds:
        return replace(result, remarks=(f"There is nothing to sharpen: every value of `{name}` does.",))
    if result.verdict is Verdict.REFUTED:
        raise NotSharpenable(
            f"no value of `{name}` was found to mend a case that fails; an equation, for one, is not monotone"
        )
    return result


def _result(claim: Claim, proposition: Proposition, survey: Survey) -> Result:
    dial, name = survey.dial, survey.dial.symbol.data
    best = _rounded(dial, survey.best)
    witness = Witness.at(proposition, dial.meaning, best.case.point)
    bound = f"at {'least' if dial.sense > 0 else 'most'} {best.level:.6g}"
    by_size = "; ".join(map(_at_size, survey.by_size))
    remarks = (best.case.judgement.remark, _trend(survey), f"By size: {by_size}." * (len(survey.by_size) > 1))
    return Result(
        claim=replace(claim, expected=Verdict.REFUTED.value),
        verdict=Verdict.REFUTED,
        reason=f"`{name}` has to be {bound}: the extremal case fails at {name} = {witness.values[name]}.",
        evidence=best.case.judgement.evidence,
        witness=witness,
        cases=survey.tried,
        remarks=tuple(filter(None, remarks)),
        constant=_shortest(best.level),
    )


def _trend(survey: Survey) -> str:
    dial, best, by_size = survey.dial, survey.best, survey.by_size
    way = "tend to 0" if dial.sense * best.value < 0 else f"{'grow' if dial.sense > 0 else 'fall'} without bound"
    if dial.is_spent(best) and abs(dial.limit) < LARGEST:
        return f"No value of `{dial.symbol.data}` in its domain will do."
    if not best.level:
        return f"No {'negative' if dial.sense > 0 else 'positive'} constant will do."
    if growth.runs_away_with_size(dial, by_size):
        return f"No constant seems to do: the value appears to {way} as the size grows."
    if dial.is_spent(best) or growth.runs_away_with_scale(dial, survey.first, best):
        return f"No constant seems to do: the value appears to {way}."
    if len(by_size) > 1 and all(dial.beats(by_size[-1], other, 1e-5) for other in by_size[:-1]):
        return "The value was still moving at the largest size tried, so the best constant may lie beyond it."
    return "No case was found that asks for more, which is not a proof that there is none."


def _rounded(dial: Dial, best: Extreme) -> Extreme:
    """With as few digits as cost the value next to nothing."""
    found = dial.extreme(best.space, dial.tamed(best.space, best.parameters, best.level, -_ROUNDING_LOSS))
    return found if found and dial.beats(found, best, -2 * _ROUNDING_LOSS) else best


def _shortest(value: float) -> float:
    """With no more digits than a refutation a millionth beyond it can vouch for."""
    return next(x for digits in range(1, 9) if math.isclose(x := float(f"{value:.{digits}g}"), value, rel_tol=8e-7))


def _at_size(found: Extreme) -> str:
    return f"{found.level:.5g} at " + ", ".join(f"{symbol.data} = {n}" for symbol, n in found.space.sizes.items())
