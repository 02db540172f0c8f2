"""What each key gives, in the stage that is showing."""

from apl_sprites import bundle
from apl_sprites.compiler.engine import inbox
from apl_sprites.compiler.engine.commands import PLAY_PAUSE, SELECT, Command, commands_of, selected
from apl_sprites.compiler.engine.viewing import field_of, showing
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.view import Key
from apl_sprites.compiler.model.world import Entity, World


def keys(world: World) -> dict[str, Key]:
    """Where Play/Pause is the only key, it acts as it comes up, so that no state of keys is kept."""
    commands = commands_of(world)
    if not any(command.keys or command.decorator.tap for command in commands):
        return {PLAY_PAUSE: Key(release=_pausing(world, [], ops.EMPTY))}
    found = {}
    for name in dict.fromkeys([*(key for command in commands for key in command.keys), SELECT, PLAY_PAUSE]):
        own = [command for command in commands if name in command.keys]
        given = {stage: selected(world, stage) if name == SELECT else own for stage in world.stages}
        repeating = {stage: [command for command in each if command.decorator.repeat] for stage, each in given.items()}
        anywhere = list(dict.fromkeys(command for each in given.values() for command in each))
        press = _presses(world, name, given)
        if anywhere or name == PLAY_PAUSE:
            found[name] = Key(
                press=_pausing(world, own, press) if name == PLAY_PAUSE else press,
                again=_presses(world, name, repeating),
                release=_constant(inbox.hold_entries(world, inbox.LET_GO, anywhere, name)),
            )
    return found


def _presses(world: World, key: str, given: dict[Entity, list[Command]]) -> Expr:
    """The entries for the stage that is showing."""
    groups: dict[tuple[Command, ...], list[Entity]] = {}
    for stage, commands in given.items():
        groups.setdefault(tuple(commands), []).append(stage)
    entries = None
    for group, stages in groups.items():
        own = _constant(inbox.press_entries(world, group, key))
        entries = own if entries is None else ops.select(showing(world, stages), own, entries)
    return entries or ops.EMPTY


def _pausing(world: World, own: list[Command], entries: Expr) -> Expr:
    """Play/Pause ends any pause. It starts one, except where the game has a command of its own for that key."""
    taken = showing(world, [stage for command in own for stage in command.stages]) if own else ops.FALSE
    unpaused = ops.select(taken, entries, _constant([[bundle.PAUSE]]))
    return ops.select(field_of(world, world.game, "_paused"), _constant([[bundle.RESUME]]), unpaused)


def _constant(entries: list[list[int]]) -> Expr:
    return ops.array([ops.array(map(ops.number, entry)) for entry in entries]) if entries else ops.EMPTY
