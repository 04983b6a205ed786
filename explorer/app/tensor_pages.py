"""Tensors as tables and heat maps. All that grows with a tensor's size happens in `sketch`, off the UI thread."""

from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ...kernels.tensors import Array, type_text
from ...registry.spelling import plural, shorten
from ..render.tensors import statistics_text, values_text
from ..text import Line, line
from .paint import width_of

_MOST_SLICES, _MOST_TENSORS, _MOST_ROWS, _MOST_COLUMNS, _MOST_PIXELS = 4, 12, 12, 24, 96
_RAMP = np.array([(38, 26, 84), (52, 84, 150), (32, 146, 148), (104, 200, 100), (250, 226, 70)])  # low to high
_NOT_FINITE = (200, 40, 70)


class Plane(NamedTuple):
    """A slice of rows and columns."""

    title: str
    shape: tuple[int, int]
    cells: list[list[str]]  # its top left corner
    colours: Array | None  # of those cells
    pixels: Array | None  # all of it, thinned out


class Sketch(NamedTuple):
    title: Line
    statistics: str = ""
    values: str = ""  # where there is no table
    planes: tuple[Plane, ...] = ()
    hidden: int = 0  # slices
    image: Array | None = None
    span: tuple[float, float] | None = None


def _real(array: Array) -> Array:
    return (np.abs(array) if array.dtype.kind == "c" else array).astype(np.float64)


def _shares(array: Array, span: tuple[float, float]) -> Array:
    # Halves, so that the width of float64's whole range is finite.
    low, high = span[0] / 2, span[1] / 2
    return np.nan_to_num((_real(array) / 2 - low) / (high - low or 1)).clip(0, 1)


def _ramp(shares: Array) -> Array:
    stops = np.linspace(0, 1, len(_RAMP))
    return np.stack([np.interp(np.round(shares * 40) / 40, stops, channel) for channel in _RAMP.T], -1).astype(int)


def _heat(array: Array, span: tuple[float, float]) -> Array:
    return np.where(np.isfinite(_real(array))[..., None], _ramp(_shares(array, span)), _NOT_FINITE)


def _resampled(array: Array, rows: int, columns: int) -> Array:
    return array[np.arange(rows) * array.shape[0] // rows][:, np.arange(columns) * array.shape[1] // columns]


def _thinned(array: Array) -> Array:
    step = -(-max(array.shape[:2]) // _MOST_PIXELS)
    return array[::step, ::step]


def _cell(value: Any) -> str:
    if isinstance(value, float | complex):
        return f"{value:.6g}"
    return shorten(values_text(np.array(value, object)), 24) if isinstance(value, bytes) else str(value).lower()


def _plane(title: str, matrix: Array, span: tuple[float, float] | None) -> Plane:
    corner = matrix[:_MOST_ROWS, :_MOST_COLUMNS]
    cells = [[_cell(value) for value in row] for row in corner.tolist()]
    shape = (matrix.shape[0], matrix.shape[1])
    return Plane(title, shape, cells, span and _heat(corner, span), span and _heat(_thinned(matrix), span))


def _is_image(shape: tuple[int, ...]) -> bool:
    """Height and width, then a few channels."""
    return len(shape) in (3, 4) and shape[-1] <= 4 and min(shape[-3:-1]) >= (2 if len(shape) == 4 else 5)


def _plane_axes(shape: tuple[int, ...]) -> tuple[int, ...]:
    """The two axes to show as rows and columns."""
    rank = len(shape)
    if _is_image(shape):
        return rank - 3, rank - 2
    return tuple(sorted(sorted(range(rank), key=lambda axis: shape[axis] > 1)[-2:]))


def _sketch(name: str, tensor: Any) -> Sketch:
    title = line((name, "name"), "  ", (type_text(tensor), "bold"))
    if not isinstance(tensor, np.ndarray) or not tensor.ndim or not tensor.size:
        return Sketch(title, values=values_text(tensor))
    array = tensor.astype(np.float32) if tensor.dtype.kind == "V" else tensor
    span = None
    if array.dtype != object and array.ndim > 1:
        sizes = np.abs(array) if array.dtype.kind == "c" else array
        finite = sizes[np.isfinite(sizes)]
        span = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    if array.ndim == 1:
        return Sketch(title, statistics_text(tensor), planes=(_plane("", array[None], None),))
    axes = _plane_axes(array.shape)
    stack = np.moveaxis(array, axes, (-2, -1))
    planes = []
    for index in islice(np.ndindex(*(min(size, _MOST_SLICES) for size in stack.shape[:-2])), _MOST_SLICES):
        fixed = iter(index)
        parts = [":" if axis in axes else str(next(fixed)) for axis in range(array.ndim)]
        planes.append(_plane(f"[{', '.join(parts)}]" if index else "", stack[index], span))
    image = None
    if span and array.shape[-1] == 3 and _is_image(array.shape):
        image = (_shares(_thinned(array[0] if array.ndim == 4 else array), span) * 255).astype(int)
    hidden = int(np.prod(stack.shape[:-2])) - len(planes)
    return Sketch(title, statistics_text(tensor), "", tuple(planes), hidden, image, span)


def sketch(tensors: dict[str, Any]) -> list[Sketch]:
    flat = []
    for name, value in tensors.items():
        flat += [(f"{name}[{n}]", item) for n, item in enumerate(value)] if isinstance(value, list) else [(name, value)]
    with np.errstate(all="ignore"):
        found = [_sketch(name, tensor) for name, tensor in flat[:_MOST_TENSORS]]
    more = len(flat) - len(found)
    return found + [Sketch(line((f"and {plural(more, 'more tensor')}", "dim")))] * bool(more)


def _hex(colour: Any) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def _picture(pixels: Array, width: int) -> list[Line]:
    """Each character is two pixels, one above the other."""
    rows, columns = pixels.shape[:2]
    scale = min(min(width - 2, 64) / columns, 32 / rows, 4)
    scale = int(scale) or scale
    grid = _resampled(pixels, max(round(rows * scale / 2), 1) * 2, max(int(columns * scale), 1)).tolist()
    return [
        [("  ", ""), *(("▀", f"{_hex(up)} on {_hex(down)}") for up, down in zip(upper, lower))]
        for upper, lower in zip(grid[::2], grid[1::2])
    ]


def _table(plane: Plane, width: int, numbered: bool) -> tuple[list[Line], bool]:
    """The lines, and whether they hold every value."""
    size = max(len(text) for row in plane.cells for text in row) + 2
    count = max(1, min(len(plane.cells[0]), (width - 4) // size))
    lines = [line(("    " + "".join(f"{column} ".rjust(size) for column in range(count)), "faint"))]
    for number, row in enumerate(plane.cells):
        spans = line((f"{number:3} " if numbered else "    ", "faint"))
        for column, text in enumerate(row[:count]):
            style = ""
            if plane.colours is not None:
                colour = plane.colours[number, column]
                style = f"{'#101010' if colour[1] > 150 else '#f5f5f5'} on {_hex(colour)}"
            spans += line((f"{text} ".rjust(size), style))
        lines.append(spans)
    left = [
        plural(n, f"more {word}")
        for n, word in ((plane.shape[0] - len(plane.cells), "row"), (plane.shape[1] - count, "column"))
        if n
    ]
    if left:
        lines.append(line("    ", (f"… {' and '.join(left)}; ^s saves them all", "dim")))
    return lines, not left


def _scale(span: tuple[float, float]) -> Line:
    bar = [(" ", f"on {_hex(colour)}") for colour in _ramp(np.linspace(0, 1, 16))]
    return line((f"  {span[0]:.4g} ", "dim"), *bar, (f" {span[1]:.4g}", "dim"))


def sketch_lines(found: Sketch, width: int) -> list[Line]:
    figures = line("  ", (found.statistics, "dim")) if found.statistics else line("  ", found.values)
    lines = [found.title + figures] if width_of(found.title + figures) <= width else [found.title, figures]
    if found.image is not None:
        lines += [line(("  as an RGB image", "dim")), *_picture(found.image, width)]
    for plane in found.planes:
        table, whole = _table(plane, width, found.span is not None or plane.shape[0] > 1)
        lines += [line("  ", (plane.title, "dim"))] if plane.title else []
        if not whole and plane.pixels is not None and found.span and found.image is None:
            lines += [*_picture(plane.pixels, width), _scale(found.span)]
        lines += table
    if found.hidden:
        lines.append(line("  ", (f"… {plural(found.hidden, 'more slice')}", "dim")))
    return [*lines, []]
