"""Bounds check elimination, by an abstract interpretation that follows shapes from statement to statement.

It drops the checks on indexes, capacities and overflow that cannot fail, replaces a length that is fixed, bounds the
turns of each For, and makes a For of a While that counts up to a bound. A field that holds a list, a tuple or a text
has one shape for the whole program. One that holds a number has its range from `Ranges`.

A loop also follows how much each variable grows in one turn. So a list that gets an item in each of eight turns is
known to have eight. It needs a body with no exits.
"""

import math
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cache, reduce

from apl_sprites.compiler.analysis import shapes
from apl_sprites.compiler.analysis.effects import Footprints
from apl_sprites.compiler.analysis.ranges import ANY, NO_VALUE, PATIENCE, Interval, Ranges, corners, hull, is_number
from apl_sprites.compiler.analysis.shapes import NOTHING, UNKNOWN, Shape, add, join, meet
from apl_sprites.compiler.analysis.symbolic import initial, tests_of
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import SELF, Assign, Body, Effect, Expr, For, If, Program, Statement, Try, Var, While
from apl_sprites.compiler.ir.types import INT, zero

MAX_FACTS = 24
MAX_NARROWED_TERMS = 300
"""In a larger expression, a condition does not narrow what it guards."""
MAX_DEFINED = 9
MAX_COUNTED_TURNS = 24
SAME: Interval = (0, 0)
HOLDS, FAILS = Shape((1, 1)), Shape((0, 0))


def eliminate_bounds_checks(program: Program, ranges: Ranges) -> None:
    """Interprets each procedure until all is settled. The last run of each then gives its new body."""
    inside = {procedure: list(walk.statements(procedure.body)) for procedure in program.procedures}
    stored = {each.var for body in inside.values() for each in body if isinstance(each, Assign)}
    fields = {
        var for var in stored if not (var.temporary or var.external) and var.type.kind in ("list", "tuple", "str")
    }
    interpreter, bodies, mentions = _Interpreter(ranges, fields), {}, {}
    for procedure, body in inside.items():
        roots = [expr for each in body for expr in walk.expressions(each)]
        assigns = any(isinstance(each, Assign) and each.var in fields for each in body)
        if assigns or any(isinstance(each, For | While) for each in body) or any(root.faults for root in roots):
            mentions[procedure] = {var for root in roots for var in root.reads} | {
                each for each in body if walk.bodies(each)
            }
    pending = list(mentions)
    while pending:
        interpreter.changed = set()
        for procedure in pending:
            bodies[procedure] = interpreter.body(procedure.body, _Point())
        pending = [each for each, mentioned in mentions.items() if not interpreter.changed.isdisjoint(mentioned)]
    for procedure, body in bodies.items():
        procedure.body = body


@dataclass
class _Point:
    """What is known at a point in the code."""

    values: dict[Var, Shape] = field(default_factory=dict)
    facts: dict[Expr, Shape] = field(default_factory=dict)
    """What tests have shown of other expressions."""
    growth: dict[Var, Interval] = field(default_factory=dict)
    """Of a number or a length, since the innermost loop's turn began."""
    handled: bool = False
    """A fault here ends the handler."""
    reached: bool = True
    definitions: dict[Var, Expr] = field(default_factory=dict)
    """What some temporaries still equal. A test of its operands then narrows the temporary too."""

    def copy(self) -> _Point:
        values, facts, growth = dict(self.values), dict(self.facts), dict(self.growth)
        return _Point(values, facts, growth, self.handled, self.reached, dict(self.definitions))

    def become(self, other: _Point) -> None:
        vars(self).update(vars(other))

    def forget_facts(self, changed: set[Var]) -> None:
        self.facts = {expr: shape for expr, shape in self.facts.items() if changed.isdisjoint(expr.reads)}
        recent = list(self.definitions.items())[-MAX_FACTS:]
        self.definitions = {
            var: value for var, value in recent if var not in changed and changed.isdisjoint(value.reads)
        }

    def forget(self, changed: set[Var]) -> None:
        self.forget_facts(changed)
        for var in changed:
            self.values.pop(var, None)
            self.growth[var] = ANY

    def joined(self, other: _Point) -> _Point:
        if not (self.reached and other.reached):
            return self if self.reached else other
        values = {var: shape for var, shape in (other.values | self.values).items() if var.temporary}
        for var, shape in self.values.items():
            if theirs := other.values.get(var):
                values[var] = shape if shape is theirs else join(shape, theirs)
        facts = {expr: join(shape, other.facts[expr]) for expr, shape in self.facts.items() if expr in other.facts}
        growth = self.growth | other.growth
        for var, _ in self.growth.items() ^ other.growth.items():
            growth[var] = hull(self.growth.get(var, SAME), other.growth.get(var, SAME))
        definitions = {var: value for var, value in self.definitions.items() if other.definitions.get(var) is value}
        return _Point(values, facts, growth, self.handled, definitions=definitions)


def _extent(var: Var) -> str:
    return "number" if var.type.numeric else "length"


def _times(turns: Interval, growth: Interval) -> Interval:
    return corners(lambda x, y: x and y and x * y, turns, growth)


def _limited(var: Var, shape: Shape, before: Shape, growth: Interval) -> Shape:
    """Narrows a shape to what it was before, plus its growth since."""
    extent = _extent(var)
    if growth[0] == -math.inf and growth[1] == math.inf:
        return shape
    narrowed = meet(getattr(shape, extent), add(getattr(before, extent), growth))
    return shape._replace(number=narrowed) if extent == "number" else shape._replace(length=narrowed)


class _Interpreter:
    def __init__(self, ranges: Ranges, fields: set[Var]) -> None:
        self.ranges, self.footprints, self.of_constant = (
            ranges,
            Footprints(),
            cache(lambda expr: shapes.of_constant(expr.value)),
        )
        self.found: dict[Hashable, Shape] = {}
        """What has been found so far of each field, and at the end of each loop's turn."""
        for var in fields:
            first = var.initial or ops.const(zero(var.type), var.type)
            self.found[var] = self.of_constant(first) if first.constant else UNKNOWN
        self.grown: Counter[Hashable] = Counter()
        self.changed: set[Var | Statement] = set()

    def note(self, key: Hashable, shape: Shape, owner: Var | Statement) -> None:
        old = self.found.get(key, NOTHING)
        if (new := join(old, shape, self.grown[key] > PATIENCE)) != old:
            self.grown[key] += owner not in self.changed or key is not owner
            self.found[key] = new
            self.changed.add(owner)

    def of_var(self, var: Var, point: _Point) -> Shape:
        if var in point.values:
            return point.values[var]
        if var.temporary or var in self.found:
            return self.found.get(var, NOTHING)
        return Shape(self.ranges.of(initial(var)), whole=var.type.whole) if var.type.numeric else UNKNOWN

    def body(self, body: Body, point: _Point) -> Body:
        result: Body = []
        for statement in body:
            if point.reached:
                result += self.statement(statement, point)
        return result

    def statement(self, statement: Statement, point: _Point) -> Body:
        if isinstance(statement, For | While):
            return [self.loop(statement, point)]
        evaluator = _Evaluator(self, point)
        statement = walk.with_expressions(statement, evaluator.simplified)
        match statement:
            case Assign(var=var, value=value):
                shape = evaluator.shape(value)
                point.growth[var] = add(point.growth.get(var, SAME), evaluator.growth(value, var))
                point.forget_facts({var})
                if var in self.found:
                    self.note(var, shape, var)
                if not (var.pool or var.external):
                    point.values[var] = shape
                if (
                    var.temporary
                    and value.type.kind == "int"
                    and value.size <= MAX_DEFINED
                    and not value.faults
                    and var not in value.reads
                ):
                    point.definitions[var] = value
            case If(test=test) if test.constant:
                return self.body(statement.then if test.value else statement.otherwise, point)
            case If(where=where, test=test):
                yes, no = evaluator.given(test, True), evaluator.given(test, False)
                statement = If(where, test, self.body(statement.then, yes), self.body(statement.otherwise, no))
                point.become(yes.joined(no))
            case Try():
                body = self.body(statement.body, replace(point.copy(), handled=True))
                point.forget(self.footprints.assigned([statement]))
                return [replace(statement, body=body, rescue=self.body(statement.rescue, point.copy()))]
            case Effect(name="fault"):
                point.reached = not point.handled
            case _:
                point.forget(self.footprints.assigned([statement]))
        return [statement]

    def loop(self, loop: For | While, point: _Point) -> Statement:
        assigned = self.footprints.assigned([loop])
        before = {var: self.of_var(var, point) for var in assigned if not (var.pool or var.external)}
        most = self.found.get((loop, "turns"), FAILS).number[1]
        turn = replace(point.copy(), growth={})
        turn.forget_facts(assigned)
        for var, shape in before.items():
            growth = self.found.get((loop, var, "growth"), FAILS).number
            earlier = (0, max(most - isinstance(loop, For), 0))
            turn.values[var] = _limited(
                var, join(shape, self.found.get((loop, var), NOTHING)), shape, _times(earlier, growth)
            )
        new, turns, leaving = (
            self.counted(loop, point, turn, assigned) if isinstance(loop, For) else self.repeated(loop, turn, before)
        )
        if turn.reached:
            for var in before:
                self.note((loop, var), self.of_var(var, turn), loop)
                self.note((loop, var, "growth"), Shape(turn.growth.get(var, SAME)), loop)
        self.note((loop, "turns"), Shape((0, turns[1])), loop)
        grown = {var: _times(turns, turn.growth.get(var, SAME)) if turn.reached else ANY for var in assigned}
        for var, shape in before.items():
            grown[var] = add(grown[var], leaving.growth.get(var, SAME)) if isinstance(loop, While) else grown[var]
            leaving.values[var] = _limited(var, self.of_var(var, leaving), shape, grown[var])
        leaving.growth = point.growth | {var: add(point.growth.get(var, SAME), each) for var, each in grown.items()}
        point.become(leaving)
        return new

    def counted(self, loop: For, point: _Point, turn: _Point, assigned: set[Var]) -> tuple[Statement, Interval, _Point]:
        """The new loop, its turns, and what is known after it. `turn` goes from the start of a turn to its end."""
        evaluator = _Evaluator(self, turn if loop.live else point)
        count = evaluator.simplified(loop.count)
        least, most = evaluator.shape(count).number
        most = max(min(most, loop.most), 0)
        least = min(max(least, 0), most) if point.handled and not (loop.stop or loop.live) else 0
        stop = loop.stop and _Evaluator(self, turn).simplified(loop.stop)
        turn.values[loop.index] = Shape((0, max(most - 1, 0)))
        if loop.live or assigned.isdisjoint(count.reads):
            turn.facts[ops.bare(ops.compare("<", ops.read(loop.index), count))] = HOLDS
        if stop:
            turn.become(_Evaluator(self, turn).given(stop, False))
        body = self.body(loop.body, turn)
        leaving = turn.copy() if least and turn.reached else point.joined(turn).copy()
        leaving.forget_facts(assigned)
        live = loop.live and not count.constant
        return replace(loop, count=count, stop=stop, body=body, live=live, most=most), (least, most), leaving

    def repeated(self, loop: While, turn: _Point, before: dict[Var, Shape]) -> tuple[Statement, Interval, _Point]:
        head = self.body(loop.head, turn)
        evaluator = _Evaluator(self, turn)
        test = evaluator.simplified(loop.test)
        leaving = evaluator.given(test, False) if turn.handled else turn.copy()  # The cap may end it too.
        turn.become(evaluator.given(test, True))
        counters = {var: turn.values[var].number for var in before if not loop.head and is_number(ops.read(var))}
        body = self.body(loop.body, turn)
        most = math.inf
        for var, (low, high) in counters.items():
            (least, greatest), (slowest, fastest) = before[var].number, turn.growth.get(var, SAME)
            room, step = (high - least, slowest) if slowest > 0 else (greatest - low, -fastest)
            if step > 0 and room < math.inf:
                most = min(most, math.floor(max(room, -step) / step) + 1 if step < math.inf else 1)
        most = 0 if test is ops.FALSE and not loop.head else most
        if most <= MAX_COUNTED_TURNS and not test.faults:
            index, stop = Var("turn", INT, temporary=True), ops.bare(ops.not_(test))
            return For(loop.where, index, ops.number(most), body, stop=stop, most=most), (0, most), leaving
        return replace(loop, head=head, test=test, body=body), (0, most), leaving


class _Evaluator:
    """Simplifies expressions at one point, and gives their shapes."""

    def __init__(self, interpreter: _Interpreter, point: _Point, outer: _Evaluator | None = None) -> None:
        self.interpreter, self.point = interpreter, point
        self.done: dict[Expr, tuple[Expr, Shape]] = {}
        self.outer = outer

    def simplified(self, expr: Expr) -> Expr:
        return self.visit(expr)[0]

    def shape(self, expr: Expr) -> Shape:
        return self.visit(ops.bare(expr))[1]

    def visit(self, expr: Expr) -> tuple[Expr, Shape]:
        if expr.constant:
            return expr, self.interpreter.of_constant(expr)
        if expr not in self.done:
            is_large = self.outer and expr.size > MAX_NARROWED_TERMS / 10 and expr in self.outer.done
            new, shape = self.outer.done[expr] if self.outer and is_large else self.evaluated(expr)
            if fact := self.point.facts.get(new):
                shape = shape._replace(number=meet(shape.number, fact.number))
                if new.type.kind == "bool" and fact in (HOLDS, FAILS) and not new.type.optional:
                    new = ops.TRUE if fact == HOLDS else ops.FALSE
            if (
                (new.op == "length" or new.value == "String.length")
                and shape.number[0] == shape.number[1]
                and not new.faults
            ):
                new = ops.number(int(shape.number[0]))
            self.done[expr] = self.done[new] = new, shape
        return self.done[expr]

    def evaluated(self, expr: Expr) -> tuple[Expr, Shape]:
        if expr.op in ("select", "and", "or"):
            return self.choice(expr)
        if expr.op == "fault":
            return expr, NOTHING if self.point.handled else self.shape(expr.args[0])
        if expr.op == "read" and (copied := self.point.definitions.get(expr.value)) and not copied.args:
            return self.visit(copied)
        new = ops.bare(ops.rebuild(expr, {arg: self.simplified(arg) for arg in expr.args}))
        if new.op != expr.op or new.constant:
            return self.visit(new)
        folded = ops.bare(self.folded(new))
        return (new, self.derived(new)) if folded is new else self.visit(folded)

    def choice(self, expr: Expr) -> tuple[Expr, Shape]:
        test = self.simplified(expr.args[0])
        done, shape = {expr.args[0]: test}, NOTHING
        for number, arm in enumerate(expr.args[1:]):
            holds = number == 0 and expr.op != "or"
            if test.constant and bool(test.value) != holds:
                done.setdefault(arm, arm)
                continue
            narrows = arm.size <= MAX_NARROWED_TERMS and not (arm.constant or test.constant or arm.op == "fault")
            inner = _Evaluator(self.interpreter, self.given(test, holds), self) if narrows else self
            new, found = inner.visit(arm)
            done[arm], shape = arm if expr.args.count(arm) > 1 else new, join(shape, found)
        done[expr.args[0]] = test
        return ops.bare(ops.rebuild(expr, done)), shape if expr.op == "select" and expr.type.kind != "bool" else UNKNOWN

    def given(self, test: Expr, holds: bool) -> _Point:
        """What is known where a simplified test has this outcome."""
        point = self.point.copy()
        for part, outcome in tests_of(test, holds):
            if part.type.kind == "bool":
                point.facts[part] = HOLDS if outcome else FAILS
            if part.op == "truth" and part.args[0].op == "length":
                self.narrow(point, part.args[0], (1, math.inf) if outcome else SAME)
            elif part.op in ("<", "<=", ">", ">=") and all(map(is_number, part.args)):
                small, large = part.args if (part.op[0] == "<") == outcome else part.args[::-1]
                low, high = self.shape(small), self.shape(large)
                gap = (len(part.op) == 1) == outcome and low.whole and high.whole
                self.narrow(point, small, (-math.inf, high.number[1] - gap))
                self.narrow(point, large, (low.number[0] + gap, math.inf))
        point.facts = dict(list(point.facts.items())[-MAX_FACTS:])
        return point

    def narrow(self, point: _Point, expr: Expr, bounds: Interval) -> None:
        if expr.op == "read" and expr.value in point.values:
            shape = point.values[expr.value]
            point.values[expr.value] = shape._replace(number=meet(shape.number, bounds))
        elif not expr.constant:
            point.facts[expr] = Shape(meet(point.facts.pop(expr, UNKNOWN).number, bounds))
        if expr.op == "length" and expr.args[0].op == "read" and (var := expr.args[0].value) in point.values:
            if not var.type.optional:
                point.values[var] = point.values[var]._replace(length=meet(point.values[var].length, bounds))
        elif expr.op == "+" and expr.args[1].constant and expr.type.whole:
            self.narrow(point, expr.args[0], add(bounds, (-expr.args[1].value,) * 2))
        elif expr.value == "Math.abs" and expr.op == "call":
            self.narrow(point, expr.args[0], (-bounds[1], bounds[1]))

    def is_within(self, items: Expr, at: Expr, from_end: bool = False) -> bool:
        """Whether an index is surely that of an item."""
        if not is_number(at):
            return False
        length = ops.bare(ops.length(items))
        (low, high), shortest = self.shape(at).number, self.shape(length).number[0]
        is_below = high < shortest or self.point.facts.get(ops.bare(ops.compare("<", at, length))) == HOLDS
        return is_below and -shortest * from_end <= low <= high and shortest < math.inf

    def folded(self, expr: Expr) -> Expr:
        args = expr.args
        if expr.op == "concat" and len(args) == 3 and args[1].op == "array" and len(args[1].args) == 1:
            found_store = self.spliced(args)
            if found_store and found_store[1] == SAME:
                return ops.stored(found_store[0], args[0].args[2], args[1].args[0], expr.type)
        if expr.op == "coalesce" and args[0].op == "index":
            items, at = args[0].args
            if items.type.optional and items.op == "index":  # One check serves for a row and its item.
                items = self.folded(ops.bare(ops.make("coalesce", items.type.required, items, args[1])))
            if items.constant:
                is_full = isinstance(items.value, tuple) and None not in items.value
            else:
                holds_none = items.type.kind != "list" or items.type.item.optional or items.type.item.kind == "none"
                is_full = not (holds_none or items.type.optional or items.op == "coalesce")
            is_sure = is_full and self.is_within(items, at, from_end=True)
            return ops.bare(ops.index(items, at, args[0].type.required)) if is_sure else expr
        if expr.op not in ("<", "<=", ">", ">=", "==", "truth", "mod", "call") or not all(map(is_number, args)):
            return expr
        found = [self.shape(arg) for arg in args]
        if any(each.number[0] > each.number[1] for each in found) or not found:
            return expr
        (low, high), (least, most) = found[0].number, found[-1].number
        if expr.op == "mod" and least > 0:
            if found[0].whole and least == most == 1 and not expr.faults:
                return ops.number(0)
            if low >= 0:
                return args[0] if high < least and not args[1].faults else ops.make("rem", expr.type, *args)
            if low >= -least and expr.type.whole and args[1].constant:
                return ops.arithmetic("rem", ops.make("+", expr.type, *args), args[1], expr.type)
        if expr.faults or expr.op == "mod":
            return expr
        if expr.op != "call":
            return self.interpreter.ranges.decided(expr, (low, high), (least, most) if args[1:] else SAME)
        if expr.value == "Math.isFinite" and -math.inf < low and high < math.inf:
            return ops.TRUE
        if expr.value in ("Math.min", "Math.max") and len(args) == 2 and (high <= least or most <= low):
            return args[(high <= least) == (expr.value == "Math.max")]
        return expr

    def derived(self, expr: Expr) -> Shape:
        args = [self.shape(arg) for arg in expr.args]
        match expr.op, expr.value:
            case "read", var if var in self.point.definitions:
                shape = self.interpreter.of_var(var, self.point)
                return shape._replace(number=meet(shape.number, self.shape(self.point.definitions[var]).number))
            case "read", var if expr.args in ((), (SELF,)) or var.type.numeric:
                return self.interpreter.of_var(var, self.point)
            case ("length", _) | ("call", "String.length"):
                items = expr.args[0].type
                if items.optional:  # The length of None is null, which passes for 0.
                    return Shape((0, args[0].length[1]) if args[0].length[1] > 0 else ANY)
                return Shape(meet(args[0].length, (0, items.most if items.kind == "list" and items.most else math.inf)))
            case "index", _:
                found = args[0].item(expr.args[1].value if expr.args[1].constant else None)
                return shapes.of_type(expr.type) if found is UNKNOWN else found
            case "coalesce", _:
                return join(args[0], args[1])
            case "array", _:
                return shapes.of_array(args, expr.type.kind == "tuple")
            case "concat", _:
                return Shape(
                    length=self.joined_length(expr.args), items=(reduce(join, (each.item() for each in args)),)
                )
            case "join", _:
                texts = (
                    each.length if arg.type.kind == "str" else (0, 400)
                    for arg, each in zip(expr.args, args, strict=True)
                )
                return (
                    Shape(length=reduce(add, texts))
                    if all(is_number(arg) or arg.type.kind == "str" for arg in expr.args)
                    else UNKNOWN
                )
            case "call", "Array.slice" | "String.slice":
                return Shape(length=self.sliced_length(*expr.args), items=(args[0].item(),))
            case "call", "Array.indexOf":
                return Shape((-1, max(args[0].length[1] - 1, -1)))
            case "call", "Math.pow" if args[0].number[0] >= 1 and 0 <= args[1].number[0] <= args[1].number[1]:
                high = (
                    args[0].number[1] ** args[1].number[1]
                    if args[0].number[1] < 2**15 and args[1].number[1] < 64
                    else math.inf
                )
                return Shape((1, high), whole=args[0].whole and args[1].whole)
        if not expr.type.numeric or expr.type.kind == "bool" or not all(map(is_number, expr.args)):
            return shapes.of_type(expr.type)
        stays_whole = expr.op in ("+", "-", "*", "neg") and all(each.whole for each in args)
        return Shape(
            self.interpreter.ranges.interval(expr, [each.number for each in args]), whole=expr.type.whole or stays_whole
        )

    def sliced_length(self, items: Expr, start: Expr, stop: Expr | None = None) -> Interval:
        shortest, longest = self.shape(items).length
        low, high = self.shape(start).number
        if shortest > longest or low > high:
            return NO_VALUE
        if stop is None:
            return (
                (max(shortest - high, 0) if high < math.inf else 0, max(longest - low, 0)) if low >= 0 else (0, longest)
            )
        if low >= 0 and stop is ops.bare(ops.arithmetic("+", start, 1)):
            below = ops.bare(ops.compare("<", start, ops.call("String.length", INT, items)))
            return int(high < shortest or self.point.facts.get(below) == HOLDS), 1
        if start is ops.number(0) and stop.constant and stop.value < 0:
            return max(shortest + stop.value, 0), max(longest + stop.value, 0)
        least, most = self.shape(stop).number
        if low < 0 or least < 0:
            return 0, longest
        return max(min(least, shortest) - high, 0), max(min(most, longest) - low, 0)

    def spliced(self, pieces: tuple[Expr, ...]) -> tuple[Expr, Interval] | None:
        """For `a[:i] + b + a[i:]` or `a[:i] + b + a[i + 1:]`: `a`, and how much longer the whole is."""
        first, last = pieces[0], pieces[-1]
        if not (first.value == last.value == "Array.slice" and (len(first.args), len(last.args)) == (3, 2)):
            return None
        items, start, at = first.args
        if last.args[0] is not items or start is not ops.number(0):
            return None
        added = reduce(add, (self.shape(piece).length for piece in pieces[1:-1]), SAME)
        if last.args[1] is at:
            return items, added
        is_store = last.args[1] is ops.bare(ops.arithmetic("+", at, 1)) and self.is_within(items, at)
        return (items, add(added, (-1, -1))) if is_store else None

    def joined_length(self, pieces: tuple[Expr, ...]) -> Interval:
        if found := self.spliced(pieces):
            return meet(add(self.shape(found[0]).length, found[1]), (0, math.inf))
        return reduce(add, (self.shape(piece).length for piece in pieces))

    def growth(self, value: Expr, var: Var) -> Interval:
        """How much greater or longer a variable's new value is than its old one."""
        if value.op == "fault" and self.point.handled:
            return NO_VALUE
        if var not in value.reads or var.pool:
            return ANY
        match value.op:
            case "read" if value.value is var:
                return SAME
            case "select":
                return hull(*(self.growth(arm, var) for arm in value.args[1:]))
            case "+" if value.type.whole:
                return add(self.growth(value.args[0], var), self.shape(value.args[1]).number)
            case "concat" if found := self.spliced(value.args):
                return add(self.growth(found[0], var), found[1])
            case "concat" | "join" if value.op == "concat" or value.args[1].type.kind == "str":
                return reduce(
                    add, (self.shape(each).length for each in value.args[1:]), self.growth(value.args[0], var)
                )
            case "call" if value.value == "Array.slice" and value.args[1:] in (_ALL_BUT_LAST, _ALL_BUT_FIRST):
                return add(self.growth(value.args[0], var), (-1, -1 if self.shape(value.args[0]).length[0] else 0))
        return ANY


_ALL_BUT_LAST, _ALL_BUT_FIRST = (ops.number(0), ops.number(-1)), (ops.number(1),)
