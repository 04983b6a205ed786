"""Whole graphs beside TensorFlow, from a cold start and warm, and how time grows with a graph's size.

TensorFlow runs each graph in a default Session, with its optimizers and threads.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import KEXPLORE, call, duration, print_table, process

from kexplore import kernels
from kexplore.kernels.graph.builder import Builder
from kexplore.registry.proto import pb

sys.path.append(str(Path(__file__).parents[1] / "tests/executor"))

SESSION = """
import sys, numpy as np, tensorflow as tf
path, *words = sys.argv[1:]
tf.compat.v1.disable_eager_execution()
tf.import_graph_def(tf.compat.v1.GraphDef.FromString(open(path, "rb").read()), name="")
pairs = list(zip(words[::2], words[1::2]))
feeds = {word.split("=@")[0]: np.load(word.split("=@")[1]) for flag, word in pairs if flag == "--feed"}
print(tf.compat.v1.Session().run([word for flag, word in pairs if flag == "--fetch"], feeds))
"""


def chain(count: int) -> tuple[pb.GraphDef, list[str]]:
    g = Builder()
    g("AddV2", g.placeholder("x"), g("Neg", g.placeholder("y"), name="n0"), name="n1")
    first = g.graph.node[-1]
    for number in range(2, count):
        g.graph.node.add(name=f"n{number}", op="AddV2", input=["x", f"n{number - 1}"], attr=first.attr)
    return g.graph, [f"n{count - 1}:0"]


def frame_loop(count: int) -> tuple[pb.GraphDef, list[str]]:
    g = Builder()
    handle, flow = g("TensorArrayV3", count, dtype="float32")

    def body(i, flow, x, one, handle, limit):  # noqa: ANN001, ANN202
        return [g("AddV2", i, one), g("TensorArrayWriteV3", handle, i, x, flow)]

    fixed = [g("AddV2", g.placeholder("x"), g.placeholder("y")), 1, handle, count]
    end, flow = g.loop("loop", lambda i, *rest: g("Less", i, rest[-1]), body, [0, flow], fixed)
    return g.graph, [g("TensorArrayGatherV3", handle, g("Range", 0, end, 1), flow, dtype="float32").name]


def while_loop(count: int) -> tuple[pb.GraphDef, list[str]]:
    g, arguments = Builder(), {"i": "int32", "items": "variant", "x": "float32"}
    cond = g.function("cond", lambda f, i, items, x: f("Less", i, count), **arguments)
    body = g.function(
        "body", lambda f, i, items, x: [f("AddV2", i, 1), f("TensorListSetItem", items, i, x), x], **arguments
    )
    start = [
        0,
        g("TensorListReserve", -1, count, element_dtype="float32"),
        g("AddV2", g.placeholder("x"), g.placeholder("y")),
    ]
    return g.graph, [g("TensorListStack", g("While", start, cond=cond, body=body)[1], -1, element_dtype="float32").name]


GROWING = {"chain of nodes": chain, "v1 loop over a TensorArray": frame_loop, "While over a TensorList": while_loop}
FEEDS = {"x:0": np.ones(4, np.float32), "y:0": np.ones(4, np.float32)}


def growth(title: str, count: int) -> list[str]:
    graph_def, fetches = GROWING[title](count)
    start = time.process_time()
    graph = kernels.Graph(graph_def)
    graph.run(FEEDS, fetches)
    middle = time.process_time()
    graph.run(FEEDS, fetches)
    first, again = middle - start, time.process_time() - middle
    return [title, f"{count:,}", duration(first), duration(again), duration(first / count), duration(again / count)]


def beside_tensorflow(title: str, data: bytes, feeds: dict[str, np.ndarray], fetches: list[str]) -> list[object]:
    import tensorflow as tf

    with tempfile.TemporaryDirectory() as folder:
        words = [Path(folder, "graph.pb"), *(word for fetch in fetches for word in ("--fetch", fetch))]
        words[0].write_bytes(data)
        for number, (name, array) in enumerate(feeds.items()):
            np.save(f"{folder}/{number}.npy", array)
            words += ["--feed", f"{name}=@{folder}/{number}.npy"]
        cold = process([KEXPLORE, "run", *words], 3, [0]), process([sys.executable, "-c", SESSION, *words], 3, [0])
    graph = kernels.Graph(pb.GraphDef.FromString(data))
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        tf.import_graph_def(tf.compat.v1.GraphDef.FromString(data), name="")
        warm = call(lambda: graph.run(feeds, fetches), 1), call(lambda: session.run(fetches, feeds), 1)
    return [
        title,
        *cold,
        f"{cold[1].seconds / cold[0].seconds:.3g}×",
        *map(duration, warm),
        f"{warm[1] / warm[0]:.2g}×",
    ]


def main() -> None:
    header = ["graph", "nodes or iterations", "first run", "next run", "first, each", "next, each"]
    print_table("Growth (CPU time)", header, (growth(title, n) for title in GROWING for n in (1000, 10_000, 100_000)))
    if "--growth" in sys.argv:
        return
    from detector_graph import detector_cases
    from keras_graphs import lstm, mobilenet

    cases = {"MobileNetV2, 224×224": mobilenet()[0], "LSTM, 50 steps": lstm()[0], "v1 detector": detector_cases([0])[0]}
    runs = [(title, case.graph, dict(case.feeds), case.fetches) for title, case in cases.items()]
    for title, make in GROWING.items():
        graph_def, fetches = make(2000)
        runs.append((f"{title}, 2,000", graph_def.SerializeToString(), FEEDS, fetches))
    header = ["graph", "cold", "TensorFlow", "speed-up", "warm", "TensorFlow", "speed-up"]
    print_table("Whole graphs", header, (beside_tensorflow(*run) for run in runs))


if __name__ == "__main__":
    main()
