"""TensorFlow's protobuf formats: GraphDef, MetaGraphDef and SavedModel, binary or text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from typing import Any

from ..convert import op_from_proto
from ..errors import KexploreError
from ..files import decode
from ..limits import MIB, NESTING
from ..ops import Op
from ..proto import UNPARSABLE, pb
from ..spelling import listing
from .forms import Forms
from .model import GRAPH, META_GRAPH, MUST_COMPILE, SAVED_MODEL, Model, Node, Progress, Scope, Signature

_MESSAGES = {GRAPH: pb.GraphDef, META_GRAPH: pb.MetaGraphDef, SAVED_MODEL: pb.SavedModel}
_OUTLINES = {GRAPH: pb.GraphOutline, META_GRAPH: pb.MetaGraphOutline, SAVED_MODEL: pb.SavedModelOutline}
_TEXT_KINDS = {field.name: kind for kind, message in _MESSAGES.items() for field in message.DESCRIPTOR.fields}
_TEXT_KINDS |= {"debug_info": GRAPH, "asset_file_def": META_GRAPH}
_FIRST_FIELD = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|#[^\r\n]*+)*+(\w++)(?:\s|#[^\r\n]*+)*+[:{<]")
_INIT_OP = "__saved_model_init_op"
_INIT_COLLECTIONS = ("saved_model_main_op", "legacy_init_op")
_LIGHT_BYTES, _LIGHT_NODE_BYTES = 16 * MIB, 1000
_STEP = 50_000  # nodes between progress reports


def _scope(name: str, nodes: Sequence[pb.NodeOutline], forms: Forms, progress: Progress) -> Scope:
    scope = Scope(name)
    add_name, add_inputs, add_form, form_of = scope.names.append, scope.inputs.append, scope.forms.append, forms.of
    remaining = iter(nodes)
    for start in range(0, len(nodes), _STEP):
        if len(nodes) > _STEP:
            progress(f"reading node {start:,} of {len(nodes):,}")
        for node in islice(remaining, _STEP):
            add_name(node.name)
            add_inputs(node.input[:])
            add_form(form_of(node))
    return scope


def _scopes(graph: pb.GraphOutline, progress: Progress) -> Iterator[Scope]:
    forms = Forms()
    top = _scope("", graph.node, forms, progress)
    top.colocations = sorted(decode(name[5:]) for name in forms.colocations if name.startswith(b"loc:@"))
    yield top
    for number, function in enumerate(graph.library.function, 1):
        if number % 500 == 0:
            progress(f"reading function {number:,} of {len(graph.library.function):,}")
        scope = _scope(function.signature.name, function.node_def, forms, progress)
        scope.signature = op_from_proto(function.signature)
        scope.returns = (*function.ret.values(), *(f"^{name}" for name in function.control_ret.values()))
        scope.must_compile = MUST_COMPILE in function.attr and function.attr[MUST_COMPILE].b
        yield scope


class GraphModel(Model):
    """Holds the file's bytes until someone needs more than the outline."""

    data: bytes
    number: int  # of the meta graph
    op_list: bytes

    @cached_property
    def _graph_def(self) -> pb.GraphDef:
        try:
            message: Any = _MESSAGES[self.kind].FromString(self.data)
        except UNPARSABLE:
            raise KexploreError(f"{self.path} is damaged: part of it does not parse") from None
        self.data = b""
        return _graphs(self.kind, message)[1][self.number]

    @property
    def graph_def(self) -> pb.GraphDef:
        return self._graph_def

    def node_def(self, node: Node) -> pb.NodeDef:
        number, graph = self.scopes.index(node.scope), self.graph_def
        return (graph.library.function[number - 1].node_def if number else graph.node)[node.position]

    @cached_property
    def _producer_ops(self) -> dict[str, pb.OpDef]:
        return {op.name: op for op in pb.OpList.FromString(self.op_list).op}

    def producer_op(self, name: str) -> Op | None:
        return op_from_proto(self._producer_ops[name]) if name in self._producer_ops else None


def _tensor_names(info: pb.TensorInfo) -> tuple[str, ...]:
    sparse = info.coo_sparse
    names = (info.name, sparse.values_tensor_name, sparse.indices_tensor_name, sparse.dense_shape_tensor_name)
    return (*filter(None, names), *(name for part in info.composite_tensor.components for name in _tensor_names(part)))


def _add_meta(model: GraphModel, meta: pb.MetaGraphOutline) -> None:
    signatures = {
        name: Signature(*({key: _tensor_names(side[key]) for key in sorted(side)} for side in (it.inputs, it.outputs)))
        for name, it in sorted(meta.signature_def.items())
    }
    if init := signatures.pop(_INIT_OP, None):
        starters = [name for names in init.outputs.values() for name in names]
    else:
        present = (meta.collection_def[key] for key in _INIT_COLLECTIONS if key in meta.collection_def)
        starters = [name for collection in present for name in collection.node_list.value]
    model.signatures = signatures
    model.load_nodes = tuple(filter(None, (meta.saver_def.restore_op_name, *starters)))
    model.save_nodes = tuple(filter(None, [meta.saver_def.save_tensor_name]))
    model.python_functions = tuple(sorted(meta.object_graph_def.concrete_functions))
    model.version, model.tags = meta.meta_info_def.tensorflow_version, tuple(meta.meta_info_def.tags)
    model.op_list = meta.meta_info_def.stripped_op_list.SerializeToString()


def _pick(path: str, tag_sets: Sequence[tuple[str, ...]], tags: frozenset[str] | None) -> int:
    """The meta graph with exactly these tags; by default the only one, or the one that a server loads."""
    if tags is None and len(tag_sets) == 1:
        return 0
    for number, found in enumerate(tag_sets):
        if set(found) == ({"serve"} if tags is None else tags):
            return number
    choices = listing((f"--tags '{','.join(found)}'" for found in tag_sets), "or")
    problem = "holds several meta graphs" if tags is None else f"has no meta graph tagged `{','.join(sorted(tags))}`"
    raise KexploreError(f"{path} {problem}; choose {choices}")


def _looks_real(graph: pb.GraphOutline) -> bool:
    """Many byte strings parse as a protobuf by chance, but few start with a named node of a named op."""
    nodes = next(filter(None, _node_lists([graph])), ())
    return any(node.name and node.op and (node.name + node.op).isprintable() for node in nodes[:1])


def _graphs(kind: str, message: Any) -> tuple[Sequence[Any], list[Any]]:
    """The meta graphs and the graphs in a message or its outline."""
    metas = message.meta_graphs if kind == SAVED_MODEL else [message] if kind == META_GRAPH else []
    return metas, [message] if kind == GRAPH else [meta.graph_def for meta in metas]


def _node_lists(graphs: Iterable[Any]) -> Iterator[Sequence[Any]]:
    for graph in graphs:
        yield graph.node
        yield from (function.node_def for function in graph.library.function)


def _without_weights(kind: str, data: bytes) -> bytes:
    message = _MESSAGES[kind].FromString(data)
    for node in chain.from_iterable(_node_lists(_graphs(kind, message)[1])):
        if node.op == "Const" and "value" in node.attr and node.attr["value"].HasField("tensor"):
            tensor = node.attr["value"].tensor
            tensor.CopyFrom(pb.TensorProto(dtype=tensor.dtype, tensor_shape=tensor.tensor_shape))
    return message.SerializeToString()


def _outline(data: bytes, kinds: Iterable[str]) -> tuple[str, Sequence[pb.MetaGraphOutline], list[Any]] | None:
    """The first of `kinds` that fits, with its meta graphs and their graphs."""
    for kind in kinds:
        with suppress(*UNPARSABLE):
            metas, graphs = _graphs(kind, _OUTLINES[kind].FromString(data))
            real, count = any(map(_looks_real, graphs)), sum(map(len, _node_lists(graphs)))
            # Reading an attr copies it, which is too dear where the file is nearly all weights.
            if real and len(data) < _LIGHT_BYTES + _LIGHT_NODE_BYTES * count:
                return kind, metas, graphs
            del metas, graphs  # the next parse copies the weights again
            if real:
                return kind, *_graphs(kind, _OUTLINES[kind].FromString(_without_weights(kind, data)))
    return None


def read_graph(path: str, data: bytes, tags: frozenset[str] | None, progress: Progress) -> Model | None:
    """None if `data` is none of TensorFlow's protobuf formats."""
    kinds: Iterable[str] = (SAVED_MODEL,) if data.startswith(b"\x08") else _OUTLINES
    found = _outline(data, kinds)
    if not found and (first := _FIRST_FIELD.match(data)) and (kind := _TEXT_KINDS.get(first[1].decode())):
        from .text import text_to_binary

        data = text_to_binary(path, data, _MESSAGES[kind](), progress)
        if not (found := _outline(data, [kind])):
            raise KexploreError(f"{path} is a text {kind} with no usable nodes: each needs a name and an op")
    if not found:
        return None
    kind, metas, graphs = found
    tag_sets = tuple(tuple(meta.meta_info_def.tags) for meta in metas)
    number = _pick(path, tag_sets, tags) if kind == SAVED_MODEL else 0
    graph: pb.GraphOutline = graphs[number]
    try:
        model = GraphModel(path, kind, tuple(_scopes(graph, progress)), tag_sets=tag_sets)
    except UNPARSABLE:
        raise KexploreError(f"{path} is damaged: an attr does not parse, or nests deeper than {NESTING}") from None
    model.data, model.number, model.op_list = data, number, b""
    model.producer, model.min_consumer = graph.versions.producer, graph.versions.min_consumer
    model.bad_consumers = tuple(graph.versions.bad_consumers)
    model.gradients = {pair.function_name: pair.gradient_func for pair in graph.library.gradient}
    if metas:
        _add_meta(model, metas[number])
    for scope in model.scopes:
        if "" in scope.names or not all(form.op for form in scope.members) or (scope.signature and not scope.name):
            raise KexploreError(f"{path} is damaged: it has a node or function with no name, or a node with no op")
    return model
