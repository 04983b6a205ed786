"""Moving square blocks of pixels between space and the depth or the batch."""

import math

from ...registry import KexploreError
from ..checks import check_rank, dims, require, vector
from ..definition import Sample, kernel
from ..tensors import Array
from ._arrays import check_most_dims, check_shape, padded, transposed


def _image_shape(x: Array, data_format: str) -> tuple[int, ...]:
    require(data_format == "NHWC", "only the data format NHWC works on a CPU")
    check_rank(x, "input", 4)
    return x.shape


@kernel("SpaceToDepth", samples=[Sample("four pixels become one", input=[[[[1], [2]], [[3], [4]]]], block_size=2)])
def space_to_depth(x: Array, *, block_size: int, data_format: str) -> Array:
    """Folds each block of pixels into the channels of one."""
    batch, height, width, depth = _image_shape(x, data_format)
    if height % block_size or width % block_size:
        raise KexploreError(f"the height {height} and width {width} must be multiples of the block size {block_size}")
    rows, columns = height // block_size, width // block_size
    blocks = x.reshape(batch * rows, block_size, columns, block_size * depth)
    return transposed(blocks, [0, 2, 1, 3]).reshape(batch, rows, columns, block_size**2 * depth)


@kernel("DepthToSpace", samples=[Sample("one pixel becomes four", input=[[[[1, 2, 3, 4]]]], block_size=2)])
def depth_to_space(x: Array, *, block_size: int, data_format: str) -> Array:
    """Unfolds the channels of each pixel into a block of pixels."""
    batch, rows, columns, channels = _image_shape(x, data_format)
    depth, rest = divmod(channels, block_size**2)
    if rest:
        raise KexploreError(f"the depth {channels} must be a multiple of the square of the block size {block_size}")
    blocks = x.reshape(batch * rows, columns, block_size, block_size * depth)
    return transposed(blocks, [0, 2, 1, 3]).reshape(batch, rows * block_size, columns * block_size, depth)


def _blocks(x: Array, block_shape: Array, margins: Array, name: str) -> tuple[list[int], list[list[int]]]:
    blocks = vector(block_shape, "block_shape")
    check_rank(x, "input", 1 + len(blocks), or_more=True)
    check_shape(margins, name, (len(blocks), 2))
    borders = margins.tolist()
    require(min(blocks, default=1) > 0, "`block_shape` must be positive")
    require(min(map(min, borders), default=0) >= 0, f"`{name}` cannot be negative")
    changed = [axis for axis, block in enumerate(blocks) if block > 1 or any(borders[axis])]
    check_most_dims(changed[-1] - changed[0] + 1 if changed else 0, 4)
    return blocks, borders


@kernel(
    "SpaceToBatchND",
    samples=[Sample("even and odd places", input=[[1, 2, 3, 4, 5]], block_shape=[2], paddings=[[0, 1]])],
)
def space_to_batch(x: Array, block_shape: Array, paddings: Array) -> Array:
    """Pads, then makes a batch entry of each position within a block, as dilated convolutions do."""
    blocks, borders = _blocks(x, block_shape, paddings, "paddings")
    count, rest = len(blocks), x.shape[len(blocks) + 1 :]
    if any(map(any, borders)):
        x = padded(x, [[0, 0], *borders, *[[0, 0]] * len(rest)])
    if any(size % block for size, block in zip(x.shape[1:], blocks)):
        raise KexploreError(f"the padded shape {dims(x.shape)} does not divide into blocks of {dims(blocks)}")
    sizes = [size // block for size, block in zip(x.shape[1:], blocks)]
    split = x.reshape(len(x), *[size for pair in zip(sizes, blocks) for size in pair], math.prod(rest))
    order = [*range(2, 2 * count + 1, 2), 0, *range(1, 2 * count + 2, 2)]
    return transposed(split, order).reshape(math.prod(blocks) * len(x), *sizes, *rest)


@kernel(
    "BatchToSpaceND",
    samples=[Sample("two entries interleave", input=[[1, 3, 5], [2, 4, 0]], block_shape=[2], crops=[[0, 1]])],
)
def batch_to_space(x: Array, block_shape: Array, crops: Array) -> Array:
    """Undoes SpaceToBatchND: interleaves batch entries into blocks, then crops."""
    blocks, borders = _blocks(x, block_shape, crops, "crops")
    count, sizes, rest = len(blocks), x.shape[1 : len(blocks) + 1], x.shape[len(blocks) + 1 :]
    batch, extra = divmod(len(x), math.prod(blocks))
    if extra:
        raise KexploreError(f"a batch of {len(x)} does not divide into blocks of {dims(blocks)}")
    whole = [size * block for size, block in zip(sizes, blocks)]
    if any(sum(border) > size for border, size in zip(borders, whole)):
        raise KexploreError(f"`crops` takes away more than the {dims(whole)} that there is")
    order = [count, *[axis for each in range(count) for axis in (count + 1 + each, each)], 2 * count + 1]
    joined = transposed(x.reshape(*blocks, batch, *sizes, math.prod(rest)), order).reshape(batch, *whole, *rest)
    return joined[:, *[slice(before, size - after) for (before, after), size in zip(borders, whole)]]
