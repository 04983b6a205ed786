"""MXNet's symbol JSON."""

import json
from typing import Any

from ..errors import KexploreError
from ..limits import NESTING
from ..spelling import shorten
from ..values import AttrValue
from .model import MXNET, Form, Model, Scope
from .text import model_text

_PARAMETER_KEYS = ("param", "attr", "attrs")  # oldest spelling first, since the newest wins
_GRAPH_KEYS = {"nodes", "arg_nodes", "node_row_ptr", "heads", "attrs"}
_NODE_KEYS = {"op", "name", "inputs", "control_deps", "subgraphs", "backward_source_id", *_PARAMETER_KEYS}


class _Invalid(Exception):
    """Something that MXNet's own loader refuses."""


def _source(entry: Any, names: list[str], user: str) -> str:
    if not (isinstance(entry, list) and len(entry) in (2, 3) and all(type(number) is int for number in entry)):
        raise _Invalid(f"{user} has an entry that is not [node, output] or [node, output, version]")
    if not 0 <= entry[0] < len(names):
        raise _Invalid(f"{user} refers to node {entry[0]}, which does not come before it")
    return f"{names[entry[0]]}:{entry[1]}" if entry[1] else names[entry[0]]


def _field(holder: Any, key: str, kind: type, user: str, default: Any = None) -> Any:
    value = holder.get(key, default) if isinstance(holder, dict) else None
    if not isinstance(value, kind):
        wanted = {str: "string", list: "list", dict: "object"}[kind]
        raise _Invalid(f"{user} needs a JSON {wanted} under `{shorten(key)}`")
    return value


def _only(keys: set[str], holder: dict[str, Any], user: str) -> None:
    if strange := holder.keys() - keys:
        raise _Invalid(f"{user} has the unknown key `{shorten(min(strange))}`")


def _read_graph(graph: Any, title: str, depth: int, scopes: list[Scope], forms: dict[Any, Form]) -> None:
    if depth > NESTING:
        raise RecursionError
    scope = Scope(title)
    scopes.append(scope)
    for number, node in enumerate(_field(graph, "nodes", list, "a graph")):
        name, op = (_field(node, key, str, f"node {number}") for key in ("name", "op"))
        user = f"node `{shorten(name)}`"
        _only(_NODE_KEYS, node, user)
        texts = {}
        for key in _PARAMETER_KEYS:
            given = _field(node, key, dict, user, {})
            texts |= {parameter: _field(given, parameter, str, user) for parameter in given}
        key = op, frozenset(texts.items())
        if key not in forms:
            attrs = {name: AttrValue("string", text.encode("utf-8", "replace")) for name, text in texts.items()}
            forms[key] = Form(op, attrs=attrs, role="variable" if op == "null" else "op")
        inputs = [_source(entry, scope.names, user) for entry in _field(node, "inputs", list, user)]
        scope.add(name, forms[key], inputs)
        for index, subgraph in enumerate(_field(node, "subgraphs", list, user, [])):
            _read_graph(subgraph, f"{scope.label(number)}#{index}", depth + 1, scopes, forms)
    _only(_GRAPH_KEYS, graph, "a graph")
    for number in _field(graph, "arg_nodes", list, "a graph"):
        if type(number) is not int or number not in range(len(scope)) or scope.forms[number].role != "variable":
            raise _Invalid(f"`arg_nodes` lists {shorten(str(number))}, which is not a variable's number")
    for head in _field(graph, "heads", list, "a graph"):
        _source(head, scope.names, "`heads`")


def _version(graph: dict[str, Any]) -> str:
    match graph.get("attrs"):
        case {"mxnet_version": ["int", int(number)]}:
            return f"{number // 10000}.{number // 100 % 100}.{number % 100}"
    return "0.8.0"  # the last release that recorded none


def read_symbol(path: str, data: bytes) -> Model | None:
    """None for JSON of another kind."""
    scopes: list[Scope] = []
    try:
        graph = json.loads(model_text(path, data))
        if "nodes" not in graph:
            return None
        _read_graph(graph, "", 0, scopes, {})
    except RecursionError:
        raise KexploreError(f"{path} nests deeper than the limit of {NESTING}") from None
    except ValueError as error:
        raise KexploreError(f"{path} is not valid JSON: {error}") from None
    except _Invalid as error:
        raise KexploreError(f"{path} is not a valid MXNet symbol: {error}") from None
    return Model(path, MXNET, tuple(scopes), _version(graph))
