"""What the parts of the view share: the camera, colours, and art at a screen's resolution."""

from collections.abc import Sequence

from PIL import ImageColor

from apl_sprites.art.atlas import pack
from apl_sprites.art.sheets import Frames
from apl_sprites.compiler.engine.locales import LOCALE
from apl_sprites.compiler.engine.viewing import field_of, showing
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import RAW, STR
from apl_sprites.compiler.ir.view import ORIGIN, Atlas, Point
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError, Where, did_you_mean

LARGEST_SCREEN = (1920, 1080)
"""In pixels. Art is scaled up for this, either way up."""


def point(x: float, y: float) -> Point:
    return ops.number(x), ops.number(y)


def in_locale(texts: list[str]) -> Expr:
    """The player's, of a text for each of the game's locales."""
    return ops.index(ops.const(tuple(texts), RAW), LOCALE, STR) if len(set(texts)) > 1 else ops.const(texts[0], STR)


def camera(world: World) -> Point:
    return field_of(world, world.game, "_camera_x"), field_of(world, world.game, "_camera_y")


def against(x: Expr, y: Expr) -> Point:
    """The offset of what scrolls as a camera moves to this place."""
    return ORIGIN if x.constant and y.constant else (ops.make("neg", x.type, x), ops.make("neg", y.type, y))


def shown_with(world: World, stage: Entity) -> Expr:
    """Whether a stage's labels and grids show. The game's do in every scene."""
    return ops.TRUE if stage is world.game else showing(world, [stage])


def colour(given: object, where: Where) -> str:
    try:
        channels = (*given, 255)[:4] if isinstance(given, tuple) else ImageColor.getcolor(str(given), "RGBA")
        return "#" + bytes(channels).hex().removesuffix("ff")
    except ValueError:
        remedy = (
            did_you_mean(given, ImageColor.colormap) or 'Give a name such as "skyblue", or digits such as "#87ceeb".'
        )
        raise BuildError(where, f'"{given}" is not a colour', remedy) from None


def pixels_per_unit(world: World) -> float:
    width, height = world.size
    return max(min(across / width, down / height) for across, down in (LARGEST_SCREEN, LARGEST_SCREEN[::-1]))


def atlas_of(world: World, frames: Frames, cells: Sequence[int], scale: float = 1) -> Atlas:
    """Packs some cells of a sheet into one of the bundle's images. `scale` is the largest that they are drawn at."""
    key = ("atlas", id(frames), tuple(cells), scale)
    packed = world.remember(key, lambda: pack(frames, cells, pixels_per_unit(world) * scale))
    return Atlas(world.asset(packed.asset), packed.size, packed.corners)
