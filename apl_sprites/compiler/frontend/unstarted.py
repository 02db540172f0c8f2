"""Find calls of scripts that nothing runs, as when a `yield` has been forgotten."""

import ast
from collections.abc import Callable

from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.model.values import Coroutine, ScriptCall, Value
from apl_sprites.compiler.model.world import World


def _calls(world: World) -> dict[ScriptCall, bool]:
    """Whether each call's script is run."""
    found: dict[ScriptCall, bool] = world.round.memo.setdefault("script calls", {})
    return found


def watched(cx: Context, script: Coroutine, is_question: bool = False) -> Coroutine:
    """Note that the call which is being lowered gives this script."""
    if tree := cx.mode.get("call"):
        script.call, run = ScriptCall(cx.where, tree, is_question), script.run
        _calls(cx.world).setdefault(script.call, False)

        def noted(on_yield: Callable[[Value], Value]) -> Value:
            note_run(cx, script)
            return run(on_yield)

        script.run = noted
    return script


def note_run(cx: Context, script: Coroutine) -> None:
    if script.call:
        _calls(cx.world)[script.call] = True


def never_run(world: World) -> list[ScriptCall]:
    return [call for call, is_run in _calls(world).items() if not is_run]


def complaint(call: ScriptCall) -> tuple[str, str]:
    """The cause and the remedy."""
    name, word = ast.unparse(call.tree.func), "yield" if call.is_question else "yield from"
    cause = f"without {word}, {name} does not run, and this is not its result"
    return cause, f"Write {word} {name}(...), in brackets if it is part of a condition or an expression."


def refuse_as_result(cx: Context, value: Value) -> None:
    """If a value that is used as a result is a script, refuse the call that made it."""
    if isinstance(value, Coroutine) and value.call:
        with cx.at(value.call.where):
            cx.refuse(*complaint(value.call))


def check_assignment(cx: Context, target: ast.expr, value: Value) -> None:
    """Refuse a question that is given a name which its function never yields or returns."""
    if isinstance(value, Coroutine) and value.call and value.call.is_question:
        function = next((step for step in cx.site[::-1] if isinstance(step, ast.FunctionDef)), target)
        exits = (each for each in ast.walk(function) if isinstance(each, ast.Yield | ast.YieldFrom | ast.Return))
        names = {each.id for way_out in exits for each in ast.walk(way_out) if isinstance(each, ast.Name)}
        if getattr(target, "id", None) not in names:
            refuse_as_result(cx, value)
