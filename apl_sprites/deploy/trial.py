"""Imports a packaged `lambda/` in a Python that has only what Lambda's has."""

import json
import os
import subprocess
import sys
from pathlib import Path

from apl_sprites.errors import GameError, Where

PROVIDED = ("boto3", "botocore", "s3transfer", "jmespath", "urllib3")
"""The libraries of Lambda's Python runtime that are not packaged too."""
SETTINGS = {"SKILL_ID": "trial", "ASSETS_URL": "https://assets.invalid", "SAVES_TABLE": "", "SHARED_TABLE": ""}
MAX_SECONDS = 60
SCRIPT = """
import json, os, sys, traceback
from importlib.machinery import PathFinder

borrowed, places = json.loads(sys.argv[1])

class Borrowed:
    def find_spec(name, path, target=None):
        return PathFinder.find_spec(name, places) if name in borrowed else None

sys.meta_path.insert(0, Borrowed)
sys.path.insert(0, os.getcwd())
try:
    import lambda_function
except BaseException as error:
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename.startswith(os.getcwd())]
    place = [frames[-1].filename, frames[-1].lineno] if frames else [os.getcwd(), 0]
    sys.exit("\\n" + json.dumps([*place, f"{type(error).__name__}: {error}"]))
"""


def try_import(folder: Path) -> None:
    """Raises what the function would die of as it starts."""
    # Native code there was built for Lambda, and may not load here. This machine's copy of its library stands in.
    native = {file.relative_to(folder).parts[0].partition(".")[0] for file in folder.rglob("*.so")}
    places = [os.path.abspath(place) for place in sys.path]
    command = [sys.executable, "-I", "-S", "-B", "-c", SCRIPT, json.dumps([[*PROVIDED, *native], places])]
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | SETTINGS,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        cause = f"the packaged function did not start within {MAX_SECONDS} seconds"
        raise GameError(Where(str(folder)), cause, "Move slow work in server.py into its functions.") from None
    if done.returncode:
        try:
            file, line, error = json.loads(done.stderr.rstrip().rpartition(b"\n")[2])
        except ValueError:
            file, line, error = str(folder), 0, f"Python ended with status {done.returncode}"
        remedy = (
            f'Install a missing library with: pip install -t "{folder}" NAME\n'
            "Keep a missing file in the game's folder, and name it in server.py. Then package again."
        )
        raise GameError(Where(file, line), f"the packaged function cannot start: {error}", remedy)
