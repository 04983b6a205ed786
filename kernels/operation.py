"""`Operation`, the builder that runs one op; `WrapperOperation`, which watches or changes it; and `run`."""

# pyright: reportIncompatibleMethodOverride=false

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from .. import registry
from ..registry import AttrValue, Kernel, KexploreError, Op, Target
from ..registry.devices import CPU
from .dispatch import prepare
from .inference import attr_value
from .plan import NoKernel, Plan, no_such_op
from .target import numpy_target
from .tensors import Array


def run(op: str, /, *inputs: Any, **attrs: Any) -> tuple[Array, ...]:
    """Runs an op's NumPy kernel. The results share no memory with the inputs."""
    plan, tensors = prepare(op, inputs, attrs, None)
    results = plan.run(tensors, attrs)
    sources = (*tensors, *attrs.values()) if plan.has_array_attrs else tensors
    for result in results:
        if type(result) is np.ndarray and _is_borrowed(result, sources):
            return tuple([item.copy() if type(item) is np.ndarray else item for item in results])
    return results


def _is_borrowed(result: Array, sources: Sequence[Any]) -> bool:
    base = result.base
    for source in sources:
        if source is result or (type(source) is list and _is_borrowed(result, source)):
            return True
        if base is not None and isinstance(source, np.ndarray):  # noqa: SIM102
            if base is source or np.may_share_memory(result, source):
                return True
    return base is not None and not result.flags.writeable


class _Call:
    """What has been set since the last `reset`."""

    __slots__ = ("attrs", "device", "inputs", "node", "op", "prepared", "producer")

    def __init__(self, op: Op, device: str, node: str, producer: int | None) -> None:
        self.op, self.device, self.node, self.producer = op, device, node, producer
        self.inputs: list[Any] = []
        self.attrs: dict[str, Any] = {}
        self.prepared: tuple[Plan, Sequence[Any]] | None = None


class Operation:
    """Builds a call and runs it. Given a target, it first does that build's lookup and fails as that build would."""

    def __init__(self, op: str = "", *, target: Target | str | None = None, device: str = CPU) -> None:
        self._target = registry.load(target) if isinstance(target, str) else target or numpy_target()
        self._device = self._target.device(device)
        self._ours = self._target is numpy_target()
        self._whole = self._target.untrimmed
        self._current: _Call | None = None
        if op:
            self.reset(op)

    @property
    def _call(self) -> _Call:
        if self._current is None:
            raise KexploreError("this Operation has no op yet; call `reset` with an op's name")
        return self._current

    def reset(self, op: str, device: str = "", *, node: str = "", producer: int | None = None) -> Self:
        """Starts a new call. `node` names it in messages; `producer` is the GraphDef version of its graph."""
        self._current = None
        device = self._target.device(device) if device else self._device
        # What a header leaves out is reported with the node's attrs, by `execute`.
        entry = self._whole.entry(op)
        if entry is None or entry.op is None:
            raise no_such_op(op) if self._ours else NoKernel(self._target.diagnose(op, device), node)
        self._current = _Call(entry.op, device, node, producer)
        return self

    @property
    def target(self) -> Target:
        return self._target

    @property
    def name(self) -> str:
        """The op's name."""
        return self._call.op.name

    @property
    def node(self) -> str:
        """The name of the graph node being run, if any."""
        return self._call.node

    @property
    def device(self) -> str:
        return self._current.device if self._current else self._device

    @device.setter
    def device(self, device: str) -> None:
        call = self._call
        call.device, call.prepared = self._target.device(device), None

    @property
    def default_device(self) -> str:
        """The device of calls whose `reset` names none."""
        return self._device

    def _add(self, value: Any, is_list: bool) -> Self:
        call = self._current or self._call
        op, place = call.op, len(call.inputs)
        if place == len(op.inputs):
            raise KexploreError(f"`{op.name}` takes no more inputs: {op.signature}")
        arg = op.inputs[place]
        if is_list == (not arg.number_attr and not arg.type_list_attr):
            kind, method = ("a list", "add_input_list") if arg.is_list else ("one tensor", "add_input")
            raise KexploreError(f"input `{arg.name}` of `{op.name}` is {kind}; use `{method}`")
        call.inputs.append(value)
        call.prepared = None
        return self

    def add_input(self, value: Any) -> Self:
        """The next input: an array or a Python literal."""
        return self._add(value, False)

    def add_input_list(self, values: Sequence[Any]) -> Self:
        """The next input, where that is a list."""
        return self._add(list(values) if isinstance(values, tuple | list) else values, True)

    def set_attr(self, name: str, value: Any) -> Self:
        """Sets an attr of any kind; the op's definition says how `value` is read. A tensor is an array."""
        call = self._call
        if name in call.attrs:
            old, new = (attr_value(call.op, name, item) for item in (call.attrs[name], value))
            arrays = [item for item in (call.attrs[name], value) if isinstance(item, np.ndarray)]
            if old != new or (len(arrays) == 2 and arrays[0].tobytes() != arrays[1].tobytes()):
                raise KexploreError(f"attr `{name}` of `{call.op.name}` is set twice, to {old} and to {new}")
        call.attrs[name] = value
        call.prepared = None
        return self

    def _prepare(self) -> tuple[Plan, Sequence[Any]]:
        call = self._call
        if call.prepared is None:
            place = None if self._ours and call.device == CPU else (self._target, call.device, call.producer)
            try:
                call.prepared = prepare(call.op.name, call.inputs, call.attrs, place)
            except KexploreError as error:
                raise _located(error, call.node) from error.__cause__
        return call.prepared

    @property
    def inputs(self) -> Mapping[str, Any]:
        """The inputs by name, as arrays or lists of them. Like the next three, it needs a complete call."""
        plan, tensors = self._prepare()
        return {arg.name: tensor for arg, tensor in zip(plan.op.inputs, tensors)}

    @property
    def attrs(self) -> Mapping[str, AttrValue]:
        """Every attr: set, inferred or default."""
        return self._prepare()[0].attrs

    @property
    def output_names(self) -> list[str]:
        return [name for name, _ in self._prepare()[0].outputs]

    @property
    def kernel(self) -> Kernel | None:
        """The kernel that the target's lookup picks."""
        return self._prepare()[0].verdict.kernel

    def execute(self) -> tuple[Any, ...]:
        """The results, as a flat tuple. They may be views of the inputs, which are never written to."""
        call = self._call
        plan, tensors = self._prepare()
        try:
            return plan.run(tensors, call.attrs)
        except KexploreError as error:
            raise _located(error, call.node) from error.__cause__
        finally:
            # The kernel of an If or While runs its body's nodes through this same object.
            self._current = call


def _located(error: KexploreError, node: str) -> KexploreError:
    if node and not str(error).startswith("node `"):
        if isinstance(error, NoKernel):
            return NoKernel(error.verdict, node)
        error.args = (f"node `{node}`: {error}",)
    return error


def _forwarded(name: str) -> property:
    return property(
        lambda self: getattr(self.backing_operation, name),
        lambda self, value: setattr(self.backing_operation, name, value),
    )


class WrapperOperation(Operation):
    """Forwards everything to `backing_operation`, so a subclass overrides only what it cares about."""

    def __init__(self, backing_operation: Operation | None = None) -> None:
        self.backing_operation = backing_operation or Operation()

    target, name, node, device, default_device = map(_forwarded, ("target", "name", "node", "device", "default_device"))
    inputs, attrs, output_names, kernel = map(_forwarded, ("inputs", "attrs", "output_names", "kernel"))

    def reset(self, op: str, device: str = "", *, node: str = "", producer: int | None = None) -> Self:
        self.backing_operation.reset(op, device, node=node, producer=producer)
        return self

    def add_input(self, value: Any) -> Self:
        self.backing_operation.add_input(value)
        return self

    def add_input_list(self, values: Sequence[Any]) -> Self:
        self.backing_operation.add_input_list(values)
        return self

    def set_attr(self, name: str, value: Any) -> Self:
        self.backing_operation.set_attr(name, value)
        return self

    def execute(self) -> tuple[Any, ...]:
        return self.backing_operation.execute()
