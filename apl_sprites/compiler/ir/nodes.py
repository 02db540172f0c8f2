"""Variables, expressions and statements.

Expressions are pure, total and interned, so `is` compares them and equal parts are shared. Statements know the line
that they came from.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from apl_sprites.compiler.ir.types import INT, NEVER, RAW, Type
from apl_sprites.errors import Where
from apl_sprites.limits import MAX_LOOP_TURNS


@dataclass(eq=False, repr=False)
class Var:
    """Storage: one for each slot of `pool`, or one in all. A `temporary` means nothing outside its procedure."""

    name: str
    type: Type = NEVER
    pool: Pool | None = None
    temporary: bool = False
    initial: Expr | None = None
    """Its value when the document loads."""
    external: bool = False
    """Something other than an Assign gives it values."""
    length: int | None = None
    """That of a list whose length never changes."""
    scratch: bool = False
    """Only statements read it: no view and no tool."""


class Expr:
    __slots__ = (
        "__weakref__",
        "args",
        "choices",
        "constant",
        "faults",
        "op",
        "reads",
        "size",
        "temporaries",
        "type",
        "value",
    )

    op: str
    type: Type
    args: tuple[Expr, ...]
    value: Any
    reads: frozenset[Var]
    temporaries: frozenset[Var]
    """Those of `reads` that are temporary."""
    size: int
    """Its terms, if it were written out with nothing shared."""
    faults: bool
    choices: int
    """How many constants it chooses between, or 0 if it is anything else."""
    constant: bool


_INTERNED: dict[tuple[object, ...], Expr] = {}
_NOTHING: frozenset[Var] = frozenset()
_LARGE = 1_000_000


def node(op: str, type_: Type, args: tuple[Expr, ...] = (), value: Any = None) -> Expr:
    """The one expression with these parts. `ops.make` simplifies first."""
    key = (op, type_, args, repr(value) if op == "const" and type(value) is not int else value)  # To Python, True is 1.
    made = _INTERNED.get(key)
    if made is None:
        made = _INTERNED[key] = Expr()
        made.op, made.type, made.args, made.value, made.constant = op, type_, args, value, op == "const"
        reads = frozenset([value]) if op == "read" else _NOTHING
        temporaries = reads if reads and value.temporary else _NOTHING
        size, faults = 1, op == "fault"
        for arg in args:
            if not arg.reads <= reads:
                reads = reads | arg.reads if reads else arg.reads
                if arg.temporaries:
                    temporaries = temporaries | arg.temporaries if temporaries else arg.temporaries
            size += arg.size
            faults = faults or arg.faults
        made.reads, made.temporaries, made.size, made.faults = reads, temporaries, min(size, _LARGE), faults
        chooses = op == "select" and args[1].choices and args[2].choices
        made.choices = args[1].choices + args[2].choices if chooses else int(op == "const")
    return made


def forget_unused() -> None:
    """Call this between builds. A table that let go by itself would take a tenth of a build's time.

    What reads a variable, or has a list's type, can lead back to itself through a pool's bindings, and so would always
    seem to be in use. Only a module's constants are, and they do neither.
    """
    plain = ((key, expr) for key, expr in _INTERNED.items() if not expr.reads and not expr.type.items)
    in_use = WeakValueDictionary(plain)
    _INTERNED.clear()
    _INTERNED.update(in_use)


SELF = node("self", RAW)
"""The handle of the sprite that a procedure or a binding belongs to."""
FIRST_FAULT = Var("first fault", INT, initial=node("const", INT, (), 0), external=True)
"""One more than the index in `Bundle.faults` of the first fault since the launch, or 0 while there has been none."""
FUEL = Var("fuel", INT, initial=node("const", INT, (), MAX_LOOP_TURNS + 1), external=True)
"""One more than the turns that loops may still take in this tick."""


@dataclass(eq=False)
class Statement:
    where: Where


Body = list[Statement]


@dataclass(eq=False)
class Assign(Statement):
    var: Var
    value: Expr
    owner: Expr | None = None
    just_spawned: bool = False
    """The owner was spawned in this tick, so no step that is under way can be disturbed."""


@dataclass(eq=False)
class If(Statement):
    test: Expr
    then: Body
    otherwise: Body = field(default_factory=list)


@dataclass(eq=False)
class For(Statement):
    """Counts `index` from 0. With `live`, `count` is read again before each turn. `stop` ends it early."""

    index: Var
    count: Expr
    body: Body
    live: bool = False
    stop: Expr | None = None
    most: float = float("inf")
    exempt: bool = False
    """It does not count toward the cap on turns."""
    fault: int | None = None
    """As a While's, if it does count. `loop_lowering` decides that."""


@dataclass(eq=False)
class While(Statement):
    """Runs `head` before each test. `fault` is raised when the tick has no more turns to give."""

    head: Body
    test: Expr
    body: Body
    fault: int


@dataclass(eq=False)
class Block(Statement):
    """What an Exit leaves: a function, a loop, or one turn of a loop."""

    label: object
    body: Body


@dataclass(eq=False)
class Exit(Statement):
    label: object


@dataclass(eq=False)
class Try(Block):
    """A handler. A fault in `body` ends it and runs `rescue`. No Exit leaves it, and no temporary outlives it."""

    label: object = field(default=None, init=False)
    rescue: Body = field(default_factory=list)


@dataclass(eq=False)
class Yield(Statement):
    ticks: Expr


@dataclass(eq=False)
class Call(Statement):
    procedure: Procedure
    owner: Expr | None = None


@dataclass(eq=False)
class Effect(Statement):
    """What is no assignment: fault, check, print, seldom, rarely, usually, play, pause, resume, report or clear."""

    name: str
    args: tuple[Expr, ...] = ()
    value: Any = None


@dataclass(eq=False)
class Each(Statement):
    """Runs a procedure on each sprite of a pool that was born before this tick, in drawing order."""

    pool: Pool
    procedure: Procedure


@dataclass
class CoroutineState:
    """A script is due when `wake` equals the clock, and then goes on from `place`. It is idle while `wake` is 0."""

    where: Where
    place: Var
    wake: Var
    clock: Var
    prologue: int
    """How many of its first statements run at every resumption."""


@dataclass(eq=False)
class Procedure:
    name: str
    body: Body = field(default_factory=list)
    pool: Pool | None = None
    just_spawned: bool = False
    """Its SELF was spawned in this tick."""
    snapshot: bool = False
    """What it only reads of others, it sees as it was when the sprites' updates began."""
    coroutine: CoroutineState | None = None


@dataclass(eq=False)
class Binding:
    """A variable that the engine recomputes when something that it watches changes."""

    var: Var
    value: Expr
    on_change: Statement | None = None
    of_group: bool = False
    """One serves a whole group of slots."""


SLOT_WIDTH = 2
"""The table of slots holds a handle and a uid for each."""
GROUP = 16
"""A large pool is kept in groups of this many slots: an engine's and a view host's work grow with their square."""


@dataclass(eq=False, repr=False)
class Pool:
    """The slots of one sprite class. A sprite's id is its slot plus a multiple of `Program.slots`."""

    name: str
    slots: range
    id: Var
    born: Var
    """The tick in which the occupant was spawned, or 0 while the slot is free."""
    living: Var
    """The ids of the living, oldest first."""
    free: Var
    """The ids to give out next."""
    bindings: list[Binding] = field(default_factory=list)
    showing: Expr | None = None
    """Whether the scene on screen is one in which the class can live."""


@dataclass(eq=False, repr=False)
class Heap:
    """Holds shared lists or objects of one type, which is that of `item`. A reference is an index into `items`."""

    origin: Hashable
    item: Var
    items: Var
    free: Var
    """The references that can be given out again."""
    constants: int = 1
    """How many items it starts with, which are never freed. The first stands in after a fault."""

    @property
    def reference(self) -> Type:
        return Type("reference", origin=self)


@dataclass(eq=False)
class Kernel:
    """Bindings that run a region of code, on a component of their own. In them, SELF is that component's handle."""

    handle: Var
    """Holds that handle once the document has loaded."""
    bindings: list[Binding]


@dataclass
class Observer:
    """Something that runs no code, and only reads variables through the expressions in its fields. See `view.py`."""


@dataclass(eq=False)
class Program:
    boot: Procedure
    tick: Procedure
    steps: Procedure
    """The tick's steps, in a flat list. It holds every Each."""
    procedures: list[Procedure]
    pools: list[Pool]
    slots: int
    clock: Var
    heaps: list[Heap] = field(default_factory=list)
    kernels: list[Kernel] = field(default_factory=list)
    view: Observer | None = None
    """A `view.View`. A pass that moves a variable rewrites this too."""

    @property
    def bookkeeping(self) -> set[Var]:
        """What says whether a sprite lives, and the heaps. Code always sees these as they are now."""
        of_heaps = {var for heap in self.heaps for var in (heap.items, heap.free)}
        return {var for pool in self.pools for var in (pool.id, pool.born)} | of_heaps
