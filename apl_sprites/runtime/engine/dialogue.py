"""The device's side of a conversation: it queues lines, keeps the open question, and decides when Alexa may speak.

Nothing tells a document that speech has ended. The skill sends a sign with each speech, which should arrive as she
finishes, but may come at once, late or never. So every wait also ends by the clock. Times are in milliseconds.
"""

from typing import Any

from apl_sprites.api.declaration import on_device
from apl_sprites.api.scripts import Script, wait
from apl_sprites.api.talker import NEVER
from apl_sprites.runtime.intrinsics import game, now, peek, seldom, splice, used

NONE, NEW, DUE, INTERRUPTED, ASKED, CLOSED = range(6)
"""The states of the question. A DUE one is to be asked again. The script has yet to take a CLOSED one's answer."""
MAX_LINES = 256
"""Past so many waiting lines, the oldest are dropped."""
MAX_SHARED_LENGTH = 1_000
"""Characters of the lines that share a response."""
LISTENING = 8_000
"""Alexa listens for so long, then reprompts and listens once more."""
SLOWEST, ROUND_TRIP = 1.5, 5_000
"""With no sign, speech is over after so many times its likely length, and then the time of a slow response."""
FASTEST, MAX_GUARD = 0.7, 4_000
"""What the player says before this share of the prompt, or this time, was meant for the question before it."""
DOUBLE_TAP = 500
REPLY_TIMEOUT = 10_000
NAP = 400
"""With nothing due, the conversation is looked at only so often."""


# What compiler/engine lowers


def clock() -> Any:
    """The real time, which goes on while the game is paused."""
    on_device("clock")


def quiet_until() -> Any:
    """In a game that never speaks, reports wait until this time, for the welcome."""
    on_device("quiet_until")


def length_of(text: str) -> Any:
    """How long Alexa is likely to take to say it."""
    on_device("length_of")


def text_of(choice: Any, with_synonyms: bool) -> Any:
    """A choice in the player's locale."""
    on_device("text_of")


def most_buttons() -> Any:
    """Known at build time. It is 0 if no question of the game has buttons."""
    on_device("most_buttons")


def park(is_asking: bool) -> Any:
    """Yield it to sleep until there is news. `is_asking` is for the script that has the question."""
    on_device("park")


def is_awaited() -> Any:
    """Whether the script that has the question is still running."""
    on_device("is_awaited")


def has_reply(ticket: int) -> Any:
    on_device("has_reply")


def send(text: str, serial: int, listens: bool, ends: bool, reprompt: str, choices: str) -> None:
    """Put a `Say` in this tick's report."""
    on_device("send")


def close_document() -> None:
    on_device("close_document")


# For scripts


def say(text: str) -> Any:
    """Queue a line, and give its number."""
    splice(game._talk_lines, len(game._talk_lines), None, [text])
    game._talk_queued += 1
    game._talk_wake = 0
    return game._talk_queued


def await_line(number: int) -> Script:
    while game._talk_spoken < number:
        yield park(False)


def end(text: str) -> None:
    say(text)
    game._talk_ending = True


def ask(question: Any, choices: Any, captions: Any) -> Script:
    """Give the number or the place of the choice that was heard, or None. Questions take turns."""
    while game._talk_state:
        yield park(False)
    game._talk_question, game._talk_choices, game._talk_captions = question, choices, captions
    game._talk_state, game._talk_wake = NEW, 0
    while game._talk_state != CLOSED:
        game._talk_awaited = now()
        yield park(True)
    game._talk_state, game._talk_has_news = NONE, True
    return game._talk_answer


def ask_unless_empty(question: Any, choices: Any, captions: Any) -> Script:
    if choices:
        return (yield from ask(question, choices, captions))
    game._talk_heard = ""
    yield wait(0.1)  # A loop that asks until it has an answer must not hold up the tick.
    return None


def chosen(items: Any, place: Any) -> Any:
    return None if place is None else items[place]


def words(answer: Any) -> Any:
    return None if answer is None else game._talk_heard


def await_reply(ticket: int) -> Script:
    """Wait for server.py. The time that a call or its reply is held behind speech does not count."""
    deadline = max(clock(), quiet_until()) + REPLY_TIMEOUT
    while not has_reply(ticket) and clock() < deadline:
        if game._talk_wake != NEVER and ticket > game._talk_delivered:
            deadline = clock() + REPLY_TIMEOUT
        yield


def either(reprompt: Any, prompt: str) -> Any:
    return prompt if reprompt is None else reprompt


def if_shown(captions: Any, buttons: Any) -> Any:
    return captions if buttons else []


def as_texts(items: Any, with_synonyms: bool) -> Any:
    return [text_of(item, with_synonyms) for item in items]


# The launch, and entries


def note_welcome(length: Any) -> None:
    """The launch's own speech is under way."""
    if length:
        game._talk_wake, game._talk_speaking = 0, True
        _begin(length)


def fill_in_welcome(text: str) -> None:
    splice(game._talk_lines, 0, 1, [text])


def take_sign(serial: int, shortest: float, longest: float) -> None:
    if serial == game._talk_serial and clock() < game._talk_until:
        game._talk_wake = 0
        if clock() - game._talk_began < shortest:  # It came as she began.
            game._talk_until = clock() + longest
        else:
            _fall_silent()


def take_interruption(busy: float) -> None:
    """The player has spoken, which stops Alexa and shuts the microphone."""
    _fall_silent()
    game._talk_until, game._talk_microphone, game._talk_wake = clock() + busy, False, 0
    if game._talk_state == ASKED:
        game._talk_state = INTERRUPTED


def take_answer(question: int, answer: Any, heard: str) -> None:
    if question == game._talk_open:
        _close(answer, heard)
    take_interruption(0)


def take_button(place: int) -> None:
    if 0 <= place < len(game._talk_buttons):
        _close(place, peek(game._talk_buttons, place))


def _close(answer: Any, heard: str) -> None:
    game._talk_answer, game._talk_heard, game._talk_closed_at = answer, heard, clock()
    game._talk_state, game._talk_open, game._talk_wake, game._talk_has_news = CLOSED, 0, 0, True
    if most_buttons():
        game._talk_buttons = []


def _begin(length: Any) -> None:
    game._talk_began, game._talk_guard = clock(), min(length * FASTEST, MAX_GUARD)
    game._talk_until = clock() + (length and length * SLOWEST + ROUND_TRIP)


def _fall_silent() -> None:
    game._talk_until = min(game._talk_until, clock())
    if game._talk_spoken != game._talk_sent:
        game._talk_spoken, game._talk_has_news = game._talk_sent, True


# The end of each tick


def advance(is_suspended: bool, has_input: bool, reported: Any, separator: str) -> None:
    """`reported` is the ticket of the last call that has gone to the skill."""
    is_disturbed = used(game._talk_state) and game._talk_state != NONE and (has_input or not is_awaited())
    if clock() < game._talk_wake and not is_disturbed:
        return
    seldom()
    if len(game._talk_lines) > MAX_LINES:
        splice(game._talk_lines, 0, len(game._talk_lines) - MAX_LINES, [])
    speaking = clock() < game._talk_until
    if not speaking:
        _fall_silent()
        game._talk_delivered = reported
    state = game._talk_state
    if used(state):
        _tend_question(has_input)
        speaking = _is_reprompting() or speaking
    # After a change she waits a tick, which shows whether the script still wants its answer, and what it says next.
    is_settled = game._talk_state == state
    if is_settled and not (speaking or is_suspended or (state == ASKED and game._talk_microphone)):
        if game._talk_ended:
            close_document()
        elif game._talk_lines or _is_due() or (game._talk_microphone and state != CLOSED):
            _speak(separator)
            speaking = clock() < game._talk_until
    game._talk_speaking, game._talk_listening = speaking, game._talk_microphone and not speaking
    if not (speaking or game._talk_lines or state or game._talk_microphone):
        game._talk_wake = NEVER
    elif is_settled:
        due = game._talk_until if clock() < game._talk_until else game._talk_deadline
        game._talk_wake = min(due, clock() + NAP) if due > clock() else clock() + NAP
    else:
        game._talk_wake = 0


def is_holding() -> Any:
    """Whether a report would cut Alexa off, or shut the microphone."""
    return game._talk_speaking or game._talk_listening


def _tend_question(has_input: bool) -> None:
    """Withdraw it, time it out or make it due again, and show its buttons."""
    state = game._talk_state
    if state and (not is_awaited() or game._talk_ending):  # Its script has ended.
        game._talk_state, game._talk_has_news = NONE, True
    elif state == INTERRUPTED:
        game._talk_state = DUE
    elif state == ASKED:
        if game._talk_microphone:
            game._talk_deadline = game._talk_until + game._talk_question[3] * 1000
        if game._paused or (has_input and game._talk_lines):
            game._talk_state = DUE
        elif clock() >= game._talk_deadline:
            _close(None, "")
        elif clock() >= min(game._talk_began + game._talk_guard, game._talk_until):
            game._talk_ready = True
    is_open = DUE <= game._talk_state <= ASKED and not game._paused
    game._talk_open = game._talk_number if is_open else 0
    if most_buttons():
        fit = 0 < len(game._talk_captions) <= most_buttons()
        shown = is_open and fit and clock() >= game._talk_closed_at + DOUBLE_TAP
        if shown != bool(game._talk_buttons):
            game._talk_buttons = game._talk_captions[:] if shown else []


def _is_reprompting() -> Any:
    waited, reprompt = clock() - game._talk_until, length_of(game._talk_question[1]) / FASTEST
    if waited >= 2 * LISTENING + reprompt:
        game._talk_microphone = False
    return game._talk_microphone and LISTENING <= waited < LISTENING + reprompt


def _is_due() -> Any:
    return used(game._talk_state) and NEW <= game._talk_state <= DUE and not game._paused


def _speak(separator: str) -> None:
    """Send the lines that wait, and then the question. With neither, the response only shuts the microphone."""
    text = ""
    while game._talk_lines and (not text or len(text) + len(peek(game._talk_lines, 0)) < MAX_SHARED_LENGTH):
        text = f"{text} {peek(game._talk_lines, 0)}"
        splice(game._talk_lines, 0, 1, [])
    game._talk_sent = game._talk_queued - len(game._talk_lines)
    game._talk_microphone = _is_due() and not game._talk_lines
    game._talk_ended = game._talk_ending and not game._talk_lines
    prompt, reprompt, game._talk_expect, _ = game._talk_question
    if game._talk_microphone:
        if game._talk_state == NEW:
            game._talk_number, game._talk_ready, game._talk_listed = game._talk_number + 1, False, ""
            for choice in game._talk_choices:
                game._talk_listed = f"{game._talk_listed}{choice}{separator}"
        text = f"{text} {prompt}"
        game._talk_state, game._talk_open = ASKED, game._talk_number
    game._talk_serial += 1
    _begin(length_of(text))
    send(text, game._talk_serial, game._talk_microphone, game._talk_ended, reprompt, game._talk_listed)
