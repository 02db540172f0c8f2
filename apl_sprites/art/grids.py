"""Maps that are one grid of symbols: ASCII rows, and CSV files."""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from PIL.Image import Image

from apl_sprites.api.maps import TileMap
from apl_sprites.art.documents import SEPARATORS, Row, check_rows, parse_csv
from apl_sprites.art.files import read_text
from apl_sprites.art.flips import NUMBER_BITS, flipped
from apl_sprites.art.legends import WHOLE_NUMBER, Legend, LegendEntry
from apl_sprites.art.level import SPLIT_MAP, Draft, Level, Plane, Scenery, Stamp, check_map_size
from apl_sprites.art.limits import MAX_MAP_PLACES, MAX_TABLE_BYTES, within
from apl_sprites.art.sheets import Frames, read_sheet
from apl_sprites.errors import BuildError, Where, did_you_mean

EMPTY_CHARACTERS = {" ", ".", "\N{NO-BREAK SPACE}"}
NUMBER = re.compile(r"[-+]?[0-9]{1,10}(\.[0-9]*|,[0-9]{1,2})?([eE][-+]?[0-9]{1,2})?")


def read_written_rows(tilemap: TileMap, source: str | Sequence[str]) -> Level:
    """Rows in the game's own source: a list, or a string that is indented like the code around it."""
    if isinstance(source, str):
        source = _lines(textwrap.dedent(source).removeprefix("\n"), tilemap)
    if not all(isinstance(line, str) for line in source):
        remedy = 'Write each row as text, such as "#..#", or put a grid of numbers in a CSV file.'
        raise BuildError(tilemap.where, "A map's rows must be strings", remedy)
    return _ascii_level(tilemap, [(tilemap.where, line) for line in source], None)


def read_text_rows(tilemap: TileMap, path: Path) -> Level:
    text = read_text(path, tilemap.where, MAX_TABLE_BYTES)
    # As a row of characters, a separator that the legend does not name would be refused.
    if any(mark not in tilemap.legend and re.search(rf'[0-9]"? *{mark} *"?-?[0-9]', text) for mark in SEPARATORS):
        return read_csv_map(tilemap, path)
    check_rows(text, path)
    lines = _lines(text, tilemap)
    return _ascii_level(tilemap, [(Where(str(path), number), line) for number, line in enumerate(lines, 1)], path)


def _lines(text: str, tilemap: TileMap) -> list[str]:
    """Nobody can see the spaces that end a line, so they count only if the legend gives them a meaning."""
    if " " in tilemap.legend:
        return re.sub(r"\n *\Z", "", text).rstrip("\n").split("\n")
    return [line.rstrip() for line in text.rstrip().split("\n")]


def _ascii_level(tilemap: TileMap, lines: list[tuple[Where, str]], path: Path | None) -> Level:
    legend = Legend(tilemap)
    if long := next((key for key in legend.entries if len(key) != 1), None):
        raise BuildError(tilemap.where, f'The legend has "{long}", but each place is one character', "Use one.")
    columns = max((len(line) for _, line in lines), default=0)
    check_map_size(columns, len(lines), tilemap.where)
    # Editors trim the spaces at the end of a line, so short rows are filled up with them.
    rows = [Row(where, list(line.ljust(columns))) for where, line in lines]
    empty = EMPTY_CHARACTERS if tilemap.empty is None else {*EMPTY_CHARACTERS, str(tilemap.empty)}
    return _level(tilemap, legend, rows, path, empty, numbered=False)


def read_csv_map(tilemap: TileMap, path: Path) -> Level:
    legend = Legend(tilemap)
    text = read_text(path, tilemap.where, MAX_TABLE_BYTES)
    rows = _without_title(parse_csv(text, path, max(SEPARATORS, key=text.count)), legend)
    tiles = sum(len(cells) - cells.count("") for _, cells in rows)
    within(MAX_MAP_PLACES, tiles, Where(str(path)), "This map", "places or more", SPLIT_MAP)
    rows = _rectangle([Row(where, [*map(_symbol, cells)]) for where, cells in rows])
    has_minus_one = any("-1" in row.cells for row in rows)
    empty = tilemap.empty if tilemap.empty is not None else -1 if has_minus_one else 0
    return _level(tilemap, legend, rows, path, {"", str(empty)}, numbered=True)


def _symbol(cell: str) -> str:
    """One spelling for each whole number, however a spreadsheet formatted it."""
    if NUMBER.fullmatch(cell) and (number := float(cell.replace(",", "."))).is_integer():
        return str(int(number))
    return cell


def _without_title(rows: list[Row], legend: Legend) -> list[Row]:
    """A title is a row of words above the map. One character alone is more likely a symbol that the legend lacks."""
    start = 0
    for index, row in enumerate(rows):
        filled = [cell for cell in row.cells if cell]
        if any(len(cell) == 1 or cell in legend.entries or NUMBER.fullmatch(cell) for cell in filled):
            break
        if filled:
            start = index + 1
    return rows[start:]


def _rectangle(rows: list[Row]) -> list[Row]:
    """Rows of one length, without what spreadsheets and exporters leave around them."""
    filled = [row for row in rows if any(row.cells)]
    if not filled:
        return []
    lengths = [max(index for index, cell in enumerate(row.cells, 1) if cell) for row in filled]
    width = max(lengths)
    trailing_comma = any(len(row.cells) > width for row in filled)
    counts = [len(row.cells) - (trailing_comma and not row.cells[-1]) for row in filled]
    if min(counts) < width:
        usual = Counter(min(count, width) for count in counts).most_common(1)[0][0]
        odd, count = next(pair for pair in zip(filled, counts, strict=True) if min(pair[1], width) != usual)
        cause = f"This row has {min(count, width)} tiles, but the others have {usual}"
        raise BuildError(odd.where, cause, "Give every row the same number of tiles.")
    # Where blank cells stand for empty places, a row of them is sky. Otherwise it is only a blank row.
    blank_is_empty = any("" in row.cells[:width] for row in filled)
    kept = rows if blank_is_empty else filled
    check_map_size(width, len(kept), Where(rows[0].where.file))
    return [Row(where, (cells + [""] * width)[:width]) for where, cells in kept]


def _level(
    tilemap: TileMap, legend: Legend, rows: list[Row], path: Path | None, empty: set[str], numbered: bool
) -> Level:
    whole = Where(str(path)) if path else tilemap.where
    if not rows or not rows[0].cells:
        raise BuildError(whole, "This map has no tiles", "Give it at least one row.")
    sheet = read_sheet(tilemap.tiles) if tilemap.tiles else None
    size = tilemap.size or (sheet.size if sheet else None)
    if size is None:
        raise BuildError(
            tilemap.where, "This map has no sheet", 'Add one, such as tiles=Sheet("tiles.png", columns=8).'
        )
    kinds = [entry.meaning.kind for entry in legend.entries.values() if entry.meaning.kind]
    legend.check_names([*legend.entries, *kinds, *empty])

    plane = Plane([])
    width, height = sheet.images[0].size if sheet else (1, 1)
    name = path.name if path else sheet.name if sheet else "map"
    scenery = Scenery([plane], (width, height), name, whole, tilemap.smooth or bool(sheet and sheet.smooth))
    draft = Draft(len(rows[0].cells), len(rows), (size[0], size[1]), scenery)
    symbols = _Symbols(legend, sheet, empty, numbered)
    for key in legend.entries:
        entry, picture = symbols.look_up(key, tilemap.where, "The legend")
        draft.declare(entry.meaning, picture)
    for y, (where, cells) in enumerate(rows):
        for x, symbol in enumerate(cells):
            entry, picture = symbols.known.get(symbol) or symbols.look_up(symbol, where, f"Row {y + 1}, column {x + 1}")
            if entry.sprite is not None:
                draft.place(entry.sprite, x, y, where)
                continue
            draft.mark(x, y, entry.meaning, picture)
            if picture is not None and not entry.meaning.changeable:
                plane.stamps.append(Stamp(picture, x * width, y * height))
    return draft.finish([*([path] if path else []), *(sheet.files if sheet else [])])


class _Symbols:
    """The meaning and picture of each character or number. Numbers are cells, if the map is `numbered`."""

    def __init__(self, legend: Legend, sheet: Frames | None, empty: set[str], numbered: bool) -> None:
        self.legend, self.sheet, self.empty, self.numbered = legend, sheet, empty, numbered
        self.known: dict[str, tuple[LegendEntry, Image | None]] = {}

    def look_up(self, symbol: str, where: Where, subject: str) -> tuple[LegendEntry, Image | None]:
        key, flips, cell = symbol, 0, None
        if self.numbered and symbol not in self.empty and WHOLE_NUMBER.fullmatch(symbol):
            cell = int(symbol)
            if abs(cell) > NUMBER_BITS and -(2**31) <= cell < 2**32:
                flips, cell = cell, cell & NUMBER_BITS
                key = str(cell)
        elif symbol not in self.empty and symbol not in self.legend.entries:
            close = did_you_mean(symbol[:40], self.legend.entries, "Its symbols" if self.legend.entries else "")
            remedy = f"Add it to the legend{', or use a number' if self.numbered else ''}. {close}".strip()
            raise BuildError(where, f"{subject} has {symbol[:40]!r}, which the legend does not name", remedy)
        # `solid=range(10)` is not meant to include the empty number.
        unnamed = symbol in self.empty and symbol not in self.legend.entries
        entry = LegendEntry() if unnamed else self.legend.look_up(key)
        cell = cell if entry.cell is None else entry.cell
        picture = None
        if cell is not None and entry.sprite is None and not entry.empty:
            picture = flipped(self._cell(cell, where, subject), flips)
        self.known[symbol] = entry, picture
        return entry, picture

    def _cell(self, cell: int, where: Where, subject: str) -> Image:
        if self.sheet is None:
            remedy = 'Add one, such as tiles=Sheet("tiles.png", columns=8).'
            raise BuildError(where, f"{subject} asks for cell {cell}, but the map has no sheet", remedy)
        count = len(self.sheet.images)
        if not 0 <= cell < count:
            cause = f'{subject} asks for cell {cell}, but "{self.sheet.name}" has cells 0 to {count - 1}'
            remedy = "Check the sheet's columns and rows."
            if self.numbered:
                remedy += f" If {cell} stands for something else, name it in the legend, or give empty={cell}."
            raise BuildError(where, cause, remedy)
        return self.sheet.images[cell]
