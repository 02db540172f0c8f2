"""The JSON that Aseprite and TexturePacker export beside a sheet, and atlases that say the same."""

import json
import os
import re
from pathlib import Path, PureWindowsPath
from typing import Any

from PIL import Image, ImageOps
lazy import jsonschema

from apl_sprites.api.pictures import Clip
from apl_sprites.art.atlases import Json, from_xml, pages_of
from apl_sprites.art.documents import parse_json
from apl_sprites.art.files import locate, natural_order, read_text
from apl_sprites.art.limits import MAX_FRAMES, MAX_PICTURE_PIXELS, MAX_TAGS, within
from apl_sprites.art.pictures import blank, read_picture
from apl_sprites.art.tags import DEFAULT_NAME, Tag, cells_by_name, make_clips
from apl_sprites.errors import BuildError, Where

EXPORT_AGAIN = 'Export it again from Aseprite or TexturePacker, as "JSON (Hash)" or "JSON (Array)".'
DEFAULT_MILLISECONDS = 100
MAX_PAGES = 64
CENTRE = {"x": 0.5, "y": 0.5}


def read_export(path: Path, where: Where) -> tuple[list[Image.Image], dict[str, Clip], list[Path]]:
    """The frames as they were before packing, a clip for each tag, and the files read."""
    text = read_text(path, where)
    here = Where(str(path))
    pages = [from_xml(text, path)] if path.suffix.lower() == ".xml" else pages_of(parse_json(text, path))
    within(MAX_PAGES, len(pages), here, "This export", "pictures", "Split it into several sheets.")
    for page in pages:
        _validate(page, here)
    meta = pages[0].get("meta", {})
    tags = _tags(meta.get("frameTags", []), text, path)
    found: list[tuple[str, Json]] = []
    files, pixels = [path], 0
    for page in pages:
        picture = _picture(page.get("meta", {}), text, files)
        pixels += picture.width * picture.height
        within(MAX_PICTURE_PIXELS, pixels, here, "This export", "pixels or more", "Split it into several sheets.")
        own = zip(*_in_order(page["frames"], has_tags=bool(tags)), strict=True)
        found += [(name, frame | {"picture": picture}) for name, frame in own]
    if len(pages) > 1:  # The packer spreads an animation's frames over them as they fit.
        found.sort(key=lambda pair: natural_order(pair[0]))
    within(MAX_FRAMES, len(found), here, "This export", "frames", "Split it into several sheets.")
    names, frames = [name for name, _ in found], [frame for _, frame in found]
    seconds = [frame.get("duration", DEFAULT_MILLISECONDS) / 1000 for frame in frames]
    cells = cells_by_name(tags, names, str(meta.get("app")), str(meta.get("version")))
    return _restore(frames, here), make_clips(tags, cells, seconds), files


def _picture(meta: Json, text: str, files: list[Path]) -> Image.Image:
    """The picture that the export in the first of `files` names. Its file is added to them."""
    line = _line_of(text, files[0], "image", meta.get("image", ""))
    files.append(path := _find_picture(files[0], meta.get("image", ""), line))
    picture = read_picture(path, line)
    if "size" in meta and not _is_padded(picture, expected := _pair(meta["size"], "wh")):
        cause = (
            f'"{path.name}" is {picture.width}×{picture.height} pixels, '
            f"but this export describes a picture of {expected[0]}×{expected[1]}"
        )
        raise BuildError(line, cause, "Export the picture and its JSON together.")
    return picture


def _in_order(frames: Json | list[Json], has_tags: bool) -> tuple[list[str], list[Json]]:
    """The names and the frames. Tools may sort a hash's keys, which puts "run 10" before "run 2", so that is undone."""
    if isinstance(frames, list):
        return [str(frame.get("filename", "")) for frame in frames], frames
    names = list(frames)
    # Tags count on the exporter's order. Keep it unless a tool sorted it, or the names number one sprite's frames.
    may_sort = not has_tags or names == sorted(names) or len({DEFAULT_NAME.sub("", name) for name in names}) == 1
    if may_sort and len({re.sub(r"[0-9]+", "", name) for name in names}) == 1:
        names.sort(key=natural_order)
    return names, [frames[name] for name in names]


def _validate(export: Any, where: Where) -> None:
    if isinstance(export, dict) and isinstance(frames := export.get("frames"), dict | list):
        within(MAX_FRAMES, len(frames), where, "This export", "frames", "Split it into several sheets.")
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


def _is_padded(picture: Image.Image, size: tuple[int, int]) -> bool:
    """Whether it has this size, but for any clear margin at its right and bottom. A picture that was scaled has not."""
    _, _, right, bottom = picture.getbbox() or (0, 0, 0, 0)
    return right <= size[0] <= picture.width and bottom <= size[1] <= picture.height


def _pair(values: Json, keys: str) -> tuple[int, int]:
    return int(values[keys[0]]), int(values[keys[1]])


def _restore(frames: list[Json], where: Where) -> list[Image.Image]:
    """Undo trimming and rotation. Frames of different sizes are padded to one, with their pivots together."""
    sizes = [_pair(frame.get("sourceSize") or frame["frame"], "wh") for frame in frames]
    remedy = "Give each sprite an export of its own, or scale the art down."
    within(MAX_PICTURE_PIXELS, sum(w * h for w, h in sizes), where, "Untrimmed, this export", "pixels", remedy)
    packed = sum(frame["frame"]["w"] * frame["frame"]["h"] for frame in frames)
    within(MAX_PICTURE_PIXELS, packed, where, "In all its frames, this export", "pixels", remedy)
    pivots = [_pivot(frame, size) for frame, size in zip(frames, sizes, strict=True)]
    left, top = max(x for x, _ in pivots), max(y for _, y in pivots)
    corners = [(left - x, top - y) for x, y in pivots]
    width = max(1, *(x + w for (x, _), (w, _) in zip(corners, sizes, strict=True)))
    height = max(1, *(y + h for (_, y), (_, h) in zip(corners, sizes, strict=True)))
    within(MAX_PICTURE_PIXELS, width * height * len(frames), where, "Untrimmed, this export", "pixels", remedy)
    images = []
    for number, (frame, (x, y)) in enumerate(zip(frames, corners, strict=True)):
        images.append(image := blank(width, height))
        image.paste(_untrimmed(frame, number, frame["picture"], sizes[number], where), (x, y))
    return images


def _pivot(frame: Json, size: tuple[int, int]) -> tuple[int, int]:
    pivot = frame.get("pivot", CENTRE)
    return round(pivot["x"] * size[0]), round(pivot["y"] * size[1])


def _untrimmed(frame: Json, number: int, picture: Image.Image, size: tuple[int, int], where: Where) -> Image.Image:
    part = _cut(frame, number, picture, where)
    trim = frame.get("spriteSourceSize", frame["frame"] | {"x": 0, "y": 0})
    # Aseprite counts its "Inner Padding" in the frame, and not in the trimmed size.
    extra = part.width - trim["w"]
    if extra > 0 and extra % 2 == 0 and extra == part.height - trim["h"]:
        part = ImageOps.crop(part, extra // 2)
    if part.size == size:  # Nothing was trimmed. With "Split Grid", the offset is the cell's place in the sprite.
        return part
    left, top = _pair(trim, "xy")
    drawn = part.getbbox()
    if drawn and (left + drawn[2] > size[0] or top + drawn[3] > size[1]):
        raise BuildError(where, f"Frame {number} does not fit in its sourceSize", EXPORT_AGAIN)
    return part.crop((-left, -top, size[0] - left, size[1] - top))


def _cut(frame: Json, number: int, picture: Image.Image, where: Where) -> Image.Image:
    (x, y), (width, height) = _pair(frame["frame"], "xy"), _pair(frame["frame"], "wh")
    if rotated := frame.get("rotated", False):
        width, height = height, width
    if x + width > picture.width or y + height > picture.height:
        cause = f"Frame {number} lies outside the picture, which is {picture.width}×{picture.height} pixels"
        raise BuildError(where, cause, "Export the picture and its JSON together.")
    packed = picture.crop((x, y, x + width, y + height))
    return packed.transpose(Image.Transpose.ROTATE_90) if rotated else packed


def _tags(listed: list[Json], text: str, path: Path) -> list[Tag]:
    within(MAX_TAGS, len(listed), Where(str(path)), "This export", "tags", "Split it into several sheets.")
    return [
        Tag(
            tag["name"],
            tag["from"],
            tag["to"],
            tag.get("direction", "forward"),
            int(tag.get("repeat", 0)),
            _line_of(text, path, "name", tag["name"]),
        )
        for tag in listed
    ]
