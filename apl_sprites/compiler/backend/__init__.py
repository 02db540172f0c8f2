"""The back end: IR to APL. `game` writes a component, which `shell` puts in a document or `package` in a package."""

from typing import NamedTuple

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.expressions import Writer
from apl_sprites.compiler.backend.names import Names
from apl_sprites.compiler.backend.optimising import optimised
from apl_sprites.compiler.backend.package import package_of
from apl_sprites.compiler.backend.queries import QueryWriter
from apl_sprites.compiler.backend.shell import document_of
from apl_sprites.compiler.ir.nodes import Program
from apl_sprites.compiler.ir.view import View


class Written(NamedTuple):
    document: Json
    tables: Json
    queries: dict[str, Json]
    """By class, the items of `bundle.Class` that hold expressions."""


def _begin(program: Program) -> tuple[View, Writer]:
    view, writer = program.view, Writer(Names())
    assert isinstance(view, View)
    for kernel in program.kernels:
        writer.names.name_members(kernel)
    writer.names.reserve_shortest(program.tick, program.boot)
    return view, writer


def write_package(program: Program, name: str, fields: list[str], locales: list[str]) -> Json:
    return package_of(program, *_begin(program), name, fields, locales)


def write_document(program: Program, fault_count: int) -> Written:
    """The queries' own faults are numbered after the `fault_count` that the game has."""
    view, writer = _begin(program)
    document = optimised(document_of(program, view, writer), program, writer.names)
    queries = QueryWriter(writer, program.slots, fault_count)
    return Written(document, writer.tables, {name: queries.of_class(each) for name, each in view.queries.items()})
