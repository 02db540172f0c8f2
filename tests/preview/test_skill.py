"""The skill's process, with a shorter time limit."""

import asyncio
import json

from apl_sprites.preview import skill as skill_module
from apl_sprites.preview.skill import Skill
from apl_sprites.testing import play

GAME = "from apl_sprites import Game\nclass G(Game):\n    pass\ngame = G()\n"
SERVER = """
import os, re, time
from apl_sprites.alexa import store
def meddle(handler_input):
    match handler_input.request_envelope.request.request_id:
        case "late":
            time.sleep(0.6)
        case "holds the interpreter":
            re.match("(a*)*b", "a" * 99)
        case "crash":
            os._exit(1)
        case "count":
            store.add("visits", "all", 1)
    return False
def add_handlers(builder):
    builder.request_handler(can_handle_func=meddle)(lambda _: None)
"""


def answers_to(folder, *names):
    """Of a new skill, to launch requests with these ids. "forget" forgets the saves."""
    (folder / "server.py").write_text(SERVER)
    (game := folder / "game.py").write_text(GAME)
    p, answers = play(game), []
    launch = p.conversation.launch().request

    async def ask():
        skill = Skill(game, 1)
        for name in names:
            if name == "forget":
                skill.forget_saves(answers.append)
            else:
                skill.request(p.bundle, launch | {"request": launch["request"] | {"requestId": name}}, answers.append)
        await skill.close()

    asyncio.run(ask())
    return answers


def test_the_store_is_a_file_that_is_forgotten_in_its_turn(tmp_path):
    answers_to(tmp_path, "count", "forget", "count", "count")
    assert json.loads((tmp_path / ".apl-sprites/game-store.json").read_bytes()) == {"visits": {"all": 2}}


def test_it_outlives_whatever_server_py_does(tmp_path, monkeypatch):
    monkeypatch.setattr(skill_module, "ANSWER_SECONDS", 0.4)
    late, stuck, crashed = answers_to(tmp_path, "late", "holds the interpreter", "crash")
    assert late.response is None
    assert "server.py:7: the skill has not answered" in late.notices[0]
    assert "server.py: the skill has not answered" in stuck.notices[0]
    assert "Python stopped" in crashed.error
