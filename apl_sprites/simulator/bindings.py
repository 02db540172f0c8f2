"""Bindings, and the order in which a change spreads through them."""

from collections.abc import Callable
from heapq import heappop, heappush

from .formula import Branch, Formula
from .operators import RESOURCES
from .scope import Cell, Cells
from .values import Value, same
from .work import Counts

# Takes the new and the old value and runs the handler's first command. What it returns lets the handler go on.
ChangeHandler = Callable[[Value, Value], Callable[[], None]]


class Variable(Cell):
    """A value that SetValue or its own binding can change."""

    __slots__ = ("is_handling", "on_change", "readers", "source")

    def __init__(self, value: Value) -> None:
        self.value = value
        self.readers: set[Binding] = set()
        self.source: Binding | None = None
        self.on_change: ChangeHandler | None = None
        self.is_handling = False


class _WithLateNames(dict[str, Cell]):
    """A binding's cells, and those that `eval` looks up afresh."""

    def __init__(self, cells: Cells, scope: Cells) -> None:
        super().__init__(cells)
        self._scope = scope

    def __missing__(self, name: str) -> Cell:
        return self._scope[name]


class Binding:
    """A formula that is evaluated again whenever a variable that it read last time changes."""

    __slots__ = ("cells", "counts", "formula", "inputs", "is_cut", "is_due", "order", "path", "target", "terms")

    target: Variable | Callable[[Value], None]

    def __init__(self, formula: Formula, scope: Cells, order: int, counts: Counts) -> None:
        self.formula, self.order, self.counts = formula, order, counts
        # Names keep the meaning that they have now, even if the scope defines one of them later.
        self.cells = {name: scope[name] for name in (*formula.names, RESOURCES) if name[0] != "#"}
        if len(self.cells) <= len(formula.names):
            self.cells = _WithLateNames(self.cells, scope)
        self.inputs: set[Variable] = set()
        self.is_cut = self.is_due = False

    def follow(self, path: list[Branch]) -> None:
        """Depend on what was read along these branches."""
        self.path = path
        if self.is_cut:
            return
        terms, cells, inputs = 0, self.cells, set()
        for branch in (self.formula.trunk, *path):
            terms += branch[0]
            for name in branch[1:]:
                if (cell := cells[name]).__class__ is Variable:
                    inputs.add(cell)
        self.terms: int = terms
        if inputs != self.inputs:
            self._listen(inputs)

    def cut(self) -> None:
        """Stop following. As in the engine, an evaluation that is already due still takes place."""
        self._listen(set())
        self.is_cut = True

    def _listen(self, inputs: set[Variable]) -> None:
        for variable in self.inputs - inputs:
            variable.readers.remove(self)
        for variable in inputs - self.inputs:
            variable.readers.add(self)
        self.inputs = inputs


class Graph:
    """All of a document's bindings. Of those that are due, the one created first always runs next."""

    def __init__(self) -> None:
        self._bindings: list[Binding] = []
        self._due: list[int] = []
        # A SetValue changed something. Whoever ran that command calls `spread` before anything else happens.
        self.is_stirred = False

    def bind(self, formula: Formula, scope: Cells, counts: Counts) -> tuple[Value, Binding | None]:
        """A formula's first value and, if that can change, its binding, to which the caller gives a target."""
        if not formula.names:
            return formula(scope), None
        binding = Binding(formula, scope, len(self._bindings), counts)
        path: list[Branch] = []
        value = formula.function(binding.cells, path.append)
        binding.follow(path)
        if not binding.inputs:
            return value, None
        self._bindings.append(binding)
        return value, binding

    def assign(self, variable: Variable, value: Value) -> None:
        if variable.source:
            variable.source.cut()
            variable.source = None
        previous = variable.value
        if same(previous, value):
            return
        variable.value = value
        if variable.on_change and not variable.is_handling:
            variable.is_handling = True
            go_on = variable.on_change(value, previous)
            if self.is_stirred:
                self.spread()
            go_on()
            variable.is_handling = False
        self._wake_readers(variable)
        self.is_stirred = True

    def spread(self) -> None:
        """Evaluate what is due.

        When an onChange handler sets a value, the engine evaluates all that is due from inside that command, and only
        then wakes the readers of the handler's own variable. A list stands in for that recursion, which can go deep.
        """
        self.is_stirred = False
        interrupted: list[tuple[Variable, Callable[[], None]]] = []
        due, bindings = self._due, self._bindings
        while due or interrupted:
            if not due:
                self._finish_change(*interrupted.pop())
                continue
            binding = bindings[heappop(due)]
            binding.is_due = False
            path: list[Branch] = []
            value = binding.formula.function(binding.cells, path.append)
            if path != binding.path:
                binding.follow(path)
            counts = binding.counts
            counts.bindings += 1
            counts.terms += binding.terms
            if value.__class__ is list:
                counts.items += len(value)

            target = binding.target
            if not isinstance(target, Variable):
                target(value)
            elif not same(previous := target.value, value):
                target.value = value
                if target.on_change and not target.is_handling:
                    target.is_handling = True
                    go_on = target.on_change(value, previous)
                    if self.is_stirred:
                        self.is_stirred = False
                        interrupted.append((target, go_on))
                    else:
                        self._finish_change(target, go_on)
                else:
                    self._wake_readers(target)

    def _finish_change(self, variable: Variable, go_on: Callable[[], None]) -> None:
        go_on()
        variable.is_handling = False
        self._wake_readers(variable)

    def _wake_readers(self, variable: Variable) -> None:
        for binding in variable.readers:
            if not binding.is_due:
                binding.is_due = True
                heappush(self._due, binding.order)
