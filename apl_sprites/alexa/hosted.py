"""The handler of a packaged game, set up from the environment that its stack gives it."""

import importlib
import json
import os
from pathlib import Path

from apl_sprites.alexa.dynamo import DynamoStore
from apl_sprites.alexa.dynamo_tables import DynamoTables
from apl_sprites.alexa.handler import Handler
from apl_sprites.alexa.services import LambdaHandler, with_services

PROGRAM_FILE = "game.json"


def hosted_handler(folder: Path) -> LambdaHandler:
    assets, table = os.environ["ASSETS_URL"], os.environ.get("SAVES_TABLE")
    handler = Handler(
        json.loads((folder / PROGRAM_FILE).read_bytes()),
        lambda name: f"{assets}/{name}",
        skill_id=os.environ["SKILL_ID"],
        store=DynamoStore(table) if table else None,
        server=importlib.import_module("server") if (folder / "server.py").exists() else None,
    )
    return with_services(handler, DynamoTables(os.environ.get("SHARED_TABLE", "")))
