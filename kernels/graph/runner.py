"""`Graph`, which takes feeds and gives fetches."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ...registry import KexploreError, limits
from ...registry.proto import pb
from ...registry.spelling import listing, shorten
from ...registry.values import shape_text
from ..checks import check_size
from ..operation import Operation
from ..ops._elements import fits
from ..ops._running import running
from ..target import numpy_target
from ..tensors import OPAQUE, Array, dtype_of, to_tensor, type_text
from .forms import Forms
from .linking import Program, declared_shape, link
from .machine import Machine
from .scope import CONTROL, Edge, Scope

if TYPE_CHECKING:
    from ...registry.models import Model

_LAST_WITHOUT_SCALAR_PLACEHOLDERS = 21  # up to this GraphDef version, a shape of [] meant any shape


class Graph:
    """A frozen graph, prepared once for each set of feed and fetch names and run any number of times.

    `source` is a path, a model that `registry.models` has read, or a GraphDef (ours or TensorFlow's). Every node
    goes through `operation`; if that has a target, the graph fails where that build would.
    """

    def __init__(self, source: Any, operation: Operation | None = None) -> None:
        self.operation = operation or Operation()
        self._model: Model | None = None
        if isinstance(source, str | os.PathLike):
            from ...registry.models import read_model

            source = read_model(source)
        if hasattr(source, "signatures"):
            self._model, source = source, source.graph_def
        if getattr(getattr(source, "DESCRIPTOR", None), "name", "") != "GraphDef":
            raise KexploreError(f"a graph is a path, a model or a GraphDef, not {type(source).__name__}")
        self._graph = source if isinstance(source, pb.GraphDef) else pb.GraphDef.FromString(source.SerializeToString())
        self._forms = Forms(self._graph.library, self.operation.target, self.operation.default_device)
        self._scope = Scope(self._graph.node, self._forms)
        self._programs: dict[Any, Program] = {}

    def ends(self) -> list[str]:
        """Likely fetches: the outputs of the model's signatures, else the nodes that no other uses."""
        signatures = self._model.signatures.values() if self._model else ()
        if names := [name for signature in signatures for names in signature.outputs.values() for name in names]:
            return list(dict.fromkeys(names))
        used = {text.removeprefix("^").partition(":")[0] for node in self._graph.node for text in node.input}
        return [name for name in self._scope.names if name not in used]

    def feed_dtype(self, name: str) -> str:
        """The dtype that a feed of this name must have; empty if the graph does not say."""
        return self._scope.dtype(self._fed_edge(name))

    def _edge(self, typed: str, side: str) -> Edge:
        """A tensor's name, or the key of one of the `inputs` or `outputs` of a signature."""
        if not isinstance(typed, str):
            raise KexploreError(f"tensors are named by strings, such as `logits:0`, not by {shorten(repr(typed))}")
        name = typed.strip()
        if self._model and name not in self._scope.positions:
            signatures = self._model.signatures
            found = {key: getattr(signature, side).get(name, ()) for key, signature in signatures.items()}
            tensors = set(found.get("serving_default") or (tensor for names in found.values() for tensor in names))
            if len(tensors) > 1:
                raise KexploreError(f"`{shorten(name)}` could be {listing(sorted(tensors), 'or')}; name the tensor")
            name = tensors.pop() if tensors else name
        return self._scope.edge(name)

    def _fed_edge(self, name: str) -> Edge:
        edge = self._edge(name, "inputs")
        if edge[1] == CONTROL:
            raise KexploreError(f"`{shorten(name)}` is a control edge, which cannot be fed")
        return edge

    def _fetched_edge(self, name: str) -> Edge:
        position, port = edge = self._edge(name, "outputs")
        if port == CONTROL or (port == 0 and self._scope.form(position).outputs == ()):
            return position, CONTROL
        if (dtype := self._scope.dtype(edge)) in OPAQUE and not self._scope.form(position).lacking:
            raise KexploreError(f"`{shorten(name)}` is a {dtype}, not an array; fetch a node that reads from it")
        return edge

    def _feed(self, edge: Edge, value: Any) -> Array:
        dtype = self._scope.dtype(edge)
        if dtype in OPAQUE:
            raise KexploreError(f"it is a {dtype}, so no array can stand for it")
        array = to_tensor(value, dtype)
        if dtype and dtype_of(array) != dtype:
            raise KexploreError(f"it must be {dtype}, not {dtype_of(array)}")
        check_size(array.shape, array.dtype)
        shape = declared_shape(self._scope, edge[0])
        anything = shape == () and self._graph.versions.producer <= _LAST_WITHOUT_SCALAR_PLACEHOLDERS
        if not (anything or fits(shape, array.shape)):
            raise KexploreError(f"it must be {dtype}{shape_text(shape)}, not {type_text(array)}")
        array = array.view()
        array.flags.writeable = False
        return array

    def _feeds(self, feeds: Mapping[str, Any]) -> dict[Edge, Array]:
        arrays = {}
        for name, value in feeds.items():
            edge = self._fed_edge(name)
            try:
                if edge in arrays:
                    raise KexploreError("this tensor is fed twice, under two names")
                arrays[edge] = self._feed(edge, value)
            except KexploreError as error:
                raise KexploreError(f"feed `{shorten(name)}`: {error}") from None
        return arrays

    def _check_build(self, functions: set[str]) -> None:
        if self.operation.target is not numpy_target():
            from .imitation import check_build

            check_build(self._model or self._graph, self._forms.target, self._forms.device, functions)

    def run(
        self,
        feeds: Mapping[str, Any],
        fetches: Iterable[str],
        *,
        max_steps: int | None = limits.GRAPH_STEPS,
        progress: Callable[[str], None] | None = None,
    ) -> dict[str, Array]:
        """The fetched arrays, by the names given. A node with no outputs, or `^node`, runs and gives nothing.

        A feed is an array of the tensor's dtype, or a Python literal. With `max_steps` None there is no limit.
        """
        if max_steps is not None and max_steps < 1:
            raise KexploreError(f"the step limit must be at least 1, not {max_steps}")
        edges = {name: self._fetched_edge(name) for name in ([fetches] if isinstance(fetches, str) else fetches)}
        arrays = self._feeds(feeds)
        dtypes = {edge: dtype_of(array) for edge, array in arrays.items()}
        key = tuple(dtypes.items()), tuple(edges.values())
        if key not in self._programs:
            with _no_collection():
                self._programs[key] = link(self._scope, self._forms, dtypes, key[1], self._check_build)
        main, functions = self._programs[key]
        placeholders = {self._scope.names[position]: array for (position, _), array in arrays.items()}
        machine = Machine(self.operation, functions, placeholders, self._graph.versions.producer, max_steps, progress)
        outer, running.machine = running.machine, machine
        try:
            results = machine.run(main, list(arrays.values()))
        except RecursionError:
            problem = "function calls and loops nest too deeply"
            raise KexploreError(
                f"{problem} (the limit is {limits.NESTING}); a function may be calling itself"
            ) from None
        finally:
            running.machine = outer
        return _handed_over([name for name, (_, port) in edges.items() if port != CONTROL], results)


@contextmanager
def _no_collection() -> Iterator[None]:
    """Preparing makes many small objects and no garbage; looking for some would take a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _handed_over(names: list[str], results: list[Any]) -> dict[str, Array]:
    """Arrays that share no memory with feeds, constants or each other."""
    arrays, seen = {}, set()
    for name, array in zip(names, results, strict=True):
        if array is None:
            raise KexploreError(f"`{shorten(name)}` has no value: it is on a branch that these feeds do not take")
        arrays[name] = array if array.base is None and array.flags.writeable and id(array) not in seen else array.copy()
        seen.add(id(array))
    return arrays


def run_graph(
    source: Any,
    feeds: Mapping[str, Any],
    fetches: Iterable[str],
    operation: Operation | None = None,
    *,
    max_steps: int | None = limits.GRAPH_STEPS,
) -> dict[str, Array]:
    """Runs a graph once. See `Graph`."""
    return Graph(source, operation).run(feeds, fetches, max_steps=max_steps)
