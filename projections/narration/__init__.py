"""The one place where an event becomes a sentence."""

from projections.narration.lines import Line, Narrator
from projections.narration.sentences import sentence

__all__ = ["Line", "Narrator", "sentence"]
