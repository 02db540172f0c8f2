"""The state of lowering one procedure, and the tables through which the front end's modules reach each other."""

import ast
import os
from collections.abc import Callable, Hashable
from functools import partial
from types import FunctionType
from typing import Any, Literal, NoReturn, TypedDict, Unpack, cast

from apl_sprites.compiler.frontend.source import is_ours, where_of
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import SELF, Assign, Body, Effect, Expr, Procedure, Statement, Var
from apl_sprites.compiler.ir.types import Type
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.facts import Site
from apl_sprites.compiler.model.values import CallFrame, Instance, Place, Value
from apl_sprites.compiler.model.world import Cell, Entity, World
from apl_sprites.errors import BuildError, Where
from apl_sprites.limits import MAX_STATEMENTS

MAX_CALLERS = 4
Env = dict[tuple[CallFrame, str], Value]

SYNTAX: dict[type[ast.AST], Callable[..., Value]] = {}
"""How each kind of syntax node is lowered. Any other is refused."""
BUILT_INS: dict[Any, Callable[..., Value]] = {}
"""How each function that cannot be inlined is lowered."""
CALLABLES: dict[type, Callable[..., Value]] = {}
"""How each kind of value is called."""
RESULTS: dict[type, Callable[..., Value]] = {}
"""What becomes of the result of each expression and call, once origins are tracked."""


def _register[F: Callable[..., Any]](table: dict[Any, Callable[..., Value]], *keys: Any) -> Callable[[F], F]:
    def add(handler: F) -> F:
        table.update(dict.fromkeys(keys, handler))
        return handler

    return add


syntax, built_in, calls, results = (partial(_register, table) for table in (SYNTAX, BUILT_INS, CALLABLES, RESULTS))


class LimitReached(BuildError):
    """Lowering cannot go on past this."""


class Mode(TypedDict, total=False):
    """What the code around a piece of syntax tells its lowering."""

    call: ast.Call
    """The call that is being lowered."""
    callers: tuple[Where, ...]
    """The user's calls that lead here."""
    loops: tuple[object, ...]
    unrolled: int
    """How many copies of this code the unrolled loops around it make."""
    carried: frozenset[tuple[CallFrame, str]]
    """The locals that the loop bodies around a generator assign, which the generator's own loops must carry."""
    classes: tuple[tuple[Value, type], ...]
    """Objects of a family whose own class is known here."""
    converting: tuple[int, ...]
    """The ids of the constants that are being turned into expressions, each inside the one before."""
    capturing: bool
    """Off where an expression is wanted whole, with no statement before it."""
    capping: bool
    """Off where text may pass its limit, because it is only shown."""
    noting: bool
    """Off inside what alias analysis notes as a whole, such as a sort."""
    printing: bool


_OUTERMOST = Mode(
    callers=(),
    loops=(),
    unrolled=1,
    carried=frozenset(),
    classes=(),
    converting=(),
    capturing=True,
    capping=True,
    noting=True,
    printing=False,
)


class _Scoped:
    """Sets one attribute for the length of a `with`. A generator would cost a tenth of the front end's time."""

    __slots__ = ("cx", "name", "value")

    def __init__(self, cx: Context, name: Literal["out", "where", "site", "frame", "mode"], value: object) -> None:
        self.cx, self.name, self.value = cx, name, value

    def __enter__(self, *_: object) -> None:
        value, self.value = self.value, getattr(self.cx, self.name)
        setattr(self.cx, self.name, value)

    __exit__ = __enter__


class Context:
    """`out`, `where`, `site`, `frame` and `mode` follow the nesting of the code, and change only in a `with`."""

    def __init__(self, world: World, key: Hashable, entity: Entity, where: Where) -> None:
        self.world, self.key, self.entity = world, key, entity
        self.out: Body = []
        self.where = where
        self.site: Site = (key,)
        self.frame = CallFrame(cast(FunctionType, procedure), frozenset(), 0)
        self.mode = _OUTERMOST
        self.node: ast.AST | None = None
        self.env: Env | None = {}
        """The locals of every frame, or None where control cannot reach."""
        self._visits: dict[Site, int] = {}
        self.aliases: dict[Cell, list[Place]] = {}
        self.handles: dict[Expr, Expr] = {}
        """Sprites whose slot is known."""
        self.just_spawned: set[Expr] = set()
        self.is_script = False
        self.actor: Value = Instance(entity)
        """Whose code this is, and so whose random numbers it draws."""
        if entity.pool:
            own_id = self.capture(ops.read(entity.pool.id, SELF), "self")
            self.handles[own_id] = SELF
            self.actor = ops.cast(own_id, entity.type)

    @property
    def game(self) -> Instance:
        return Instance(self.world.game)

    def lower(self, tree: ast.AST) -> Value:
        handler = SYNTAX.get(type(tree))
        outer = self.where, self.node
        self.where, self.node = self._where_of(tree), tree
        try:
            if handler is None:
                self.refuse(f"{type(tree).__name__} cannot be used in a game's methods", "See docs/language.md.")
            value = handler(self, tree)
            # A fault happens here, before whatever the rest of the statement stores.
            return self.result(self.capture(value) if type(value) is Expr and value.faults else value)
        except RecursionError:
            self.refuse("this is nested too deeply, with the helpers that it calls", "Use a loop, or a table.")
        finally:
            self.where, self.node = outer

    def lower_as(self, made: ast.expr, written: ast.expr) -> Value:
        """Lower syntax that stands in for what was written. Sites name nodes, so it must be the same in every round."""
        return self.lower(self.world.remember(("stand-in", written), lambda: ast.copy_location(made, written)))

    def _where_of(self, tree: ast.AST) -> Where:
        """Errors inside our own code point at the user's line that led there."""
        file = self.frame.function.__code__.co_filename
        return self.where if is_ours(file) else where_of(file, tree)

    def result(self, value: Value) -> Value:
        return RESULTS[object](self, value) if value is not None and self.world.origins.tracked else value

    def site_of(self, *steps: Hashable) -> Site:
        """The site of something inside this one, such as a branch, a turn or a local."""
        return (*self.site, *steps)

    def unique_site(self, definition: ast.AST | None = None) -> Site:
        """One piece of syntax can call a function, or make a list, several times. Each time has a site of its own."""
        key = self.site_of(self.node, definition)
        self._visits[key] = count = self._visits.get(key, 0) + 1
        return self.site_of((self.node, count), definition)

    def within(self, *steps: Hashable) -> _Scoped:
        """Code that is lowered more than once needs a step that tells the times apart, so each has its own locals."""
        return self.at_site(self.site_of(*steps))

    def at_site(self, site: Site) -> _Scoped:
        return _Scoped(self, "site", site)

    def at(self, place: ast.AST | Where) -> _Scoped:
        return _Scoped(self, "where", place if isinstance(place, Where) else self._where_of(place))

    def into(self, body: Body) -> _Scoped:
        return _Scoped(self, "out", body)

    def inside(self, frame: CallFrame) -> _Scoped:
        return _Scoped(self, "frame", frame)

    def having(self, **changes: Unpack[Mode]) -> _Scoped:
        return _Scoped(self, "mode", self.mode | changes)

    def call(self, callee: Value, /, *args: Value, **kwargs: Value) -> Value:
        return self.result((CALLABLES.get(type(callee)) or CALLABLES[object])(self, callee, args, kwargs))

    def refuse(self, cause: str, remedy: str = "") -> NoReturn:
        raise BuildError(self.where, cause, self._with_callers(remedy))

    def _with_callers(self, remedy: str) -> str:
        here = Where(os.path.basename(self.where.file), self.where.line)
        lines = dict.fromkeys(Where(os.path.basename(file), line) for file, line, _, _ in self.mode["callers"][::-1])
        others = [str(each) for each in lines if each != here]
        return f"{remedy}\nCalled from {', from '.join(others[:MAX_CALLERS])}.".strip() if others else remedy

    def emit(self, statement: Statement) -> None:
        self.count_statement()
        self.out.append(statement)

    def count_statement(self) -> None:
        self.world.round.statements += 1
        self.world.round.sizes[self.key] += 1
        if self.world.round.statements > MAX_STATEMENTS:
            cause = f"with every helper written out where it is called, the game passes {MAX_STATEMENTS} statements"
            raise LimitReached(self.where, cause, "Call large helpers from fewer places, for instance from one loop.")

    def capture(self, expr: Expr, name: str = "t") -> Expr:
        """The value as it is now, whatever is assigned later."""
        plain = ops.bare(expr)
        is_fixed = plain.constant or (plain.op == "read" and type(plain.value) is Var and plain.value.temporary)
        return expr if is_fixed or not self.mode["capturing"] else self.temporary(expr, name)

    def temporary(self, expr: Expr, name: str) -> Expr:
        var = Var(name, expr.type, temporary=True)
        self.emit(Assign(self.where, var, ops.bare(expr)))
        return ops.read(var)

    def fault(self, type_: Type, cause: str, remedy: str = "") -> Expr:
        """An expression that faults if it is evaluated."""
        return ops.fault(self._fault_number(cause, remedy), type_)

    def raise_fault(self, cause: str, remedy: str = "") -> None:
        self.emit(self.faulting(cause, remedy))

    def faulting(self, cause: str, remedy: str) -> Effect:
        return Effect(self.where, "fault", value=self._fault_number(cause, remedy))

    def _fault_number(self, cause: str, remedy: str) -> int:
        return self.world.fault(self.where, cause, self._with_callers(remedy))

    def may(self, fact: facts.Spawns | facts.Destroys) -> bool:
        """Whether this procedure does that, or calls code which could."""
        return self.world.solver.holds(fact) or self.world.solver.holds(facts.CallsOut(self.key))


def procedure(
    world: World, entity: Entity, role: str, build: Callable[[Context], object], key: Hashable = None
) -> Procedure:
    """The entity's procedure for a role, lowered the first time that it is asked for. It is a task of the solver."""
    key = (entity, role, key)
    return world.round.procedures.get(key) or world.solver.run(key, partial(_lower, world, key, build))


def _lower(world: World, key: tuple[Entity, str, Hashable], build: Callable[[Context], object]) -> Procedure:
    entity, role, _ = key
    twins = world.round.names[stem := f"{entity.name}_{role}".rstrip("0123456789")]
    world.round.names[stem] += 1
    made = world.round.procedures[key] = Procedure(stem + str(twins or ""), pool=entity.pool)
    world.round.unfinished.add(made)
    world.round.statements -= world.round.sizes.pop(key, 0)
    cx = Context(world, key, entity, entity.where)
    try:
        build(cx)
    except LimitReached:
        raise
    except BuildError as error:
        world.round.errors.append(error)
    made.body = cx.out
    world.round.unfinished.remove(made)
    return made
