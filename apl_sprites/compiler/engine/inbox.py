"""Dispatch the entries that speech, keys and touch have queued."""

from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial

from apl_sprites import bundle
from apl_sprites.api import handlers as api
from apl_sprites.compiler.engine import dialogue, focus, hosts, link, notices, pending_spawns, scripts, sound, swipes
from apl_sprites.compiler.engine.bodies import body_of
from apl_sprites.compiler.engine.commands import (
    NO_DEFAULT,
    SELECT,
    Command,
    Parameter,
    commands_of,
    commands_on,
    taps_on_lift,
)
from apl_sprites.compiler.engine.guests import is_guest
from apl_sprites.compiler.engine.messages import run_on_all
from apl_sprites.compiler.frontend import alphabet
from apl_sprites.compiler.frontend.assigning import assign_attribute
from apl_sprites.compiler.frontend.attributes import attribute, cell_of, field, split_sprite
from apl_sprites.compiler.frontend.context import Context, built_in, procedure
from apl_sprites.compiler.frontend.convert import as_number, settle, to_expr
from apl_sprites.compiler.frontend.operators import negate, truth
from apl_sprites.compiler.frontend.storage import store
from apl_sprites.compiler.frontend.syntax import flow, loops
from apl_sprites.compiler.frontend.unification import Conflict, coerce, join
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import Assign, Call, Effect, Expr, Procedure, Var
from apl_sprites.compiler.ir.types import FLOAT, INT, RAW, Type
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import Bound, Fresh, Value
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.runtime import intrinsics
from apl_sprites.runtime.engine import stage

HOLD, LET_GO, FINGER_DOWN, FINGER_MOVES, FINGER_UP = range(-6, -11, -1)
"""Entries that only the device makes. The first two have a command's number and the bit of the key, button or finger
that gave it, and the next two a place."""
FINGER, ITS_BUTTON = "finger", "button"
POINTER_FIELDS = ("_pointer_x", "_pointer_y", "_pointer_down")
MAX_COPIED = 60
"""Statements in a method that several commands share."""

Case = tuple[int, Callable[[], object]]


def inbox_of(world: World) -> Var:
    """Each `cmd` passes its entries on to this, which keeps their order between classes."""
    return world.var("inbox")


def is_holdable(world: World, command: Command) -> bool:
    return bool(command.decorator.release) or world.solver.holds(facts.IsHeld(command.decorator))


def hold_bit(command: Command, source: str) -> int:
    """`source` is a key, FINGER or ITS_BUTTON. Each has a bit, so that letting go of one leaves the others down."""
    return 1 << [ITS_BUTTON, FINGER, *command.keys, SELECT].index(source)


def hold_entries(world: World, kind: int, commands: Sequence[Command], source: str) -> list[list[int]]:
    """`kind` is HOLD or LET_GO."""
    return [[kind, command.number, hold_bit(command, source)] for command in commands if is_holdable(world, command)]


def press_entries(world: World, commands: Sequence[Command], source: str) -> list[list[int]]:
    return hold_entries(world, HOLD, commands, source) + [[command.number] for command in commands]


def shares_taps(world: World) -> bool:
    """Whether a sprite may take a tap. If so, FINGER_DOWN stands for the entries of the commands that a tap gives."""
    return bool(_touchable(world))


def _touchable(world: World) -> list[type]:
    return [e.cls for e in world.sprites if e.capacity and (body_of(world, e).on_tap or body_of(world, e).on_drag)]


def follows_finger(world: World) -> bool:
    read = any(world.game.cells[name].was_read for name in POINTER_FIELDS if name in world.game.cells)
    return read or bool(_touchable(world))


def _item(world: World, number: int, type_: Type) -> Expr:
    return ops.index(ops.read(world.var("entry")), number, type_)


def _switch(cx: Context, value: Expr, cases: list[Case]) -> None:
    def run(number: int, action: Callable[[], object]) -> None:
        with cx.within(number):
            action()

    tests = [(ops.compare("==", value, number), partial(run, number, action)) for number, action in cases]
    flow.choose(cx, [*tests, (ops.TRUE, lambda: None)])


def has_entries(world: World) -> Expr:
    return ops.truth(ops.length(ops.read(inbox_of(world))))


def dispatch_all(cx: Context) -> None:
    callee = procedure(cx.world, cx.world.game, "dispatch", _dispatch)
    flow.when(cx, has_entries(cx.world), lambda: cx.emit(Call(cx.where, callee)))


def _dispatch(cx: Context) -> None:
    world, commands = cx.world, commands_of(cx.world)
    entries = hosts.understood(cx, cx.capture(ops.read(inbox_of(world)), "entries"))
    cx.emit(Assign(cx.where, inbox_of(world), ops.EMPTY))
    holdable = [command for command in commands if is_holdable(world, command)]
    cases: list[Case] = [
        (command.number, partial(_unless_paused, cx, partial(_give, cx, command))) for command in commands
    ]
    for kind, action in ((HOLD, _hold), (LET_GO, _let_go)) if holdable else ():
        by_command: list[Case] = [(command.number, partial(action, cx, command)) for command in holdable]
        cases.append((kind, partial(_switch, cx, _item(world, 1, INT), by_command)))
    if follows_finger(world):
        cases += [(kind, partial(_finger, cx, kind)) for kind in (FINGER_DOWN, FINGER_MOVES, FINGER_UP)]
    entry = ops.read(world.var("entry"))
    gestures = [
        *focus.entry_cases(cx, entry, partial(_press, cx, source=SELECT)),
        *swipes.entry_cases(cx, entry, partial(_press, cx)),
    ]
    cases += [(kind, partial(_unless_paused, cx, action)) for kind, action in gestures]
    cases += hosts.entry_cases(cx, entry)
    if not is_guest(world):
        cases += [
            (bundle.PAUSE, partial(notices.pause, cx)),
            (bundle.RESUME, partial(sound.set_paused, cx, False)),
            (bundle.RESTART, partial(assign_attribute, cx, cx.game, "_restart", True)),
            *link.entry_cases(cx, entry),
            *dialogue.entry_cases(cx, entry),
        ]

    def each(at: Expr) -> None:
        cx.emit(Effect(cx.where, "usually", value=1))  # Too few turns to be worth a kernel.
        cx.emit(Assign(cx.where, world.var("entry"), ops.index(entries, at)))
        kind = _item(world, 0, INT)
        flow.when(cx, not is_guest(world) and link.is_input(kind), lambda: link.note_input(cx))
        notices.dismiss(cx, kind)
        _switch(cx, kind, cases)
        pending_spawns.start(cx)

    loops.count(cx, ops.length(entries), (), each, exempt=True)


def _unless_paused(cx: Context, action: Callable[[], object]) -> None:
    flow.when(cx, negate(cx, truth(cx, attribute(cx, cx.game, "_paused"))), action)


def _give(cx: Context, command: Command) -> None:
    for entity in command.entities:
        run_on_all(cx, entity, handler(cx.world, entity, command))


def handler(world: World, entity: Entity, command: Command) -> Procedure:
    """The procedure that runs a command on one of the entities that have it."""

    def run(cx: Context) -> None:
        cx.where = command.decorator.where
        arguments, heard = [], []
        for value in command.parameters:
            if not value.is_slot:
                arguments.append(value.default)
                continue
            number = command.slots.index(value) + 1
            given = cx.capture(_said(cx, number, value), value.name)
            type_ = given.type.required
            if value.default is NO_DEFAULT:
                heard.append(ops.compare("!=", given, ops.NULL))
                arguments.append(ops.cast(given, type_))
            else:
                default = to_expr(cx, value.default)
                type_ = join(cx, type_, default.type, what=value.name)
                arguments.append(settle(cx, ops.make("coalesce", type_, given, coerce(cx, default, type_))))
        flow.when(cx, ops.and_(*heard), lambda: _run(cx, command, arguments))

    return procedure(world, entity, command.method, run, command.decorator)


def _said(cx: Context, number: int, slot: Parameter) -> Expr:
    """A slot's value, or None if it was not heard."""
    choices = slot.choices
    if slot.held.kind == "str":
        alphabet.add_languages(cx.world)
    if not choices or isinstance(choices[0], Enum):
        type_ = cx.world.symbol(choices[0])[1] if choices else slot.held
        return _item(cx.world, number, type_._replace(optional=True))
    place = ops.make("coalesce", INT, _item(cx.world, number, INT._replace(optional=True)), ops.number(len(choices)))
    words = to_expr(cx, Fresh([*choices, None]))
    return ops.index(words, place, words.type.item)


def _restarts(world: World, command: Command) -> Expr:
    """Whether it starts its script anew. An entry that was given by name has one more item after its arguments."""
    if not command.decorator.has_input:
        return ops.TRUE
    return ops.truth(_item(world, len(command.slots) + 1, RAW)) if command.slots else ops.FALSE


def _run(cx: Context, command: Command, arguments: list[Value]) -> None:
    """Each command has its own copy of a short method, with its values folded in. A long one is written once."""
    world, entity, method = cx.world, cx.entity, command.method
    errors, again = len(world.round.errors), _restarts(world, command)
    if world.solver.holds(facts.IsLongMethod(entity, method)) and not world.solver.holds(
        facts.NeedsConstants(entity, method)
    ):
        try:
            _run_shared(cx, method, arguments, again)
        except Conflict as conflict:
            world.round.errors.append(conflict)
        if len(world.round.errors) > errors:
            world.solver.learn(facts.NeedsConstants(entity, method))
        return
    scripts.invoke(cx, cx.actor, method, arguments, again)
    twins = [other for other in commands_on(entity) if other.method == method]
    is_long = len(twins) > 1 and len(list(walk.statements(cx.out))) > MAX_COPIED
    if is_long and len(world.round.errors) == errors and all(map(_has_plain_values, twins)):
        world.solver.learn(facts.IsLongMethod(entity, method))


def _has_plain_values(command: Command) -> bool:
    """A variable can hold these with no change in how they behave. A float might be shown as an int."""
    values = [each.default for each in command.parameters if each.default is not NO_DEFAULT]
    parts = [part for value in values for part in (value if type(value) is tuple else [value])]
    return all(type(part) in (int, str) or isinstance(part, Enum) for part in parts)


def _run_shared(cx: Context, method: str, arguments: list[Value], again: Expr) -> None:
    world, entity = cx.world, cx.entity
    cells = [cell_of(cx, world.game, f"_given.{entity.name}.{method}.{n}") for n in range(len(arguments))]
    for cell, value in zip(cells, arguments, strict=True):
        cell.inherited = False
        store(cx, cell, None, value)

    def run(cx: Context) -> None:
        scripts.invoke(cx, cx.actor, method, [field(cx, cell, None) for cell in cells], again)

    cx.world.solver.learn(facts.CallsOut(cx.key))
    scripts.call_on(cx, procedure(world, entity, method, run, ("shared", again)), cx.actor)


def _held_field(command: Command) -> str:
    return f"_held.{command.name}.{command.decorator.where.line}"


def _change_hold(
    cx: Context, command: Command, bit: Expr, is_down: bool, then: Callable[[], object] = lambda: None
) -> None:
    """The field has a bit for each thing that holds the command down."""
    bits = as_number(cx, attribute(cx, cx.game, _held_field(command)))

    def change() -> None:
        assign_attribute(cx, cx.game, _held_field(command), ops.arithmetic("+" if is_down else "-", bits, bit, INT))
        then()

    lower_bits = ops.arithmetic("rem", bits, ops.arithmetic("*", bit, 2, INT), INT)
    flow.when(cx, ops.compare("<" if is_down else ">=", lower_bits, bit), change)


def _hold(cx: Context, command: Command) -> None:
    _change_hold(cx, command, _item(cx.world, 2, INT), is_down=True)


def _let_go(cx: Context, command: Command) -> None:
    """If a key with the same release is still down, as when turning round, its command takes over."""
    release = command.decorator.release

    def run_release() -> None:
        assert release
        for entity in command.entities:
            callee = procedure(cx.world, entity, release, lambda cx: scripts.invoke(cx, cx.actor, release), "release")
            run_on_all(cx, entity, callee)

    def take_over(other: Command) -> None:
        cx.emit(Assign(cx.where, cx.world.var("entry"), ops.EMPTY))
        _give(cx, other)

    def let_go() -> None:
        if release:
            others = [
                o for o in commands_of(cx.world) if o.decorator.release == release and o.entities == command.entities
            ]
            cases = [(_is_held(cx, o), partial(take_over, o)) for o in others if o is not command]
            flow.choose(cx, [(_is_held(cx, command), lambda: None), *cases, (ops.TRUE, run_release)])

    _change_hold(cx, command, _item(cx.world, 2, INT), is_down=False, then=let_go)


def _is_held(cx: Context, command: Command) -> Expr:
    return to_expr(cx, truth(cx, attribute(cx, cx.game, _held_field(command))))


@built_in(api.held)
def _held(cx: Context, method: Value) -> Value:
    function = method.function if isinstance(method, Bound) else method
    commands = [
        command
        for command in commands_of(cx.world)
        if any(getattr(entity.cls, command.method) is function for entity in command.entities)
    ]
    if not commands:
        cx.refuse("held needs a method that has @command", "Name it with no brackets, as in held(self.walk_left).")
    for command in commands:
        cx.world.solver.learn(facts.IsHeld(command.decorator))
    return settle(cx, ops.or_(*(_is_held(cx, command) for command in commands)))


@built_in(intrinsics.depth)
def _depth(cx: Context, sprite: Expr) -> Expr:
    return ops.arithmetic("rem", sprite, cx.world.slots, INT)


def _finger(cx: Context, kind: int) -> None:
    touchable = _touchable(cx.world)
    if kind == FINGER_UP:
        assign_attribute(cx, cx.game, "_pointer_down", False)
        assign_attribute(cx, cx.game, "_dragged", None)
        return
    for name, value in zip(POINTER_FIELDS, [_item(cx.world, 1, FLOAT), _item(cx.world, 2, FLOAT), True], strict=True):
        assign_attribute(cx, cx.game, name, value)

    def tell(sprite: Expr) -> None:
        entity = cx.world.numbered(min(sprite.type.options))
        role = "tapped" if kind == FINGER_DOWN else "dragged"
        callee = procedure(cx.world, entity, role, lambda cx: cx.call(stage.tell, cx.actor, kind == FINGER_MOVES))
        flow.when(cx, truth(cx, sprite), lambda: scripts.call_on(cx, callee, sprite))

    def touch() -> None:
        if kind == FINGER_DOWN:
            cx.call(stage.finger_down, touchable)
        sprite = to_expr(cx, attribute(cx, cx.game, "_dragged"))
        flow.branch(
            cx,
            sprite is not ops.NULL and ops.compare("!=", sprite, ops.NULL),
            lambda: split_sprite(cx, ops.cast(sprite, sprite.type.required), tell),
            partial(_tap_anywhere, cx) if kind == FINGER_DOWN else lambda: None,
        )

    if touchable:
        _unless_paused(cx, touch)


def _tap_anywhere(cx: Context) -> None:
    """No sprite took it."""
    for command in commands_of(cx.world):
        if command.decorator.tap and not taps_on_lift(cx.world, command):
            with cx.within(command.number):
                _press(cx, command, FINGER)


def _press(cx: Context, command: Command, source: str | None = None) -> None:
    """Give a command from an entry that is not its own. `source` holds it down."""
    if command.slots:
        cx.emit(Assign(cx.where, cx.world.var("entry"), ops.EMPTY))  # That entry's items are no slots' values.
    if source and is_holdable(cx.world, command):
        _change_hold(cx, command, ops.number(hold_bit(command, source)), is_down=True)
    _give(cx, command)
