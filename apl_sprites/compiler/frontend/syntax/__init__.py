"""Lowers Python's statements, expressions and calls to IR."""
