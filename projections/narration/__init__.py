"""Narration: events turned into lines of text for the referee or the players, in the game's own wording."""

from projections.narration.lines import Line, Narrator, sentence
from projections.narration.sentences import EntryEvents, ToldAction, actions, sentences

__all__ = ["EntryEvents", "Line", "Narrator", "ToldAction", "actions", "sentence", "sentences"]
