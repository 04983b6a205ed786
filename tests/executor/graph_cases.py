"""Whole graphs as test cases: asking TensorFlow about them, comparing, and keeping some of its answers.

Record again with `python tests/executor/graph_cases.py`.
"""

import gzip
import sys
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kexplore import kernels
from kexplore.registry import KexploreError
from kexplore.registry.proto import pb

sys.path.append(str(Path(__file__).parents[1] / "kernels"))

from kernel_cases import Refusal
from kernel_oracle import in_tensorflow
from kernel_records import dumps, loads

RECORDED = Path(__file__).with_name("recorded.json.gz")


class GraphCase(NamedTuple):
    title: str
    graph: bytes
    feeds: list  # pairs of a name and an array
    fetches: list


def session_answer(case, optimize=False):
    """A list of arrays, or a `Refusal`. Optimizers are off, since they can remove a node that fails."""
    import tensorflow as tf

    config = tf.compat.v1.ConfigProto(inter_op_parallelism_threads=-1, intra_op_parallelism_threads=1)
    if not optimize:
        config.graph_options.optimizer_options.opt_level = tf.compat.v1.OptimizerOptions.L0
        config.graph_options.rewrite_options.disable_meta_optimizer = True
    try:
        with tf.Graph().as_default():
            tf.import_graph_def(tf.compat.v1.GraphDef.FromString(case.graph), name="")
            with tf.compat.v1.Session(config=config) as session:
                results = session.run(case.fetches, dict(case.feeds))
    except (tf.errors.OpError, ValueError) as error:
        return Refusal(str(getattr(error, "message", error)).strip().rpartition("\nNode: ")[2].replace("\n", " ")[:300])
    return [np.asarray(item, object if isinstance(item, bytes) else None) for item in results if item is not None]


def _answered(make, *arguments):
    return [(case, session_answer(case)) for case in make(*arguments)]


def answered(make, *arguments):
    """The cases that a module-level function makes in TensorFlow's process, each with TensorFlow's answer."""
    return in_tensorflow(_answered, make, *arguments)


def assert_agrees(case, theirs, tolerance=1e-5):
    title, graph, feeds, fetches = case
    try:
        with warnings.catch_warnings(action="error"):
            ours = list(kernels.run_graph(pb.GraphDef.FromString(graph), dict(feeds), fetches).values())
    except KexploreError as error:
        assert isinstance(theirs, Refusal), f"{title}: TensorFlow runs it, we say: {error}"
        assert error.__cause__ is None, f"{title}: refused in NumPy's words: {error}"
        return
    assert not isinstance(theirs, Refusal), f"{title}: we run it, TensorFlow says: {theirs}"
    assert [(a.dtype, a.shape) for a in ours] == [(a.dtype, a.shape) for a in theirs], (
        f"{title}: ours are {[(a.dtype, a.shape) for a in ours]}, TensorFlow's {[(a.dtype, a.shape) for a in theirs]}"
    )
    for mine, real in zip(ours, theirs):
        if mine.dtype.kind == "f":
            np.testing.assert_allclose(mine, real, tolerance, tolerance, err_msg=title)
        else:
            assert mine.tolist() == real.tolist(), f"{title}: ours is {mine}, TensorFlow's {real}"


def assert_all_agree(pairs, tolerance=1e-5):
    problems = []
    for case, answer in pairs:
        try:
            assert_agrees(case, answer, tolerance)
        except AssertionError as error:
            problems.append(str(error)[:1200])
    assert pairs
    assert not problems, "\n".join([f"{len(problems)} of {len(pairs)} graphs disagree", *problems[:12]])


def recorded():
    """Kind to (case, answer) pairs."""
    return dict(loads(gzip.decompress(RECORDED.read_bytes()).decode()))


def record():
    import collection_graphs
    import detector_graph
    import flow_graphs
    from graph_cases import answered  # the child process cannot import from __main__

    kinds = {
        "control flow 1": answered(flow_graphs.random_graphs, 1, range(4)),
        "control flow 2": answered(flow_graphs.random_graphs, 2, range(4)),
        "corners": answered(flow_graphs.corner_cases),
        "TensorArrays": answered(collection_graphs.array_graphs, range(70)),
        "TensorLists": answered(collection_graphs.list_graphs, range(70)),
        "detector": answered(detector_graph.detector_cases, range(1)),
    }
    short = [
        [kind, [[case, Refusal("refused") if isinstance(answer, Refusal) else answer] for case, answer in pairs]]
        for kind, pairs in kinds.items()
    ]
    RECORDED.write_bytes(gzip.compress(dumps(short).encode(), mtime=0))


if __name__ == "__main__":
    record()
