"""Make a quiet tick cheap, by keeping its tests in bindings.

Most of a tick's commands test for something rare: input, a script that is due, a label that has changed. The engine
parses such a test on every tick, but it works out a binding only when something that it reads has changed. So each run
of these commands goes under one guard: a binding that is false while none of them would do anything.
"""

import itertools
import re
from collections.abc import Sequence, Set

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.names import HANDLE, ROOT, SLOTS, TABLES
from apl_sprites.compiler.backend.tokens import TOKEN, block, expression_in, is_block, names_in, objects_in

ALWAYS = "true"
"""The guard of a command that may always do something."""
MAX_PARSED_TERMS = 2
"""A test that is no longer than this stays in its command."""
_BUILT_IN = {"true", "false", "null", "elapsedTime", TABLES}
_CALLED = re.compile(rf"\b(Math|Array|String)\.\w+|\b{TABLES}\.\w+|\.length\b")
_KNOWN_SLOT = re.compile(rf"{SLOTS}\[\d+\]")
_PLAIN_TEXT = re.compile(r"[\w ,.!?]*")


def guard_tick(game: Json, procedures: Json, clock: str, temporaries: Set[str], queues: Set[str]) -> None:
    """`game` is the component with the tick, whose first command must store a new value each time.

    `queues` are the variables that onChange handlers append to, which are empty on most ticks.
    """
    [handler] = game["handleTick"]
    guards = _Guards(procedures, {each["name"] for each in game["bind"]} - temporaries, clock, queues)
    handler["commands"] = guards.grouped(guards.with_clock_bound(game, handler["commands"]))
    game["bind"] += guards.bindings


def _bracketed(test: str, *looser: str) -> str:
    return f"({test})" if any(sign in _outside_brackets(test) for sign in looser) else test


def _outside_brackets(text: str) -> str:
    """The text, with what is in brackets or quotes blanked out."""
    text = re.sub(r"'[^']*'", lambda found: " " * len(found[0]), text)
    depths = itertools.accumulate((char in "([") - (char in ")]") for char in text)
    return "".join(" " if depth else char for char, depth in zip(text, depths, strict=True))


def _conjuncts(test: str) -> list[str]:
    outside = _outside_brackets(test)
    if "||" in outside or "?" in outside:
        return [test]
    ends = [-2, *(found.start() for found in re.finditer("&&", outside)), len(test)]
    return [test[start + 2 : end] for start, end in itertools.pairwise(ends)]


def _all(*tests: str) -> str:
    parts = dict.fromkeys(part for test in tests for part in _conjuncts(test))
    needed = [part for part in parts if part != ALWAYS] or [ALWAYS]
    return needed[0] if len(needed) == 1 else "&&".join(_bracketed(test, "||", "?") for test in needed)


def _any(*tests: str) -> str:
    return ALWAYS if ALWAYS in tests else "||".join(_bracketed(test, "?") for test in dict.fromkeys(tests)) or "false"


def _unwatched(test: str) -> str:
    """The test, reading through the game's handle."""
    names = names_in(test) - {"true", "false", "null", "Math", "Array", "String", TABLES}
    return TOKEN.sub(lambda token: f"{ROOT}.{token[0]}" if token[0] in names else token[0], test)


def _plain_text(value: object) -> str | None:
    """A value as an expression, if it is only a name, a truth value or plain words."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and _PLAIN_TEXT.fullmatch(value):
        return f"'{value}'"
    return text if (text := expression_in(value)) and text.isidentifier() else None


def _test(command: Json) -> str:
    return expression_in(command.get("when")) or ALWAYS


def _under(test: str, command: Json) -> Json:
    when = {} if test == ALWAYS else {"when": f"${{{test}}}"}
    return {"type": command["type"], **when} | {key: value for key, value in command.items() if key != "when"}


class _Guards:
    def __init__(self, procedures: Json, state: Set[str], clock: str, queues: Set[str]) -> None:
        self.procedures, self.state, self.clock, self.queues = procedures, set(state), clock, queues
        self.running = ALWAYS
        """Whether the game is running in this tick, once that has a binding."""
        self.bindings: list[Json] = []
        self._names: dict[str, str] = {}
        self._visited: set[str] = set()

    def bound(self, value: str) -> str:
        """The name of a binding with this value."""
        if value not in self._names:
            self._names[value] = f"_{len(self._names)}"
            self.state.add(self._names[value])
            self.bindings.append({"name": self._names[value], "value": f"${{{value}}}"})
        return self._names[value]

    def can_watch(self, text: str) -> bool:
        """A binding is not told when a sprite's field changes, and temporaries change too often."""
        tokens = TOKEN.findall(_CALLED.sub(" ", text))
        return all(token in self.state or token in _BUILT_IN or token[0] in "'0123456789" for token in tokens)

    def with_clock_bound(self, game: Json, commands: list[Json]) -> list[Json]:
        """Have the command that paces the tick advance the clock too, and note whether the game is running.

        That opens up the block that a running game enters, so that its last tests can share a guard with what follows.
        """
        pacing, *rest = commands
        advance = {"type": "SetValue", "property": self.clock, "value": f"${{{self.clock}+1}}"}
        at = next((at for at, each in enumerate(rest) if is_block(each) and each["commands"][:1] == [advance]), None)
        stores = sum(each.get("property") == self.clock for each in objects_in([game, self.procedures]))
        if at is None or stores > 1 or not self.can_watch(_test(rest[at])):
            return commands
        pace, [clock] = pacing["property"], [each for each in game["bind"] if each["name"] == self.clock]
        running = self.running = self.bound(_all(pace, _unwatched(_test(rest[at]))))
        game["bind"].remove(clock)
        now = f"{ROOT}.{self.clock}"
        self.bindings.append(clock | {"value": f"${{{pace}&&{running}?{now}+1:{now}??{clock['value']}}}"})
        opened = [_under(_all(running, _test(each)), each) for each in rest[at]["commands"][1:]]
        return [*rest[:at], pacing, *opened, *rest[at + 1 :]]

    def grouped(self, commands: list[Json]) -> list[Json]:
        """The commands, with each run of those that are seldom needed under one guard."""
        result: list[Json] = []
        guarded = [(command, self.guard(command)) for command in commands]
        for is_usual, group in itertools.groupby(guarded, lambda pair: pair[1] == ALWAYS):
            run, guards = zip(*group, strict=True)
            if is_usual:
                result += map(self.usual, run)
            elif len(run) > 1:
                result.append(self.group(run, guards))
            else:
                result.append(_under(self.shortened(_all(guards[0], *_conjuncts(_test(run[0])))), run[0]))
        return result

    def group(self, run: Sequence[Json], guards: Sequence[str]) -> Json:
        """Whether the game is running cannot change within a tick, so one test of it serves a whole run."""
        shared = self.running if all(_conjuncts(guard)[0] == self.running for guard in guards) else ALWAYS

        def rest(test: str) -> str:
            return _all(*(part for part in _conjuncts(test) if part != shared))

        guard = _all(shared, _any(*(self.apart(rest(guard)) for guard in guards)))
        return block([_under(rest(_test(command)), command) for command in run], self.bound(guard))

    def apart(self, guard: str) -> str:
        """A guard that is worked out on every tick gets a binding of its own, to spare its neighbours."""
        is_restless = names_in(guard) & {self.clock, "elapsedTime"} and len(TOKEN.findall(guard)) > 4
        return self.bound(guard) if is_restless else guard

    def usual(self, command: Json) -> Json:
        """A command that runs on most ticks, though those inside it may not."""
        command = self.with_callee_test(command)
        if is_block(command):
            command = command | {"commands": self.grouped(command["commands"])}
        elif command["type"] == "Select":
            command = command | {"commands": list(map(self.usual, command["commands"]))}
        elif (procedure := self.procedures.get(command["type"])) and command["type"] not in self._visited:
            self._visited.add(command["type"])
            procedure["commands"] = self.grouped(procedure["commands"])
        return _under(self.shortened(_test(command)), command) if "when" in command else command

    def with_callee_test(self, call: Json) -> Json:
        """A call on a known slot first makes the tests that its procedure starts with, which are likely to fail."""
        sprite = expression_in(call.get(HANDLE)) or ""
        if not _KNOWN_SLOT.fullmatch(sprite):
            return call
        test = _any(*(_conjuncts(_test(each))[0] for each in self.procedures[call["type"]]["commands"]))
        if not names_in(test) <= {HANDLE, self.clock}:
            return call
        test = TOKEN.sub(lambda token: sprite if token[0] == HANDLE else token[0], test)
        own = _conjuncts(_test(call))
        start = list(itertools.takewhile(self.can_watch, own))
        return _under(_all(*start, test, *own[len(start) :]), call)

    def shortened(self, test: str) -> str:
        """The test, with a binding for as much of its start as one can watch."""
        parts = list(dict.fromkeys(_conjuncts(test)))
        start = list(itertools.takewhile(self.can_watch, parts))
        if len(TOKEN.findall(watched := _all(*start))) <= MAX_PARSED_TERMS:
            return _all(*parts)
        return _all(self.bound(watched), *parts[len(start) :])

    def changed_by(self, commands: list[Json]) -> set[str]:
        found, seen, queue = set(), set(), [commands]
        for body in queue:
            for each in objects_in(body):
                found.add(each.get("property", ""))
                if (name := each.get("type")) in self.procedures and name not in seen:
                    seen.add(name)
                    queue.append(self.procedures[name]["commands"])
        return found

    def guard(self, command: Json) -> str:
        """A test that a binding can watch, that seldom holds, and that fails only if the command would do nothing."""
        test, inner = self.parts_of_guard(command)
        return ALWAYS if inner is None else _all(test, inner)

    def parts_of_guard(self, command: Json) -> tuple[str, str | None]:
        """What can be watched of its own test, and a further test, which is None if the two would often hold.

        A test is taken to hold seldom if it reads the clock, a queue, or something that the command changes.
        """
        test = _all(*itertools.takewhile(self.can_watch, _conjuncts(_test(command))))
        if test != ALWAYS and (
            names_in(test) & {self.clock, *self.queues} or names_in(test) & self.changed_by([command])
        ):
            return test, ALWAYS
        effect = self.effect(command)
        return test, None if effect == ALWAYS else effect

    def effect(self, command: Json) -> str:
        """As `guard`, for a command whose own test has passed."""
        if command["type"] == "SetValue" and "componentId" not in command:
            name, value = command["property"], command["value"]
            if isinstance(value, int) and not isinstance(value, bool) and self.can_watch(name):
                return f"{name}!={value}"
            text = _plain_text(value)
            is_copy = text and text != self.clock and self.can_watch(f"{name} {text}")
            return f"Array.indexOf([{text}],{name})" if is_copy else ALWAYS
        if command["type"] == "Select" and all(self.can_watch(_test(each)) for each in command["commands"]):
            guard = "false"
            for test, inner in map(self.parts_of_guard, reversed(command["commands"])):
                if inner is None:
                    return ALWAYS
                guard = _all(test, inner) if guard == "false" else f"{_bracketed(test, '?')}?{inner}:{guard}"
            return guard
        if is_block(command) and command["commands"]:  # An empty one is a trap, whose test is its effect.
            return _any(*map(self.guard, command["commands"]))
        if (procedure := self.procedures.get(command["type"])) and "parameters" not in procedure:
            return _any(*map(self.guard, procedure["commands"]))
        return ALWAYS
