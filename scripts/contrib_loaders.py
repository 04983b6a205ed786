"""Runs inside TensorFlow 1.x: loads every op library of tf.contrib, and leaves in `result` the module for each op."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

import tensorflow as tf

ROOT = Path(import_module("tensorflow.contrib").__file__).parent


def is_loaded(library: Path) -> bool:
    return str(library) in Path("/proc/self/maps").read_text()


def load(library: Path) -> str:
    """Imports the module that names `library`, which `tf.contrib` itself leaves out."""
    package = ROOT / library.relative_to(ROOT).parts[0]
    for source in sorted(package.rglob("*.py")):
        if library.name in source.read_text(encoding="utf-8"):
            module = ".".join(("tensorflow", "contrib", *source.relative_to(ROOT).with_suffix("").parts))
            try:
                import_module(module)
            except (ImportError, tf.errors.NotFoundError):  # some need CUDA or TensorRT libraries
                continue
            if is_loaded(library):
                return module
    return ""


libraries = sorted(ROOT.rglob("*.so"))
# Asked before anything else is imported: these come with a touch of tf.contrib.
at_once = [library for library in libraries if is_loaded(library)]
result = {}
for library in libraries:
    part = library.relative_to(ROOT).parts[0]
    loader = (
        (f"tf.contrib.{part}" if hasattr(tf.contrib, part) else "tf.contrib") if library in at_once else load(library)
    )
    if loader:
        result.update({op.name: loader for op in tf.load_op_library(str(library)).OP_LIST.op})
