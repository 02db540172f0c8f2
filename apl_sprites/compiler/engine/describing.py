"""What the bundle says of a game's skill."""

from apl_sprites import bundle
from apl_sprites.api.skill import Question
from apl_sprites.compiler.engine import link
from apl_sprites.compiler.engine.answers import for_skill, questions_of, voice_of
from apl_sprites.compiler.engine.commands import commands_of, described, phrases_of
from apl_sprites.compiler.engine.dialogue import WelcomesOnDevice
from apl_sprites.compiler.engine.locales import by_locale, locales_of
from apl_sprites.compiler.engine.naming import named
from apl_sprites.compiler.engine.opening import opening_stages, spawned_unasked
from apl_sprites.compiler.engine.server_calls import server_calls
from apl_sprites.compiler.engine.speech import listened_for
from apl_sprites.compiler.frontend.source import attribute_place
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.world import World


def skill_of(world: World) -> bundle.Skill:
    cls = world.game.cls
    where = attribute_place(cls, "name")
    opening = opening_stages(world)
    present = {world.game, *world.scenes, *spawned_unasked(world, opening)}
    return bundle.Skill(
        name=by_locale(world, world.instance.name, where),
        name_file=where.file,
        name_line=where.line,
        commands=described(world),
        named=named(world),
        opening=[None if stage is world.game else stage.name for stage in opening],
        waiting=[command.number for command in commands_of(world) if present.isdisjoint(command.entities)],
        questions=[_question(world, each) for each in questions_of(world)],
        locales=locales_of(world),
        saved=link.saved_shapes(world),
        exposed=link.shapes_of(world, link.shared_cells(world)),
        calls=list(server_calls(world).values()),
        speaks=world.solver.holds(facts.Speaks()),
        asking=listened_for(world),
        lines=_lines(world),
    )


def _lines(world: World) -> dict[str, dict[str, dict[str, str]]]:
    lines: dict[str, dict[str, dict[str, str]]] = {}
    for stage in world.stages:
        if voice := voice_of(stage):
            lines["" if stage is world.game else stage.name] = {
                name: {at: for_skill(world, stage, text, voice.where) for at, text in texts.items()}
                for name, line in voice.lines.items()
                if (texts := by_locale(world, line, voice.where))
                and not (name == "welcome" and world.solver.holds(WelcomesOnDevice()))
            }
    if world.solver.holds(WelcomesOnDevice()):
        lines.setdefault("", {})["welcome"] = dict.fromkeys(locales_of(world), "")
    return lines


def _question(world: World, question: Question) -> bundle.Question:
    where = question.where
    phrases, answer = phrases_of(world, question.phrases, where), by_locale(world, question.answer, where)
    answer = {locale: for_skill(world, world.game, text, where) for locale, text in answer.items()}
    return bundle.Question(phrases=phrases, answer=answer, file=where.file, line=where.line)
