"""The G rules: general rules that join the medical rules (L) to the trauma and hazard rules (T and H)."""
