"""The events that every game shares: facts in the past tense. A tag, once released, never changes."""

# ruff: noqa: F403
from ledger.model.events.base import *
from ledger.model.events.conditions import *
from ledger.model.events.fights import *
from ledger.model.events.rest import *
from ledger.model.events.story import *
from ledger.model.events.timeline import *
