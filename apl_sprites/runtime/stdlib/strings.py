"""The methods of text. A device can only slice it, join it and change its case."""

from typing import Any

from apl_sprites.runtime.intrinsics import fault
from apl_sprites.runtime.stdlib.formats import padded

SPACES = " \t\n\r"
DIGITS = tuple("0123456789")


def join(between: str, parts: Any) -> str:
    text, first = "", True
    for part in parts:
        text += between + part if between and not first else part
        first = False
    return text


def startswith(text: str, start: Any) -> bool:
    return any(text[: len(each)] == each for each in (start if isinstance(start, tuple) else (start,)))


def endswith(text: str, end: Any) -> bool:
    return any(not each or text[-len(each) :] == each for each in (end if isinstance(end, tuple) else (end,)))


def removeprefix(text: str, start: str) -> str:
    return text[len(start) :] if text.startswith(start) else text


def removesuffix(text: str, end: str) -> str:
    return text[: len(text) - len(end)] if text.endswith(end) else text


def find(text: str, part: str, start: int = 0) -> int:
    for at in range(start if start >= 0 else max(len(text) + start, 0), len(text) - len(part) + 1):
        if text[at : at + len(part)] == part:
            return at
    return -1


def index(text: str, part: str, start: int = 0) -> int:
    at = text.find(part, start)
    if at < 0:
        fault("the text does not hold this", "Test with `in` first, or use find.")
    return max(at, 0)


def count(text: str, part: str) -> int:
    return len(text.split(part)) - 1 if part else len(text) + 1


def rfind(text: str, part: str) -> int:
    return next((at for at in range(len(text) - len(part), -1, -1) if text[at : at + len(part)] == part), -1)


def partition(text: str, sep: str) -> tuple[str, str, str]:
    at = text.find(sep)
    return (text, "", "") if at < 0 else (text[:at], sep, text[at + len(sep) :])


def rpartition(text: str, sep: str) -> tuple[str, str, str]:
    at = text.rfind(sep)
    return ("", "", text) if at < 0 else (text[:at], sep, text[at + len(sep) :])


def splitlines(text: str) -> list[str]:
    lines = _parted(text.replace("\r\n", "\n"), "\n")
    return lines[: len(lines) - (not lines[-1])]


def split(text: str, sep: Any = None, maxsplit: int = -1) -> list[str]:
    if maxsplit >= 0:
        return _first_parts(text, sep, maxsplit)
    if sep is None:
        return [word for word in _parted("".join(" " if each in SPACES else each for each in text), " ") if word]
    return _parted(text, sep)


def _first_parts(text: str, sep: Any, most: int) -> list[str]:
    parts = text.split(sep)
    if len(parts) <= most:
        return parts
    for part in parts[:most]:
        text = text.lstrip()[len(part) :].lstrip() if sep is None else text[len(part) + len(sep) :]
    return [*parts[:most], text.lstrip() if sep is None else text]


def _parted(text: str, sep: str) -> list[str]:
    parts, start = [], 0
    for at in range(len(text)):
        if at >= start and text[at : at + len(sep)] == sep:
            parts.append(text[start:at])
            start = at + len(sep)
    parts.append(text[start:])
    return parts


def replace(text: str, old: str, new: str) -> str:
    return new.join(text.split(old)) if old else new + "".join(each + new for each in text)


def lstrip(text: str, chars: str = SPACES) -> str:
    while text and text[:1] in chars:
        text = text[1:]
    return text


def rstrip(text: str, chars: str = SPACES) -> str:
    while text and text[-1:] in chars:
        text = text[:-1]
    return text


def strip(text: str, chars: str = SPACES) -> str:
    return text.lstrip(chars).rstrip(chars)


def ljust(text: str, width: int, fill: str = " ") -> str:
    return padded("", text, fill, "<", width)


def rjust(text: str, width: int, fill: str = " ") -> str:
    return padded("", text, fill, ">", width)


def center(text: str, width: int, fill: str = " ") -> str:
    room = max(width - len(text), 0)
    left = room // 2 + room % 2 * (width % 2)
    return fill * left + text + fill * (room - left)


def zfill(text: str, width: int) -> str:
    signed = text[:1] in ("-", "+")
    return padded(text[:signed], text[signed:], "0", "=", width)


def capitalize(text: str) -> str:
    return text[:1].upper() + text[1:].lower()


def title(text: str) -> str:
    return "".join(each.lower() if at and text[at - 1].isalpha() else each.upper() for at, each in enumerate(text))


def isdigit(text: str) -> bool:
    return text != "" and all(each in DIGITS for each in text)


isdecimal = isnumeric = isdigit


def isalnum(text: str) -> bool:
    return text != "" and all(each in DIGITS or each.isalpha() for each in text)


def isalpha(text: str) -> bool:
    return text != "" and all(each.upper() != each.lower() for each in text)


def isspace(text: str) -> bool:
    return text != "" and not text.lstrip()


def isupper(text: str) -> bool:
    return text == text.upper() != text.lower()


def islower(text: str) -> bool:
    return text == text.lower() != text.upper()
