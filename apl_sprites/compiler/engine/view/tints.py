"""Tints. A device cannot colour a picture cheaply, so the build packs a copy of each cell for each colour."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PIL import Image, ImageChops

from apl_sprites.api.declaration import is_rgb
from apl_sprites.art.sheets import Frames
from apl_sprites.compiler.engine.looks import is_built_in, is_read, sources_of
from apl_sprites.compiler.engine.view.common import colour
from apl_sprites.compiler.engine.viewing import field_of
from apl_sprites.compiler.frontend.source import attribute_place
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError
from apl_sprites.limits import MAX_TINTS


def tints_of(world: World, entity: Entity) -> dict[Any, str]:
    """Each value that the class's `tint` can hold, other than None, with its colour."""
    if not is_built_in(world, entity, "tint") or not (entity.varying("tint") or entity.cls.tint):
        return {}
    try:
        return world.remember(("tints", entity), lambda: _tints(world, entity))
    except BuildError:
        if is_read(world, entity, "tint"):
            return {}  # It is a field of the user's own.
        raise


def _constants(value: Any) -> Iterator[Any]:
    if isinstance(value, str) or is_rgb(value):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from _constants(item)


def _tints(world: World, entity: Entity) -> dict[Any, str]:
    tint, found = field_of(world, entity, "tint"), {}
    where = entity.cells["tint"].where or attribute_place(entity.cls, "tint")
    remedy = 'Assign None or a colour such as "red", or pick one from a list that is written in the code.'
    unseen = BuildError(where, f"the build cannot see which colours {entity.name}.tint takes", remedy)
    for source, is_whole in sources_of(world, tint):
        if is_whole and not source.constant:
            raise unseen
        if is_whole and source.value not in (None, ""):
            found[source.value] = colour(source.value, where)
        for held in _constants(source.value) if source.constant else ():
            with suppress(BuildError):  # A table may hold other things too.
                found |= {held: colour(held, where)} if isinstance(held, str) == (tint.type.kind == "str") else {}
    if not found and tint.type.kind != "none":
        raise unseen
    if len(found) > MAX_TINTS:
        cause = f"{entity.name} has {len(found)} tints, and the limit is {MAX_TINTS}"
        raise BuildError(where, cause, "Use fewer: each is a copy of the class's pictures.")
    return found


def with_tints(world: World, frames: Frames, colours: tuple[str, ...]) -> Frames:
    """The sheet, followed by a copy in each colour. A colour multiplies the picture's, as far as its opacity says."""

    def tinted(image: Image.Image, code: str) -> Image.Image:
        *channels, strength = (*bytes.fromhex(code[1:]), 255)[:4]
        shade = tuple(255 - (255 - channel) * strength // 255 for channel in channels)
        return ImageChops.multiply(image, Image.new("RGBA", image.size, (*shade, 255)))

    def make() -> Frames:
        return replace(frames, images=[*frames.images, *(tinted(i, code) for code in colours for i in frames.images)])

    return world.remember(("tinted", id(frames), colours), make) if colours else frames
