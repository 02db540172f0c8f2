"""Passes: each takes the IR and gives IR that means the same."""
