"""Format specs, and text that a Text component shows as typed."""

import math
from typing import Any

from apl_sprites.api.declaration import on_device
from apl_sprites.runtime.intrinsics import fault, is_whole
from apl_sprites.runtime.stdlib.builtins import nearest

ENTITIES = {character: f"&#{ord(character)};" for character in "<>&{@'\" "} | {"\n": "<br>", "\t": "&#32;", "\r": ""}
ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}


def digits(number: float) -> str:
    """As the device writes it: no point in a whole number, and at most six places."""
    on_device("digits")


def plain(number: float, is_float: bool) -> str:
    return digits(number) + ".0" if is_float and number % 1 == 0 else digits(number)


def number(value: float, plus: str, group: Any, places: Any, is_percent: bool, is_float: bool) -> tuple[str, str]:
    """Format a number. Its sign is returned apart from its digits, since padding may go between them."""
    size = abs(value) * 100 if is_percent else abs(value)
    if not is_whole(value) and math.isinf(value):
        text = "inf"
    elif places is not None:
        units = nearest(size, 10**places)
        text = _grouped(digits(units // 10**places), group)
        if places:
            text += "." + digits(units % 10**places + 10**places)[1:]
    elif group:
        text = _grouped(digits(size // 1), group) + plain(size % 1, is_float)[1:]
    else:
        text = plain(size, is_float)
    return "-" if value < 0 else plus, text + "%" if is_percent else text


def in_base(value: int, plus: str, numerals: str) -> tuple[str, str]:
    size = abs(value)
    text = numerals[size % len(numerals)]
    while size := size // len(numerals):
        text = numerals[size % len(numerals)] + text
    return "-" if value < 0 else plus, text


def _grouped(text: str, group: Any) -> str:
    if not group:
        return text
    head = (len(text) - 1) % 3 + 1
    parts = [group + text[head + at : head + at + 3] if len(text) > head + at else "" for at in (0, 3, 6, 9)]
    return f"{text[:head]}{parts[0]}{parts[1]}{parts[2]}{parts[3]}{text[head + 12 :]}"


def padded(sign: str, text: str, fill: str, align: str, width: int) -> str:
    if not width:
        return sign + text
    padding = (fill * width)[len(sign) + len(text) :]
    if align == "^":
        return padding[: len(padding) // 2] + sign + text + padding[len(padding) // 2 :]
    return sign + text + padding if align == "<" else padding + sign + text if align == ">" else sign + padding + text


def percent(template: str, values: Any) -> str:
    """`template % values`."""
    on_device("percent")


def of_list(items: Any) -> str:
    return f"[{', '.join(map(repr, items))}]"


def of_tuple(items: Any) -> str:
    return f"({', '.join(map(repr, items))}{',' if len(items) == 1 else ''})"


def quoted(text: str) -> str:
    """`repr(text)`."""
    quote = '"' if "'" in text and '"' not in text else "'"
    return quote + "".join("\\" + each if each == quote else ESCAPES.get(each, each) for each in text) + quote


def in_locale(texts: Any, locale: str, locales: Any) -> Any:
    """A dict of texts as a label shows it: the player's entry if its keys are locales, and otherwise all of it."""
    if locale in texts:
        return texts[locale]
    if texts and texts.keys()[0] in locales:
        fault("this text is missing for the player's locale", "Give it every locale that the game's name has.")
        return ""
    return str(texts)


def rows_of(grid: Any) -> str:
    return str([[grid[x, y] for x in range(grid.columns)] for y in range(grid.rows)])


def filled(template: str, names: Any, texts: Any) -> str:
    """`format`, for a template that only the device knows."""
    text, automatic, closed = "", 0, False
    name: Any = None
    for character in template:
        if name is None:
            name = "" if character == "{" else None
            closed = character == "}" and not closed
            text += "" if character == "{" or closed else character
        elif character == "{" and not name:
            text, name = text + "{", None
        elif character == "}":
            text += _text_called(name or str(automatic), names, texts)
            name, automatic = None, automatic + (not name)
        else:
            name += character
    return text


def _text_called(name: str, names: Any, texts: Any) -> Any:
    if name not in names:
        fault("format was given nothing by this name", "A template that is chosen in play takes no format specs.")
        return ""
    return texts[names.index(name)]


def as_markup(text: str) -> str:
    markup = ""
    for character in text:
        markup = f"{markup}{ENTITIES.get(character, character)}"
    return markup
