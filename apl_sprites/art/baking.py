"""A map's fixed layers as a few large images. Separate tiles would show seams, and cost a component each."""

import itertools
import math
from collections.abc import Iterator, Sequence

from PIL.Image import Image

from apl_sprites.api.declaration import Pair
from apl_sprites.art.level import Level, Plane, Stamp
from apl_sprites.art.limits import MAX_LAYER_PLACES, MAX_MAP_PIXELS, MAX_PAINTED_PIXELS, within
from apl_sprites.art.pictures import blank
from apl_sprites.art.pieces import Box, Canvas, Layer, cut
from apl_sprites.art.scaling import wanted_scale

SMALLER = "Use smaller tiles or fewer layers, or split it into levels."


def bake(level: Level, pixels_per_unit: float, view: Pair | None = None) -> list[Layer]:
    """Layers in drawing order. A piece is drawn at its place, less the camera's top left times `parallax`.

    `view` is the stage's size. Tiled measures parallax from the middle of the view, so lining up as it does needs it.
    """
    scenery = level.scenery
    pixel = (level.tile[0] / scenery.tile[0], level.tile[1] / scenery.tile[1])
    view_pixels = (view[0] / pixel[0], view[1] / pixel[1]) if view else None
    styles, canvases = [], []
    held = painted = count = 0
    planes = sorted((plane for plane in scenery.planes if plane.stamps), key=lambda plane: plane.front)
    for (parallax, front), group in itertools.groupby(planes, lambda plane: (plane.parallax, plane.front)):
        window = _window(level, parallax, view_pixels)
        seen = (stamp for plane in group for stamp in _seen(plane, window))
        stamps = list(itertools.islice(seen, MAX_LAYER_PLACES + 1))
        count += len(stamps)
        within(MAX_LAYER_PLACES, count, scenery.where, "This map", "tiles and repeated pictures or more", SMALLER)
        if not stamps:
            continue
        left, top, right, bottom = _bounds(stamps, window)
        held += (right - left) * (bottom - top)
        painted += sum(stamp.picture.width * stamp.picture.height for stamp in stamps)
        within(MAX_MAP_PIXELS, held, scenery.where, "This map", "pixels or more", SMALLER)
        within(MAX_PAINTED_PIXELS, painted, scenery.where, "This map", "pixels or more in all its tiles", SMALLER)
        corner = ((left - window[0]) * pixel[0], (top - window[1]) * pixel[1])
        canvases.append(Canvas(_paint(stamps, (left, top, right, bottom)), corner, pixel, scenery.smooth))
        styles.append((parallax, front))

    wanted = wanted_scale(scenery.tile, level.tile, pixels_per_unit, scenery.smooth)
    size = (level.columns * level.tile[0], level.rows * level.tile[1])
    cuts = zip(cut(canvases, wanted, scenery.name, scenery.tile), styles, strict=True)
    return [Layer(pieces, parallax, size, front, level.files) for pieces, (parallax, front) in cuts if pieces]


def _window(level: Level, parallax: Pair, view: Pair | None) -> Box:
    """The part of a layer, in pixels, that a camera inside the map can see."""
    spans = []
    for axis, count in enumerate((level.columns, level.rows)):
        length, factor = count * level.scenery.tile[axis], parallax[axis]
        start, reach = 0, length * max(1, factor)
        if view:
            start = round((factor - 1) * (view[axis] / 2 - level.scenery.parallax_origin[axis]))
            reach = view[axis] + factor * max(0, length - view[axis])
        spans.append((start, start + math.ceil(round(reach, 6))))
    (left, right), (top, bottom) = spans
    return left, top, right, bottom


def _seen(plane: Plane, window: Box) -> Iterator[Stamp]:
    left, top, right, bottom = window
    for picture, x, y in plane.stamps:
        for copy_y in _copies(y, picture.height, top, bottom, plane.repeat[1]):
            for copy_x in _copies(x, picture.width, left, right, plane.repeat[0]):
                yield Stamp(picture, copy_x, copy_y)


def _copies(at: int, length: int, start: int, end: int, repeats: bool) -> Sequence[int]:
    """Where along one axis a picture is seen, between `start` and `end`."""
    if repeats:
        return range(start - (start - at) % length, end, length)
    return (at,) if start - length < at < end else ()


def _bounds(stamps: list[Stamp], window: Box) -> Box:
    return (
        max(window[0], min(stamp.x for stamp in stamps)),
        max(window[1], min(stamp.y for stamp in stamps)),
        min(window[2], max(stamp.x + stamp.picture.width for stamp in stamps)),
        min(window[3], max(stamp.y + stamp.picture.height for stamp in stamps)),
    )


def _paint(stamps: list[Stamp], box: Box) -> Image:
    left, top, right, bottom = box
    canvas = blank(right - left, bottom - top)
    pictures = {id(stamp.picture): stamp.picture for stamp in stamps}
    opaque = {key for key, picture in pictures.items() if picture.getchannel("A").getextrema()[0] == 255}
    for picture, x, y in stamps:
        draw = canvas.paste if id(picture) in opaque else canvas.alpha_composite
        draw(picture, (x - left, y - top))
    return canvas
