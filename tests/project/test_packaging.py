"""pyproject.toml matches the tree. An editable install would hide what a wheel leaves out."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]


def folder_of(package):
    return ROOT / SETUPTOOLS["package-dir"].get(package, package.replace(".", "/"))


def test_every_package_is_listed():
    folders = {path.parent for top in SETUPTOOLS["package-dir"].values() for path in (ROOT / top).rglob("*.py")}
    templates = set((ROOT / "templates").iterdir())  # Their code is data, which `new` copies.
    assert set(map(folder_of, SETUPTOOLS["packages"])) == folders - templates


def test_nothing_is_a_symbolic_link():
    """A Windows checkout would have a text file in its place."""
    paths = (path for top in SETUPTOOLS["package-dir"].values() for path in (ROOT / top).rglob("*"))
    assert [path for path in paths if path.is_symlink()] == []


def test_every_data_file_is_listed():
    patterns = SETUPTOOLS["package-data"]
    listed = {
        path
        for package in SETUPTOOLS["packages"]
        for pattern in ["*.py", *patterns["*"], *patterns.get(package, ())]
        for path in folder_of(package).glob(pattern)
    }
    files = {path for top in SETUPTOOLS["package-dir"].values() for path in (ROOT / top).rglob("[!.]*")}
    assert [path for path in files - listed if path.is_file() and path.suffix != ".pyc"] == []
    assert ROOT / "apl_sprites/py.typed" in listed
