"""Each event as the referee reads it, arithmetic and all. The files follow those of `ledger.events`."""

from projections.narration.sentences import (
    blood,  # noqa: F401
    rest,  # noqa: F401
    timeline,  # noqa: F401
)
from projections.narration.sentences.brief import blow, brief, care
from projections.narration.sentences.conditions import condition_began, save
from projections.narration.sentences.dispatch import dated, sentence
from projections.narration.sentences.story import describe_sheet
from projections.narration.sentences.wounds import healer

__all__ = ["blow", "brief", "care", "condition_began", "dated", "describe_sheet", "healer", "save", "sentence"]
