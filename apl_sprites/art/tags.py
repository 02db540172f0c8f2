"""Aseprite's tags as clips.

A tag gives a range of the sprite's frames. An export may leave frames out ("Ignore Empty") or regroup them ("Split
Tags") and still list the same range, so the frames' names are needed to tell which cells a tag means.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import chain, count, pairwise
from typing import NamedTuple

from apl_sprites.api.pictures import Clip
from apl_sprites.art.limits import MAX_FRAMES, within
from apl_sprites.errors import BuildError, Where

EXPORT_PLAINLY = 'Export one sprite with all its frames, and with "Ignore Empty" and "Split Layers" off.'
DEFAULT_NAME = re.compile(r" (0|[1-9][0-9]*)\.ase(prite)?\Z")
"""The end of "{title} {frame}.{extension}", in which frames count from 0."""
MOVES_TAGS = re.compile(r"1\.(1\.([89]|1\d)|2\.([12]?\d|3[0-4])|2-beta\d+|3-beta(\d|1[0-4]))\b")
"""The versions of Aseprite, 1.1.8 to 1.2.34, that fit a tag's range to the frames that "Ignore Empty" leaves."""
LAST_NUMBER = re.compile(r"(?<![0-9])([0-9]{1,9})(\.[a-z]+)?\Z", re.IGNORECASE)


class Tag(NamedTuple):
    name: str
    first: int
    last: int
    direction: str
    repeat: int
    where: Where


class FrameName(NamedTuple):
    """For "hero #run 2.aseprite", the stem is "hero #run" and the number is 2."""

    stem: str
    number: int

    @classmethod
    def parse(cls, name: str) -> FrameName:
        if found := LAST_NUMBER.search(name):
            return cls(name[: found.start()].rstrip(" _-./#"), int(found[1]))
        return cls(re.sub(r"\.ase(prite)?\Z", "", name), 0)


def cells_by_position(tags: Sequence[Tag], frames: int) -> list[list[int]]:
    """Each tag's cells, where cell n is the sprite's frame n."""
    return _cells_by_number(tags, range(frames))


def cells_by_name(tags: Sequence[Tag], names: Sequence[str], app: str, version: str) -> list[list[int]]:
    """Each tag's cells, going by what the frames' names say. A tag whose frames were all left out has none."""
    parsed = [FrameName.parse(name) for name in names]
    numbers = [number for _, number in parsed]
    is_default = all(map(DEFAULT_NAME.search, names))
    if not (tags and ("aseprite" in app.lower() or is_default)):
        return cells_by_position(tags, len(names))
    owners = _owners(tags, {stem for stem, _ in parsed})
    is_split = bool(owners) and all(stem.endswith(f" #{owners.get(stem)}") for stem, _ in parsed)
    if not is_split and all(a < b for a, b in pairwise(numbers)):
        if MOVES_TAGS.match(version):
            return cells_by_position(tags, len(names))
        start = 0 if is_default else numbers[0]
        return _cells_by_number(tags, [number - start for number in numbers])

    named: dict[str, list[int]] = {tag.name: [] for tag in tags}
    for cell in sorted(range(len(names)), key=numbers.__getitem__):
        if owner := owners.get(parsed[cell].stem):
            named[owner].append(cell)
    if len(named) == len(tags) and owners and (is_split or all(named.values())):
        return [_named_cells(tag, [] if is_split else tags, named) for tag in tags]
    if is_default and not owners:
        cause = "This export holds several layers or sprites, and its tags do not say which they belong to"
        raise BuildError(tags[0].where, cause, EXPORT_PLAINLY)
    return cells_by_position(tags, len(names))


def _cells_by_number(tags: Sequence[Tag], numbers: Sequence[int]) -> list[list[int]]:
    """`numbers` rise, and say which of the sprite's frames each cell is."""
    for tag in tags:
        if not tag.first <= tag.last <= numbers[-1]:
            cause = f'The tag "{tag.name}" runs from frame {tag.first} to {tag.last}'
            raise BuildError(tag.where, f"{cause}, but the frames are 0 to {numbers[-1]}", EXPORT_PLAINLY)
    return [list(range(bisect_left(numbers, tag.first), bisect_right(numbers, tag.last))) for tag in tags]


def _owners(tags: Sequence[Tag], stems: set[str]) -> dict[str, str]:
    """For each stem that ends in a tag's name, the longest such name."""
    names = sorted({tag.name for tag in tags if tag.name}, key=len)
    found = ((stem, name) for stem in stems for name in names if stem.endswith(name))
    return {stem: name for stem, name in found if not stem.removesuffix(name)[-1:].isalnum()}


def _named_cells(tag: Tag, others: Sequence[Tag], named: dict[str, list[int]]) -> list[int]:
    """A frame is named after its innermost tag, so a tag also has the frames of the `others` that lie inside it."""
    cells, length = named[tag.name], tag.last - tag.first + 1
    if len(cells) < length:
        inner = [other for other in others if other is not tag and tag.first <= other.first <= other.last <= tag.last]
        cells = sorted(cells + [cell for other in inner for cell in named[other.name]]) if inner else cells
    if len(cells) > length:
        cause = f'The tag "{tag.name}" has {length} frames, but this export has {len(cells)} with its name'
        raise BuildError(tag.where, cause, EXPORT_PLAINLY)
    return cells


def make_clips(tags: Sequence[Tag], cells: Sequence[list[int]], seconds: Sequence[float]) -> dict[str, Clip]:
    """A clip for each tag that has cells. `seconds` is how long each cell shows. A second "run" is "run 2"."""
    clips: dict[str, Clip] = {}
    played, given = 0, {tag.name for tag in tags}
    for tag, own in zip(tags, cells, strict=True):
        if own:
            names = chain([tag.name], (f"{tag.name} {number}" for number in count(2)))
            name = next(name for name in names if name not in clips and (name == tag.name or name not in given))
            clip = clips[name] = _clip(tag, own, seconds)
            played += len(clip.frames)
            within(MAX_FRAMES, played, tag.where, "This sheet", "frames or more in its tags", "Use fewer repeats.")
    return clips


def _clip(tag: Tag, cells: list[int], seconds: Sequence[float]) -> Clip:
    repeat, subject = tag.repeat, f'The tag "{tag.name}"'
    if tag.direction.endswith("reverse"):
        cells = cells[::-1]
    bounces = tag.direction.startswith("pingpong") and len(cells) > 1
    within(MAX_FRAMES, len(cells) * repeat, tag.where, subject, "frames with its repeats", "Repeat it less.")
    if bounces and repeat:
        # Aseprite counts each direction as one repeat, and shows the frame where it turns only once.
        legs = [cells[-2::-1] if leg % 2 else cells[1:] for leg in range(repeat)]
        cells, repeat = [cells[0], *(cell for leg in legs for cell in leg)], 1
    durations = [seconds[cell] for cell in cells]
    if repeat == 1:
        clip = Clip(cells, durations=durations, mode="once")
    else:
        clip = Clip(cells, durations=durations, mode="pingpong" if bounces else "loop", repeat=repeat)
    clip.where = tag.where
    return clip
