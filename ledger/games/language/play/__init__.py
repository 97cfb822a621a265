"""Playing a game that is a file: the state, the events, and the effects that steps have."""
