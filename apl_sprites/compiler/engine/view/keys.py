"""What each key gives, in the stage that is showing."""

from apl_sprites import bundle
from apl_sprites.compiler.engine import focus, inbox, notices
from apl_sprites.compiler.engine.choices import choices_of
from apl_sprites.compiler.engine.commands import (
    ARROWS,
    PLAY_PAUSE,
    SELECT,
    Command,
    commands_of,
    focus_stages,
    focusable,
    selected,
)
from apl_sprites.compiler.engine.viewing import field_of, showing
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.view import Key
from apl_sprites.compiler.model.world import Entity, World


def keys(world: World) -> dict[str, Key]:
    """Where Play/Pause is the only key, it acts as it comes up, so that no state of keys is kept."""
    commands, focused, choices = commands_of(world), focus_stages(world), choices_of(world)
    steers = bool(focused or choices)
    notice = notices.is_showing(world)
    if not steers and notice is ops.FALSE and not any(command.keys or command.decorator.tap for command in commands):
        return {PLAY_PAUSE: Key(release=_pausing(world, [], ops.EMPTY))}
    found = {}
    names = [*(key for command in commands for key in command.keys), *(ARROWS if steers else ()), SELECT, PLAY_PAUSE]
    for name in dict.fromkeys(names):
        own = [command for command in commands if name in command.keys]
        given = {stage: selected(world, stage) if name == SELECT else own for stage in world.stages}
        presses = {stage: inbox.press_entries(world, each, name) for stage, each in given.items()}
        repeats = {
            stage: inbox.press_entries(world, [command for command in each if command.decorator.repeat], name)
            for stage, each in given.items()
        }
        for stage in world.stages:
            if name == SELECT and stage in focused:
                given[stage], presses[stage] = given[stage] + focusable(world, stage), [[focus.PRESS]]
                repeats[stage] = presses[stage] * (
                    repeats[stage] != [] and all(each.decorator.repeat for each in given[stage])
                )
            elif name in ARROWS and steers:
                presses[stage], repeats[stage] = (
                    [*each[stage], [focus.MOVE, *ARROWS[name]]] for each in (presses, repeats)
                )
        press = _by_stage(world, presses)
        if name == SELECT and choices:
            press = ops.select(ops.truth(ops.length(choices.texts)), _constant([[bundle.CHOOSE]]), press)
        if name == SELECT:
            press = ops.select(notice, _constant([[notices.DISMISS]]), press)
        press = _pausing(world, own, press) if name == PLAY_PAUSE else press
        if press is not ops.EMPTY:
            anywhere = list(dict.fromkeys(command for each in given.values() for command in each))
            release = _constant(inbox.hold_entries(world, inbox.LET_GO, anywhere, name))
            found[name] = Key(press=press, again=_by_stage(world, repeats), release=release)
    return found


def _by_stage(world: World, entries: dict[Entity, list[list[int]]]) -> Expr:
    """Those of the stage that is showing."""
    groups: dict[Expr, list[Entity]] = {}
    for stage, own in entries.items():
        groups.setdefault(_constant(own), []).append(stage)
    found = None
    for each, stages in groups.items():
        found = each if found is None else ops.select(showing(world, stages), each, found)
    return found or ops.EMPTY


def _pausing(world: World, own: list[Command], entries: Expr) -> Expr:
    """Play/Pause ends any pause. It starts one, except where the game has a command of its own for that key."""
    taken = showing(world, [stage for command in own for stage in command.stages]) if own else ops.FALSE
    unpaused = ops.select(taken, entries, _constant([[bundle.PAUSE]]))
    return ops.select(field_of(world, world.game, "_paused"), _constant([[bundle.RESUME]]), unpaused)


def _constant(entries: list[list[int]]) -> Expr:
    return ops.array([ops.array(map(ops.number, entry)) for entry in entries]) if entries else ops.EMPTY
