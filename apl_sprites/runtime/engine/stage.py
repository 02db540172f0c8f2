"""Time, the camera, the finger and music."""

from typing import Any

from apl_sprites.runtime.engine.overlaps import bounds
from apl_sprites.runtime.intrinsics import (
    body_of,
    depth,
    game,
    invoke,
    living,
    media,
    now,
    sole_class,
    sprite_at,
    stage_side,
)


def seconds(_: Any) -> Any:
    return (now() - game._epoch) / game.fps


def width(_: Any) -> Any:
    return stage_side(0)


def height(_: Any) -> Any:
    return stage_side(1)


def ticks_in(seconds: Any) -> Any:
    return max(round(seconds * game.fps), 1)


def aim(follow: Any, lag: float, ends: Any) -> None:
    """`ends` is the map's size, or None."""
    only = sole_class(follow)
    target: Any = None if only else follow.first()
    if len(living(only)) if only else target is not None:
        target = sprite_at(only, 0) if only else target
        width, height = stage_side(0), stage_side(1)
        if ends is None or ends[0] > width:
            game._camera_x = _toward(game._camera_x, target.x - width / 2, ends and ends[0] - width, lag)
        if ends is None or ends[1] > height:
            game._camera_y = _toward(game._camera_y, target.y - height / 2, ends and ends[1] - height, lag)
        if lag:
            game._framed = True


def _toward(old: Any, new: Any, most: Any, lag: float) -> Any:
    if most is not None:
        new = max(0, min(new, most))
    return old + (new - old) / (1 + lag * game.fps) if lag and game._framed and abs(new - old) > 0.1 else new


def finger_down(classes: Any) -> None:
    """The sprite on top takes it."""
    x, y = game._pointer_x + game._camera_x, game._pointer_y + game._camera_y
    top, highest = None, 0
    for cls in classes:
        for sprite in living(cls):
            left, above, right, below = bounds(sprite, body_of(sprite).drawn)
            if sprite.visible and left <= x <= right and above <= y <= below and depth(sprite) > highest:
                top, highest = sprite, depth(sprite)
    game._dragged = top


def tell(sprite: Any, dragging: bool) -> None:
    body = body_of(sprite)
    for handler in body.on_drag if dragging else body.on_tap:
        if sprite:
            invoke(sprite, handler.method, game._pointer_x + game._camera_x, game._pointer_y + game._camera_y)


def play_music(music: Any) -> None:
    if game._music != music:
        game._music = music
        media("play", music)


def stop_music(music: Any) -> None:
    if game._music == music:
        game._music = None
        media("pause", type(music))
