"""Resizing, cropping and color on RGB images, and a detector's boxes."""

from collections.abc import Iterator
from typing import Any

import numpy as np


def cases(size: Any) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    side = 577 if size.large else 3
    images, small = size.floats(1, side, side, 3, low=0, high=1), size.floats(1, side * 2 // 3, side * 2 // 3, 3)
    for op in "ResizeBilinear", "ResizeBicubic", "ResizeNearestNeighbor":
        yield op, [small, np.int32([side, side])], {"half_pixel_centers": True}
    count, crop = (82, 64) if size.large else (2, 2)
    boxes = size.floats(count, 4, low=0, high=1)
    yield "CropAndResize", [images, boxes, np.zeros(count, np.int32), np.int32([crop, crop])], {}
    turn = np.float32([[0.9, -0.2, 1, 0.2, 0.9, -1, 0, 0]])
    inputs = [images, turn, np.int32([side, side]), np.zeros((), np.float32)]
    yield "ImageProjectiveTransformV3", inputs, {"interpolation": "BILINEAR"}
    yield "RGBToHSV", [images], {}
    yield "HSVToRGB", [images], {}
    corners = size.floats(size.count // 4, 2, low=0, high=1)
    boxes = np.hstack([corners, corners + size.floats(*corners.shape, low=0.02, high=0.2)])
    inputs = [boxes, size.floats(len(boxes), low=0, high=1), np.array(100, np.int32)]
    limits = [np.array(value, np.float32) for value in (0.5, 0.05, 0.5)]
    for version, count in (2, 1), (3, 2), (4, 2), (5, 3):
        yield f"NonMaxSuppressionV{version}", inputs + limits[:count], {}
