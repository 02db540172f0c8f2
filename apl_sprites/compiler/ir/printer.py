"""The IR as text, for people and for tests."""

from collections import Counter
from dataclasses import fields
from pathlib import Path

from apl_sprites.bundle.text import from_device
from apl_sprites.compiler.ir import nodes, view, walk
from apl_sprites.compiler.ir.nodes import Binding, Body, Expr, Observer, Pool, Procedure, Program, Statement, Var

INFIX = {"+", "-", "*", "/", "rem", "mod", "<", "<=", ">", ">=", "==", "!=", "and", "or"}
MAX_LISTED = 12
SECOND_BODY = {nodes.If: "else:", nodes.While: "do:", nodes.Try: "rescue:"}


class Printer:
    def __init__(self) -> None:
        self._names: dict[object, str] = {}
        self._taken: Counter[tuple[object, str]] = Counter()

    def program(self, program: Program) -> str:
        sections = [self.procedure(procedure) for procedure in walk.reachable(program.boot, program.tick)]
        for name, bindings in [
            *((self._name(kernel.handle), kernel.bindings) for kernel in program.kernels),
            *((pool.name, pool.bindings) for pool in program.pools),
        ]:
            if bindings:
                sections.append("\n".join([f"bindings of {name}:", *map(self._binding, bindings)]))
        if isinstance(program.view, view.View):
            sections += self._view(program.view)
        return "\n\n".join(sections) + "\n"

    def procedure(self, procedure: Procedure) -> str:
        return "\n".join([f"procedure {procedure.name}:", *self._body(procedure.body, 1)])

    def _view(self, shown: view.View) -> list[str]:
        controls = [line for node in (shown.touch, *shown.overlay, *shown.buttons) for line in self._tree(node, 1)]
        controls += [f"    {name}: {self._observer(key)}" for name, key in shown.keys.items()]
        stage = [line for node in shown.stage for line in self._tree(node, 1)]
        return ["\n".join(["view:", *stage]), "\n".join(["controls:", *controls])]

    def _tree(self, node: view.Node, depth: int) -> list[str]:
        below = [line for child in view.children(node) for line in self._tree(child, depth + 1)]
        return ["    " * depth + self._observer(node), *below]

    def _observer(self, observer: Observer) -> str:
        """Its fields, but for its children and those that have their defaults."""
        defaults = {each.name: each.default for each in fields(observer) if each.name not in ("item", "items")}
        given = {name: value for name in defaults if (value := getattr(observer, name)) not in (defaults[name], [])}
        return f"{type(observer).__name__}({', '.join(f'{name}={self._field(each)}' for name, each in given.items())})"

    def _field(self, value: object) -> str:
        match value:
            case Expr():
                return self.expr(value)
            case Pool(name=name) | view.Atlas(asset=name):
                return name
            case view.Frame(cell=cell, flips=(x, y)):
                return f"{cell}{'x' * x}{'y' * y}"
            case list() | tuple() if len(value) > MAX_LISTED:
                return f"<table of {len(value)}>"
            case list() | tuple():
                return f"[{', '.join(map(self._field, value))}]"
        return f"{value:g}" if isinstance(value, float) else repr(value)

    def _binding(self, binding: Binding) -> str:
        line = f"    {self._name(binding.var)} := {self.expr(binding.value)}"
        return f"{line}\n        on change: {self._statement(binding.on_change)}" if binding.on_change else line

    def _name(self, var: Var) -> str:
        if var not in self._names:
            self._taken[var.pool, var.name] += 1
            count = self._taken[var.pool, var.name]
            self._names[var] = ("%" if var.temporary else "") + var.name + (f"#{count}" if count > 1 else "")
        return self._names[var]

    def _label(self, label: object) -> str:
        return self._names.setdefault(label, f"block{len(self._names)}")

    def _body(self, body: Body, depth: int) -> list[str]:
        lines = []
        indent = "    " * depth
        for statement in body:
            place = f"  # {Path(statement.where.file).name}:{statement.where.line}" if statement.where.line else ""
            lines.append(indent + self._statement(statement) + place)
            for position, inner in enumerate(walk.bodies(statement)):
                if position and inner:
                    lines.append(indent + SECOND_BODY[type(statement)])
                lines += self._body(inner, depth + 1)
        return lines

    def _statement(self, statement: Statement) -> str:
        match statement:
            case nodes.Assign(var=var, owner=owner, value=value):
                return f"{self._place(var, owner)}: {var.type} = {self.expr(value)}"
            case nodes.If(test=test):
                return f"if {self.expr(test)}:"
            case nodes.For(index=index, count=count, stop=stop):
                until = f" until {self.expr(stop)}" if stop else ""
                return f"for {self._name(index)} in range({self.expr(count)}){until}:"
            case nodes.While(test=test):
                return f"while {self.expr(test)}, after:"
            case nodes.Try():
                return "try:"
            case nodes.Block(label=label):
                return f"{self._label(label)}:"
            case nodes.Exit(label=label):
                return f"exit {self._label(label)}"
            case nodes.Call(procedure=procedure, owner=owner):
                return f"call {procedure.name}({self.expr(owner) if owner else ''})"
            case nodes.Each(pool=pool, procedure=procedure):
                return f"each {pool.name}: {procedure.name}"
            case nodes.Effect(name=name, value=value) if value is not None:
                return f"{name}[{value}] {', '.join(map(self.expr, walk.expressions(statement)))}".rstrip()
            case _:
                name = getattr(statement, "name", "yield")
                return f"{name} {', '.join(map(self.expr, walk.expressions(statement)))}".rstrip()

    def _place(self, var: Var, owner: Expr | None) -> str:
        return f"{self.expr(owner, True)}.{self._name(var)}" if owner else self._name(var)

    def expr(self, expr: Expr, nested: bool = False) -> str:
        if expr.op == "read":
            return self._place(expr.value, expr.args[0] if expr.args else None)
        args = [self.expr(arg, expr.op in INFIX or expr.op in ("select", "not")) for arg in expr.args]
        match expr.op:
            case "const":
                text = repr(from_device(expr.value) if isinstance(expr.value, str) else expr.value)
                return text if len(text) <= 60 else f"<table of {len(expr.value)}>"
            case "self" | "outside":
                return str(expr.value or "self")
            case "fault":
                return f"fault[{expr.value}]"
            case "index":
                return f"{args[0]}[{args[1]}]"
            case "array":
                return f"[{', '.join(args)}]"
            case "cast" | "truth":
                return self.expr(expr.args[0], nested)
            case "both":
                text = " and then ".join(self.expr(arg, True) for arg in expr.args)
            case "select":
                text = f"{args[1]} if {args[0]} else {args[2]}"
            case "not":
                text = f"not {args[0]}"
            case op if op in INFIX:
                text = f" {op} ".join(args)
            case op:
                return f"{expr.value or op}({', '.join(args)})"
        return f"({text})" if nested else text
