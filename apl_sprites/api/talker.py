"""The part of a game that holds a conversation."""

from collections.abc import Iterable
from typing import Any

from apl_sprites.api.containers import List
from apl_sprites.api.declaration import Text, on_device
from apl_sprites.api.speech import Slot
from apl_sprites.limits import LOCAL_CAPACITY

NEVER = 10**15


class Talker:
    """A base of `Game`. The private fields belong to `runtime.engine.dialogue`, and cost nothing until it runs."""

    _talk_wake = NEVER
    """The time at which there may next be something to do."""
    _talk_lines = List[str](capacity=LOCAL_CAPACITY)
    _talk_queued = _talk_sent = _talk_spoken = 0
    """How many lines have got so far."""
    _talk_has_news = False
    """Whether parked scripts should look again."""
    _talk_serial = 0
    """The number of the last speech. The welcome's is 0."""
    _talk_began = _talk_until = _talk_guard = 0
    _talk_speaking = _talk_listening = _talk_microphone = _talk_ending = _talk_ended = False
    _talk_delivered = 0
    """The ticket of the last call to the server whose reply is not held behind speech."""

    _talk_state = 0
    _talk_question = ("", "", "", 0)
    """The prompt, the reprompt, what is expected and the timeout."""
    _talk_choices = List[str](capacity=LOCAL_CAPACITY)
    _talk_captions = List[str](capacity=LOCAL_CAPACITY)
    _talk_buttons = List[str](capacity=LOCAL_CAPACITY)
    _talk_awaited = 0
    """The last tick in which a script waited for the answer."""
    _talk_number = _talk_open = 0
    _talk_ready = False
    _talk_expect = _talk_listed = _talk_heard = ""
    _talk_deadline, _talk_closed_at = 0, -1000
    _talk_answer = None

    def say(self, text: Text) -> Any:
        """Have Alexa speak, after whatever she is saying. `yield` it to go on when she has finished."""
        on_device("say")

    def ask(
        self,
        prompt: Text,
        expect: type | Slot | Iterable[Any],
        reprompt: Text | None = None,
        timeout: float = 20,
        buttons: bool = True,
    ) -> Any:
        """`answer = yield self.ask("Ready?", bool)` has Alexa speak and listen.

        `expect` is `bool`, `int`, an Enum, an iterable of choices or a `Slot`. The answer is None after anything
        else, or `timeout` seconds after the prompt's end.
        """
        on_device("ask")

    def end(self, text: Text = "") -> None:
        """Save, speak and close the skill."""
        on_device("end")

    @property
    def speaking(self) -> bool:
        return self._talk_speaking

    @property
    def listening(self) -> bool:
        """Whether the microphone is open for the answer to a question."""
        return self._talk_listening

    @property
    def heard(self) -> str:
        """The words of the last answer, even one that was not expected. It is "" if Alexa gave no words."""
        return self._talk_heard
