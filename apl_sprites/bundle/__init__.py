"""What a build makes: plain data, and all that the handlers, the test kit, the preview and the packager read.

Three data sources go with the document:

- `T`: constant tables.
- `assets`: the URL of each file in `Bundle.assets`, by key.
- `launch`: `seed` (1 to 2147483646), `locale` (an index into `locales`), `origin` (text that comes back with each
  snapshot), and either `saved` (the text of an expression for the saved fields) or `parts` (how many it comes in).
  A game that speaks also gets `speech`: the milliseconds that the launch's own speech is likely to take.

Input is an entry, `[number, *values]`, put in a binding `cmd`. See `append`. The skill's other entries, and the
device's reports, are declared in `messages`.

A report goes out when a saved field has changed or a request waits, at most once in `REPORT_SECONDS`; and otherwise
every `KEEP_ALIVE_SECONDS`, until the player has been idle for `IDLE_SECONDS`. Speech goes out at once,
and in a game that speaks, other reports wait while Alexa is speaking or listening. In any other game, saves and calls
wait for the launch's speech: `launch.quiet` milliseconds, or until the first input.

The top component has the id `GAME`. If the game speaks, exposes or saves fields, or some phrases or lines belong to
some scenes, it has one entity with that id, whose value is a `messages.Screen`.
"""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

from apl_sprites.bundle.shapes import Json, Shape

GAME = "game"
EVENT = "apl-sprites"
HELP_EVENT = "apl-sprites help"
FAULT_TRAP = "F"
"""A name that no document defines. At a fault, code reads `F[number]`: null on a device, a trap in the simulator."""
PRINT_TRAP = "P"
"""Another such name. `print` reads `P[text]`, if the data source `launch` has `prints`, which no skill gives it."""

BY_NAME, FIRST_PARAMETER = -60, -100
"""An exported package's entries: what its host set `cmd` to, and, counting down, each parameter's new value."""
PAUSE, RESUME, RESTART, CHOOSE, NUDGE = -1, -2, -3, -4, -5
"""Entries for the game's own `cmd`. CHOOSE has the place of a question's button. NUDGE only notes that the player is
still there."""

REPORT_SECONDS = 2
KEEP_ALIVE_SECONDS = 15
IDLE_SECONDS = 300
LOAD_TIMEOUT_SECONDS = 20
MAX_REQUESTS = 8
MAX_BUTTONS = 4

MEDIA_TYPES = {
    "png": "image/png",
    "jpg": "image/jpeg",
    "mp3": "audio/mpeg",
    "aac": "audio/aac",
    "m4a": "audio/mp4",
    "ogg": "audio/ogg",
    "wav": "audio/wav",
    "json": "application/json",
}


class Slot(TypedDict):
    """A value in a phrase: a whole number, one of `words` (by locale, each with its held value), or text of a `type`.

    An entry holds the slots' values in order, with null for one that was not heard.
    """

    name: str
    words: NotRequired[dict[str, dict[str, int]]]
    type: NotRequired[str]


class Command(TypedDict):
    """One `@command`. `owner` is the id of the component whose `cmd` takes its entries."""

    number: int
    name: str
    owner: str
    scene: str | None
    phrases: dict[str, list[str]]
    slots: list[Slot]
    keys: list[str]
    button: dict[str, str] | None
    off_remote: NotRequired[list[str]]
    """The scenes, or the game, in which it works but a Fire TV remote cannot give it."""
    file: str
    line: int


class Named(TypedDict):
    """A command that its method's name gives. Its entry holds the `arguments` in order, with null for one left out."""

    name: str
    number: int
    arguments: dict[str, Shape]
    required: list[str]


class Question(TypedDict):
    """Phrases and an answer, by locale. The answer is a `str.format` template over the exposed fields."""

    phrases: dict[str, list[str]]
    answer: dict[str, str]
    file: str
    line: int


class ServerCall(TypedDict):
    function: str
    arguments: list[Shape]
    keywords: NotRequired[list[str]]
    """The names of the last arguments."""
    result: Shape
    file: str
    line: int


class Asking(TypedDict):
    """What a game's questions listen for."""

    expects: list[str]
    words: dict[str, list[str]]
    """By locale, the choices that the build can see."""
    likely: dict[str, list[str]]
    """By locale, texts that may be choices in lists made during play."""


class Skill(TypedDict):
    """All that the handlers need beside the document. It is JSON.

    `opening` has the scenes that the game may open in, with None for no scene. `waiting` has the numbers of the
    commands whose sprites appear there only after some input.
    """

    name: dict[str, str]
    name_file: str
    name_line: int
    locales: list[str]
    commands: list[Command]
    named: NotRequired[list[Named]]
    opening: list[str | None]
    waiting: list[int]
    questions: list[Question]
    saved: dict[str, Shape]
    exposed: dict[str, Shape]
    parameters: NotRequired[dict[str, Shape]]
    """In a build for tests, the exposed fields that can be set, in the order of their entries."""
    calls: list[ServerCall]
    speaks: bool
    asking: NotRequired[Asking | None]
    lines: NotRequired[dict[str, dict[str, dict[str, str]]]]
    """What each `Voice` replaces, by scene ("" for the game), line and locale. Each is a template, as an answer is."""
    markup: NotRequired[dict[str, str]]
    """SSML tags, by the marks that stand for them in a text."""


class Field(TypedDict):
    """`expression`, inside `${}` on the top component, reads it. In a sprite's, `§` stands for the sprite's id."""

    expression: str
    shape: Shape


class Class(TypedDict):
    """The game, a scene or a sprite class.

    For sprites, `living` is an expression for the list of ids, oldest first, and `bases` names the classes that it
    inherits from. `id % Bundle.slots` lies in `range(*slots)`. `box` is an expression for the hit box, as
    `[left, top, right, bottom]` in the map's units.

    `properties` has those that one expression can work out. `others` says why each other name is no field: it is a
    "property", a "method", a "constant" or "private". `work` has a plain name for each of the class's commands in the
    document.
    """

    kind: str
    fields: dict[str, Field]
    properties: NotRequired[dict[str, Field]]
    others: NotRequired[dict[str, str]]
    work: NotRequired[dict[str, str]]
    bases: list[str]
    living: NotRequired[str]
    slots: NotRequired[tuple[int, int]]
    box: NotRequired[str]
    file: str
    line: int


class Fault(TypedDict):
    cause: str
    remedy: str
    file: str
    line: int
    start: int
    end: int


@dataclass(frozen=True)
class Asset:
    """`name` is a file name that holds a hash of `content`. `source` is the name of the user's file."""

    name: str
    content: bytes
    source: str

    @property
    def media_type(self) -> str:
        return MEDIA_TYPES[self.name.rpartition(".")[2]]

    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.content).decode()}"


@dataclass(frozen=True)
class Bundle:
    document: Json
    tables: Json
    assets: dict[str, Asset]
    skill: Skill
    size: tuple[float, float]
    fps: float
    classes: dict[str, Class]
    slots: int
    faults: list[Fault]
    file: str
    """The game's own file. Its `server.py`, if it has one, is beside it."""
    sources: list[str]
    """Every file that the build read or looked for, and every folder that the game's module listed."""

    def export(self, url: Callable[[Asset], str] = Asset.data_url, **launch: Any) -> Json:
        """The authoring tool's import file. `launch` overrides parts of that data source."""
        urls = {key: url(asset) for key, asset in self.assets.items()}
        return {"document": self.document, "datasources": datasources(self.tables, urls, **launch), "sources": {}}


def datasources(tables: Json, urls: Mapping[str, str], **launch: Any) -> Json:
    return {"T": tables, "assets": dict(urls), "launch": {"seed": 1, "locale": 0, "origin": "", "quiet": 0, **launch}}


def parameter_binding(name: str) -> str:
    """In an exported package, the binding whose one item is a parameter's value. No other name hides it."""
    return f"given_{name}_"


def append(owner: str, entries: Sequence[Sequence[object]] | str) -> Json:
    """The one command that queues entries for a class. They may be given as an expression.

    Text in them must have been through `to_device`.
    """
    value = entries if isinstance(entries, str) else list(map(list, entries))
    return {"type": "SetValue", "componentId": owner, "property": "cmd", "value": value}
