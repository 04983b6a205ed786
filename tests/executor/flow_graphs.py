"""Graphs with branches, loops and calls: random ones that TensorFlow's own API writes, and hand-wired corners."""

import random

import numpy as np
from graph_cases import GraphCase

from kexplore.kernels.graph.builder import Builder, Output
from kexplore.kernels.tensors import to_tensor

_CHANNEL = {"tensor_name": "edge", "send_device_incarnation": 1}
_CHANNEL |= dict.fromkeys(("send_device", "recv_device"), "/job:localhost/replica:0/task:0/device:CPU:0")


def _expression(tf, seed, values, depth):
    """An int32 vector made from `values`. Integers keep every branch and trip count exact."""
    rng = random.Random(seed)
    a, b = rng.choice(values), rng.choice(values[-2:])
    seeds = [rng.random() for _ in range(4)]

    def inner(number, *more):
        return _expression(tf, seeds[number], [*values, *more], depth - 1)

    def count(most):
        return tf.reduce_sum(a) % most

    kinds = ["cond", "case", "while", "while", "array", "map", "call", "both", "checked"]
    match rng.choice(kinds) if depth else rng.choice(["add", "multiply", "constant", "same"]):
        case "cond":
            return tf.add(*tf.cond(count(2) > 0, lambda: (inner(0), a), lambda: (tf.constant([5, 6]), inner(1))))
        case "case":
            return tf.switch_case(count(5) - 1, [lambda: inner(0), lambda: b, lambda: inner(1)])
        case "while":
            limit = count(4)
            _, x, y, _ = tf.while_loop(
                lambda i, x, y, unused: i < limit,
                lambda i, x, y, unused: (i + 1, y, inner(0, x, y) + i, unused * 2),
                (0, a, b, 1),
                parallel_iterations=rng.choice([1, 10]),
            )
            return rng.choice([x, x - y])
        case "array":
            limit, array = count(3) + 1, tf.TensorArray(tf.int32, 0, dynamic_size=True, element_shape=[2])
            _, array = tf.while_loop(
                lambda i, _: i < limit, lambda i, array: (i + 1, array.write(i, inner(0, a + i))), (0, array)
            )
            return tf.reduce_sum(array.stack(), 0)
        case "map":
            return tf.reduce_max(tf.scan(lambda total, row: inner(0, total, row), tf.stack([a, b, a + b])), 0)
        case "call" if tf.compat.v1.control_flow_v2_enabled():
            return tf.function(lambda x: inner(0, x), autograph=False)(a)
        case "both" | "call":
            return inner(1, inner(0))
        case "checked":
            with tf.control_dependencies([tf.Assert(count(23) > 0, [a])]):
                return tf.identity(inner(0))
        case "add":
            return a + b + 1
        case "multiply":
            return (a * b + a) % 101
        case "constant":
            return tf.constant([rng.randrange(9), 2])
    return a


def _frozen(tf, outputs):
    """As freezing leaves a function: calls inlined, and If, Case and While turned into frames."""
    from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

    concrete = tf.function(outputs, autograph=False).get_concrete_function(*[tf.TensorSpec([2], tf.int32)] * 2)
    frozen = convert_variables_to_constants_v2(concrete)
    return frozen.graph, frozen.outputs


def random_graphs(version, seeds):
    import tensorflow as tf

    (tf.compat.v1.disable_control_flow_v2 if version == 1 else tf.compat.v1.enable_control_flow_v2)()
    cases = []
    for seed in seeds:

        def outputs(x, y, seed=seed):
            return [tf.identity(_expression(tf, f"{seed} {depth}", [x, y], depth)) for depth in (3, 1)]

        with tf.Graph().as_default() as graph:
            plain = graph, outputs(*(tf.compat.v1.placeholder(tf.int32, [2], name) for name in "xy"))
        rng = np.random.default_rng(seed)
        for graph, results in (plain, _frozen(tf, outputs) if version == 2 and seed % 2 else plain):
            feeds = [(f"{name}:0", rng.integers(-9, 30, 2, np.int32)) for name in "xy"]
            data, fetches = graph.as_graph_def().SerializeToString(), [result.name for result in results]
            cases.append(GraphCase(f"version {version}, seed {seed}", data, feeds, fetches))
    tf.compat.v1.enable_control_flow_v2()
    return cases


def partitioned(seeds):
    """Cases with answers: graphs as TensorFlow cuts them up for two devices, with the _Send and _Recv that it adds."""
    import tensorflow as tf

    v1 = tf.compat.v1
    v1.disable_control_flow_v2()
    config = v1.ConfigProto(device_count={"CPU": 2})
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    pairs = []
    for seed in seeds:
        x, report = np.random.default_rng(seed).integers(0, 9, 2, np.int32), v1.RunMetadata()
        with tf.Graph().as_default(), v1.Session(config=config) as session:
            with v1.device(lambda node: "/cpu:1" if node.type in ("AddV2", "Less", "Mul") else "/cpu:0"):
                tf.identity(_expression(tf, seed, [v1.placeholder(tf.int32, [2], "x")], 2) * 2, "y")
            answer = session.run(["y:0"], {"x:0": x}, v1.RunOptions(output_partition_graphs=True), report)
        graph = v1.GraphDef(node=[node for part in report.partition_graphs for node in part.node])
        feeds = [(node.name, x) for node in graph.node if node.op == "_Arg"]
        fetches = [node.input[0] for node in graph.node if node.op == "_Retval"]
        pairs.append((GraphCase(f"partitioned, seed {seed}", graph.SerializeToString(), feeds, fetches), answer))
    v1.enable_control_flow_v2()
    return pairs


def _dead_branches(g):
    if_false, if_true = g("Switch", g.placeholder("x"), g.placeholder("p", "bool"), name="switch")
    g("Merge", [g("Neg", if_false, name="negated"), g("Square", if_true)], name="merge")
    g.constant(1.0, "gated", after=[Output("negated", "")])
    g.constant(2.0, "after_switch", after=[if_true])
    g("Merge", [if_true, if_true], name="both_dead")
    g("Merge", [if_true], name="dead_control", after=[Output("negated", "")])
    _, left = g.loop(
        "loop", lambda i, x: g("Less", i, 3.0, after=[i]), lambda i, x: [g("AddV2", i, x), x], [if_true] * 2
    )
    g("Merge", [if_false, left], name="after_loop")
    for fetches in ("merge:0 merge:1", "negated:0", "gated:0", "after_switch:0", "both_dead:0", "dead_control:0",
                    "after_loop:0 after_loop:1", "loop/exit_0:0", "switch:1 merge:0"):  # fmt: skip
        for p in (True, False):
            yield {"x:0": 2.0, "p:0": p}, fetches.split()
    yield {"x:0": 2.0, "p:0": [True]}, ["merge:0"]


def _feeding(g):
    x = g.placeholder("x", shape=[-1, 2])
    default = g("PlaceholderWithDefault", g("Neg", x), shape=[-1, 2], name="default")
    first, second = g("Split", 1, default, num_split=2, name="split")
    g("Sub", first, second, name="difference")
    g.constant(1.0, "after_default", after=[default])
    g.constant(1.0, "after_split", after=[first])
    g.constant(1.0, "after_x", after=[x])
    rows, column = [[1.0, 5.0]], [[9.0]]
    for feeds in ({}, {"x:0": rows}, {"default:0": rows}, {"split:1": column}, {"x:0": rows, "split:1": column},
                  {"split:0": column, "split:1": column}, {"x:0": column}, {"default:0": column}):  # fmt: skip
        for fetch in ("difference:0", "split:1", "after_default:0", "after_split:0", "after_x:0"):
            yield feeds, [fetch]


def _conditions(g):
    branches = [g.function(op, lambda f, x, op=op: f(op.title(), x), x="float32") for op in ("square", "neg", "exp")]
    x, out = g.constant(3.0), {"Tout": ["float32"]}
    values = {"bool": [True, False, [False], np.zeros(0, bool)], "string": [b"", b"0", [b""]], "int64": [0, -2]}
    values |= {"float32": [0.0, -0.0, 0.5, np.nan, [[0.0]]], "uint8": [0, 7]}
    for dtype in values:
        g("If", g.placeholder(dtype, dtype), [x], name=f"if_{dtype}", then_branch="square", else_branch="neg", **out)
    g("Case", g.placeholder("index", "int32"), [x], name="case", branches=branches, **out)
    cond = g.function("remaining", lambda f, n, total: f("Identity", n), n="int32", total="float32")
    body = g.function(
        "step", lambda f, n, total: [f("Sub", n, 1), f("AddV2", total, total)], n="int32", total="float32"
    )
    g("While", [Output("index", "int32"), x], name="while", cond=cond, body=body)
    yield from (({f"{dtype}:0": to_tensor(v, dtype)}, [f"if_{dtype}:0"]) for dtype in values for v in values[dtype])
    yield from (({"index:0": index}, ["case:0"]) for index in (-1, 0, 1, 2, 3, [1]))
    yield from (({"index:0": index}, ["while:0", "while:1"]) for index in (0, 4))


def add_factorial(g):
    def recurse(f, n):
        return f("Mul", n, f("PartitionedCall", [f("Sub", n, 1)], f="factorial", Tout=["int32"]))

    def choose(f, n):
        return f("If", n, [n], then_branch="recurse", else_branch="one", Tout=["int32"])

    g.function("one", lambda f, n: f.constant(1), n="int32")
    g.function("recurse", recurse, n="int32")
    g(
        "PartitionedCall",
        [g.placeholder("n", "int32")],
        f=g.function("factorial", choose, n="int32"),
        Tout=["int32"],
        name="result",
    )


def _side_effects(g):
    def checked(f, x):
        f("Assert", f("Greater", x, 0.0), [x], name="check")
        f("CheckNumerics", f("Log", f("Sub", x, 1.0)), message="unused")
        return f("Neg", x)

    g(
        "StatefulPartitionedCall",
        [g.placeholder("x")],
        f=g.function("checked", checked, x="float32"),
        Tout=["float32"],
        name="y",
    )
    g.graph.library.function[0].signature.control_output.append("check")
    g.graph.library.function[0].control_ret["check"] = "check"
    yield from (({"x:0": x}, ["y:0"]) for x in (2.0, -1.0))


def _channels(g):
    _, if_true = g("Switch", g.placeholder("x"), g.placeholder("p", "bool"))
    g("_Send", g("Neg", if_true), name="send", **_CHANNEL)
    g(
        "Merge",
        [g("_Recv", tensor_type="float32", name="receive", **_CHANNEL), g("Switch", 7.0, Output("p", "bool"))[0]],
        name="merge",
    )
    yield from (({"x:0": [1.0, 2.0], "p:0": p}, ["merge:0", "merge:1", "send"]) for p in (True, False))


def _nested_lists(g):
    inner = g("TensorListFromTensor", g.placeholder("x"), -1)
    outer = g("TensorListPushBack", g("EmptyTensorList", -1, -1, element_dtype="variant"), inner)
    _, again = g("TensorListPopBack", g("Identity", outer), -1, element_dtype="variant")
    g("TensorListStack", again, -1, element_dtype="float32", name="y")
    yield {"x:0": [1.0, 2.0]}, ["y:0"]


def corner_cases():
    cases = []
    for make in (_dead_branches, _feeding, _conditions, _side_effects, _channels, _nested_lists):
        builder = Builder()
        for feeds, fetches in list(make(builder)):
            arrays = [(name, to_tensor(value)) for name, value in feeds.items()]
            cases.append(
                GraphCase(f"{make.__name__} {feeds} {fetches}", builder.graph.SerializeToString(), arrays, fetches)
            )
    return cases
