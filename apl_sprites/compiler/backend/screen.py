"""Share the screen between the stage and the buttons that a document adds. Lengths are expressions, in dp."""

import math

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.geometry import Room, digits
from apl_sprites.compiler.ir.view import BUTTON_GAP, BUTTON_SIZE, PAUSE_SIZE, View

WIDTH, HEIGHT = "viewport.width", "viewport.height"
IS_ROUND, IS_TV = "viewport.shape=='round'", "viewport.mode=='tv'"
SHORTER_SIDE = f"Math.min({WIDTH},{HEIGHT})"
SMALL_BUTTON_SIZE = 0.12
"""Where the stage shrinks to make room for the buttons, they give way a little too."""
ROUND_ROW_WIDTH, ROUND_ROW_BOTTOM = 0.64, 0.125
"""On a round screen, as parts of its diameter."""
PAUSE_STRIP = PAUSE_SIZE * (1 + 2 * BUTTON_GAP)


def button_side(view: View) -> str:
    if view.bottom_in_use:
        return f"({IS_ROUND}?{BUTTON_SIZE}:{SMALL_BUTTON_SIZE})*{SHORTER_SIDE}"
    return f"{BUTTON_SIZE}*{SHORTER_SIDE}"


def _band(view: View) -> str:
    """The height that is kept for the rows of buttons, or "" if they can lie over the stage."""
    rows = (bool(buttons) + bool(view.choices) for buttons in (view.buttons, any(b.shows_on_tv for b in view.buttons)))
    usual, on_tv = (digits(SMALL_BUTTON_SIZE * (n * (1 + BUTTON_GAP) + BUTTON_GAP)) if n else "0" for n in rows)
    share = usual if usual == on_tv else f"({IS_TV}?{on_tv}:{usual})"
    return f"{share}*{SHORTER_SIDE}" if view.bottom_in_use and usual != "0" else ""


def _round_unit(view: View) -> str:
    """A round screen holds the stage's corners, between the pause button and its one row."""
    margin = ROUND_ROW_BOTTOM + BUTTON_SIZE if view.buttons or view.choices else PAUSE_STRIP
    return f"{WIDTH}/{digits(max(math.hypot(*view.size), view.size[1] / (1 - 2 * margin)))}"


def has_margins(view: View) -> str:
    """A test of whether the stage, at its least, leaves some of the screen uncovered."""
    return f"${{{WIDTH}+{HEIGHT}>{digits(sum(view.size))}*@k+1}}"


def share_screen(view: View) -> tuple[Room, list[Json]]:
    """The game's room, and the document's resources that define it.

    Where the pause button needs a margin, that is at the sides or at the top, whichever leaves the stage larger.
    """
    (width, height), band = map(digits, view.size), _band(view)
    numbers = {"free": f"{HEIGHT}-{band}"} if band else {}
    free = "@free" if band else HEIGHT
    across, down = WIDTH, free
    if view.corner_in_use:
        strips = f"{digits(2 * PAUSE_STRIP)}*{SHORTER_SIDE}"
        numbers["wide"] = f"({WIDTH}-{strips})/{width}>({free}-{strips})/{height}?1:0"
        across, down = f"({WIDTH}-@wide*{strips})", f"({free}-(1-@wide)*{strips})"
    numbers["k"] = f"{IS_ROUND}?{_round_unit(view)}:Math.min({across}/{width},{down}/{height})"
    room = Room(WIDTH, HEIGHT, "@k")
    if band:  # The stage stays in the middle of the screen for as long as it can.
        numbers["room"] = f"{IS_ROUND}?{HEIGHT}:" + (
            free if view.expands else f"Math.min({HEIGHT},2*{free}-{height}*@k)"
        )
        room = room._replace(height="@room")
    room = room._replace(reach=(f"({IS_ROUND}?0:{across})", f"({IS_ROUND}?0:{down})"))
    return room, [{"numbers": {name: f"${{{value}}}"}} for name, value in numbers.items()]
