"""What a class declares, apart from its fields."""

from types import FunctionType

from apl_sprites.api.handlers import Decorator, Hook
from apl_sprites.api.pictures import Sheet
from apl_sprites.api.sprite import Actor, Sprite
from apl_sprites.art.sheets import Frames, read_sheet
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError, Where, did_you_mean


def setting[T](entity: Entity, name: str, kind: type[T]) -> T | None:
    """A class's setting, or None if it is of another kind: the attribute is then the user's own."""
    value = getattr(entity.cls, name, None)
    return value if isinstance(value, kind) else None


def frames(world: World, sheet: Sheet | None) -> Frames | None:
    if sheet is None:
        return None
    read = world.remember(sheet, lambda: read_sheet(sheet))
    world.files.update(dict.fromkeys(read.files))
    return read


def overrides(entity: Entity, hook: str) -> bool:
    return getattr(entity.cls, hook, None) not in (None, getattr(Actor, hook, None), getattr(Sprite, hook))


def decorators[R: Decorator](entity: Entity, kind: type[R]) -> list[tuple[str, R]]:
    """A class's decorators of one kind, each with its method's name. An override with none of its own inherits them."""
    found: dict[str, list[Decorator]] = {}
    for cls in reversed(entity.cls.__mro__):
        for name, value in vars(cls).items():
            if not isinstance(value, FunctionType):
                found.pop(name, None)
            elif hasattr(value, "decorators"):
                found[name] = value.decorators
    return [(name, decorator) for name, each in found.items() for decorator in each if isinstance(decorator, kind)]


def hooks(entity: Entity, kind: str, name: str = "") -> list[str]:
    """The methods that `@on_wall` and its like have marked."""
    return [method for method, hook in decorators(entity, Hook) if (hook.kind, hook.name) == (kind, name)]


def sprite_class(world: World, given: object, where: Where) -> type[Sprite]:
    """The sprite class that was given, directly or by name."""
    known = world.known | {entity.cls.__name__: entity.cls for entity in world.sprites}
    cls = known.get(given) if isinstance(given, str) else given
    if not (isinstance(cls, type) and issubclass(cls, Sprite)):
        name = getattr(given, "__name__", given)
        raise BuildError(where, f'"{name}" is not a sprite class', did_you_mean(name, known, "The sprite classes"))
    return cls
