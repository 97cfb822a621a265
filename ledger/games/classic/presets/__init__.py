"""Ready-made sets of house rules."""
