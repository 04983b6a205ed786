"""Whether nodes fit together: inputs that exist, in the right number and of the right dtypes, and no cycles."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import chain, islice, repeat
from typing import NamedTuple

from ..lookup import Attrs
from ..ops import Arg, Op
from ..spelling import plural, shorten
from ..target import Target
from .model import Form, Model, Scope

# What an input can stand for besides a dtype: any one tensor, any number of them, an ordering, or nothing that exists.
_ANY, _ANY_LIST, _CONTROL, _ABSENT = "?", "?...", "^", "!"
_LOOP_BACK = ("NextIteration", "RefNextIteration")
_NODE_NAME = re.compile(r"[A-Za-z0-9.][A-Za-z0-9_./>-]*")
_DEVICE_PART = re.compile(r"(?i)|(job|replica|task|device|\w+pu)(:.+)?")
_LIST_COMPARED = 1000  # a list input can claim any length


class Flaw(NamedTuple):
    message: str  # the same for every node with this flaw
    detail: str = ""
    position: int | None = None


class _Port(NamedTuple):
    """The tensors of one argument. Their number is kept apart from the dtypes, since `N` can be any size."""

    name: str
    size: int
    dtypes: tuple[str, ...]  # one for each tensor, or one for all

    def dtype(self, index: int) -> str:
        return self.dtypes[index if len(self.dtypes) > 1 else 0]

    def each(self) -> Iterable[str]:
        return repeat(self.dtypes[0], self.size) if len(self.dtypes) == 1 else self.dtypes


_Feed = str | _Port


def _ports(args: Iterable[Arg], attrs: Attrs) -> list[_Port] | None:
    """None where the attrs do not tell how many tensors there are."""
    ports = []
    for arg in args:
        typed, number = attrs.get(arg.type_list_attr or arg.type_attr), attrs.get(arg.number_attr)
        if arg.type_list_attr:
            if typed is None or typed.type not in ("list(type)", "list(none)", "none"):
                return None
            dtypes, size = typed.elements, len(typed.elements)
        elif arg.number_attr and (number is None or number.type != "int" or number.value < 0):
            return None
        else:
            dtypes = (arg.dtype or (typed.value if typed and typed.type == "type" else _ANY),)
            size = number.value if number and arg.number_attr else 1
        marked = tuple(f"{dtype}_ref" if arg.is_ref and dtype != _ANY else dtype for dtype in dtypes)
        ports.append(_Port(arg.name, size, marked))
    return ports


class _Sockets:
    """A form's inputs and outputs. Either is None if it cannot be told."""

    def __init__(self, name: str, op: Op | None, given: Attrs) -> None:
        attrs = {**op.defaults, **given} if op else {}
        self._op = name
        self.inputs, self.outputs = op and _ports(op.inputs, attrs), op and _ports(op.outputs, attrs)
        first = next((port for port in self.outputs or () if port.size), None)
        self.first_name, self.first_dtype = (f":{first.name}:0", first.dtype(0)) if first else ("", None)
        self.complaints: dict[tuple[_Feed, ...], str] = {}

    def complaint(self, feeds: tuple[_Feed, ...]) -> str:
        """What is wrong with a node that is given these; empty if nothing is."""
        if _ABSENT in feeds:
            return "an input names a node or output that is not there"
        data = [feed for feed in feeds if feed != _CONTROL]
        if _CONTROL in feeds[: len(data)]:
            return "a data input comes after a control input"
        if self.inputs is None or _ANY_LIST in data:
            return ""
        given = sum(feed.size if isinstance(feed, _Port) else 1 for feed in data)
        if given != (count := sum(port.size for port in self.inputs)):
            return f"`{self._op}` takes {plural(count, 'input')}, and is given {given}"
        slots = ((port.name, dtype) for port in self.inputs for dtype in port.each())
        dtypes = chain.from_iterable(feed.each() if isinstance(feed, _Port) else [feed] for feed in data)
        for (name, wanted), dtype in zip(slots, islice(dtypes, len(data) + _LIST_COMPARED)):
            if _ANY not in (wanted, dtype) and wanted not in (dtype, dtype.removesuffix("_ref")):
                return f"input `{name}` of `{self._op}` must be {wanted}, and is given {dtype}"
        return ""


def _element(ports: Iterable[_Port], text: str) -> str:
    """The dtype of the tensor with this index."""
    index = int(text) if text.isascii() and text.isdigit() and len(text) < 19 else -1
    for port in ports if index >= 0 else ():
        if index < port.size:
            return port.dtype(index)
        index -= port.size
    return _ABSENT


class _Feeds(dict[str, _Feed]):
    """What each input's name stands for. Nodes enter their first output as they pass; the rest are worked out."""

    def __init__(self, scope: Scope, sockets: dict[Form, _Sockets]) -> None:
        self._scope, self._sockets = scope, sockets
        self.arguments = {arg.name: _ports([arg], {}) for arg in (scope.signature.inputs if scope.signature else ())}
        self.position = 0  # of the node that is asking
        self.in_order = True  # so far every input comes before its user, so there is no cycle

    def _find(self, tensor: str) -> _Feed:
        scope, is_control = self._scope, tensor.startswith("^")
        name, _, rest = (tensor[1:], "", "") if is_control else tensor.partition(":")
        if name in self.arguments:
            ports = self.arguments[name]
        elif (source := scope.positions.get(name)) is None:
            return _ABSENT
        else:
            self.in_order &= source < self.position or scope.forms[source].op in _LOOP_BACK
            ports = self._sockets[scope.forms[source]].outputs
            if scope.signature is None:
                rest = rest or "0"
            elif not is_control:  # in a function it is node:output:index, or node:output for a whole list
                output, _, rest = rest.partition(":")
                ports = ports and [port for port in ports if port.name == output]
        if is_control:
            return _CONTROL
        if ports is None:
            return _ANY if rest else _ANY_LIST
        return _element(ports, rest) if rest or not ports else ports[0]

    def __missing__(self, tensor: str) -> _Feed:
        feed = self[tensor] = self._find(tensor)
        return feed


class Wiring:
    def __init__(self, model: Model, target: Target) -> None:
        self._model, self._target = model, target
        self._sockets: dict[Form, _Sockets] = {}

    def flaws(self, scope: Scope) -> Iterator[Flaw]:
        for form in (form for form in scope.members if form not in self._sockets):
            function = self._model.functions.get(form.op)
            op = function.signature if function else self._target.ops.get(form.op)
            self._sockets[form] = _Sockets(form.op, op, form.attrs)
        feeds, in_function = _Feeds(scope, self._sockets), scope.signature is not None
        feed_of, each = feeds.__getitem__, map(self._sockets.__getitem__, scope.forms)
        for feeds.position, name, inputs, sockets in zip(range(len(scope)), scope.names, scope.inputs, each):
            given = tuple(map(feed_of, inputs))
            complaint = sockets.complaints.get(given)
            if complaint is None:
                complaint = sockets.complaints[given] = sockets.complaint(given)
            if complaint:
                detail = f"there is no `{shorten(inputs[given.index(_ABSENT)])}`" if _ABSENT in given else ""
                yield Flaw(complaint, detail, feeds.position)
            if sockets.first_dtype:
                feeds[name + sockets.first_name if in_function else name] = sockets.first_dtype
        yield from _name_flaws(scope, feeds.arguments)
        if not feeds.in_order:
            yield from (Flaw("nodes depend on each other in a cycle", "", position) for position in _cycle(scope))


def _cycle(scope: Scope) -> list[int]:
    """The nodes of one cycle, if there is any. A loop's back edge does not count."""
    sources = {position: scope.sources(position) for position, op in enumerate(scope.ops) if op not in _LOOP_BACK}
    try:
        TopologicalSorter(sources).prepare()
    except CycleError as error:
        return error.args[1][1:]
    return []


def _name_flaws(scope: Scope, arguments: Iterable[str]) -> Iterator[Flaw]:
    names = scope.positions
    if len(names) < len(scope):
        for name, count in Counter(scope.names).items():
            if count > 1:
                yield Flaw("two nodes have the same name", "", scope.positions[name])
    if scope.signature is None and not all(map(_NODE_NAME.fullmatch, names)):
        for position, name in enumerate(scope.names):
            if not _NODE_NAME.fullmatch(name):
                yield Flaw("a node's name has characters that TensorFlow refuses", "", position)
    for form, positions in scope.members.items():
        if form.device and not all(map(_DEVICE_PART.fullmatch, form.device.split("/"))):
            yield from (Flaw(f"`{shorten(form.device)}` is not a device's name", "", found) for found in positions)
    for name in scope.colocations:
        if name not in names:
            yield Flaw("a node asks to be placed beside one that is not there", f"`_class` names `{shorten(name)}`")
    for tensor in scope.returns:
        if scope.source(tensor) is None and tensor.partition(":")[0] not in arguments:
            yield Flaw("a function returns a node that it does not have", f"`{scope.name}` returns `{shorten(tensor)}`")
