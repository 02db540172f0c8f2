"""The npm packages that the tests drive."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def node_modules():
    """The folder that holds them. They are installed if one is missing."""
    npm = shutil.which("npm")
    if npm is None:
        pytest.skip("needs Node.js and npm")
    folder = HERE / "node_modules"
    wanted = json.loads((HERE / "package.json").read_text())["devDependencies"]
    if not all((folder / name / "package.json").exists() for name in wanted):
        subprocess.run([npm, "install", "--no-audit", "--no-fund"], cwd=HERE, check=True)
    return folder
