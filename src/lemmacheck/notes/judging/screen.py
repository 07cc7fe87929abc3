"""A quick look at a reading. It only decides which readings are worth a full check."""

import numpy as np

from lemmacheck.checking import Claim, Settings, check
from lemmacheck.checking.pipeline import meaning_of
from lemmacheck.evaluate import Array, Meaning, Outcome
from lemmacheck.explain.mending.sample import Batch, sample
from lemmacheck.hunt import METHODS, Budget, Search
from lemmacheck.hunt.methods.sample import sample as sampling
from lemmacheck.language import IllFormed, Node
from lemmacheck.notes.lowering.claims import Lowered

MAX_WORK = 2e9  # modelled nanoseconds, over all the readings of one link
_SETUP = 2e6
_QUICK = Budget(cases=64, work=150e6)
_BUDGET = Budget(cases=150, work=150e6)
_FEWEST = 10  # cases
_FAILURES = 3  # counterexamples at which a repair is tried
_DEFINED_SHARE = 0.15  # A reading that is undefined at most points holds only by accident.
_PLAIN = 1e-6  # a margin that rounding does not explain, where many ordinary cases show it


def enough_cases(lowered: Lowered) -> int:
    """A false equation fails almost everywhere, while an inequality may fail only in a corner."""
    cases = 300 if lowered.proposition.goal.op in ("==", "and") else 3000
    is_dear = any(tree.op in ("series_over", "integral_over") for tree in lowered.proposition.nodes)
    return cases // 10 if is_dear else cases


class Screen:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.spent = 0.0
        self.outcomes: dict[str, bool | None] = {}
        self.samples: dict[tuple[Node, ...], list[Batch]] = {}  # shared by readings with the same variables

    def __call__(self, lowered: Lowered) -> bool | None:
        """Whether the reading seems to hold; None if that cannot be told."""
        if lowered.text not in self.outcomes:
            self.outcomes[lowered.text] = False if lowered.is_free else self._look(lowered)
        return self.outcomes[lowered.text]

    def holds(self, lowered: Lowered | None) -> bool:
        return lowered is not None and bool(self(lowered))

    @property
    def has_time(self) -> bool:
        return self.spent <= MAX_WORK

    def confirms(self, repair: Lowered, failing: Lowered | None = None) -> bool:
        """Whether it holds in a fuller check, and not merely by being undefined where `failing` fails."""
        if failing and self._is_undefined_at_a_failure(repair, failing):
            return False
        claim, cases = Claim(text=repair.text, proposition=repair.proposition), enough_cases(repair)
        cases *= 3 if repair.proposition.hypotheses else 1
        return check(claim, Settings(cases=cases, seed=self.seed + 1, prove=False, shrink=False)).verdict.holds

    def _is_undefined_at_a_failure(self, repair: Lowered, failing: Lowered) -> bool:
        meanings = [meaning_of(reading.proposition, self.seed) for reading in (repair, failing)]
        if set(meanings[0].proposition.variables) != set(meanings[1].proposition.variables):
            return False
        outcomes = []
        for seed in range(_FAILURES):
            search = Search(meanings[1], seed, METHODS)
            search.run(_BUDGET)
            outcomes += [
                meanings[0].certify(case.point).outcome for case in [search.referee.counterexample] if case
            ]
        return set(outcomes) == {Outcome.UNDEFINED}

    def _look(self, lowered: Lowered) -> bool | None:
        if not self.has_time:
            return None
        self.spent += _SETUP
        try:
            meaning = meaning_of(lowered.proposition, self.seed)
            outcome = self._glanced(meaning)
            return self._searched(meaning) if outcome is None else outcome
        except IllFormed:  # It passes a limit once it is written out.
            return None

    def _margins(self, meaning: Meaning) -> Array:
        """At ordinary cases."""
        key = (*meaning.proposition.variables, *meaning.proposition.hypotheses)
        with np.errstate(all="ignore"):
            if not self.samples.get(key):
                self.samples[key] = sample(Search(meaning, self.seed, METHODS), batches=1)
            return np.concatenate([[], *(batch.margins(meaning) for batch in self.samples[key])])

    def _glanced(self, meaning: Meaning) -> bool | None:
        """Most readings are wrong nearly everywhere or nowhere, which one evaluation shows."""
        margins = self._margins(meaning)
        if np.sum(margins > _PLAIN) > max(len(margins) / 4, 2):
            return False
        is_identity = meaning.proposition.goal.op == "=="
        return True if is_identity and len(margins) > _FEWEST and np.all(margins < _PLAIN**2) else None

    def _searched(self, meaning: Meaning) -> bool | None:
        is_identity = meaning.proposition.goal.op == "==" and not meaning.proposition.hypotheses
        search = Search(meaning, self.seed, {sampling: 1} if is_identity else METHODS)
        search.run(_QUICK if is_identity else _BUDGET)
        self.spent += search.total_work
        referee, tally = search.referee, search.tally
        if referee.counterexample:
            return False
        is_discrete = all(variable.domain.op == "integer" for variable in meaning.proposition.variables)
        is_tested = len(tally.cases) > (0 if is_discrete else max(_DEFINED_SHARE * tally.met, _FEWEST))
        return True if is_tested and referee.admitted and not referee.unconfirmed else None
