"""Decorators that say when a method runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from apl_sprites.api.declaration import Declaration, Phrase, Text, is_phrase, is_text, on_device
from apl_sprites.api.hud import Button
from apl_sprites.errors import BuildError, caller

SWIPES = ("left", "right", "up", "down")


@dataclass(eq=False)
class Decorator(Declaration):
    """A reason to run a method. Calling it marks the method."""

    def __call__[Method: Callable[..., Any]](self, method: Method) -> Method:
        if not isinstance(method, FunctionType):
            remedy = "Put it on the line above a def. @on_wall, @on_land, @on_tap and @on_drag have no brackets."
            raise BuildError(self.where, "this decorator needs a method", remedy)
        vars(method).setdefault("decorators", []).insert(0, self)
        return method


@dataclass(eq=False)
class CommandDecorator(Decorator):
    phrases: Sequence[Phrase]
    keys: Sequence[str]
    button: Text | Button | None
    tap: bool
    release: str | None
    repeat: bool
    values: Mapping[str, object]
    swipe: str | None = None

    def __post_init__(self) -> None:
        worded = all(map(is_phrase, self.phrases))
        self._require("phrases", worded, 'what the player says, such as @command("jump", "hop")')
        self._require("keys", all(isinstance(key, str) for key in self.keys), 'a key\'s name, such as "ArrowLeft"')
        is_button = isinstance(self.button, Button | None) or is_text(self.button)
        self._require("button", is_button, 'the button\'s text, such as "←", or a Button')
        self._require("swipe", self.swipe in (None, *SWIPES), '"left", "right", "up" or "down"')
        self._require("release", isinstance(self.release, str | None), 'a method\'s name, such as "halt"')
        self._require("values", isinstance(self.values, Mapping), 'arguments by name, such as {"way": -1}')
        if self.release and not self.has_input:
            raise BuildError(self.where, "nothing can hold this command down", "Give it key=, button= or tap=True.")

    @property
    def has_input(self) -> bool:
        """Whether the player can give the command. If not, it is given only by its method's name."""
        return bool(self.phrases or self.keys or self.button or self.tap or self.swipe)

    @property
    def button_text(self) -> Text:
        return self.button.text if isinstance(self.button, Button) else self.button or ""


@dataclass(eq=False)
class Overlap(Decorator):
    other: type | str
    first: bool
    box: str | None

    def __post_init__(self) -> None:
        self._require("box", isinstance(self.box, str | None), 'the name of a Box attribute, such as "blade"')
        if not isinstance(self.other, type | str):
            raise BuildError(
                self.where, "@overlaps needs a sprite class", 'Write @overlaps(Coin), or @overlaps("Coin").'
            )


@dataclass(eq=False)
class Hook(Decorator):
    kind: str
    name: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise BuildError(self.where, f"@{self.kind} needs a name", f'Write @{self.kind}("name").')


def command(
    *phrases: Phrase | Sequence[str],
    key: str | Sequence[str] = (),
    button: Text | Button | None = None,
    tap: bool = False,
    swipe: str | None = None,
    release: str | None = None,
    repeat: bool = False,
    values: Mapping[str, object] | None = None,
) -> CommandDecorator:
    """Run the method when the player says a phrase, presses a key or the button, taps anywhere, or swipes.

    `values` gives its parameters, so that one method can carry several commands. A skill can also give any command
    by its method's name, which is the only way to give a bare `@command()`.
    """
    if phrases and callable(phrases[0]):
        raise BuildError(caller(), "@command needs brackets", 'Write @command("jump", key="Space"), or @command().')
    keys = list(key) if isinstance(key, list | tuple) else [key]
    said = [way for each in phrases for way in (each if isinstance(each, list | tuple) else [each])]
    return CommandDecorator(said, keys, button, tap, release, repeat, values or {}, swipe)  # type: ignore[arg-type]


def overlaps(other: type | str, *, first: bool = False, box: str | None = None) -> Overlap:
    """Run the method with each `other` that this sprite touches: every tick, or with `first` only as they meet.

    `box` names an attack box, which counts only while a `hit` event has it switched on.
    """
    return Overlap(other, first, box)


def on_message(name: str) -> Hook:
    """Run the method in the tick after `broadcast(name, ...)`, with the same arguments."""
    return Hook("on_message", name)


def on_event(kind: str) -> Hook:
    """Run the method for timed events of a kind of your own. It may take the row's id, then its duration."""
    return Hook("on_event", kind)


def on_clip_end(clip: str) -> Hook:
    """Run the method when the clip has shown its last frame."""
    return Hook("on_clip_end", clip)


def on_wall[Method: Callable[..., Any]](method: Method) -> Method:
    """Run the method when a wall or an edge stops the sprite. It may take the side: "left", "right" or "top"."""
    return Hook("on_wall")(method)


def on_land[Method: Callable[..., Any]](method: Method) -> Method:
    """Run the method when the sprite comes down on the ground."""
    return Hook("on_land")(method)


def on_tap[Method: Callable[..., Any]](method: Method) -> Method:
    """Run the method when a finger comes down on the sprite. It may take x and y."""
    return Hook("on_tap")(method)


def on_drag[Method: Callable[..., Any]](method: Method) -> Method:
    """Run the method, with x and y, as a finger that came down on the sprite moves."""
    return Hook("on_drag")(method)


def broadcast(name: str, *arguments: object) -> None:
    """Send a message. In the next tick it reaches every living receiver."""
    on_device("broadcast")


def held(method: Callable[..., Any]) -> bool:
    """`held(self.walk_left)`: is that command's key or button down?"""
    on_device("held")
