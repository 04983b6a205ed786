"""What the differential cases cannot show: seeds, limits on size, and inputs laid out oddly in memory."""

import numpy as np
import pytest
from kernel_cases import Case, Refusal, disagreements, generators
from kernel_records import recorded

from kexplore import kernels
from kexplore.registry import KexploreError

PIXEL = np.ones((1, 1, 1, 1), np.float32)
ONES, HUGE = [1, 1, 1, 1], [2**30, 2**30]
FAR = {"strides": ONES, "padding": "EXPLICIT", "explicit_paddings": [0, 0, *HUGE, *HUGE, 0, 0]}
DRAWS = {
    "RandomUniform": Case([64], dtype="float32"),
    "RandomStandardNormal": Case([64], dtype="float32"),
    "TruncatedNormal": Case([64], dtype="float32"),
    "RandomUniformInt": Case([64], 0, 100),
    "RandomShuffle": Case(np.arange(64)),
    "Multinomial": Case([[0.0] * 9], 64),
}
TOO_LARGE = {
    "Conv2D": Case(PIXEL, PIXEL, **FAR),
    "DepthwiseConv2dNative": Case(PIXEL, PIXEL, **FAR),
    "Conv2DBackpropInput": Case([1, *HUGE, 1], PIXEL, PIXEL, strides=[1, *HUGE, 1], padding="SAME"),
    "Conv2DBackpropFilter": Case(PIXEL, [*HUGE, 1, 1], PIXEL, strides=ONES, padding="SAME"),
    "ExtractImagePatches": Case(PIXEL, ksizes=[1, *HUGE, 1], strides=ONES, rates=ONES, padding="SAME"),
    "ResizeBilinear": Case(PIXEL, HUGE),
    "ResizeBicubic": Case(PIXEL, HUGE),
    "ResizeNearestNeighbor": Case(PIXEL, HUGE),
    "CropAndResize": Case(PIXEL, [[0.0] * 4], [0], HUGE),
    "ImageProjectiveTransformV3": Case(PIXEL, [[0.0] * 8], HUGE, 0.0, interpolation="NEAREST"),
    "NonMaxSuppressionV4": Case([[0.0] * 4], [1.0], 2**31 - 1, 0.5, 0.0, pad_to_max_output_size=True),
    "Einsum": Case([np.ones(10**4, np.float32)], equation="i->iii"),
    "Qr": Case(np.ones((10**5, 1)), full_matrices=True),
    "Svd": Case(np.ones((1, 10**5)), full_matrices=True),
    "IRFFT": Case(np.ones((8, 0), np.complex64), [2**30]),
    "SoftmaxCrossEntropyWithLogits": Case(np.ones((10**5, 1)), np.ones((1, 10**5))),
    "RandomUniform": Case(HUGE, dtype="float32"),
    "Multinomial": Case([[0.0]], 2**31 - 1),
}


@pytest.mark.parametrize("op", DRAWS)
def test_draws_repeat_only_under_the_same_seed(op):
    def draw(**seeds):
        return kernels.run(op, *DRAWS[op].inputs, **DRAWS[op].attrs, **seeds)[0].tobytes()

    assert draw(seed=1, seed2=-2) == draw(seed=1, seed2=-2)
    assert len({draw(), draw(), draw(seed=1), draw(seed2=1), draw(seed=1, seed2=1)}) == 5


@pytest.mark.parametrize("op", TOO_LARGE)
def test_huge_results_are_refused(op):
    with pytest.raises(KexploreError, match="past the limit"):
        kernels.run(op, *TOO_LARGE[op].inputs, **TOO_LARGE[op].attrs)


@pytest.mark.parametrize("family", ["windows", "normalization", "images", "fused", "matrices", "fourier"])
def test_memory_order_does_not_matter(family):
    def reordered(value):
        return value.copy("F") if isinstance(value, np.ndarray) else value

    records = recorded(family)
    for generator in (generator for generator in generators() if generator.family == family):
        pairs = [pair for pair in records[generator.name] if not isinstance(pair[1], Refusal)]
        calls = [Case(*map(reordered, case.inputs), **case.attrs) for case, _ in pairs]
        assert not disagreements(generator, calls, [answer for _, answer in pairs])
