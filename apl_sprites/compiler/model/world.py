"""What is known of the whole game: its entities and their cells, and what each round of lowering makes."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum, Flag
from functools import cached_property, lru_cache, reduce
from operator import or_
from pathlib import Path
from typing import Any, cast

from apl_sprites.api.game import Game, Scene
from apl_sprites.api.sprite import Actor, Sprite
from apl_sprites.bundle import Asset, Fault
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import SLOT_WIDTH, Expr, Heap, Pool, Procedure, Var
from apl_sprites.compiler.ir.types import INT, RAW, Type, list_of
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.origins import Origins
from apl_sprites.compiler.model.solver import Solver
from apl_sprites.errors import BuildError, Where
from apl_sprites.limits import DEFAULT_CAPACITY, MAX_FLAG_BITS, MAX_LOOP_TURNS, MAX_SPRITES

MISSING = sentinel("MISSING")
"""The value of a field or a local that has none yet."""


def remembered[T](memo: dict[Hashable, Any], key: Hashable, make: Callable[[], T]) -> T:
    if key not in memo:
        memo[key] = make()
    return cast(T, memo[key])


@lru_cache(maxsize=256)
def values_of(enum: type[Enum]) -> tuple[Enum, ...]:
    """An Enum's members. For a Flag, every combination of its bits, ordered so that the index has the same bits."""
    if not issubclass(enum, Flag):
        return tuple(enum)
    mask = reduce(or_, (member.value for member in enum.__members__.values()), 0)
    if mask < 0 or mask.bit_count() > MAX_FLAG_BITS:
        return tuple(enum)
    values = [0]
    for bit in (1 << n for n in range(mask.bit_length()) if mask >> n & 1):
        values += [value | bit for value in values]
    return tuple(map(enum, values))


@dataclass(eq=False, repr=False)
class Cell(Var):
    """A field, or a local that is assigned in a loop or changed in place."""

    declared: object = MISSING
    varies: bool = False
    capacity: int = DEFAULT_CAPACITY
    stated: bool = False
    """Its capacity was declared."""
    drops: bool = False
    """When it is full it drops an item from the other end, as a deque does."""
    where: Where | None = None
    was_read: bool = False
    mutated: int = 0
    """How many levels of it can be changed in place: 1 for a list's items, 2 for theirs too."""
    inherited: bool = True
    """A clone takes its value."""
    mutable: bool = False
    """It can change after its sprite is spawned."""
    heap: Heap | None = None
    texts: set[str | None] = field(default_factory=set)
    """The texts that code assigns to it, with None for any that the build cannot see."""

    @property
    def has_owner(self) -> bool:
        return bool(self.pool or self.heap)

    def owner_for(self, actor: object) -> Expr | None:
        """The actor, if the cell has a value for each sprite or reference. None for the game's or a scene's."""
        return actor if self.has_owner and isinstance(actor, Expr) else None


@dataclass(eq=False, repr=False)
class HeapCell(Cell):
    """Stands for every item of a heap. A reference picks one, as a sprite picks its own value of a field."""

    heap: Heap = field(init=False)
    constants: dict[int, tuple[int, object]] = field(default_factory=dict)
    """The build-time objects that are in the heap when the game starts, by id, each after its reference."""


@dataclass(eq=False, repr=False)
class Entity:
    """The game, a scene or a sprite class."""

    cls: Any
    name: str
    number: int
    solver: Solver
    pool: Pool | None = None
    cells: dict[str, Cell] = field(default_factory=dict)
    scripts: tuple[Any, ...] = ()
    placed: int = 0
    spawners: tuple[Entity, ...] = ()
    """The entities whose code spawns this class. A class that none spawns needs no slots."""

    @property
    def kind(self) -> str:
        return "sprite" if self.pool else "scene" if issubclass(self.cls, Scene) else "game"

    @property
    def where(self) -> Where:
        return cast(Where, self.cls._where)

    @property
    def capacity(self) -> int:
        if not self.spawners:
            return 0
        return max(self.placed, 1) if self.cls.pool is None else int(self.cls.pool)

    @property
    def slots(self) -> range:
        return self.pool.slots if self.pool else range(0)

    @property
    def type(self) -> Type:
        return Type("sprite", options=frozenset([self.number]))

    @cached_property
    def members(self) -> dict[str, Any]:
        """What its class and those above it define."""
        return {name: value for base in reversed(self.cls.__mro__) for name, value in vars(base).items()}

    def varying(self, name: str) -> bool:
        if name in self.cells:
            self.solver.depend(self.cells[name])
        return name in self.cells and self.cells[name].varies


@dataclass
class Round:
    """What lowering the whole game once makes."""

    procedures: dict[Hashable, Procedure] = field(default_factory=dict)
    names: Counter[str] = field(default_factory=Counter)
    unfinished: set[Procedure] = field(default_factory=set)
    faults: list[Fault] = field(default_factory=list)
    assets: dict[str, Asset] = field(default_factory=dict)
    memo: dict[Hashable, Any] = field(default_factory=dict)
    errors: list[BuildError] = field(default_factory=list)
    notes: dict[Hashable, list[Any]] = field(default_factory=dict)
    """What each procedure does with lists and objects."""
    signed: dict[Expr, Expr] = field(default_factory=dict)
    """For each index that was converted to count from the start, the index as it was written."""
    wanted: dict[type, None] = field(default_factory=dict)
    """Sprite classes that code looks for, and that nothing is known to spawn."""
    statements: int = 0
    sizes: Counter[Hashable] = field(default_factory=Counter)
    """Each procedure's share of the statements."""


class World:
    def __init__(self, game: Game, admit: Callable[[World, Entity], None], earlier: World | None = None) -> None:
        """`admit` checks each new class and schedules its code. `earlier` is the world that a `Restart` ended."""
        self.instance, self.admit = game, admit
        self.records: dict[type, type] = earlier.records if earlier else {}
        """The user's classes that are held by value, each with its family or else itself."""
        self.assigned_outside: dict[type, list[str]] = earlier.assigned_outside if earlier else {}
        """Their attributes that only code outside the class assigns."""
        self.entities: dict[type, Entity] = {}
        self._names: set[str] = set()
        self.solver = Solver()
        self.locals: dict[Hashable, Cell] = {}
        self.origins: Origins = earlier.origins if earlier else Origins()
        self.heaps: dict[Hashable, HeapCell] = {}
        """By origin."""
        self.symbols: list[Any] = [None]
        self._symbol_numbers: dict[int, int] = {}
        self.tables: dict[int, tuple[Any, Expr]] = {}
        self.memo: dict[Hashable, Any] = {}
        self.globals: dict[Hashable, Cell] = {}
        """Module-level state, by the id of an object or by the id of a namespace and a name."""
        self.functions: dict[Any, None] = {}
        """The user's functions that were lowered."""
        self.used: set[tuple[type, str]] = set()
        self.files: dict[Path, None] = {}
        self.known: dict[str, type] = {}
        """The sprite classes that a name can mean."""
        self.locales: tuple[str, ...] = ()
        self.messages: dict[str, list[Cell]] = {}
        """For each message that is sent, cells that have the types of its arguments."""
        self.clock = Var("clock", INT, initial=ops.number(1))
        self.slots = SLOT_WIDTH
        self.round = Round()
        self.game = self.entity(type(game))
        self.fps: float = game.fps
        self.size: tuple[float, float] = game.size

    def entity(self, cls: type[Actor]) -> Entity:
        if cls not in self.entities:
            name = cls.__name__
            if name in self._names:
                name += str(len(self.entities))
            self._names.add(name)
            entity = Entity(cls, name, len(self.entities), self.solver)
            if issubclass(cls, Sprite):
                born = Var("born", INT, initial=ops.number(0))
                living, free = Var(f"{name}.living", initial=ops.EMPTY), Var(f"{name}.free", RAW, external=True)
                entity.pool = Pool(
                    name, range(0), Var("id", INT, initial=ops.number(0), external=True), born, living, free
                )
                entity.pool.id.pool = entity.pool.born.pool = entity.pool
                entity.pool.living.type = list_of(entity.type, 1)
            self.admit(self, entity)
            self.entities[cls] = entity
        return self.entities[cls]

    def numbered(self, number: int) -> Entity:
        return list(self.entities.values())[number]

    @property
    def sprites(self) -> list[Entity]:
        """In drawing order."""
        found = [entity for entity in self.entities.values() if entity.pool]
        return sorted(found, key=lambda entity: (entity.cls.layer, entity.cls._order))

    @property
    def scenes(self) -> list[Entity]:
        return sorted((e for e in self.entities.values() if e.kind == "scene"), key=lambda e: e.cls._order)

    @property
    def stages(self) -> list[Entity]:
        """The game, which stands for the time when no scene is showing, and then its scenes."""
        return [self.game, *self.scenes]

    def family(self, cls: type) -> list[Entity]:
        return [entity for entity in self.sprites if issubclass(entity.cls, cls)]

    def var(self, name: str, type_: Type = RAW, initial: Expr = ops.EMPTY, external: bool = True) -> Var:
        """One of the engine's own variables, which no game's code can name."""
        return self.remember(("var", name), lambda: Var(name, type_, initial=initial, external=external))

    def remember[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """Call `make` the first time that a key is asked for, and return that result for the rest of the build."""
        return remembered(self.memo, key, make)

    def begin_round(self) -> None:
        self.round = Round()
        self.slots = SLOT_WIDTH  # The first slot is empty, for ids that name no sprite.
        for entity in self.sprites:
            assert entity.pool
            # With a slot to spare, a sprite that is destroyed can still be read after its successor is spawned.
            count = entity.capacity and entity.capacity + self.solver.holds(facts.IsDestroyed(entity))
            entity.pool.slots = range(self.slots, self.slots + count * SLOT_WIDTH, SLOT_WIDTH)
            entity.pool.bindings = []
            entity.pool.living.type = list_of(entity.type, entity.capacity)
            self.slots = entity.pool.slots.stop
        total = sum(entity.capacity for entity in self.sprites)
        if total > MAX_SPRITES:
            largest = max(self.sprites, key=lambda entity: entity.capacity)
            cause = f"the pools hold {total} sprites, and the limit is {MAX_SPRITES}"
            raise BuildError(largest.where, cause, f"Make {largest.name}'s pool smaller.")

    def symbol(self, value: Any) -> tuple[int, Type]:
        """The number that stands for a build-time object on the device."""
        family = values_of(type(value)) if isinstance(value, Enum) else ()
        for each in [*family, value]:
            if id(each) not in self._symbol_numbers:
                self._symbol_numbers[id(each)] = len(self.symbols)
                self.symbols.append(each)
        numbers = frozenset(self._symbol_numbers[id(each)] for each in [*family, value])
        return self._symbol_numbers[id(value)], Type("symbol", options=numbers)

    def fault(self, where: Where, cause: str, remedy: str = "") -> int:
        file, line, start, end = where
        self.round.faults.append(Fault(cause=cause, remedy=remedy, file=file, line=line, start=start, end=end))
        return len(self.round.faults) - 1

    def endless(self, where: Where) -> int:
        cause = f"loops took more than {MAX_LOOP_TURNS} turns in one tick"
        return self.fault(where, cause, "Make sure that this loop ends, or yield in it.")

    def asset(self, asset: Asset, prefix: str = "a") -> str:
        """The asset's key in the data source."""
        assets = self.round.assets
        key = next(
            (k for k, other in assets.items() if other.name == asset.name and k.rstrip("0123456789") == prefix), None
        )
        key = key or f"{prefix}{len(assets)}"
        assets[key] = asset
        return key
