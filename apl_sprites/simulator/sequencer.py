"""Runs lists of commands.

The engine passes control through its clock after every command, and once more after each that held others and had to
wait. Each `yield 0.0` here is one such pass, and their number decides how threads interleave. Each generator returns
whether it waited at all.
"""

from collections.abc import Callable, Generator, Iterator

from .commands import Command, Macro, command_list
from .component import Component, ComponentView
from .effects import EFFECTS, Run
from .engine import FINISH_EVENT
from .errors import Unsupported
from .formula import as_array, evaluate
from .page import Page, refuse_others
from .scope import Cell, Scope
from .timers import Thread
from .values import FALSY, Json, Value, as_long, as_number, as_text

Steps = Generator[float, None, bool]

_MAIN = None  # A document can give a sequencer any name, even "".


def event_scope(component: Component, handler: str, /, **details: Value) -> Scope:
    return component.scope.child(event={"source": ComponentView(component, handler), **details})


class Sequencer:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._running: dict[str | None, list[Thread]] = {}
        self._macros: dict[str, Macro] = {}
        self._handlers: dict[int, list[Command]] = {}

    def handler(self, definitions: Value) -> list[Command]:
        """The commands of a handler in the document, which all of a pool's components share."""
        if id(definitions) not in self._handlers:
            self._handlers[id(definitions)] = command_list(definitions)
        return self._handlers[id(definitions)]

    def stop_main(self) -> None:
        self._stop(_MAIN)

    def run_main(self, commands: list[Command], scope: Scope, source: Component | None) -> None:
        if commands:
            self._take_over(_MAIN, self._each(commands, scope, self._run(source, is_fast=False)))

    def media_event(self, video: Component, name: str) -> None:
        """Run a Video's handler, on the sequencer that each Video has for that."""
        if definitions := video.handlers.get("on" + name):
            steps = self._each(self.handler(definitions), event_scope(video, name), self._run(video, is_fast=False))
            self._take_over("VIDEO" + video.uid, steps)

    def fast(self, commands: list[Command], scope: Scope, source: Component) -> Thread:
        """A thread, yet to start, that nothing can stop and that skips delays."""
        return self._thread(_reporting(self._each(commands, scope, self._run(source, is_fast=True))))

    def change_handler(self, component: Component, definitions: Value) -> Callable[[Value, Value], Callable[[], None]]:
        def handle(current: Value, previous: Value) -> Callable[[], None]:
            scope = event_scope(component, "Change", current=current, previous=previous)
            thread = self.fast(self.handler(definitions), scope, component)
            thread.step()
            return thread.schedule

        return handle

    def start_ticking(self, component: Component, handler: Json, period: float) -> None:
        def tick() -> None:
            scope = event_scope(component, "Tick")
            component.counts.ticks += 1
            if evaluate(handler.get("when", True), scope) not in FALSY:
                self.fast(self.handler(handler.get("commands")), scope, component).resume()
            self._page.clock.after(period, tick)

        self._page.clock.after(period, tick)

    def mount(self) -> None:
        """Run every onMount side by side on the main sequencer."""
        components = [component for component in self._page.root.walk() if component.handlers.get("onMount")]
        unfinished = len(components)

        def report() -> Iterator[float]:
            nonlocal unfinished
            yield 0.0
            unfinished -= 1
            if not unfinished:
                yield from (0.0, 0.0)

        def steps(component: Component) -> Iterator[float]:
            commands = self.handler(component.handlers["onMount"])
            if (yield from self._each(commands, event_scope(component, "Mount"), self._run(component, is_fast=False))):
                yield from report()

        threads = self._running[_MAIN] = [self._thread(steps(component)) for component in components]
        for index in [index for index, thread in enumerate(threads) if not thread.resume()]:
            threads[index] = self._thread(report())  # those that never waited report once all have begun
            threads[index].resume()

    def _run(self, source: Component | None, is_fast: bool) -> Run:
        return Run(source, is_fast, "", source.counts if source else self._page.work.entries[(), ()])

    def _thread(self, steps: Iterator[float]) -> Thread:
        return Thread(steps, self._page.clock, self._page.graph)

    def _stop(self, name: str | None) -> None:
        for thread in self._running.pop(name, ()):
            thread.stop()

    def _take_over(self, name: str | None, steps: Steps) -> bool:
        """Start a thread in place of a sequencer's own, and say whether it outlasts its first step."""
        self._stop(name)
        thread = self._thread(_reporting(steps))
        if not thread.resume():
            return False
        if name in self._running:  # that first step started another on the same sequencer, and the other wins
            thread.stop()
        else:
            self._running[name] = [thread]
        return True

    def _hand_over(self, command: Command, scope: Scope, run: Run) -> None:
        """Move a command to the sequencer that it names, which also takes it out of fast mode."""
        if not self._take_over(run.sequencer, self._perform(command, scope, run._replace(is_fast=False))):
            # The engine sets a timer and drops it, which reorders the timers that fall due together.
            self._page.clock.cancel(self._page.clock.after(0.0, lambda: None))

    def _each(self, commands: list[Command], scope: Scope, run: Run) -> Steps:
        waited = False
        for command in commands:
            if not _admit(command, scope, run):
                continue
            if command.is_plain and (effect := EFFECTS.get(command.kind)):
                effect(self._page, command, scope, run)
            else:
                inner_scope, inner_run = (scope, run) if command.is_plain else self._enter(command, scope, run)
                if inner_run.sequencer != run.sequencer:
                    self._hand_over(command, inner_scope, inner_run)
                    continue
                yield from self._perform(command, inner_scope, inner_run)
            yield 0.0
            waited = True
        return waited

    def _enter(self, command: Command, scope: Scope, run: Run) -> tuple[Scope, Run]:
        """Bind a user-defined command's parameters, and settle which sequencer a command belongs to."""
        if not command.is_built_in:
            macro = self._macro(command.kind)
            refuse_others(command.definition, macro.accepted, f"a call of the command {command.kind}")
            if macro.parameters:
                scope = scope.child()
            for name, default in macro.parameters:
                value = command.parts[name](scope) if name in command.parts else None
                scope[name] = Cell(evaluate(default, scope) if value is None else value)
            calls = run.calls if command.kind in run.calls[-1:] else (*run.calls, command.kind)
            counts = self._page.work.entries[run.source.layouts if run.source else (), calls]
            run = Run(run.source, run.is_fast, run.sequencer, counts, calls)
        if "sequencer" in command.parts:
            run = run._replace(sequencer=as_text(command.parts["sequencer"](scope)))
        return scope, run

    def _macro(self, name: str) -> Macro:
        if name not in self._macros:
            if name not in self._page.macros:
                raise Unsupported(f'the command "{name}", and the document does not define it')
            self._macros[name] = Macro(name, self._page.macros[name])
        return self._macros[name]

    def _perform(self, command: Command, scope: Scope, run: Run) -> Steps:
        delay = as_number(command.parts["delay"](scope)) if "delay" in command.parts else 0.0
        is_delayed = 1 <= delay < 2**31 and command.is_built_in and not run.is_fast  # a macro's delay is ignored
        if is_delayed:
            yield delay // 1
            yield 0.0
        if command.kind == "Sequential":
            waited = yield from self._sequential(command, scope, run)
        elif command.kind == "Select":
            waited = yield from self._select(command, scope, run)
        elif command.kind == "Finish":
            self._page.events.append({"type": FINISH_EVENT, "reason": 1})
            self.stop_main()
            self._running[_MAIN] = []  # This also stops a thread that is still in its first step.
            waited = False
        elif command.is_built_in:
            EFFECTS[command.kind](self._page, command, scope, run)
            waited = False
        else:
            waited = yield from self._each(self._macro(command.kind).body.commands(scope), scope, run)
        if waited:
            yield 0.0
        return waited or is_delayed

    def _sequential(self, command: Command, scope: Scope, run: Run) -> Steps:
        data = _data(command, scope)
        repeats = as_long(command.parts["repeatCount"](scope)) if "repeatCount" in command.parts else 0
        body, waited = command.body.commands(scope), bool(data)
        for _ in range(max(repeats, 0) + 1):
            for inner in _data_scopes(data, scope):
                waited |= yield from self._each(body, inner, run)
                if data:
                    yield 0.0
        return waited

    def _select(self, command: Command, scope: Scope, run: Run) -> Steps:
        choices = command.body.commands(scope)
        for inner in _data_scopes(_data(command, scope), scope):
            for choice in choices:
                if _admit(choice, inner, run):
                    # The choice runs right here, whatever sequencer it names, and does not inherit this one's name.
                    detached = run._replace(sequencer="") if run.sequencer else run
                    return (yield from self._perform(choice, *self._enter(choice, inner, detached)))
        return (yield from self._each(command.otherwise.commands(scope), scope, run))


def _reporting(steps: Steps) -> Iterator[float]:
    if (yield from steps):
        yield 0.0


def _admit(command: Command, scope: Scope, run: Run) -> bool:
    counts = run.counts
    if command.when:
        counts.parsed += command.when.size
        if command.when(scope) in FALSY:
            counts.skipped += 1
            return False
    counts.commands += 1
    counts.parsed += command.size
    return True


def _data(command: Command, scope: Scope) -> list[Value]:
    if "data" not in command.parts:
        return []
    return as_array(command.parts["data"](scope), scope)


def _data_scopes(data: list[Value], scope: Scope) -> Iterator[Scope]:
    """With no data, even an empty array, the commands run once."""
    if not data:
        yield scope
    for index, datum in enumerate(data):
        yield scope.child(data=datum, index=float(index), length=float(len(data)))
