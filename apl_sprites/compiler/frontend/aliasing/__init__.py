"""Refuse a game in which it would show that a device copies lists and objects where Python shares them.

This follows the notes of `front.sharing` through each procedure's branches and loops. It keeps the pairs of places that
may hold one object. A pair ends when either place is overwritten, so that a swap or a move leaves none. A change to one
of a pair spoils the other: for a field that is refused at once, and for a local when it is next read.
"""

from collections import deque
from collections.abc import Iterator

from apl_sprites.compiler.frontend import objects
from apl_sprites.compiler.frontend.aliasing.follower import CopyShows, Follower
from apl_sprites.compiler.frontend.aliasing.sharing import Store, Tie
from apl_sprites.compiler.frontend.aliasing.spans import WHOLE, Spot, Step
from apl_sprites.compiler.frontend.aliasing.state import Pair
from apl_sprites.compiler.frontend.source import attribute_place
from apl_sprites.compiler.model.world import World
from apl_sprites.errors import Where


def check_sharing(world: World) -> None:
    """A copy that a branch or a loop made is not refused. It calls for another round, which does without it."""
    try:
        _follow_all(world)
    except CopyShows as error:
        for cell in error.copies:
            world.point(cell.choice)
        if not world.changed:
            raise


def _follow_all(world: World) -> None:
    """`shared` is what fields may share from one procedure to the next."""
    shared = dict(_declared(world)) | dict(_between_globals(world))
    while True:
        known = len(shared)
        for key, notes in world.round.notes.items():
            shares = any(isinstance(note, Tie) or (isinstance(note, Store) and note.parts) for note in notes)
            if (shares or shared) and key in world.round.procedures:
                Follower(world, key, shared).check()
        if len(shared) == known:
            return


def _declared(world: World) -> Iterator[tuple[Pair, Where]]:
    """What a field starts out holding twice, as with `[[0] * 3] * 3`. A Grid's cells each get their own."""
    for entity in world.entities.values():
        for cell in entity.cells.values():
            if cell.mutated > 1 and cell.length is None:
                seen: dict[int, Spot] = {}
                for held, spot in _changeables(world, cell.initial, Spot(cell)):
                    if (first := seen.setdefault(id(held), spot)) is not spot:
                        global_change = cell.where if "." in cell.name else None
                        yield (first, spot), global_change or attribute_place(entity.cls, cell.name)


def _between_globals(world: World) -> Iterator[tuple[Pair, Where]]:
    """What two module-level names start out sharing, as with `HERO = Foe()` and `TEAM = [HERO]`."""
    cells = list(world.globals.values())
    seen: dict[int, Spot] = {}
    for cell in cells if any(each.mutated for each in cells) else ():
        for held, spot in _changeables(world, cell.initial, Spot(cell)):
            first = seen.setdefault(id(held), spot)
            if first.cell is not cell and (where := first.cell.where or cell.where):
                yield (first, spot), where


def _changeables(world: World, value: object, spot: Spot) -> Iterator[tuple[object, Spot]]:
    inside: list[tuple[Step, object]]
    if isinstance(value, list | deque | tuple):
        inside = [(WHOLE, item) for item in value]
    elif objects.static_class(world, value):
        inside = list(objects.attributes_of(world, value).items())
    else:
        return
    if not isinstance(value, tuple):
        yield value, spot
    for step, item in inside:
        yield from _changeables(world, item, spot.inside((step,)))
