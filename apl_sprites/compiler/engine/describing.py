"""What the bundle says of a game's skill."""

from apl_sprites import bundle
from apl_sprites.api.skill import Question
from apl_sprites.compiler.engine import link
from apl_sprites.compiler.engine.answers import for_skill, questions_of
from apl_sprites.compiler.engine.commands import commands_of, described, phrases_of
from apl_sprites.compiler.engine.locales import by_locale, locales_of
from apl_sprites.compiler.engine.naming import named
from apl_sprites.compiler.engine.opening import opening_stages, spawned_unasked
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
        calls=list(link.server_calls(world).values()),
        speaks=world.solver.holds(facts.Speaks()),
    )


def _question(world: World, question: Question) -> bundle.Question:
    where = question.where
    phrases, answer = phrases_of(world, question.phrases, where), by_locale(world, question.answer, where)
    answer = {locale: for_skill(world, text, where) for locale, text in answer.items()}
    return bundle.Question(phrases=phrases, answer=answer, file=where.file, line=where.line)
