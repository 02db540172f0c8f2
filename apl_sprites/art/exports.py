"""The JSON that Aseprite and TexturePacker export beside a sheet, in its hash and array forms."""

import json
import os
import re
from pathlib import Path, PureWindowsPath
from typing import Any

from PIL import Image
lazy import jsonschema

from apl_sprites.api.pictures import Clip
from apl_sprites.art.documents import parse_json
from apl_sprites.art.files import locate, natural_order, read_text
from apl_sprites.art.limits import MOST_FRAMES, MOST_PICTURE_PIXELS, MOST_TAGS, within
from apl_sprites.art.pictures import blank, read_picture
from apl_sprites.errors import BuildError, Where

Json = dict[str, Any]
EXPORT_AGAIN = 'Export it again from Aseprite or TexturePacker, as "JSON (Hash)" or "JSON (Array)".'
DEFAULT_MILLISECONDS = 100
CENTRE = {"x": 0.5, "y": 0.5}


def read_export(path: Path, where: Where) -> tuple[list[Image.Image], dict[str, Clip], list[Path]]:
    """The frames as they were before packing, a clip for each tag, and the files read."""
    text = read_text(path, where)
    export, here = parse_json(text, path), Where(str(path))
    _validate(export, here)
    frames = _in_order(export["frames"]) if isinstance(export["frames"], dict) else export["frames"]
    meta = export.get("meta", {})
    image_line = _line_of(text, path, "image", meta.get("image", ""))
    picture_path = _find_picture(path, meta.get("image", ""), image_line)
    picture = read_picture(picture_path, image_line)
    if "size" in meta and picture.size != (expected := _pair(meta["size"], "wh")):
        cause = (
            f'"{picture_path.name}" is {picture.width}×{picture.height} pixels, '
            f"but this export describes a picture of {expected[0]}×{expected[1]}"
        )
        raise BuildError(image_line, cause, "Export the picture and its JSON together.")

    seconds = [frame.get("duration", DEFAULT_MILLISECONDS) / 1000 for frame in frames]
    clips = _clips(meta.get("frameTags", []), seconds, text, path)
    return _restore(frames, picture, here), clips, [path, picture_path]


def _in_order(frames: Json) -> list[Json]:
    """Tools may sort a hash's keys, which puts "run 10" before "run 2". Names that only count on are put back."""
    if len({re.sub(r"[0-9]+", "", name) for name in frames}) == 1:
        return [frames[name] for name in sorted(frames, key=natural_order)]
    return list(frames.values())


def _validate(export: Any, where: Where) -> None:
    if isinstance(export, dict) and isinstance(frames := export.get("frames"), dict | list):
        within(MOST_FRAMES, len(frames), where, "This export", "frames", "Split it into several sheets.")
    schema = json.loads(Path(__file__).with_name("export.schema.json").read_text("utf-8"))
    if error := next(jsonschema.Draft202012Validator(schema).iter_errors(export), None):
        place = "/".join(map(str, error.absolute_path)) or "the top"
        raise BuildError(where, f"This is not a sheet's export. At {place}: {error.message[-120:]}", EXPORT_AGAIN)


def _line_of(text: str, path: Path, key: str, value: str) -> Where:
    """JSON parsers keep no lines, so look for the entry's text."""
    start = text.rfind('"meta"') + 1
    found = re.compile(rf'"{key}"\s*:\s*{re.escape(json.dumps(value, ensure_ascii=False))}').search(text, start)
    return Where(str(path), text.count("\n", 0, found.start()) + 1 if found else 0)


def _find_picture(path: Path, named: str, where: Where) -> Path:
    """The export names its picture as it was when saved. Since then, both may have been moved or renamed."""
    named = named or f"{path.stem}.png"
    saved = PureWindowsPath(named)
    candidates = (saved.as_posix(), saved.name, path.stem + saved.suffix)
    return locate(next((name for name in candidates if os.path.isfile(where.beside(name))), named), where)


def _pair(values: Json, keys: str) -> tuple[int, int]:
    return int(values[keys[0]]), int(values[keys[1]])


def _restore(frames: list[Json], picture: Image.Image, where: Where) -> list[Image.Image]:
    """Undo trimming and rotation. Frames of different sizes are padded to one, with their pivots together."""
    sizes = [_pair(frame.get("sourceSize") or frame["frame"], "wh") for frame in frames]
    remedy = "Give each sprite an export of its own, or scale the art down."
    within(MOST_PICTURE_PIXELS, sum(w * h for w, h in sizes), where, "Untrimmed, this export", "pixels", remedy)
    pivots = [_pivot(frame, size) for frame, size in zip(frames, sizes, strict=True)]
    left, top = max(x for x, _ in pivots), max(y for _, y in pivots)
    corners = [(left - x, top - y) for x, y in pivots]
    width = max(1, *(x + w for (x, _), (w, _) in zip(corners, sizes, strict=True)))
    height = max(1, *(y + h for (_, y), (_, h) in zip(corners, sizes, strict=True)))
    within(MOST_PICTURE_PIXELS, width * height * len(frames), where, "Untrimmed, this export", "pixels", remedy)
    images = []
    for number, (frame, (x, y)) in enumerate(zip(frames, corners, strict=True)):
        trimmed_x, trimmed_y = _pair(frame.get("spriteSourceSize", {"x": 0, "y": 0}), "xy")
        images.append(image := blank(width, height))
        image.paste(_cut(frame, number, picture, sizes[number], where), (x + trimmed_x, y + trimmed_y))
    return images


def _pivot(frame: Json, size: tuple[int, int]) -> tuple[int, int]:
    pivot = frame.get("pivot", CENTRE)
    return round(pivot["x"] * size[0]), round(pivot["y"] * size[1])


def _cut(frame: Json, number: int, picture: Image.Image, untrimmed: tuple[int, int], where: Where) -> Image.Image:
    (x, y), (width, height) = _pair(frame["frame"], "xy"), _pair(frame["frame"], "wh")
    if width > untrimmed[0] or height > untrimmed[1]:
        raise BuildError(where, f"Frame {number} is larger than its sourceSize", EXPORT_AGAIN)
    if rotated := frame.get("rotated", False):
        width, height = height, width
    if x + width > picture.width or y + height > picture.height:
        cause = f"Frame {number} lies outside the picture, which is {picture.width}×{picture.height} pixels"
        raise BuildError(where, cause, "Export the picture and its JSON together.")
    packed = picture.crop((x, y, x + width, y + height))
    return packed.transpose(Image.Transpose.ROTATE_90) if rotated else packed


def _clips(tags: list[Json], seconds: list[float], text: str, path: Path) -> dict[str, Clip]:
    clips: dict[str, Clip] = {}
    played = 0
    within(MOST_TAGS, len(tags), Where(str(path)), "This export", "tags", "Split it into several sheets.")
    for tag in tags:
        tag_line = _line_of(text, path, "name", tag["name"])
        if tag["name"] in clips:
            raise BuildError(tag_line, f'Two tags are named "{tag["name"]}"', "Rename one, and export again.")
        clip = clips[tag["name"]] = _clip(tag, seconds, tag_line)
        played += len(clip.frames)
        within(MOST_FRAMES, played, tag_line, "This export", "frames or more in its tags", "Use fewer tags or repeats.")
    return clips


def _clip(tag: Json, seconds: list[float], where: Where) -> Clip:
    first, last, subject = int(tag["from"]), int(tag["to"]), f'The tag "{tag["name"]}"'
    if not first <= last < len(seconds):
        cause = f"{subject} runs from frame {first} to {last}, but the frames are 0 to {len(seconds) - 1}"
        raise BuildError(where, cause, 'Export again with all frames, and with "Ignore Empty" off.')
    direction, repeat = tag.get("direction", "forward"), int(tag.get("repeat", 0))
    cells = list(range(first, last + 1))
    if direction.endswith("reverse"):
        cells.reverse()
    bounces = direction.startswith("pingpong") and len(cells) > 1
    within(MOST_FRAMES, len(cells) * repeat, where, subject, "frames with its repeats", "Repeat it less.")
    if bounces and repeat:
        # Aseprite counts each direction as one repeat, and shows the frame where it turns only once.
        legs = [cells[-2::-1] if leg % 2 else cells[1:] for leg in range(repeat)]
        cells, repeat = [cells[0], *(cell for leg in legs for cell in leg)], 1
    durations = [seconds[cell] for cell in cells]
    if repeat == 1:
        clip = Clip(cells, durations=durations, mode="once")
    else:
        clip = Clip(cells, durations=durations, mode="pingpong" if bounces else "loop", repeat=repeat)
    clip.where = where
    return clip
