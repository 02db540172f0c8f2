"""Play a game in a test: the document that ships, steered through the real skill."""

from apl_sprites.testing.alexa import Alexa
from apl_sprites.testing.monkey import Monkey
from apl_sprites.testing.player import Play, play
from apl_sprites.testing.views import fields

__all__ = ["Alexa", "Monkey", "Play", "fields", "play"]
