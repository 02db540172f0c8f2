"""Effect analysis: what statements read and write, with a sprite's own fields told apart from everything else."""

from dataclasses import dataclass, field

from apl_sprites.compiler.ir import walk
from apl_sprites.compiler.ir.nodes import (
    SELF,
    Assign,
    Body,
    Call,
    Each,
    Expr,
    For,
    Procedure,
    Var,
)


@dataclass
class Footprint:
    """`reads` and `writes` are of the game and of other sprites. Temporaries and writes to new sprites are left out."""

    own_reads: set[Var] = field(default_factory=set)
    own_writes: set[Var] = field(default_factory=set)
    reads: set[Var] = field(default_factory=set)
    writes: set[Var] = field(default_factory=set)

    def note(self, roots: list[Expr]) -> Footprint:
        for expr in walk.parts(roots, walk.Every("settled")):  # No step can race with those reads.
            if expr.op == "read" and not expr.value.temporary:
                (self.own_reads if expr.args == (SELF,) else self.reads).add(expr.value)
        return self

    def include(self, other: Footprint, same_sprite: bool = True, just_spawned: bool = False) -> None:
        self.reads |= other.reads
        self.writes |= other.writes
        if not just_spawned:
            (self.own_reads if same_sprite else self.reads).update(other.own_reads)
            (self.own_writes if same_sprite else self.writes).update(other.own_writes)


class Footprints:
    """Works out footprints. It caches each procedure's, so make a new one after procedures change."""

    def __init__(self) -> None:
        self._procedures: dict[Procedure, Footprint] = {}
        self._assigned: dict[Procedure, set[Var]] = {}

    def of_procedure(self, procedure: Procedure) -> Footprint:
        if procedure not in self._procedures:
            self._procedures[procedure] = Footprint()
            self._procedures[procedure] = self.of(procedure.body)
        return self._procedures[procedure]

    def of(self, body: Body) -> Footprint:
        found = Footprint()
        roots = []
        for statement in walk.statements(body):
            roots += walk.expressions(statement)
            if isinstance(statement, Assign):
                if not statement.var.temporary and not statement.just_spawned:
                    (found.own_writes if statement.owner is SELF else found.writes).add(statement.var)
            elif isinstance(statement, Call | Each):
                same_sprite = isinstance(statement, Call) and statement.owner is SELF
                found.include(self.of_procedure(statement.procedure), same_sprite, statement.procedure.just_spawned)
        return found.note(roots)

    def assigned(self, body: Body) -> set[Var]:
        """Everything that may be written, whoever owns it."""
        found = set()
        for statement in walk.statements(body):
            if isinstance(statement, Assign):
                found.add(statement.var)
            elif isinstance(statement, For):
                found.add(statement.index)
            elif isinstance(statement, Call | Each):
                if (callee := statement.procedure) not in self._assigned:
                    self._assigned[callee] = set()
                    self._assigned[callee] = self.assigned(callee.body)
                found |= self._assigned[callee]
        return found
