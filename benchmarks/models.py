"""`check`, `header` and `attrs` on small and huge models, beside TensorFlow's own tools.

The two real models come from ../shared/models if that is there. Otherwise the examples stand in for them.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from google.protobuf import text_format
from harness import KEXPLORE, against, call, duration, print_table, process

from kexplore import registry
from kexplore.registry import models
from kexplore.registry.proto import pb

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared" / "models"
SAVED_MODEL = SHARED / "basic_pitch_tf24" if SHARED.is_dir() else ROOT / "examples" / "gaussian_process"
TILE = SHARED / "ssd_hand_detector_tf114.meta" if SHARED.is_dir() else ROOT / "examples" / "classifier.pb"
LIST_OPS = [sys.executable, "-m", "tensorflow.python.tools.saved_model_cli", "show", "--list_ops", "--tag_set", "serve"]
HEADER_TOOL = [sys.executable, "-m", "tensorflow.python.tools.print_selective_registration_header", "--graphs"]


def copies(nodes: int) -> Iterator[pb.GraphDef]:
    """Renamed copies of one graph, with at least `nodes` nodes in all."""
    tile = models.read_model(TILE).graph_def
    tile.DiscardUnknownFields()
    for number in range(-(-nodes // len(tile.node))):
        graph, prefix = pb.GraphDef(node=tile.node, versions=tile.versions), f"copy{number}/"
        for node in graph.node:
            node.name = prefix + node.name
            node.input[:] = [f"^{prefix}{name[1:]}" if name[0] == "^" else prefix + name for name in node.input]
            if "_class" in node.attr:
                beside = node.attr["_class"].list.s
                beside[:] = [name.replace(b"@", f"@{prefix}".encode()) for name in beside]
        yield graph


def write_graph(path: Path, nodes: int) -> Path:
    # Protobuf merges messages that follow each other, in either format.
    with path.open("wb") as file:
        for graph in copies(nodes):
            file.write(text_format.MessageToBytes(graph) if path.suffix == ".pbtxt" else graph.SerializeToString())
    return path


def write_weights(path: Path, tensors: int) -> Path:
    """1 GB of float32 constants."""
    count = 250_000_000 // tensors
    with path.open("wb") as file:
        for number in range(tensors):
            graph = pb.GraphDef()
            node = graph.node.add(name=f"weights{number}", op="Const")
            node.attr["dtype"].type = node.attr["value"].tensor.dtype = pb.DT_FLOAT
            node.attr["value"].tensor.tensor_shape.dim.add(size=count)
            node.attr["value"].tensor.tensor_content = b"\1" * (4 * count)
            file.write(graph.SerializeToString())
    return path


def size(path: Path) -> str:
    return f"{len(models.read_model(path).nodes):,} nodes"


def beside_tensorflow(graph: Path) -> Iterator[list[object]]:
    ours, theirs = process([KEXPLORE, "check", SAVED_MODEL]), process([*LIST_OPS, "--dir", SAVED_MODEL], 3, [0])
    yield [f"`check`, SavedModel of {size(SAVED_MODEL)}", ours, theirs, against(theirs.seconds / ours.seconds, 15), ""]
    theirs = process([*HEADER_TOOL, graph], 3, [0])
    for command in ("check", "header"):
        ours = process([KEXPLORE, command, graph], codes=[0])
        ratios = against(theirs.seconds / ours.seconds, 6), against(theirs.mib / ours.mib, 3)
        yield [f"`{command}`, GraphDef of {size(graph)}", ours, theirs, *ratios]


def growth(folder: Path, graph: Path) -> Iterator[list[object]]:
    huge = write_graph(folder / "huge.pb", 1_000_000)
    node = f"copy0/{models.read_model(TILE).nodes[0].name}"
    for words in (["check"], ["header"], ["attrs", node]):
        costs = [process([KEXPLORE, words[0], path, *words[1:]], runs, [0]) for path, runs in ((graph, 3), (huge, 1))]
        yield [f"`{words[0]}`, 100,000 nodes", *costs, f"{costs[1].seconds / costs[0].seconds:.1f}×"]
    texts = [write_graph(folder / f"{nodes}.pbtxt", nodes) for nodes in (4_700, 47_000)]
    costs = [process([KEXPLORE, "check", path], 1, [0]) for path in texts]
    title = f"`check`, text proto of {texts[0].stat().st_size / 1e6:.1f} MB"
    yield [title, *costs, f"{costs[1].seconds / costs[0].seconds:.1f}×"]


def weights(folder: Path) -> Iterator[list[object]]:
    for tensors in (1, 250):
        path = write_weights(folder / "weights.pb", tensors)
        for words in (["check"], ["header"], ["attrs", "weights0"]):
            cost = process([KEXPLORE, words[0], path, *words[1:]], 1, [0])
            ratio = cost.mib * 2**20 / path.stat().st_size
            yield [f"`{words[0]}`", tensors, cost, f"{ratio:.2f}× ({'meets' if ratio <= 2.2 else 'MISSES'} 2.2×)"]


def library_calls() -> Iterator[list[object]]:
    target, model = registry.load("tensorflow-2.22"), models.read_model(SAVED_MODEL)
    yield ["`read_model`", duration(call(lambda: models.read_model(SAVED_MODEL)))]
    yield ["`check`", duration(call(lambda: models.check(model, target)))]
    yield ["`header_for`", duration(call(lambda: models.header_for([model], target)))]
    yield ["`inspect_node`", duration(call(lambda: models.inspect_node(model, model.nodes[-1], target)))]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        graph = write_graph(folder / "graph.pb", 100_000)
        print_table("Models", ["Work", "kexplore", "TensorFlow", "Faster", "Less memory"], beside_tensorflow(graph))
        print_table("Models, ten times the size", ["Work", "Usual", "Ten times", "Time grows"], growth(folder, graph))
        print_table("A graph with 1 GB of weights", ["Work", "Tensors", "kexplore", "Memory to size"], weights(folder))
        print_table(f"Model calls, in process, on {size(SAVED_MODEL)}", ["Call", "Time"], library_calls())


if __name__ == "__main__":
    main()
