"""A quick look at a reading. It only decides which readings are worth a full check."""

from lemmacheck.checking.pipeline import meaning_of
from lemmacheck.hunt import METHODS, Budget, Search
from lemmacheck.language import IllFormed
from lemmacheck.notes.lowering.claims import Lowered

_BUDGET = Budget(cases=200, work=20e6)
_DEFINED_SHARE = 0.15  # A reading that is undefined at most points holds only by accident.


class Screen:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.outcomes: dict[str, bool | None] = {}

    def __call__(self, lowered: Lowered) -> bool | None:
        """Whether the reading seems to hold; None if that cannot be told."""
        if lowered.text not in self.outcomes:
            self.outcomes[lowered.text] = False if lowered.is_free else self._look(lowered)
        return self.outcomes[lowered.text]

    def holds(self, lowered: Lowered | None) -> bool:
        return lowered is not None and bool(self(lowered))

    def _look(self, lowered: Lowered) -> bool | None:
        try:
            search = Search(meaning_of(lowered.proposition, self.seed), self.seed, METHODS)
            search.run(_BUDGET)
        except IllFormed:  # It passes a limit once it is written out.
            return None
        referee, tally = search.referee, search.tally
        if referee.counterexample:
            return False
        is_discrete = all(variable.domain.op == "integer" for variable in search.meaning.proposition.variables)
        is_tested = len(tally.cases) > (0 if is_discrete else _DEFINED_SHARE * tally.met)
        return True if is_tested and referee.admitted and not referee.unconfirmed else None
