"""What the executor promises beyond equal results: pruning, freeing, limits, wrappers and messages."""

import contextlib
import random
import tracemalloc
import weakref

import numpy as np
import pytest
from flow_graphs import add_factorial
from google.protobuf import text_format
from graph_cases import recorded
from hypothesis import given
from hypothesis import strategies as st

from kexplore import kernels
from kexplore.kernels.graph import BuildFails, MissingOps, StepLimit
from kexplore.kernels.graph.builder import Builder, Output
from kexplore.kernels.ops import _tree
from kexplore.registry import KexploreError
from kexplore.registry.proto import pb

FLOAT = 'attr { key: "T" value { type: DT_FLOAT } }'


@pytest.fixture
def g():
    return Builder()


def refusal(graph, feeds, *fetches, **options):
    with pytest.raises(KexploreError) as caught:
        kernels.run_graph(getattr(graph, "graph", graph), feeds, fetches, **options)
    return str(caught.value)


def nodes_run(g, feeds, *fetches):
    trace = kernels.Trace()
    kernels.run_graph(g.graph, feeds, fetches, trace)
    return [step.node for step in trace.steps]


def add_endless_loop(g):
    return g.loop("loop", lambda x: g("Equal", x, x), lambda x: [x], [1.0])[0].name


def test_only_the_needed_nodes_run_and_wrappers_see_them_all(g):
    x = g.placeholder("x")
    g("AddV2", g("Neg", x, name="a"), g.constant(1.0, "one"), name="b", after=[g("NoOp", name="first")])
    g("DecodeJpeg", g.placeholder("unused", "string"))
    assert nodes_run(g, {"x": 1.0}, "b") == ["x", "a", "one", "first", "b"]
    assert nodes_run(g, {"a": 1.0}, "b") == ["one", "first", "b"]


def test_wrappers_see_the_nodes_of_functions_and_not_those_of_dead_branches(g):
    g(
        "PartitionedCall",
        [g.placeholder("x")],
        f=g.function("f", lambda f, x: f("Neg", x, name="n"), x="float32"),
        Tout=["float32"],
        name="call",
    )
    if_false, if_true = g("Switch", Output("call", "float32"), g.constant(True, "p"), name="s")
    g("Merge", [g("Exp", if_false, name="no"), g("Abs", if_true, name="yes")], name="m")
    assert nodes_run(g, {"x": 1.0}, "m") == ["x", "n@f", "call", "p", "s", "yes", "m"]


def test_a_prepared_graph_runs_again_and_shares_no_memory(g):
    g("Identity", g.constant([1.0, 2.0]), name="stored")
    g("Identity", g("Neg", g("Identity", g.placeholder("x"), name="same"), name="y"), name="z")
    graph, x = kernels.Graph(g.graph), np.ones(2, np.float32)
    for _ in range(2):
        results = graph.run({"x": x}, ["stored", "same", "y", "z"])
        assert [array.tolist() for array in results.values()] == [[1, 2], [1, 1], [-1, -1], [-1, -1]]
        assert not np.shares_memory(results["y"], results["z"])
        for array in results.values():
            array += 5
    assert x.flags.writeable


@pytest.mark.parametrize("in_loop", [False, True])
def test_a_tensor_is_freed_after_its_last_use(g, in_loop):
    class Watch(kernels.WrapperOperation):
        seen, most = [], 0

        def execute(self):
            self.most = max(self.most, sum(ref() is not None for ref in self.seen))
            results = super().execute()
            self.seen += [weakref.ref(results[0])] * (self.name == "Neg")
            return results

    def chain(x):
        for _ in range(10):
            x = g("Neg", x)
        return x

    x, watch = g.placeholder("x"), Watch()
    end = (
        g.loop(
            "loop",
            lambda x, i: g("Less", i, 5, after=[i]),
            lambda x, i: [chain(x), g("AddV2", i, 1, after=[i])],
            [x, 0],
        )[0]
        if in_loop
        else chain(x)
    )
    kernels.run_graph(g.graph, {"x": [1.0, 2.0]}, [end.name], watch)
    assert (len(watch.seen), watch.most) == (50 if in_loop else 10, 1)


def test_a_long_chain_in_any_order_needs_no_recursion(g):
    g("Neg", g.placeholder("n0"), name="n1")
    nodes = [
        pb.NodeDef(name=f"n{n}", op="Neg", input=[f"n{n - 1}"], attr=g.graph.node[1].attr) for n in range(5001, 1, -1)
    ]
    g.graph.node.extend(nodes)
    assert kernels.run_graph(g.graph, {"n0": 2.0}, ["n5001"]) == {"n5001": -2}


def test_the_step_limit_stops_endless_loops(g):
    assert "stopped at the limit of 500 steps" in refusal(g, {}, add_endless_loop(g), max_steps=500)
    same = g.function("same", lambda f, x: x, x="bool")
    with pytest.raises(StepLimit):
        kernels.run_graph(g.graph, {}, [g("While", [True], cond=same, body=same).name], max_steps=500)
    assert kernels.run_graph(g.graph, {}, [g("Neg", 1, name="n").node], max_steps=2) == {"n": -1}


def test_recursion_works_and_runaway_recursion_ends(g):
    add_factorial(g)
    assert kernels.run_graph(g.graph, {"n": 10}, ["result"]) == {"result": 3628800}
    assert "may be calling itself" in refusal(g, {"n": -1}, "result")
    deep = kernels.Trace(kernels.Timing(kernels.CheckFinite(kernels.Trace(kernels.Timing()))))
    assert "may be calling itself" in refusal(g, {"n": -1}, "result", operation=deep)


GENERIC = """
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
node { name: "direct" op: "Total" input: ["x", "x", "x"]
       attr { key: "T" value { type: DT_INT32 } } attr { key: "N" value { i: 3 } } }
node { name: "called" op: "PartitionedCall" input: ["x", "x"]
       attr { key: "Tin" value { list { type: [DT_INT32, DT_INT32] } } }
       attr { key: "Tout" value { list { type: DT_INT32 } } }
       attr { key: "f" value { func { name: "Total" attr { key: "T" value { type: DT_INT32 } } } } } }
node { name: "unset" op: "Total" input: ["x", "x"] }
node { name: "growing" op: "Grow" attr { key: "f" value { func { name: "Grow" } } } }
library {
  function {
    signature { name: "Total" input_arg { name: "xs" type_attr: "T" number_attr: "N" }
                output_arg { name: "y" type_attr: "T" }
                attr { name: "T" type: "type" } attr { name: "N" type: "int" default_value { i: 2 } } }
    node_def { name: "add" op: "AddN" input: "xs"
               attr { key: "T" value { placeholder: "T" } } attr { key: "N" value { placeholder: "N" } } }
    ret { key: "y" value: "add:sum:0" }
  }
  function {
    signature { name: "Grow" attr { name: "f" type: "func" } is_stateful: true }
    node_def { name: "again" op: "Grow"
               attr { key: "f" value { func { name: "Grow" attr { key: "f" value { placeholder: "f" } } } } } }
  }
}
"""


def test_functions_take_their_caller_s_attrs():
    graph = text_format.Parse(GENERIC, pb.GraphDef())
    assert kernels.run_graph(graph, {"x": 7}, ["direct", "called"]) == {"direct": 21, "called": 14}
    assert "needs attr `T`" in refusal(graph, {"x": 7}, "unset")
    assert "ever longer attrs" in refusal(graph, {}, "growing")


def test_every_lacking_op_is_listed_before_anything_runs(g):
    hidden = g.function("hidden", lambda f, x: f("Digamma", x, name="inner"), x="float32")
    first = g("Zeta", g("Zeta", g.placeholder("x"), 1.0, name="z1"), 1.0, name="z2")
    g(
        "If",
        False,
        [first],
        then_branch=hidden,
        else_branch=g.function("same", lambda f, x: x, x="float32"),
        Tout=["float32"],
        name="y",
    )
    g.graph.node.add(name="custom", op="MyOwnOp", input=["y"])
    trace = kernels.Trace()
    with pytest.raises(MissingOps) as caught:
        kernels.run_graph(g.graph, {"x": 1.0}, ["custom"], trace)
    assert caught.value.ops == {"Digamma": ("inner@hidden",), "MyOwnOp": ("custom",), "Zeta": ("z1", "z2")}
    assert trace.steps == []
    assert kernels.run_graph(g.graph, {"custom": 2.0, "z2": 1.0}, ["custom", "z2"]) == {"custom": 2, "z2": 1}


def test_variables_and_tables_get_advice(g):
    g("ReadVariableOp", g("VarHandleOp", dtype="float32", shape=[]), dtype="float32", name="read")
    g("LookupTableSizeV2", g("HashTableV2", key_dtype="string", value_dtype="int64"), name="size")
    assert "convert_variables_to_constants_v2" in refusal(g, {}, "read")
    assert "lookup tables" in refusal(g, {}, "size")


@pytest.mark.parametrize(
    ("feeds", "fetch", "message"),
    [
        ({}, "logits", "need a feed for the placeholder `input` (float32[?,2])"),
        ({"input": np.ones((1, 2))}, "logits", "feed `input`: it must be float32, not float64"),
        ({"input": [["a", "b"]]}, "logits", "does not fit in float32"),
        ({"input": [1.0, 2.0]}, "logits", "it must be float32[?,2], not float32[2]"),
        ({"input": [[1, 2]], "input:0": [[1, 2]]}, "logits", "fed twice"),
        ({"inptu": [[1, 2]]}, "logits", "unknown node `inptu`; did you mean input?"),
        ({"^input": 1}, "logits", "cannot be fed"),
        ({}, "Logit:0", "unknown node `Logit`; did you mean logits?"),
        ({}, "logits:1", "there is no tensor `logits:1`, since that node has 1 output"),
        ({}, "list", "is a variant, not an array"),
        ({}, "loop/next_0", "fetch an Exit node"),
        ({}, "switch:0", "on a branch that these feeds do not take"),
        ({}, "check", "node `check`: Assert: assertion failed: [too big:] [1 2 3...]"),
    ],
)
def test_bad_feeds_and_fetches(g, feeds, fetch, message):
    g("Neg", g.placeholder("input", shape=[-1, 2]), name="logits")
    g("EmptyTensorList", -1, -1, element_dtype="float32", name="list")
    g("Switch", 1.0, True, name="switch")
    g("Assert", False, [b"too big:", [1, 2, 3, 4]], name="check")
    add_endless_loop(g)
    assert message in refusal(g, feeds, fetch)


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ('name: "y" op: "Neg" input: "z" T } node { name: "z" op: "Neg" input: "y" T', "`y` needs `z` needs `y`"),
        ('name: "y" op: "NoOp" input: "^y"', "has a cycle"),
        ('name: "y" op: "Neg" input: "gone" T', "node `y`: one of its inputs is missing: unknown node `gone`"),
        ('name: "y" op: "Neg" input: "x:3" T', "there is no tensor `x:3`"),
        ('name: "y" op: "Mul" input: "x" T', "`Mul` takes 2 inputs here, not 1"),
        ('name: "y" op: "Neg" input: "x"', "needs attr `T`"),
        ('name: "y" op: "LogicalNot" input: "x"', "input 0 of `LogicalNot` must be bool, but `x` is float32"),
        ('name: "y" op: "Exit" input: "x" T', "no Enter leads to it"),
        ('name: "y" op: "NoOp" } node { name: "y" op: "NoOp"', "two nodes have this name"),
        (
            'name: "y" op: "Mul" input: ["x", "e"] T } node { name: "e" op: "Enter" input: "x" T '
            'attr { key: "frame_name" value { s: "w" } }',
            "one from outside any loop and one from the loop `w`",
        ),
    ],
)
def test_broken_graphs(g, nodes, message):
    g.placeholder("x")
    text_format.Merge(f"node {{ {nodes.replace(' T', ' ' + FLOAT)} }}", g.graph)
    assert message in refusal(g, {"x": 1.0}, "y")


def test_an_old_graph_s_scalar_placeholder_takes_any_shape(g):
    g.placeholder("x", shape=[])
    assert "must be float32[]" in refusal(g, {"x": [1.0]}, "x")
    g.graph.versions.producer = 21
    assert kernels.run_graph(g.graph, {"x": [1.0]}, ["x"])["x"].shape == (1,)


def test_huge_tensors_are_refused_at_once(g):
    g.constant(1.0, "huge")
    g.graph.node[0].attr["value"].tensor.CopyFrom(
        pb.TensorProto(dtype=1, float_val=[1], tensor_shape={"dim": [{"size": 2**40}]})
    )
    items = g("TensorListReserve", [2**20], 2**20, element_dtype="float32")
    handle, flow = g("TensorArrayV3", 4, dtype="float32", element_shape=[2**29])
    fetches = [
        "huge",
        g("TensorListStack", items, -1, element_dtype="float32").name,
        g("TensorListLength", g("TensorListResize", items, 2**31 - 1)).name,
        g("TensorArrayConcatV3", handle, flow, dtype="float32")[0].name,
    ]
    tracemalloc.start()
    messages = [refusal(g, {}, fetch) for fetch in fetches]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert all("past the limit" in message for message in messages)
    assert peak < 2**27


def test_a_seeded_node_repeats_its_series_and_not_its_first_draw(g):
    g("RandomUniform", [4], dtype="float32", seed=1, seed2=2, name="r")
    series = [[graph.run({}, ["r"])["r"].tolist() for _ in range(2)] for graph in map(kernels.Graph, [g.graph] * 2)]
    assert series[0] == series[1]
    assert series[0][0] != series[0][1]


def test_a_receiver_pulls_in_its_sender_or_can_be_fed(g):
    ends = {"send_device": "/cpu:0", "recv_device": "/cpu:0", "send_device_incarnation": 1}
    g("_Recv", name="received", tensor_type="float32", tensor_name="a", **ends)
    g("_Recv", name="lonely", tensor_type="float32", tensor_name="b", client_terminated=True, **ends)
    g("_Send", 3.0, tensor_name="a", **ends)
    assert kernels.run_graph(g.graph, {"lonely": 4}, ["received", "lonely"]) == {"received": 3, "lonely": 4}
    assert "no _Send in this graph has sent `b`" in refusal(g, {}, "lonely")


def test_a_target_wants_kernels_for_unneeded_nodes_and_branches_not_taken(g):
    def on_target():
        return kernels.run_graph(g.graph, {"x": 2.0}, ["y"], kernels.Operation(target="tensorflow-2.22"))

    def unfit(f, x):
        return f("Cast", f("Cholesky", f("Cast", x, DstT="float16"), name="chol"), DstT="float32")

    x = g.placeholder("x")
    g("Neg", x, name="y")
    assert on_target() == {"y": -2}
    unfit(g, x)
    with pytest.raises(BuildFails, match="node `chol`: `Cholesky` has no CPU kernel for T=float16"):
        on_target()
    del g.graph.node[1:]
    same = g.function("same", lambda f, x: x, x="float32")
    g(
        "If",
        True,
        [x],
        then_branch=same,
        else_branch=g.function("unfit", unfit, x="float32"),
        Tout=["float32"],
        name="y",
    )
    with pytest.raises(BuildFails) as caught:
        on_target()
    assert [(found.cause, found.nodes) for found in caught.value.findings] == [("constraint_mismatch", ("chol@unfit",))]


def test_a_node_with_no_gpu_kernel_moves_to_the_cpu(g):
    g("Neg", g("StringLength", b"abc"), name="y")
    trace = kernels.Trace(kernels.Operation(target="tensorflow-2.22", device="GPU"))
    assert kernels.run_graph(g.graph, {}, ["y"], trace) == {"y": -3}
    assert [(step.op, step.device) for step in trace.steps[1:]] == [("StringLength", "CPU"), ("Neg", "GPU")]


@given(st.integers(0, 200) | st.just(4100), st.lists(st.integers(0, 300_000), max_size=5))
def test_the_tree_behaves_like_a_list_that_is_copied(count, indices):
    versions = [(_tree.tree_of(range(count)), dict(enumerate(range(count))))]
    for index in indices:
        tree, expected = versions[-1]
        versions.append((_tree.with_item(tree, index, -index), expected | {index: -index}))
    for tree, expected in versions:
        assert [_tree.item_at(tree, index) for index in indices] == [expected.get(index) for index in indices]
        assert _tree.first_items(tree, count + 70) == [expected.get(index) for index in range(count + 70)]


def mutate(graph, rng):
    functions = graph.library.function
    nodes = rng.choice([graph.node, *(function.node_def for function in functions if function.node_def)])
    node, other = rng.choice(nodes), rng.choice(nodes)
    match rng.randrange(7):
        case 0 if node.input:
            node.input[rng.randrange(len(node.input))] = rng.choice(
                [*other.input, other.name, f"^{other.name}", "", ":"]
            )
        case 1:
            node.op = rng.choice([other.op, *(function.signature.name for function in functions[:1])])
        case 2 if node.attr:
            del node.attr[rng.choice(sorted(node.attr))]
        case 3 if node.attr and other.attr:
            value = rng.choice(
                [other.attr[rng.choice(sorted(other.attr))], pb.AttrValue(placeholder="T"), pb.AttrValue()]
            )
            node.attr[rng.choice(sorted(node.attr))].CopyFrom(value)
        case 4:
            node.input.append(rng.choice([other.name, f"^{other.name}"]))
        case 5 if functions:
            signature = rng.choice(functions).signature
            del rng.choice([signature.input_arg, signature.output_arg])[-1:]
        case _:
            node.input.reverse()


def test_mutated_graphs_give_an_answer_or_a_message(count=250):
    rng, answers = random.Random(0), 0
    cases = [case for kind, pairs in recorded().items() for case, _ in pairs[:: len(pairs) // 4 + 1]]
    for _ in range(count):
        _, data, feeds, fetches = rng.choice(cases)
        graph = pb.GraphDef.FromString(data)
        for _ in range(rng.randint(1, 3)):
            mutate(graph, rng)
        with contextlib.suppress(KexploreError):
            kernels.run_graph(graph, dict(feeds), fetches, max_steps=2000)
            answers += 1
    assert 0 < answers < count
