"""The skill's process, with a shorter time limit."""

import asyncio

from apl_sprites.preview import skill as skill_module
from apl_sprites.preview.skill import Skill
from apl_sprites.testing import play

GAME = "from apl_sprites import Game\nclass G(Game):\n    pass\ngame = G()\n"
SERVER = """
import os, re, time
def meddle(handler_input):
    match handler_input.request_envelope.request.request_id:
        case "late":
            time.sleep(0.6)
        case "holds the interpreter":
            re.match("(a*)*b", "a" * 99)
        case "crash":
            os._exit(1)
    return False
def add_handlers(builder):
    builder.request_handler(can_handle_func=meddle)(lambda _: None)
"""


def test_it_outlives_whatever_server_py_does(tmp_path, monkeypatch):
    monkeypatch.setattr(skill_module, "ANSWER_SECONDS", 0.4)
    (tmp_path / "server.py").write_text(SERVER)
    (game := tmp_path / "game.py").write_text(GAME)
    p, answers = play(game), []
    launch = p.conversation.launch().request

    async def ask():
        skill = Skill(game, 1)
        for name in ("late", "holds the interpreter", "crash"):
            skill.request(p.bundle, launch | {"request": launch["request"] | {"requestId": name}}, answers.append)
        await skill.close()

    asyncio.run(ask())
    late, stuck, crashed = answers
    assert late.response is None
    assert "server.py:6: the skill has not answered" in late.notices[0]
    assert "server.py: the skill has not answered" in stuck.notices[0]
    assert "Python stopped" in crashed.error
