"""Ops that sample images at computed coordinates: crops and projective transforms."""

import numpy as np

from ...registry import KexploreError
from ..checks import check_indices, check_rank, check_size, dims, require, scalar
from ..definition import Sample, kernel
from ..tensors import Array
from ._pieces import Piece, on_all_cores, pieces
from ._sampling import image_size, lerp, rounded

_IMAGE = [[[[1.0], [2.0]], [[3.0], [4.0]]]]


def _crop_axis(start: Array, end: Array, size: int, count: int, nearest: bool) -> tuple[Array, Array, Array]:
    """For each box and new pixel: the old pixels on either side, how far between them it is, and if it is outside."""
    if count > 1:
        positions = start * (size - 1) + np.arange(count, dtype=np.float32) * ((end - start) * (size - 1) / (count - 1))
    else:
        positions = (start + end) * ((size - 1) / 2)
    clamped = np.fmin(np.fmax(positions, 0), size - 1)
    sides = rounded(clamped)[None] if nearest else np.array([np.floor(clamped), np.ceil(clamped)])
    return sides.astype(np.intp), clamped - sides[0], clamped != positions


@kernel(
    "CropAndResize",
    samples=[
        Sample("the whole image, larger", image=_IMAGE, boxes=[[0.0, 0.0, 1.0, 1.0]], box_ind=[0], crop_size=[3, 3]),
        Sample("past the edge", image=_IMAGE, boxes=[[0.0, 0.0, 1.0, 2.0]], box_ind=[0], crop_size=[2, 3]),
    ],
)
def crop_and_resize(
    image: Array, boxes: Array, box_ind: Array, crop_size: Array, *, method: str, extrapolation_value: float
) -> Array:
    """Cuts boxes, given as [y1, x1, y2, x2] in fractions of the image, out of a batch, and resizes each."""
    check_rank(image, "image", 4)
    batch, height, width, channels = image.shape
    require(height and width, "the image's height and width cannot be 0")
    if box_ind.ndim != 1 or boxes.ndim != 2 or (boxes.shape != (len(box_ind), 4) and boxes.size + box_ind.size):
        raise KexploreError(
            f"`boxes` and `box_ind` must have shapes [n,4] and [n], not {dims(boxes.shape)} and {dims(box_ind.shape)}"
        )
    shape = (len(box_ind), *image_size(crop_size, "crop_size"), channels)
    check_size(shape, "float32")
    check_indices(box_ind, batch, "box_ind")
    require(np.isfinite(boxes).all(), "`boxes` must be finite")
    result = np.empty(shape, np.float32)
    if not result.size:
        return result
    check_size((2, len(boxes), shape[1] + shape[2]), "int64")
    nearest = method == "nearest"
    rows, down, above = _crop_axis(boxes[:, 0:1], boxes[:, 2:3], height, shape[1], nearest)
    columns, across, beside = _crop_axis(boxes[:, 1:2], boxes[:, 3:4], width, shape[2], nearest)
    rows = (rows + box_ind[:, None].astype(np.intp) * height) * width
    pixels = np.ascontiguousarray(image).reshape(-1, channels)  # else each `take` copies it all

    def crop(piece: Piece) -> None:
        box, part = piece
        index = rows[None, :, box, part, None] + columns[:, None, box, None]
        corners = pixels.take(index, 0, mode="clip").astype(np.float32, copy=False)
        if nearest:
            result[box, part] = corners[0, 0]
        else:
            top, bottom = lerp(corners[0], corners[1], across[box, None, :, None].repeat(channels, 3))
            lerp(top, bottom, down[box, part, None, None], result[box, part])

    on_all_cores(crop, shape[:2], 2 * shape[2] * channels)
    result[above] = result.swapaxes(1, 2)[beside] = extrapolation_value
    return result


def _brought_inside(x: Array, size: int, fill_mode: str) -> Array:
    if fill_mode == "REFLECT" and size > 1:
        period = 2 * size
        folded = x - period * np.trunc(x / period)
        below = np.where(folded < -size, folded + period, -folded - 1)
        x = np.where(x < 0, below, np.where(folded >= size, period - folded - 1, folded))
    elif fill_mode == "WRAP" and size > 1:
        turns = np.trunc(x / (size - 1)) - (x < 0)
        x = np.where((x < 0) | (x > size - 1), x - size * turns, x)
    return np.minimum(np.maximum(x, 0), size - 1)


def _framed_index(points: Array, limits: Array, origins: Array) -> Array:
    """Whole (x, y) as flat indices into images with a border of two pixels, where all that is outside lands."""
    x, y = np.fmin(np.fmax(points, -2), limits).astype(np.intp)
    return y * (int(limits.flat[0]) + 4) + x + origins


@kernel(
    "ImageProjectiveTransformV3",
    samples=[
        Sample(
            "half a pixel to the left",
            images=_IMAGE,
            transforms=[[1.0, 0.0, 0.5, 0.0, 1.0, 0.0, 0.0, 0.0]],
            output_shape=[2, 2],
            fill_value=0.0,
            interpolation="BILINEAR",
        )
    ],
)
def image_projective_transform(
    images: Array, transforms: Array, output_shape: Array, fill_value: Array, *, interpolation: str, fill_mode: str
) -> Array:
    """Warps images. Each transform is the first eight numbers of a 3×3 matrix, from an output point to its source."""
    require(interpolation in ("NEAREST", "BILINEAR"), "`interpolation` must be NEAREST or BILINEAR")
    require(
        fill_mode in ("CONSTANT", "NEAREST", "REFLECT", "WRAP"),
        "`fill_mode` must be CONSTANT, NEAREST, REFLECT or WRAP",
    )
    check_rank(images, "images", 4)
    batch, height, width, channels = images.shape
    if transforms.shape not in ((1, 8), (batch, 8)):
        raise KexploreError(f"`transforms` must have the shape [1,8] or [{batch},8], not {dims(transforms.shape)}")
    shape = (batch, *image_size(output_shape, "output_shape"), channels)
    check_size(shape, images.dtype)
    scalar(fill_value, "fill_value")
    fill, result = fill_value.astype(images.dtype), np.empty(shape, images.dtype)
    if not result.size:
        return result
    # With a plane for each channel, NumPy's loops run along the pixels.
    framed = np.full((channels, batch, height + 4, width + 4), fill)
    framed[:, :, 2:-2, 2:-2] = images.transpose(3, 0, 1, 2)
    planes, line = framed.reshape(channels, -1), width + 4
    origins = np.arange(2 * line + 2, planes.shape[1], (height + 4) * line).reshape(-1, 1, 1)
    limits = np.array([width, height], np.float32).reshape(2, 1, 1, 1)
    matrices = np.ones((9, batch, 1, 1), np.float32)
    matrices[:8, :, 0, 0] = transforms.T
    ys, xs = np.arange(shape[1], dtype=np.float32)[:, None], np.arange(shape[2], dtype=np.float32)
    for piece in pieces(shape[:3], 2 * channels):
        matrix, out = matrices[:, piece[0]], result[piece].transpose(3, 0, 1, 2)
        projected = matrix[0::3] * xs[piece[2]] + matrix[1::3] * ys[piece[1]] + matrix[2::3]
        points = projected[:2] / projected[2]
        if fill_mode != "CONSTANT":
            points[0], points[1] = (_brought_inside(x, size, fill_mode) for x, size in zip(points, (width, height)))
        if interpolation == "NEAREST":
            values = planes.take(_framed_index(rounded(points), limits, origins[piece[0]]), 1)
        else:
            whole = np.floor(points)
            index = np.add.outer([[0, line], [1, line + 1]], _framed_index(whole, limits, origins[piece[0]]))
            corners = planes.take(index, 1, mode="clip").astype(np.float32, copy=False)
            near, far = whole + 1 - points, points - whole
            rows = near[0] * corners[:, 0] + far[0] * corners[:, 1]
            values = near[1] * rows[:, 0] + far[1] * rows[:, 1]
        if not projected[2].all():
            values = np.where(projected[2] == 0, fill, values.astype(images.dtype))
        for channel in range(channels) if channels <= 4 else [...]:
            out[channel] = values[channel]
    return result
