"""Counts of the work that a document makes an engine do."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, fields

# The enclosing layouts, and the user-defined commands that are under way, both outermost first.
Place = tuple[tuple[str, ...], tuple[str, ...]]


@dataclass(slots=True)
class Counts:
    commands: int = 0  # run
    skipped: int = 0  # commands that their `when` turned down
    bindings: int = 0  # evaluated again, bound properties included
    properties: int = 0  # changed
    terms: int = 0  # evaluated in bindings
    parsed: int = 0  # terms in commands, which the engine parses anew each time
    ticks: int = 0  # turns of a tick handler
    items: int = 0  # in the arrays that commands stored and bindings gave


def _total(parts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*map(astuple, parts), strict=True)))


class Work:
    """All that was counted since the document began to load, or since `reset`."""

    def __init__(self) -> None:
        self.entries: defaultdict[Place, Counts] = defaultdict(Counts)

    @property
    def total(self) -> Counts:
        return _total(self.entries.values())

    @property
    def by_layout(self) -> dict[str, Counts]:
        """By the nearest enclosing layout, or "" outside any."""
        return self._grouped(lambda place: place[0][-1] if place[0] else "")

    @property
    def by_command(self) -> dict[str, Counts]:
        """By the nearest enclosing user-defined command, or "" outside any."""
        return self._grouped(lambda place: place[1][-1] if place[1] else "")

    def reset(self) -> None:
        for counts in self.entries.values():  # in place, because bindings hold on to theirs
            for field in fields(counts):
                setattr(counts, field.name, 0)

    def _grouped(self, key: Callable[[Place], str]) -> dict[str, Counts]:
        groups = defaultdict(list)
        for place, counts in self.entries.items():
            groups[key(place)].append(counts)
        return {name: _total(parts) for name, parts in groups.items()}
