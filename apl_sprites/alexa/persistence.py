"""Moves saved fields between a device and a store."""

import json
import logging
from typing import Any, NamedTuple

from apl_sprites.alexa.launches import Launches, new_id
from apl_sprites.alexa.merging import Origin, Update, digest, merge
from apl_sprites.alexa.migration import SET_ASIDE, as_held, initial_values, migrate, set_aside
from apl_sprites.alexa.reports import read_fields
from apl_sprites.alexa.retrying import retry
from apl_sprites.alexa.saves import Save, Store, to_record
from apl_sprites.alexa.turn import OnError, Turn
from apl_sprites.bundle import Skill, wire
from apl_sprites.bundle.forms import as_json
from apl_sprites.bundle.messages import NO_ORIGIN, Load, Part, Snapshot, Trend

MAX_RECORD_BYTES = 380_000  # DynamoDB allows 400 KB.
MAX_PART_BYTES = 20_000

log = logging.getLogger(__name__)


class SaveTooLarge(Exception):
    """Some fields were left out of a save. The others were written."""


class Loaded(NamedTuple):
    """What a launch starts from. `held` has every field, and `text` is an expression for those that were stored."""

    origin: str = NO_ORIGIN
    held: dict[str, Any] = {}
    text: str = ""
    failed: bool = False

    @property
    def parts(self) -> list[str]:
        """The text in pieces that each fit in a response, or none if it can come with the document."""
        if wire.size(self.text) <= wire.MAX_INLINE_BYTES:
            return []
        parts, room = [""], MAX_PART_BYTES
        for start in range(0, len(self.text), 100):
            piece = self.text[start : start + 100]
            if (room := room - wire.size(piece)) < 0:
                parts, room = [*parts, ""], MAX_PART_BYTES - wire.size(piece)
            parts[-1] += piece
        return parts


class Persistence:
    def __init__(self, skill: Skill, launches: Launches, store: Store | None, on_error: OnError) -> None:
        self._shapes, self._launches, self._on_error = skill["saved"], launches, on_error
        self._store = store if self._shapes else None

    def load(self, turn: Turn, resuming: Origin | None = None) -> Loaded:
        """Read the save, and write nothing. `resuming` stays the origin if the fields are still as it found them."""
        if (store := self._store) is None:
            return Loaded()
        try:
            if not turn.user:
                raise LookupError("the request names no user")
            save = retry(lambda: store.read(turn.user), turn.began) or Save({})
            fields = migrate(save.fields, self._shapes)
        except Exception as error:
            log.error("The save cannot be read, so this launch will not be saved: %s", _told(turn, error))
            return Loaded(failed=True)
        digests = {name: digest(fields.get(name, shape.get("initial"))) for name, shape in self._shapes.items()}
        origin = resuming if resuming and resuming.digests == digests else Origin(new_id(), save.revision, digests)
        held = as_held(fields, self._shapes)
        # A field is wrapped in an array, because a device could not tell a saved None from no value.
        text = wire.literal([[held[name]] if name in held else None for name in self._shapes])
        unchanged = as_held(initial_values(self._shapes), self._shapes)
        return Loaded(self._launches.write_origin(origin), unchanged | held, text)

    def part(self, turn: Turn, request: Load) -> Part | None:
        loaded = self.load(turn, self._launches.read_origin(request.origin))
        parts, index = loaded.parts or [loaded.text], request.part if loaded.origin == request.origin else 0
        if loaded.failed or not 0 <= index < len(parts):
            return None
        return Part(loaded.origin, index, len(parts), parts[index])

    def keep(self, turn: Turn, snapshot: Snapshot) -> bool:
        """Merge a snapshot into the store. False means that the store failed, and that it is worth sending again."""
        origin = self._launches.read_origin(snapshot.origin)
        if not (self._store and turn.user and origin and snapshot.version > 0):
            return True
        values, too_large = read_fields(snapshot.values, self._shapes)
        trends = dict.fromkeys(self._shapes, Trend.BOTH)
        trends |= zip(self._shapes, map(_trend, snapshot.trends), strict=False)
        update, store = Update(origin, snapshot.version, as_json(values), trends), self._store
        try:
            too_large += retry(lambda: self._write(store, turn.user, update), turn.began)
        except Exception as error:
            log.error("The save cannot be written: %s", _told(turn, error))
            return False
        if too_large:
            self._on_error(turn, SaveTooLarge(f"{', '.join(too_large)} is too large to save"))
        return True

    def keep_screen(self, turn: Turn) -> bool:
        """As `keep`, for any changes on the screen that no report has delivered."""
        snapshot = turn.snapshot
        return not (snapshot and turn.screen) or snapshot.version <= turn.screen.confirmed or self.keep(turn, snapshot)

    def _write(self, store: Store, user: str, update: Update) -> list[str]:
        """One try. Returns the fields that there was no room for."""
        old, fields, left_out = store.read(user) or Save({}), dict(update.fields), []
        while (new := merge(old, update._replace(fields=fields))) is not old:
            if trimmed := _trimmed(new._replace(fields=new.fields | set_aside(old.fields, new.fields, self._shapes))):
                store.write(user, trimmed)
                break
            left_out.append(max(fields, key=lambda name: _bytes(fields[name]) - _bytes(old.fields.get(name))))
            del fields[left_out[-1]]
        return left_out


def _told(turn: Turn, error: Exception) -> str:
    return turn.redact(f"{type(error).__name__}: {error}")


def _trend(held: object) -> Trend:
    return next((trend for trend in Trend if trend == held), Trend.BOTH)


def _bytes(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode())


def _trimmed(save: Save) -> Save | None:
    """The save within MAX_RECORD_BYTES, if need be without its backup and then without what was set aside."""
    bare: dict[str, Any] = {name: [] if name.endswith(SET_ASIDE) else value for name, value in save.fields.items()}
    options = save, save._replace(backup=None), save._replace(backup=None, fields=bare)
    return next((each for each in options if _bytes(to_record(each)) <= MAX_RECORD_BYTES), None)
