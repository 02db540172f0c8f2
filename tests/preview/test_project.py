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
        return project.build.bundle

    assert asyncio.run(asyncio.wait_for(session(), 60)).fps == 7


def test_any_change_to_what_the_module_read_starts_the_game_again(tmp_path):
    path, levels = tmp_path / "game.py", tmp_path / "levels"
    levels.mkdir()
    (levels / "a.lvl").write_text("8")
    source = (
        GAME + "import pathlib\ngame.fps = int(max(pathlib.Path(__file__).with_name('levels').iterdir()).read_text())\n"
    )
    path.write_text(source)

    async def session():
        project, changed = Project(path), asyncio.Queue()
        project.listeners.add(lambda: changed.put_nowait(project.error or project.build.bundle.fps))
        following = asyncio.create_task(project.follow())
        seen = [await changed.get()]
        for file, text in [(levels / "a.lvl", "9"), (levels / "b", "10"), (path, source + "# A comment\n")]:
            file.write_text(text)
            seen.append(await changed.get())
        following.cancel()
        return seen

    assert asyncio.run(asyncio.wait_for(session(), 60)) == [8, 9, 10, 10]


def test_a_missing_data_file_is_found_however_deep_it_arrives(tmp_path):
    path, data = tmp_path / "game.py", tmp_path / "data/levels/fps.txt"
    data.parent.mkdir(parents=True)
    path.write_text(GAME + f"game.fps = int(open({str(data)!r}).read())\n")

    async def session():
        project, changed = Project(path), asyncio.Queue()
        project.listeners.add(lambda: changed.put_nowait(project.error or project.build.bundle.fps))
        following = asyncio.create_task(project.follow())
        assert "fps.txt" in await changed.get()
        data.write_text("9")
        assert await changed.get() == 9
        following.cancel()

    asyncio.run(asyncio.wait_for(session(), 60))
