"""JSON, XML and CSV files as data, with bounds on their nesting and with errors at their own lines."""

import csv
import io
import json
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from apl_sprites.art.limits import MAX_DATA_ELEMENTS, MAX_DATA_NESTING, MAX_TABLE_ROWS, within
from apl_sprites.errors import BuildError, Where

SAVE_AGAIN = "Save it again from the program that made it."
SEPARATORS = ",;\t"
LINE = "line-in-file"
"""The attribute in which each XML element holds its line."""


class Row(NamedTuple):
    where: Where
    cells: list[str]


def parse_json(text: str, path: Path) -> Any:
    whole = Where(str(path))
    _check_shape(0, text.count("{") + text.count("["), whole)  # Parsed, each would take some 30 times the room.
    try:
        document = json.loads(text, parse_float=_number, parse_constant=str)  # NaN is no number here.
    except json.JSONDecodeError as error:
        place = Where(str(path), error.lineno, error.colno - 1, error.colno)
        raise BuildError(place, f"This is not valid JSON: {error.msg}", SAVE_AGAIN) from None
    except ValueError:
        raise BuildError(whole, "This file holds a number with thousands of digits", SAVE_AGAIN) from None
    except RecursionError:
        cause = f"This file has hundreds of levels of nesting, and the limit is {MAX_DATA_NESTING}"
        raise BuildError(whole, cause, SAVE_AGAIN) from None
    depth, level = 0, [document]
    while level := [value for value in level if isinstance(value, dict | list)]:
        depth += 1
        _check_shape(depth, len(level), whole)
        level = [child for value in level for child in (value.values() if isinstance(value, dict) else value)]
    return document


def _number(text: str) -> float:
    """JSON has one kind of number, and a script that rewrites a file may turn 16 into 16.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


def parse_xml(text: str, path: Path) -> Element:
    builder, parser = TreeBuilder(), expat.ParserCreate()
    depth = elements = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, elements
        depth, elements = depth + 1, elements + 1
        _check_shape(depth, elements, Where(str(path), parser.CurrentLineNumber))
        builder.start(tag, attributes | {LINE: str(parser.CurrentLineNumber)})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def refuse_declaration(*_: object) -> None:
        cause = "This file declares XML entities or attributes, which can expand without limit"
        raise BuildError(Where(str(path), parser.CurrentLineNumber), cause, "Remove its <!DOCTYPE> section.")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, builder.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_declaration
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        place = Where(str(path), error.lineno, error.offset, error.offset + 1)
        raise BuildError(place, f"This is not valid XML: {expat.ErrorString(error.code)}", SAVE_AGAIN) from None
    return builder.close()


def _check_shape(depth: int, elements: int, where: Where) -> None:
    within(MAX_DATA_NESTING, depth, where, "This file", "levels of nesting", "Use fewer groups within groups.")
    within(MAX_DATA_ELEMENTS, elements, where, "This file", "elements or more", "Split it into smaller files.")


def check_rows(text: str, path: Path) -> None:
    rows = text.rstrip().count("\n") + 1
    within(MAX_TABLE_ROWS, rows, Where(str(path)), "This file", "rows", "Split it into smaller files.")


def parse_csv(text: str, path: Path, separator: str) -> list[Row]:
    """Every row that is not an empty line, with the spaces around its cells removed."""
    check_rows(text, path)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells) or len(cells) > 1:
                rows.append(Row(Where(str(path), line), cells))
            line = reader.line_num + 1
        if rows:
            _check_closed(text, rows[-1], separator)
    except csv.Error as error:
        remedy = "Look for a quotation mark that is never closed, or save the file again from the spreadsheet."
        raise BuildError(Where(str(path), line), f"This row is not valid CSV: {error}", remedy) from None
    return rows


def _check_closed(text: str, last: Row, separator: str) -> None:
    """A quotation mark that is never closed swallows every later row, so only the last row can have one."""
    rest = io.StringIO(text.split("\n", last.where.line - 1)[-1] + "\nend")
    if list(csv.reader(rest, delimiter=separator, skipinitialspace=True))[-1] != ["end"]:
        raise BuildError(last.where, "A quotation mark in this row is never closed", "Close it, or remove it.")
