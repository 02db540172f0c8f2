"""The npm packages that the tests drive."""

import json
import shutil
import subprocess
from functools import reduce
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


def lint(documents):
    """What Amazon's linter finds in documents, which are given by name.

    Its schema leaves out what APL allows: an array as SetValue's value, and one object as PlayMedia's source.
    """

    def is_allowed(document, path):
        *steps, last = path.split("/")[1:]
        parent = reduce(lambda part, step: part[int(step) if isinstance(part, list) else step], steps, document)
        allowed = {"value": ("SetValue", list), "source": ("PlayMedia", dict)}
        return last in allowed and (parent["type"], type(parent[last])) == allowed[last]

    output = subprocess.check_output(
        ["node", node_modules().with_name("lint.js")], input=json.dumps(documents).encode()
    )
    return [
        f"{name}: {finding['path']}: {finding['errorMessage']}"
        for name, found in json.loads(output).items()
        for finding in found
        if not is_allowed(documents[name], finding["path"])
    ]
