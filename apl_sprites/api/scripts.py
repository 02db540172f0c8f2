"""Scripts: methods that `yield`, and so go on over many ticks."""

from collections.abc import Callable, Generator
from typing import Any

from apl_sprites.api.declaration import on_device

type Script = Generator[Any, Any, Any]
"""What a method with `yield` returns, for those who annotate."""


def wait(seconds: float) -> object:
    """`yield wait(2)` goes on two seconds later."""
    on_device("wait")


def start_script(script: Script) -> None:
    """`start_script(self.blink())` runs a script beside this code. If it is running already, it starts again."""
    on_device("start_script")


def stop_script(method: Callable[..., Any]) -> None:
    """`stop_script(self.blink)`."""
    on_device("stop_script")


def is_running(method: Callable[..., Any]) -> bool:
    """`is_running(self.blink)`."""
    on_device("is_running")


def ticks_in(seconds: float) -> int:
    """The nearest number of ticks, and at least one."""
    on_device("ticks_in")


# The compiler reads the functions below as it reads a game's own.


def wait_until(condition: Callable[[], object]) -> Script:
    """`yield wait_until(lambda: self.on_ground)` goes on in the first tick in which that holds."""
    while not condition():
        yield


def linear(t: float) -> float:
    return t


def ease_in(t: float) -> float:
    return t * t


def ease_out(t: float) -> float:
    return t * (2 - t)


def ease_in_out(t: float) -> float:
    return t * t * (3 - 2 * t)


def tween(owner: object, field: str, to: float, seconds: float, ease: Callable[[float], float] = linear) -> Script:
    """`yield tween(self, "opacity", 0, 0.5)` takes a field to a value, a step each tick."""
    origin = getattr(owner, field)
    steps = ticks_in(seconds)
    for step in range(1, steps + 1):
        yield
        setattr(owner, field, between(origin, to, step / steps, ease))


def between(origin: float, to: float, t: float, ease: Callable[[float], float]) -> float:
    return to if t == 1 else origin + (to - origin) * ease(t)
