"""Messages: queued when they are sent, and delivered in the next tick."""

from functools import partial

from apl_sprites.api import handlers as api
from apl_sprites.compiler.engine import pending_spawns, scripts, spawning
from apl_sprites.compiler.engine.viewing import showing
from apl_sprites.compiler.frontend import declarations, sequences
from apl_sprites.compiler.frontend.aliasing.heap import duplicated
from apl_sprites.compiler.frontend.context import Context, built_in, procedure
from apl_sprites.compiler.frontend.convert import settle, to_stored
from apl_sprites.compiler.frontend.storage import widen
from apl_sprites.compiler.frontend.syntax import flow, loops
from apl_sprites.compiler.frontend.unification import coerce
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.heaps import Emitter, heaps_in
from apl_sprites.compiler.ir.nodes import Assign, Expr, Procedure, Var
from apl_sprites.compiler.ir.types import INT, list_of
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import Value
from apl_sprites.compiler.model.world import Cell, Entity, World
from apl_sprites.errors import did_you_mean
from apl_sprites.limits import MAX_QUEUED


def _received(world: World) -> list[str]:
    hooks = (hook for entity in world.entities.values() for _, hook in declarations.decorators(entity, api.Hook))
    return [hook.name for hook in hooks if hook.kind == "on_message"]


@built_in(api.broadcast)
def _broadcast(cx: Context, name: Value, *arguments: Value) -> None:
    if not isinstance(name, str):
        cx.refuse("a message's name must be constant", "Send one message, with what differs as an argument.")
    if name not in cx.world.messages:
        cells = [Cell(f'an argument of "{name}"') for _ in arguments]
        cx.world.solver.update(cx.world, messages=cx.world.messages | {name: cells})
    sent = cx.world.messages
    if len(sent[name]) != len(arguments):
        cause = f'"{name}" is sent with {len(sent[name])} arguments elsewhere, and {len(arguments)} here'
        cx.refuse(cause, "Give it the same number everywhere.")
    values = [to_stored(cx, each) for each in duplicated(cx, dict(enumerate(arguments))).values()]
    for cell, value in zip(sent[name], values, strict=True):
        widen(cx, cell, value.type)
    held = [coerce(cx, value, cell.type) for cell, value in zip(sent[name], values, strict=True)]
    letter, mail = ops.array([ops.number(list(sent).index(name)), *held]), cx.world.var("mail")

    def send() -> None:
        emit = Emitter(cx.where, cx.out)
        emit.append(mail, letter)
        for cell, value in zip(sent[name], held, strict=True):
            if heaps_in(cell.type):
                emit.append(_in_the_mail(cx.world, cell), value)

    flow.branch(
        cx,
        ops.compare("<", ops.length(ops.read(mail)), MAX_QUEUED),
        send,
        lambda: cx.raise_fault(f"more than {MAX_QUEUED} messages were sent in one tick", "Send fewer."),
    )
    known = _received(cx.world)
    if name not in known:
        remedy = did_you_mean(name, known) or f'Mark a method with @on_message("{name}").'
        cx.refuse(f'nothing receives the message "{name}"', remedy)


def run_on_all(cx: Context, entity: Entity, callee: Procedure) -> None:
    """Call a procedure on each living sprite of a class, or on a stage if it is showing."""
    cx.world.solver.learn(facts.CallsOut(cx.key))
    if entity.pool:
        living = spawning.living_of(cx, [entity])
        sequences.iterate(cx, living, (), partial(scripts.call_on, cx, callee))
    else:
        shown = entity is cx.world.game or showing(cx.world, [entity])
        flow.when(cx, shown, lambda: scripts.call_on(cx, callee, None))


def forget_mail(cx: Context) -> None:
    if cx.world.messages:
        cx.emit(Assign(cx.where, cx.world.var("mail"), ops.EMPTY))
    for cell in (cell for cells in cx.world.messages.values() for cell in cells if heaps_in(cell.type)):
        cx.emit(Assign(cx.where, _in_the_mail(cx.world, cell), ops.EMPTY))


def _in_the_mail(world: World, argument: Cell) -> Var:
    """The values that were sent for an argument. The mail has no type, so the garbage collector finds them here."""
    var = world.remember(("in the mail", argument), lambda: Var("in the mail", initial=ops.EMPTY))
    var.type = list_of(argument.type)
    return var


def collect_mail(cx: Context) -> None:
    """Take the queued messages for delivery. Any that are sent later wait for the next tick."""
    mail = ops.read(cx.world.var("mail"))

    def collect() -> None:
        cx.emit(Assign(cx.where, cx.world.var("letters"), mail))
        forget_mail(cx)

    flow.when(cx, bool(cx.world.messages) and ops.truth(ops.length(mail)), collect)


def handlers(world: World, entity: Entity, message: str) -> list[Procedure]:
    """The entity's procedures for a message that is sent."""

    def receive(method: str, cx: Context) -> None:
        letter, values = ops.read(world.var("letter")), []
        for number, cell in enumerate(world.messages[message], 1):
            world.solver.depend(cell)
            values.append(cx.capture(ops.index(letter, number, cell.type)))
        scripts.invoke(cx, cx.actor, method, [settle(cx, value) for value in values])

    methods = declarations.hooks(entity, "on_message", message)
    return [procedure(world, entity, method, partial(receive, method), message) for method in methods]


def deliver(cx: Context) -> None:
    world, sent = cx.world, cx.world.messages
    letters, letter = world.var("letters"), world.var("letter")

    def to_receivers(name: str) -> None:
        for entity in [*world.stages, *world.sprites]:
            for callee in handlers(world, entity, name):
                run_on_all(cx, entity, callee)

    def each(at: Expr) -> None:
        cx.emit(Assign(cx.where, letter, ops.index(ops.read(letters), at)))
        kind = ops.index(ops.read(letter), 0, INT)
        flow.choose(cx, [(ops.compare("==", kind, n), partial(to_receivers, name)) for n, name in enumerate(sent)])
        pending_spawns.start(cx)

    def all_letters() -> None:
        loops.count(cx, ops.length(ops.read(letters)), (), each)
        cx.emit(Assign(cx.where, letters, ops.EMPTY))

    flow.when(cx, bool(sent) and ops.truth(ops.length(ops.read(letters))), all_letters)
