"""The game's commands: one for each `@command`, however many classes inherit it."""

import inspect
import re
import typing
from annotationlib import Format, ForwardRef
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from types import FunctionType, NoneType, UnionType
from typing import Any

from apl_sprites import bundle
from apl_sprites.api.declaration import Phrase
from apl_sprites.api.handlers import Command
from apl_sprites.compiler.engine.locales import by_locale, locales_of
from apl_sprites.compiler.engine.viewing import stages_of
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.model.world import Entity, World, remembered
from apl_sprites.errors import BuildError, Where, did_you_mean

NAMED_KEYS = (
    *("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Space", "Enter", "Escape", "Backspace", "Tab"),
    *("Shift", "Control", "Alt", "Delete", "MediaPlayPause", "MediaFastForward", "MediaRewind"),
)
SELECT, PLAY_PAUSE = "Enter", "MediaPlayPause"
"""Keys of a Fire TV remote. Select arrives as Enter, so a keyboard's Enter does the same."""
REMOTE_KEYS = {"ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", PLAY_PAUSE, "MediaFastForward", "MediaRewind"}
"""Those that give only their own commands."""
NO_DEFAULT = inspect.Parameter.empty
TAKEN_IDS = re.compile(r"game|stage|label|pad|sound|music|preload|button(\d+|Pause)")
"""Those of the document's other components."""


def pool_id(entity: Entity) -> str:
    """The id of the component around a class's slots."""
    return entity.name + "_" * bool(TAKEN_IDS.fullmatch(entity.name))


@dataclass(frozen=True)
class Parameter:
    """A slot is said: a whole number, or one of `choices`. Any other parameter always has its default.

    An entry holds an Enum's member as its symbol, and text as its place among the choices.
    """

    name: str
    default: Any
    choices: tuple[Enum | str, ...] = ()
    is_slot: bool = True


@dataclass(eq=False)
class Order:
    number: int
    method: str
    trigger: Command
    parameters: list[Parameter]
    keys: list[str]
    entities: list[Entity] = field(default_factory=list)
    stages: list[Entity] = field(default_factory=list)

    @property
    def owner(self) -> str:
        """The id of the component whose `cmd` takes its entries. An id holds only ASCII."""
        first = self.entities[0]
        return pool_id(first) if first.pool and first.name.isascii() else bundle.GAME

    @property
    def slots(self) -> list[Parameter]:
        """In the order that an entry holds their values."""
        return [parameter for parameter in self.parameters if parameter.is_slot]

    @property
    def name(self) -> str:
        return f"{self.entities[0].name}.{self.method}"


def orders_of(world: World) -> list[Order]:
    return remembered(world.round.memo, "orders", lambda: _orders(world))


def orders_on(entity: Entity) -> list[Order]:
    """One class's commands, which have no number or stages yet."""
    found = []
    for method, trigger in declarations.triggers(entity, Command):
        _check(entity, method, trigger)
        keys = [_key(name, trigger.where) for name in trigger.keys]
        found.append(Order(0, method, trigger, _parameters(getattr(entity.cls, method), trigger), keys))
    return found


def _orders(world: World) -> list[Order]:
    found: dict[Command, Order] = {}
    for entity in [*world.sprites, world.game, *world.scenes]:
        for own in orders_on(entity):
            order = found.setdefault(own.trigger, replace(own, number=len(found)))
            order.entities.append(entity)
            order.stages[:] = dict.fromkeys([*order.stages, *stages_of(world, entity)])
    return list(found.values())


def _check(entity: Entity, method: str, trigger: Command) -> None:
    if method in ("start", "update", "pose"):
        raise BuildError(trigger.where, f"{method} is a hook, and cannot be a command", "Give the method another name.")
    for phrase in trigger.phrases:
        if phrase in NAMED_KEYS and re.search(".[A-Z]", str(phrase)):
            raise BuildError(trigger.where, f'"{phrase}" stands where a spoken phrase does', f'Write key="{phrase}".')
    if trigger.release and not inspect.isfunction(getattr(entity.cls, trigger.release, None)):
        methods = [name for name, value in inspect.getmembers(entity.cls, inspect.isfunction) if name[0] != "_"]
        cause = f'{entity.name} has no method "{trigger.release}"'
        raise BuildError(trigger.where, cause, did_you_mean(trigger.release, methods) or "Define it.")


def _key(name: str, where: Where) -> str:
    """One of NAMED_KEYS, or a character in lower case."""
    known = {key.lower(): key for key in NAMED_KEYS} | {" ": "Space"}
    plain = re.sub(r"^(?:Key|Digit)(?=\w$)", "", name).lower()
    if plain not in known and len(plain) != 1:
        remedy = did_you_mean("Arrow" + name if "arrow" + plain in known else name, NAMED_KEYS)
        raise BuildError(where, f'there is no key "{name}"', remedy or 'Give a character, or a name such as "ArrowUp".')
    return known.get(plain, plain)


def _parameters(function: FunctionType, trigger: Command) -> list[Parameter]:
    declared = dict(list(inspect.signature(function, annotation_format=Format.FORWARDREF).parameters.items())[1:])
    if any(each.kind not in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD) for each in declared.values()):
        raise BuildError(trigger.where, "a command takes only plain parameters", "Remove the * or the **.")
    for name in trigger.values:
        if name not in declared:
            cause = f'{function.__name__} has no parameter "{name}"'
            raise BuildError(trigger.where, cause, did_you_mean(name, declared) or "Add it to the method.")
    return [
        Parameter(name, trigger.values[name], is_slot=False)
        if name in trigger.values
        else _spoken(function, parameter, trigger)
        for name, parameter in declared.items()
    ]


def _spoken(function: FunctionType, parameter: inspect.Parameter, trigger: Command) -> Parameter:
    name, default, kind = parameter.name, parameter.default, parameter.annotation
    if kind is parameter.empty:
        kind = type(default) if isinstance(default, Enum | str) else int
    try:
        kind = typing.get_type_hints(function)[name] if isinstance(kind, str | ForwardRef) else kind
        choices = _choices(kind)
    except (NameError, SyntaxError) as error:
        remedy = "Define the type at module level."
        raise BuildError(trigger.where, f"the type of {name} is unknown: {error}", remedy) from None
    is_said = f"{{{name}}}" in str(trigger.phrases)
    if choices is None and default is not NO_DEFAULT and not is_said:
        return Parameter(name, default, is_slot=False)
    if choices is None:
        cause = f"a command cannot be given {name} of this type"
        if str in (kind, *typing.get_args(kind)):
            cause = f"a command cannot be given {name} as free text: Alexa must be told every word"
        remedy = f'Write {name}: Literal["red", "blue"], with Literal from typing. An Enum or int works too.'
        raise BuildError(trigger.where, cause, remedy)
    if default is NO_DEFAULT and (trigger.keys or trigger.button or trigger.tap):
        cause = f"a key, a button or a tap gives no value for {name}"
        first = choices[0] if choices else 1
        example = f"{type(first).__name__}.{first.name}" if isinstance(first, Enum) else repr(first)
        remedy = f'Give it a default, as in {name}={example}, pass values={{"{name}": {example}}}, or remove it.'
        raise BuildError(trigger.where, cause, remedy)
    if default is NO_DEFAULT and not is_said:
        remedy = f"Write {{{name}}} in a phrase, give it a default, or remove it."
        raise BuildError(trigger.where, f"no phrase gives a value for {name}", remedy)
    return Parameter(name, default, choices)


def _choices(kind: object) -> tuple[Enum | str, ...] | None:
    """All text, or all members of one Enum. A number has none, and a type that cannot be said gives None."""
    if isinstance(kind, typing.TypeAliasType):
        return _choices(kind.__value__)
    origin = typing.get_origin(kind)
    if origin is typing.Annotated:
        return _choices(typing.get_args(kind)[0])
    values = [each for each in typing.get_args(kind) if each is not None and each is not NoneType]
    if origin in (typing.Union, UnionType):
        options = list(map(_choices, values))
        if not all(options):
            return () if set(values) in ({int}, {int, float}) else None
        values = [value for each in options for value in each or ()]
    elif isinstance(kind, type) and issubclass(kind, Enum):
        values = list(kind)
    elif origin is not typing.Literal:
        return () if kind is int else None
    is_uniform = len(set(map(type, values))) == 1 and isinstance(values[0], Enum | str)
    return tuple(dict.fromkeys(values)) if is_uniform else None


def selected(world: World, stage: Entity) -> list[Order]:
    """What a remote's Select gives there: Enter's command, or else Space's, or else those of a tap."""
    working = [order for order in orders_of(world) if stage in order.stages]
    enter, space = ([order for order in working if key in order.keys] for key in (SELECT, "Space"))
    return enter or space or [order for order in working if order.trigger.tap]


def _is_on_remote(world: World, order: Order, stage: Entity) -> bool:
    """A phrase with no key, button or tap also counts if the remote runs its method, as "stay" does by `release`."""
    given = [*selected(world, stage), *(each for each in orders_of(world) if REMOTE_KEYS.intersection(each.keys))]
    if order.keys or order.trigger.button or order.trigger.tap:
        return order in given
    return any(order.method in (each.method, each.trigger.release) for each in given if each.entities == order.entities)


def phrases_of(world: World, given: Sequence[Phrase], where: Where) -> dict[str, list[str]]:
    phrases: dict[str, list[str]] = {locale: [] for locale in locales_of(world)}
    for phrase in given:
        for locale, ways in by_locale(world, phrase, where).items():
            phrases.setdefault(locale, []).extend([ways] if isinstance(ways, str) else ways)
    return phrases


def described(world: World) -> list[bundle.Command]:
    """A command that works in several scenes, but not in all, is listed for each."""
    orders = orders_of(world)
    _check_keys(orders)
    commands = []
    for order in orders:
        trigger = order.trigger
        phrases = phrases_of(world, trigger.phrases, trigger.where)
        everywhere = world.game in order.stages or not order.stages
        commands += [
            bundle.Command(
                number=order.number,
                name=order.name,
                owner=order.owner,
                scene=scene,
                phrases=phrases,
                slots=[_slot(world, value, trigger.where) for value in order.slots],
                keys=order.keys,
                button=by_locale(world, trigger.button, trigger.where) if trigger.button else None,
                off_remote=[stage.name for stage in order.stages if not _is_on_remote(world, order, stage)],
                file=trigger.where.file,
                line=trigger.where.line,
            )
            for scene in ([None] if everywhere else [stage.name for stage in order.stages])
        ]
    return commands


def _slot(world: World, value: Parameter, where: Where) -> bundle.Slot:
    """A member is said as its value, if that is text or synonyms, which may be by locale, and otherwise as its name."""
    if not value.choices:
        return bundle.Slot(name=value.name)
    words: dict[str, dict[str, int]] = {}
    for place, choice in enumerate(value.choices):
        if isinstance(choice, Enum):
            is_synonyms = isinstance(choice.value, list) and {*map(type, choice.value)} == {str}
            is_text = is_synonyms or isinstance(choice.value, str | Mapping)
            said, held = choice.value if is_text else choice.name.lower().replace("_", " "), world.symbol(choice)[0]
        else:
            said, held = choice.replace("_", " "), place
        for locale, ways in phrases_of(world, [said], where).items():
            words.setdefault(locale, {}).update(dict.fromkeys(ways, held))
    return bundle.Slot(name=value.name, words=words)


def _check_keys(orders: list[Order]) -> None:
    taken: dict[tuple[str, Entity], Order] = {}
    for order in orders:
        for key in order.keys:
            for stage in order.stages:
                other = taken.setdefault((key, stage), order)
                if other is not order:
                    cause = f'the key "{key}" is taken by {other.name}, at {other.trigger.where}'
                    raise BuildError(
                        order.trigger.where, cause, "Change one, or make them commands of different scenes."
                    )
