"""Plain data that every game shares: values, a character's state, commands and events."""
