"""Move a remote's focus. `shown` says which buttons can have it, and its first item stands for no button."""

import math
from typing import Any

from apl_sprites.runtime.engine.overlaps import bounds
from apl_sprites.runtime.intrinsics import body_of, game, living, peek, position, stage_side

SIDEWAYS_COST = 3
"""How much more a distance to the side counts than one straight ahead. Past that slope, an arrow does not reach."""


def _can_have_focus(sprite: Any) -> Any:
    x, y = sprite.x - game._camera_x, sprite.y - game._camera_y
    return sprite.visible and 0 <= x <= stage_side(0) and 0 <= y <= stage_side(1)


def clear() -> None:
    game._focused_button, game._focused_sprite = 0, None


def keep(shown: Any, classes: Any) -> None:
    """If what had the focus has gone, the first button takes it, or else the first sprite."""
    focused = game._focused_sprite
    if not (peek(shown, game._focused_button) or (focused and _can_have_focus(focused))):
        game._focused_button, game._focused_sprite = max(position(shown, True), 0), None
        for cls in classes:
            for sprite in living(cls):
                if not game._focused_button and game._focused_sprite is None and _can_have_focus(sprite):
                    game._focused_sprite = sprite


def _box(sprite: Any) -> Any:
    left, top, right, bottom = bounds(sprite, body_of(sprite).drawn)
    return left - game._camera_x, top - game._camera_y, right - left, bottom - top


def _middle(box: Any) -> Any:
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def measure(sprite: Any) -> None:
    game._focused_box = _box(sprite)


def point() -> None:
    """Select touches the focused sprite in its middle."""
    game._pointer_x, game._pointer_y = _middle(game._focused_box)


def _cost(dx: int, dy: int, across: Any, down: Any) -> Any:
    ahead, aside = across * dx + down * dy, abs(across * dy + down * dx)
    return ahead + SIDEWAYS_COST * aside if SIDEWAYS_COST * ahead > aside + 1 else math.inf


def move(dx: int, dy: int, shown: Any, xs: Any, ys: Any, classes: Any) -> None:
    """To the nearest button or sprite that way, if there is one."""
    start = game._focused_button
    x, y = (peek(xs, start), peek(ys, start)) if start else _middle(game._focused_box)
    least = math.inf
    for number in range(len(shown)):
        cost = _cost(dx, dy, peek(xs, number) - x, peek(ys, number) - y)
        if peek(shown, number) and cost < least:
            least, game._focused_button, game._focused_sprite = cost, number, None
    for cls in classes:
        for sprite in living(cls):
            to_x, to_y = _middle(_box(sprite))
            cost = _cost(dx, dy, to_x - x, to_y - y)
            if cost < least and _can_have_focus(sprite):
                least, game._focused_button, game._focused_sprite = cost, 0, sprite
