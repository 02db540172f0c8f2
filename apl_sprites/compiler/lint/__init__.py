"""Find mistakes in a game that compiles. A certain one is an error, and a guess is a warning."""

import warnings
from typing import Any

from apl_sprites.api.game import Game
from apl_sprites.compiler.lint import classes, duplicates, maps, names, statements, unreachable
from apl_sprites.compiler.lint.common import Lint, own_definitions
from apl_sprites.compiler.model.world import World
from apl_sprites.errors import BuildError, GameWarning


def lint_module(game: Game, namespace: dict[str, Any]) -> None:
    """Look for what would make lowering fail with a misleading error. `namespace` is that of the game's module."""
    _report([*classes.without_base(type(game)._where.file, own_definitions(game, namespace))])


def lint_game(world: World, namespace: dict[str, Any]) -> None:
    """Look for the rest, once the whole game is known."""
    own = own_definitions(world.instance, namespace)
    found = [*names.check(world), *duplicates.check(world), *statements.check(world), *unreachable.check(world, own)]
    _report([*found, *classes.incomplete(world, own), *maps.check(world)])


def _report(found: list[Lint]) -> None:
    """Warn of the guesses, at most one a line, and then raise the first error, which they may explain."""
    guesses = {lint.where[:2]: lint for lint in reversed(found) if not lint.is_certain}
    for (file, line), lint in sorted(guesses.items()):
        warnings.warn_explicit(f"{lint.cause}. {lint.remedy}", GameWarning, file, line)
    for lint in found:
        if lint.is_certain:
            raise BuildError(lint.where, lint.cause, lint.remedy)
