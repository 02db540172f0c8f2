"""Event tables: CSV files that say what happens at set times in a clip."""

import re
from pathlib import Path

from apl_sprites.api.events import Event, Events
from apl_sprites.art.documents import SEPARATORS, Row, parse_csv
from apl_sprites.art.files import locate, read_text
from apl_sprites.art.limits import MAX_EVENT_COLUMNS, MAX_EVENTS, MAX_TABLE_BYTES, within
from apl_sprites.errors import BuildError, Where, did_you_mean, listed

COLUMNS = ("Data", "sec", "event", "id", "durationTime", "comment")
NEEDED = COLUMNS[:3]
BUILT_IN_KINDS = ("se", "effect", "state", "hit", "footstep")
HEADER_REMEDY = f"Start the table with the row: {', '.join(COLUMNS)}."
SECONDS = re.compile(r"\+?([0-9]{1,9}[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?")


def read_events(events: Events) -> tuple[list[Event], list[Path]]:
    """The rows of all sources in order, and the files read."""
    rows: list[Event] = []
    files: list[Path] = []
    for source in events.sources:
        if isinstance(source, Event):
            rows.append(_event(source.where, source.clip, source.time, source.kind, source.id, source.duration))
            continue
        path = locate(source, events.where)
        if path in files:
            raise BuildError(
                events.where, f'"{path.name}" is named twice', "Name it once, so that each event fires once."
            )
        files.append(path)
        rows += _read_table(path, events.where)
    return rows, files


def _event(where: Where, clip: str, time: float, kind: str, id: str, duration: float) -> Event:
    event = Event(clip, time, kind.lower() if kind.lower() in BUILT_IN_KINDS else kind, id, duration)
    event.where = where
    return event


def _read_table(path: Path, where: Where) -> list[Event]:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise BuildError(where, f'"{path.name}" is a workbook, not a CSV file', 'Save the table as "CSV UTF-8".')
    text = read_text(path, where, MAX_TABLE_BYTES)
    rows = [row for row in parse_csv(text, path, _separator(text)) if any(row.cells)]
    start = max(range(len(rows)), key=lambda index: _known_headings(rows[index].cells), default=None)
    if start is None or not _known_headings(rows[start].cells):
        raise BuildError(Where(str(path), 1), "This table has no header row", HEADER_REMEDY)
    header = rows[start]
    width = max(index for index, heading in enumerate(header.cells, 1) if heading)
    within(MAX_EVENT_COLUMNS, width, header.where, "This table", "columns", "Remove those that the game does not use.")
    columns = _columns(header)
    # Above the header are titles, unless sorting the sheet moved the header down among the events.
    body = [row for row in rows[:start] if _looks_like_event(_cells(row, columns))] + rows[start + 1 :]
    within(MAX_EVENTS, len(body), Where(str(path)), "This table", "rows", "Keep only this class's events in it.")
    events = []
    for row in body:
        cells = _cells(row, columns)
        if row.cells == header.cells or _is_note(cells):
            continue
        # An unquoted comma makes two cells of one. That is harmless only within a comment that ends the row.
        if columns.get("comment") == width - 1:
            split = len(row.cells) > len(header.cells) and cells["comment"].isdecimal()
        else:
            split = any(row.cells[width:])
        if split or cells["event"].isdecimal():
            remedy = "Write times with a decimal point, such as 0.25, and put quotes round a cell that holds a comma."
            raise BuildError(row.where, "This row's cells do not line up with the header", remedy)
        events.append(_read_row(cells, row.where))
    return events


def _plain(heading: str) -> str:
    return re.sub(r'[\s_"-]', "", heading).lower()


HEADINGS = {_plain(column): column for column in COLUMNS}


def _known_headings(cells: list[str]) -> int:
    return len(HEADINGS.keys() & map(_plain, cells[:MAX_EVENT_COLUMNS]))


def _separator(text: str) -> str:
    """The one that parts the header. Counting would be misled by decimal commas and by comments."""
    lines = set(text.split("\n", MAX_EVENTS)[:MAX_EVENTS])
    return max(SEPARATORS, key=lambda mark: max(_known_headings(line.split(mark)) for line in lines))


def _columns(header: Row) -> dict[str, int]:
    """Each column's position. Columns of the designer's own are left alone, unless one looks like a misspelling."""
    columns: dict[str, int] = {}
    for index, heading in enumerate(header.cells[:MAX_EVENT_COLUMNS]):
        if column := HEADINGS.get(_plain(heading)):
            if column in columns and column != "comment":
                raise BuildError(header.where, f'Two columns are headed "{column}"', "Remove or rename one.")
            columns[column] = index
    absent = [column for column in COLUMNS[:-1] if column not in columns]
    for heading in filter(None, header.cells):
        if _plain(heading) not in HEADINGS and (close := did_you_mean(heading[:40], absent)):
            raise BuildError(header.where, f'An event table has no column "{heading[:40]}"', close)
    if lacking := [column for column in NEEDED if column in absent]:
        raise BuildError(header.where, f"This header has no column {listed(lacking, 'or')}", HEADER_REMEDY)
    return columns


def _cells(row: Row, columns: dict[str, int]) -> dict[str, str]:
    return {column: row.cells[index] if index < len(row.cells) else "" for column, index in columns.items()}


def _looks_like_event(cells: dict[str, str]) -> bool:
    return bool(cells["Data"] and cells["event"] and SECONDS.fullmatch(cells["sec"]))


def _is_note(cells: dict[str, str]) -> bool:
    return cells["Data"].startswith("#") or not any(cell for column, cell in cells.items() if column != "comment")


def _read_row(cells: dict[str, str], where: Where) -> Event:
    for column in NEEDED:
        if not cells[column]:
            raise BuildError(where, f'This row has nothing under "{column}"', "Fill it in, or remove the row.")
    time, duration = (_seconds(cells.get(column) or "0", column, where) for column in ("sec", "durationTime"))
    return _event(where, cells["Data"], time, cells["event"], cells.get("id", ""), duration)


def _seconds(cell: str, column: str, where: Where) -> float:
    if not SECONDS.fullmatch(cell):
        raise BuildError(
            where, f'"{cell[:40]}" under "{column}" is not a time', "Give seconds, 0 or more, such as 0.25."
        )
    return float(cell.replace(",", "."))
