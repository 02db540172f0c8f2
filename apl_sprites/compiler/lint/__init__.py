"""Finds likely mistakes in a game that compiles."""
