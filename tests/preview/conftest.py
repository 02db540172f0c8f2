import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

RABBIT = Path(__file__).parents[2] / "skill"


class Preview(NamedTuple):
    url: str
    game: Path


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The real command, on a copy of the rabbit game."""
    folder = tmp_path_factory.mktemp("preview") / "rabbit"
    shutil.copytree(RABBIT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    command = [sys.executable, "-m", "apl_sprites.cli", "preview", "game.py", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            yield Preview(re.search(r"http://\S+", process.stdout.readline())[0], folder / "game.py")
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=20)[0] == ""
        finally:
            process.kill()
