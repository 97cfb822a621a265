"""The T rules: the effects of weapons on a character who has ST."""
