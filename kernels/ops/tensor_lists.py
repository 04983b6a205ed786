"""TensorLists: TensorFlow 2's lists of tensors. They are values, so an op that changes one gives a new one.

An item that was never set reads as zeros, where the shapes that are known say how many.
"""

from typing import Any

from ...registry import KexploreError
from ...registry.values import Shape
from ..checks import check_indices, dims, require, scalar
from ..definition import kernel
from ..tensors import Array, Opaque, dtype_of
from . import _sample_graphs as graphs
from ._elements import (
    check_dtype,
    check_length,
    is_known,
    joined,
    known,
    merged,
    pieces,
    rows,
    rows_at,
    shapes_of,
    stacked,
    zeros,
)
from ._tree import Tree, first_items, item_at, tree_of, with_item


class TensorList(Opaque):
    def __init__(self, dtype: str, shape: Shape, length: int = 0, tree: Tree = None, most: int = -1) -> None:
        self.element_dtype, self.element_shape, self.most = dtype, shape, most
        self.length, self.tree = check_length(length, "size"), tree

    def __repr__(self) -> str:
        return f"TensorList of {self.length} {self.element_dtype}"

    def changed(self, length: int, tree: Tree) -> "TensorList":
        return TensorList(self.element_dtype, self.element_shape, length, tree, self.most)

    def with_item(self, index: int, item: Any) -> "TensorList":
        if 0 <= self.most <= index:
            raise KexploreError(f"there is no room for item {index}: the list's `max_num_elements` is {self.most}")
        merged(self.element_shape, item.shape)
        return self.changed(max(self.length, index + 1), with_item(self.tree, index, item))

    def items(self) -> list[Any]:
        return first_items(self.tree, self.length)

    def shape_with(self, element_shape: Array) -> Shape:
        return merged(_shape(element_shape), self.element_shape)


def _list(handle: Any, dtype: str = "") -> TensorList:
    if not isinstance(handle, TensorList):
        raise KexploreError("`input_handle` is not a TensorList")
    if dtype:
        check_dtype(handle.element_dtype, dtype)
    return handle


def _shape(element_shape: Array) -> Shape:
    if element_shape.ndim == 1:
        return tuple([max(size, -1) for size in element_shape.tolist()])
    require(element_shape.ndim == 0 and element_shape == -1, "`element_shape` must be a vector, or -1 for any shape")
    return None


def _out_of_range(index: int, items: TensorList) -> KexploreError:
    return KexploreError(f"index {index} is out of range for a list of {items.length} items")


@kernel("EmptyTensorList", opaque=True, samples=[graphs.list_push()])
def empty(element_shape: Array, max_num_elements: Array, *, element_dtype: str) -> TensorList:
    """Makes a TensorList with no items."""
    return TensorList(element_dtype, _shape(element_shape), most=scalar(max_num_elements, "max_num_elements"))


@kernel("TensorListReserve", opaque=True, samples=[graphs.list_set()])
def reserve(element_shape: Array, num_elements: Array, *, element_dtype: str) -> TensorList:
    """Makes a TensorList of items that are not yet set."""
    length = check_length(scalar(num_elements, "num_elements"), "num_elements")
    return TensorList(element_dtype, _shape(element_shape), length)


@kernel("TensorListFromTensor", opaque=True, samples=[graphs.list_get()])
def from_tensor(tensor: Array, element_shape: Array) -> TensorList:
    """Makes a TensorList of the rows of a tensor."""
    items, shape = rows(tensor, "tensor"), _shape(element_shape)
    merged(shape, tensor.shape[1:])
    return TensorList(dtype_of(tensor), shape, len(items), tree_of(items))


@kernel("TensorListScatterV2", opaque=True, samples=[graphs.list_scatter()])
def scatter(tensor: Array, indices: Array, element_shape: Array, num_elements: Array) -> TensorList:
    """Makes a TensorList with each row of a tensor at its index."""
    placed, length = rows_at(indices, tensor, "tensor"), scalar(num_elements, "num_elements")
    if length == -1:
        length = int(indices.max(initial=-1)) + 1
    items: list[Any] = [None] * check_length(length, "num_elements")
    check_indices(indices, length)
    for index, row in placed:
        items[index] = row
    return TensorList(dtype_of(tensor), _shape(element_shape), length, tree_of(items))


@kernel("TensorListSplit", opaque=True, samples=[graphs.list_split()])
def split(tensor: Array, element_shape: Array, lengths: Array) -> TensorList:
    """Makes a TensorList of pieces of a tensor, with the given lengths."""
    items, shape = pieces(tensor, "tensor", lengths), _shape(element_shape)
    merged(shape, (-1, *tensor.shape[1:]))
    return TensorList(dtype_of(tensor), shape, len(items), tree_of(items))


@kernel("TensorListLength", opaque=True, samples=[graphs.list_push()])
def length(input_handle: Any) -> int:
    """The number of items in a TensorList, set or not."""
    return _list(input_handle).length


@kernel("TensorListResize", opaque=True, samples=[graphs.list_get()])
def resize(input_handle: Any, size: Array) -> TensorList:
    """Cuts a TensorList short, or adds items that are not set."""
    items, length = _list(input_handle), check_length(scalar(size, "size"), "size")
    return items.changed(length, items.tree if length >= items.length else tree_of(first_items(items.tree, length)))


@kernel("TensorListPushBack", opaque=True, samples=[graphs.list_push()])
def push_back(input_handle: Any, tensor: Any) -> TensorList:
    """Adds an item to the end of a TensorList."""
    items = _list(input_handle, dtype_of(tensor))
    return items.with_item(items.length, tensor)


@kernel("TensorListPopBack", opaque=True, samples=[graphs.list_push()])
def pop_back(input_handle: Any, element_shape: Array, *, element_dtype: str) -> tuple[TensorList, Any]:
    """Takes the last item off a TensorList."""
    items = _list(input_handle, element_dtype)
    require(items.length, "the list is empty")
    last = items.length - 1
    item = item_at(items.tree, last)
    if item is None:
        item = zeros(known(items.shape_with(element_shape), "the last item is not set"), element_dtype)
    return items.changed(last, with_item(items.tree, last, None)), item


@kernel("TensorListSetItem", opaque=True, samples=[graphs.list_set()])
def set_item(input_handle: Any, index: Array, item: Any, *, resize_if_index_out_of_bounds: bool) -> TensorList:
    """Replaces one item of a TensorList."""
    items, place = _list(input_handle, dtype_of(item)), scalar(index, "index")
    if place < 0 or (place >= items.length and not resize_if_index_out_of_bounds):
        raise _out_of_range(place, items)
    return items.with_item(place, item)


@kernel("TensorListGetItem", opaque=True, samples=[graphs.list_get()])
def get_item(input_handle: Any, index: Array, element_shape: Array, *, element_dtype: str) -> Any:
    """One item of a TensorList."""
    items, place = _list(input_handle, element_dtype), scalar(index, "index")
    if not 0 <= place < items.length:
        raise _out_of_range(place, items)
    item = item_at(items.tree, place)
    if item is not None:
        return item
    shape = items.shape_with(element_shape)
    if not is_known(shape):
        shape = merged(shape, *shapes_of(items.items()))
    return zeros(known(shape, f"item {place} is not set"), element_dtype)


def _stack(items: TensorList, chosen: list[Any], element_shape: Array) -> Array:
    shape = merged(items.shape_with(element_shape), *shapes_of(chosen))
    return stacked(chosen, known(shape, "no item is set"), items.element_dtype)


@kernel("TensorListStack", opaque=True, samples=[graphs.list_set()])
def stack(input_handle: Any, element_shape: Array, *, element_dtype: str, num_elements: int) -> Array:
    """Stacks all the items of a TensorList."""
    items = _list(input_handle, element_dtype)
    if num_elements not in (-1, items.length):
        raise KexploreError(f"`num_elements` is {num_elements}, but the list has {items.length} items")
    return _stack(items, items.items(), element_shape)


@kernel("TensorListGather", opaque=True, samples=[graphs.list_scatter()])
def gather(input_handle: Any, indices: Array, element_shape: Array, *, element_dtype: str) -> Array:
    """Stacks the items of a TensorList at `indices`."""
    items = _list(input_handle, element_dtype)
    if is_known(shape := items.element_shape) and 0 in (shape or ()):  # TensorFlow reads no index for an empty result
        return _stack(items, [None] * indices.size, element_shape)
    check_indices(indices, items.length)
    return _stack(items, [item_at(items.tree, index) for index in indices.ravel().tolist()], element_shape)


@kernel("TensorListConcatV2", opaque=True, samples=[graphs.list_split()])
def concat(
    input_handle: Any, element_shape: Array, leading_dims: Array, *, element_dtype: str
) -> tuple[Array, list[int]]:
    """Joins all the items of a TensorList end to end, and gives their lengths."""
    source = _list(input_handle, element_dtype)
    items, shape = source.items(), source.shape_with(element_shape)
    shapes = list(shapes_of(items))
    require(() not in (shape, *shapes), "scalars cannot be joined end to end")
    rest = known(merged(shape and shape[1:], *(found[1:] for found in shapes)), "no item is set")
    # An item that is not set is as long as it is told, or as the element shape says, or as all the others are.
    lengths = {shape[0]} if shape and shape[0] >= 0 else {found[0] for found in shapes}
    if shape and not is_known(source.element_shape):
        for found in shapes:
            merged(shape, found)
    told = leading_dims.ravel().tolist()
    for place, item in enumerate(items):
        if item is None:
            if len(lengths) != 1 and place >= len(told):
                raise KexploreError(f"item {place} is not set, and `leading_dims`, {dims(told)}, has no length for it")
            items[place] = zeros((told[place] if place < len(told) else min(lengths), *rest), element_dtype)
    return joined(items, rest, element_dtype)
