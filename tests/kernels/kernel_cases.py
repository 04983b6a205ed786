"""Generated calls for every kernel, and what it means to agree with TensorFlow on one.

Each `cases_<family>.py` beside this file registers generators with `@cases`.
"""

import copy
import importlib
import warnings
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kexplore import kernels
from kexplore.kernels.tensors import dtype_of, numpy_dtype, to_tensor
from kexplore.registry import KexploreError, dtypes

SWEPT = (*dtypes.FLOATS, *dtypes.COMPLEX, *dtypes.SIGNED, *dtypes.UNSIGNED, "bool", "string")
TOLERANCE = {"float16": 2e-3, "bfloat16": 1.6e-2, "float32": 1e-5, "float64": 1e-12}
TOLERANCE |= {"complex64": 1e-5, "complex128": 1e-12}
WORDS = [b"", b"a", b"b", b"ab", b"Hello", b" two words ", "naïve".encode(), b"\xff\x00", b"nul\x00"]


class Case:
    """One call, written as for `kernels.run`."""

    def __init__(self, *inputs, **attrs):
        self.inputs, self.attrs = inputs, attrs

    def __repr__(self):
        with np.printoptions(threshold=40, linewidth=200):
            return ", ".join([*map(repr, self.inputs), *(f"{name}={value!r}" for name, value in self.attrs.items())])


class Refusal(str):
    """The message with which a call was refused."""


class Source:
    """Seeded values for one op and dtype."""

    def __init__(self, op, dtype, seed):
        self.op, self.dtype = op, dtype
        self.rng = np.random.default_rng(zlib.crc32(f"{op} {dtype} {seed}".encode()))

    def array(self, values, dtype=None):
        """`values` cast to the dtype, whatever is lost."""
        dtype = dtype or self.dtype
        with np.errstate(all="ignore"):
            return to_tensor(values) if dtype == "string" else np.asarray(values).astype(numpy_dtype(dtype))

    def tensor(self, *shape, dtype=None, low=-4, high=4):
        """Uniform in [low, high], and not negative if the dtype is unsigned."""
        dtype = dtype or self.dtype
        if dtype == "string":
            return np.array(WORDS, object)[self.rng.integers(len(WORDS), size=shape).ravel()].reshape(shape)
        if dtype == "bool":
            return np.asarray(self.rng.random(shape) < 0.5)
        if "int" in dtype:
            return self.array(self.rng.integers(max(low, 0) if dtype[0] == "u" else low, high + 1, shape), dtype)
        real, imaginary = self.rng.uniform(low, high, (2, *shape))
        return self.array(real + 1j * imaginary if dtype in dtypes.COMPLEX else real, dtype)

    def extremes(self):
        """A vector of the dtype's awkward values: NaN, infinities and zeros, or the ends of an integer range."""
        if "int" in self.dtype:
            low, high = np.iinfo(self.dtype).min, np.iinfo(self.dtype).max
            return np.array(sorted({low, low + 1, max(low, -7), max(low, -1), 0, 1, 2, 7, high - 1, high}), self.dtype)
        if self.dtype in dtypes.FLOATS:
            return self.array([np.nan, np.inf, -np.inf, 0.0, -0.0, 1, -1, 0.5, -0.5, 1.5, -2.5, 3, 1e-3, 100, -100])
        return self.tensor(8)

    def shape(self, rank, low=1, high=4):
        return tuple(self.rng.integers(low, high + 1, rank).tolist())

    def integer(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def choice(self, *options):
        return options[self.rng.integers(len(options))]


class Generator(NamedTuple):
    op: str
    function: Callable
    over: str
    slack: float
    view: Callable | None

    @property
    def family(self):
        return self.function.__module__.removeprefix("cases_")

    @property
    def name(self):
        return f"{self.family}-{self.op}-{self.function.__name__}"

    def dtypes(self):
        constraints = [c for kernel in kernels.numpy_target().kernels(self.op) for c in kernel.constraints]
        if not constraints or not self.over:
            return [None]
        over = self.over if any(c.attr == self.over for c in constraints) else constraints[0].attr
        return [dtype for dtype in SWEPT if any(c.attr == over and dtype in c.values for c in constraints)]

    def cases(self, seed=0):
        return [case for dtype in self.dtypes() for case in self.function(Source(self.op, dtype, seed))]


_GENERATORS = []


def cases(*ops, over="T", slack=1, view=None):
    """Registers a generator, which is given a `Source` for each op and each dtype of attr `over`.

    Floats must agree within `slack` times TOLERANCE, relative or absolute; 0 asks for equality. Where results are
    not unique, `view(results, case)` returns the arrays to compare instead.
    """

    def register(function):
        _GENERATORS.extend(Generator(op, function, over, slack, view) for op in ops)
        return function

    return register


@cache
def generators():
    for path in sorted(Path(__file__).parent.glob("cases_*.py")):
        importlib.import_module(path.stem)
    return _GENERATORS


def _arrays(inputs):
    flat = [item for value in inputs for item in (value if isinstance(value, list) else [value])]
    return [item for item in flat if isinstance(item, np.ndarray)]


def _bits(array):
    return array.shape, array.tolist() if array.dtype == object else array.tobytes()


def _ours(op, case):
    inputs = copy.deepcopy(case.inputs)
    try:
        with warnings.catch_warnings(action="error"):
            results = kernels.run(op, *inputs, **case.attrs)
    except KexploreError as error:
        assert error.__cause__ is None, f"refused in NumPy's words, not ours: {error}"
        results = Refusal(error)
    assert list(map(_bits, _arrays(inputs))) == list(map(_bits, _arrays(case.inputs))), "an input was modified"
    return results


def _assert_same(ours, theirs, slack, tolerance):
    assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), (
        f"ours is {ours.dtype}{ours.shape}, TensorFlow's {theirs.dtype}{theirs.shape}"
    )
    if ours.dtype == object:
        same = np.array([type(a) is bytes and a == b for a, b in zip(ours.flat, theirs.flat)], bool)
    elif "float" in dtype_of(ours) or ours.dtype.kind == "c":
        tolerance = slack * max(tolerance, TOLERANCE.get(dtype_of(ours), 0))
        with np.errstate(all="ignore"):
            same = np.isclose(ours.astype(complex), theirs.astype(complex), tolerance, tolerance, equal_nan=True)
    else:
        same = ours == theirs
    wrong = np.flatnonzero(~same)[:8]
    assert not wrong.size, f"at {wrong} ours has {ours.ravel()[wrong]}, TensorFlow {theirs.ravel()[wrong]}"


def _assert_agrees(generator, case, theirs):
    ours = _ours(generator.op, case)
    if isinstance(ours, Refusal) or isinstance(theirs, Refusal):
        assert isinstance(ours, Refusal), f"we accept it, TensorFlow says: {theirs}"
        assert isinstance(theirs, Refusal), f"TensorFlow gives {str(theirs)[:200]}, we say: {ours}"
        return
    assert all(type(result) is np.ndarray for result in ours)
    assert [(a.dtype, a.ndim) for a in ours] == [(a.dtype, a.ndim) for a in theirs], (
        f"ours are {[(a.dtype, a.shape) for a in ours]}, TensorFlow's {[(a.dtype, a.shape) for a in theirs]}"
    )
    tolerance = 0
    if generator.view:
        # A view may compute in a wider dtype than the one whose rounding counts.
        tolerance = max((TOLERANCE.get(dtype_of(result), 0) for result in ours), default=0)
        ours, theirs = generator.view(ours, case), generator.view(theirs, case)
    for mine, real in zip(ours, theirs, strict=True):
        _assert_same(np.asarray(mine), np.asarray(real), generator.slack, tolerance)


def disagreements(generator, calls, answers):
    """A report of the calls on which our kernel and TensorFlow's answers differ; empty if there are none."""
    found = []
    for case, answer in zip(calls, answers, strict=True):
        try:
            _assert_agrees(generator, case, answer)
        except AssertionError as error:
            found.append(f"{generator.op}({repr(case)[:600]})\n  => {str(error)[:500]}")
    shown = found[:: len(found) // 4 + 1]
    return "\n".join([f"{len(found)} of {len(calls)} calls disagree", *shown]) if found else ""
