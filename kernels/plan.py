"""Everything about a call that its op, dtypes and attrs decide."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from .. import registry
from ..registry import AttrValue, KexploreError, Op, Target, Verdict
from ..registry.devices import CPU
from ..registry.lookup import failed_constraints
from ..registry.spelling import listing, unknown
from ..registry.verdict import judge
from .definition import definitions
from .inference import attr_values, flat_outputs, infer_attrs, to_inputs
from .ops._halves import converted
from .quiet import quiet
from .target import REFERENCE, numpy_target
from .tensors import HELD, Opaque, numpy_dtype, to_tensor

Place = tuple[Target, str, int | None]
"""The build to imitate, the device, and the GraphDef version of the node's graph."""

_HALVES = ("float16", "bfloat16")
_WIDE = np.dtype(np.float32)
_STRAY = (ValueError, TypeError, AttributeError, LookupError, ArithmeticError, MemoryError)


class NoKernel(KexploreError):
    """Validation or lookup failed. `verdict` has the findings and fixes."""

    def __init__(self, verdict: Verdict, node: str = "") -> None:
        fault = next(fault for fault in verdict.faults if fault.fatal)
        note = fault.note
        if verdict.target is numpy_target() and (op := verdict.definition):
            if fault.cause == "unknown_attr":
                note = str(unknown("attr", fault.attr, op.attrs)).partition("; ")[2]
            elif fault.cause == "constraint_mismatch":
                misses = min((failed_constraints(k, verdict.attrs) for k in verdict.target.kernels(op.name)), key=len)
                note = f"it takes {listing(map(str, misses))}"
        elif fault.cause != "unknown_op":
            note = f"{note} ({verdict.target.name})" if note else f"the target is {verdict.target.name}"
        super().__init__((f"node `{node}`: " if node else "") + fault.message + (f"; {note}" if note else ""))
        self.verdict = verdict
        self.node = node


def no_such_op(name: str) -> KexploreError:
    hint = "`kexplore ops -t numpy` lists the ops that have one"
    if isinstance(name, str) and name in registry.load(REFERENCE).ops:
        return KexploreError(f"`{name}` has no NumPy kernel; {hint}")
    return unknown("op", str(name), definitions(), f"it has no NumPy kernel, and {hint}")


def find_op(name: str) -> Op:
    """The definition of an op that we have a kernel for."""
    if isinstance(name, str) and (entry := numpy_target().entry(name)) and entry.op:
        return entry.op
    raise no_such_op(name)


def _argument(value: AttrValue) -> Any:
    """An attr as kernels receive it."""
    items = list(value.elements)
    if value.kind == "string":
        items = [item.decode("utf-8", "surrogateescape") for item in items]
    elif value.kind == "float":
        with np.errstate(all="ignore"):
            items = np.array(items, np.float32).tolist()
    elif value.kind == "tensor":
        from .protos import from_attr

        items = list(map(from_attr, items))
    return tuple(items) if value.is_list else items[0]


def has_array(value: Any) -> bool:
    return any(
        isinstance(item, np.ndarray | np.generic) for item in (value if type(value) in (list, tuple) else [value])
    )


def _widened(value: Any) -> Any:
    if type(value) is list:
        return [_widened(item) for item in value]
    return converted(value, _WIDE) if value.dtype.itemsize == 2 and value.dtype.kind in "fV" else value


def _as_output(value: Any, dtype: Any) -> Any:
    if type(value) is np.ndarray and dtype is not None and value.dtype != dtype:
        return converted(value, dtype)
    return value if isinstance(value, Opaque) else np.asarray(value, dtype)


class Plan:
    def __init__(
        self, op: Op, attrs: Mapping[str, AttrValue], given: Mapping[str, Any], imitated: Verdict | None
    ) -> None:
        verdict = judge(numpy_target(), op.name, CPU, {k: v for k, v in attrs.items() if k[:1] != "_"}, True, None)
        if not verdict.ok:
            raise NoKernel(verdict)
        definition = definitions()[op.name]
        self.op = op
        self.verdict = imitated or verdict
        self.attrs = {name: verdict.attrs[name] for name in op.attrs}
        self.outputs = flat_outputs(op, self.attrs)
        types = {name for value in self.attrs.values() if value.kind == "type" for name in value.elements}
        held = {name: numpy_dtype(name) for name in types.union(dtype for _, dtype in self.outputs) if name in HELD}
        self._dtypes = [held.get(dtype) for _, dtype in self.outputs]
        self._has_lists = any(arg.is_list for arg in op.outputs)
        self._single = len(op.outputs) == 1 and not self._has_lists
        self._widen = definition.widen and not types.isdisjoint(_HALVES)
        wanted = {name: self.attrs[name] for name in definition.keywords if name in self.attrs}
        # Arrays are bound call by call, so that a plan keeps no large value alive.
        self._arrays = [name for name, value in wanted.items() if value.kind == "tensor" and has_array(given.get(name))]
        self.has_array_attrs = bool(self._arrays)
        arguments = {name: _argument(value) for name, value in wanted.items() if name not in self._arrays}
        self._function = partial(definition.function, **arguments) if arguments else definition.function

    def run(self, inputs: Sequence[Any], attrs: Mapping[str, Any]) -> tuple[Any, ...]:
        function = self._function
        try:
            for name in self._arrays:
                value = tuple(map(to_tensor, attrs[name])) if self.attrs[name].is_list else to_tensor(attrs[name])
                function = partial(function, **{name: value})
            run = quiet().run
            result = run(function, *(map(_widened, inputs) if self._widen else inputs))
            if self._single and type(result) is np.ndarray and result.dtype is self._dtypes[0]:
                return (result,)
            return run(self._finished, result)
        except KexploreError as error:
            # Errors from the nodes of a function's body already say where they arose.
            if type(error) is KexploreError and not str(error).startswith("node `"):
                error.args = (f"{self.op.name}: {error}",)
            raise
        except _STRAY as error:
            raise KexploreError(f"{self.op.name} cannot take these inputs: {str(error) or 'out of memory'}") from error

    def _finished(self, result: Any) -> tuple[Any, ...]:
        """Flat, and of the declared dtypes."""
        args = self.op.outputs
        if self._single:
            return (_as_output(result, self._dtypes[0]),)
        flat = (result if len(args) > 1 else [result]) if args else ()
        if self._has_lists:
            flat = [item for arg, part in zip(args, flat) for item in (part if arg.is_list else [part])]
        if len(flat) != len(self._dtypes):
            raise KexploreError(f"its kernel gave {len(flat)} results for {len(self._dtypes)} outputs")
        return tuple(
            [
                item if type(item) is np.ndarray and item.dtype is dtype else _as_output(item, dtype)
                for item, dtype in zip(flat, self._dtypes)
            ]
        )


def imitate(name: str, inputs: Sequence[Any], attrs: Mapping[str, Any], place: Place) -> Verdict:
    """The lookup in another build, whose definition of the op may differ from ours."""
    target, device, producer = place
    op = target.untrimmed.ops.get(name)
    values = attr_values(op, attrs)
    if op and len(op.inputs) == len(inputs):
        values = infer_attrs(op, to_inputs(op, inputs, values), values)
    return judge(target, name, device, values, True, producer)
