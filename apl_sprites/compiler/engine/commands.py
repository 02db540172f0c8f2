"""The game's commands: one for each `@command`, however many classes inherit it."""

import inspect
import re
import typing
from annotationlib import Format, ForwardRef
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from types import FunctionType, NoneType, UnionType
from typing import Any

from apl_sprites import bundle
from apl_sprites.api.declaration import Phrase, is_phrase
from apl_sprites.api.handlers import CommandDecorator
from apl_sprites.api.hud import Button
from apl_sprites.api.speech import Slot
from apl_sprites.compiler.engine.guests import is_guest
from apl_sprites.compiler.engine.locales import by_locale, locales_of
from apl_sprites.compiler.engine.viewing import stages_of
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.ir.types import BOOL, FLOAT, INT, MARKUP, NUMBER, Type
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.world import Entity, World, remembered
from apl_sprites.errors import BuildError, Where, did_you_mean

NAMED_KEYS = (
    *("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Space", "Enter", "Escape", "Backspace", "Tab"),
    *("Shift", "Control", "Alt", "Delete", "MediaPlayPause", "MediaFastForward", "MediaRewind"),
)
SELECT, PLAY_PAUSE = "Enter", "MediaPlayPause"
"""Keys of a Fire TV remote. Select arrives as Enter, so a keyboard's Enter does the same."""
ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}
REMOTE_KEYS = {*ARROWS, PLAY_PAUSE, "MediaFastForward", "MediaRewind"}
"""Those that give only their own commands."""
NO_DEFAULT = inspect.Parameter.empty
BY_NAME_TYPES = {int: INT, float: FLOAT, int | float: NUMBER, bool: BOOL, str: MARKUP}
"""What a command with no input of its own can be given, besides choices."""
TAKEN_IDS = re.compile(r"game|stage|label|bar|panel|focus|margins|pad|sound|music|preload|button(\d+|Pause)|choice\d")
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
    held: Type = INT
    """The type of a slot that has no choices."""
    slot_type: str = ""
    """One of Amazon's slot types, whose value is text."""


@dataclass(eq=False)
class Command:
    number: int
    method: str
    decorator: CommandDecorator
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


def commands_of(world: World) -> list[Command]:
    return remembered(world.round.memo, "commands", lambda: _commands(world))


def commands_on(entity: Entity) -> list[Command]:
    """One class's commands, which have no number or stages yet."""
    found = []
    for method, decorator in declarations.decorators(entity, CommandDecorator):
        _check(entity, method, decorator)
        keys = [_key(name, decorator.where) for name in decorator.keys]
        found.append(Command(0, method, decorator, _parameters(getattr(entity.cls, method), decorator), keys))
    return found


def _commands(world: World) -> list[Command]:
    found: dict[CommandDecorator, Command] = {}
    for entity in [*world.sprites, world.game, *world.scenes]:
        for own in commands_on(entity):
            command = found.setdefault(own.decorator, replace(own, number=len(found)))
            command.entities.append(entity)
            command.stages[:] = dict.fromkeys([*command.stages, *stages_of(world, entity)])
    return list(found.values())


def _check(entity: Entity, method: str, decorator: CommandDecorator) -> None:
    if method in ("start", "update", "pose"):
        raise BuildError(
            decorator.where, f"{method} is a hook, and cannot be a command", "Give the method another name."
        )
    for phrase in decorator.phrases:
        if phrase in NAMED_KEYS and re.search(".[A-Z]", str(phrase)):
            raise BuildError(decorator.where, f'"{phrase}" stands where a spoken phrase does', f'Write key="{phrase}".')
    if decorator.release and not inspect.isfunction(getattr(entity.cls, decorator.release, None)):
        methods = [name for name, value in inspect.getmembers(entity.cls, inspect.isfunction) if name[0] != "_"]
        cause = f'{entity.name} has no method "{decorator.release}"'
        raise BuildError(decorator.where, cause, did_you_mean(decorator.release, methods) or "Define it.")


def _key(name: str, where: Where) -> str:
    """One of NAMED_KEYS, or a character in lower case."""
    known = {key.lower(): key for key in NAMED_KEYS} | {" ": "Space"}
    plain = re.sub(r"^(?:Key|Digit)(?=\w$)", "", name).lower()
    if plain not in known and len(plain) != 1:
        remedy = did_you_mean("Arrow" + name if "arrow" + plain in known else name, NAMED_KEYS)
        raise BuildError(where, f'there is no key "{name}"', remedy or 'Give a character, or a name such as "ArrowUp".')
    return known.get(plain, plain)


def _parameters(function: FunctionType, decorator: CommandDecorator) -> list[Parameter]:
    declared = dict(list(inspect.signature(function, annotation_format=Format.FORWARDREF).parameters.items())[1:])
    if any(each.kind not in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD) for each in declared.values()):
        raise BuildError(decorator.where, "a command takes only plain parameters", "Remove the * or the **.")
    for name in decorator.values:
        if name not in declared:
            cause = f'{function.__name__} has no parameter "{name}"'
            raise BuildError(decorator.where, cause, did_you_mean(name, declared) or "Add it to the method.")
    return [
        Parameter(name, decorator.values[name], is_slot=False)
        if name in decorator.values
        else _spoken(function, parameter, decorator)
        for name, parameter in declared.items()
    ]


def _spoken(function: FunctionType, parameter: inspect.Parameter, decorator: CommandDecorator) -> Parameter:
    name, default, kind = parameter.name, parameter.default, parameter.annotation
    if kind is parameter.empty:
        kind = type(default) if isinstance(default, Enum | str) else int
        if kind is int and not decorator.has_input:
            kind = int | float if default in (NO_DEFAULT, None) else type(default)
    try:
        kind = typing.get_type_hints(function)[name] if isinstance(kind, str | ForwardRef) else kind
        slot = next((each for each in (kind, *typing.get_args(kind)) if isinstance(each, Slot)), None)
        choices = () if slot else _choices(kind)
    except (NameError, SyntaxError) as error:
        remedy = "Define the type at module level."
        raise BuildError(decorator.where, f"the type of {name} is unknown: {error}", remedy) from None
    if not decorator.has_input:
        return _unspoken(Parameter(name, default, choices or ()), kind, decorator.where)
    is_said = f"{{{name}}}" in str(decorator.phrases)
    if choices is None and default is not NO_DEFAULT and not is_said:
        return Parameter(name, default, is_slot=False)
    if choices is None:
        cause = f"a command cannot be given {name} of this type"
        if str in (kind, *typing.get_args(kind)):
            cause = f"a command cannot be given {name} as free text: Alexa must be told every word"
        remedy = f'Write {name}: Literal["red", "blue"], with Literal from typing. An Enum, int or Slot works too.'
        raise BuildError(decorator.where, cause, remedy)
    if default is NO_DEFAULT and (decorator.keys or decorator.button or decorator.tap or decorator.swipe):
        cause = f"a key, a button or a tap gives no value for {name}"
        first = choices[0] if choices else "" if slot else 1
        example = f"{type(first).__name__}.{first.name}" if isinstance(first, Enum) else repr(first)
        remedy = f'Give it a default, as in {name}={example}, pass values={{"{name}": {example}}}, or remove it.'
        raise BuildError(decorator.where, cause, remedy)
    if default is NO_DEFAULT and not is_said:
        remedy = f"Write {{{name}}} in a phrase, give it a default, or remove it."
        raise BuildError(decorator.where, f"no phrase gives a value for {name}", remedy)
    return Parameter(name, default, choices, held=MARKUP if slot else INT, slot_type=slot.type if slot else "")


def _unspoken(parameter: Parameter, kind: object, where: Where) -> Parameter:
    """A parameter of a command that is given only by name."""
    held = next((held for plain, held in BY_NAME_TYPES.items() if kind in (plain, plain | None)), None)
    if held or parameter.choices:
        return replace(parameter, held=held or INT)
    if parameter.default is NO_DEFAULT:
        remedy = "Use int, float, bool, str, an Enum or a Literal of texts."
        raise BuildError(where, f"a command cannot be given {parameter.name} of this type", remedy)
    return replace(parameter, is_slot=False)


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


def _working(world: World, stage: Entity) -> list[Command]:
    return [command for command in commands_of(world) if stage in command.stages]


def swiped(world: World) -> list[Command]:
    return [command for command in commands_of(world) if command.decorator.swipe]


def taps_on_lift(world: World, command: Command) -> bool:
    """Where there are swipes, a touch is known to be a tap only as it ends. A tap that can be held does not wait."""
    is_held = command.decorator.release or world.solver.holds(facts.IsHeld(command.decorator))
    return command.decorator.tap and not is_held and any({*each.stages} & {*command.stages} for each in swiped(world))


def selected(world: World, stage: Entity) -> list[Command]:
    """What a remote's Select gives there if nothing has the focus: Enter's command, or Space's, or those of a tap."""
    working = _working(world, stage)
    enter, space = ([command for command in working if key in command.keys] for key in (SELECT, "Space"))
    return enter or space or [command for command in working if command.decorator.tap]


def _is_placed(command: Command) -> bool:
    return isinstance(button := command.decorator.button, Button) and bool(button.at)


def focusable(world: World, stage: Entity) -> list[Command]:
    """The commands whose buttons a remote's focus would visit there."""
    buttons = (command for command in _working(world, stage) if command.decorator.button)
    return [command for command in buttons if _is_placed(command) or REMOTE_KEYS.isdisjoint(command.keys)]


def tappable(world: World, stage: Entity) -> list[Entity]:
    sprites = (each for each in world.sprites if each.capacity and declarations.hooks(each, "on_tap"))
    return [each for each in sprites if stage in stages_of(world, each)]


def has_focus(world: World, stage: Entity) -> bool:
    """Whether it leaves the arrows and Enter free, and has something to press that Select would not give anyway."""
    if is_guest(world) or any(key in (*ARROWS, SELECT) for command in _working(world, stage) for key in command.keys):
        return False
    buttons = focusable(world, stage)
    return bool(tappable(world, stage)) or any(map(_is_placed, buttons)) or buttons not in ([], selected(world, stage))


def focus_stages(world: World) -> list[Entity]:
    return [stage for stage in world.stages if has_focus(world, stage)]


def is_given_by_remote(world: World, command: Command, stage: Entity) -> bool:
    """Whether a key of the remote gives it there, with no need of a button."""
    has_key = not REMOTE_KEYS.isdisjoint(command.keys)
    return has_key or (command in selected(world, stage) and not has_focus(world, stage))


def _is_on_remote(world: World, command: Command, stage: Entity) -> bool:
    """A command with no key, button or tap also counts if the remote runs its method, as "stay" does by `release`."""
    if not command.decorator.has_input:  # It is not the player's to give.
        return True
    given = [each for each in commands_of(world) if is_given_by_remote(world, each, stage)]
    if has_focus(world, stage):
        buttons = focusable(world, stage)
        if any(command.method in declarations.hooks(each, "on_tap") for each in command.entities):
            return True
        always_shown = any(getattr(each.decorator.button, "when", None) is None for each in buttons)
        given += buttons if always_shown else buttons + selected(world, stage)
    if command.keys or command.decorator.button or command.decorator.tap:
        return command in given
    return any(
        command.method in (each.method, each.decorator.release) for each in given if each.entities == command.entities
    )


def phrases_of(world: World, given: Sequence[Phrase], where: Where) -> dict[str, list[str]]:
    phrases: dict[str, list[str]] = {locale: [] for locale in locales_of(world)}
    for phrase in given:
        for locale, ways in by_locale(world, phrase, where).items():
            phrases.setdefault(locale, []).extend([ways] if isinstance(ways, str) else ways)
    return phrases


def described(world: World) -> list[bundle.Command]:
    """A command that works in several scenes, but not in all, is listed for each."""
    commands = commands_of(world)
    _check_keys(commands)
    found = []
    for command in commands:
        decorator = command.decorator
        phrases = phrases_of(world, decorator.phrases, decorator.where)
        everywhere = world.game in command.stages or not command.stages
        found += [
            bundle.Command(
                number=command.number,
                name=command.name,
                owner=command.owner,
                scene=scene,
                phrases=phrases,
                slots=[_slot(world, value, decorator.where) for value in command.slots],
                keys=command.keys,
                button=by_locale(world, decorator.button_text, decorator.where) if decorator.button else None,
                off_remote=[stage.name for stage in command.stages if not _is_on_remote(world, command, stage)],
                file=decorator.where.file,
                line=decorator.where.line,
            )
            for scene in ([None] if everywhere else [stage.name for stage in command.stages])
        ]
    return found


def said_as(world: World, choice: Enum | Phrase, where: Where) -> dict[str, list[str]]:
    """A choice's synonyms, by locale. A member is said as its value, if that is text or texts, or else as its name."""
    if isinstance(choice, Enum):
        is_text = is_phrase(choice.value) or (isinstance(choice.value, list) and {*map(type, choice.value)} == {str})
        choice = choice.value if is_text else choice.name.lower().replace("_", " ")
    return phrases_of(world, [typing.cast(Phrase, choice)], where)


def _slot(world: World, value: Parameter, where: Where) -> bundle.Slot:
    if not value.choices:
        return bundle.Slot(name=value.name, type=value.slot_type) if value.slot_type else bundle.Slot(name=value.name)
    words: dict[str, dict[str, int]] = {}
    for place, choice in enumerate(value.choices):
        said, held = (
            (choice, world.symbol(choice)[0]) if isinstance(choice, Enum) else (choice.replace("_", " "), place)
        )
        for locale, ways in said_as(world, said, where).items():
            words.setdefault(locale, {}).update(dict.fromkeys(ways, held))
    return bundle.Slot(name=value.name, words=words)


def _check_keys(commands: list[Command]) -> None:
    taken: dict[tuple[str, Entity], Command] = {}
    for command in commands:
        swipe = [f'swipe "{command.decorator.swipe}"'] * bool(command.decorator.swipe)
        for key in [*(f'key "{key}"' for key in command.keys), *swipe]:
            for stage in command.stages:
                other = taken.setdefault((key, stage), command)
                if other is not command:
                    cause = f"the {key} is taken by {other.name}, at {other.decorator.where}"
                    raise BuildError(
                        command.decorator.where, cause, "Change one, or make them commands of different scenes."
                    )
