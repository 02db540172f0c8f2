"""Backgrounds and maps."""

import math
import os
from collections.abc import Callable
from functools import partial
from typing import Any

from PIL import ImageColor

from apl_sprites.api.game import layers_of
from apl_sprites.api.maps import TileMap
from apl_sprites.api.pictures import Backdrop
from apl_sprites.art.backdrops import read_backdrop
from apl_sprites.art.maps import Layer, bake
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.boards import changeable_tiles
from apl_sprites.compiler.backend.drawing import Drawing
from apl_sprites.compiler.backend.geometry import FILLING, OVERSIZED, UPRIGHT, pixels_per_unit, placed
from apl_sprites.compiler.engine.terrain import declarer, level_of, map_of
from apl_sprites.compiler.frontend.source import attribute_place
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import NUMBER
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError, Where, did_you_mean

MOST_COPIES = 500


def colour(given: object, where: Where) -> str:
    try:
        channels = (*given, 255)[:4] if isinstance(given, tuple) else ImageColor.getcolor(str(given), "RGBA")
        return "#" + bytes(channels).hex().removesuffix("ff")
    except ValueError:
        remedy = (
            did_you_mean(given, ImageColor.colormap) or 'Give a name such as "skyblue", or digits such as "#87ceeb".'
        )
        raise BuildError(where, f'"{given}" is not a colour', remedy) from None


def _grouped[T](world: World, key: Callable[[Entity], T | None]) -> dict[T, list[Entity]]:
    """The stages that have each thing."""
    groups: dict[T, list[Entity]] = {}
    for stage in world.stages:
        if thing := key(stage):
            groups.setdefault(thing, []).append(stage)
    return groups


def _within(drawing: Drawing, stages: list[Entity], items: list[Json]) -> list[Json]:
    shown = drawing.only_in(stages)
    return [{"type": "Container", **FILLING, **shown, "items": items}] if shown and items else items


def _behind(world: World, stage: Entity) -> tuple[tuple[object, Where], ...]:
    """The layers of a stage's own background, or else the game's, or else its map's colour."""
    owner, tilemap = declarer(world, stage, "background").cls, map_of(world, stage)
    if given := owner.background:
        where = attribute_place(owner, "background")
        return tuple((layer, where) for layer in layers_of(given))
    if tilemap and (fill := level_of(world, tilemap).background):
        return ((fill, tilemap.where),)
    return ()


def backgrounds(drawing: Drawing) -> list[Json]:
    items = []
    for layers, stages in _grouped(drawing.world, partial(_behind, drawing.world)).items():
        items += _within(drawing, stages, [_background(drawing, *layer) for layer in layers])
    return items


def _background(drawing: Drawing, given: Any, where: Where) -> Json:
    world = drawing.world
    if isinstance(given, tuple) or (isinstance(given, str) and not os.path.splitext(given)[1][1:].isalpha()):
        return {"type": "Frame", **FILLING, "backgroundColor": colour(given, where)}
    repeats = isinstance(given, Backdrop)
    backdrop = given if repeats else Backdrop(given)
    backdrop.where = backdrop.where if repeats else where
    read = partial(read_backdrop, backdrop, pixels_per_unit(world.size), None if repeats else world.size)
    layer = world.remember(("backdrop", backdrop if repeats else where.beside(given)), read)
    world.files.update(dict.fromkeys(layer.files))
    x, y = _shifts(drawing, layer)
    period = layer.size[0]
    copies = math.ceil(world.size[0] / period) + (not x.constant)
    if copies > MOST_COPIES:
        cause = f"this picture would repeat {copies:,} times across the stage, and the limit is {MOST_COPIES}"
        raise BuildError(backdrop.where, cause, "Make the picture wider, or the stage narrower.")
    if not x.constant:
        turns = ops.call("Math.floor", NUMBER, ops.arithmetic("/", x, period))
        x = ops.arithmetic("-", x, ops.arithmetic("*", turns, period))
    return _pictures(drawing, layer, [copy * period for copy in range(copies)], x, y)


def _shifts(drawing: Drawing, layer: Layer) -> tuple[Expr, Expr]:
    pairs = zip(drawing.camera(), layer.parallax, strict=True)
    x, y = (ops.arithmetic("*", camera, factor, NUMBER) if factor else ops.number(0) for camera, factor in pairs)
    return x, y


def _pictures(drawing: Drawing, layer: Layer, offsets: list[float], x: Expr, y: Expr) -> Json:
    pieces = [(piece, piece.x + offset) for offset in offsets for piece in layer.pieces]
    width = max([drawing.world.size[0], *(left + piece.width for piece, left in pieces)])
    height = max([drawing.world.size[1], *(piece.y + piece.height for piece, _ in pieces)])
    images = [
        {"type": "Image", "source": drawing.url(piece.asset), "scale": "fill", **UPRIGHT}
        | placed(piece.width, piece.height, left, piece.y)
        for piece, left in pieces
    ]
    if drawing.world.scenes:  # These are only fetched: every scene's at full size would fill a device's memory.
        drawing.preloads |= {drawing.url(piece.asset): (1, 1) for piece in layer.pieces}
    return {"type": "Container", **placed(width, height), **OVERSIZED, **drawing.scrolling(x, y), "items": images}


def maps(drawing: Drawing, front: bool) -> list[Json]:
    """The layers that go behind the sprites, or those that go in front."""
    groups = _grouped(drawing.world, partial(map_of, drawing.world)).items()
    return [part for tilemap, stages in groups for part in _within(drawing, stages, _map(drawing, tilemap, front))]


def _map(drawing: Drawing, tilemap: TileMap, front: bool) -> list[Json]:
    world = drawing.world
    level = level_of(world, tilemap)
    layers = world.remember(("baked", tilemap), lambda: bake(level, pixels_per_unit(world.size), world.size))
    items = [_pictures(drawing, layer, [0], *_shifts(drawing, layer)) for layer in layers if layer.front == front]
    return items if front else items + changeable_tiles(drawing, tilemap)
