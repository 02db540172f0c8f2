"""Find which hit boxes meet, and run the handlers."""

import math
from typing import Any

from apl_sprites.runtime.engine.motion import centre, scale_along
from apl_sprites.runtime.intrinsics import (
    body_of,
    invoke,
    living,
    neighbours,
    peek,
    position,
    position_after,
    rarely,
    splice,
    sprite_at,
    usually,
)

CELLS_A_ROW = 4096
KEYS_EACH = 4


def touches(self: Any, other: Any) -> Any:
    return bool(self) and bool(other) and _meets(self, body_of(self).box, other)


def _meets(self: Any, box: Any, other: Any) -> Any:
    return _meets_along(self, box, other, 0, self.x - other.x) and _meets_along(self, box, other, 1, self.y - other.y)


def _meets_along(self: Any, box: Any, other: Any, axis: int, apart: Any) -> Any:
    theirs = body_of(other).box
    own_scale, their_scale = scale_along(self, axis), scale_along(other, axis)
    shift = centre(self, box, axis) * own_scale - centre(other, theirs, axis) * their_scale
    return abs(apart + shift) < box.half[axis] * abs(own_scale) + theirs.half[axis] * abs(their_scale)


def cell_key(self: Any, box: Any, size: Any, back: Any) -> Any:
    """Cells are twice as large as the distance at which two boxes meet, so a target can be met in only four."""
    column = math.floor((self.x + (centre(self, box, 0) * self.scale - size[0] * back)) / size[0])
    row = math.floor((self.y + (centre(self, box, 1) * self.scale - size[1] * back)) / size[1])
    return column + row * CELLS_A_ROW


def detect(self: Any, watch: Any) -> None:
    if watch.first:
        setattr(self, watch.before, getattr(self, watch.met).copy())
    met: Any = []
    if watch.switch is None or getattr(self, watch.switch):
        if watch.cell:
            keys = neighbours(watch)
            at = position(keys, cell_key(self, watch.box, watch.cell, 0))
            while at >= 0:
                usually(watch.candidates)
                _note(self, watch, sprite_at(watch.target, at // KEYS_EACH), met)
                at = position_after(keys, peek(keys, at), at)
        else:
            for other in living(watch.target):
                _note(self, watch, other, met)
    setattr(self, watch.met, met)


def _note(self: Any, watch: Any, other: Any, met: Any) -> None:
    if (type(self) is not watch.target or other != self) and _meets(self, watch.box, other):
        splice(met, None, None, (other,))


def meet(self: Any, watch: Any) -> None:
    met = getattr(self, watch.met).copy()
    if met:
        rarely()
        for other in met:
            usually(watch.contacts)
            if self and other and not (watch.first and other in getattr(self, watch.before)):
                invoke(self, watch.method, other)


def bounds(self: Any, box: Any) -> Any:
    """Left, top, right and bottom."""
    wide, tall = scale_along(self, 0), scale_along(self, 1)
    x, y = self.x + centre(self, box, 0) * wide, self.y + centre(self, box, 1) * tall
    across, down = box.half[0] * abs(wide), box.half[1] * abs(tall)
    return x - across, y - down, x + across, y + down
