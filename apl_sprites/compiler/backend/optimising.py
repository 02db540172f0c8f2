"""The passes that work on the finished document. They make it faster or smaller, and never change what it does."""

import json
import re

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.guards import guard_tick
from apl_sprites.compiler.backend.layout_merging import merge_layouts
from apl_sprites.compiler.backend.names import HANDLE, Names
from apl_sprites.compiler.backend.outlining import outline
from apl_sprites.compiler.backend.tokens import bodies, is_block, objects_in
from apl_sprites.compiler.ir.nodes import Program


def optimised(written: Json, program: Program, names: Names) -> Json:
    """The document must have one game in it."""
    document: Json = json.loads(json.dumps(written))  # The passes work in place, so no part may be in it twice.
    game = next(each for each in objects_in(document) if "handleTick" in each)
    procedures, declared = document["commands"], names.declared[None]
    temporaries = {name for var, name in declared.items() if var.name == "register"}
    _drop_repeated_tests([game["handleTick"], procedures])
    handlers = [each["onChange"] for each in objects_in(document["layouts"]) if "onChange" in each]
    queues = {command["property"] for command in objects_in(handlers) if "property" in command}
    guard_tick(game, procedures, names.of(program.clock), temporaries, queues)
    variables = {name for name in declared.values() if re.fullmatch(r"[A-Z]\d*", name)}
    _drop_own_handles(document)
    outline(procedures, game["handleTick"][0]["commands"], variables)
    merge_layouts(game, document["layouts"], variables)
    return document


def _drop_repeated_tests(commands: object) -> None:
    """A block's first command need not make the test that the block has just made."""
    for command in objects_in(commands):
        if "when" in command and "type" in command and is_block(command):
            for first in bodies(command)[0][:1]:
                if first.get("when") == command["when"]:
                    del first["when"]


def _drop_own_handles(document: Json) -> None:
    """A procedure that is only ever called on its caller's sprite can read the caller's handle."""
    calls = [each for each in objects_in(document) if HANDLE in each and "type" in each]
    needing = {call["type"] for call in calls if call[HANDLE] != f"${{{HANDLE}}}"}
    for call in calls:
        if call["type"] not in needing:
            del call[HANDLE]
            document["commands"][call["type"]].pop("parameters", None)
