"""Sound effects and music. The device plays one of each at a time."""

import os
from dataclasses import dataclass

from apl_sprites.api.declaration import Declaration, on_device


@dataclass(eq=False)
class Audio(Declaration):
    path: str | os.PathLike[str]

    def __post_init__(self) -> None:
        self._require("path", isinstance(self.path, str | os.PathLike), 'a file name, such as "jump.mp3"')


class Sound(Audio):
    def play(self) -> None:
        """Play once, in place of any other effect."""
        on_device("Sound.play")


class Music(Audio):
    def play(self) -> None:
        """Loop, in place of any other music. If it is playing already, it goes on."""
        on_device("Music.play")

    def stop(self) -> None:
        on_device("Music.stop")
