"""Finds the lists and objects of which a copy would show.

It follows the notes of `sharing` through each procedure's branches and loops, and keeps the pairs of places that may
hold one object. A pair ends when either place is overwritten, so that a swap or a move leaves none. A change to one of
a pair shows: at once if the other is a field, and for a local when it is next read.
"""

from collections.abc import Iterator

from apl_sprites.compiler.frontend.aliasing import constants
from apl_sprites.compiler.frontend.aliasing.follower import Follower
from apl_sprites.compiler.frontend.aliasing.sharing import CopyShows, Overwrite, Tie
from apl_sprites.compiler.frontend.aliasing.spans import WHOLE, Spot
from apl_sprites.compiler.frontend.aliasing.state import AliasPair
from apl_sprites.compiler.model.world import World
from apl_sprites.errors import Where


def copies_that_show(world: World) -> list[CopyShows]:
    """For each procedure, the first place where a copy would behave differently from a shared object."""
    between_fields = dict(_declared(world))
    while True:
        known, found = len(between_fields), []
        for key, notes in world.round.notes.items():
            shares = any(isinstance(note, Tie) or (isinstance(note, Overwrite) and note.parts) for note in notes)
            if (shares or between_fields) and key in world.round.procedures:
                try:
                    Follower(world, key, between_fields).check()
                except CopyShows as error:
                    found.append(error)
        if found or len(between_fields) == known:
            return found


def _declared(world: World) -> Iterator[tuple[AliasPair, Where]]:
    """What fields start out holding twice, as with `[[0] * 3] * 3`, or `HERO = Foe()` and `TEAM = [HERO]`."""
    cells = [cell for entity in world.entities.values() for cell in entity.cells.values()]
    queue = [(cell.declared, Spot(cell)) for cell in cells]
    for cell in world.heaps.values():
        for _, held in cell.constants.values():
            queue += _parts(world, held, Spot(cell, (WHOLE,)))
    seen: dict[int, Spot] = {}
    for held, spot in queue if any(cell.mutated for cell in [*cells, *world.heaps.values()]) else ():
        if constants.is_shared(world, held):
            continue
        first = seen.setdefault(id(held), spot) if constants.is_changeable(world, held) else spot
        if first is spot:
            queue += _parts(world, held, spot)
        else:
            yield (_of_any_owner(first), _of_any_owner(spot)), spot.cell.where or world.game.where


def _parts(world: World, held: object, spot: Spot) -> list[tuple[object, Spot]]:
    return [(part, spot.inside((name or WHOLE,))) for name, part in constants.parts(world, held)]


def _of_any_owner(spot: Spot) -> Spot:
    return Spot(spot.cell, (WHOLE, *spot.steps)) if spot.cell.pool else spot
