"""The base class of everything that moves."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Self, overload

from apl_sprites.api.declaration import Colour, Pair, TooEarly, on_device
from apl_sprites.api.events import Events
from apl_sprites.api.hud import Bar, Label, Panel
from apl_sprites.api.physics import Box, Physics
from apl_sprites.api.pictures import Clip, Sheet
from apl_sprites.api.scripts import Script, between, linear, ticks_in
from apl_sprites.errors import Where, caller

_DEFINED = itertools.count()


class Alias[T]:
    """A public name for a field that the engine keeps under a private one.

    A class attribute of the same name hides the alias and is the user's own, so a new built-in displaces nothing.
    """

    def __init__(self, writable: bool = True) -> None:
        self.writable = writable

    def __set_name__(self, owner: type, name: str) -> None:
        self.field = "_" + name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else getattr(instance, self.field)

    def __set__(self, instance: object, value: T) -> None:
        setattr(instance, self.field, value)


class Actor:
    """What sprites, scenes and the game share."""

    _where: ClassVar[Where]
    _order: ClassVar[int]

    def __init_subclass__(cls) -> None:
        cls._where = caller()
        cls._order = next(_DEFINED)

    def start(self) -> Any:
        """Runs once. With `yield` it goes on as a script."""

    def update(self) -> Any:
        """Runs every tick."""


class Sprite(Actor):
    """A picture with state. Subclass it, and make one with `spawn` or by calling the class."""

    sheet: ClassVar[Sheet | None] = None
    clips: ClassVar[Mapping[str, Clip]] = {}
    anchor: ClassVar[str] = "center"
    pool: ClassVar[int | None] = None
    layer: ClassVar[float] = 0
    hitbox: ClassVar[Box | Pair | None] = None
    physics: ClassVar[Physics | None]
    events: ClassVar[Events | None]
    hud: ClassVar[Sequence[Label | Bar | Panel]]

    x: float = 0
    y: float = 0
    vx: float = 0
    vy: float = 0
    frame: int = 0
    flip_x: bool = False
    flip_y: bool = False
    scale: float = 1
    scale_x: float = 1
    scale_y: float = 1
    tint: Colour | None = None
    angle: float = 0
    opacity: float = 1
    visible: bool = True

    ax = Alias[float]()
    ay = Alias[float]()
    gravity = Alias[float]()
    friction = Alias[float]()
    on_ground = Alias[bool]()
    clip = Alias[str](writable=False)
    clip_done = Alias[bool](writable=False)

    def __new__(cls, *arguments: Any, **fields: Any) -> Self:
        """In a method, calling the class spawns a sprite."""
        remedy = f"Spawn it in a method, such as start. To name the class, write {cls.__name__} with no brackets."
        raise TooEarly(caller(), f"{cls.__name__}() works only while the game plays", remedy)

    def __init__(self, **fields: object) -> None:
        """Sets fields by name."""
        on_device("__init__")

    def pose(self) -> str | None:
        """Names the clip to show. `None` leaves the clip as it is."""

    @classmethod
    def spawn(cls, **fields: object) -> Self:
        """Take a slot. A full pool gives a sprite that is false and inert."""
        on_device("spawn")

    @classmethod
    def all(cls) -> list[Self]:
        """The living sprites, subclasses included, oldest first within each class."""
        on_device("all")

    @classmethod
    def first(cls) -> Self:
        """The first of `all()`, or a sprite that is false and inert."""
        on_device("first")

    def clone(self, **fields: object) -> Self:
        """Spawn a sprite with this one's fields."""
        on_device("clone")

    def destroy(self) -> None:
        on_device("destroy")

    def play(self, name: str | None, restart: bool = False) -> None:
        """Show a clip, or with `None` stop, so that `frame` can be set by hand."""
        on_device("play")

    def touches(self, other: Sprite) -> bool:
        """Do the two hit boxes overlap now?"""
        on_device("touches")

    def platformer_pose(self) -> str:
        """`pose = Sprite.platformer_pose` picks "idle", "run", "jump" or "fall", and faces the last input."""
        on_device("platformer_pose")

    def glide(self, x: float, y: float, seconds: float, ease: Callable[[float], float] = linear) -> Script:
        """`yield self.glide(10, 20, 0.5)` moves there, a step each tick."""
        from_x, from_y = self.x, self.y
        steps = ticks_in(seconds)
        for step in range(1, steps + 1):
            yield
            self.x = between(from_x, x, step / steps, ease)
            self.y = between(from_y, y, step / steps, ease)
