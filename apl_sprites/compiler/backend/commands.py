"""Write statements as APL commands, and procedures as commands of the document's own."""

import math
from collections.abc import Callable
from typing import Any

from apl_sprites import bundle
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.expressions import ATOM, Writer
from apl_sprites.compiler.backend.names import FUEL, HANDLE, SLOTS
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import Assign, Body, Call, Effect, Expr, For, If, Procedure, Statement, While
from apl_sprites.compiler.ir.types import INT, RAW
from apl_sprites.limits import MAX_LOOP_TURNS

LOOP = "Loop"
LOOP_RUNS = ((4,), (6, 6), (10, 10, 10, 10))
"""APL has no `break`. Guarded repeats, nested ever deeper, let a short loop skip few turns and a long one have many."""
RUNNING = f"${{{FUEL}>0}}"
PLAY_COMMANDS = {"sound": "PlaySound", "music": "PlayMusic"}
"""For each channel, the command that `audio` defines."""

SessionCommands = Callable[[str, list[str]], list[Json]]
"""Writes the effects "report", "finish" and "send", given the name and the texts of the arguments."""


def set_value(name: str, value: Any, component: str | None = None) -> Json:
    return {"type": "SetValue", **({"componentId": component} if component else {}), "property": name, "value": value}


def control_media(channel: str, command: str) -> Json:
    return {"type": "ControlMedia", "componentId": channel, "sequencer": channel, "command": command}


def _sequence(commands: Any, **more: Any) -> Json:
    return {"type": "Sequential", **more, "commands": commands}


def _under(test: str, commands: list[Json]) -> Json:
    alone = len(commands) == 1 and commands[0].keys().isdisjoint(["when", "sequencer"])
    return {"type": commands[0]["type"], "when": test} | commands[0] if alone else _sequence(commands, when=test)


def _only_if(test: str, commands: list[Json]) -> Json:
    """As `_under`, but a lone command's own test may be joined to it. In a Select, that would let later choices in."""
    if len(commands) != 1 or "when" not in commands[0] or "sequencer" in commands[0]:
        return _under(test, commands)
    tests = [each[2:-1] for each in dict.fromkeys([test, commands[0]["when"]])]
    joined = "&&".join(f"({each})" if "?" in each or "||" in each else each for each in tests)
    return commands[0] | {"when": f"${{{joined}}}"}


def _loop() -> Json:
    """Runs `do` while the tick's fuel is positive. A loop ends itself by making it negative."""
    runs = []
    for counts in LOOP_RUNS:
        run = _sequence("${do}", when=RUNNING)
        for count in counts:
            run = _sequence([run], when=RUNNING, repeatCount=count - 1)
        runs.append(run)
    assert sum(map(math.prod, LOOP_RUNS)) > MAX_LOOP_TURNS
    return {"parameters": ["do"], "commands": [*runs, set_value(FUEL, f"${{-{FUEL}}}")]}


class Commands:
    def __init__(
        self, writer: Writer, inlined: Procedure | None = None, session: SessionCommands | None = None
    ) -> None:
        self.writer, self.inlined, self.session = writer, inlined, session
        self.defined: Json = {}

    def of(self, procedure: Procedure) -> list[Json]:
        self.writer.names.allocate(procedure)
        return self.body(procedure.body)

    def body(self, body: Body) -> list[Json]:
        return [command for statement in body for command in self.statement(statement)]

    def statement(self, statement: Statement) -> list[Json]:
        match statement:
            case Assign():
                return [self.assign(statement)]
            case If():
                return self.branch(statement)
            case For():
                return [self.counted(statement)]
            case While():
                return self.repeated(statement)
            case Call(procedure=procedure) if procedure is self.inlined:
                return self.of(procedure)
            case Call(procedure=procedure, owner=owner):
                if procedure.name not in self.defined:
                    parameters = {"parameters": [HANDLE]} if procedure.pool else {}
                    self.defined[procedure.name] = parameters | {"commands": self.of(procedure)}
                if owner:
                    return [{"type": procedure.name, HANDLE: self.writer.value(owner)}]
                # A procedure that is all under one test need not be entered to fail it.
                first, *rest = self.defined[procedure.name]["commands"] or [{}]
                return [{"type": procedure.name} | ({"when": first["when"]} if "when" in first and not rest else {})]
        assert isinstance(statement, Effect)
        return self.effect(statement)

    def assign(self, assign: Assign) -> Json:
        component = None
        if owner := assign.owner:
            slot = (
                owner.args[0] if owner.op == "slot" else ops.outside(f"{self.writer.text(owner, level=ATOM)}.data", INT)
            )
            component = f"${{{SLOTS}[{self.writer.text(ops.arithmetic('+', slot, 1))}]}}"
        return set_value(self.writer.names.of(assign.var), self.writer.value(assign.value), component)

    def branch(self, branch: If) -> list[Json]:
        if not branch.otherwise:
            commands = self.body(branch.then)
            return [_only_if(self.writer.condition(branch.test), commands)] if commands or branch.test.faults else []
        choices: list[Json] = []
        rest: Body = [branch]
        while len(rest) == 1 and isinstance(choice := rest[0], If):
            choices.append(_under(self.writer.condition(choice.test), self.body(choice.then)))
            rest = choice.otherwise
        if last := self.body(rest):
            choices.append(last[0] if len(last) == 1 and "sequencer" not in last[0] else _sequence(last))
        return [{"type": "Select", "commands": choices}]

    def counted(self, loop: For) -> Json:
        # With no data, a Sequential would run once.
        guard = {} if loop.count.constant else {"when": self.writer.condition(_is_positive(loop.count))}
        data = ops.call("Array.range", RAW, loop.count)
        inner_loops: Body = [each for each in walk.statements(loop.body) if isinstance(each, For)]
        if any(loop.index in expr.reads for expr in _expressions(inner_loops)):  # Their `data` would hide ours.
            body = [Assign(loop.where, loop.index, ops.DATA), *loop.body]
        elif item := _only_item(loop):
            data, body = item.args[0], _replacing(loop.body, lambda expr: expr is item)
        else:
            body = _replacing(loop.body, lambda expr: expr.op == "read" and expr.value is loop.index)
        return _sequence(self.body(body), **guard, data=self.writer.value(data))

    def repeated(self, loop: While) -> list[Json]:
        self.defined.setdefault(LOOP, _loop())
        test = self.writer.condition(loop.test)
        spend = set_value(FUEL, f"${{{FUEL}>1?{FUEL}-1:{bundle.FAULT_TRAP}[{loop.fault}]??0}}")
        leave = set_value(FUEL, f"${{-{FUEL}}}")
        head = self.body(loop.head)
        turn = [spend, *self.body(loop.body), *head, _under(self.writer.condition(ops.not_(loop.test)), [leave])]
        return [*head, {"type": LOOP, "when": test, "do": turn}]

    def effect(self, effect: Effect) -> list[Json]:
        values = [self.writer.text(arg) for arg in effect.args]
        audible = {"when": "${!environment.disallowVideo}"}
        match effect.name:
            case "fault":
                return [_sequence([], when=f"${{{bundle.FAULT_TRAP}[{effect.value}]}}")]
            case "print":
                return [_sequence([], when=f"${{{bundle.PRINT_TRAP}[{values[0]}]}}")]
            case "report" | "finish" | "send" if self.session:
                return self.session(effect.name, values)
            case "play":
                return [{"type": PLAY_COMMANDS[effect.value], **audible, "url": f"${{{values[0]}}}"}]
            case "pause" | "resume":
                return [control_media(effect.value, "pause" if effect.name == "pause" else "play") | audible]
        return []


def _is_positive(count: Expr) -> Expr:
    return ops.truth(count) if count.op == "length" else ops.compare(">", count, 0)


def _expressions(body: Body) -> list[Expr]:
    return [expr for statement in walk.statements(body) for expr in walk.expressions(statement)]


def _replacing(body: Body, is_data: Callable[[Expr], bool]) -> Body:
    return walk.rewrite_body(body, walk.rewriter(lambda expr: ops.DATA if is_data(expr) else expr))


def _only_item(loop: For) -> Expr | None:
    """The `items[index]` that is all that a loop over an array makes of its index. APL would alter text or a list."""
    if loop.count.op != "length":
        return None
    index, roots = ops.read(loop.index), _expressions(loop.body)
    uses = [part for part in walk.parts(roots) if index in part.args]
    if index in roots or len(uses) != 1 or (uses[0].op, uses[0].args) != ("index", (loop.count.args[0], index)):
        return None
    if uses[0].type.kind not in ("int", "sprite", "handle") or uses[0].type.optional:
        return None
    run = (each for called in walk.reachable(Procedure("", loop.body)) for each in walk.statements(called.body))
    return None if any(isinstance(each, Assign) and each.var in loop.count.reads for each in run) else uses[0]
