"""The tests share one copy of the game in `lab`, one server and one browser."""

import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
BORROWED = {"art/apple.png": "templates/starter/apple.png", "hop.mp3": "skill/hop.mp3", "tune.mp3": "skill/munch.mp3"}
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
]


class Preview(NamedTuple):
    url: str
    game: Path
    process: subprocess.Popen

    def interrupt(self):
        """Ctrl+C ends it, and it has had nothing to complain of."""
        self.process.send_signal(signal.SIGINT)
        assert self.process.communicate(timeout=20)[0] == ""


def copy_lab(folder):
    shutil.copytree(Path(__file__).with_name("lab"), folder, dirs_exist_ok=True)
    (folder / "art").mkdir()
    for name, source in BORROWED.items():
        shutil.copy(ROOT / source, folder / name)
    return folder / "game.py"


@contextmanager
def serving(game, port=0):
    """The real command."""
    command = [sys.executable, "-m", "apl_sprites.cli", "preview", game.name, "--port", str(port), "--no-browser"]
    options = {"cwd": game.parent, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **options) as process:
        try:
            yield Preview(re.search(r"http://\S+", process.stdout.readline())[0], game, process)
        finally:
            process.kill()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(copy_lab(tmp_path_factory.mktemp("lab"))) as preview:
        yield preview
        preview.interrupt()


@pytest.fixture
def own_server(tmp_path):
    """For a test that stops it."""
    with serving(copy_lab(tmp_path)) as preview:
        yield preview


@pytest.fixture(scope="module")
def browser():
    """Playwright holds this thread's event loop while it lives, so it must end before tests that use asyncio."""
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not chromium:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
