"""Tell a swipe from a tap and from a drag."""

from typing import Any

from apl_sprites.runtime.intrinsics import game

STILL, AWAY, BACK = range(3)
"""The finger has not left where it came down; it has swiped; it has come back, and can swipe again."""


def begin(x: float, y: float) -> None:
    game._swipe_start, game._swipe_state = (x, y), STILL


def direction(x: float, y: float, reach: float, draggable: Any) -> int:
    """The index in SWIPES of the swipe that this move completes, or -1."""
    across, down = x - game._swipe_start[0], y - game._swipe_start[1]
    distance = max(abs(across), abs(down))
    if game._swipe_state == AWAY:
        if distance < reach / 2:
            game._swipe_state = BACK
    elif distance >= reach and not (draggable and isinstance(game._dragged, draggable)):
        game._swipe_state = AWAY
        return int(across > 0) if abs(across) > abs(down) else 2 + int(down > 0)
    return -1


def is_tap() -> bool:
    """Whether the finger that is lifting made no swipe, and touched no sprite."""
    return game._swipe_state == STILL and game._dragged is None
