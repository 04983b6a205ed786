"""The table of devices and dtypes, with a cursor on one cell."""

from collections.abc import Mapping

from textual import events

from ...registry.devices import XLA_CPU, XLA_GPU
from ...registry.profile import Profile, no_kernels_note
from ...registry.support import HOST, KERNEL, NO_KERNEL, Cell, Matrix, shown_devices
from ..render.op import cell_sign
from ..text import Line, line
from .paint import as_text, fit
from .panes import Heading, Rows, label

Row = tuple[Matrix, str]
_UNTYPED = "any node"
_TITLES = {XLA_CPU: "XLA CPU", XLA_GPU: "XLA GPU"}


def _untyped(profile: Profile) -> Matrix:
    """One row for an op that has no type attr."""
    target, name = profile.target, profile.op.name
    entry = target.entry(name)
    devices = shown_devices(target, entry) if entry else ()
    cells = {
        (device, _UNTYPED): Cell(
            NO_KERNEL if device not in profile.devices else HOST if target.diagnose(name, device).on_host else KERNEL
        )
        for device in devices
    }
    return Matrix("", (_UNTYPED,), devices, cells)


class MatrixPane(Rows[Row]):
    def __init__(self) -> None:
        super().__init__(self._row, "matrix", header=self._titles)
        self.devices: tuple[str, ...] = ()
        self.column = 0
        self._wanted: dict[str, str] = {}  # the dtype to stay on from op to op

    @property
    def device(self) -> str | None:
        return self.devices[self.column] if self.devices else None

    @property
    def attrs(self) -> dict[str, str]:
        row = self.current
        return {row[0].attr: row[1]} if row and row[0].attr else {}

    @property
    def cell(self) -> Cell | None:
        row = self.current
        return row[0].cells[self.devices[self.column], row[1]] if row else None

    def aim(self, attrs: Mapping[str, str]) -> None:
        self._wanted = dict(attrs)

    def fill(self, profile: Profile | None, device: str, otherwise: str = "") -> None:
        matrices: tuple[Matrix, ...] = ()
        if profile and profile.target.framework.reports_kernels:
            matrices = profile.matrices or (_untyped(profile),)
        elif profile:
            otherwise = f"{no_kernels_note(profile.target)}."
        self.devices = matrices[0].devices if matrices else ()
        self.column = self.devices.index(device) if device in self.devices else 0
        items: list[Row | Heading] = []
        for matrix in matrices:
            items += [Heading(matrix.attr)] * (len(matrices) > 1) + [(matrix, dtype) for dtype in matrix.dtypes]
        rows = [(index, item[0].attr, item[1]) for index, item in enumerate(items) if not isinstance(item, Heading)]
        kept = [index for index, attr, dtype in rows if self._wanted.get(attr) == dtype]
        usual = [index for index, attr, dtype in rows if dtype == "float32" and attr == rows[0][1]]
        self.top = 0
        self.need(max(len(items), 3) + 1)
        self.show(items, (*kept, *usual, 0)[0], [line((otherwise, "dim"))])
        starred = any(cell.only_with for matrix in matrices for cell in matrix.cells.values())
        legend = "✓ kernel  H on host  ✗ none  · forbidden" if matrices else ""
        label(self, "Devices × dtypes" + ("  (* some pairs only)" if starred else ""), legend)

    def _columns(self, width: int) -> tuple[int, list[tuple[str, int]]]:
        """The width of the dtype names, then each device's title and width."""
        titles = [_TITLES.get(device, device) for device in self.devices]
        spare = width - 12 - sum(len(title) + 1 for title in titles)
        if spare < 0:
            size = max((width - 10) // len(titles), 3)
            return 10, [(title[: size - 1], size) for title in titles]
        gap = 1 + min(3, max(spare - 6, 0) // len(titles))
        columns = [(title, len(title) + gap) for title in titles]
        return min(20, width - sum(size for _, size in columns)), columns

    def _titles(self, width: int) -> Line:
        first, columns = self._columns(width)
        attr = self.current[0].attr if self.current else ""
        titles = [(title.center(size), "key" if n == self.column else "dim") for n, (title, size) in enumerate(columns)]
        return [*fit(line((attr, "dim")), first), *line(*titles)]

    def _row(self, row: Row, width: int) -> Line:
        matrix, dtype = row
        first, columns = self._columns(width)
        spans = fit(line(dtype), first)
        for number, (device, (_, size)) in enumerate(zip(self.devices, columns)):
            sign, style = cell_sign(matrix.cells[device, dtype])
            here = row is self.current and number == self.column
            text = f"[{sign}]" if here else f" {sign} "
            spans.append((text.center(size)[:size], "active" if here and self.has_focus else style))
        return spans

    def wash(self, active: bool) -> str:
        return "resting"

    def on_rows_moved(self) -> None:
        self._wanted = self.attrs
        self.refresh()

    def _move_column(self, column: int) -> None:
        self.column = column
        self.post_message(self.Moved(self))

    def action_sideways(self, direction: int) -> None:
        if 0 <= self.column + direction < len(self.devices):
            self._move_column(self.column + direction)
        else:
            super().action_sideways(direction)

    def on_click(self, event: events.Click) -> None:
        if self.devices and (at := event.get_content_offset(self)):
            edge, columns = self._columns(self.room - 1)
            for number, (_, size) in enumerate(columns):
                if edge < at.x <= edge + size:
                    self._move_column(number)
                edge += size

    def text(self) -> str:
        if not self.items:
            return ""
        rows = [line(item.title) if isinstance(item, Heading) else self._row(item, 100) for item in self.items]
        return as_text([self._titles(100), *rows])
