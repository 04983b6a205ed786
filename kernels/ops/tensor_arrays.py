"""TensorArrays: TensorFlow 1's arrays of tensors, which change in place. Each element is written once.

The `flow` scalars carry no data. They are edges, which make a read wait for the writes before it.
"""

from typing import Any

from ...registry import KexploreError
from ...registry.values import Shape
from ..checks import check_rank, scalar, vector
from ..definition import kernel
from ..tensors import Array, Opaque, dtype_of
from . import _sample_graphs as graphs
from ._elements import check_dtype, check_length, joined, known, merged, pieces, rows_at, shapes_of, stacked, zeros


class TensorArray(Opaque):
    dtype = "resource"
    shape = (2,)

    def __init__(self, size: int, dtype: str, shape: Shape, grows: bool, clears: bool, uniform: bool) -> None:
        self.size, self.element_dtype, self.element_shape = size, dtype, shape
        self.grows, self.clears, self.uniform = grows, clears, uniform
        self.items: dict[int, Any] = {}
        self.was_read: set[int] = set()
        self.closed = False

    def __repr__(self) -> str:
        return f"TensorArray of {self.size} {self.element_dtype}"

    def write(self, index: int, value: Any) -> None:
        if index < 0 or (index >= self.size and not self.grows):
            raise KexploreError(f"cannot write to index {index} of a TensorArray of size {self.size}")
        if index in self.was_read or index in self.items:
            raise KexploreError(f"index {index} has already been {'read' if index in self.was_read else 'written'}")
        shape = merged(self.element_shape, value.shape)
        if self.uniform:
            self.element_shape = shape
        self.size = check_length(max(self.size, index + 1), "index")
        self.items[index] = value

    def read(self, index: int) -> Any:
        if not 0 <= index < self.size:
            raise KexploreError(f"cannot read index {index} of a TensorArray of size {self.size}")
        if self.clears and index in self.was_read:
            raise KexploreError(f"index {index} was cleared when it was first read; set clear_after_read to false")
        self.was_read.add(index)
        if index not in self.items:
            blank = zeros(known(self.element_shape, f"index {index} was never written"), self.element_dtype)
            if self.element_dtype == "string" and blank.size:
                raise KexploreError(f"index {index} was never written, and strings have no zeros")
            self.items[index] = blank
        return self.items.pop(index) if self.clears else self.items[index]


def _opened(handle: Any, dtype: str = "") -> TensorArray:
    if not isinstance(handle, TensorArray):
        raise KexploreError("`handle` is not a TensorArray")
    if handle.closed:
        raise KexploreError("this TensorArray has been closed")
    if dtype:
        check_dtype(handle.element_dtype, dtype)
    return handle


@kernel("TensorArrayV3", opaque=True, samples=[graphs.array_write()])
def create(
    size: Array,
    *,
    dtype: str,
    element_shape: Shape,
    dynamic_size: bool,
    clear_after_read: bool,
    identical_element_shapes: bool,
) -> tuple[TensorArray, float]:
    """Makes a TensorArray with nothing written to it."""
    length = check_length(scalar(size, "size"), "size")
    return TensorArray(length, dtype, element_shape, dynamic_size, clear_after_read, identical_element_shapes), 0.0


@kernel("TensorArraySizeV3", opaque=True, samples=[graphs.array_write()])
def size(handle: Any, flow_in: Array) -> int:
    """The number of elements in a TensorArray, written or not."""
    return _opened(handle).size


@kernel("TensorArrayCloseV3", opaque=True, samples=[graphs.array_write()])
def close(handle: Any) -> None:
    """Frees a TensorArray."""
    array = _opened(handle)
    array.closed = True
    array.items.clear()


@kernel("TensorArrayWriteV3", opaque=True, samples=[graphs.array_write()])
def write(handle: Any, index: Array, value: Any, flow_in: Array) -> Array:
    """Writes one element of a TensorArray."""
    _opened(handle, dtype_of(value)).write(scalar(index, "index"), value)
    return flow_in


@kernel("TensorArrayReadV3", opaque=True, samples=[graphs.array_write()])
def read(handle: Any, index: Array, flow_in: Array, *, dtype: str) -> Any:
    """Reads one element of a TensorArray. One that was never written is zeros, if its shape is known."""
    return _opened(handle, dtype).read(scalar(index, "index"))


@kernel("TensorArrayScatterV3", opaque=True, samples=[graphs.array_scatter()])
def scatter(handle: Any, indices: Array, value: Array, flow_in: Array) -> Array:
    """Writes each row of `value` to a TensorArray, at its index."""
    array = _opened(handle, dtype_of(value))
    for index, row in rows_at(indices, value, "value"):
        array.write(index, row)
    return flow_in


@kernel("TensorArrayGatherV3", opaque=True, samples=[graphs.array_scatter()])
def gather(handle: Any, indices: Array, flow_in: Array, *, dtype: str, element_shape: Shape) -> Array:
    """Stacks the elements of a TensorArray at `indices`."""
    array = _opened(handle, dtype)
    array.element_shape = merged(array.element_shape, element_shape)
    items = [array.read(index) for index in vector(indices, "indices")]
    shape = known(merged(element_shape, *shapes_of(items[:1])), "there are no indices")
    if 0 in shape:  # TensorFlow looks no further when the result is empty
        return zeros((len(items), *shape), dtype)
    merged(shape, *shapes_of(items))
    return stacked(items, shape, dtype)


@kernel("TensorArraySplitV3", opaque=True, samples=[graphs.array_split()])
def split(handle: Any, value: Array, lengths: Array, flow_in: Array) -> Array:
    """Cuts `value` into pieces of the given lengths, which become the elements of a TensorArray."""
    array, parts = _opened(handle, dtype_of(value)), pieces(value, "value", lengths)
    if len(parts) < array.size:
        raise KexploreError(f"`lengths` has {len(parts)} values, but the TensorArray has {array.size} elements")
    for index, part in enumerate(parts):
        array.write(index, part)
    return flow_in


@kernel("TensorArrayConcatV3", opaque=True, samples=[graphs.array_split()])
def concat(handle: Any, flow_in: Array, *, dtype: str, element_shape_except0: Shape) -> tuple[Array, list[int]]:
    """Joins all the elements of a TensorArray end to end, and gives their lengths."""
    array = _opened(handle, dtype)
    items = [array.read(index) for index in range(array.size)]
    for item in items:
        check_rank(item, "an element", 1, or_more=True)
    rest = merged(element_shape_except0, *(shape[1:] for shape in shapes_of(items)))
    return joined(items, known(rest, "the TensorArray is empty"), dtype)
