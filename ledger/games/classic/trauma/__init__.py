"""The T rules: what weapons do to a body that has ST."""
