"""Short names for variables. They are a letter and then digits, so that none is one of APL's own words."""

import itertools
import string
from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush

from apl_sprites.bundle import FAULT_TRAP, PRINT_TRAP
from apl_sprites.compiler.ir import nodes, walk
from apl_sprites.compiler.ir.liveness import exposed
from apl_sprites.compiler.ir.nodes import Assign, Body, Call, For, Kernel, Pool, Procedure, Statement, Var, While

TABLES, SLOTS, ROOT = "T", "S", "G"
HANDLE, NEAR_ROOT, KERNEL, FUEL = "me", "up", "k", "go"
FRAME = "frame"


def _series(letters: str) -> Iterator[str]:
    usable = [letter for letter in letters if letter not in (TABLES, SLOTS, ROOT, FAULT_TRAP, PRINT_TRAP)]
    for suffix in itertools.chain([""], map(str, itertools.count())):
        yield from (letter + suffix for letter in usable)


class Names:
    """The game's variables are in upper case, and a sprite's in lower. Temporaries are the game's, and share."""

    def __init__(self) -> None:
        self.declared: dict[Pool | None, dict[Var, str]] = {None: {}}
        self._series: dict[Pool | None, Iterator[str]] = {None: _series(string.ascii_uppercase)}
        self._reserved: dict[Var, str] = {}
        self._members: dict[Var, str] = {nodes.FUEL: FUEL}
        self._registers: list[Var] = []
        self._numbers: dict[Var, int] = {}
        self._highest: dict[Procedure, int] = {}

    def of(self, var: Var) -> str:
        if var in self._members:
            return self._members[var]
        var = self._storage(var)
        known = self.declared.setdefault(var.pool, {})
        if var not in known:
            known[var] = self._reserved.get(var) or self._next(var)
        return known[var]

    def reserve_shortest(self, *roots: Procedure) -> None:
        """Keep the shortest of the game's names for the variables that its code mentions most."""
        for root in roots:
            self.allocate(root)
        body = [each for procedure in walk.reachable(*roots) for each in walk.statements(procedure.body)]
        used = [each.var for each in body if isinstance(each, Assign)]
        used += [part.value for each in body for part in walk.parts(walk.expressions(each)) if part.op == "read"]
        counts = Counter(self._storage(var) for var in used if not var.pool and var not in self._members)
        self._reserved = {var: self._next(var) for var, _ in counts.most_common()}

    def _storage(self, var: Var) -> Var:
        if not var.temporary:
            return var
        number = self._numbers[var]
        self._registers += [Var("register") for _ in range(number + 1 - len(self._registers))]
        return self._registers[number]

    def _next(self, var: Var) -> str:
        return next(self._series.setdefault(var.pool, _series(string.ascii_lowercase)))

    def give(self, var: Var, name: str) -> None:
        """Call this before the variable is first written out."""
        self.declared.setdefault(var.pool, {})[var] = name

    def name_members(self, kernel: Kernel) -> None:
        """Each kernel's bindings are on a component of their own, so all use the same names."""
        series = _series(string.ascii_lowercase.replace(KERNEL, ""))
        self._members.update(zip((each.var for each in kernel.bindings), series, strict=False))

    def allocate(self, procedure: Procedure) -> int:
        """Number its temporaries above those of all that it calls. Gives the first number left free."""
        if procedure not in self._highest:
            calls = [each.procedure for each in walk.statements(procedure.body) if isinstance(each, Call)]
            first = max(map(self.allocate, calls), default=0)
            busy: list[tuple[int, int]] = []
            free: list[int] = []
            for var, (start, end) in sorted(_Spans(procedure.body).spans.items(), key=lambda item: item[1]):
                while busy and busy[0][0] < start:
                    heappush(free, heappop(busy)[1])
                self._numbers[var] = heappop(free) if free else first + len(busy)
                heappush(busy, (end, self._numbers[var]))
            self._highest[procedure] = first + len(busy) + len(free)
        return self._highest[procedure]


class _Spans:
    """The first and the last statement in which each temporary matters.

    That takes in the whole of a loop, unless the temporary starts inside it and every turn assigns it before any read.
    """

    def __init__(self, body: Body) -> None:
        self.spans: dict[Var, tuple[int, int]] = {}
        self.position = 0
        self.exposed = exposed(body)
        for statement in body:
            self.visit(statement)

    def visit(self, statement: Statement) -> None:
        self.position += 1
        start, before = self.position, set(self.spans) if isinstance(statement, For | While) else None
        self.note(statement, start)
        for inner in (each for body in walk.bodies(statement) for each in body):
            self.visit(inner)
        if before is not None:
            self.position += 1
            self.note(statement, start)
            carried = before | self.exposed | exposed([statement])
            for var, (first, last) in self.spans.items():
                if last >= start and var in carried:
                    self.spans[var] = min(first, start), self.position

    def note(self, statement: Statement, start: int) -> None:
        used = [statement.var] if isinstance(statement, Assign) else []
        used += [statement.index] if isinstance(statement, For) else []
        if roots := [expr for expr in walk.expressions(statement) if expr.temporaries]:
            used += [part.value for part in walk.parts(roots) if part.op == "read"]  # A set's order would vary.
        for var in used:
            if var.temporary:
                self.spans[var] = (self.spans.get(var, (start,))[0], self.position)
