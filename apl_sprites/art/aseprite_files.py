"""Aseprite's own files, `.aseprite` and `.ase`."""

from pathlib import Path

from aseprite import AsepriteError, BlendMode, LoopDirection, Sprite
from PIL.Image import Image

from apl_sprites.api.pictures import Clip
from apl_sprites.art.files import read_bytes
from apl_sprites.art.limits import MAX_FRAMES, MAX_PICTURE_BYTES, MAX_TAGS, within
from apl_sprites.art.tags import Tag, cells_by_position, make_clips
from apl_sprites.errors import BuildError, Where

MAX_ASEPRITE_PIXELS = 8_000_000
"""Over all frames and layers. The library blends them one by one, in Python."""
EXPORT = "Use File > Export Sprite Sheet, with JSON data, and name the JSON file."
DIRECTIONS = {
    LoopDirection.REVERSE: "reverse",
    LoopDirection.PING_PONG: "pingpong",
    LoopDirection.PING_PONG_REVERSE: "pingpong_reverse",
}


def read_aseprite(path: Path, where: Where) -> tuple[list[Image], dict[str, Clip]]:
    """The frames, with their visible layers flattened, and a clip for each tag."""
    name = f'"{path.name}"'
    try:
        sprite = Sprite.from_bytes(read_bytes(path, where, MAX_PICTURE_BYTES))
        _check(sprite, name, where)
        images = [sprite.image(frame=number) for number in range(len(sprite.frames))]
    except (AsepriteError, ValueError, IndexError) as error:
        raise BuildError(where, f"{name} is damaged, or is not Aseprite's: {error}", "Save it again.") from None
    tags = [
        Tag(tag.name, tag.from_frame, tag.to_frame, DIRECTIONS.get(tag.direction, "forward"), tag.repeat, where)
        for tag in sprite.tags
    ]
    seconds = [max(frame.duration_ms, 1) / 1000 for frame in sprite.frames]
    return images, make_clips(tags, cells_by_position(tags, len(images)), seconds)


def _check(sprite: Sprite, name: str, where: Where) -> None:
    if not sprite.frames:
        raise BuildError(where, f"{name} has no frames", "Save it again.")
    within(MAX_FRAMES, len(sprite.frames), where, name, "frames", "Split it into several sprites.")
    within(MAX_TAGS, len(sprite.tags), where, name, "tags", "Split it into several sprites.")
    shown = [layer for layer in sprite.layers if layer.visible]
    pixels = sprite.width * sprite.height * len(sprite.frames) * max(len(shown), 1)
    within(MAX_ASEPRITE_PIXELS, pixels, where, name, "pixels in its frames and layers", EXPORT)
    for layer in shown:
        if layer.blend_mode is not BlendMode.NORMAL:
            mode = layer.blend_mode.name.replace("_", " ").title()
            raise BuildError(where, f'The layer "{layer.name}" of {name} has the blend mode {mode}', EXPORT)
