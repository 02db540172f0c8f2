"""Velocity, forces, walls and edges. An axis is 0 for x and 1 for y."""

import math
from typing import Any

from apl_sprites.runtime.engine.tiles import code_at
from apl_sprites.runtime.intrinsics import (
    body_of,
    game,
    invoke,
    now,
    peek,
    stage_expands,
    stage_side,
    terrain,
    timeline_of,
    used,
)

GAP = 0.001
"""Boxes that only share an edge do not meet, whatever rounding has done to them."""


def span(self: Any, box: Any, axis: int) -> Any:
    """A box's two edges, from the anchor."""
    middle = centre(self, box, axis)
    return middle - box.half[axis], middle + box.half[axis]


def centre(self: Any, box: Any, axis: int) -> Any:
    at = box.at[axis]
    return box.middle[axis] + (-at if at and (self.flip_y if axis else self.flip_x) else at)


def scale_along(self: Any, axis: int) -> Any:
    stretch = body_of(self).stretches[axis]
    return self.scale * getattr(self, stretch) if stretch else self.scale


def _end(axis: int) -> Any:
    """The far edge: the map's, or the stage's if that is further."""
    end = peek(terrain().ends[axis], game._map)
    return max(end, stage_side(axis)) if stage_expands() else end


def is_awake(self: Any) -> Any:
    """One that sleeps does so from half a stage beyond the screen's edge."""
    if not body_of(self).sleeps:
        return True
    width, height = stage_side(0), stage_side(1)
    return abs(self.x - game._camera_x - width / 2) < width and abs(self.y - game._camera_y - height / 2) < height


def move(self: Any) -> None:
    body = body_of(self)
    falls, x, y = used(self._gravity), self.x, self.y
    side = _along(self, body, 0, self._ax, self._friction, False)
    if body.on_wall:
        self._wall_x = "right" if side > 0 else "left" if side < 0 else ""
    side = _along(self, body, 1, self._ay, 0 if falls else self._friction, falls)
    if body.on_wall:
        self._wall_y = "top" if side < 0 else "bottom" if side > 0 and not falls else ""
    if body.on_land:
        self._landed = side > 0 and not self._on_ground
    if falls and timeline_of(self).grounds and self._on_ground and side <= 0:
        self._stood_x, self._stood_y, self._stood_at = x, y, now()
    if falls or body.on_land:
        self._on_ground = side > 0
    if falls and side <= 0:
        self.vy = _limited(self.vy + self._gravity / game.fps, body.top_speed[1])


def find_ground(self: Any) -> None:
    """A sprite that is spawned on the ground is on it from the first."""
    if used(self._gravity) and self.vy >= 0:
        body = body_of(self)
        far = span(self, body.solid, 1)[1]
        rests = body.edges[1] == "stop" and self.y + far >= _end(1)
        self._on_ground = rests or (body.walls and _wall_ahead(self, body, 1, self.y + far, 0, 1) is not None)


def bump(self: Any) -> None:
    body = body_of(self)
    for side in (self._wall_x, self._wall_y):
        for handler in body.on_wall:
            if side and self:
                invoke(self, handler.method, side)
    for handler in body.on_land:
        if self._landed and self:
            invoke(self, handler.method)
    if body.sleeps and not is_awake(self):
        self._wall_x, self._wall_y, self._landed = "", "", False


def _limited(speed: Any, top: Any) -> Any:
    return speed if top is None else max(-top, min(speed, top))


def _along(self: Any, body: Any, axis: int, push: Any, friction: Any, falls: bool) -> Any:
    """Gives the side on which the sprite was stopped: -1, 1, or 0 for none."""
    place, speed = (self.y, self.vy) if axis else (self.x, self.vx)
    if push:
        speed += push / game.fps
    elif used(friction) and used(speed):
        slowing = friction / game.fps
        speed = max(speed - slowing, 0) if speed > 0 else min(speed + slowing, 0)
    speed = _limited(speed, body.top_speed[axis])
    edges, side = body.edges[axis], 0
    if not used(speed) and edges == "pass":
        return 0
    near, far = span(self, body.solid, axis)
    step = speed / game.fps if used(speed) else 0
    wall = None
    if body.walls and (falls or step):
        way = -1 if step < 0 else 1
        lead = near if step < 0 else far
        wall = _wall_ahead(self, body, axis, place + lead, step, way)
    if wall is None:
        place += step
    else:
        place, side = wall - lead, way
    end = _end(axis)
    if edges == "stop" or edges == "bounce":
        if place < -near:
            place, side = -near, -1 if speed < 0 else 0
        elif place >= end - far:
            place, side = end - far, 1 if speed > 0 or (falls and speed == 0) else 0
    elif edges == "wrap":
        if place < -far and speed <= 0:
            place += end + far - near
        elif place > end - near and speed >= 0:
            place -= end + far - near
    elif edges == "vanish" and ((place < -far and speed <= 0) or (place > end - near and speed >= 0)):
        self.destroy()
    if edges == "bounce":
        if side:
            speed = _rebound(speed, side, place - self.y, self._gravity) if falls else -speed
    elif falls or used(push) or used(friction):  # Otherwise it walks on when the wall ends.
        speed = 0 if side else speed
    if axis:
        self.y, self.vy = place, speed
    else:
        self.x, self.vx = place, speed
    return side


def _rebound(speed: Any, side: Any, fallen: Any, gravity: Any) -> Any:
    """The speed that keeps a falling sprite's energy. If it were only reversed, each bounce would go higher."""
    half_step = gravity / game.fps / 2
    true_speed = speed - half_step
    return side * (half_step - math.sqrt(max(true_speed * true_speed + 2 * gravity * fallen, 0)))


def _wall_ahead(self: Any, body: Any, axis: int, edge: Any, step: Any, way: Any) -> Any:
    """Where the first line between tiles is that stops a leading edge, or None. Every line crossed is tried."""
    maps = terrain()
    size, across = peek(maps.tile[axis], game._map), peek(maps.tile[1 - axis], game._map)
    beside = (self.x if axis else self.y) + span(self, body.solid, 1 - axis)[0]
    least = maps.first_floor if axis and way > 0 else maps.first_wall
    for line in range(math.ceil((edge * way - GAP) / size), math.floor((edge + step) * way / size) + 1):
        ahead = line if way > 0 else -1 - line
        for offset in body.probes[1 - axis]:
            other = math.floor((beside + offset) / across)
            if (code_at(other, ahead) if axis else code_at(ahead, other)) >= least:
                return line * way * size
    return None
