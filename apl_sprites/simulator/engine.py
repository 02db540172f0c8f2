"""What every engine can do."""

from datetime import UTC, datetime, timedelta
from typing import Any, Literal, NamedTuple, Protocol, Self

from .values import Json

KeyAction = Literal["down", "up"]
PointerAction = Literal["down", "move", "up", "cancel"]

FRAME_MS = 1000 / 60

# The "type" of an event, as Amazon's engine numbers them.
FOCUS_EVENT = 0
SEND_EVENT = 4
FINISH_EVENT = 5


class WallClock(NamedTuple):
    """What a device's clock says when a document loads, in milliseconds: since 1970, and its zone's lead on UTC."""

    utc: float = 0.0
    zone: float = 0.0

    @classmethod
    def at(cls, moment: datetime) -> Self:
        """A moment with no time zone is in UTC."""
        zone = (moment.utcoffset() or timedelta()).total_seconds()
        return cls(round((moment.replace(tzinfo=UTC).timestamp() - zone) * 1000) * 1.0, zone * 1000)

    def later(self, ms: float) -> Self:
        return self._replace(utc=self.utc + ms)


EPOCH = WallClock()


class Engine(Protocol):
    """One loaded document. After each call it runs whatever is pending, as a view host does each frame."""

    def advance(self, ms: float, step: float = FRAME_MS) -> None:
        """Let time pass, in frames of `step` milliseconds."""

    def execute(self, commands: list[Json], settle: bool = True) -> None:
        """Run an ExecuteCommands directive. Without `settle` the next call comes within the same frame."""

    def key(self, type: KeyAction, code: str, key: str | None = None, repeat: bool = False) -> None: ...

    def pointer(self, type: PointerAction, x: float, y: float) -> None:
        """Touch the screen, at a place in dp."""

    def cancel(self) -> None:
        """Stop the main sequencer, as the wake word does."""

    def eval(self, expression: str, component_id: str | None = None) -> Any:
        """The value of a string such as "${x + 1}", as JSON, as a component sees it: by default the top one."""

    def draw(self) -> list[Json]:
        """The displayed components, in painting order."""

    def context(self) -> Json:
        """The visual context that a skill's request would carry."""

    def take_events(self) -> list[Json]:
        """The events since the last call of this method."""

    def take_sounds(self) -> list[str]:
        """What Video components were told since the last call of this method, such as "play URL"."""

    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
