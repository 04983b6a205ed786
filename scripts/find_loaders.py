"""Runs inside TensorFlow 1.x, for add-ons whose many op libraries are each loaded by a module of their own."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

import tensorflow as tf
from tensorflow.core.framework.op_def_pb2 import OpList
from tensorflow.python import pywrap_tensorflow


def _ops() -> set[str]:
    return {op.name for op in OpList.FromString(pywrap_tensorflow.TF_GetBuffer(pywrap_tensorflow.TF_GetAllOpList())).op}


def find_loaders(package: str) -> dict[str, str]:
    """Loads every op library of `package`, and returns the module that registers each op."""
    root = Path(import_module(package).__file__).parent
    loaded = Path("/proc/self/maps").read_text()
    loaders = {}
    for library in sorted(root.rglob("*.so")):
        part = library.relative_to(root).parts[0]
        if str(library) in loaded:
            if package == "tensorflow.contrib":
                name = f"tf.contrib.{part}" if hasattr(tf.contrib, part) else "tf.contrib"
                loaders.update({op.name: name for op in tf.load_op_library(str(library)).OP_LIST.op})
            continue
        for source in sorted((root / part).rglob("*.py")):
            if library.name in source.read_text(encoding="utf-8"):
                words = (package, *source.relative_to(root).with_suffix("").parts)
                module, before = ".".join(word for word in words if word != "__init__"), _ops()
                try:
                    import_module(module)
                except (ImportError, NotImplementedError, tf.errors.NotFoundError):  # it needs CUDA, FFmpeg or the like
                    continue
                loaders.update(dict.fromkeys(_ops() - before, module))
    return loaders
