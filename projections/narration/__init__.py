"""Narration: events turned into lines of text for the referee or the players, in the game's own wording."""

from projections.narration.lines import Line, Narrator, sentence

__all__ = ["Line", "Narrator", "sentence"]
