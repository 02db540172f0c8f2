"""The rabbit's skill, run straight from its source, with embedded art and saves in memory.

It is for trying requests by hand. `apl-sprites package skill/game.py` writes the light one that is deployed.
"""

from pathlib import Path

from apl_sprites.alexa.saves import MemoryStore
from apl_sprites.compiler import build
from apl_sprites.deploy.program import local_handler
from apl_sprites.deploy.server_code import ServerCode

bundle = build(Path(__file__).with_name("game.py"))
lambda_handler = local_handler(bundle, ServerCode(bundle), MemoryStore())
