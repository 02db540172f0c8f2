"""Each example plays the same exported as in its own document."""

import pytest

from apl_sprites.simulator import open_engine
from tests.export.pairs import EXAMPLES, Pair


def pictures(pair, engine):
    """A document's margins have art of their own. Places differ a little, since a box is in whole pixels."""
    drawn = [item for item in engine.draw() if item.get("source") in pair.urls and min(item["clip"][2:]) > 4]
    return [item["source"] for item in drawn], [side for item in drawn for side in item["box"]]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.parent.name)
def test_the_same_commands_give_the_same_pictures(path, tmp_path):
    pair, shown = Pair(path, tmp_path), []
    for is_guest in (False, True):
        with pair.open(open_engine, is_guest) as engine:
            for commands in pair.inputs(40, is_guest):
                pair.tick(engine, commands)
            shown.append(pictures(pair, engine))
    (own_art, own_boxes), (art, boxes) = shown
    assert own_art
    assert art == own_art
    assert boxes == pytest.approx(own_boxes, abs=2, rel=0.003)
