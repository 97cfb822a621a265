"""Every rule, a family to a file. Importing a file enters its rules in the book."""

from ledger.rules import attending, hazards, hits, referee, rescue, sheets, spans, table  # noqa: F401
from ledger.rules.book import HANDLERS, RULES, Rule

__all__ = ["HANDLERS", "RULES", "Rule"]
