"""Things that happen at set times in a clip."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from apl_sprites.api.declaration import Declaration
from apl_sprites.api.sound import Sound
from apl_sprites.errors import caller


@dataclass(eq=False)
class Event(Declaration):
    """One row of an event table: `time` seconds into `clip`, do `kind` with `id`, for `duration` seconds."""

    clip: str
    time: float
    kind: str
    id: str = ""
    duration: float = 0

    def __post_init__(self) -> None:
        for name in ("clip", "kind", "id"):
            self._require(name, isinstance(getattr(self, name), str), "a name")
        self._not_negative("time", "duration")


Footstep = Sound | type | tuple[Sound, type]


class Events(Declaration):
    """A class's timed events, from CSV tables and `Event`s, and what the names in their `id` column mean.

    `footsteps` maps an id, then a kind of tile ("*" for any other), to a sound, an effect class or both.
    """

    def __init__(
        self,
        *sources: str | os.PathLike[str] | Event,
        sounds: Mapping[str, Sound] | None = None,
        effects: Mapping[str, type] | None = None,
        footsteps: Mapping[str, Mapping[str, Footstep]] | None = None,
    ) -> None:
        self.where = caller()
        self.sources = sources
        self.sounds, self.effects, self.footsteps = sounds or {}, effects or {}, footsteps or {}
        known = all(isinstance(source, str | os.PathLike | Event) for source in sources)
        self._require("sources", known, "the names of CSV files, or Event(...) rows")
        for name in ("sounds", "effects", "footsteps"):
            self._require(name, isinstance(getattr(self, name), Mapping), "a dict, by the table's id column")
        self._require("sounds", all(isinstance(s, Sound) for s in self.sounds.values()), "a Sound for each id")
        by_tile = all(isinstance(steps, Mapping) for steps in self.footsteps.values())
        self._require("footsteps", by_tile, 'a dict of tile kinds for each id, such as {"heavy": {"grass": RUSTLE}}')
