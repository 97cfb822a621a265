"""What runs a game's rules. It names no game: each is a `Game`, which a world holds."""
