"""The device's side of the link to the skill: reports, saves, and the messages in `bundle.messages`."""

import inspect
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from apl_sprites import bundle
from apl_sprites.api import skill as api
from apl_sprites.api.containers import Grid
from apl_sprites.bundle import messages, wire
from apl_sprites.bundle.forms import as_json
from apl_sprites.bundle.messages import Trend
from apl_sprites.bundle.shapes import Shape
from apl_sprites.bundle.values import to_python
from apl_sprites.compiler.engine import guests, mirrors, serializing
from apl_sprites.compiler.engine.answers import answer_cells, voice_of
from apl_sprites.compiler.engine.commands import commands_of
from apl_sprites.compiler.engine.serializing import Text, array_text, joined, text_of
from apl_sprites.compiler.engine.shapes import from_outside, holds_sprites, shape_of
from apl_sprites.compiler.engine.shrinking import Path, Shrinking
from apl_sprites.compiler.engine.viewing import field_of, showing
from apl_sprites.compiler.frontend.attributes import cell_of, declared, grid_cells
from apl_sprites.compiler.frontend.context import Context, procedure
from apl_sprites.compiler.frontend.convert import heap_at_start, initial_value
from apl_sprites.compiler.frontend.storage import widen
from apl_sprites.compiler.frontend.syntax import flow, loops
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import FIRST_FAULT, Assign, Call, Effect, Expr, Var
from apl_sprites.compiler.ir.types import INT, NUMBER, RAW, STR, Type
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import GridField
from apl_sprites.compiler.model.world import Cell, World

NOW = ops.outside("elapsedTime", NUMBER)
QUIET_UNTIL = ops.outside("launch.quiet", NUMBER)
"""In a game that never speaks, the time by which Alexa should have said the welcome."""
OPEN_BINDING = ops.outside("'$'+'{'", STR)
"""In one piece, the engine would take it for the start of a binding."""
MS = 1000
MAX_WAITING = 256
"""Requests that wait for a report."""
FIELD_TYPES = {int: INT, float: NUMBER, str: STR}


def number_var(world: World, name: str, first: float = 0) -> Var:
    return world.var(name, NUMBER, ops.number(first))


def shared_cells(world: World, saved_only: bool = False) -> dict[str, Cell]:
    """The cells that the skill reads, by name."""
    return mirrors.mirrored(world, shared_fields(world, saved_only), shared_fields(world, saved_only=True))


def publish_mirrors(cx: Context) -> None:
    mirrors.publish(cx, shared_fields(cx.world), shared_fields(cx.world, saved_only=True))


def shared_fields(world: World, saved_only: bool = False) -> dict[str, Cell]:
    cells = world.game.cells
    names = [name for name, shared in world.game.cls._shared.items() if shared.saved or not saved_only]
    marked = {name: cells.get(f"{name}.cells") or cells[name] for name in names}
    return marked if saved_only else marked | answer_cells(world)


def share_fields(cx: Context) -> None:
    """What the skill can see is state, even if no code changes it."""
    game, cells = cx.world.game, {}
    for name in game.cls._shared:  # Other steps need them all, even if one is refused.
        found = declared(cx, game, name)
        is_grid = isinstance(found, Grid)
        cells[name] = grid_cells(cx, GridField(cx.game, name, found)) if is_grid else cell_of(cx, game, name)
    for entity in cx.world.sprites:
        for name, shared in inspect.getmembers_static(entity.cls, lambda value: isinstance(value, api.Shared)):
            with cx.at(shared.where):
                cx.refuse("a sprite's fields cannot be saved or exposed", f"Make {name} a field of the game.")
    for name, shared in game.cls._shared.items():
        cell = cells[name]
        with cx.at(shared.where):
            widen(cx, cell, initial_value(cx, cell).type)
            if holds_sprites(cell.type):
                cx.refuse(
                    f"{name} holds a sprite, which means nothing to the skill", "Keep the sprite's fields instead."
                )
            if shared.saved:
                guests.needs_skill(cx, "saved")
                cell.external = True
                widen(cx, cell, from_outside(cell.type, cell.capacity))


def shapes_of(world: World, cells: dict[str, Cell]) -> dict[str, Shape]:
    return {
        name: shape_of(world, cell.type, cell.capacity, world.game.members.get(name)) for name, cell in cells.items()
    }


def saved_shapes(world: World) -> dict[str, Shape]:
    """With what the skill needs to migrate an old save: initial values, and which lists never shrink."""
    shapes, fields = shapes_of(world, shared_cells(world, saved_only=True)), shared_fields(world, saved_only=True)
    cx = Context(world, "initial values", world.game, world.game.where)
    loading = [world.round.procedures.get((world.game, role, None)) for role in ("load", "restore")]
    shrinking = Shrinking(each for each in world.round.procedures.values() if fields and each not in loading)
    for name, field in fields.items():
        initial = ops.bare(initial_value(cx, field))
        shapes[name]["initial"] = as_json(to_python(_flattened(cx, initial.value, field.type), shapes[name]))
        _mark_lists(shapes[name], shrinking.stable_lists(field, initial))
    return shapes


def _flattened(cx: Context, held: Any, type_: Type) -> Any:
    """A constant, with the first value of each shared object in place of the reference to it."""
    if held is not None and type_.kind == "reference":
        heap = next(cell for cell in cx.world.heaps.values() if cell.heap is type_.origin)
        return _flattened(cx, ops.bare(heap_at_start(cx, heap)).value[held], type_.origin.item.type)
    if not isinstance(held, tuple):
        return held
    types = type_.items if type_.kind == "tuple" else type_.items * len(held)
    return [_flattened(cx, item, each) for item, each in zip(held, types, strict=True)]


def _mark_lists(shape: Shape, stable: set[Path], path: Path = ()) -> None:
    if shape["kind"] == "list":
        shape["never_shrinks"] = path in stable
        _mark_lists(shape["item"], stable, (*path, None))
    for index, item in enumerate(shape.get("items", ())):
        _mark_lists(item, stable, (*path, index))


# Messages


def message(kind: type, **fields: Expr) -> Expr:
    return ops.array(messages.arrange(kind, fields, ops.number))


def _message_text(message: type, **fields: Text) -> Text:
    return array_text(messages.arrange(message, fields, lambda tag: [f"{tag},"]))


def field(entry: Expr, message: type, name: str) -> Expr:
    return ops.index(entry, messages.position(message, name), FIELD_TYPES.get(messages.field_types(message)[name], RAW))


def _assign(cx: Context, var: Var, value: Expr | float) -> None:
    cx.emit(Assign(cx.where, var, ops.bare(value) if isinstance(value, Expr) else ops.number(value)))


def _increment(cx: Context, var: Var) -> None:
    _assign(cx, var, ops.arithmetic("+", ops.read(var), 1))


def _seconds_since(var: Var, seconds: float) -> Expr:
    return ops.compare(">=", ops.arithmetic("-", NOW, ops.read(var)), seconds * MS)


def _input_at(world: World) -> Var:
    """The time of the player's last input. While the game is suspended, it is the time at which that will end."""
    return number_var(world, "input at")


def _reported_at(world: World) -> Var:
    return number_var(world, "reported at", -bundle.REPORT_SECONDS * MS)


def note_input(cx: Context) -> None:
    _assign(cx, _input_at(cx.world), NOW)


def has_input(world: World) -> Expr:
    """Whether the player has done something in this tick."""
    return ops.compare("==", ops.read(_input_at(world)), NOW)


def is_suspended(world: World) -> Expr:
    return ops.FALSE if guests.is_guest(world) else ops.compare("<", NOW, ops.read(_input_at(world)))


def is_input(kind: Expr) -> Expr:
    """Whether an entry of this kind shows that the player is still there."""
    return ops.compare(">", kind, max(tag for tag in messages.TAGS.values() if tag < 0))


def entry_cases(cx: Context, entry: Expr) -> list[tuple[int, Callable[[], object]]]:
    """What the device does with each message from the skill, once the game has started."""
    world = cx.world

    def suspend() -> None:
        length = ops.arithmetic("*", field(entry, messages.Suspend, "seconds"), MS)
        _assign(cx, _input_at(world), ops.arithmetic("+", NOW, length))

    def confirm() -> None:
        confirmed, version = number_var(world, "confirmed"), field(entry, messages.Confirm, "version")
        _assign(cx, confirmed, ops.call("Math.max", NUMBER, ops.read(confirmed), version))
        _assign(cx, number_var(world, "tries"), 0)

    def take_reply() -> None:
        """Replies are kept, with their tickets beside them, until newer ones push them out."""
        for name, part in (("tickets", "ticket"), ("replies", "value")):
            kept = ops.slice_(ops.read(world.var(name)), ops.number(-4 * bundle.MAX_REQUESTS))
            _assign(cx, world.var(name), ops.concat(RAW, kept, ops.array([field(entry, messages.Reply, part)])))

    cases = [
        (messages.Suspend, suspend, True),
        (messages.Confirm, confirm, shared_cells(world, saved_only=True)),
        (messages.Reply, take_reply, world.solver.holds(facts.CallsServer())),
    ]
    return [(messages.TAGS[message], action) for message, action, is_used in cases if is_used]


def speech_of(world: World) -> Var:
    """Holds the `Say` that must go out in this tick, if there is one."""
    return world.var("speech")


def new_ticket(cx: Context) -> Expr:
    _increment(cx, number_var(cx.world, "ticket"))
    return cx.capture(ops.read(number_var(cx.world, "ticket")), "ticket")


def last_call(world: World) -> Expr:
    """The ticket of the last call that has left the queue."""
    if not world.solver.holds(facts.CallsServer()):
        return ops.number(0)
    return ops.arithmetic("-", ops.read(number_var(world, "ticket")), ops.length(ops.read(world.var("requests"))))


def report(cx: Context, is_held: Expr) -> None:
    """Send a report if one is due, or close the document if the player has gone. While `is_held`, only speech goes."""
    world, last, input_at = cx.world, _reported_at(cx.world), _input_at(cx.world)
    requests, fault_sent = world.var("requests"), number_var(world, "fault sent")
    confirmed, tries = ops.read(number_var(world, "confirmed")), number_var(world, "tries")
    saves = bool(shared_cells(world, saved_only=True))
    unsaved = ops.compare("<", confirmed, ops.read(number_var(world, "version"))) if saves else ops.FALSE
    faulted = ops.and_(ops.truth(ops.read(FIRST_FAULT)), ops.not_(ops.truth(ops.read(fault_sent))))

    speaks, speech = world.solver.holds(facts.Speaks()), speech_of(world)
    queues, room = world.solver.holds(facts.MakesRequests()), ops.number(bundle.MAX_REQUESTS - speaks)

    def send() -> None:
        sent = [ops.slice_(ops.read(requests), ops.number(0), room)] * queues + [ops.read(speech)] * speaks
        fields = {
            "idle": ops.arithmetic("/", ops.arithmetic("-", NOW, ops.read(input_at)), MS),
            "requests": ops.concat(RAW, *sent) if sent else ops.EMPTY,
            "fault": ops.select(faulted, ops.read(FIRST_FAULT), ops.number(0)),
        }
        if saves:
            flow.when(cx, unsaved, lambda: _increment(cx, tries))
            snapshot = ops.select(unsaved, ops.read(_snapshot(world)), ops.const("", STR))
            fields |= {"snapshot": snapshot, "confirmed": confirmed, "tries": ops.read(tries)}
        # The event goes out after this tick, so it reads a copy.
        _assign(cx, world.var("report"), message(messages.Report, **fields))
        cx.emit(Effect(cx.where, "report", (ops.read(world.var("report")),)))
        _assign(cx, last, NOW)
        if queues:
            _assign(cx, requests, ops.slice_(ops.read(requests), room))
        if speaks:
            _assign(cx, speech, ops.EMPTY)
        flow.when(cx, faulted, lambda: _assign(cx, fault_sent, 1))

    asking = ops.truth(ops.length(ops.read(requests))) if queues else ops.FALSE
    has_news = ops.or_(_seconds_since(last, bundle.KEEP_ALIVE_SECONDS), asking, unsaved, faulted)
    awaited = ops.compare("<", ops.arithmetic("-", ops.read(last), ops.read(input_at)), bundle.IDLE_SECONDS * MS)
    due = ops.and_(
        _seconds_since(last, bundle.REPORT_SECONDS), has_news, ops.not_(is_held), ops.not_(is_suspended(world))
    )
    due = ops.or_(ops.truth(ops.length(ops.read(speech))), due) if speaks else due
    # The usual welcome is over before the first keep-alive. Input ends the wait, since it stops Alexa anyway.
    may_cut_welcome = not speaks and (saves or queues or any(map(voice_of, world.stages)))
    is_free = not may_cut_welcome or ops.or_(
        ops.truth(ops.read(input_at)), ops.not_(ops.compare("<", NOW, QUIET_UNTIL))
    )
    finish = partial(cx.emit, Effect(cx.where, "finish"))
    flow.when(cx, due, lambda: flow.branch(cx, awaited, lambda: flow.when(cx, is_free, send), finish))


def request(cx: Context, message: Expr) -> None:
    """Past the limit, the oldest is dropped."""
    requests = cx.world.var("requests")
    cx.world.solver.learn(facts.MakesRequests())
    kept = ops.slice_(ops.read(requests), ops.number(1 - MAX_WAITING))
    _assign(cx, requests, ops.concat(RAW, kept, ops.array([message])))


# Saves


def _snapshot(world: World) -> Var:
    return world.var("snapshot", STR, ops.const("[],", STR))


def _origin(world: World) -> Var:
    return world.var("origin", STR, ops.outside("launch.origin", STR))


def _save_text(world: World) -> Var:
    return world.var("save text", STR, ops.outside("launch.saved", STR))


def _parts_left(world: World) -> Var:
    return world.var("parts left", INT, ops.outside("launch.parts", INT))


def is_loading(world: World) -> Expr:
    """Whether the device is still waiting for parts of the save. Only a game that can save much ever does."""
    shapes = shapes_of(world, shared_cells(world, saved_only=True))
    return ops.truth(ops.read(_parts_left(world))) if wire.largest_save(shapes) > wire.MAX_INLINE_BYTES else ops.FALSE


def await_parts(cx: Context, inbox: Var) -> None:
    """Take the next part of the save from the inbox, and ask for another. Other entries wait for the game to start."""
    world = cx.world
    origin, text, left = _origin(world), _save_text(world), _parts_left(world)
    taken, taken_at = number_var(world, "parts taken"), number_var(world, "part taken at")

    def take(entry: Expr) -> None:
        its_origin, part = field(entry, messages.Part, "origin"), field(entry, messages.Part, "part")

        def add() -> None:
            before = ops.select(ops.truth(part), ops.read(text), ops.const("", STR))
            _assign(cx, text, joined([before, field(entry, messages.Part, "text")]))
            _assign(cx, origin, its_origin)
            _assign(cx, taken, ops.arithmetic("+", part, 1))
            _assign(cx, left, ops.arithmetic("-", field(entry, messages.Part, "parts"), ops.read(taken)))
            _assign(cx, taken_at, NOW)
            _assign(cx, _reported_at(world), ops.arithmetic("-", NOW, 2 * bundle.REPORT_SECONDS * MS))

        wanted = ops.select(ops.compare("==", its_origin, ops.read(origin)), ops.read(taken), ops.number(0))
        flow.when(cx, ops.compare("==", part, wanted), add)

    def sort(index: Expr) -> None:
        entry = cx.capture(ops.index(entries, index), "entry")
        is_part = ops.compare("==", ops.index(entry, 0, INT), messages.TAGS[messages.Part])
        waiting = ops.concat(RAW, ops.read(inbox), ops.array([entry]))
        flow.branch(cx, is_part, lambda: take(entry), lambda: _assign(cx, inbox, waiting))

    def give_up() -> None:
        _assign(cx, origin, ops.const(messages.NO_ORIGIN, STR))
        _assign(cx, text, ops.const("", STR))
        _assign(cx, number_var(world, "confirmed"), messages.UNTOLD)
        _assign(cx, left, 0)

    entries = cx.capture(ops.read(inbox), "entries")
    _assign(cx, inbox, ops.EMPTY)
    loops.count(cx, ops.length(entries), (), sort)
    flow.when(cx, _seconds_since(taken_at, bundle.LOAD_TIMEOUT_SECONDS), give_up)
    _assign(cx, world.var("requests"), ops.EMPTY)
    load = message(messages.Load, origin=ops.read(origin), part=ops.read(taken))
    flow.when(cx, is_loading(world), lambda: request(cx, load))


def load_saves(cx: Context) -> None:
    world, cells = cx.world, shared_cells(cx.world, saved_only=True)

    def load(cx: Context) -> None:
        loaded = world.var("loaded")
        _assign(cx, loaded, ops.call("eval", RAW, joined([OPEN_BINDING, ops.read(_save_text(world)), "}"])))
        for index, cell in enumerate(cells.values()):
            wrapped = ops.index(ops.read(loaded), index)
            flow.when(cx, ops.truth(wrapped), partial(_assign, cx, cell, ops.index(wrapped, 0, cell.type)))

    if cells:
        publish_mirrors(cx)
        cx.emit(Call(cx.where, procedure(world, world.game, "load", load)))
        mirrors.restore(cx, shared_fields(world, saved_only=True))
        _take_snapshot(cx)


def _trends(world: World) -> Var:
    return world.var("trends", RAW, ops.const((0,) * len(shared_cells(world, saved_only=True)), RAW))


def _take_snapshot(cx: Context) -> None:
    world, values = cx.world, {name: ops.read(cell) for name, cell in shared_cells(cx.world, saved_only=True).items()}

    def build(cx: Context) -> None:
        _assign(cx, world.var("snapped"), ops.array(values.values()))
        for name, value in values.items():
            serializing.refresh(cx, value, name)
        trends: Iterable[Text] = (
            [ops.index(ops.read(_trends(world)), index), ","] if value.type.numeric else [f"{Trend.BOTH},"]
            for index, value in enumerate(values.values())
        )
        text = _message_text(
            messages.Snapshot,
            origin=text_of(world, ops.read(_origin(world))),
            version=[ops.read(number_var(world, "version")), ","],
            trends=array_text(trends),
            values=array_text(text_of(world, value, name) for name, value in values.items()),
        )
        _assign(cx, _snapshot(world), joined(text))

    cx.emit(Call(cx.where, procedure(world, world.game, "snapshot", build)))


def _next_trend(world: World, index: int, value: Expr) -> Expr:
    old, trend = (ops.index(ops.read(var), index, NUMBER) for var in (world.var("snapped"), _trends(world)))
    both = ops.number(Trend.BOTH.value)
    if not value.type.numeric or value.type.kind == "bool":
        return both
    raised = ops.select(ops.compare("<", trend, Trend.LOWERED.value), ops.number(Trend.RAISED.value), both)
    lowered = ops.select(ops.truth(ops.arithmetic("rem", trend, 2)), both, ops.number(Trend.LOWERED.value))
    moved = ops.select(ops.compare("<", old, value), raised, lowered)
    if value.type.optional:
        moved = ops.select(ops.or_(ops.compare("==", old, ops.NULL), ops.compare("==", value, ops.NULL)), both, moved)
    return ops.select(ops.compare("==", old, value), trend, moved)


def _unsaved_values(world: World) -> dict[str, Expr]:
    saved = shared_cells(world, saved_only=True)
    return {name: ops.read(cell) for name, cell in shared_cells(world).items() if name not in saved}


def publish(cx: Context) -> None:
    """Bring what the skill can see up to date. This runs at the end of the launch, and of each tick."""
    world, saved = cx.world, list(map(ops.read, shared_cells(cx.world, saved_only=True).values()))

    def note_changes() -> None:
        if any(value.type.numeric for value in saved):
            _assign(cx, _trends(world), ops.array(_next_trend(world, *each) for each in enumerate(saved)))
        _increment(cx, number_var(world, "version"))
        _take_snapshot(cx)

    publish_mirrors(cx)
    if saved:
        flow.when(cx, ops.not_(ops.same_items(ops.array(saved), ops.read(world.var("snapped")))), note_changes)
    for name, value in _unsaved_values(world).items():
        serializing.refresh(cx, value, name)


def entity_value(world: World) -> Expr | None:
    local = [
        command for command in commands_of(world) if command.decorator.phrases and world.game not in command.stages
    ]
    scenes = [scene for scene in world.scenes if voice_of(scene) or any(scene in each.stages for each in local)]
    speaks = world.solver.holds(facts.Speaks())
    if not (shared_cells(world) or scenes or speaks):
        return None
    scene_name = ops.const("", STR)
    for scene in scenes:
        scene_name = ops.select(showing(world, [scene]), ops.const(scene.name, STR), scene_name)
    saves = bool(shared_cells(world, saved_only=True))
    text = _message_text(
        messages.Screen,
        confirmed=[ops.read(number_var(world, "confirmed")) if saves else "0", ","],
        snapshot=[ops.read(_snapshot(world))] if saves else array_text([]),
        exposed=array_text(text_of(world, value, name) for name, value in _unsaved_values(world).items()),
        scene=text_of(world, scene_name),
        **({"dialogue": _dialogue_text(world)} if speaks else {}),
    )
    return joined(text)


def _dialogue_text(world: World) -> Text:
    fields = {"question": "_talk_open", "is_ready": "_talk_ready", "expect": "_talk_expect", "choices": "_talk_listed"}
    texts = {name: text_of(world, field_of(world, world.game, own)) for name, own in fields.items()}
    return _message_text(messages.Dialogue, **texts)
