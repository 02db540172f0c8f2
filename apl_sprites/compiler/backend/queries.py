"""Write the expressions that tools evaluate on a finished document. They add nothing to it."""

from contextlib import suppress
from typing import Any

from apl_sprites import bundle
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.expressions import Text, Writer
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import SELF, Expr, Var, node
from apl_sprites.compiler.ir.types import INT
from apl_sprites.compiler.ir.view import Queries, Query


class _Unwritable(Exception):
    """Raised when a query needs a variable or a table that the document lacks."""


class QueryWriter(Writer):
    def __init__(self, written: Writer, slots: int, first_fault: int) -> None:
        """`written` wrote the document."""
        super().__init__(written.names)
        self._keys, self._first_fault = written._keys, first_fault
        self._any_sprite = ops.handle(ops.outside("§", INT), slots)
        self._for_tools = walk.rewriter(self._adapted)

    def of_class(self, queries: Queries) -> Json:
        found: Json = {"fields": self._fields(queries.fields), "properties": self._fields(queries.properties)}
        others = {"living": queries.living, "box": queries.box}
        return found | {name: self.text(self._for_tools(expr)) for name, expr in others.items() if expr}

    def _fields(self, queries: dict[str, Query]) -> dict[str, bundle.Field]:
        found = {}
        for name, query in queries.items():
            with suppress(_Unwritable):
                found[name] = bundle.Field(expression=self.text(self._for_tools(query.value)), shape=query.shape)
        return found

    def _adapted(self, part: Expr) -> Expr:
        if part is SELF:
            return self._any_sprite
        if part.op == "fault":
            return node("fault", part.type, part.args, self._first_fault + part.value)
        if part.op == "read" and part.value not in self.names.declared.get(part.value.pool, ()):
            var: Var = part.value
            if var.initial is None:
                raise _Unwritable
            return var.initial  # No command sets it.
        return part

    def _constant(self, value: Any) -> Text:
        """A table that the document lacks is written out in place."""
        if isinstance(value, tuple) and repr(value) not in self._keys:
            return Text(f"[{','.join(self._constant(item).text for item in value)}]")
        return super()._constant(value)

    def table(self, value: Any) -> str:
        if repr(value) not in self._keys:
            raise _Unwritable
        return super().table(value)
