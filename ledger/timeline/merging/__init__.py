"""Merging: deciding another copy's later entries again in this one. This copy is "ours", and the other "theirs"."""

from ledger.timeline.merging.branch import Branch, branch_of
from ledger.timeline.merging.merge import Merged, merge

__all__ = ["Branch", "Merged", "branch_of", "merge"]
