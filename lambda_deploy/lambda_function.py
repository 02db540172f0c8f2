"""Lambda's entry point. The game is game.json, beside this file."""

from pathlib import Path

from apl_sprites.alexa.hosted import hosted_handler

lambda_handler = hosted_handler(Path(__file__).parent)
