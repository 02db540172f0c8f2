"""What a game shares with its skill."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from apl_sprites.api.declaration import Phrase, Template, Text, is_phrase, is_text, on_device
from apl_sprites.errors import Where, caller


class Shared(NamedTuple):
    """A field's first value, until its class is made."""

    value: object
    saved: bool
    where: Where


def saved[T](value: T) -> T:
    """`best = saved(0)`: a game field that comes back at the player's next launch. The skill can read it too."""
    return cast(T, Shared(value.value if isinstance(value, Shared) else value, True, caller()))


def exposed[T](value: T) -> T:
    """`score = exposed(0)`: a game field that the skill can read."""
    return cast(T, value if isinstance(value, Shared) else Shared(value, False, caller()))


class Question(Template):
    """`Question("what's my score", answer="You have {score}")`, as an attribute of the game, has Alexa answer.

    The answer's braces hold expressions, as a label's do.
    """

    def __init__(self, *phrases: Phrase, answer: Text) -> None:
        super().__init__()
        self.phrases: Sequence[Phrase] = phrases
        self.answer = answer
        self._require("phrases", phrases and all(map(is_phrase, phrases)), "at least one way to ask, as text")
        self._require("answer", is_text(answer), 'text, such as "You have {score}"')


def ask_server(function: str, /, *arguments: object, default: object = None, **keywords: object) -> Any:
    """`rank = yield ask_server("rank", score, default=0)` calls a function in server.py.

    The answer has the type of `default`, which also stands in when no answer comes.
    """
    on_device("ask_server")
