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

_ANY = "?"  # a dtype that cannot be told
_LOOP_BACK = ("NextIteration", "RefNextIteration")
_NODE_NAME = re.compile(r"[A-Za-z0-9.][A-Za-z0-9_./>-]*")
_FEW = 64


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
            size = number.value if number else 1
        marked = tuple(f"{dtype}_ref" if arg.is_ref and dtype != _ANY else dtype for dtype in dtypes)
        ports.append(_Port(arg.name, size, marked))
    return ports


class _Sockets(NamedTuple):
    inputs: list[_Port] | None = None
    outputs: list[_Port] | None = None
    # For the common node, whose inputs are all first outputs:
    wants: list[str] | None = None
    first_output: str = ""  # how a function body names it, after the node's name
    first_dtype: str | None = None


def _sockets(op: Op | None, given: Attrs) -> _Sockets:
    if op is None:
        return _Sockets()
    attrs = {**op.defaults, **given}
    inputs, outputs = _ports(op.inputs, attrs), _ports(op.outputs, attrs)
    few = inputs is not None and sum(port.size for port in inputs) <= _FEW
    wants = [dtype for port in inputs or () for dtype in port.each()] if few else None
    if first := next((port for port in outputs or () if port.size), None):
        return _Sockets(inputs, outputs, wants, f":{first.name}:0", first.dtype(0).removesuffix("_ref"))
    return _Sockets(inputs, outputs, wants)


def _index(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 19):
        raise LookupError(text)
    return int(text)


class Wiring:
    def __init__(self, model: Model, target: Target) -> None:
        self._model, self._target = model, target
        self._sockets: dict[Form, _Sockets] = {}

    def _given(self, scope: Scope, arguments: dict[str, _Port | None], tensor: str) -> Iterable[str] | None:
        """The dtypes that an input stands for, or None if even their number is unknown. Raises LookupError."""
        name, *rest = tensor.split(":")
        if name in arguments:
            port = arguments[name]
        else:
            outputs = self._sockets[scope.forms[scope.positions[name]]].outputs
            if outputs is None:
                return None if scope.signature and len(rest) == 1 else [_ANY]
            if scope.signature is None:
                index = _index(":".join(rest)) if rest else 0
                for port in outputs:
                    if index < port.size:
                        return [port.dtype(index)]
                    index -= port.size
                raise LookupError(tensor)
            port = {port.name: port for port in outputs}[rest.pop(0)]
        if not rest:
            return port and port.each()
        if port and _index(":".join(rest)) >= port.size:
            raise LookupError(tensor)
        return [port.dtype(int(rest[0])) if port else _ANY]

    def _node_flaw(self, scope: Scope, arguments: dict[str, _Port | None], position: int) -> tuple[str, str] | None:
        form, inputs = scope.forms[position], scope.inputs[position]
        data = [tensor for tensor in inputs if not tensor.startswith("^")]
        if data != inputs[: len(data)]:
            return "a data input comes after a control input", ""
        given = []
        for tensor in inputs:
            try:
                if not tensor.startswith("^"):
                    given.append(self._given(scope, arguments, tensor))
                elif tensor[1:] not in scope.positions and tensor[1:] not in arguments:
                    raise LookupError(tensor)
            except LookupError:
                return "an input names a node or output that is not there", f"there is no `{shorten(tensor)}`"
        ports = self._sockets[form].inputs
        if ports is None or any(dtypes is None for dtypes in given):
            return None
        found = list(islice(chain.from_iterable(given), len(data) + _FEW * _FEW))
        if len(found) != (count := sum(port.size for port in ports)):
            return f"`{form.op}` takes {plural(count, 'input')}, and is given {len(found)}", ""
        slots = ((port.name, dtype) for port in ports for dtype in port.each())
        for (name, wanted), dtype in zip(slots, found):
            if _ANY not in (wanted, dtype) and wanted not in (dtype, dtype.removesuffix("_ref")):
                return f"input `{name}` of `{form.op}` must be {wanted}, and is given {dtype}", ""
        return None

    def flaws(self, scope: Scope) -> Iterator[Flaw]:
        for form in scope.members.keys() - self._sockets.keys():
            function = self._model.functions.get(form.op)
            self._sockets[form] = _sockets(
                function.signature if function else self._target.ops.get(form.op), form.attrs
            )
        arguments: dict[str, _Port | None] = {}
        for arg in scope.signature.inputs if scope.signature else ():
            arguments[arg.name] = (_ports([arg], {}) or [None])[0]
        seen: dict[str, str | None] = {name: port.dtype(0) for name, port in arguments.items() if port}
        in_order, dtype_of, in_function = True, seen.get, scope.signature is not None
        sockets = map(self._sockets.__getitem__, scope.forms)
        for position, (name, inputs, socket) in enumerate(zip(scope.names, scope.inputs, sockets)):
            if [*map(dtype_of, inputs)] != socket.wants:
                if flaw := self._node_flaw(scope, arguments, position):
                    yield Flaw(*flaw, position)
                in_order = in_order and all(source < position for source in _sources(scope, position))
            seen[name + socket.first_output if in_function else name] = socket.first_dtype
        yield from _name_flaws(scope, arguments)
        if not in_order:
            try:
                TopologicalSorter({position: _sources(scope, position) for position in range(len(scope))}).prepare()
            except CycleError as error:
                yield from (Flaw("nodes depend on each other in a cycle", "", found) for found in error.args[1][1:])


def _sources(scope: Scope, position: int) -> list[int]:
    """The nodes that must run first. A loop's back edge does not count."""
    found = map(scope.source, scope.inputs[position])
    return [source for source in found if source is not None and scope.forms[source].op not in _LOOP_BACK]


def _name_flaws(scope: Scope, arguments: Iterable[str]) -> Iterator[Flaw]:
    names = set(scope.names)
    if len(names) < len(scope):
        for name, count in Counter(scope.names).items():
            if count > 1:
                yield Flaw("two nodes have the same name", "", scope.positions[name])
    if scope.signature is None and not all(map(_NODE_NAME.fullmatch, names)):
        for position, name in enumerate(scope.names):
            if not _NODE_NAME.fullmatch(name):
                yield Flaw("a node's name has characters that TensorFlow refuses", "", position)
    for name in scope.colocations:
        if name not in names:
            yield Flaw("a node asks to be placed beside one that is not there", f"`_class` names `{shorten(name)}`")
    for tensor in scope.returns:
        if scope.source(tensor) is None and tensor.partition(":")[0] not in arguments:
            yield Flaw("a function returns a node that it does not have", f"`{scope.name}` returns `{shorten(tensor)}`")
