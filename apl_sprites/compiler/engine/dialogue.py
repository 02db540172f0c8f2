"""Join `runtime.engine.dialogue` to the launch, the tick, the inbox and the link to the skill."""

from collections.abc import Callable
from functools import partial

from apl_sprites import bundle
from apl_sprites.bundle import messages
from apl_sprites.bundle.speech import BETWEEN_CHOICES, ms_a_character
from apl_sprites.compiler.engine import answers, link, stages
from apl_sprites.compiler.engine.choices import choices_of
from apl_sprites.compiler.engine.locales import in_locale, locales_of
from apl_sprites.compiler.engine.opening import opening_stages
from apl_sprites.compiler.engine.speech import ShowsChoices, note_speech
from apl_sprites.compiler.engine.viewing import showing
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import settle, to_expr
from apl_sprites.compiler.frontend.operators import truth
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Assign, Effect, Expr
from apl_sprites.compiler.ir.types import INT, MARKUP, NUMBER
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import Value
from apl_sprites.runtime.engine import dialogue

OPTIONAL_INT = INT._replace(optional=True)


class WelcomesOnDevice(facts.Fact):
    """The welcome depends on what only the device knows, so the launch is silent and the game says it."""


def before_start(cx: Context) -> None:
    """Note the welcome that the skill is saying, or keep the first place in the queue for it."""
    if cx.world.solver.holds(facts.Speaks()):
        cx.call(dialogue.note_welcome, ops.outside("launch.speech", NUMBER))
    if cx.world.solver.holds(WelcomesOnDevice()):
        cx.call(dialogue.say, "")


def after_start(cx: Context) -> None:
    world = cx.world
    if not any("welcome" in voice.lines for voice in map(answers.voice_of, world.stages) if voice):
        return
    for scene in world.scenes:
        stages.entering(world, scene)
    owners = {stage: answers.owner_of_line(world, stage, "welcome") for stage in opening_stages(world)}
    if len({*owners.values()}) > 1 or not all(answers.is_known_at_launch(world, each) for each in owners.values()):
        world.solver.learn(WelcomesOnDevice())
        note_speech(cx, "a welcome")
    if world.solver.holds(WelcomesOnDevice()):
        cases = [(showing(world, [stage]), partial(answers.welcome, cx, owner)) for stage, owner in owners.items()]
        cx.call(dialogue.fill_in_welcome, flow.choose(cx, list(cases)))


def advance(cx: Context) -> Expr:
    """Run the conversation's part of a tick. Gives whether reports must wait."""
    world = cx.world
    if (speaking := world.game.cells.get("_talk_speaking")) and speaking.was_read:
        note_speech(cx, "speaking")
    if not world.solver.holds(facts.Speaks()):
        return ops.FALSE
    with cx.having(capping=False):
        cx.call(
            dialogue.advance, link.is_suspended(world), link.has_input(world), link.last_call(world), BETWEEN_CHOICES
        )
    return to_expr(cx, truth(cx, cx.call(dialogue.is_holding)))


def entry_cases(cx: Context, entry: Expr) -> list[tuple[int, Callable[[], object]]]:
    """What the device does with each entry that belongs to the conversation."""
    if not cx.world.solver.holds(facts.Speaks()):
        return []

    def take(message: type, handler: Callable[..., object], is_input: bool = False) -> None:
        if is_input:
            link.note_input(cx)
        fields = [link.field(entry, message, name) for name in messages.field_types(message)]
        types = {"raw": OPTIONAL_INT, "str": MARKUP}
        cx.call(handler, *(cx.capture(ops.cast(each, types.get(each.type.kind, each.type))) for each in fields))

    handlers: list[tuple[type, Callable[..., object], bool]] = [
        (messages.Spoken, dialogue.take_sign, False),
        (messages.Line, dialogue.say, False),
        (messages.Interrupt, dialogue.take_interruption, True),
    ]
    if cx.world.game.varying("_talk_state"):
        handlers.append((messages.Heard, dialogue.take_answer, True))
    cases: list[tuple[int, Callable[[], object]]] = [
        (messages.TAGS[each[0]], partial(take, *each)) for each in handlers
    ]
    if shown := choices_of(cx.world):
        place = ops.make("coalesce", INT, ops.index(entry, 1, OPTIONAL_INT), ops.read(shown.focused))
        cases.append((bundle.CHOOSE, lambda: cx.call(dialogue.take_button, cx.capture(place))))
    return cases


@built_in(dialogue.most_buttons)
def _most_buttons(cx: Context) -> int:
    return bundle.MAX_BUTTONS * cx.world.solver.holds(ShowsChoices())


@built_in(dialogue.clock)
def _clock(_: Context) -> Expr:
    return link.NOW


@built_in(dialogue.quiet_until)
def _quiet_until(cx: Context) -> Value:
    return 0 if cx.world.solver.holds(facts.Speaks()) else link.QUIET_UNTIL


@built_in(dialogue.length_of)
def _length_of(cx: Context, text: Value) -> Value:
    paces = {locale: ms_a_character(locale) for locale in locales_of(cx.world)}
    pace = in_locale(cx, paces, lambda each: each) if len({*paces.values()}) > 1 else paces.popitem()[1]
    return settle(cx, ops.arithmetic("*", to_expr(cx, cx.call(len, text)), to_expr(cx, pace)))


@built_in(dialogue.send)
def _send(cx: Context, *values: Value) -> None:
    fields = dict(zip(messages.field_types(messages.Say), (to_expr(cx, each) for each in values), strict=True))
    cx.emit(Assign(cx.where, link.speech_of(cx.world), ops.array([link.message(messages.Say, **fields)])))


@built_in(dialogue.close_document)
def _close_document(cx: Context) -> None:
    cx.emit(Effect(cx.where, "finish"))
