"""Refuse a game in which it would show that a device copies lists and objects where Python shares them.

This follows the notes of `front.sharing` through each procedure's branches and loops. It keeps the pairs of places that
may hold one object. A pair ends when either place is overwritten, so that a swap or a move leaves none. A change to one
of a pair spoils the other: for a field that is refused at once, and for a local when it is next read.
"""

from apl_sprites.compiler.front.sharing import Store, Tie
from apl_sprites.compiler.front.world import World
from apl_sprites.compiler.heap.follower import Follower
from apl_sprites.compiler.heap.state import Pair
from apl_sprites.errors import Where


def check_sharing(world: World) -> None:
    shared: dict[Pair, Where] = {}  # What fields may share from one procedure to the next.
    while True:
        known = len(shared)
        for key, notes in world.round.notes.items():
            shares = any(isinstance(note, Tie) or (isinstance(note, Store) and note.parts) for note in notes)
            if (shares or shared) and key in world.round.procedures:
                Follower(world, key, shared).check()
        if len(shared) == known:
            return
