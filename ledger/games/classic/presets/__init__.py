"""Ready sets of house rules."""
