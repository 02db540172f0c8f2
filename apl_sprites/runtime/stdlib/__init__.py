"""Python's built-in functions, containers and standard library, written in the game language."""
