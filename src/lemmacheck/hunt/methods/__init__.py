"""One way to search for each kind of difficulty, with its share of the work."""

from lemmacheck.hunt.methods import constants, descend, evolve, sample, solve
from lemmacheck.hunt.search import Methods

METHODS: Methods = {
    sample.sample: 3.0,
    evolve.evolve: 2.0,
    descend.descend: 4.0,
    solve.solve: 4.0,
    constants.constants: 0.5,
}
