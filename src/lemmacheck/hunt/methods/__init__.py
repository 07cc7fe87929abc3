"""One way to search for each kind of difficulty, with its share of the work."""

from lemmacheck.hunt.methods.descend import descend
from lemmacheck.hunt.methods.evolve import evolve
from lemmacheck.hunt.methods.sample import sample
from lemmacheck.hunt.methods.solve import solve

METHODS = {sample: 3.0, evolve: 2.0, descend: 4.0, solve: 6.0}
