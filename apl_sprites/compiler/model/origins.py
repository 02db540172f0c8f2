"""Which lists and objects must live in a heap, because a copy of one would behave differently from Python's.

An origin names the place in the code, or the constant, that a list or an object comes from. Origins whose values meet
in one variable are united, as in Steensgaard's analysis, so that a variable holds only values or only references.
"""

from collections.abc import Hashable, Iterable
from typing import Any


class Origins:
    """A union-find of origins, and the sets that are shared. It outlives a `Restart`."""

    def __init__(self) -> None:
        self.tracked = False
        """Most games share nothing, so values get origins only once a copy is known to show."""
        self.constants: dict[Hashable, Any] = {}
        """Keeps alive what an origin names by its id."""
        self._parents: dict[Hashable, Hashable] = {}
        self._shared: set[Hashable] = set()

    def find(self, origin: Hashable) -> Hashable:
        while origin in self._parents:
            parent = self._parents[origin]
            self._parents[origin] = self._parents.get(parent, parent)
            origin = parent
        return origin

    def is_shared(self, origin: Hashable) -> bool:
        return self.find(origin) in self._shared

    def unite(self, origins: Iterable[Hashable]) -> bool:
        """Returns whether that changes how any value is held."""
        first, *others = roots = list(dict.fromkeys(map(self.find, origins)))
        self._parents |= dict.fromkeys(others, first)
        if not others or self._shared.isdisjoint(roots):
            return False
        self._shared.add(first)
        return True

    def share(self, origins: Iterable[Hashable]) -> bool:
        """Returns whether anything new was learnt."""
        new = {self.find(origin) for origin in origins if origin is not None} - self._shared
        is_new, self.tracked = bool(new) or not self.tracked, True
        self._shared |= new
        return is_new
