"""Lambda's entry point. The game is game.json, beside this file."""

import gc
from pathlib import Path

gc.set_threshold(50_000)  # Imports make no garbage, and looking for it slows a cold start.

from apl_sprites.alexa.hosted import hosted_handler  # noqa: E402

lambda_handler = hosted_handler(Path(__file__).parent)
