"""A quick look at a reading, which only decides whether it is worth a full check; and that check."""

from dataclasses import replace

import numpy as np

from lemmacheck.checking import Claim, Result, Settings, Verdict, check
from lemmacheck.checking.pipeline import DEFAULT_WORK, meaning_of
from lemmacheck.evaluate import Array, Meaning, Outcome
from lemmacheck.explain.mending.sample import Batch, sample
from lemmacheck.hunt import METHODS, Budget, Case, Search
from lemmacheck.hunt.ladder import Ladder
from lemmacheck.hunt.methods.sample import sample as sampling
from lemmacheck.language import IllFormed, Node, Proposition
from lemmacheck.notes.lowering.claims import Lowered

MAX_WORK = 7e8  # modelled nanoseconds, over all the readings of one link
DEFENCE_WORK = 4e9  # for a link that would otherwise be accused, which few are
_SETUP, _READING = 1e6, 6e3  # for a reading, and for each of its characters
_CHANCE = 2.5  # how much longer than modelled a reading with random terms takes
_QUICK = Budget(cases=64, work=80e6)
_BUDGET = Budget(cases=150, work=80e6)
_FEWEST, _MOST = 10, 20_000  # cases
_BATCHES = 3
_RUNGS = (0, 1, 2, 1, 3, 2, 3, 4)  # of sizes; larger ones are left to the full check
_DEFINED_SHARE = 0.15  # A reading that is undefined at most points holds only by accident.
_PLAIN = 1e-6  # a margin that rounding does not explain, where many ordinary cases show it


def claim_of(lowered: Lowered) -> Claim:
    return Claim(text=lowered.text, proposition=lowered.proposition)


def checked(lowered: Lowered, settings: Settings, care: int = 1) -> Result:
    """The full check of a reading. Unless `settings` set a budget, it is as small as the reading allows."""
    proposition = lowered.proposition
    claim, settings = claim_of(lowered), replace(settings, shrink=False)
    if settings.cases or settings.seconds:
        return check(claim, settings)
    # A false equation fails almost everywhere, while an inequality may fail only in a corner.
    cases = care * (300 if proposition.goal.op in ("==", "and") else 3000)
    cases //= 10 if any(tree.op in ("series_over", "integral_over") for tree in proposition.nodes) else 1
    settings = replace(settings, most_work=care * DEFAULT_WORK)
    result = check(claim, replace(settings, cases=cases))
    is_thin = result.verdict == Verdict.SURVIVED and proposition.variables and result.cases < cases / 4
    return check(claim, replace(settings, cases=min(10 * cases, _MOST))) if is_thin else result


class Screen:
    def __init__(self, seed: int, most_work: float = MAX_WORK) -> None:
        self.seed, self.most_work = seed, most_work
        self.spent = 0.0
        self.outcomes: dict[str, bool | None] = {}
        self.counterexamples: dict[str, list[Case]] = {}
        self.samples: dict[object, list[Batch]] = {}
        self.hard_cases: dict[object, Case] = {}  # a counterexample for inputs where samples showed none

    def __call__(self, lowered: Lowered) -> bool | None:
        """Whether the reading seems to hold; None if that cannot be told."""
        if lowered.text not in self.outcomes:
            self.outcomes[lowered.text] = False if lowered.is_free else self._look(lowered)
        return self.outcomes[lowered.text]

    def holds(self, lowered: Lowered | None) -> bool:
        return lowered is not None and bool(self(lowered))

    @property
    def has_time(self) -> bool:
        return self.spent <= self.most_work

    def confirms(self, lowered: Lowered) -> bool:
        """Whether it holds in a fuller check, from another seed."""
        return checked(lowered, Settings(seed=self.seed + 1, prove=False), care=3).verdict.holds

    @np.errstate(all="ignore")
    def dismisses(self, repair: Lowered) -> bool:
        """Whether one evaluation speaks against a repair. Most end here, and an error costs only that repair."""
        self._charge(_SETUP + _READING * len(repair.text), repair.proposition)
        try:
            meaning = meaning_of(repair.proposition, self.seed)
            if not repair.proposition.is_random and (case := self.hard_cases.get(_inputs(meaning))):
                return meaning.certify(case.point).outcome is Outcome.FAILS
            margins = self._margins(meaning, 1)
        except IllFormed:
            return True
        return bool(np.sum(margins > _PLAIN) > 1 or (np.isnan(margins).all() and len(margins)))

    def evades(self, repair: Lowered, failing: Lowered) -> bool:
        """Whether `repair` is false or merely undefined at the very points where `failing` fails."""
        repaired, wrong = (meaning_of(reading.proposition, self.seed) for reading in (repair, failing))
        if _inputs(repaired) != _inputs(wrong):
            return False
        if failing.text not in self.counterexamples:
            searches = [Search(wrong, seed, METHODS) for seed in range(_BATCHES)]
            for search in searches:
                search.run(Budget(work=MAX_WORK / 3))
            self.counterexamples[failing.text] = [case for s in searches if (case := s.referee.counterexample)]
        outcomes = {repaired.certify(case.point).outcome for case in self.counterexamples[failing.text]}
        return Outcome.FAILS in outcomes or outcomes <= {Outcome.UNDEFINED}

    def _charge(self, work: float, proposition: Proposition) -> None:
        self.spent += work * (_CHANCE if proposition.is_random else 1)

    @np.errstate(all="ignore")
    def _look(self, lowered: Lowered) -> bool | None:
        if not self.has_time:
            return None
        self._charge(_SETUP + _READING * len(lowered.text), lowered.proposition)
        try:
            meaning = meaning_of(lowered.proposition, self.seed)
            outcome = self._glanced(meaning)
            if outcome is None and (outcome := self._searched(meaning)) and self._is_thin(meaning):
                return None
            return outcome
        except IllFormed:  # It passes a limit once it is written out.
            return None

    def _glanced(self, meaning: Meaning) -> bool | None:
        """Most readings are wrong nearly everywhere or nowhere, which a few evaluations show."""
        for batches in (1, _BATCHES):  # One choice of sizes may hide a failure.
            margins = self._margins(meaning, batches)
            if np.sum(margins > _PLAIN) > max(len(margins) / 4, 2):
                return False
            if meaning.proposition.goal.op != "==" or len(margins) <= _FEWEST or not np.all(margins < _PLAIN**2):
                return None
        return True

    def _margins(self, meaning: Meaning, batches: int) -> Array:
        return np.concatenate([[], *(batch.margins(meaning) for batch in self._sample(meaning, batches))])

    def _sample(self, meaning: Meaning, batches: int) -> list[Batch]:
        if not self.samples.get(key := (batches, _inputs(meaning))):
            self.samples[key] = sample(search := Search(meaning, self.seed, METHODS), batches)
            self._charge(search.total_work, meaning.proposition)
        return self.samples[key]

    def _is_thin(self, meaning: Meaning) -> bool:
        """Whether ordinary matrices leave it undefined, unless they have one entry."""
        proposition = meaning.proposition
        axes = {axis for variable in proposition.variables if len(variable.shape) == 2 for axis in variable.shape}
        if proposition.hypotheses or not axes.intersection(proposition.sizes):
            return False
        return all(batch.sizes.get(axis, 1) == 1 for batch in self._sample(meaning, _BATCHES) for axis in axes)

    def _searched(self, meaning: Meaning) -> bool | None:
        is_identity = meaning.proposition.goal.op == "==" and not meaning.proposition.hypotheses
        ladder, rng = Ladder(meaning), np.random.default_rng(self.seed)
        small = [sizes for rung in _RUNGS if (sizes := ladder.draw(rng, rung)) is not None]
        if not small:
            return None
        search = Search(meaning, self.seed, {sampling: 1} if is_identity else METHODS, only=small)
        search.run(_QUICK if is_identity else _BUDGET)
        self._charge(search.total_work, meaning.proposition)
        referee, tally = search.referee, search.tally
        if referee.counterexample:
            self.hard_cases.setdefault(_inputs(meaning), referee.counterexample)
            return False
        is_discrete = all(variable.domain.op == "integer" for variable in meaning.proposition.variables)
        is_tested = len(tally.cases) > (0 if is_discrete else _DEFINED_SHARE * tally.met)
        return True if is_tested and referee.admitted and not referee.unconfirmed else None


def _inputs(meaning: Meaning) -> tuple[frozenset[Node], ...]:
    """Readings that agree in these can be tried at the same cases."""
    proposition = meaning.proposition
    return tuple(map(frozenset, (proposition.sizes, proposition.variables, proposition.hypotheses)))
