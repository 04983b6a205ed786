"""Failures that read like a missing kernel and are something else."""

from collections.abc import Iterator
from typing import NamedTuple

from ..dtypes import find_dtype
from .report import Answer, Context, Reader, Report, named
from .syntax import DTYPE, NODE, OP, Cursor, compiled
from .unknown_ops import NO_PYTHON

_REFUSES = "a kernel is registered and was picked; its own code refuses the node"
_TO_NHWC = 'use data_format="NHWC" (channels_last) and transpose the data to match, or run it on a GPU'
_LIBRARY = r"(?P<library>[\w.-]{1,100}\.(?:so|dylib|dll))"


class Lookalike(NamedTuple):
    """Texts may use the named groups of `before`, which ends where the opening words start, and of `after`."""

    message: str
    fixes: tuple[str, ...]
    note: str = ""
    before: str = ""
    after: str = ""
    fatal: bool = True

    def __call__(self, text: Cursor) -> Iterator[Report]:
        after = text.take(self.after)
        before = after and compiled(rf"(?:{self.before})\Z").search(text.before[-300:] if self.before else "")
        if after is None or not before:
            return
        groups = {name: value for name, value in (before.groupdict() | after.groupdict()).items() if value}
        groups |= {name: find_dtype(value) or value for name, value in groups.items() if name.startswith("dtype")}
        detail = tuple(part.format_map(groups) for part in (self.message, self.note, *self.fixes))
        op = groups.get("op") or text.eager_op()
        node, late_op, _ = text.trailer()
        yield Report(_other, op or late_op, detail=detail, fatal=self.fatal, nodes=named(groups.get("node", ""), node))


def _other(report: Report, context: Context) -> Answer:
    message, note, *fixes = report.detail
    return Answer(report.finding("other", f"not a missing kernel: {message}", [note], fixes))


_LAYOUT = Lookalike("the CPU kernel takes only the NHWC layout", (_TO_NHWC,), _REFUSES, after=r"(?:~ format: N\w{3})?")
_MIXED = Lookalike(
    "the inputs of `{op}` have different dtypes, {dtype1} and {dtype2}",
    ("tf.cast one input to the dtype of the other; TensorFlow does not promote them",),
)
_ABI = Lookalike(
    "{library} was built for another release of TensorFlow, so it cannot be loaded",
    ("install the release of the add-on that is made for your TensorFlow, or rebuild your own op library against it",),
    "none of its ops are registered until it loads; `kexplore targets` lists add-ons by TensorFlow release",
)
_CALLBACK = Lookalike(
    "the graph calls a Python function that is not in this process",
    (NO_PYTHON,),
    "a PyFunc node stores only a token, so it runs only in the process that built it",
)
_CUDNN = Lookalike(
    "cuDNN did not start",
    ("install the CUDA and cuDNN releases that your TensorFlow was built for, and check that the GPU has free memory",),
)
_MXNET_DTYPE = Lookalike("the op's own code refuses this dtype", ('cast its inputs with astype("float32")',))

READERS: dict[str, Reader] = {
    "Cast string to": Lookalike(
        "`Cast` cannot turn a string into {dtype}",
        ("parse the text with tf.strings.to_number; if labels were meant to be numbers, encode them first",),
        _REFUSES,
        after=rf"(?P<dtype>{DTYPE}) is not supported",
    ),
    "to string is not supported": Lookalike(
        "`Cast` cannot turn {dtype} into a string",
        ("format the values with tf.strings.as_string",),
        _REFUSES,
        before=rf"Cast (?P<dtype>{DTYPE})",
    ),
    "only supports NHWC": _LAYOUT._replace(after="(?:on device type CPU | tensor format)? \\.?"),
    "only supports the NHWC tensor format": _LAYOUT,
    "Only NHWC data_format supported on CPU": _LAYOUT,
    "support grouped convolutions": Lookalike(
        "the kernel does not do grouped convolutions",
        ("check the layout, and that the input has as many channels as the filter expects",),
        _REFUSES,
    ),
    "implementation does not yet support": Lookalike(
        "the kernel does not take these strides or dilations",
        ("keep strides and dilations at 1 along the batch and channel axes",),
        _REFUSES,
        after="strides | dilations",
    ),
    "cannot compute": _MIXED._replace(
        after=rf"(?P<op>[\w>]{{1,120}}?) as input #\d++ (?:\(zero-based\))? was expected to be a (?P<dtype1>{DTYPE}) "
        rf"tensor but is a (?P<dtype2>{DTYPE}) tensor"
    ),
    "' Op has type": _MIXED._replace(
        before=rf"of '(?P<op>{OP})",
        after=rf"(?P<dtype1>{DTYPE}) that does not match (?:expected type of | type) (?P<dtype2>{DTYPE})",
    ),
    ": undefined symbol:": _ABI._replace(before=_LIBRARY, after=r"_Z\w{0,200}? (?:tensorflow | 3tsl | absl)"),
    "Symbol not found:": _ABI._replace(
        before=rf"{_LIBRARY}, \w{{1,8}}\):", after=r"\(?__Z\w{0,200}? (?:tensorflow | 3tsl)"
    ),
    ": cannot open shared object file": Lookalike(
        "an op library, or {library} which it needs, is not where the loader looks",
        ("give tf.load_op_library the library's full path, and check what it needs with ldd",),
        before=r"NotFoundError: (?:[^:]{0,200}/)? (?P<library>[\w.-]{1,100})",
    ),
    "No gradient defined for operation": Lookalike(
        "`{op}` runs, but has no gradient",
        ("cut it out of training with tf.stop_gradient, or give it one with tf.custom_gradient",),
        after=rf"'(?P<node>{NODE})' \(op type: (?P<op>{OP})\)",
    ),
    "must be a compile-time constant": Lookalike(
        "XLA has a kernel, but needs one of its inputs to be a constant",
        ("pass that input as a Python value, or turn XLA off with jit_compile=False",),
        before=r"(?:with op (?P<op>[\w>]{1,120}))?",
    ),
    "Could not find callback with key=": _CALLBACK,
    "callback pyfunc_": _CALLBACK._replace(after=r"\d++ is not found"),
    "no kernel image is available for execution": Lookalike(
        "the build has no CUDA code for this GPU's compute capability",
        ("install a build that is compiled for this GPU, or compile one with its compute capability",),
        "the kernel that this message speaks of is CUDA's machine code",
    ),
    "DNN library is not found": _CUDNN,
    "DNN library initialization failed": _CUDNN,
    "Failed to get convolution algorithm": _CUDNN,
    "could not find registered platform with id": Lookalike(
        "XLA was asked to compile for a device that it has no backend for, such as Metal or DirectML",
        ("turn XLA off with jit_compile=False, in the optimizer too",),
    ),
    "only support floating point types": _MXNET_DTYPE,
    "only supports floating point types": _MXNET_DTYPE,
    "only supported by CuDNN version": _MXNET_DTYPE,
    "') for unknown op:": Lookalike(
        "the binary has kernels for ops that it does not define",
        ("nothing, unless a model uses one of these ops",),
        "TensorFlow logs this once at start-up, and goes on",
        fatal=False,
    ),
}
