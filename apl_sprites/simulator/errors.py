"""What the engines raise."""


class AplError(Exception):
    """The document did something that makes Amazon's engine warn."""


class Unsupported(AplError):
    """The document uses APL that the simulator does not cover."""

    def __init__(self, what: str) -> None:
        super().__init__(f"The simulator does not cover {what}.")


class HugeNumber(AplError):
    """Amazon's engine writes a number as text by way of a 64-bit integer."""


class Mismatch(AssertionError):
    """The simulator and Amazon's engine disagree."""
