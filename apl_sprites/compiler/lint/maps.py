"""Objects in a map that place no sprite, and that no code reads."""

from collections.abc import Iterator

from apl_sprites.compiler.engine.map_objects import ReadsObjects, objects_by_map
from apl_sprites.compiler.lint.common import Lint
from apl_sprites.compiler.model.world import World


def check(world: World) -> Iterator[Lint]:
    first = {each.kind: each for objects in objects_by_map(world) for each in objects[::-1] if not each.is_noted}
    for kind, each in first.items():
        if not world.solver.holds(ReadsObjects(kind)):
            remedy = f'Read them with game.objects("{kind:.40}"), or put "{kind:.40}": None in the map\'s legend.'
            yield Lint(each.where, f'"{kind:.40}" is not a sprite class, so its objects place no sprite', remedy)
