"""Runs apl-sprites from this checkout. The first use makes .venv and installs what is needed.

python3 run.py preview skill/game.py    or any other apl-sprites command
python3 run.py test                     further arguments go to pytest
python3 run.py lint                     ruff and mypy
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("bin/python" if os.name == "posix" else "Scripts/python.exe"))
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"])


def install(for_development: bool) -> None:
    """A note in .venv says what it was installed from, so that later runs start at once."""
    note = VENV / ("development.installed" if for_development else "playing.installed")
    wanted = str(ROOT).encode() + (ROOT / "pyproject.toml").read_bytes()
    if note.exists() and note.read_bytes() == wanted:
        return
    print(f"Installing into {VENV}. This happens once.", file=sys.stderr)
    if not shutil.which("pip", path=os.path.dirname(PYTHON)):
        venv.create(VENV, with_pip=True, symlinks=os.name == "posix")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", ".[dev]" if for_development else "."], cwd=ROOT):
        sys.exit("The installation failed, and pip says why above. Mend that, and run this again.")
    note.write_bytes(wanted)


def become(*module: str) -> None:
    """Hand over to a module in .venv, so that Ctrl-C reaches it alone. Windows cannot replace a process."""
    command = [PYTHON, "-m", *module]
    if os.name == "posix":
        os.execv(PYTHON, command)
    sys.exit(subprocess.call(command))


def main(command: str = "--help", *arguments: str) -> None:
    if sys.version_info < (3, 15):  # noqa: UP036 - Nothing has checked it yet.
        sys.exit(f"apl-sprites needs Python 3.15 or later, and this is {sys.version.split()[0]}.")
    install(for_development=command in ("test", "lint"))
    if command == "lint":
        sys.exit(max(subprocess.call([PYTHON, "-m", *linter], cwd=ROOT) for linter in LINTERS))
    elif command == "test":
        os.chdir(ROOT)
        become("pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", "-rfEs", *arguments)
    else:
        become("apl_sprites.cli", command, *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
