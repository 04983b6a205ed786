"""Whole graphs against TensorFlow: live, and a few recorded answers where it is not installed."""

import re

import collection_graphs
import detector_graph
import flow_graphs
import keras_graphs
import numpy as np
import pytest
from graph_cases import GraphCase, Refusal, answered, assert_all_agree, in_tensorflow, recorded

from kexplore import kernels, registry
from kexplore.kernels.definition import definitions
from kexplore.kernels.protos import to_proto
from kexplore.kernels.tensors import to_tensor
from kexplore.registry import models
from kexplore.registry.proto import pb

live = pytest.mark.tensorflow


def assert_all_run(pairs, tolerance=1e-5):
    assert [answer for _, answer in pairs if isinstance(answer, Refusal)] == []
    assert_all_agree(pairs, tolerance)


def ops_of(case):
    graph = pb.GraphDef.FromString(case.graph)
    return {node.op for node in (*graph.node, *(node for f in graph.library.function for node in f.node_def))}


@pytest.mark.parametrize("kind", recorded())
def test_recorded(kind):
    assert_all_agree(recorded()[kind])


@live
@pytest.mark.parametrize(
    ("version", "expected"),
    [
        (1, {"Enter", "Switch", "TensorArrayV3"}),
        (2, {"StatelessWhile", "If", "StatelessCase", "PartitionedCall", "_SwitchN"}),
    ],
)
def test_random_control_flow(version, expected):
    pairs = answered(flow_graphs.random_graphs, version, range(4, 22))
    assert expected <= {op for case, _ in pairs for op in ops_of(case)}
    assert_all_agree(pairs)


@live
def test_partitioned_graphs():
    pairs = in_tensorflow(flow_graphs.partitioned, range(16))
    assert any({"_Send", "_Recv", "Enter"} <= ops_of(case) for case, _ in pairs)
    assert_all_run(pairs)


@live
def test_corners():
    assert_all_agree(answered(flow_graphs.corner_cases))


@live
@pytest.mark.parametrize("make", [collection_graphs.array_graphs, collection_graphs.list_graphs])
def test_arrays_and_lists(make):
    pairs = answered(make, range(70, 710))
    assert len({case.title.split()[0] for case, answer in pairs if not isinstance(answer, Refusal)}) == 16  # dtypes
    assert_all_agree(pairs)


@live
def test_detector():
    assert_all_run(answered(detector_graph.detector_cases, range(1, 4)))


def test_detector_is_made_of_the_header_s_ops(shared):
    header = (shared / "models/detector.ops_to_register.h").read_text()
    ops = set(re.findall(r'isequal\(op, "(\w+)"\)', header))
    assert len(ops) == 66
    assert ops_of(GraphCase(*recorded()["detector"][0][0])) == ops - {"_Send", "_Recv"}


@live
@pytest.mark.parametrize("make", [keras_graphs.mobilenet, keras_graphs.lstm])
def test_keras_model(make):
    pairs = answered(make)
    assert_all_run(pairs, 1e-4 if make is keras_graphs.mobilenet else 1e-5)
    assert pairs[0][1][0].std() > 0.003


def _shared_cases(folder):
    rng = np.random.default_rng(0)

    def floats(*shape):
        return rng.uniform(0, 1, shape).astype(np.float32)

    runs = [
        ("cifar_frozen.pb", {"Input": floats(2, 32, 32, 3)}, ["Output"]),
        ("matmul_frozen_saved_model.pb", {"a": floats(3, 2, 2), "b": floats(3, 2, 2)}, ["c"]),
        ("direct_function_call.pbtxt", {}, ["MyAdd_55e046a8", "MyAdd_55e046a8_1"]),
        ("if_op_functions.pbtxt", {"a": 1.0, "b": 2.0}, ["StatefulIf", "StatelessIf"]),
        ("if_op_functions.pbtxt", {"a": 3.0, "b": 3.0}, ["StatefulIf", "StatelessIf"]),
        ("half_plus_two_gpu_tf19", {"x": floats(3, 1), "a/read": 0.5, "b/read": 2.0}, ["y"]),
    ]
    cases = []
    for name, feeds, fetches in runs:
        graph = models.read_model(folder / name).graph_def
        kept = [node for node in graph.node if node.op != "_Retval"]  # TensorFlow's importer refuses these
        for node in kept:
            node.device = ""
        graph = pb.GraphDef(node=kept, library=graph.library, versions=graph.versions).SerializeToString()
        arrays = [(f"{key}:0", to_tensor(value)) for key, value in feeds.items()]
        cases.append(GraphCase(name, graph, arrays, [f"{fetch}:0" for fetch in fetches]))
    return cases


@live
def test_other_people_s_graphs(shared):
    pairs = answered(_shared_cases, shared / "models")
    assert_all_run(pairs)
    for case, answer in pairs:
        from_file = kernels.run_graph(shared / "models" / case.title, dict(case.feeds), case.fetches)
        for ours, theirs in zip(from_file.values(), answer, strict=True):
            np.testing.assert_allclose(ours, theirs, 1e-5, 1e-5)


def _hand_detector(path):
    """A real SSD, with its loops and TensorArrays. The file has no weights, so its variables become constants."""
    graph, rng = models.read_model(path).graph_def, np.random.default_rng(0)
    for node in graph.node:
        if node.op == "VariableV2" and node.attr["dtype"].type == pb.DT_FLOAT:
            shape = [dim.size for dim in node.attr["shape"].shape.dim]
            if len(shape) == 4:
                values = rng.normal(0, (9 if "depthwise_w" in node.name else np.prod(shape[:3])) ** -0.5, shape)
            else:
                values = rng.uniform(-0.2, 0.2, shape) + node.name.endswith(("gamma", "variance"))
            node.op = "Const"
            node.attr.clear()
            node.attr["dtype"].type = pb.DT_FLOAT
            node.attr["value"].tensor.CopyFrom(to_proto(values.astype(np.float32)))
    fetches = ["detection_boxes", "detection_scores", "detection_classes", "num_detections"]

    import tensorflow as tf

    needed = tf.compat.v1.graph_util.extract_sub_graph(
        tf.compat.v1.GraphDef.FromString(graph.SerializeToString()), fetches
    )
    feeds = [("image_tensor:0", rng.integers(0, 256, (2, 60, 80, 3), np.uint8))]
    return [GraphCase("SSD", needed.SerializeToString(), feeds, [f"{name}:0" for name in fetches])]


@live
def test_hand_detector(shared):
    pairs = answered(_hand_detector, shared / "models/ssd_hand_detector_tf114.meta")
    assert_all_run(pairs, 1e-4)
    assert pairs[0][1][3].min() > 0


def _sample_cases():
    samples = [(op, s) for op, it in definitions().items() for s in it.samples if isinstance(s, kernels.GraphSample)]
    graphs = {sample.graph().SerializeToString(deterministic=True): (op, sample) for op, sample in samples}
    cases = []
    for graph, (op, sample) in graphs.items():
        dtype_of = kernels.Graph(sample.graph()).feed_dtype
        feeds = [(f"{name}:0", to_tensor(value, dtype_of(name))) for name, value in sample.values.items()]
        cases.append(GraphCase(op, graph, feeds, list(sample.fetches)))
    return cases


@live
def test_sample_graphs():
    assert_all_run(answered(_sample_cases))


def _session_constants():
    """Every dtype as TensorFlow stores it: packed, as a list, and with the last value standing for the rest."""
    import tensorflow as tf
    from kernel_cases import SWEPT, Source

    with tf.Graph().as_default() as graph:
        fetches = []
        for dtype in SWEPT:
            values = Source("Const", dtype, 0).tensor(2, 3)
            for value, shape in ((values, None), (values[0, 0], None), (values[0], [2, 4]), (values[:0], None)):
                fetches.append(tf.compat.v1.constant(value, dtype, shape).name)
    return [GraphCase("constants", graph.as_graph_def().SerializeToString(), [], fetches)]


@live
def test_constants():
    assert_all_run(answered(_session_constants), 0)


def test_a_header_made_for_the_detector_runs_it(newest, tmp_path):
    (title, graph, feeds, fetches), answer = recorded()["detector"][0]
    (tmp_path / "detector.pb").write_bytes(graph)
    model = models.read_model(tmp_path / "detector.pb")
    models.header_for([model], newest).write(tmp_path / "ops.h")
    operation = kernels.Operation(target=registry.load(newest.name, tmp_path / "ops.h"))
    np.testing.assert_allclose(
        kernels.run_graph(model, dict(feeds), fetches, operation)[fetches[0]], answer[0], 0, 1e-5
    )
