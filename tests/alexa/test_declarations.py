"""What a game may share with its skill, and how."""

from unittest import mock

import pytest

from apl_sprites.errors import GameError
from apl_sprites.testing import play

GAME = """
import math
from apl_sprites import *

class Hero(Sprite):
    {hero}

class Trial(Game):
    name = "small trial"
    result = 0
    {field}

    def start(self):
        Hero.spawn()

    @command("go")
    def act(self):
        {action}

game = Trial()
"""


@pytest.fixture
def trial(tmp_path):
    def run(hero="pass", field="", action="pass"):
        (tmp_path / "game.py").write_text(GAME.format(hero=hero, field=field, action=action))
        (tmp_path / "server.py").write_text("def three():\n    return 3\n\ndef note(value):\n    print('got', value)")
        p = play(tmp_path / "game.py")
        p.say("go")
        p.wait(3)
        return p

    return run


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"hero": "lives = saved(3)"}, "game.py:6: a sprite's fields cannot be saved"),
        ({"field": "q = Question('how many', answer='{resalt}')"}, '(?s)game.py:11: .*Did you mean "result"'),
        ({"field": "q = Question('how many', answer='{act}')"}, "(?s)game.py:11: .*@property"),
        ({"hero": "q = Question('how many', answer='few')"}, "game.py:6: only the game"),
        (
            {"field": "q = Question('how many', answer='{hero}')", "action": "self.hero = Hero.first()"},
            "(?s)game.py:11: hero holds a sprite.*hero.lives",
        ),
        ({"action": "self.result = yield ask_server('three')"}, "(?s)game.py:18: .*expected None, not int.*default=0"),
    ],
)
def test_a_mistake_is_named(trial, parts, message):
    with pytest.raises(GameError, match=message):
        trial(**parts)


@pytest.mark.parametrize("way", ["yield {}", "yield from {}"])
def test_a_function_can_be_called_for_its_effect(trial, way, capsys):
    trial(action=way.format("ask_server('note', self.result + 7)"))
    assert capsys.readouterr().out == "got 7\n"


def test_a_field_that_is_none_is_not_spoken(trial):
    p = trial(
        field="best = saved(None); q = Question('how many', answer='{best:d}')",
        action="self.best = None if self.best else 4",
    )
    assert p.say("how many") == "4"
    p.say("go")
    p.step()
    assert p.say("how many") == "I can't tell that yet."


def test_a_paused_game_still_saves_and_keeps_its_session(trial):
    p = trial(field="best = saved(0)", action="self.best += 1")
    for _ in range(2):
        p.say("go")
        p.step()
    p.say("pause")
    p.wait(3)
    assert p.saved == {"best": 3}
    with mock.patch.object(p.conversation, "event", wraps=p.conversation.event) as event:
        p.wait(16)
    event.assert_called_once()
