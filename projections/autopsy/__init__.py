"""The autopsy: how a character died, and what would have saved them."""

from projections.autopsy.report import Autopsy, autopsy

__all__ = ["Autopsy", "autopsy"]
