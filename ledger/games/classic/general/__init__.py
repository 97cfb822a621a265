"""The G rules, which join the two sources."""
