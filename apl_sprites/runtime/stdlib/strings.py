"""The methods of text. A device can only slice it, join it and change the case of ASCII."""

from typing import Any

from apl_sprites.runtime.intrinsics import fault, is_constant, position
from apl_sprites.runtime.stdlib.characters import breaks_line, is_cased, passes, recased, recased_character
from apl_sprites.runtime.stdlib.formats import padded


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
    if is_constant(text) and text and start == 0 and len(part) == 1:
        return int(position(tuple(text), part))  # The device can search a list in one step.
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
    lines = _parted_at(text.replace("\r\n", "\n"), breaks_line, "\n")
    return lines[: len(lines) - (not lines[-1])]


def split(text: str, sep: Any = None, maxsplit: int = -1) -> list[str]:
    if maxsplit >= 0:
        return _first_parts(text, sep, maxsplit)
    if sep is None:
        return [word for word in _parted_at(text, str.isspace, " ") if word]
    return _parted(text, sep)


def _first_parts(text: str, sep: Any, most: int) -> list[str]:
    parts = text.split(sep)
    if len(parts) <= most:
        return parts
    for part in parts[:most]:
        text = text.lstrip()[len(part) :].lstrip() if sep is None else text[len(part) + len(sep) :]
    return [*parts[:most], text.lstrip() if sep is None else text]


def _parted_at(text: str, test: Any, sep: str) -> list[str]:
    """Split at each character that passes a test, as `sep` does."""
    return _parted("".join(sep if passes(each, test) else each for each in text), sep)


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


def _is_stripped(character: str, chars: Any) -> bool:
    return passes(character, str.isspace) if chars is None else character in chars


def lstrip(text: str, chars: Any = None) -> str:
    while text and _is_stripped(text[:1], chars):
        text = text[1:]
    return text


def rstrip(text: str, chars: Any = None) -> str:
    while text and _is_stripped(text[-1:], chars):
        text = text[:-1]
    return text


def strip(text: str, chars: Any = None) -> str:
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


def upper(text: str) -> str:
    return recased(text, str.upper, True)


def lower(text: str) -> str:
    return recased(text, str.lower, False)


def casefold(text: str) -> str:
    return recased(text, str.casefold, False)


def capitalize(text: str) -> Any:
    return recased_character(text[:1], str.title, True) + text[1:].lower()


def title(text: str) -> str:
    titled, in_word = "", False
    for each in text:
        titled += recased_character(each, str.lower, False) if in_word else recased_character(each, str.title, True)
        in_word = passes(each, is_cased)
    return titled


def _all_pass(text: str, test: Any) -> bool:
    return text != "" and all(passes(each, test) for each in text)


def isdecimal(text: str) -> bool:
    return _all_pass(text, str.isdecimal)


def isdigit(text: str) -> bool:
    return _all_pass(text, str.isdigit)


def isnumeric(text: str) -> bool:
    return _all_pass(text, str.isnumeric)


def isalnum(text: str) -> bool:
    return _all_pass(text, str.isalnum)


def isalpha(text: str) -> bool:
    return _all_pass(text, str.isalpha)


def isspace(text: str) -> bool:
    return _all_pass(text, str.isspace)


def _has_only_case(text: str, test: Any) -> bool:
    found = False
    for each in text:
        if passes(each, test):
            found = True
        elif passes(each, is_cased):
            return False
    return found


def isupper(text: str) -> bool:
    return _has_only_case(text, str.isupper)


def islower(text: str) -> bool:
    return _has_only_case(text, str.islower)
