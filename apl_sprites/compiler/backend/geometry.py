"""Stage units on the screen. Everything is laid out at its real size, because a device blurs what it scales."""

from typing import Any, NamedTuple

from apl_sprites.bundle.shapes import Json

PLACES = 4
UNSEEN: Json = {"type": "Container", "position": "absolute", "width": 0, "height": 0}
"""A component that only holds bindings or handlers."""
FILLING = {"position": "absolute", "width": "100%", "height": "100%"}
OVERSIZED = {"layoutDirection": "RTL"}
"""The web view host shrinks a Container that is larger than its parent, unless it runs right to left."""
UPRIGHT = {"layoutDirection": "LTR"}


def digits(number: float) -> str:
    """For a length in an expression, which can have no exponent."""
    return f"{number:.{PLACES}f}".rstrip("0").rstrip(".")


class Room(NamedTuple):
    """The box that a document gives a game: its sides, and the length of one stage unit. Each is a name for some dp."""

    width: str
    height: str
    unit: str
    reach: tuple[str, str] | None = None
    """The dp that a stage can expand to along each axis, if that is less than the whole room."""

    def dp(self, units: float) -> Any:
        return f"${{{digits(units)}*{self.unit}}}" if round(units, PLACES) else 0

    def placed(self, width: float, height: float, left: float = 0, top: float = 0) -> Json:
        dp = self.dp
        return {"position": "absolute", "left": dp(left), "top": dp(top), "width": dp(width), "height": dp(height)}
