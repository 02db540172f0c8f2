"""The one loop that settles what is known of a game.

Which fields are state, what their types are and which classes take part depend on code that depends on them. So
lowering starts by assuming the least, and records here each thing that it learns. These are the rules:

1. Knowledge only grows. `learn` adds a fact, and `update` raises an attribute of a cell, an entity or the world.
   Nothing else may change what lowering reads. To take something back, raise `Restart`.
2. A round lowers the whole game. Its result stands only if nothing that it relied on changed meanwhile. An error in any
   other round may only mean that something is not known yet.
3. Between rounds, a work list lowers again just the tasks that read what has changed, and throws their code away.
   That keeps the number of rounds small, however long a chain of discoveries is. A read that is not noted with
   `depend` costs another round, never a wrong result.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable

from apl_sprites.compiler.model.facts import Fact

MAX_ROUNDS = 200
"""Also the most times that the work list runs one task between two rounds."""
WHOLE_ROUNDS = 1
"""After the first round nearly every task is stale, so the next round does their work at no extra cost."""


class Restart(Exception):
    """Raised when an optimistic assumption fails. Inference starts again without it."""


class Unsettled(Exception):
    """Raised when knowledge is still growing after `MAX_ROUNDS` rounds."""


class Solver:
    def __init__(self) -> None:
        self.is_settled = True
        """Whether all that this round has relied on so far still holds."""
        self._facts: set[Fact] = set()
        self._tasks: dict[Hashable, Callable[[], object]] = {}
        self._running: Hashable = None
        self._readers: defaultdict[Hashable, dict[Hashable, None]] = defaultdict(dict)
        self._new: list[Callable[[], object]] = []
        self._stale: dict[Hashable, None] = {}

    def holds(self, fact: Fact) -> bool:
        if not (is_known := fact in self._facts):
            self.depend(fact)
        return is_known

    def learn(self, fact: Fact) -> None:
        self._facts.add(fact)
        if fact in self._readers:
            self._invalidate(fact)

    def depend(self, subject: Hashable) -> None:
        """Note that the running task has read something."""
        self._readers[subject][self._running] = None

    def update(self, subject: Hashable, /, **attributes: object) -> None:
        """Raise some attributes of a cell, an entity or the world."""
        for name, value in attributes.items():
            if getattr(subject, name) != value:
                setattr(subject, name, value)
                self._invalidate(subject)

    def _invalidate(self, subject: Hashable) -> None:
        self.is_settled = False
        self._stale |= self._readers.pop(subject, {})

    def run[T](self, key: Hashable, task: Callable[[], T]) -> T:
        """Run a task, which the work list runs again if something that it reads changes."""
        self._tasks[key] = task
        self._stale.pop(key, None)
        outer, self._running = self._running, key
        try:
            return task()
        finally:
            self._running = outer

    def schedule(self, exploration: Callable[[], object]) -> None:
        """Have the work list look at new code. That goes first, so that what it learns is passed on in one go."""
        self.is_settled = False
        self._new.append(exploration)

    def settle[T](self, lower_game: Callable[[], T]) -> T:
        for number in range(MAX_ROUNDS):
            self.is_settled = True
            self._readers.clear()
            self._stale.clear()
            self._new.clear()
            result = lower_game()
            if self.is_settled:
                return result
            self._work(with_stale=number >= WHOLE_ROUNDS)
        raise Unsettled

    def _work(self, with_stale: bool) -> None:
        runs = Counter[Hashable]()
        while self._new or (with_stale and self._stale):
            if self._new:
                self._new.pop()()
                continue
            del self._stale[key := next(iter(self._stale))]
            runs[key] += 1
            if runs[key] > MAX_ROUNDS:
                raise Unsettled
            if key in self._tasks:
                self.run(key, self._tasks[key])
