"""The order of one tick, and of the launch."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from apl_sprites.compiler.engine import (
    answers,
    choices,
    dialogue,
    events,
    focus,
    hud,
    inbox,
    link,
    messages,
    overlaps,
    parking,
    pending_spawns,
    screen,
    scripts,
    spawning,
    stages,
)
from apl_sprites.compiler.engine.clips import note_poses
from apl_sprites.compiler.engine.commands import commands_on
from apl_sprites.compiler.engine.guests import is_guest
from apl_sprites.compiler.engine.timeline import timeline_of
from apl_sprites.compiler.engine.viewing import showing, stages_of
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.frontend.attributes import attribute
from apl_sprites.compiler.frontend.context import Context, procedure
from apl_sprites.compiler.frontend.convert import to_expr
from apl_sprites.compiler.frontend.operators import truth
from apl_sprites.compiler.frontend.syntax import flow, loops
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Assign, Call, Each, Expr, Procedure, Program
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError
from apl_sprites.runtime.engine import cues, motion
from apl_sprites.runtime.engine import overlaps as contact

Build = Callable[[Context], object]


def lower_game(world: World) -> Program:
    for entity in world.sprites:
        shown = showing(world, stages_of(world, entity))
        spawning.pool_of(entity).showing = None if shown is ops.TRUE else ops.bare(shown)
    boot = procedure(world, world.game, "boot", _boot)
    steps = procedure(world, world.game, "steps", _steps)
    tick = procedure(world, world.game, "tick", partial(_tick, steps))
    pools = [spawning.pool_of(entity) for entity in world.sprites]
    heaps = [cell.heap for cell in world.heaps.values() if cell.heap]
    return Program(boot, tick, steps, list(world.round.procedures.values()), pools, world.slots, world.clock, heaps)


def explore(world: World, entity: Entity) -> None:
    """Lower the code through which a new scene can lead to others, so that a chain of them takes one round."""
    if entity.kind == "scene":
        with suppress(BuildError):  # The next round reports it.
            stages.entering(world, entity)
            procedure(world, entity, "step", _update)
            for command in commands_on(entity):
                inbox.handler(world, entity, command)
            for message in world.messages:
                messages.handlers(world, entity, message)


def _run(cx: Context, entity: Entity, role: str, build: Build) -> Procedure:
    return _each(cx, entity, procedure(cx.world, entity, role, build))


def _each(cx: Context, entity: Entity, callee: Procedure) -> Procedure:
    """One step, for a stage if it is showing, or for each sprite of a class."""
    if not entity.pool:
        messages.run_on_all(cx, entity, callee)
    elif entity.capacity:
        cx.emit(Each(entity.where, entity.pool, callee))
    return callee


def _boot(cx: Context) -> None:
    link.share_fields(cx)
    _launch_if_loaded(cx)


def _launch_if_loaded(cx: Context) -> None:
    if (loading := link.is_loading(cx.world)) is ops.FALSE:
        _launch(cx)
    else:
        launch = procedure(cx.world, cx.world.game, "launch", _launch)
        flow.when(cx, ops.not_(loading), lambda: cx.emit(Call(cx.where, launch)))


def _launch(cx: Context) -> None:
    link.load_saves(cx)
    stages.seed_streams(cx)
    dialogue.before_start(cx)
    stages.enter(cx, cx.world.game)
    _finish(cx)
    dialogue.after_start(cx)


def _tick(steps: Procedure, cx: Context) -> None:
    def paused() -> Expr:
        return ops.or_(to_expr(cx, attribute(cx, cx.game, "_paused")), link.is_suspended(cx.world))

    def while_paused() -> None:
        inbox.dispatch_all(cx)
        _finish(cx)

    def going() -> None:
        cx.emit(Assign(cx.where, cx.world.clock, ops.arithmetic("+", ops.read(cx.world.clock), 1)))
        cx.emit(Call(cx.where, steps))
        _finish(cx)

    def while_loading() -> None:
        link.await_parts(cx, inbox.inbox_of(cx.world))
        _launch_if_loaded(cx)

    def playing() -> None:
        flow.when(cx, ops.and_(inbox.has_entries(cx.world), paused()), while_paused)
        flow.when(cx, ops.not_(paused()), going)

    flow.branch(cx, link.is_loading(cx.world), while_loading, playing)
    is_held = dialogue.advance(cx)
    choices.publish(cx)
    flow.when(cx, ops.not_(is_held), lambda: events.flush(cx))
    if not is_guest(cx.world):
        link.report(cx, is_held)


def _steps(cx: Context) -> None:
    world, sprites = cx.world, cx.world.sprites
    spawning.expire_references(cx)
    screen.advance(cx)
    _handlers(cx, sprites)
    for entity in filter(parking.can_park, [*world.stages, *sprites]):
        _run(cx, entity, "rouse", parking.rouse)
    parking.forget_news(cx)
    for entity in [*world.stages, *sprites]:
        _run(cx, entity, "resume", scripts.resume)
    for entity in world.stages:
        _run(cx, entity, "step", _update)
    pending_spawns.start(cx)
    for entity in sprites:
        _run(cx, entity, "step", partial(_awake, _update)).snapshot = True
    for role, build in (("move", partial(_awake, _behave(motion.move))), ("bump", _behave(motion.bump))):
        for entity in sprites:
            _run(cx, entity, role, build)
    for entity in sprites:
        _run(cx, entity, "animate", _animate).snapshot = True
    for entity in sprites:
        _each(cx, entity, pending_spawns.firing(world, entity))
    for entity in sprites:
        if entity.varying("_owner"):
            _run(cx, entity, "follow", _behave(cues.follow))


def _handlers(cx: Context, sprites: list[Entity]) -> None:
    """Commands, messages, then overlaps. Overlaps are found first, while things are as the last frame showed."""
    messages.collect_mail(cx)
    watches = {entity: _watches(cx, entity) for entity in sprites}
    for entity in sprites:
        for watch in watches[entity] if entity.capacity else ():
            shown = spawning.pool_of(cx.world.entity(watch.target)).showing
            flow.when(cx, shown or True, partial(overlaps.gather, cx, watch))
    _each_watch(cx, watches, "detect", contact.detect)
    inbox.dispatch_all(cx)
    messages.deliver(cx)
    _each_watch(cx, watches, "meet", contact.meet)
    if any(watches.values()):
        pending_spawns.start(cx)


def _watches(cx: Context, entity: Entity) -> list[overlaps.Watch]:
    try:
        return overlaps.watches(cx.world, entity)
    except BuildError as error:  # A later round may know the class that it names.
        cx.world.round.errors.append(error)
        return []


def _each_watch(
    cx: Context, watches: dict[Entity, list[overlaps.Watch]], role: str, action: Callable[..., None]
) -> None:
    def build(cx: Context) -> None:
        for watch in watches[cx.entity]:
            with cx.within(watch.met):
                cx.call(action, cx.actor, watch)

    for entity in watches:
        _run(cx, entity, role, build)


def _behave(function: Callable[..., None]) -> Build:
    return lambda cx: cx.call(function, cx.actor)


def _awake(build: Build, cx: Context) -> None:
    flow.when(cx, truth(cx, cx.call(motion.is_awake, cx.actor)), partial(build, cx))


def _update(cx: Context) -> None:
    scripts.invoke(cx, cx.actor, "update", again=ops.FALSE)


def _animate(cx: Context) -> None:
    note_poses(cx.world, cx.entity)
    if declarations.overrides(cx.entity, "pose") or len(timeline_of(cx.world, cx.entity).names) > 1:
        pending_spawns.animate(cx)


def _finish(cx: Context) -> None:
    cx.emit(Call(cx.where, procedure(cx.world, cx.world.game, "finish", _finishing)))


def _finishing(cx: Context) -> None:
    """What is left to do before the frame is drawn."""

    def settle() -> None:
        pending_spawns.start(cx)
        pending_spawns.show(cx)
        flow.when(cx, stages.is_switching(cx), partial(stages.switch, cx))

    loops.repeat(cx, lambda: ops.or_(pending_spawns.any_waiting(cx), stages.is_switching(cx)), (), settle)
    stages.move_camera(cx)
    hud.publish(cx)
    focus.keep(cx)
    if not is_guest(cx.world):
        answers.publish_answers(cx)
        link.publish(cx)
