"""The probe's view of libtensorflow and libmxnet, through their C APIs. Protobuf messages travel as hex."""

from __future__ import annotations

import ctypes
import glob
import os
import sysconfig
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from importlib.util import find_spec
from typing import Any


class _Buffer(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("length", c_size_t), ("deallocator", c_void_p))


class _Library:
    def __init__(self, library: ctypes.CDLL, path: str) -> None:
        self._library = library
        self._origin = {"source": path, "platform": sysconfig.get_platform()}


class TensorFlow(_Library):
    name = "tensorflow"

    def _call(self, name: str, *arguments: Any) -> c_void_p:
        function = getattr(self._library, name)
        function.restype = c_void_p
        return c_void_p(function(*arguments))

    def _checked(self, name: str, *arguments: Any) -> c_void_p:
        """Calls a function whose last parameter is a status."""
        status = self._call("TF_NewStatus")
        result = self._call(name, *arguments, status)
        if self._library.TF_GetCode(status):
            raise RuntimeError(ctypes.string_at(self._call("TF_Message", status)).decode("utf-8", "replace"))
        return result

    def _contents(self, buffer: c_void_p) -> str:
        fields = ctypes.cast(buffer, POINTER(_Buffer)).contents
        return ctypes.string_at(fields.data, fields.length).hex()

    def facts(self) -> dict[str, Any]:
        return {"version": ctypes.string_at(self._call("TF_Version")).decode(), **self._origin}

    def load_library(self, path: str) -> None:
        self._checked("TF_LoadLibrary", os.fsencode(path))

    def load_plugin(self, path: str) -> None:
        self._checked("TF_LoadPluggableDeviceLibrary", os.fsencode(path))

    def register_lazy_kernels(self) -> None:
        """XLA's kernels, and those of its devices, appear when something first runs."""
        graph = self._call("TF_NewGraph")
        node = self._checked("TF_FinishOperation", self._call("TF_NewOperation", graph, b"NoOp", b"node"))
        runner = self._checked("TF_NewSession", graph, self._call("TF_NewSessionOptions"))
        self._checked("TF_SessionRun", runner, None, None, None, 0, None, None, 0, byref(node), 1, None)

    def op_list(self) -> str:
        return self._contents(self._call("TF_GetAllOpList"))

    def kernel_list(self) -> str:
        return self._contents(self._checked("TF_GetAllRegisteredKernels"))

    def versions(self) -> str:
        buffer = self._call("TF_NewBuffer")
        self._checked("TF_GraphVersions", self._call("TF_NewGraph"), buffer)
        return self._contents(buffer)

    def import_errors(self, graphs: list[str]) -> list[str]:
        """Why each GraphDef cannot be imported; empty if it can."""
        errors = []
        options = self._call("TF_NewImportGraphDefOptions")
        for data in map(bytes.fromhex, graphs):
            graph, buffer = self._call("TF_NewGraph"), self._call("TF_NewBufferFromString", data, c_size_t(len(data)))
            try:
                self._checked("TF_GraphImportGraphDef", graph, buffer, options)
                errors.append("")
            except RuntimeError as error:
                errors.append(str(error))
            self._call("TF_DeleteGraph", graph)
        return errors

    # The C API tells none of the following.

    def kernel_classes(self, nodes: list[str]) -> list[str]:
        return [""] * len(nodes)

    def test_ops(self) -> list[str]:
        return []

    def python_api(self, ops: list[str]) -> dict[str, Any]:
        return {}

    python_docs = python_api


class MXNet(_Library):
    name = "mxnet"

    def _checked(self, name: str, *arguments: Any) -> None:
        if getattr(self._library, name)(*arguments):
            self._library.MXGetLastError.restype = c_char_p
            raise RuntimeError(self._library.MXGetLastError().decode("utf-8", "replace"))

    def facts(self) -> dict[str, Any]:
        number = c_int()
        self._checked("MXGetVersion", byref(number))
        return {"version": f"{number.value // 10000}.{number.value // 100 % 100}.{number.value % 100}", **self._origin}

    def load_library(self, path: str) -> None:
        self._checked("MXLoadLib", os.fsencode(path), 0)

    def _info(self, handle: int) -> dict[str, Any]:
        name, description, count_key, returns, count = c_char_p(), c_char_p(), c_char_p(), c_char_p(), c_uint()
        columns = [POINTER(c_char_p)() for _ in range(3)]  # names, types and descriptions
        outputs = (name, description, count, *columns, count_key, returns)
        self._checked("MXSymbolGetAtomicSymbolInfo", c_void_p(handle), *map(byref, outputs))
        return {
            "name": _text(name.value),
            "description": _text(description.value),
            "count_key": _text(count_key.value),
            "arguments": [[_text(column[row]) for column in columns] for row in range(count.value)],
        }

    def takes_any_parameter(self, name: str) -> bool:
        """Some ops list parameters, but parse none when a node is made."""
        handle, words = c_void_p(), (c_char_p * 1)(b"unheard_of")
        self._checked("NNGetOpHandle", name.encode(), byref(handle))
        return not self._library.MXSymbolCreateAtomicSymbol(handle, 1, words, words, byref(c_void_p()))

    def operators(self) -> list[dict[str, Any]]:
        count, handles, names = c_uint(), POINTER(c_void_p)(), POINTER(c_char_p)()
        self._checked("MXSymbolListAtomicSymbolCreators", byref(count), byref(handles))
        found = {handle: {**self._info(handle), "names": []} for handle in handles[: count.value]}
        self._checked("NNListAllOpNames", byref(count), byref(names))
        for name in names[: count.value]:
            handle = c_void_p()
            self._checked("NNGetOpHandle", name, byref(handle))
            found[handle.value]["names"].append(_text(name))
        return list(found.values())


def _text(data: bytes | None) -> str:
    return (data or b"").decode("utf-8", "replace")


def open_library(path: str) -> TensorFlow | MXNet:
    # Global, so that op libraries find the framework's symbols.
    library = ctypes.CDLL(path, ctypes.RTLD_GLOBAL)
    if hasattr(library, "TF_GetAllOpList"):
        return TensorFlow(library, path)
    if hasattr(library, "MXSymbolListAtomicSymbolCreators"):
        return MXNet(library, path)
    raise LookupError(
        "it has neither TensorFlow's nor MXNet's C API; name libtensorflow, libtensorflow_cc or libmxnet, "
        "and give custom ops with --op-library"
    )


def find_mxnet() -> str | None:
    """The library inside an installed mxnet package, which is not imported: under a recent NumPy it cannot be."""
    spec = find_spec("mxnet")
    folders = (spec and spec.submodule_search_locations) or ()
    return next((path for folder in folders for path in glob.glob(glob.escape(folder) + "/libmxnet.*")), None)
