"""Finds the data files that server.py may read, from the strings in its source.

A function that opens a file cannot be run to see which, so whatever a string names is taken to be read.
"""

import ast
import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path

from apl_sprites.errors import BuildError, Where

RECORD = ".generated.json"
"""The file in which a packaged project records what was generated."""
NOT_DATA = (RECORD, "pyvenv.cfg")
"""A folder with one of these is a packaged project or a virtual environment."""
RESERVED = ("game.json", "requirements.txt", "package.json", "pom.xml")
"""Names that data cannot have: the compiled game's, and those by which the ASK CLI picks another way to build."""
PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\d*[sd]|^(?=\.\w+$)")  # The last is the stem of a bare suffix.
FILE_PATTERN = re.compile(r".*(\w/.*|\*.*\.\w+)")  # It has a folder or a suffix, so it does not match everything.


def named_files(source: Path, root: Path) -> set[Path]:
    """The files below `root` that a module names: one by one, by their folder, or by a pattern such as f"{n}.txt"."""
    strings = dict(_strings(ast.parse(source.read_bytes())))
    folders, files = {root, source.parent}, set()
    unvisited = list(folders)
    while unvisited:
        folder = unvisited.pop()
        for text, line in strings.items():
            relative = Path(os.path.normpath(folder.relative_to(root) / text.lstrip("/")))
            path, inside = root / relative, not relative.anchor and ".." not in relative.parts
            if os.path.isfile(path):
                if not inside:
                    cause = f'"{text}" is outside the game\'s folder, so the Lambda would lack it'
                    raise BuildError(Where(str(source), line), cause, "Move it beside server.py, or below.")
                files.add(path)
            elif inside and path not in folders and _holds_data(path):
                folders.add(path)
                unvisited.append(path)

    named = folders - {root, source.parent}
    files.update(file for folder in named for file in _walk(folder))
    for pattern in filter(FILE_PATTERN.fullmatch, {PLACEHOLDER.sub("*", text).lstrip("/") for text in strings}):
        # A pattern that fits files in a named folder means those, and not their like beside the game.
        if ".." not in pattern and not any(glob.glob(pattern, root_dir=folder) for folder in named):
            for folder in {root, source.parent}:
                found = (folder / name for name in glob.glob(pattern, root_dir=folder) if name not in RESERVED)
                files.update(path for path in found if path.is_file() and all(map(_holds_data, _between(root, path))))
    return {file for file in files if file.suffix not in (".py", ".pyc")}


def _strings(node: ast.AST) -> Iterator[tuple[str, int]]:
    """Each string that could be a path, with its line. What an f-string interpolates is written {}."""
    match node:
        case ast.Constant(str(text)) if text.strip("./") and text.isprintable():
            yield text, node.lineno
        case ast.JoinedStr(parts):
            whole = "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in parts)
            yield from _strings(ast.copy_location(ast.Constant(whole), node))
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.JoinedStr) and isinstance(child, ast.Constant) and "/" not in str(child.value)):
            yield from _strings(child)


def _holds_data(folder: Path) -> bool:
    return os.path.isdir(folder) and not any((folder / name).exists() for name in NOT_DATA)


def _between(root: Path, file: Path) -> list[Path]:
    return [root / parent for parent in file.relative_to(root).parents[:-1]]


def _walk(folder: Path) -> Iterator[Path]:
    """Hidden files are left out: they hold secrets and the state of tools."""
    for parent, folders, files in folder.walk():
        folders[:] = [name for name in folders if not name.startswith(".") and _holds_data(parent / name)]
        yield from (parent / name for name in files if not name.startswith(".") and (parent / name).is_file())
