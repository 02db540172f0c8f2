"""From a game to a bundle: load it, assemble it as IR, run the passes, and write APL."""

import gc
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from apl_sprites import voice
from apl_sprites.api.game import Game
from apl_sprites.bundle import Bundle, Class
from apl_sprites.bundle.package import Package
from apl_sprites.compiler.backend import write_document, write_package
from apl_sprites.compiler.backend.package import COMPONENTS, RESERVED
from apl_sprites.compiler.engine import assemble, hosts
from apl_sprites.compiler.engine.describing import skill_of
from apl_sprites.compiler.engine.guests import IsGuest
from apl_sprites.compiler.engine.locales import locales_of
from apl_sprites.compiler.engine.naming import named
from apl_sprites.compiler.engine.queries import add_queries
from apl_sprites.compiler.engine.speech import markup_in
from apl_sprites.compiler.engine.view import view_of
from apl_sprites.compiler.ir.nodes import Program
from apl_sprites.compiler.ir.printer import Printer
from apl_sprites.compiler.lint import lint_game, lint_module
from apl_sprites.compiler.loading import LoadedGame, load
from apl_sprites.compiler.model.facts import Fact
from apl_sprites.compiler.model.world import World
from apl_sprites.compiler.passes import optimise
from apl_sprites.errors import BuildError

RECURSION_LIMIT = 20_000


def build(path: str | os.PathLike[str], without: Collection[str] = (), settable: bool = False) -> Bundle:
    """`without` names passes to leave out, from `passes.OPTIONAL`. If `settable`, a test can set the exposed fields."""
    return _compile(load(Path(path)), without, settable)


def compile_game(game: Game, without: Collection[str] = (), settable: bool = False) -> Bundle:
    module = sys.modules.get(type(game).__module__)
    return _compile(LoadedGame(game, vars(module) if module else {}, [Path(type(game)._where.file)]), without, settable)


def export(path: str | os.PathLike[str]) -> Package:
    """The game as a package for another skill's document."""
    game, namespace, files = load(Path(path))
    with _room_to_work():
        world, program = _lower(game, namespace, IsGuest())
        name, shapes = type(game).__name__, {name: shape for name, (_, shape) in hosts.parameters(world).items()}
        _check_names(type(game), shapes)
        commands, program.view = named(world), view_of(world)
        optimise(program, world)
        template = write_package(program, name, list(shapes), locales_of(world))
    parameters = {field: shapes.get(field) for field in type(game)._shared}
    sources = [str(path) for path in dict.fromkeys([*files, *world.files])]
    return Package(name, template, world.round.assets, world.size, commands, parameters, sources)


def _check_names(game: type[Game], parameters: Collection[str]) -> None:
    """A host's document uses the names of the class and of its exposed fields."""
    if game.__name__ in COMPONENTS:
        raise BuildError(game._where, f"APL has a component called {game.__name__}", "Give the class another name.")
    for name in parameters:
        if name in RESERVED or name.endswith("_") or not name.isascii():
            cause = f'"{name}" cannot be the name of a layout\'s parameter'
            remedy = "Give the field a name in ASCII that is not one of APL's own, and does not end in an underscore."
            raise BuildError(game._shared[name].where, cause, remedy)


def explain(path: str | os.PathLike[str], without: Collection[str] = ()) -> str:
    """The game's IR as text, as the back end gets it."""
    game, namespace, _ = load(Path(path))
    with _room_to_work():
        world, program = _lower(game, namespace)
        program.view = view_of(world)
        optimise(program, world, without)
        return Printer().program(program)


def _lower(game: Game, namespace: dict[str, Any], *premises: Fact) -> tuple[World, Program]:
    lint_module(game, namespace)
    world, program = assemble(game, namespace, *premises)
    lint_game(world, namespace)
    return world, program


def _compile(loaded: LoadedGame, without: Collection[str], settable: bool) -> Bundle:
    with _room_to_work():
        world, program = _lower(loaded.game, loaded.namespace, *[hosts.IsSettable()] * settable)
        skill = skill_of(world)
        if parameters := hosts.parameters(world):
            skill["parameters"] = {name: shape for name, (_, shape) in parameters.items()}
        voice.check(skill)
        program.view = view = view_of(world)
        classes = add_queries(world, view)
        optimise(program, world, without)
        document, tables, expressions = write_document(program, len(world.round.faults))
    skill["markup"] = markup_in(document, tables, skill)
    classes = {name: cast(Class, each | expressions[name]) for name, each in classes.items()}
    sources = [str(path) for path in dict.fromkeys([*loaded.files, *world.files])]
    faults, assets = world.round.faults + view.query_faults, world.round.assets
    return Bundle(
        document, tables, assets, skill, world.size, world.fps, classes, world.slots, faults, sources[0], sources
    )


@contextmanager
def _room_to_work() -> Iterator[None]:
    """Raise the recursion limit and stop the garbage collector, which would take a fifth of a build's time.

    Lowering takes some twenty frames for each level of the user's code.
    """
    before, collecting = sys.getrecursionlimit(), gc.isenabled()
    gc.disable()
    sys.setrecursionlimit(max(before, RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
        if collecting:
            gc.enable()
