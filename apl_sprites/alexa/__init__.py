"""The skill's handlers. They import the ASK SDK and `apl_sprites.bundle`, and are all that a Lambda runs."""

from apl_sprites.alexa.player import Player, player_of

__all__ = ["Player", "player_of"]
