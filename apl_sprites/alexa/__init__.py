"""The skill's handlers. They import the ASK SDK and `apl_sprites.bundle`, and are all that a Lambda runs."""

from apl_sprites.alexa.player import Player, player_of
from apl_sprites.alexa.shared import store
from apl_sprites.alexa.steering import launch, send

__all__ = ["Player", "launch", "player_of", "send", "store"]
