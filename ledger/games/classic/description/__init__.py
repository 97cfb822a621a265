"""Classic's status descriptions of characters, and the values that it charts."""

from ledger.games.classic.description.character import describe, glimpse
from ledger.games.classic.description.keys import NpcStatus, OwnStatus
from ledger.games.classic.description.vitals import Vitals
from ledger.games.classic.game import classic

classic.describe, classic.description = describe, OwnStatus
classic.glimpse, classic.glimpsed = glimpse, NpcStatus
classic.vitals = Vitals()
