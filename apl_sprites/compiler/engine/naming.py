"""Commands by name. A game's own skill turns a name into an entry itself, and a guest does so on the device."""

from enum import Enum

from apl_sprites import bundle
from apl_sprites.bundle.shapes import Shape
from apl_sprites.compiler.engine.commands import NO_DEFAULT, Command, Parameter, commands_of
from apl_sprites.compiler.engine.shapes import shape_of
from apl_sprites.compiler.model.world import Entity, World


def named(world: World) -> list[bundle.Named]:
    methods: dict[tuple[str, Entity], list[Command]] = {}
    for command in commands_of(world):
        methods.setdefault((command.method, command.entities[0]), []).append(command)
    return [_described(world, each) for each in map(_chosen, methods.values()) if each]


def _chosen(commands: list[Command]) -> Command | None:
    """The one of a method's commands that its name gives. If each has `values` of its own, none stands for all."""
    plain = [command for command in commands if not command.decorator.values or len(commands) == 1]
    return min(plain, key=lambda command: command.decorator.has_input, default=None)


def _described(world: World, command: Command) -> bundle.Named:
    return bundle.Named(
        name=command.method,
        number=command.number,
        arguments={each.name: _shape(world, each) for each in command.slots},
        required=[each.name for each in command.slots if each.default is NO_DEFAULT],
    )


def _shape(world: World, parameter: Parameter) -> Shape:
    if not parameter.choices:
        return shape_of(world, parameter.held)
    names = (
        (world.symbol(each)[0], each.name) if isinstance(each, Enum) else (place, each)
        for place, each in enumerate(parameter.choices)
    )
    return Shape(kind="symbol", names={str(held): name for held, name in names})
