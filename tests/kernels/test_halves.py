"""The quick float16 conversions, bit for bit beside NumPy's own."""

import numpy as np

from kexplore import kernels

EVERY = np.arange(2**16, dtype=np.uint16).view(np.float16)
FINITE = EVERY[np.isfinite(EVERY)]


def assert_cast_exactly(x, dtype):
    (ours,) = kernels.run("Cast", x, DstT=dtype)
    with np.errstate(all="ignore"):
        assert ours.tobytes() == x.astype(dtype).tobytes()


def test_every_float16_widens():
    for values in FINITE, EVERY:
        assert_cast_exactly(np.tile(values, 5), "float32")


def test_every_tie_and_its_neighbours_narrow():
    steps = np.sort(FINITE).astype(np.float32)
    ties = (steps[1:] + steps[:-1]) / 2
    values = np.concatenate([steps, ties, *(np.nextafter(ties, np.float32(end)) for end in (np.inf, -np.inf))])
    assert_cast_exactly(values, "float16")
    assert_cast_exactly(np.append(values, np.float32([65519, 65520, -1e9, np.inf, np.nan])), "float16")


def test_any_float32_in_range_narrows():
    values = np.random.default_rng(0).integers(0, 2**32, 10**6, np.uint32).view(np.float32)
    with np.errstate(all="ignore"):
        assert_cast_exactly(values[abs(values) <= 65504][::-1], "float16")
