"""A `Sheet` as a list of frames."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL.Image import Image

from apl_sprites.api.declaration import Pair
from apl_sprites.api.pictures import Clip, Sheet
from apl_sprites.art.exports import read_export
from apl_sprites.art.files import locate, natural_order
from apl_sprites.art.limits import MAX_FRAMES, MAX_PICTURE_PIXELS, within
from apl_sprites.art.pictures import SUFFIXES, blank, read_frames, read_picture
from apl_sprites.errors import BuildError, Where
lazy from apl_sprites.art.aseprite_files import read_aseprite


@dataclass(frozen=True)
class Frames:
    """RGBA images of one size, to be drawn at `size` stage units. `clips` are those that the file itself defines."""

    images: Sequence[Image]
    size: Pair
    smooth: bool
    clips: dict[str, Clip]
    files: list[Path]
    name: str


def read_sheet(sheet: Sheet) -> Frames:
    path = locate(sheet.path, sheet.where)
    clips: dict[str, Clip] = {}
    if path.is_dir():
        _refuse_grid(sheet, "A folder has one frame in each file")
        images, files = _read_folder(path, sheet.where)
    elif path.suffix.lower() in (".json", ".xml"):
        _refuse_grid(sheet, f'"{path.name}" says where its frames are')
        images, clips, files = read_export(path, sheet.where)
    elif path.suffix.lower() in (".aseprite", ".ase"):
        (images, clips), files = read_aseprite(path, sheet.where), [path]
        if len(images) == 1 and not clips:
            images = _cut_grid(images[0], sheet, path.name)
        else:
            _refuse_grid(sheet, f'"{path.name}" has frames of its own')
    else:
        (images, seconds), files = read_frames(path, sheet.where), [path]
        if len(images) == 1:
            images = _cut_grid(images[0], sheet, path.name)
        else:
            _refuse_grid(sheet, f'"{path.name}" is an animation')
            clips = {path.stem: Clip(range(len(images)), durations=seconds)}
            clips[path.stem].where = sheet.where
    width, height = sheet.size or images[0].size
    return Frames(images, (width, height), sheet.smooth, clips, files, path.name)


def _refuse_grid(sheet: Sheet, reason: str) -> None:
    if (sheet.columns, sheet.rows, sheet.margin, sheet.spacing) != (1, 1, 0, 0):
        raise BuildError(sheet.where, f"{reason}, so it has no grid", "Leave out columns, rows, margin and spacing.")


def _cut_grid(picture: Image, sheet: Sheet, name: str) -> list[Image]:
    within(MAX_FRAMES, sheet.columns * sheet.rows, sheet.where, "This sheet", "cells", "Use fewer columns or rows.")
    width = _cell_length(sheet, picture.width, "columns", f'"{name}" is {picture.width} pixels wide')
    height = _cell_length(sheet, picture.height, "rows", f'"{name}" is {picture.height} pixels high')
    if sheet.columns == sheet.rows >= 8 and min(width, height) <= 2 and not sheet.size:
        cause = f'{sheet.columns} columns and {sheet.rows} rows cut "{name}" into cells of {width}×{height} pixels'
        remedy = f"For cells {sheet.rows} pixels square, give columns={width}, rows={height}. Otherwise, give size=."
        raise BuildError(sheet.where, cause, remedy)
    lefts = [sheet.margin + column * (width + sheet.spacing) for column in range(sheet.columns)]
    tops = [sheet.margin + row * (height + sheet.spacing) for row in range(sheet.rows)]
    return [picture.crop((left, top, left + width, top + height)) for top in tops for left in lefts]


def _cell_length(sheet: Sheet, pixels: int, axis: str, fact: str) -> int:
    count: int = getattr(sheet, axis)
    room = pixels - 2 * sheet.margin + sheet.spacing
    fitting = [n for n in range(1, min(room, MAX_FRAMES) + 1) if room % n == 0 and room // n > sheet.spacing]
    if count in fitting:
        return room // count - sheet.spacing
    gaps = f" with a margin of {sheet.margin} and spacing of {sheet.spacing}" if sheet.margin or sheet.spacing else ""
    nearest = sorted(sorted(fitting, key=lambda n: abs(n - count))[:3])
    remedy = f"Check {axis}, margin and spacing against the picture."
    if nearest:
        remedy += f" It would divide into {' or '.join(map(str, nearest))}."
    raise BuildError(sheet.where, f"{fact}, which does not divide into {count} {axis}{gaps}", remedy)


def _read_folder(folder: Path, where: Where) -> tuple[list[Image], list[Path]]:
    pictures = (file for file in folder.glob("[!.]*") if file.suffix.lower() in SUFFIXES)
    files = sorted(pictures, key=lambda file: (natural_order(file.stem), file.name))
    subject = f'The folder "{folder.name}"'
    if not files:
        raise BuildError(where, f"{subject} has no pictures", "Put one PNG in it for each frame.")
    within(MAX_FRAMES, len(files), where, subject, "pictures", "Keep only this sheet's frames in it.")
    images, width, height = [], 0, 0
    for file in files:
        images.append(image := read_picture(file, where))
        width, height = max(width, image.width), max(height, image.height)
        within(MAX_PICTURE_PIXELS, width * height * len(files), where, subject, "pixels", "Scale them down.")
    return [_centred(image, width, height) for image in images], files


def _centred(image: Image, width: int, height: int) -> Image:
    padded = blank(width, height)
    padded.paste(image, ((width - image.width) // 2, (height - image.height) // 2))
    return padded
