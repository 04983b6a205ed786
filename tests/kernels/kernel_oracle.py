"""Real TensorFlow's answers, from a child process, since some bad inputs abort it.

With KEXPLORE_ORACLE_CACHE set to a folder, answers are kept there, which saves starting TensorFlow again.
"""

import hashlib
import inspect
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np
from kernel_cases import Refusal
from kernel_records import dumps, loads

from kexplore import kernels

# oneDNN swaps in other kernels on some processors, which would make the answers depend on the machine.
ENVIRONMENT = {"TF_ENABLE_ONEDNN_OPTS": "0", "TF_CPP_MIN_LOG_LEVEL": "3", "CUDA_VISIBLE_DEVICES": ""}


def call_tensorflow(op, inputs, attrs):
    """Arrays in and out of `tf.raw_ops`, or of the eager runtime for the ops that it hides."""
    import tensorflow as tf

    def tensor(value):
        if isinstance(value, np.ndarray | np.generic):
            return tf.constant(value, tf.string if value.dtype == object else None)
        return value

    definition = kernels.numpy_target().ops[op]
    named = {
        arg.name: [tensor(item) for item in value] if arg.is_list else tensor(value)
        for arg, value in zip(definition.inputs, inputs, strict=True)
    }
    if hasattr(tf.raw_ops, op):
        # The Python function may have other names for the inputs.
        function = getattr(tf.raw_ops, op)
        attrs = {"axis" if name == "squeeze_dims" else name: value for name, value in attrs.items()}
        results = function(**dict(zip(inspect.signature(function).parameters, named.values())), **attrs)
    else:
        results = _call_hidden(tf, definition, named, attrs)
    arrays = [(result.numpy(), result.dtype) for result in tf.nest.flatten(results) if result is not None]
    return [np.asarray(array, object if dtype == tf.string else None) for array, dtype in arrays]


def _call_hidden(tf, definition, named, attrs):
    from tensorflow.python.eager import context, execute

    attrs = dict(attrs)
    for arg in definition.inputs:
        types = [item.dtype.as_datatype_enum for item in tf.nest.flatten(named[arg.name])]
        implied = {arg.number_attr: len(types), arg.type_list_attr: types, arg.type_attr: types[0] if types else None}
        attrs = {name: value for name, value in implied.items() if name and value is not None} | attrs
    flat = tuple(item for pair in attrs.items() for item in pair)
    inputs = tf.nest.flatten(list(named.values()))
    return execute.execute(definition.name.encode(), len(definition.outputs), inputs, flat, context.context())


def _answer(op, case):
    try:
        return call_tensorflow(op, case.inputs, case.attrs)
    except Exception as error:
        if isinstance(error, TypeError) and "argument" in str(error) and "Expected" not in str(error):
            raise  # the case is miswritten
        return Refusal(f"{type(error).__name__}: {error}".split("}} ")[-1][:200])


def _answers(op, calls):
    return [_answer(op, case) for case in calls]


@cache
def _worker():
    # Workers fork from a server that has imported TensorFlow, so replacing a dead one is quick.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tensorflow"])
    pool = ProcessPoolExecutor(1, context)
    with mock.patch.dict(os.environ, ENVIRONMENT):
        pool.submit(int).result()
    return pool


def in_tensorflow(function, *arguments):
    """Runs a module-level function in the child process."""
    try:
        return _worker().submit(function, *arguments).result()
    except BrokenProcessPool:
        _worker.cache_clear()
        raise


def _ask(op, calls):
    try:
        return in_tensorflow(_answers, op, calls)
    except BrokenProcessPool:
        if len(calls) == 1:
            return [Refusal("TensorFlow aborts")]
        return _ask(op, calls[: len(calls) // 2]) + _ask(op, calls[len(calls) // 2 :])


def answers(op, calls):
    """For each call, a list of arrays or a `Refusal`."""
    if not (folder := os.environ.get("KEXPLORE_ORACLE_CACHE")):
        return _ask(op, calls)
    path = Path(folder, f"{op}-{hashlib.sha256(dumps(calls).encode()).hexdigest()[:20]}.json")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dumps(_ask(op, calls)))
    return loads(path.read_text())
