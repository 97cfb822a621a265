"""Plain values that every other room uses: facts, game time, names, limits and house rules."""
