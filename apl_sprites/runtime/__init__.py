"""Built-in behaviour, written in the game language and compiled like a user's code.

CPython never runs these functions. The arguments that describe a class are known at build time, so a branch on one
costs nothing, and a sprite pays only for what it uses.
"""
