"""What built-in behaviour can ask of the compiler, beyond what a game can."""

from typing import Any

from apl_sprites.api.declaration import on_device

game: Any = None
"""The name means the game, here as in a user's code."""


def _declare(name: str, purpose: str) -> Any:
    def stub(*_: object) -> Any:
        on_device(name)

    stub.__name__, stub.__doc__ = name, purpose
    return stub


used = _declare("used", "(value): at build time, can it ever be true?")
is_whole = _declare("is_whole", "(number): at build time, is it an int?")
actor = _declare("actor", "(): the sprite, scene or game whose code is running.")
now = _declare("now", "(): the number of this tick.")
locale = _declare("locale", "(game): the locale that the skill was launched in.")
seldom = _declare("seldom", "(): what follows is too rare to lift into bindings.")
rarely = _declare(
    "rarely", "(): lift this branch only if it changes a field. If not, its test alone says when to bail out."
)
usually = _declare("usually", "(turns): lift this many turns of the loop around it, in place of one.")
fault = _declare("fault", "(cause, remedy): raise a run-time fault, which ends the handler.")
present = _declare("present", "(value, cause, remedy): the value, or a fault if it is None.")

is_iterator = _declare("is_iterator", "(items): at build time, does it make its items as they are asked for?")
is_constant = _declare("is_constant", "(value): at build time, does the build know it?")
constant = _declare("constant", "(value, what): the value, which the build must know.")

natural_log = _declare("natural_log", "(x)")
round_away = _declare("round_away", "(x): the nearest whole number, with halves away from 0.")

peek = _declare("peek", "(items, index): with no check. Past the end it gives what is less than any number.")
key_position = _declare("key_position", "(keys, key): where a dict keeps a key, or a fault.")
position = _declare("position", "(items, item): the first index, or -1.")
splice = _declare("splice", "(items, start, stop, new): replace a slice, with no check. None is the end.")
capacity = _declare("capacity", "(items)")
drops = _declare("drops", "(items): is it a deque with a maxlen?")
overflow = _declare("overflow", "(items): the fault of a full list.")

invoke = _declare("invoke", "(owner, name, *arguments): run a handler with as many as it takes, or start it again.")
living = _declare("living", "(cls): its living sprites, without those of its subclasses.")
sole_class = _declare("sole_class", "(cls): the one class that its sprites can be of, or None if there are several.")
depth = _declare("depth", "(sprite): its place in the drawing order of all sprites.")
timeline_of = _declare("timeline_of", "(sprite): its class's clips, as tables.")
clip_number = _declare("clip_number", "(sprite, name): the clip's place in its class's timeline.")
show = _declare("show", "(sprite, cell): set `frame` to a cell that is known to be on the sheet.")
body_of = _declare("body_of", "(sprite): its class's hit box and physics.")
stage_side = _declare("stage_side", "(axis): the stage's width or height on this screen.")
stage_expands = _declare("stage_expands", "(): at build time, can the stage be larger than the game's size?")
on_tv = _declare("on_tv", "(game): is the screen a TV?")
terrain = _declare("terrain", "(): the game's maps, as tables.")
neighbours = _declare("neighbours", "(watch): four keys for each living target, naming the cells that it can touch.")
position_after = _declare("position_after", "(items, item, index): the next index of the item, or -1.")
sprite_at = _declare("sprite_at", "(cls, index): one of living(cls), with no check.")
media = _declare("media", "(action, audio): play a sound or music, or pause or resume the channel of such a class.")
