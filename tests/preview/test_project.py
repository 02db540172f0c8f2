import asyncio

from apl_sprites.preview import project as project_module
from apl_sprites.preview.project import Project

GAME = "from apl_sprites import Game\nclass G(Game):\n    fps = 7\ngame = G()\n"


def test_a_module_that_never_ends_is_reported_and_a_save_mends_it(tmp_path, monkeypatch):
    monkeypatch.setattr(project_module, "PATIENCE_SECONDS", 1)
    path = tmp_path / "game.py"
    path.write_text(GAME + "while True:\n    pass\n")

    async def session():
        project, changed = Project(path), asyncio.Queue()
        project.listeners.add(lambda: changed.put_nowait(project.error))
        following = asyncio.create_task(project.follow())
        assert "endless loop" in await changed.get()
        path.write_text(GAME)
        while await changed.get():
            pass
        following.cancel()
        return project.bundle

    assert asyncio.run(asyncio.wait_for(session(), 60)).fps == 7
