"""Backgrounds and maps."""

import math
import os
from collections.abc import Callable
from functools import partial
from typing import Any

from apl_sprites.api.game import layers_of
from apl_sprites.api.maps import TileMap
from apl_sprites.api.pictures import Backdrop
from apl_sprites.art.backdrops import read_backdrop, read_blurred
from apl_sprites.art.maps import Layer, bake
from apl_sprites.compiler.engine.screen import expands, stage_size
from apl_sprites.compiler.engine.terrain import declarer, level_of, map_of
from apl_sprites.compiler.engine.view.boards import changeable_tiles
from apl_sprites.compiler.engine.view.common import against, camera, colour, pixels_per_unit, point
from apl_sprites.compiler.engine.viewing import showing
from apl_sprites.compiler.frontend.source import attribute_place
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import NUMBER
from apl_sprites.compiler.ir.view import ZERO, Container, Node, Picture, Point, Rectangle
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError, Where

MAX_COPIES = 500
WIDEST_SCREEN = 2.4
"""In its own heights, less the buttons' row."""


def backgrounds(world: World) -> list[Node]:
    return _by_stage(world, partial(_behind, world), lambda layers: [_background(world, *each) for each in layers])


def margins(world: World) -> list[Node]:
    """The colour at the back of the background, or a blur of the picture there."""

    def fill(layers: tuple[tuple[Any, Where], ...]) -> list[Node]:
        given, where = layers[0]
        if _is_colour(given):
            return [Rectangle(color=colour(given, where))]
        path, where = (given.path, given.where) if isinstance(given, Backdrop) else (given, where)
        asset = world.remember(("blurred", where.beside(path)), lambda: read_blurred(path, where))
        return [Picture(id="margins", asset=world.asset(asset))]

    return _by_stage(world, partial(_behind, world), fill)


def _is_colour(given: object) -> bool:
    return isinstance(given, tuple) or (isinstance(given, str) and not os.path.splitext(given)[1][1:].isalpha())


def maps(world: World, front: bool) -> list[Node]:
    """The layers that go behind the sprites, or those that go in front."""
    return _by_stage(world, partial(map_of, world), partial(_map, world, front))


def _by_stage[T](world: World, setting: Callable[[Entity], T | None], draw: Callable[[T], list[Node]]) -> list[Node]:
    """Draws each value of a setting once, to show in the stages that have it."""
    groups: dict[T, list[Entity]] = {}
    for stage in world.stages:
        if value := setting(stage):
            groups.setdefault(value, []).append(stage)
    nodes: list[Node] = []
    for value, stages in groups.items():
        items, visible = draw(value), showing(world, stages)
        nodes += [Container(visible=visible, items=items)] if items and visible is not ops.TRUE else items
    return nodes


def _behind(world: World, stage: Entity) -> tuple[tuple[object, Where], ...]:
    """The layers of a stage's own background, or else the game's, or else its map's colour."""
    owner, tilemap = declarer(world, stage, "background").cls, map_of(world, stage)
    if given := owner.background:
        where = attribute_place(owner, "background")
        return tuple((layer, where) for layer in layers_of(given))
    if tilemap and (fill := level_of(world, tilemap).background):
        return ((fill, tilemap.where),)
    return ()


def _background(world: World, given: Any, where: Where) -> Node:
    if _is_colour(given):
        return Rectangle(color=colour(given, where))
    repeats = isinstance(given, Backdrop)
    backdrop = given if repeats else Backdrop(given)
    backdrop.where = backdrop.where if repeats else where
    read = partial(read_backdrop, backdrop, pixels_per_unit(world), None if repeats else world.size)
    layer = world.remember(("backdrop", backdrop if repeats else where.beside(given)), read)
    world.files.update(dict.fromkeys(layer.files))
    if expands(world) and not repeats:
        return _covering(world, layer)
    x, y = _scrolled(world, layer)
    period = layer.size[0]
    widest = max(world.size[0], WIDEST_SCREEN * world.size[1] * expands(world))
    copies = math.ceil(widest / period) + (not x.constant)
    if copies > MAX_COPIES:
        cause = f"this picture would repeat {copies:,} times across the stage, and the limit is {MAX_COPIES}"
        raise BuildError(backdrop.where, cause, "Make the picture wider, or the stage narrower.")
    if not x.constant:
        turns = ops.call("Math.floor", NUMBER, ops.arithmetic("/", x, period))
        x = ops.arithmetic("-", x, ops.arithmetic("*", turns, period))
    return _pictures(world, layer, [copy * period for copy in range(copies)], x, y)


def _covering(world: World, layer: Layer) -> Node:
    """A picture that grows about its middle until it covers an expanded stage."""
    size = stage_size(world)
    zoom = ops.call("Math.max", NUMBER, *(ops.arithmetic("/", size[n], world.size[n], NUMBER) for n in (0, 1)))

    def zoomed(length: float) -> Expr:
        return ops.arithmetic("*", zoom, length)

    def edge(axis: int, place: float) -> Expr:
        return ops.arithmetic("+", zoomed(place - world.size[axis] / 2), ops.arithmetic("/", size[axis], 2, NUMBER))

    items: list[Node] = [
        Picture(
            at=(edge(0, each.x), edge(1, each.y)),
            size=(zoomed(each.width), zoomed(each.height)),
            asset=world.asset(each.asset),
        )
        for each in layer.pieces
    ]
    return Container(items=items)


def _map(world: World, front: bool, tilemap: TileMap) -> list[Node]:
    level = level_of(world, tilemap)
    layers = world.remember(("baked", tilemap), lambda: bake(level, pixels_per_unit(world), world.size))
    items = [_pictures(world, layer, [0], *_scrolled(world, layer)) for layer in layers if layer.front == front]
    return items if front else items + changeable_tiles(world, tilemap)


def _scrolled(world: World, layer: Layer) -> Point:
    """How far the camera has moved, as a layer with parallax sees it."""
    pairs = zip(camera(world), layer.parallax, strict=True)
    x, y = (ops.arithmetic("*", moved, factor, NUMBER) if factor else ZERO for moved, factor in pairs)
    return x, y


def _pictures(world: World, layer: Layer, copies: list[float], x: Expr, y: Expr) -> Node:
    """`copies` has the left edge of each copy of the layer."""
    pieces = [(piece, piece.x + left) for left in copies for piece in layer.pieces]
    width = max([world.size[0], *(left + piece.width for piece, left in pieces)])
    height = max([world.size[1], *(piece.y + piece.height for piece, _ in pieces)])
    items: list[Node] = [
        Picture(at=point(left, piece.y), size=(piece.width, piece.height), asset=world.asset(piece.asset))
        for piece, left in pieces
    ]
    return Container(size=(width, height), offset=against(x, y), items=items)
