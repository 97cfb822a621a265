"""Every rule, in a folder for each chapter of the rulebook. The modules beside those serve all the chapters.

Importing a rule's file enters it in the engine's registry.
"""

# ruff: noqa: F401
from ledger.rules import consequences, hazards
from ledger.rules.general import afflictions, bookkeeping, foes, healing, referee, sheets, spans
from ledger.rules.medical import attending, rescue
from ledger.rules.trauma import arteries, hits
