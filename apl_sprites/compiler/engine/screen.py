"""What a game knows of the device's screen, and the effects that cover the whole stage: shaking and fading."""

from apl_sprites.api.game import Game
from apl_sprites.compiler.frontend.assigning import assign_attribute
from apl_sprites.compiler.frontend.attributes import attribute
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import as_number, settle
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir import ops, view
from apl_sprites.compiler.ir.nodes import Assign, Expr, Var
from apl_sprites.compiler.ir.types import INT, NUMBER
from apl_sprites.compiler.ir.view import ONE, ORIGIN, ZERO, Point
from apl_sprites.compiler.model.facts import Fact
from apl_sprites.compiler.model.values import Value
from apl_sprites.compiler.model.world import World
from apl_sprites.runtime import intrinsics
from apl_sprites.runtime.engine import stage

FITS = ("contain", "expand")
SHAKES = ((1, -0.5), (-1, 0.75), (0.5, 1), (-0.75, -1), (1, 0.25), (-0.5, -0.75))
"""The stage's offset in successive ticks of a shake, as parts of its reach."""
SHAKE_REACH = 0.02
"""As a part of the stage's shorter side."""
AFTER_FADE = "_next.after fade"
"""The game's field that holds the scene which it is fading to."""
NEARLY = 0.001


class Shakes(Fact):
    """Code calls `game.shake`."""


class Fades(Fact):
    """Code gives `game.go` a fade."""


def expands(world: World) -> bool:
    """Any other `fit` is the user's own."""
    return isinstance(fit := world.game.members.get("fit"), str) and fit == "expand"


def stage_size(world: World) -> Point:
    if not expands(world):
        return ops.number(world.size[0]), ops.number(world.size[1])
    width, height = (ops.cast(view.STAGE_SIZE[n], ops.number(world.size[n]).type) for n in (0, 1))
    return width, height


@built_in(intrinsics.stage_side)
def _stage_side(cx: Context, axis: int) -> Value:
    return settle(cx, stage_size(cx.world)[axis])


@built_in(intrinsics.stage_expands)
def _expands(cx: Context) -> bool:
    return expands(cx.world)


@built_in(intrinsics.on_tv)
def _on_tv(cx: Context, _: Value) -> Expr:
    return view.ON_TV


def _shake_ticks(world: World) -> Var:
    return world.var("shake", INT, ZERO)


@built_in(Game.shake)
def _shake(cx: Context, _: Value, seconds: Value = 0.3) -> None:
    cx.world.solver.learn(Shakes())
    left, length = _shake_ticks(cx.world), as_number(cx, seconds)
    ticks = ops.select(ops.compare(">", length, 0), as_number(cx, cx.call(stage.ticks_in, length)), ZERO)
    cx.emit(Assign(cx.where, left, ops.call("Math.max", INT, ops.read(left), ticks)))


def shake_offset(world: World) -> Point:
    if not world.solver.holds(Shakes()):
        return ORIGIN
    left, reach = ops.read(_shake_ticks(world)), SHAKE_REACH * min(world.size)
    turn = ops.arithmetic("rem", left, len(SHAKES))
    tables = (ops.array(ops.number(round(each[axis] * reach, 2)) for each in SHAKES) for axis in (0, 1))
    x, y = (ops.select(ops.truth(left), ops.index(table, turn, NUMBER), ZERO) for table in tables)
    return x, y


def _fade(world: World) -> tuple[Var, Var]:
    """How dark the screen is, from 0 to 1, and what each tick adds to that."""
    return world.var("darkness", NUMBER, ZERO), world.var("darkening", NUMBER, ZERO)


def darkness(world: World) -> Expr:
    return ops.read(_fade(world)[0]) if world.solver.holds(Fades()) else ZERO


def fade_to(cx: Context, scene: Value, seconds: Expr) -> None:
    """Half of the time goes to darkening, and half to brightening again."""
    cx.world.solver.learn(Fades())
    ticks = as_number(cx, cx.call(stage.ticks_in, ops.arithmetic("/", seconds, 2, NUMBER)))
    cx.emit(Assign(cx.where, _fade(cx.world)[1], ops.arithmetic("/", ONE, ticks, NUMBER)))
    assign_attribute(cx, cx.game, AFTER_FADE, scene)


def brighten(cx: Context) -> None:
    """Any switch of scene ends the darkening, even one that overtakes the fade."""
    if cx.world.solver.holds(Fades()):
        step = _fade(cx.world)[1]
        cx.emit(Assign(cx.where, step, ops.make("neg", NUMBER, ops.call("Math.abs", NUMBER, ops.read(step)))))


def advance(cx: Context) -> None:
    """One tick of the shake and of the fade. While there is neither, it costs one test."""
    left, (dark, step) = _shake_ticks(cx.world), _fade(cx.world)
    shaking = ops.truth(ops.read(left)) if cx.world.solver.holds(Shakes()) else ops.FALSE
    fading = ops.truth(ops.read(step)) if cx.world.solver.holds(Fades()) else ops.FALSE

    def switch() -> None:
        assign_attribute(cx, cx.game, "_next", attribute(cx, cx.game, AFTER_FADE))

    def stop() -> None:
        cx.emit(Assign(cx.where, dark, ZERO))
        cx.emit(Assign(cx.where, step, ZERO))

    def fade() -> None:
        darker = ops.arithmetic("+", ops.read(dark), ops.read(step))
        cx.emit(Assign(cx.where, dark, ops.call("Math.min", NUMBER, darker, ONE)))
        flow.when(cx, ops.compare(">", ops.read(dark), 1 - NEARLY), switch)
        flow.when(cx, ops.compare("<", ops.read(dark), NEARLY), stop)

    def both() -> None:
        flow.when(cx, shaking, lambda: cx.emit(Assign(cx.where, left, ops.arithmetic("-", ops.read(left), 1))))
        flow.when(cx, fading, fade)

    flow.when(cx, ops.or_(shaking, fading), both)
