"""Turn what Python raises while it runs a game's file into a place, a cause and a remedy."""

import inspect
import itertools
import linecache
import re
import sys
import traceback
from pathlib import Path
from types import FrameType

import apl_sprites
from apl_sprites.api.declaration import TooEarly
from apl_sprites.api.game import Game
from apl_sprites.api.other_engines import instead_of
from apl_sprites.api.sprite import Actor
from apl_sprites.errors import PACKAGE, BuildError, GameError, Where, did_you_mean

MODULE = "game"
"""The name that a game's file runs under."""

_SYNTAX_REMEDIES = {
    "unicodeescape": "Write paths with /, not with \\.",
    "invalid (non-printable )?character": "Type it again. A web page or a word processor changes quotes and spaces.",
    "indent": "Indent each block by four spaces more than the line that opens it, and use no tabs.",
    "expected ':'": "End the line with a colon.",
    "'=='": "Compare with ==, and assign with =.",
    "never closed|unterminated|unmatched|does not match": "Give each bracket and each quote its partner.",
    r"\+\+|--": "Python has no ++ or --. Write += 1, or -= 1.",
}
_NO_IMPORT_OF_GAME = "In a method, `game` needs no import. For editors, import it under `if TYPE_CHECKING:`."


def explained(error: BaseException, path: Path) -> GameError:
    if early := _called_too_early(error):
        return early
    if isinstance(error, GameError):
        return error
    if type(error) in (SyntaxError, ValueError) and re.search("null bytes|'utf-8' codec|Non-UTF-8", str(error)):
        file = getattr(error, "filename", None) or str(path)
        return BuildError(Where(file), "this file is not in UTF-8", "Save it as UTF-8.")
    if isinstance(error, SyntaxError):
        return _bad_syntax(error, path)
    if isinstance(error, MemoryError) or (isinstance(error, RecursionError) and "compil" in str(error)):
        return BuildError(Where(str(path)), "this file is too large or too deeply nested for Python", "Simplify it.")
    own = [
        (frame, Where(file, line))
        for frame, line in traceback.walk_tb(error.__traceback__)
        if (file := frame.f_code.co_filename).startswith(str(path.parent)) and not file.startswith(PACKAGE)
    ]
    frame, where = own[-1] if own else (None, Where(str(path)))
    lacking = getattr(getattr(error, "obj", None), "__name__", None)
    if lacking == MODULE or (isinstance(error, ImportError) and error.name == MODULE):
        return BuildError(where, "this module and the game's file import each other", _NO_IMPORT_OF_GAME)
    if isinstance(error, ImportError):
        return _bad_import(error, where, path.parent)
    remedy = _remedy(error, frame, where) or "This line runs as ordinary Python when the game is built. Mend it here."
    return BuildError(where, f"{type(error).__name__}: {error}".replace(".__init__()", "()"), remedy)


def _called_too_early(error: BaseException) -> BuildError | None:
    """The error for a module-level call of a method that needs a running game. It blames the call."""
    for (outer, line), (inner, _) in itertools.pairwise(traceback.walk_tb(error.__traceback__)):
        code = inner.f_code
        receiver = inner.f_locals.get(code.co_varnames[0]) if code.co_argcount else None
        is_own_method = isinstance(receiver, Actor) and not code.co_filename.startswith(PACKAGE)
        if outer.f_code.co_name == "<module>" and is_own_method and not code.co_name.startswith("__"):
            where = Where(outer.f_code.co_filename, line)
            if code.co_name in ("start", "update"):
                return BuildError(where, f"the device runs {code.co_name} by itself", "Remove this call.")
            if isinstance(error, TooEarly):
                cause = f"this calls {code.co_name} as the game is built, and {error.cause} ({error.where})"
                return BuildError(where, cause, "Move the call into a method, such as start.")
    return None


def _bad_syntax(error: SyntaxError, path: Path) -> BuildError:
    start, end = ((column or 1) - 1 for column in (error.offset, error.end_offset))
    remedies = (remedy for sign, remedy in _SYNTAX_REMEDIES.items() if re.search(sign, f"{error.msg} {error.text}"))
    remedy = next(remedies, "Python cannot read this. Check this line and the one before it.")
    return BuildError(Where(error.filename or str(path), error.lineno or 0, start, end), error.msg, remedy)


def _bad_import(error: ImportError, where: Where, folder: Path) -> BuildError:
    module, said = error.name or "", str(error)
    if missing := re.match(r"cannot import name '(\w+)'", said):
        names = apl_sprites.__all__
        if module != apl_sprites.__name__:
            names = re.findall(r"^(?:def |class )?(\w+)", "".join(linecache.getlines(error.path or "")), re.MULTILINE)
        remedy = did_you_mean(missing[1], names) or "Check its name."
        return BuildError(where, f'{module} has no "{missing[1]}"', remedy)
    if "relative import" in said or module.endswith(".py"):
        return BuildError(where, said, "For rules.py beside the game, write: from rules import NAME")
    if module in ("pygame", "pgzrun", "arcade", "turtle", "tkinter"):
        return BuildError(where, said, "Remove the import. An Echo draws only what apl_sprites declares.")
    known = [apl_sprites.__name__, *sys.stdlib_module_names, *(file.stem for file in folder.glob("*.py"))]
    return BuildError(where, said, did_you_mean(module, known, cutoff=0.8) or "Install it, or remove the import.")


def _remedy(error: BaseException, frame: FrameType | None, where: Where) -> str:
    match error:
        case NameError(name=str(name)) if frame:
            return _unknown_name(name, frame, where)
        case AttributeError(name=str(name), obj=owner):
            return (isinstance(owner, Game) and instead_of(name, on_sprite=False)) or did_you_mean(name, dir(owner))
        case TypeError() if (called := re.match(r"(\w+)[.\w]*\(\)", str(error))) and called[1] in apl_sprites.__all__:
            return _right_call(called[1], str(error))
        case FileNotFoundError():
            return 'Python looks in the folder that it was started in. Write Path(__file__).parent / "NAME".'
    return ""


def _unknown_name(name: str, frame: FrameType, where: Where) -> str:
    line = linecache.getline(where.file, where.line)
    if name in apl_sprites.__all__:
        return f"Add it to the import: from apl_sprites import {name}."
    if name == "self":
        return "Outside a method there is no self. Write a field by its name alone, as in speed = 60."
    if name == "game":
        return "The game is made on the last line. Use it only in methods, such as start."
    if re.search(rf"\bf['\"].*{{{name}\b", line):
        return f"Take away the f. A label fills in {{{name}}} by itself."
    if re.search(rf"^\s*class {name}\b", "".join(linecache.getlines(where.file)), re.MULTILINE):
        return f'{name} is not defined yet. Write "{name}" in quotes, or move its class above this line.'
    return did_you_mean(name, [*frame.f_globals, *frame.f_locals], cutoff=0.8) or "Define it. If it is text, quote it."


def _right_call(name: str, said: str) -> str:
    if name == Game.__name__:
        return "Give it no arguments. Settings go in its class, as in size = (320, 160)."
    signature = inspect.signature(getattr(apl_sprites, name))
    if list(signature.parameters) == ["method"]:
        return f"Write @{name}, with no brackets."
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    usage = f"It is {name}{inspect.Signature(bare)}."
    keyword = re.search(r"keyword argument '(\w+)'", said)
    return f"{did_you_mean(keyword[1], signature.parameters)} {usage}".strip() if keyword else usage
