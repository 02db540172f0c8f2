"""What all declarations share: they know the line that made them, and check their arguments there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

from apl_sprites.errors import BuildError, Where, caller, calling_frame, did_you_mean

MAX_SETTING = 1e9
"""No size, speed or time is meant to be larger, and sums of these stay exact."""

type Text = str | Mapping[str, str]
"""Text for every locale, or for each by name."""

type Phrase = str | Mapping[str, str | Sequence[str]]
"""Something to say. A locale may have several ways of saying it."""

type Pair = tuple[float, float]

type Colour = str | tuple[int, int, int] | tuple[int, int, int, int]
"""As in CSS, or as red, green, blue and perhaps opacity, each from 0 to 255."""


class TooEarly(BuildError):
    """Code that runs as the game is built has asked for what needs a running game."""


def on_device(name: str) -> NoReturn:
    """The body of a built-in that only the compiler can run."""
    remedy = "Call it from a method, such as start. Call no method at module level: the device runs start by itself."
    raise TooEarly(caller(), f"{name} works only while the game plays", remedy)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= MAX_SETTING


def is_text(value: object) -> bool:
    options = list(value.values()) if isinstance(value, Mapping) else [value]
    return bool(options) and all(isinstance(option, str) for option in options)


def is_phrase(value: object) -> bool:
    if not isinstance(value, Mapping):
        return isinstance(value, str)
    ways = (each if isinstance(each, list | tuple) else [each] for each in value.values())
    return all(isinstance(way, str) for each in ways for way in each)


def is_pair(value: object) -> bool:
    return isinstance(value, tuple | list) and len(value) == 2 and all(map(is_number, value))


def is_rgb(value: object) -> bool:
    return isinstance(value, tuple) and len(value) in (3, 4) and all(type(n) is int and 0 <= n <= 255 for n in value)


@dataclass(eq=False)
class Declaration:
    where: Where = field(default_factory=caller, init=False, repr=False)

    def _require(self, name: str, holds: object, wanted: str) -> None:
        if not holds:
            cause = f"{type(self).__name__} cannot take {name}={getattr(self, name)!r:.60}"
            raise BuildError(self.where, cause, f"Give {wanted}.")

    def _is_left_out(self, name: str) -> bool:
        """None is allowed only where it is the default."""
        return getattr(self, name) is None is getattr(type(self), name, 0)

    def _whole(self, least: int, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            self._require(name, type(value) is int and value >= least, f"a whole number, {least} or more")

    def _numbers(self, *names: str, positive: bool = False) -> None:
        for name in names:
            value = getattr(self, name)
            holds = self._is_left_out(name) or (is_number(value) and (value > 0 or not positive))
            self._require(name, holds, "a number above 0" if positive else "a number")

    def _not_negative(self, *names: str) -> None:
        for name in names:
            self._require(name, is_number(getattr(self, name)) and getattr(self, name) >= 0, "a number, 0 or more")

    def _pair(self, name: str, positive: bool = False) -> None:
        value = getattr(self, name)
        holds = self._is_left_out(name) or (is_pair(value) and (min(value) > 0 or not positive))
        self._require(name, holds, f"two numbers{' above 0' if positive else ''}, such as (16, 8)")

    def _one_of(self, name: str, choices: Sequence[str]) -> None:
        value = getattr(self, name)
        if value not in choices:
            cause = f'{type(self).__name__} has no {name} "{value}"'
            raise BuildError(self.where, cause, did_you_mean(value, choices, "The choices"))


@dataclass(eq=False)
class Template(Declaration):
    """One whose text holds expressions, which may name what its module has."""

    namespace: dict[str, Any] = field(default_factory=lambda: calling_frame().f_globals, init=False, repr=False)
