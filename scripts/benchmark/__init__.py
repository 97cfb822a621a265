"""The benchmark behind `scripts/bench`. Every target is a ratio of two things measured in the same run."""
