"""The nodes of the top level or of one function, and the edges between them."""

from collections.abc import Sequence

from ...registry import AttrValue, Func, KexploreError
from ...registry.convert import op_from_proto
from ...registry.proto import pb
from ...registry.spelling import plural, shorten, unknown
from .errors import at
from .forms import Form, Forms, expanded, places

Edge = tuple[int, int]
"""A node's position and the number of one of its outputs."""

GIVEN = -1
"""The position of feeds and a function's arguments."""
CONTROL = -1
"""The output that only says that a node has run."""


class Scope:
    """The top level."""

    def __init__(self, nodes: Sequence[pb.NodeDef], forms: Forms) -> None:
        self.nodes = nodes
        self.names = [node.name for node in nodes]
        self.positions = {name: position for position, name in enumerate(self.names)}
        self.bound: tuple[tuple[str, AttrValue], ...] = ()
        self._table = forms
        self._forms: list[Form | None] = [None] * len(nodes)
        self._senders: dict[tuple[AttrValue | None, ...], int] | None = None
        if len(self.positions) < len(nodes):
            position = next(position for position, name in enumerate(self.names) if self.positions[name] != position)
            raise at(self.label(position), "two nodes have this name")

    def label(self, position: int) -> str:
        return self.names[position]

    def form(self, position: int) -> Form:
        form = self._forms[position]
        if form is None:
            form = self._forms[position] = self._table.of(self.nodes[position], self.bound)
        return form

    def position(self, name: str) -> int:
        if name not in self.positions:
            raise unknown("node", name, self.positions, "the graph has none like it")
        return self.positions[name]

    def edge(self, text: str) -> Edge:
        """From `node`, `node:1` or `^node`."""
        if text in self.positions:
            return self.positions[text], 0
        if text[:1] == "^":
            return self.position(text[1:]), CONTROL
        name, colon, number = text.rpartition(":")
        if not (colon and is_number(number)):
            name, number = text, "0"
        return self.position(name), int(number)

    def edges(self, text: str) -> list[Edge]:
        return [self.edge(text)]

    def inputs(self, position: int) -> list[Edge]:
        try:
            edges = [edge for text in self.nodes[position].input for edge in self.edges(text)]
        except KexploreError as error:
            raise at(self.label(position), f"one of its inputs is missing: {error}") from None
        if self.form(position).op in ("_Recv", "_HostRecv") and (sender := self._sender(position)) is not None:
            edges.append((sender, CONTROL))
        return edges

    def dtype(self, edge: Edge) -> str:
        """Empty where the op is unknown."""
        position, port = edge
        outputs = self.form(position).outputs
        if outputs is None:
            return ""
        if port >= len(outputs):
            name, count = shorten(self.label(position)), plural(len(outputs), "output")
            raise KexploreError(f"there is no tensor `{name}:{port}`, since that node has {count}")
        return outputs[port]

    def _channel(self, position: int) -> tuple[AttrValue | None, ...]:
        return tuple(map(self.form(position).attrs.get, ("tensor_name", "send_device", "recv_device")))

    def _sender(self, receiver: int) -> int | None:
        if self._senders is None:
            senders = [n for n, node in enumerate(self.nodes) if node.op in ("_Send", "_HostSend")]
            self._senders = {self._channel(n): n for n in senders}
        return self._senders.get(self._channel(receiver))


class FunctionScope(Scope):
    """A function's body, for one set of attrs."""

    def __init__(self, func: Func, forms: Forms) -> None:
        self.function = forms.functions[func.name]
        self.signature = op_from_proto(self.function.signature)
        super().__init__(self.function.node_def, forms)
        attrs = {**self.signature.defaults, **dict(func.attrs)}
        self.bound = tuple(attrs.items())
        inputs = expanded(self.signature, self.signature.inputs, attrs)
        self.input_dtypes = tuple(dtype for dtypes in inputs for dtype in dtypes)
        self.output_dtypes = tuple(
            dtype for dtypes in expanded(self.signature, self.signature.outputs, attrs) for dtype in dtypes
        )
        self._arguments = places(self.signature.inputs, inputs)

    def label(self, position: int) -> str:
        return f"{self.names[position]}@{self.signature.name}"

    def edges(self, text: str) -> list[Edge]:
        """From `argument`, `argument:0`, `node:output`, `node:output:0` or `^node`. No number means a whole list."""
        name, *rest = text.removeprefix("^").split(":")
        if text[:1] == "^":
            return [] if name in self._arguments else [(self.position(name), CONTROL)]
        if name in self._arguments and (not rest or is_number(rest[0])):
            position, ports = GIVEN, self._arguments[name]
        else:
            position = self.position(name)
            form = self.form(position)
            if form.lacking or form.error:
                return [(position, 0)]  # the node itself is reported
            ports = form.ports.get(rest.pop(0)) if rest else None
        if ports is None or len(rest) > 1 or (rest and not (is_number(rest[0]) and int(rest[0]) < len(ports))):
            raise KexploreError(f"there is no tensor `{shorten(text)}`")
        return [(position, ports[int(rest[0])])] if rest else [(position, port) for port in ports]

    def results(self) -> list[Edge]:
        returned = self.function.ret
        for arg in self.signature.outputs:
            if arg.name not in returned:
                raise KexploreError(f"nothing is returned as `{arg.name}`")
        return [edge for arg in self.signature.outputs for edge in self.edges(returned[arg.name])]

    def side_effects(self) -> list[Edge]:
        """The nodes that run whether or not a result needs them."""
        named = sorted(map(self.position, self.function.control_ret.values()))
        stateful = [position for position in range(len(self.nodes)) if self.form(position).stateful]
        return [(position, CONTROL) for position in named + stateful]


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10
