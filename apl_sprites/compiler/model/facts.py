"""The yes-or-no facts that lowering learns about a game. Each is false until `Solver.learn` is given it."""

import ast
from collections.abc import Hashable
from dataclasses import dataclass
from typing import dataclass_transform

from apl_sprites.compiler.ir.nodes import Pool

type Site = tuple[Hashable, ...]
"""The procedure, calls and unrolled turns that lead to a place in the code. It is the same in every round."""


@dataclass_transform(frozen_default=True)
class Fact:
    """Each subclass is a frozen dataclass, so two facts of one kind about the same things are equal."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


# Of the whole game.


class Speaks(Fact):
    """Code calls `game.say`."""


class CallsServer(Fact):
    """Code calls `ask_server`."""


class MakesRequests(Fact):
    """Reports can carry requests to the skill."""


class UsesChannel(Fact):
    """Code plays something on this channel of sound."""

    channel: str


class AlphabetExceeds(Fact):
    """The game's text has more than this many different characters."""

    size: int


class IsAssignedOnGame(Fact):
    """Code assigns to this name of `YIELDING` on the game, and so means a field of its own."""

    name: str


class IsHeld(Fact):
    """Code asks whether this command's key, button or finger is down."""

    decorator: Hashable


# Of a class. An entity is typed as Hashable, since its own module builds on this one.


class ShowsClip(Fact):
    """A sprite class can show this clip, or with None one that is chosen during play."""

    entity: Hashable
    clip: str | None


class ShowsCell(Fact):
    """Code sets `frame` to this cell, or with None to one that is chosen during play."""

    entity: Hashable
    cell: int | None


class PlaysClips(Fact):
    """Code calls `play` on a sprite of the class."""

    entity: Hashable


class StopsClips(Fact):
    """Code may call `play(None)` on a sprite of the class."""

    entity: Hashable


class IsDestroyed(Fact):
    """Code calls `destroy` on a sprite of the class."""

    entity: Hashable


class IsMortal(Fact):
    """A pool's sprites can end, by `destroy`, a scene switch or a restart."""

    pool: Pool | None


class IsReadAfterDeath(Fact):
    """Code may read the fields of one of a pool's sprites that has ended."""

    pool: Pool | None


class IsTestedFor(Fact):
    """Code asks `hasattr` about a field that no class declares."""

    entity: Hashable
    name: str


class IsLongMethod(Fact):
    """Several commands run this method, and it is too long for each to have a copy."""

    entity: Hashable
    method: str


class NeedsConstants(Fact):
    """This method compiles only with its commands' values folded in."""

    entity: Hashable
    method: str


# Of a procedure, by its key, so that its earlier lines can know what its later ones do.


class Spawns(Fact):
    """It takes a slot of this pool."""

    procedure: Hashable
    pool: Pool | None


class Destroys(Fact):
    """It frees a slot of this pool."""

    procedure: Hashable
    pool: Pool | None


class CallsOut(Fact):
    """It calls a procedure that runs the user's code, which may spawn or destroy anything."""

    procedure: Hashable


class YieldsEveryTick(Fact):
    """It is a script that can resume in the very next tick."""

    procedure: Hashable


# Of a place in the code.


class IsDisplaced(Fact):
    """A name is used after the list or object that it was bound to may have been replaced."""

    link: Site


class YieldsConditionally(Fact):
    """A generator yields inside a branch or a loop, so the build cannot list its items."""

    site: Site


class HasUnlikeBranches(Fact):
    """What a pair of braces shows is a conditional expression or an `or`, and its branches have no common type."""

    tree: ast.AST


class IsTruthOnly(Fact):
    """An `and` or an `or` has operands with no common type, so only its truth is kept."""

    tree: ast.AST
