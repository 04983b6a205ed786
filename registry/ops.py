"""What a build holds: ops, their attrs, and kernels."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from .devices import CPU, is_jit
from .values import AttrMetadata, AttrValue, element_text


class Arg(NamedTuple):
    """An input or output. One of `dtype`, `type_attr` and `type_list_attr` gives its type (in MXNet, none)."""

    name: str
    dtype: str = ""
    type_attr: str = ""
    number_attr: str = ""
    type_list_attr: str = ""
    is_ref: bool = False
    variadic: bool = False  # a list whose length no attr holds
    description: str = ""

    @property
    def is_list(self) -> bool:
        return bool(self.number_attr or self.type_list_attr or self.variadic)

    @property
    def type_text(self) -> str:
        text = self.dtype or self.type_attr or self.type_list_attr or "tensor"
        if self.number_attr:
            text = f"{self.number_attr} * {text}"
        elif self.is_list:
            text += "..."
        return f"Ref({text})" if self.is_ref else text

    def __str__(self) -> str:
        return f"{self.name}: {self.type_text}"

    def to_json(self) -> dict[str, Any]:
        return {**self._asdict(), "type": self.type_text, "is_list": self.is_list}


class Attr(NamedTuple):
    """An attr's definition. It is required when it has no default."""

    name: str
    type: str  # `int`, `list(type)` and so on
    default: AttrValue | None = None
    allowed: AttrValue | None = None  # a list; None allows anything
    minimum: int | None = None  # of an int's value or a list's length
    nullable: bool = False  # takes `None`, as some MXNet parameters do
    native_type: str = ""  # the framework's own name for the type, where that differs
    description: str = ""

    @property
    def is_list(self) -> bool:
        return self.type.startswith("list(")

    @property
    def kind(self) -> str:
        return self.type[5:-1] if self.is_list else self.type

    @property
    def metadata(self) -> AttrMetadata:
        """Of the default value; without one, sizes are -1."""
        if self.default is None or self.default.type == "none":
            return AttrMetadata(self.is_list, -1, self.kind, -1)
        return self.default.metadata(self.kind)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            **self.metadata._asdict(),
            "declared_type": self.native_type or self.type,
            "required": self.default is None,
            "default": self.default and self.default.to_json(),
            "allowed": self.allowed and self.allowed.to_json(),
            "minimum": self.minimum,
            "description": self.description,
        }


class Deprecation(NamedTuple):
    version: int  # graphs from this GraphDef version on cannot use the op
    explanation: str


@dataclass(frozen=True)
class Op:
    name: str
    inputs: tuple[Arg, ...] = ()
    outputs: tuple[Arg, ...] = ()
    attr_list: tuple[Attr, ...] = ()
    flags: tuple[str, ...] = ()  # stateful, commutative, aggregate, ...; `test` marks the framework's own test ops
    deprecation: Deprecation | None = None
    aliases: tuple[str, ...] = ()
    api: tuple[str, ...] = ()  # public Python functions that emit the op
    loader: str = ""  # the module that registers it, where an add-on has several
    summary: str = ""
    description: str = ""

    @cached_property
    def attrs(self) -> Mapping[str, Attr]:
        return {attr.name: attr for attr in self.attr_list}

    @cached_property
    def defaults(self) -> Mapping[str, AttrValue]:
        return {attr.name: attr.default for attr in self.attr_list if attr.default is not None}

    @property
    def signature(self) -> str:
        call = f"{self.name}({', '.join(map(str, self.inputs))})"
        return f"{call} -> ({', '.join(map(str, self.outputs))})" if self.outputs else call

    def metadata(self, name: str, value: AttrValue) -> AttrMetadata:
        """The metadata of `value` as this op's attr `name`."""
        return value.metadata(self.attrs[name].kind if name in self.attrs else None)

    def to_json(self) -> dict[str, Any]:
        return {
            "op": self.name,
            "signature": self.signature,
            "inputs": [arg.to_json() for arg in self.inputs],
            "outputs": [arg.to_json() for arg in self.outputs],
            "attrs": [attr.to_json() for attr in self.attr_list],
            "flags": list(self.flags),
            "deprecation": self.deprecation and self.deprecation._asdict(),
            "aliases": list(self.aliases),
            "api": list(self.api),
            "summary": self.summary,
            "description": self.description,
        }


class Constraint(NamedTuple):
    attr: str
    kind: str  # type, string, int or bool
    values: tuple[Any, ...]

    def __str__(self) -> str:
        values = ", ".join(element_text(self.kind, value) for value in self.values)
        return f"{self.attr}={values}" if len(self.values) == 1 else f"{self.attr} in [{values}]"


class Kernel(NamedTuple):
    op: str
    device: str
    constraints: tuple[Constraint, ...] = ()
    host_memory: tuple[str, ...] = ()
    label: str = ""
    priority: int = 0
    class_name: str = ""

    @property
    def constraint_text(self) -> str:
        return "; ".join(map(str, self.constraints)) or "any attrs"

    def on_host(self, op: Op) -> bool:
        """Registered for an accelerator, but with every argument in host memory: the CPU does the work."""
        if not self.host_memory or self.device == CPU or is_jit(self.device):
            return False
        return all(arg.name in self.host_memory for arg in (*op.inputs, *op.outputs))

    def to_json(self, op: Op | None = None) -> dict[str, Any]:
        return {
            "op": self.op,
            "device": self.device,
            "constraints": {c.attr: AttrValue(c.kind, c.values, True).to_json() for c in self.constraints},
            "host_memory": list(self.host_memory),
            "label": self.label,
            "priority": self.priority,
            "class_name": self.class_name,
            **({"on_host": self.on_host(op)} if op else {}),
        }


class Entry:
    """One op's definition and kernels. An add-on that only adds kernels to a core op has no definition."""

    def __init__(self, op: Op | None, kernels: tuple[Kernel, ...]) -> None:
        self.op = op
        self.kernels = kernels

    @cached_property
    def by_key(self) -> Mapping[tuple[str, str], list[Kernel]]:
        """Kernels by device and label, in registration order."""
        groups: dict[tuple[str, str], list[Kernel]] = {}
        for kernel in self.kernels:
            groups.setdefault((kernel.device, kernel.label), []).append(kernel)
        return groups
