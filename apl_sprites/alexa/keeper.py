"""Moves saved fields between the device and a store, so that the game plays on whatever the store does."""

import json
import logging
from typing import Any, NamedTuple

from apl_sprites.alexa.fitting import fit
from apl_sprites.alexa.launches import Launches
from apl_sprites.alexa.reports import Snapshot
from apl_sprites.alexa.saves import MOST_SAVE_BYTES, Save, Store
from apl_sprites.alexa.turn import OnError, Turn
from apl_sprites.bundle import Skill
from apl_sprites.bundle.forms import as_json

log = logging.getLogger(__name__)


class SaveTooLarge(Exception):
    """A save must leave room for the document in the response that brings it back."""


class Launch(NamedTuple):
    stamp: int
    held: dict[str, Any]


class Keeper:
    def __init__(self, skill: Skill, launches: Launches, store: Store | None, on_error: OnError) -> None:
        self._shapes, self._launches, self._on_error = skill["saved"], launches, on_error
        self._store = store if self._shapes else None

    def launch(self, turn: Turn) -> Launch:
        """A launch whose save cannot be read starts from defaults, and so is stamped never to write."""
        if self._store is None or not turn.user:
            return Launch(self._launches.stamp(0, may_save=False), {})
        self.keep(turn, turn.snapshot)
        try:
            save = self._store.read(turn.user) or Save(0, 0, {})
            held, set_aside = fit(save.fields, self._shapes)
            stamp = self._launches.stamp(save.stamp, may_save=True)
            if set_aside:
                self._store.write(turn.user, Save(stamp, 0, set_aside))
        except Exception as error:
            log.error("The save cannot be read, so this launch will not be saved: %s", turn.redact(repr(error)))
            return Launch(self._launches.stamp(0, may_save=False), {})
        return Launch(stamp, held) if self._fits(turn, held) else Launch(self._launches.stamp(0, may_save=False), {})

    def keep(self, turn: Turn, snapshot: Snapshot | None) -> None:
        """Every report holds every saved field, so the next one makes up for a write that fails."""
        if not (self._store and turn.user and snapshot and self._launches.may_save(snapshot.stamp)):
            return
        fields = {name: as_json(value) for name, value in snapshot.fields.items() if name in self._shapes}
        if fields and self._fits(turn, fit(fields, self._shapes).held):
            try:
                self._store.write(turn.user, snapshot._replace(fields=fields))
            except Exception as error:
                log.error("The save cannot be written: %s", turn.redact(repr(error)))

    def _fits(self, turn: Turn, held: dict[str, Any]) -> bool:
        size = len(json.dumps(held))
        if size > MOST_SAVE_BYTES:
            self._on_error(
                turn, SaveTooLarge(f"the saved fields take {size} bytes, and the limit is {MOST_SAVE_BYTES}")
            )
        return size <= MOST_SAVE_BYTES
