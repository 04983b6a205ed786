"""A model in one shape, whatever file it came from."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from ..errors import KexploreError
from ..ops import Op
from ..proto import pb
from ..spelling import listing, shorten, unknown
from ..values import AttrValue

SAVED_MODEL, META_GRAPH, GRAPH = "SavedModel", "MetaGraphDef", "GraphDef"
TFLITE, MXNET = "TFLite model", "MXNet symbol"
MUST_COMPILE, LOWERED = "_XlaMustCompile", "_lower_using_switch_merge"
TRUE = AttrValue("bool", True)

Progress = Callable[[str], None]


def quiet(step: str) -> None:
    """Progress that nobody watches."""


@dataclass(eq=False, slots=True)
class Form:
    """What nodes that must get the same verdict share. `attrs` are those of the first such node."""

    op: str
    device: str = ""
    attrs: Mapping[str, AttrValue] = field(default_factory=dict)
    role: str = "op"  # else TFLite's `builtin` or `custom`, or MXNet's `variable`, which no target can judge


@dataclass(eq=False, repr=False)
class Scope:
    """The top level, a function or a subgraph. The lists run in step, one item per node."""

    name: str
    names: list[str] = field(default_factory=list)
    forms: list[Form] = field(default_factory=list)
    inputs: list[list[str]] = field(default_factory=list)
    signature: Op | None = None  # of a function
    returns: tuple[str, ...] = ()  # its results, and as `^node` what must run for its side effects
    colocations: Sequence[str] = ()  # the nodes beside which top-level nodes ask to be placed
    must_compile: bool = False

    def __len__(self) -> int:
        return len(self.names)

    def add(self, name: str, form: Form, inputs: list[str]) -> None:
        self.names.append(name)
        self.forms.append(form)
        self.inputs.append(inputs)

    @cached_property
    def ops(self) -> list[str]:
        return [form.op for form in self.forms]

    @cached_property
    def positions(self) -> dict[str, int]:
        return dict(zip(self.names, range(len(self))))

    @cached_property
    def members(self) -> dict[Form, list[int]]:
        """The positions of each form's nodes."""
        groups: dict[Form, list[int]] = {form: [] for form in dict.fromkeys(self.forms)}
        for position, form in enumerate(self.forms):
            groups[form].append(position)
        return groups

    def source(self, tensor: str) -> int | None:
        """The position of the node behind `node`, `node:1`, `node:output:0` or `^node`."""
        return self.positions.get(tensor.removeprefix("^").partition(":")[0])

    def sources(self, position: int) -> list[int]:
        """The positions of the nodes that this one takes data or control from."""
        return [found for found in map(self.source, self.inputs[position]) if found is not None]

    def label(self, position: int) -> str:
        return f"{self.names[position]}@{self.name}" if self.name else self.names[position]


class Node(NamedTuple):
    scope: Scope
    position: int

    @property
    def name(self) -> str:
        return self.scope.names[self.position]

    @property
    def form(self) -> Form:
        return self.scope.forms[self.position]

    @property
    def op(self) -> str:
        return self.form.op

    @property
    def device(self) -> str:
        return self.form.device

    @property
    def inputs(self) -> list[str]:
        return self.scope.inputs[self.position]

    @property
    def function(self) -> str:
        return self.scope.name

    @property
    def label(self) -> str:
        """`name`, or `name@function` in a function's body."""
        return self.scope.label(self.position)


class Nodes(Sequence[Node]):
    """Every node of a model, made only when asked for."""

    def __init__(self, scopes: Sequence[Scope]) -> None:
        self._scopes = scopes
        self._starts = [0, *accumulate(map(len, scopes))]

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Node]:
        return (Node(scope, position) for scope in self._scopes for position in range(len(scope)))

    def __getitem__(self, index: Any) -> Any:
        picked = range(len(self))[index]
        if isinstance(picked, range):
            return [self[number] for number in picked]
        number = bisect_right(self._starts, picked) - 1
        return Node(self._scopes[number], picked - self._starts[number])


class Signature(NamedTuple):
    """Tensor names by key. A sparse or ragged value has several."""

    inputs: Mapping[str, tuple[str, ...]]
    outputs: Mapping[str, tuple[str, ...]]


@dataclass(eq=False, repr=False)
class Model:
    path: str
    kind: str
    scopes: tuple[Scope, ...]  # the top level first
    version: str = ""  # of the framework that wrote it, if the file says
    producer: int | None = None  # its GraphDef version
    min_consumer: int = 0
    bad_consumers: tuple[int, ...] = ()
    tags: tuple[str, ...] = ()
    tag_sets: tuple[tuple[str, ...], ...] = ()  # of every meta graph in the file
    signatures: Mapping[str, Signature] = field(default_factory=dict)
    load_nodes: tuple[str, ...] = ()  # the restore and init ops
    save_nodes: tuple[str, ...] = ()
    python_functions: tuple[str, ...] = ()  # what the loaded Python object can call
    gradients: Mapping[str, str] = field(default_factory=dict)  # a function's gradient function

    def __repr__(self) -> str:
        return f"<{self.kind} {self.path}>"

    @property
    def framework(self) -> str:
        return "mxnet" if self.kind == MXNET else "tensorflow"

    @cached_property
    def nodes(self) -> Nodes:
        return Nodes(self.scopes)

    @cached_property
    def functions(self) -> Mapping[str, Scope]:
        return {scope.name: scope for scope in self.scopes if scope.signature}

    @property
    def graph_def(self) -> pb.GraphDef:
        raise KexploreError(f"{self.path} is not a TensorFlow graph: its format is {self.kind}")

    def node_def(self, node: Node) -> pb.NodeDef | None:
        """The node as it is stored, where that is a NodeDef."""
        return None

    def producer_op(self, name: str) -> Op | None:
        """An op as the build that wrote the model defined it, if the file says."""
        return None

    def find(self, typed: str) -> Node:
        """The node called `name`, `name@function` or `function/name`. A tensor's name stands for its node."""
        word = typed.strip()
        for text in (typed, word, re.sub(r"^\^|(:\w+)?:\d+$", "", word)):
            for scope in self.scopes:
                labelled = (text.removesuffix(f"@{scope.name}"), text.removeprefix(f"{scope.name}/"))
                for name in (name for name in labelled if name != text) if scope.name else (text,):
                    if name in scope.positions:
                        return Node(scope, scope.positions[name])
            found = [Node(scope, scope.positions[text]) for scope in self.scopes if text in scope.positions]
            if len(found) == 1:
                return found[0]
            if found:
                labels = listing((node.label for node in found), "or", most=5)
                raise KexploreError(f"{len(found)} functions have a node `{shorten(text)}`; say which: {labels}")
        names = dict.fromkeys(name for scope in self.scopes for name in scope.names)
        raise unknown("node", word, names, f"{self.path} has {listing(names, most=8)}")
