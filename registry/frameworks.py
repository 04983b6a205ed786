"""The seam between frameworks: all that the rest of the registry needs to know about each one."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .build import Build
from .ops import Op


class Framework(NamedTuple):
    title: str
    reports_kernels: bool
    has_history: bool  # its ops are those of the bundled TensorFlow releases
    name_prefix: str  # a regex for what users write in front of an op's name
    docs_url: Callable[[Build, Op], str]
    checks_attr: Callable[[Op, str], bool]  # whether an attr that the op does not declare counts against a node

    def bare_name(self, typed: str) -> str:
        return re.sub(f"^(?:{self.name_prefix})", "", typed)


def _tensorflow_docs(build: Build, op: Op) -> str:
    if op.name.startswith("_") or "test" in op.flags or ">" in op.name:
        return ""
    return f"https://www.tensorflow.org/api_docs/python/tf/raw_ops/{op.name}"


def _mxnet_docs(build: Build, op: Op) -> str:
    page = "https://mxnet.apache.org/versions/1.9.1/api/python/docs/api/ndarray/ndarray.html"
    return "" if op.name.startswith("_") else f"{page}#mxnet.ndarray.{op.name}"


def _mxnet_checks(op: Op, name: str) -> bool:
    # An op with no parameters parses none, and `Custom` hands the rest to Python code.
    parses = bool(op.attrs) and op.name != "Custom" and "ignores_unknown_attrs" not in op.flags
    return parses and not (name.startswith("__") and name.endswith("__"))


_TENSORFLOW = Framework(
    title="TensorFlow",
    reports_kernels=True,
    has_history=True,
    name_prefix=r"(?:tf|tensorflow)\.(?:compat\.v\d\.)?(?:raw_ops\.|math\.|linalg\.|nn\.)?|raw_ops\.",
    docs_url=_tensorflow_docs,
    checks_attr=lambda op, name: not name.startswith("_"),
)

FRAMEWORKS = {
    "tensorflow": _TENSORFLOW,
    "numpy": _TENSORFLOW._replace(title="kexplore's NumPy kernels"),
    "mxnet": Framework(
        title="MXNet",
        reports_kernels=False,
        has_history=False,
        name_prefix=r"(?:mx|mxnet)\.(?:nd|ndarray|sym|symbol)\.",
        docs_url=_mxnet_docs,
        checks_attr=_mxnet_checks,
    ),
}
