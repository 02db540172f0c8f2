"""The messages between a device and its skill. The compiler and the handlers both work from these declarations.

A message travels as an array of its fields, in order. One that shares a queue with others starts with its tag.
To add one, declare it here, build or read it in `compiler/engine/`, and handle it in `alexa/answers.py`.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from apl_sprites.bundle.shapes import Misfit
from apl_sprites.bundle.values import number, whole

TAGS: dict[type, int] = {}
NO_ORIGIN = ""
"""The origin of a launch that must never save, because it did not get the player's save."""
UNTOLD = -1
"""`Report.confirmed` when the device has given up waiting for the save, and Alexa has yet to say so."""


class Trend(IntEnum):
    """The ways in which a saved field has moved since the launch. What is not a number counts as BOTH."""

    NONE = 0
    RAISED = 1
    LOWERED = 2
    BOTH = 3


def tagged[T: type](tag: int) -> Callable[[T], T]:
    def register(message: T) -> T:
        TAGS[message] = tag
        return message

    return register


# From the device


class Report(NamedTuple):
    """Sent as the second argument of a SendEvent, after `EVENT`."""

    idle: float
    """Seconds since the player's last input."""
    requests: list[object]
    """Each is one of `REQUESTS`."""
    fault: int
    """One more than an index into `Bundle.faults`, in the report that follows the launch's first fault. Otherwise 0."""
    snapshot: str = ""
    """A serialized `Snapshot`, until the skill confirms that it has that version."""
    confirmed: int = 0
    """The newest version that the skill has confirmed."""
    tries: int = 0
    """How many reports have carried a snapshot since then, this one included."""


class Screen(NamedTuple):
    """Serialized, it is the value of the game's entity, which comes with every request that is made during play."""

    confirmed: int
    snapshot: list[object]
    """A `Snapshot`, or empty if there is none."""
    exposed: list[object]
    """The values of the fields in `Skill.exposed` that are not saved."""
    scene: str
    """The scene on screen, or "" for one that has no phrases or lines of its own."""
    dialogue: Sequence[object] = ()
    """A `Dialogue`, if the game speaks."""


class Dialogue(NamedTuple):
    """The question that was open when the player spoke."""

    question: int
    """Its number, or 0 for none."""
    is_ready: bool
    """False while Alexa has said too little of it for an answer to be meant for it."""
    expect: str
    choices: str


class Snapshot(NamedTuple):
    """The saved fields at the end of one tick. The lists are in the order of `Skill.saved`."""

    origin: str
    """What the skill gave this launch to describe the save that it started from."""
    version: int
    """The number of ticks in which this launch has changed a saved field."""
    trends: list[object]
    values: list[object]


@tagged(0)
class Say(NamedTuple):
    """Speech. It asks for a `Spoken`, if it has a serial."""

    text: str
    serial: int = 0
    listens: bool = False
    ends: bool = False
    reprompt: str = ""
    choices: str = ""
    """As `speech.choices_in` reads them."""


@tagged(1)
class Call(NamedTuple):
    """Asks for a `Reply` from server.py."""

    ticket: int
    function: int
    """An index into `Skill.calls`."""
    arguments: list[object]
    """Each is text, or else serialized, since JSON would not carry every number."""


@tagged(2)
class Load(NamedTuple):
    """Asks for a `Part`."""

    origin: str
    part: int


Request = Say | Call | Load
REQUESTS: tuple[type[Request], ...] = Request.__args__


# From the skill, as entries for the game's `cmd`


@tagged(-20)
class Reply(NamedTuple):
    ticket: int
    value: object


@tagged(-21)
class Confirm(NamedTuple):
    """The device need not send this version of its `Snapshot` again."""

    version: int


@tagged(-22)
class Part(NamedTuple):
    """A piece of a save that is too large for `launch.saved`. If the save has changed, a new origin starts again."""

    origin: str
    part: int
    parts: int
    text: str


@tagged(-23)
class Suspend(NamedTuple):
    """Holds the game still for so long, or until the player's next input."""

    seconds: float


@tagged(-24)
class Spoken(NamedTuple):
    """Goes with speech, and should arrive as it ends. The times, in milliseconds, are what it is likely to take."""

    serial: int
    shortest: float
    longest: float


@tagged(-25)
class Interrupt(NamedTuple):
    """The player has said something that is no answer. So Alexa has stopped, and the microphone is shut."""

    busy: float = 0
    """Milliseconds to leave for the response of a handler in server.py."""


@tagged(-26)
class Heard(NamedTuple):
    """`answer` is a number or the place of a choice, 0 for the words of a slot type, or None for anything else."""

    question: int
    answer: object
    words: str


@tagged(-27)
class Line(NamedTuple):
    """One of the skill's own lines, for the device to queue, since only it knows when Alexa is free to speak."""

    text: str


def field_types(message: type) -> dict[str, type]:
    hints: dict[str, Any] = message.__annotations__
    return {name: hint if isinstance(hint, type) else hint.__origin__ for name, hint in hints.items()}


def position(message: type, name: str) -> int:
    """The index of a field in the message's array."""
    return list(field_types(message)).index(name) + (message in TAGS)


def arrange[T](message: type, fields: Mapping[str, T], constant: Callable[[int], T]) -> list[T]:
    """The items of a message's array. Fields at the end may be left to their defaults."""
    names = list(field_types(message))[: len(fields)]
    return ([constant(TAGS[message])] if message in TAGS else []) + [fields[name] for name in names]


def pack(message: tuple[object, ...]) -> list[object]:
    return [TAGS[type(message)], *message] if type(message) in TAGS else list(message)


def unpack[T](array: object, *messages: type[T]) -> T:
    """The one of these messages that an array holds. Raises Misfit if it holds none of them."""
    for message in messages:
        tag, types = [TAGS[message]] if message in TAGS else [], list(field_types(message).values())
        if isinstance(array, list) and array[: len(tag)] == tag:
            items = array[len(tag) :]
            if 0 <= len(types) - len(items) <= len(vars(message)["_field_defaults"]):
                return message(*map(_checked, items, types, strict=False))
    raise Misfit(f"expected a {' or a '.join(message.__name__ for message in messages)}")


def _checked(value: object, kind: type) -> Any:
    if kind is int or kind is float:
        return whole(value) if kind is int else number(value)
    if not isinstance(value, kind):
        raise Misfit(f"expected a {kind.__name__}, not {type(value).__name__}")
    return value
