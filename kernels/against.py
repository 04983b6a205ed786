"""The same call in a real TensorFlow, which runs in a child process."""

import base64
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..registry import AttrValue, KexploreError
from ..registry.capture.child import Child
from ..registry.capture.sources import find_interpreter
from ..registry.convert import value_to_proto
from ..registry.proto import pb
from .definition import GraphSample
from .inference import flat_outputs, infer_attrs
from .plan import find_op
from .protos import from_proto, to_proto
from .summary import tensor_json
from .tensors import Array, dtype_of, is_inexact, type_text
from .trial import Trial

# A graph and a session work alike in TensorFlow 1 and 2. Optimizers are off, so that the op's own kernel runs.
_START = """
import tensorflow
result = tensorflow.__version__
"""
_RUN = """
import base64
import tensorflow.compat.v1 as tf
from tensorflow.core.framework.tensor_pb2 import TensorProto
config = tf.ConfigProto()
config.graph_options.optimizer_options.opt_level = -1
config.graph_options.rewrite_options.disable_meta_optimizer = True
graph_def = tf.GraphDef.FromString(base64.b64decode(graph))
graph_def.versions.producer = graph_def.versions.producer or tf.GRAPH_DEF_VERSION
feeds = {name: tf.make_ndarray(TensorProto.FromString(base64.b64decode(data))) for name, data in feeds.items()}
try:
    with tf.Graph().as_default() as whole, tf.Session(config=config) as session:
        tf.import_graph_def(graph_def, name="")
        arrays = session.run(fetches + targets, feeds)[: len(fetches)]
        dtypes = [whole.get_tensor_by_name(name).dtype for name in fetches]
    protos = [tf.make_tensor_proto(array, dtype).SerializeToString() for array, dtype in zip(arrays, dtypes)]
    result = {"outputs": [base64.b64encode(proto).decode() for proto in protos]}
except (tf.errors.OpError, ValueError, TypeError) as error:
    result = {"error": getattr(error, "message", None) or str(error)}
"""
_PREAMBLE = ("Graph execution error", "Detected at node", "Node: ", "<stack traces")
_TOLERANCE = {1: 0.15, 2: 2e-2, 4: 1e-4, 8: 1e-9}  # by the bytes of a real number


class Comparison(NamedTuple):
    version: str
    outputs: Mapping[str, Array]
    error: str
    agrees: bool | None  # None where the values are random
    message: str

    def to_json(self) -> dict[str, Any]:
        outputs = [{"name": name, **tensor_json(value)} for name, value in self.outputs.items()]
        return self._asdict() | {"outputs": outputs, "error": self.error or None}


def _graph(trial: Trial) -> tuple[pb.GraphDef, dict[str, Array], dict[str, str], list[str]]:
    """The call as a graph, its feeds, the tensor to fetch for each output, and the nodes to run that have none."""
    if isinstance(trial.sample, GraphSample):
        graph, wanted = trial.sample.graph(), trial.sample.fetches
        silent = [node.name for node in graph.node if node.name in wanted and not find_op(node.op).outputs]
        fetches = {name: name if ":" in name else f"{name}:0" for name in wanted if name not in silent}
        return graph, {f"{name}:0": array for name, array in trial.inputs.items()}, fetches, silent
    inputs = list(trial.inputs.values())
    flat = [array for value in inputs for array in (value if isinstance(value, list) else [value])]
    feeds = {f"input{number}:0": array for number, array in enumerate(flat)}
    graph = pb.GraphDef()
    for name, array in feeds.items():
        declared = {"dtype": AttrValue("type", dtype_of(array)), "shape": AttrValue("shape", array.shape)}
        graph.node.add(name=name[:-2], op="Placeholder", attr={k: value_to_proto(v) for k, v in declared.items()})
    arrays = {name: value for name, value in trial.given_attrs.items() if not isinstance(value, AttrValue)}
    attrs = infer_attrs(
        trial.op, inputs, {name: value for name, value in trial.given_attrs.items() if name not in arrays}
    )
    protos = {name: value_to_proto(value) for name, value in attrs.items()}
    protos |= {name: pb.AttrValue(tensor=to_proto(array)) for name, array in arrays.items()}
    graph.node.add(name="op", op=trial.op.name, input=list(feeds), attr=protos)
    attrs = {**trial.op.defaults, **attrs}
    if trial.error and not attrs.keys() >= trial.op.attrs.keys() - arrays.keys():
        raise trial.error
    outputs = flat_outputs(trial.op, attrs)
    return graph, feeds, {name: f"op:{number}" for number, (name, _) in enumerate(outputs)}, ["op"]


def _difference(name: str, ours: Array, theirs: Array, random: bool) -> str:
    if type_text(ours) != type_text(theirs):
        return f"`{name}` is {type_text(ours)} here and {type_text(theirs)} in TensorFlow"
    if is_inexact(ours):
        tolerance = _TOLERANCE[ours.real.itemsize]
        with np.errstate(all="ignore"):
            same = np.isclose(ours.astype(complex), theirs.astype(complex), tolerance, tolerance, equal_nan=True)
    else:
        same = np.asarray(ours == theirs)
    # Batch normalization's scratch outputs are left uninitialised at inference.
    wrong = 0 if random or name.startswith("reserve_space") else same.size - np.count_nonzero(same)
    return f"{wrong:,} of the {same.size:,} values of `{name}` differ" if wrong else ""


def _judged(trial: Trial, outputs: Mapping[str, Array], error: str) -> tuple[bool | None, str]:
    if error and trial.error:
        return True, "both refuse this call"
    if error or trial.error:
        return False, f"only {'TensorFlow' if error else 'kexplore'} refuses this call"
    random = "seed" in trial.op.attrs
    found = [_difference(name, trial.outputs[name], array, random) for name, array in outputs.items()]
    if any(found):
        return False, "; ".join(filter(None, found))
    if random:
        return None, "the dtypes and shapes agree; each side draws its own random values"
    return True, "the results agree"


def _cause(message: str) -> str:
    """TensorFlow's reason, without the list of kernels and the stack that follow it."""
    reason = next((row for row in message.splitlines() if row[:1].strip() and not row.startswith(_PREAMBLE)), message)
    return re.split(r" (?:for '|used by |\[\[)\{\{node", reason)[0].strip()


def _encoded(message: Any) -> str:
    return base64.b64encode(message.SerializeToString()).decode()


def compare(trial: Trial, version: str, run: Callable[[str], Any]) -> Comparison:
    """`run` executes Python code where TensorFlow is, and returns the `result` that it leaves."""
    graph, feeds, fetches, targets = _graph(trial)
    arguments = {
        "graph": _encoded(graph),
        "feeds": {name: _encoded(to_proto(array)) for name, array in feeds.items()},
        "fetches": list(fetches.values()),
        "targets": targets,
    }
    try:
        answer = run("".join(f"{name} = {value!r}\n" for name, value in arguments.items()) + _RUN)
    except KexploreError as crash:
        answer = {"error": " ".join(str(crash).split())}
    protos = [pb.TensorProto.FromString(base64.b64decode(data)) for data in answer.get("outputs", ())]
    outputs, error = dict(zip(fetches, map(from_proto, protos))), _cause(answer.get("error", ""))
    return Comparison(version, outputs, error, *_judged(trial, outputs, error))


def against(trial: Trial, python: str, progress: Callable[[str], None] | None = None) -> Comparison:
    """Runs the trial's call on the CPU of the TensorFlow that `python` imports."""
    if trial.error and any(field.error for field in trial.fields):
        raise trial.error
    with Child(find_interpreter(python), progress=progress) as child:
        child.step("importing tensorflow")
        version = child.ask("run", _START)
        child.step(f"running {trial.op.name}")
        return compare(trial, version, lambda code: child.ask("run", code))
