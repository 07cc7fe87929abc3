"""A quick look at a reading. It only decides which readings are worth a full check."""

from lemmacheck.checking.pipeline import meaning_of
from lemmacheck.hunt import METHODS, Budget, Search
from lemmacheck.hunt.methods.sample import sample
from lemmacheck.language import IllFormed
from lemmacheck.notes.lowering.claims import Lowered

MAX_WORK = 1.5e9  # modelled nanoseconds, over all the readings of one link
_SETUP = 2e6
_QUICK = Budget(cases=100, work=8e6)
_BUDGET = Budget(cases=200, work=20e6)
_DEFINED_SHARE = 0.15  # A reading that is undefined at most points holds only by accident.


class Screen:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.spent = 0.0
        self.outcomes: dict[str, bool | None] = {}

    def __call__(self, lowered: Lowered) -> bool | None:
        """Whether the reading seems to hold; None if that cannot be told."""
        if lowered.text not in self.outcomes:
            self.outcomes[lowered.text] = False if lowered.is_free else self._look(lowered)
        return self.outcomes[lowered.text]

    def holds(self, lowered: Lowered | None) -> bool:
        return lowered is not None and bool(self(lowered))

    def _look(self, lowered: Lowered) -> bool | None:
        if self.spent > MAX_WORK:
            return None
        proposition = lowered.proposition
        is_identity = proposition.goal.op == "==" and not proposition.hypotheses
        try:
            search = Search(meaning_of(proposition, self.seed), self.seed, {sample: 1} if is_identity else METHODS)
            search.run(_QUICK if is_identity else _BUDGET)
        except IllFormed:  # It passes a limit once it is written out.
            return None
        self.spent += search.total_work + _SETUP * (1 + 4 * bool(proposition.randoms))
        referee, tally = search.referee, search.tally
        if referee.counterexample:
            return False
        is_discrete = all(variable.domain.op == "integer" for variable in search.meaning.proposition.variables)
        is_tested = len(tally.cases) > (0 if is_discrete else _DEFINED_SHARE * tally.met)
        return True if is_tested and referee.admitted and not referee.unconfirmed else None
