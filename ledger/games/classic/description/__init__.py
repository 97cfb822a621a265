"""Classic's status descriptions of characters, and the values that it charts."""

from ledger.games.classic.description.display import ClassicDisplay
from ledger.games.classic.game import classic

classic.display = ClassicDisplay()
