"""Lists with a stated capacity, and grids. Both work in plain Python too, so that logic can be tested bare."""

from collections.abc import Iterable
from typing import Any, TypedDict, Unpack, overload

from apl_sprites.api.declaration import Declaration, Pair
from apl_sprites.api.pictures import Sheet
from apl_sprites.errors import BuildError, caller
from apl_sprites.limits import MAX_CELLS


class List[T](list[T]):
    """A list that holds at most `capacity` items. One more is a run-time fault."""

    def __init__(self, items: Iterable[T] = (), *, capacity: int) -> None:
        super().__init__(items)
        if type(capacity) is not int or capacity < max(len(self), 1):
            remedy = f"Give a whole number, {max(len(self), 1)} or more."
            raise BuildError(caller(), f"List cannot take capacity={capacity!r}", remedy)
        self.capacity = capacity


class _Look(TypedDict, total=False):
    sheet: Sheet | None
    at: Pair
    blank: int | None
    layer: float


class Grid[T](Declaration):
    """Cells read and written as `grid[x, y]`.

    With a `sheet` it is drawn, with its top left corner `at`: a cell that holds n shows the sheet's cell n, and one
    that holds `blank` shows nothing.
    """

    @overload
    def __init__(self: Grid[int], columns: int, rows: int, **look: Unpack[_Look]) -> None: ...
    @overload
    def __init__(self, columns: int, rows: int, fill: T, **look: Unpack[_Look]) -> None: ...
    def __init__(
        self,
        columns: int,
        rows: int,
        fill: Any = 0,
        *,
        sheet: Sheet | None = None,
        at: Pair = (0, 0),
        blank: int | None = 0,
        layer: float = -1,
    ) -> None:
        self.where = caller()
        self.columns, self.rows, self.start = columns, rows, fill
        self.sheet, self.at, self.blank, self.layer = sheet, at, blank, layer
        self._whole(1, "columns", "rows")
        self._require("sheet", isinstance(sheet, Sheet | None), 'a sheet, such as Sheet("gems.png", columns=6)')
        self._pair("at")
        self._numbers("layer")
        self._require("columns", columns * rows <= MAX_CELLS, f"a grid of at most {MAX_CELLS} cells")
        self.cells: list[T] = [fill] * (columns * rows)

    # The compiler reads the methods below as it reads a game's own.

    def inside(self, x: int, y: int) -> bool:
        return 0 <= x < self.columns and 0 <= y < self.rows

    def get(self, x: int, y: int, default: T = 0) -> T:  # type: ignore[assignment]
        """The cell, or `default` outside the grid."""
        return self.cells[y * self.columns + x] if self.inside(x, y) else default

    def __getitem__(self, place: tuple[int, int]) -> T:
        x, y = place
        return self.cells[self._index(x, y)]

    def __setitem__(self, place: tuple[int, int], value: T) -> None:
        x, y = place
        self.cells[self._index(x, y)] = value

    def __contains__(self, value: T) -> bool:
        return value in self.cells

    def fill(self, value: T) -> None:
        self.cells = [value] * (self.columns * self.rows)

    def count(self, value: T) -> int:
        return self.cells.count(value)

    def _index(self, x: int, y: int) -> int:
        """Outside the grid, an index that is outside the list."""
        return y * self.columns + x if self.inside(x, y) else self.columns * self.rows
