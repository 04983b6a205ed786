"""Writes small GraphDefs, such as the samples, with no TensorFlow."""

from collections.abc import Callable, Sequence
from typing import Any

from ... import registry
from ...registry.convert import value_to_proto
from ...registry.dtypes import dtype_number
from ...registry.parse import to_attrs
from ...registry.proto import pb
from ..inference import infer_attrs, to_inputs
from ..protos import to_proto
from ..target import REFERENCE
from ..tensors import Opaque, dtype_of, to_tensor
from .forms import expanded

_PRODUCER = 134  # the GraphDef version of TensorFlow 1.15


class Output(Opaque):
    """A tensor of the graph being built."""

    def __init__(self, name: str, dtype: str) -> None:
        self.name, self.dtype = name, dtype

    @property
    def node(self) -> str:
        return self.name.partition(":")[0]


class Builder:
    """Adds nodes to the top level of `graph`, or to one of its functions."""

    def __init__(self, graph: pb.GraphDef | None = None, function: pb.FunctionDef | None = None) -> None:
        self.graph = pb.GraphDef(versions=pb.VersionDef(producer=_PRODUCER)) if graph is None else graph
        self._in_function = function is not None
        self._nodes = self.graph.node if function is None else function.node_def

    def __call__(self, op: str, /, *inputs: Any, name: str = "", after: Sequence[Output] = (), **attrs: Any) -> Any:
        """Adds a node, written as for `kernels.run`. Gives its output, a list of several, or for none, the node."""
        definition = registry.load(REFERENCE).ops[op]
        values = to_attrs(definition, attrs)
        tensors = to_inputs(definition, inputs, values)
        values = infer_attrs(definition, tensors, values)
        flat = [item for value in tensors for item in (value if isinstance(value, list) else [value])]
        sources = [item if isinstance(item, Output) else self.constant(item, after=after) for item in flat]
        node = self._nodes.add(name=name or f"{op.lstrip('_')}_{len(self._nodes)}", op=op)
        node.input.extend([*(source.name for source in sources), *(f"^{other.node}" for other in after)])
        for key, value in values.items():
            node.attr[key].CopyFrom(value_to_proto(value))
            if value.type == "tensor":
                node.attr[key].tensor.CopyFrom(to_proto(attrs[key]))
        outputs = []
        for arg, dtypes in zip(
            definition.outputs, expanded(definition, definition.outputs, {**definition.defaults, **values})
        ):
            for place, dtype in enumerate(dtypes):
                port = f"{arg.name}:{place}" if self._in_function else len(outputs)
                outputs.append(Output(f"{node.name}:{port}", dtype))
        return outputs if len(outputs) > 1 else outputs[0] if outputs else Output(node.name, "")

    def constant(self, value: Any, name: str = "", after: Sequence[Output] = ()) -> Output:
        array = to_tensor(value)
        return self("Const", name=name, after=after, value=array, dtype=dtype_of(array))

    def placeholder(self, name: str, dtype: str = "float32", shape: Sequence[int] | None = None) -> Output:
        return self("Placeholder", name=name, dtype=dtype, shape=shape)

    def function(self, name: str, body: Callable[..., Any], **arguments: str) -> str:
        """Adds a function of arguments with these dtypes. `body` takes a builder and them, and gives its results."""
        function = self.graph.library.function.add()
        signature: Any = function.signature
        signature.name = name
        for argument, dtype in arguments.items():
            signature.input_arg.add(name=argument, type=dtype_number(dtype))
        results = body(Builder(self.graph, function), *(Output(*pair) for pair in arguments.items()))
        for number, result in enumerate([results] if isinstance(results, Output) else results):
            signature.output_arg.add(name=f"result_{number}", type=dtype_number(result.dtype))
            function.ret[f"result_{number}"] = result.name
        return name

    def loop(
        self,
        name: str,
        condition: Callable[..., Output],
        body: Callable[..., Sequence[Output]],
        start: Sequence[Any],
        invariants: Sequence[Any] = (),
    ) -> list[Output]:
        """A TensorFlow 1 loop. Both callables take the loop's variables and then its invariants."""
        fixed = [self("Enter", value, frame_name=name, is_constant=True) for value in invariants]
        entered = [self("Enter", value, frame_name=name) for value in start]
        merged = [
            self("Merge", [value, Output(f"{name}/next_{number}", value.dtype)])[0]
            for number, value in enumerate(entered)
        ]
        go_on = self("LoopCond", condition(*merged, *fixed))
        switched = [self("Switch", value, go_on) for value in merged]
        for number, value in enumerate(body(*(self("Identity", inside) for _, inside in switched), *fixed)):
            self("NextIteration", value, name=f"{name}/next_{number}")
        return [self("Exit", outside, name=f"{name}/exit_{number}") for number, (outside, _) in enumerate(switched)]
