"""The state that events fold into."""

from ledger.state.character import Character, Death, Location, NightCheck, Wound
from ledger.state.world import Archive, Departure, World

__all__ = ["Archive", "Character", "Death", "Departure", "Location", "NightCheck", "World", "Wound"]
