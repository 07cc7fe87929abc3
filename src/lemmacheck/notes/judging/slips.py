"""The search for one small change that makes a failing link true."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile
from typing import NamedTuple

from lemmacheck.notes.context.question import Question
from lemmacheck.notes.formulas.tree import ZERO, Node, make
from lemmacheck.notes.judging import signs
from lemmacheck.notes.judging.coincidences import SHORTEST, is_plausible, is_suspect, is_telling
from lemmacheck.notes.judging.edits import TRANSPOSE, changed_parts, doubled, edits
from lemmacheck.notes.judging.readings import Attempt, attempts
from lemmacheck.notes.judging.screen import Screen
from lemmacheck.notes.judging.suspects import Suspect
from lemmacheck.notes.judging.vacuity import is_vacuous
from lemmacheck.notes.lowering.claims import Lowered

MAX_READINGS = 2
MAX_EDITS = 120  # for each
MAX_WORK = 4e8  # modelled nanoseconds, for each; nine slips in ten are found in a quarter of that
_STRONG = 4  # points that earn all of it; each two fewer halve it
MAX_REPAIRS = 3  # that are weighed for each
MAX_TRANSPOSED = 5  # readings of each line that a transpose gives


class Slip(NamedTuple):
    suspect: Suspect
    repair: Lowered
    points: float


def find(question: Question, failed: list[Attempt], screen: Screen) -> Slip | None:
    """The slip that has the most for it, or the first that has enough."""
    suspects = (Suspect(question, attempt, screen) for attempt in failed if is_suspect(question, attempt))
    ranked = sorted(((signs.total(suspect), suspect) for suspect in suspects), key=lambda entry: -entry[0])
    hopeful = ((points, suspect) for points, suspect in ranked[:MAX_READINGS] if points >= signs.MENTIONED)
    searches = (_search(suspect, MAX_WORK * min(2 ** ((points - _STRONG) / 2), 1)) for points, suspect in hopeful)
    best = None
    for slip in (slip for search in searches for slip in islice(search, MAX_REPAIRS)):
        best = slip if best is None or slip.points > best.points else best
        if best.points >= signs.ACCUSED:
            break
    return best


def _search(suspect: Suspect, work: float) -> Iterator[Slip]:
    """A side stays as it is if the chain vouches for it."""
    question, attempt, screen, link = suspect.question, suspect.attempt, suspect.screen, suspect.link
    left, right = link.args
    kept = 0 if suspect.meets(left, -1) or suspect.meets(left, 2) else 1 if suspect.meets(right, -1) else None
    candidates = (
        edit
        for edit in edits(link)
        if (kept is None or edit.link.args[kept] == link.args[kept]) and is_plausible(edit, question, attempt)
    )
    limit = screen.spent + work
    for what, mended in takewhile(lambda _: screen.spent < limit, islice(candidates, MAX_EDITS)):
        repair = attempt.applied_to(mended, question)
        if not repair or not is_telling(repair, question, attempt.lowered) or screen.dismisses(repair):
            continue
        if not _is_sharp(mended, repair, question, attempt, screen):
            continue
        found = suspect._replace(what=what, mended=mended)
        if not screen.evades(repair, attempt.lowered) and screen.confirms(repair):
            yield Slip(found, repair, signs.total(found))


def borne_out(link: Node, question: Question, attempt: Attempt, screen: Screen) -> Lowered | None:
    """The reading of another link, if it holds and is sharp."""
    lowered = attempt.applied_to(link, question) if screen.has_time else None
    return lowered if lowered and _is_sharp(link, lowered, question, attempt, screen) else None


def _is_sharp(link: Node, lowered: Lowered, question: Question, attempt: Attempt, screen: Screen) -> bool:
    """Whether it holds, and would not with one side doubled.

    So an equation that nothing can contradict is no evidence, and nor is a bound that is far from sharp.
    """
    readings = filter(None, (attempt.applied_to(other, question) for other in doubled(link)))
    is_exempt = link.text != question.link.text or ZERO in link.args
    return screen.holds(lowered) and (is_exempt or any(screen(reading) is False for reading in readings))


def transposed(question: Question, screen: Screen) -> Iterator[Suspect]:
    """The first readings that the shapes allow of a link with one transpose more or less."""
    for edit in edits(question.link) if question.link.size() >= SHORTEST else ():
        # A prime that is one too many rather makes a new name.
        if edit.what == TRANSPOSE and screen.has_time and changed_parts(question.link, edit.link)[-1].op != "prime":
            readings = islice(attempts(replace(question, link=edit.link), [], tries=4), MAX_TRANSPOSED)
            fitting = (attempt for attempt in readings if not attempt.lowered.choices.is_forced)
            yield from (
                Suspect(question, attempt, screen, edit.what, edit.link, is_misfit=True) for attempt in fitting
            )


def reshaped(suspect: Suspect) -> Slip | None:
    """The slip, if the link with its other transpose holds and says something."""
    repair, screen = suspect.lowered, suspect.screen
    is_informative = repair.left & repair.right or repair.proposition.hypotheses or repair.defined
    mended = replace(suspect.question, link=suspect.mended or suspect.link)
    numbers = {make("T", variable.atom) for variable in repair.variables if not variable.value.rank}
    if not numbers.isdisjoint(suspect.link.walk()):
        return None  # It is more likely an array that the notes misdescribe.
    if is_informative and screen.holds(repair) and not is_vacuous(mended, suspect.attempt, screen):
        return Slip(suspect, repair, signs.total(suspect)) if screen.confirms(repair) else None
    return None
