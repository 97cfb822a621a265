"""Events as lines for an audience, in the game's own words."""

from projections.narration.lines import Line, Narrator, sentence

__all__ = ["Line", "Narrator", "sentence"]
