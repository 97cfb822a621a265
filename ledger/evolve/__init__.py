"""Events into state. Nothing here holds a rule, a table or a die: it writes down what the event says."""

from ledger.evolve import blood, conditions, rest, story, wounds  # noqa: F401  (each registers its events)
from ledger.evolve.fold import APPLIERS, evolve, fold

__all__ = ["APPLIERS", "evolve", "fold"]
