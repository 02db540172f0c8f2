import dataclasses
import json

import pytest

from apl_sprites.alexa.handler import Handler
from apl_sprites.alexa.saves import MemoryStore, Save
from apl_sprites.bundle import GAME, Asset
from apl_sprites.deploy.delivery import deliver
from apl_sprites.deploy.program import program_of
from apl_sprites.errors import BuildError
from apl_sprites.limits import RESPONSE_BYTES
from apl_sprites.simulator import open_engine
from tests.alexa.handmade import SECRETS, Device, bundle

GRID = {"kind": "grid", "item": {"kind": "float"}, "columns": 39, "rows": 40}


def with_table(items, **parts):
    return bundle(tables={"rows": [[1, "#fff"], [2, []]], "big": [7] * items}, **parts)


def test_a_small_game_needs_no_package():
    game = with_table(10)
    assert deliver(game)[:3] == (game.document, game.tables, None)


def test_a_package_is_named_by_its_content():
    names = [deliver(with_table(items)).package.name for items in (50_000, 50_000, 50_001)]
    assert names[0] == names[1] != names[2]


@pytest.mark.parametrize("items", [2_000, 5_000, 90_000])
def test_a_launch_fits_with_the_largest_save_and_the_engine_finds_the_tables(items):
    game = with_table(items, saved={"board": GRID})
    delivery, store = deliver(game), MemoryStore()
    store.write(SECRETS["userId"], Save({"board": [[-0.25] * 39] * 40}, revision=1))
    program = program_of(game) | {"document": delivery.document, "tables": delivery.tables}
    response = Device(handler=Handler(program, "https://art.test/{}".format, store=store)).launch()
    assert len(json.dumps(response)) <= delivery.response_bytes <= RESPONSE_BYTES
    [render] = response["directives"]
    packages = {each["name"]: json.loads(delivery.package.content) for each in render["document"].get("import", ())}
    with open_engine(render["document"], render["datasources"], packages) as engine:
        assert engine.eval("${[T.rows, T.big.length, String.length(launch.saved)>7800]}", GAME) == [
            game.tables["rows"],
            items,
            True,
        ]


def test_the_names_of_many_assets_move_into_the_package():
    assets = {"a": Asset("a.png", b"", "")} | {f"a{index}": Asset(f"{index}.png", b"", "") for index in range(1000)}
    game = dataclasses.replace(bundle(), assets=assets)
    delivery = deliver(game)
    program = program_of(game) | {"document": delivery.document, "tables": delivery.tables}
    response = Device(handler=Handler(program, "https://art.test/{}".format)).launch()
    assert len(json.dumps(response)) <= delivery.response_bytes <= RESPONSE_BYTES
    [render] = response["directives"]
    packages = {render["document"]["import"][0]["name"]: json.loads(delivery.package.content)}
    with open_engine(render["document"], render["datasources"], packages) as engine:
        assert engine.eval("${assets.a999}", GAME) == "https://art.test/999.png"


def test_what_cannot_fit_is_refused():
    with pytest.raises(BuildError, match="the limit is 24000"):
        deliver(bundle(saved={f"field{index}": {"kind": "int"} for index in range(1000)}))
