"""The package works away from the checkout. Its dependencies are borrowed from this environment."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
ALONE = ["--no-deps", "--no-index", "--no-build-isolation"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def checkout(tmp_path):
    copy = tmp_path / "checkout"
    for folder in ("apl_sprites", "templates", "lambda_deploy", "examples/mascot"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / file, copy)
    return copy


def wheel(checkout):
    run(*PIP, "wheel", *ALONE, "--wheel-dir", checkout.parent, checkout)
    return next(checkout.parent.glob("*.whl"))


def git_url(checkout):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
        run("git", *command, cwd=checkout)
    return f"git+{checkout.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_new_and_build_work_when_installed(source, checkout, tmp_path):
    site = tmp_path / "site"
    run(*PIP, "install", *ALONE, "--no-compile", "--target", site, source(checkout))
    shutil.rmtree(checkout)
    # Without `site` (-S) no .pth file is read, so an editable install cannot fill a gap.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": path}}
    command = [sys.executable, "-S", site / "bin" / "apl-sprites"]
    run(*command, "new", "apple-hunt", **options)
    run(*command, "build", "apple-hunt/game.py", "-o", "out.json", **options)
    assert "Hedgehog" in json.loads((tmp_path / "out.json").read_text())["document"]["layouts"]
    run(*command, "new", "owl", "--template", "mascot", **options)
    mascot = {file.name for file in (ROOT / "examples/mascot").iterdir() if file.is_file()}
    assert {file.name for file in (tmp_path / "owl").iterdir()} == mascot - {"__init__.py"} | {".gitignore"}
    serves = "import pathlib, apl_sprites.preview as p; p.create_app(pathlib.Path('game.py')); print(p.__file__)"
    assert run(sys.executable, "-S", "-c", serves, **options).startswith(str(site))
