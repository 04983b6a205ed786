"""The probe's view of TensorFlow's Python package, 1.13 and later. Protobuf messages travel as hex."""

from __future__ import annotations

import os
import re
import sysconfig
from importlib import import_module
from typing import Any


def _private(name: str, *modules: str) -> Any:
    """A private function, from whichever module holds it in this release."""
    for module in modules:
        try:
            return getattr(import_module("tensorflow.python." + module), name)
        except (ImportError, AttributeError):
            continue
    raise LookupError(f"this TensorFlow has no {name}")


def _c_api(name: str) -> Any:
    return _private(name, "client.pywrap_tf_session", "pywrap_tensorflow")


class Package:
    def __init__(self, api: Any) -> None:
        self.tf: Any = import_module("tensorflow")
        self._api = api

    def facts(self) -> dict[str, Any]:
        return {
            "version": self.tf.__version__,
            "source": os.path.dirname(self.tf.__file__),
            "platform": sysconfig.get_platform(),
            "cuda": bool(self.tf.test.is_built_with_cuda()),
        }

    def load_library(self, path: str) -> None:
        self.tf.load_library(path)

    def load_plugin(self, path: str) -> None:
        _c_api("TF_LoadPluggableDeviceLibrary")(path)

    def register_lazy_kernels(self) -> None:
        """XLA's kernels, and those of its devices, appear when something first runs."""
        if self.tf.executing_eagerly():
            self.tf.constant(1.0)
        with self.tf.Graph().as_default(), self.tf.compat.v1.Session() as runner:
            runner.run(self.tf.constant(1.0))

    def op_list(self) -> str:
        return _c_api("TF_GetBuffer")(_c_api("TF_GetAllOpList")()).hex()

    def kernel_list(self) -> str:
        return _c_api("TF_GetBuffer")(_c_api("TF_GetAllRegisteredKernels")()).hex()

    def versions(self) -> str:
        return self.tf.Graph().graph_def_versions.SerializeToString().hex()

    def import_errors(self, graphs: list[str]) -> list[str]:
        """Why each GraphDef cannot be imported; empty if it can."""
        errors = []
        for graph in graphs:
            try:
                with self.tf.Graph().as_default():
                    self.tf.import_graph_def(self.tf.compat.v1.GraphDef.FromString(bytes.fromhex(graph)))
                errors.append("")
            except (ValueError, self.tf.errors.OpError) as error:
                errors.append(str(error))
        return errors

    def kernel_classes(self, nodes: list[str]) -> list[str]:
        """The C++ class that TensorFlow picks for each NodeDef; empty if it picks none."""
        homes = ("util._pywrap_kernel_registry", "_pywrap_kernel_registry", "pywrap_tensorflow")
        find = _private("TryFindKernelClass", *homes)
        found = [find(bytes.fromhex(node)) for node in nodes]
        return [name.decode() if isinstance(name, bytes) else name for name in found]

    def test_ops(self) -> list[str]:
        """The ops that the wheel's own module of test ops wraps."""
        folder = os.path.dirname(import_module("tensorflow.python.framework.ops").__file__ or "")
        path = os.path.join(folder, "test_ops.py")
        if not os.path.exists(path):
            return []
        with open(path, encoding="utf-8") as file:
            return re.findall(r'_apply_op_helper\(\s*"([^"]+)"', file.read())

    def python_api(self, ops: list[str]) -> dict[str, list[str]]:
        return self._api.public_names(self.tf, ops)

    def python_docs(self, ops: list[str]) -> dict[str, str]:
        return self._api.docstrings(ops)
