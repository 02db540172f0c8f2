"""Lower what a game says and asks: `say`, `ask`, `end` and `ssml`."""

import ast
import json
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Any

from apl_sprites import bundle
from apl_sprites.api import speech as api
from apl_sprites.api.sprite import Actor
from apl_sprites.api.talker import Talker
from apl_sprites.bundle.speech import BETWEEN_SYNONYMS, CHOICE, WHOLE_NUMBER
from apl_sprites.compiler.engine import guests
from apl_sprites.compiler.engine.commands import said_as
from apl_sprites.compiler.engine.locales import in_locale, locales_of, spoken
from apl_sprites.compiler.frontend import alphabet, unstarted
from apl_sprites.compiler.frontend.attributes import look_up
from apl_sprites.compiler.frontend.builtins.text import joined
from apl_sprites.compiler.frontend.context import Context, built_in, syntax
from apl_sprites.compiler.frontend.convert import as_number, contents, is_member, peek, settle, to_expr
from apl_sprites.compiler.frontend.objects import attributes_of, is_users
from apl_sprites.compiler.frontend.operators import kind_of
from apl_sprites.compiler.frontend.sequences import known_items
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import NUMERIC
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import Coroutine, Lowered, Value, describe, is_static
from apl_sprites.compiler.model.world import World
from apl_sprites.errors import BuildError
from apl_sprites.runtime.engine import dialogue
from apl_sprites.voice import LOCALES
from apl_sprites.voice.answering import check_choices, yes_and_no


class ShowsChoices(facts.Fact):
    """Code asks a question whose choices may show as buttons."""


@dataclass(frozen=True)
class Asked:
    """What one `ask` listens for. `words` are by locale, or None for a list that only the device knows."""

    expect: str
    words: Mapping[str, Sequence[str]] | None


@dataclass(eq=False)
class Interpolated(Lowered):
    """A t-string. `values` are its interpolations, as text."""

    strings: list[str]
    values: list[Value]


@syntax(ast.TemplateStr)
def _t_string(cx: Context, tree: ast.TemplateStr) -> Interpolated:
    made = Interpolated([""], [])
    for part in tree.values:
        if isinstance(part, ast.Interpolation):
            made.values.append(cx.lower_as(ast.FormattedValue(part.value, part.conversion, part.format_spec), part))
            made.strings.append("")
        else:
            made.strings[-1] += str(cx.lower(part))
    return made


@built_in(api.ssml)
def _ssml(cx: Context, template: Value) -> Value:
    if not isinstance(template, Interpolated):
        raise api.not_a_template(cx.where)
    pairs = zip(api.marked(template.strings, cx.where), [*template.values, ""], strict=True)
    return joined(cx, [part for pair in pairs for part in pair])


@built_in(api.Slot)
def _slot(cx: Context, type: Value) -> api.Slot:
    if not isinstance(type, str):
        cx.refuse("a slot's type must be constant", 'Write it out, as in Slot("AMAZON.FirstName").')
    try:
        return cx.world.remember(("slot", type), lambda: api.Slot(type))
    except BuildError as error:
        cx.refuse(error.cause, error.remedy)


def note_speech(cx: Context, name: str) -> None:
    guests.needs_skill(cx, name)
    cx.world.solver.learn(facts.Speaks())


@built_in(Talker.say)
def _say(cx: Context, _: Value, text: Value) -> Value:
    note_speech(cx, "say")
    number = cx.call(dialogue.say, spoken(cx, text))
    return _script(cx, dialogue.await_line, number) if _is_kept(cx) else None


def _is_kept(cx: Context) -> bool:
    """Whether this call's result is yielded or given a name, here or by a caller that it is returned to."""
    definitions = [step for step in cx.site if isinstance(step, ast.FunctionDef | ast.Lambda)]
    nodes = [node for definition in definitions for node in ast.walk(definition)]
    kept = {
        result
        for node in nodes
        if isinstance(node, ast.Yield | ast.YieldFrom | ast.Assign)
        for result in _results(node)
    }
    returned = {result for node in nodes if isinstance(node, ast.Return | ast.Lambda) for result in _results(node)}
    calls = (step for step in reversed(cx.site) if isinstance(step, ast.Call))
    return next((call for call in calls if call not in returned), None) in kept


def _results(tree: Any) -> Iterator[ast.AST]:
    pending = [tree.body if isinstance(tree, ast.Lambda) else tree.value]
    for each in pending:
        pending += [each.body, each.orelse] if isinstance(each, ast.IfExp) else []
        yield each


def _script(cx: Context, function: Any, *arguments: Value, then: Callable[[Value], Value] = lambda v: v) -> Coroutine:
    """A call of a generator that can be waited for, but not started as a script of its own."""
    script = cx.call(function, *arguments)
    assert isinstance(script, Coroutine)
    return Coroutine(lambda on_yield: then(script.run(on_yield)), loops=script.loops)


@built_in(Talker.end)
def _end(cx: Context, _: Value, text: Value = "") -> None:
    note_speech(cx, "end")
    cx.call(dialogue.end, spoken(cx, text))


@built_in(Talker.ask)
def _ask(
    cx: Context,
    _: Value,
    prompt: Value,
    expect: Value,
    reprompt: Value = None,
    timeout: Value = 20,
    buttons: Value = True,
) -> Coroutine:
    note_speech(cx, "ask")
    alphabet.add_languages(cx.world)
    prompt, timeout = spoken(cx, prompt), settle(cx, as_number(cx, timeout))
    if isinstance(timeout, int | float) and timeout <= 0:
        cx.refuse(f"a question cannot have timeout={timeout}", "Give a number of seconds above 0.")
    reprompt = prompt if reprompt is None else spoken(cx, cx.call(dialogue.either, reprompt, prompt))
    choices: Value = []
    captions: Value = []
    then: Callable[[Value], Value]
    if expect is int or isinstance(expect, api.Slot):
        asked = Asked(expect.type if isinstance(expect, api.Slot) else WHOLE_NUMBER, {})
        then = (lambda number: number) if expect is int else partial(cx.call, dialogue.words)
    else:
        asked, items, choices, captions = _choices(cx, expect)
        then = partial(cx.call, dialogue.chosen, items)
        captions = cx.call(dialogue.if_shown, captions, buttons)
        if buttons is not False:
            cx.world.solver.learn(ShowsChoices())
    _asked(cx.world)[cx.site] = asked
    ask = dialogue.ask_unless_empty if asked.words is None else dialogue.ask
    script = _script(cx, ask, (prompt, reprompt, asked.expect, timeout), choices, captions, then=then)
    return unstarted.watched(cx, script, is_question=True)


def _choices(cx: Context, expect: Value) -> tuple[Asked, Value, Value, Value]:
    """What is listened for, and three lists: the answers, their synonyms joined, and their captions."""
    world, held = cx.world, peek(cx, expect)
    if held is bool:
        return _constant(cx, [True, False], {locale: yes_and_no(locale) for locale in locales_of(world)}, True)
    if isinstance(held, Mapping) and held and all(key in LOCALES for key in held):
        if not is_static(held):
            cx.refuse("a dict of choices by locale must be constant", "Make a list of dicts of texts by locale.")
        for locale, items in held.items():
            if not isinstance(items, list | tuple):
                cx.refuse(f"the choices for {locale} are no list", 'Write {"en-US": ["red", "blue"]}.')
            check_choices([[str(item)] for item in items], locale, cx.where)
        expect = in_locale(cx, {locale: list(items) for locale, items in held.items()}, lambda items: items)
    elif kind_of(held) != "str" and is_static(held) and (known := known_items(cx, held)) is not None:
        ways = [_ways(cx, item) for item in known]
        return _constant(cx, list(known), {locale: [each[locale] for each in ways] for locale in locales_of(world)})
    elif held is None or isinstance(held, type) or kind_of(held) in ("str", *NUMERIC):
        what = held.__name__ if isinstance(held, type) else describe(held)
        remedy = 'Give bool, int, an Enum, a list of texts, or for a name Slot("AMAZON.FirstName").'
        cx.refuse(f"a question cannot expect {what}", remedy)
    items = cx.capture(to_expr(cx, contents(cx, cx.call(list, expect))), "choices")
    if items.type.item.kind in ("str", "never") and not items.type.item.optional:
        return Asked(CHOICE, None), items, items, items
    return Asked(CHOICE, None), items, cx.call(dialogue.as_texts, items, True), cx.call(dialogue.as_texts, items, False)


def _ways(cx: Context, item: Value) -> dict[str, list[str]]:
    if not isinstance(item, Enum | str | int | Mapping):
        cx.refuse(f"a choice cannot be {describe(item)}", "Give texts, whole numbers or an Enum's members.")
    return said_as(cx.world, item if isinstance(item, Enum | Mapping) else str(item), cx.where)


def _constant(
    cx: Context, items: list[Value], ways: dict[str, list[list[str]]], is_checked: bool = False
) -> tuple[Asked, Value, Value, Value]:
    """`ways` has each item's synonyms, by locale."""
    for locale in () if is_checked else ways:
        check_choices(ways[locale], locale, cx.where)

    def listed(text: Callable[[list[str]], str]) -> Value:
        return in_locale(cx, {locale: list(map(text, own)) for locale, own in ways.items()}, partial(to_expr, cx))

    words = {locale: [way for choice in own for way in choice if not is_checked] for locale, own in ways.items()}
    return Asked(CHOICE, words), to_expr(cx, items), listed(BETWEEN_SYNONYMS.join), listed(lambda own: own[0])


@built_in(dialogue.text_of)
def _text_of(cx: Context, item: Value, with_synonyms: bool) -> Value:
    def of_member(member: Value) -> Value:
        texts = {at: BETWEEN_SYNONYMS.join(own) if with_synonyms else own[0] for at, own in _ways(cx, member).items()}
        return in_locale(cx, texts, lambda text: text)

    if isinstance(item, Expr) and is_member(cx, item, Enum):
        return look_up(cx, item, of_member)
    return of_member(item) if isinstance(item, Enum) else spoken(cx, item)


def _asked(world: World) -> dict[Hashable, Asked]:
    found: dict[Hashable, Asked] = world.round.memo.setdefault("asked", {})
    return found


def listened_for(world: World) -> bundle.Asking | None:
    asked = list(_asked(world).values())
    if not asked:
        return None
    likely = list(_listed_texts(world)) if any(each.words is None for each in asked) else []
    return bundle.Asking(
        expects=list(dict.fromkeys(each.expect for each in asked)),
        words={at: [word for each in asked for word in (each.words or {}).get(at, ())] for at in locales_of(world)},
        likely={at: list(dict.fromkeys(text for text, own in likely if own in (at, None))) for at in locales_of(world)},
    )


def _listed_texts(world: World) -> Iterator[tuple[str, str | None]]:
    """The items of the lists of texts in the user's data, each with its locale if it is under one.

    Choices that are made during play probably come from them.
    """
    named = (each.__globals__.get(name) for each in world.functions for name in each.__code__.co_names)
    fields = (cell.declared for stage in world.stages for name, cell in stage.cells.items() if name[0] != "_")
    pending: list[tuple[object, str | None, bool]] = [(value, None, False) for value in (*named, *fields)]
    seen: set[int] = set()
    for value, locale, is_item in pending:
        if isinstance(value, str):
            yield from [(value, locale)] * is_item
        elif id(value) not in seen:
            seen.add(id(value))
            if isinstance(value, Mapping):
                pending += [(v, k, is_item) if k in LOCALES else (v, locale, False) for k, v in value.items()]
            elif isinstance(value, list | tuple):
                is_list = not hasattr(value, "_fields") and len({*map(type, value)}) == 1
                pending += [(item, locale, is_list) for item in value]
            elif is_users(type(value)) and not isinstance(value, Actor | Enum):
                pending += [(part, locale, False) for part in attributes_of(world, value).values()]


def markup_in(*parts: object) -> dict[str, str]:
    """The tags whose marks are in these parts of a bundle, by mark."""
    written = json.dumps(parts, ensure_ascii=False) if api.MARKUP else ""
    return {mark: tag for mark, tag in sorted(api.MARKUP.items()) if mark in written}
