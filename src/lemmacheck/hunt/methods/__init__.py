"""One way to search for each kind of difficulty, with its share of the work."""

from lemmacheck.hunt.methods import constants, descend, sample, solve
from lemmacheck.hunt.search import Methods

METHODS: Methods = {
    sample.sample: 4.0,
    descend.descend: 5.0,
    solve.solve: 4.0,
    constants.constants: 2.0,
}
