"""What the differential tests cannot ask TensorFlow about the array and string kernels."""

import tracemalloc

import numpy as np
import pytest
from kernel_cases import Source, generators

from kexplore import kernels
from kexplore.registry import KexploreError

BIG = 2**31 - 2
MEGABYTE = b"x" * 2**20
COLUMN = np.zeros((10**5, 1), np.int32)
HUGE = [
    ("Fill", [[BIG, BIG], 1.0], {}),
    ("Tile", [[[1.0]], [BIG, BIG]], {}),
    ("BroadcastTo", [1.0, [BIG, BIG]], {}),
    ("Range", [0, BIG, 1], {}),
    ("Range", [0.0, 1.0, 1e-30], {}),
    ("LinSpace", [0.0, 1.0, BIG], {}),
    ("RaggedRange", [0, BIG, 1], {}),
    ("RaggedRange", [0, [BIG] * 9, 1], {}),
    ("OneHot", [[1, 2], BIG, 1.0, 0.0], {}),
    ("Pad", [[1.0], [[BIG, BIG]]], {}),
    ("PadV2", [[1.0], [[BIG, BIG]], 2.0], {}),
    ("SpaceToBatchND", [[[1.0, 2.0]], [2], [[BIG, BIG]]], {}),
    ("ScatterNd", [[[0, 0]], [1.0], [BIG, BIG]], {}),
    ("SparseToDense", [[[0, 0]], [BIG, BIG], 1.0, 0.0], {}),
    ("SparseFillEmptyRows", [[[0, 0]], [1.0], [2**40, 1], 0.0], {}),
    ("Bincount", [[1], BIG, [1.0]], {}),
    ("DenseBincount", [[[1], [2]], BIG, [[1.0], [1.0]]], {}),
    ("DynamicStitch", [[[BIG]], [[1.0]]], {}),
    ("SegmentSum", [[1.0], [BIG]], {}),
    ("SparseSegmentMean", [[1.0], [0], [BIG]], {}),
    ("UnsortedSegmentSum", [[1.0], [0], BIG], {}),
    ("Diag", [COLUMN], {}),
    ("MatrixDiagV3", [[1.0], BIG, -1, -1, 0.0], {}),
    ("GatherV2", [COLUMN.T, COLUMN, 0], {}),
    ("GatherNd", [COLUMN.T, COLUMN], {}),
    ("Substr", [np.full((1, 10**5), b"a", object), COLUMN, COLUMN], {}),
    ("AsString", [[1.0] * 9], {"width": BIG}),
    ("AsString", [[1.0] * 9], {"precision": BIG}),
    ("StringJoin", [[[b""] * 5000, MEGABYTE]], {}),
    ("ReduceJoin", [[MEGABYTE] * 5000, 0], {}),
    ("StaticRegexReplace", [[b"x" * 5000]], {"pattern": "x", "rewrite": MEGABYTE}),
    ("StaticRegexReplace", [[b"x" * 5000]], {"pattern": "(?i)x", "rewrite": MEGABYTE}),
]


@pytest.mark.parametrize(("op", "inputs", "attrs"), HUGE, ids=[op for op, _, _ in HUGE])
def test_a_huge_result_is_refused_before_it_is_allocated(op, inputs, attrs):
    kernels.numpy_target().kernels(op)
    tracemalloc.start()
    try:
        with pytest.raises(KexploreError, match="limit|too long"):
            kernels.run(op, *inputs, **attrs)
        assert tracemalloc.get_traced_memory()[1] < 100 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("pattern", ["(a+)+b", "(a|aa)*b", "a*" * 20 + "b", "a?" * 40 + "a" * 40 + "b"])
def test_patterns_that_backtrack_without_end_in_python_finish(pattern):
    texts = [b"a" * 60, b"a" * 60 + b"b"]
    assert kernels.run("StaticRegexFullMatch", texts, pattern=pattern)[0].tolist() == [False, True]
    assert kernels.run("StaticRegexReplace", texts, pattern=pattern, rewrite="_")[0].tolist() == [texts[0], b"_"]


@pytest.mark.parametrize("width", [4, 4000])
@pytest.mark.parametrize("k", [1, 3])
def test_top_k_ranks_nan_last_and_sorts_even_when_not_asked(width, k):
    x = np.array([np.nan, 1, -np.inf, 2] + [np.nan] * (width - 4), np.float32)
    assert kernels.run("TopKV2", x, k, sorted=False)[1].tolist() == [3, 1, 2][:k]


def test_rows_that_no_index_stitches_are_zero():
    assert kernels.run("DynamicStitch", [[2]], [[7]])[0].tolist() == [0, 0, 7]


def _scattered(value):
    """The same values, read-only, in column order, backwards and with gaps."""
    if isinstance(value, list):
        return list(map(_scattered, value))
    if not isinstance(value, np.ndarray) or not value.ndim:
        return value
    view = np.empty([2 * size for size in value.shape], value.dtype, "F")[(slice(None, None, -2),) * value.ndim]
    view[...] = value
    view.flags.writeable = False
    return view


def _outcome(op, inputs, attrs):
    try:
        return [(result.shape, repr(result.tolist())) for result in kernels.run(op, *inputs, **attrs)]
    except KexploreError as error:
        return str(error)


@pytest.mark.parametrize("family", ["arrays", "indexing", "groups", "strings"])
def test_the_layout_of_the_inputs_in_memory_makes_no_difference(family):
    for generator in generators():
        if generator.family == family and generator.function.__name__ != "high_ranks":
            dtypes = generator.dtypes()
            for case in generator.function(Source(generator.op, "int32" if "int32" in dtypes else dtypes[0], 0)):
                plain = _outcome(generator.op, case.inputs, case.attrs)
                assert _outcome(generator.op, _scattered(list(case.inputs)), case.attrs) == plain, (generator.op, case)
