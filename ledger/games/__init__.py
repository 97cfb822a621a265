"""The games: what they all share, and each one's own rules."""
