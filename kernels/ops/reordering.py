"""The same elements in another order, or several times over."""

import numpy as np

from ...registry import KexploreError, dtypes
from ..checks import check_axis, check_indices, check_rank, check_size, dims, require, vector
from ..definition import Sample, kernel
from ..tensors import Array, dtype_of
from ._arrays import along, check_most_dims, check_shape, extent, transposed
from ._pieces import Piece, on_all_cores

_GRID = [[1, 2, 3], [4, 5, 6]]
_TILED = {*dtypes.FLOATS, *dtypes.COMPLEX, *dtypes.SIGNED, *dtypes.UNSIGNED, "bool", "string"} - {"uint16"}


@kernel("Transpose", samples=[Sample("rows become columns", x=_GRID, perm=[1, 0])])
def transpose(x: Array, perm: Array) -> Array:
    """Reorders the dimensions."""
    check_shape(perm, "perm", (x.ndim,))
    order = [check_axis(axis, x.ndim) for axis in perm.tolist()]
    if len(set(order)) != x.ndim:
        raise KexploreError(f"`perm` must name each dimension once, unlike {dims(perm.tolist())}")
    return transposed(x, order)


@kernel("ConjugateTranspose", samples=[Sample("the imaginary parts change sign", x=[[1 + 2j, 3 - 4j]], perm=[1, 0])])
def conjugate_transpose(x: Array, perm: Array) -> Array:
    """Reorders the dimensions and conjugates complex values."""
    result = transpose(x, perm)
    return np.conjugate(result, order="C") if x.dtype.kind == "c" else result


@kernel("InvertPermutation", samples=[Sample("y[x[i]] = i", x=[2, 0, 3, 1])])
def invert_permutation(x: Array) -> Array:
    """Gives the permutation that undoes another."""
    check_rank(x, "x", 1)
    check_indices(x, len(x), "x")
    inverse = np.full(len(x), -1, x.dtype)

    def place(piece: Piece) -> None:
        inverse[x[piece].astype(np.intp, copy=False)] = np.arange(*piece[0].indices(len(x)), dtype=x.dtype)

    on_all_cores(place, x.shape)
    require(not x.size or extent(inverse)[0] == 0, "`x` repeats a value, so it is no permutation")
    return inverse


def _flipped(tensor: Array, flags: list[bool]) -> Array:
    check_most_dims(tensor.ndim, 8)
    return tensor[(*[slice(None, None, -1 if flag else 1) for flag in flags], ...)]


@kernel("Reverse", samples=[Sample("each row backwards", tensor=_GRID, dims=[False, True])])
def reverse_flagged(tensor: Array, flags: Array) -> Array:
    """Reverses the dimensions that are flagged true."""
    if not tensor.ndim:
        return tensor
    check_shape(flags, "dims", (tensor.ndim,))
    require(len(tensor), "the first dimension cannot be empty")
    return _flipped(tensor, flags.tolist())


@kernel("ReverseV2", samples=[Sample("each row backwards", tensor=_GRID, axis=[-1])])
def reverse(tensor: Array, axis: Array) -> Array:
    """Reverses the listed dimensions."""
    axes = {check_axis(each, tensor.ndim) for each in vector(axis, "axis")}
    require(len(axes) == len(axis), "`axis` names a dimension twice")
    return _flipped(tensor, [each in axes for each in range(tensor.ndim)]) if tensor.size else tensor


@kernel("ReverseSequence", samples=[Sample("the padding stays put", input=_GRID, seq_lengths=[2, 3], seq_dim=1)])
def reverse_sequence(x: Array, seq_lengths: Array, *, seq_dim: int, batch_dim: int) -> Array:
    """Reverses the start of each sequence in a batch, up to its own length."""
    if seq_dim == batch_dim or not (0 <= seq_dim < x.ndim and 0 <= batch_dim < x.ndim):
        raise KexploreError(f"`seq_dim` and `batch_dim` must be two different values in [0, {x.ndim})")
    check_most_dims(x.ndim, 5)
    batches, steps = x.shape[batch_dim], x.shape[seq_dim]
    check_shape(seq_lengths, "seq_lengths", (batches,))
    check_indices(seq_lengths, steps + 1, "seq_lengths")
    if not x.size:
        return x
    order = [batch_dim, seq_dim, *(axis for axis in range(x.ndim) if axis not in (batch_dim, seq_dim))]
    sequences = x.transpose(order)
    if steps >= 128 or batches <= 8:  # a copy for each sequence then beats an index for each step
        result = sequences.copy()
        for batch, length in enumerate(seq_lengths.tolist()):
            result[batch, :length] = sequences[batch, :length][::-1]
    else:
        forward = np.arange(steps)
        backward = seq_lengths[:, None] - 1 - forward
        sources = np.where(backward < 0, forward, backward) + np.arange(0, batches * steps, steps)[:, None]
        result = sequences.reshape(batches * steps, -1).take(sources, 0).reshape(sequences.shape)
    return result.transpose([order.index(axis) for axis in range(x.ndim)])


@kernel("Roll", samples=[Sample("the end comes round to the front", input=[1, 2, 3, 4, 5], shift=2, axis=0)])
def roll(x: Array, shift: Array, axis: Array) -> Array:
    """Shifts elements along axes, wrapping round at the ends."""
    check_rank(x, "input", 1, or_more=True)
    require(
        shift.ndim <= 1 and shift.shape == axis.shape, "`shift` and `axis` must be scalars or vectors of one length"
    )
    totals = [0] * x.ndim
    for places, each in zip(shift.ravel().tolist(), axis.ravel().tolist()):
        totals[check_axis(each, x.ndim)] += places
    for each, places in enumerate(totals):
        if x.size and (cut := -places % x.shape[each]):
            x = np.concatenate([x[along(each, slice(cut, None))], x[along(each, slice(cut))]], each)
    return x


@kernel("Tile", samples=[Sample("twice down, twice across", input=[[1, 2]], multiples=[2, 2])])
def tile(x: Array, multiples: Array) -> Array:
    """Repeats a whole tensor a number of times along each dimension."""
    check_shape(multiples, "multiples", (x.ndim,))
    counts = multiples.tolist()
    require(min(counts, default=0) >= 0, "`multiples` cannot be negative")
    shape = [size * count for size, count in zip(x.shape, counts)]
    check_size(shape, x.dtype)
    if 0 in shape:
        return np.empty(shape, x.dtype)
    if (dtype := dtype_of(x)) not in _TILED and max(counts, default=1) > 1:
        raise KexploreError(f"TensorFlow's kernel is registered for {dtype}, but refuses it")
    block = 1
    for size, count in zip(reversed(x.shape), reversed(counts)):
        block *= size
        if count > 1:
            x = x.reshape(-1, block).repeat(count, 0)
        block *= count
    return x.reshape(shape)
