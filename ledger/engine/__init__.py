"""What runs the rules. It names none of them: each enters itself in the registry."""
