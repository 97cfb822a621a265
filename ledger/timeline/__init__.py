"""Changing the past: undo, corrections, and trying them without writing."""
