"""Helpers for finding a patient who has ST (G1), and for listing locations in a remedy's text."""

from collections.abc import Iterable

from ledger.errors import Refused
from ledger.games.classic.character import Character, Location
from ledger.games.classic.game import Scene
from ledger.model import names


def with_st(scene: Scene, name: str) -> Character:
    patient = scene.patient(name)
    if patient.sheet.st is None:
        raise Refused(f"this rule needs ST, and {patient.name}'s sheet has none: give it with `edit`")
    return patient


def places(locations: Iterable[Location]) -> str:
    return names.listing([names.plain(location.name) for location in locations])
