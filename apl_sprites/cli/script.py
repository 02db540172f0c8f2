"""Scripted input for `record`: lines of `SECONDS ACTION ARGUMENTS`, where an action is a method of the test kit."""

import math
from pathlib import Path
from typing import NamedTuple

from apl_sprites.errors import GameError, Where, did_you_mean

MAX_SCRIPT_LENGTH = 1_000_000
EXAMPLES = {
    "say": "go left",
    "press": "Space",
    "hold": "ArrowLeft",
    "release": "ArrowLeft",
    "press_button": "←",
    "hold_button": "←",
    "tap": "160 80",
    "touch": "160 80",
    "drag": "160 80",
    "swipe": "up",
    "lift": "",
}
KEYED = ("press", "hold", "release")
PLACED = ("tap", "touch", "drag")


class TimedInput(NamedTuple):
    seconds: float
    action: str
    arguments: tuple[str] | tuple[float, ...]
    where: Where | None


def read_script(path: Path) -> list[TimedInput]:
    file = str(path.absolute())
    try:
        with path.open(encoding="utf-8-sig") as script:
            text = script.read(MAX_SCRIPT_LENGTH + 1)  # A pipe has no size to ask for.
    except OSError as error:
        raise GameError(Where(file), f"cannot be read: {error.strerror}", "Check the name given to --script.") from None
    except UnicodeError:
        raise GameError(Where(file), "is not UTF-8 text", "Save it as UTF-8.") from None
    if len(text) > MAX_SCRIPT_LENGTH:
        raise GameError(Where(file), f"has more than {MAX_SCRIPT_LENGTH:,} characters", "Shorten it.")
    numbered = enumerate(map(str.strip, text.split("\n")), 1)
    return [parse_cue(line, Where(file, number)) for number, line in numbered if line and not line.startswith("#")]


def parse_cue(line: str, where: Where | None = None) -> TimedInput:
    time, action, rest = [*" ".join(line.split()).split(maxsplit=2), "", "", ""][:3]
    seconds, action = _number(time.lower().removesuffix("s")), action.lower()
    if seconds is None or seconds < 0:
        raise GameError(where, f'"{line:.80}" does not start with a time', 'Give seconds first, as in "1.5 say jump".')
    if action not in EXAMPLES:
        raise GameError(where, f'there is no action "{action:.80}"', did_you_mean(action, EXAMPLES, "The actions"))
    if action in PLACED:
        place = [_number(word) for word in rest.replace(", ", " ").split()]
        if len(place) == 2 and place[0] is not None and place[1] is not None:
            return TimedInput(seconds, action, (place[0], place[1]), where)
    elif bool(rest) == bool(EXAMPLES[action]):
        return TimedInput(seconds, action, (rest,) if rest else (), where)
    example = f"{time} {action} {EXAMPLES[action]}".strip()
    raise GameError(where, f'{action} cannot take "{rest:.80}"', f'Write it like "{example}".')


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
