"""Convolution, pooling and normalization, on feature maps like those of an image model."""

from collections.abc import Iterator
from typing import Any

import numpy as np


def cases(size: Any) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    side, channels = (125, 64) if size.large else (4, 2)
    images, vector = size.floats(1, side, side, channels), size.floats(channels, low=0.5)
    volumes = size.floats(1, *[32 if size.large else 2] * 3, 32 if size.large else 2)
    filter = size.floats(3, 3, channels, channels)
    same = {"strides": [1, 1, 1, 1], "padding": "SAME"}
    yield "Conv2D", [images, filter], same
    yield "Conv2DBackpropInput", [np.int32(images.shape), filter, images], same
    yield "Conv2DBackpropFilter", [images, np.int32(filter.shape), images], same
    yield "Conv3D", [volumes, size.floats(3, 3, 3, volumes.shape[4], channels)], {**same, "strides": [1] * 5}
    yield "DepthwiseConv2dNative", [images, size.floats(3, 3, channels, 1)], same
    yield "Dilation2D", [images, size.floats(3, 3, channels)], {**same, "rates": [1, 1, 1, 1]}
    window, strides = [1, 3, 3, 1], [1, 2, 2, 1]
    yield "ExtractImagePatches", [images], {**same, "ksizes": window, "strides": strides, "rates": [1, 1, 1, 1]}
    for op in "MaxPool", "AvgPool", "MaxPoolWithArgmax":
        yield op, [images], {"ksize": window, "strides": strides, "padding": "SAME"}
    yield "MaxPoolV2", [images, np.int32(strides), np.int32(strides)], {"padding": "VALID"}
    for op in "MaxPool3D", "AvgPool3D":
        yield op, [volumes], {"ksize": [1, 2, 2, 2, 1], "strides": [1, 2, 2, 2, 1], "padding": "VALID"}
    for op, is_training in ("FusedBatchNorm", False), ("FusedBatchNormV2", True), ("FusedBatchNormV3", False):
        yield op, [images, vector, vector, vector, vector], {"is_training": is_training}
    yield "LRN", [images], {"depth_radius": 2, "beta": 0.75}
