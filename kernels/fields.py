"""A call as editable text: a sample's values, with the user's laid over them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..registry import Arg, AttrValue, KexploreError, Op
from ..registry.dtypes import dtype_name
from ..registry.parse import to_value
from .definition import GraphSample, Sample
from .inference import attr_value
from .literals import as_dtype, literal_text, parse_tensor, parse_value
from .target import numpy_target
from .tensors import dtype_of, is_literal, literal_kind, numpy_dtype, to_tensor

_KINDS = ("", "bool", "int", "float", "complex", "string")


@dataclass
class Field:
    name: str
    kind: str  # input, attr, or feed for a sample graph's placeholder
    type: str  # as the op's definition writes it
    text: str  # empty for an attr that is inferred or left at its default
    hint: str = ""  # what applies while the text is empty
    edited: bool = False
    value: Any = None  # an array, a list of them or an AttrValue, once read
    error: str = ""

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except KexploreError as error:
            self.value, self.error = None, str(error)


def _implied(op: Op) -> set[str]:
    """The attrs that the inputs decide."""
    return {name for arg in op.inputs for name in (arg.type_attr, arg.number_attr, arg.type_list_attr)}


def sample_fields(op: Op, sample: Sample) -> list[Field]:
    """The inputs, then the attrs."""
    texts = {name: value if isinstance(value, str) else literal_text(value) for name, value in sample.values.items()}
    if isinstance(sample, GraphSample):
        feeds = [node for node in sample.graph().node if node.name in texts]
        return [Field(node.name, "feed", dtype_name(node.attr["dtype"].type), texts[node.name]) for node in feeds]
    fields = [Field(arg.name, "input", arg.type_text, texts.get(arg.name, "")) for arg in op.inputs]
    implied = _implied(op)
    for attr in op.attr_list:
        hint = "from the inputs" if attr.name in implied else str(attr.default or "")
        fields.append(
            Field(attr.name, "attr", attr.type, "" if attr.name in implied else texts.get(attr.name, ""), hint)
        )
    return fields


def _parts(arg: Arg, value: Any) -> list[Any]:
    if arg.is_list and not isinstance(value, list):
        raise KexploreError("this input is a list of tensors, such as [[1,2],[3,4]] or [float32[2],float32[3]]")
    return value if arg.is_list else [value]


def _parsed(arg: Arg, text: str, dtype: str, files: bool) -> list[Any]:
    return _parts(arg, parse_value(text, strings=dtype == "string", files=files, seed=arg.name))


def _takes(op: Op, attr: str, dtype: str) -> bool:
    constraints = [c for kernel in numpy_target().kernels(op.name) for c in kernel.constraints]
    return any(c.attr == attr and dtype in c.values for c in constraints)


def _dtype_for(op: Op, attr: str, parts: list[Any], sampled: str, keep_sampled: bool) -> str:
    """The dtype for the tensors that share a type attr. `sampled` is the one that the sample gives them."""
    if typed := [part for part in parts if not is_literal(part)]:
        return dtype_of(to_tensor(typed[0]))
    if not parts:
        return sampled
    widest = max(parts, key=lambda part: _KINDS.index(literal_kind(part)[0]))
    default = op.defaults.get(attr)
    natural = dtype_of(to_tensor(widest, preferred=default.value if default else ""))
    fits = all(dtype_of(to_tensor(part, preferred=sampled)) == sampled for part in parts)
    if fits and (keep_sampled or not _takes(op, attr, natural) or not literal_kind(widest)[0]):
        return sampled
    return natural


def _recast(part: Any, dtype: str) -> Any:
    """A sample's values follow the dtype that the user asks for, whatever is lost."""
    array = to_tensor(part, preferred=dtype)
    if dtype_of(array) == dtype:
        return array
    if "string" in (dtype, dtype_of(array)):
        raise KexploreError(f"the sample's {dtype_of(array)} values cannot become {dtype}; give this input a value")
    with np.errstate(all="ignore"):
        return (array if dtype.startswith("complex") else array.real).astype(numpy_dtype(dtype))


def _read_group(op: Op, group: list[tuple[Arg, Field, str]], asked: str, preset: str, files: bool) -> None:
    """Reads the inputs that share a dtype. Each comes with its sample's text."""
    first = group[0][0]
    samples = {arg.name: _parsed(arg, text, first.dtype or preset, False) for arg, _, text in group if text}
    parts = [part for found in samples.values() for part in found]
    sampled = first.dtype or preset or _dtype_for(op, first.type_attr, parts, "float32", False) if parts else ""
    own: dict[str, list[Any]] = {}
    for arg, field, _ in group:
        if field.edited or arg.name not in samples:
            with field.reading():
                found = _parsed(arg, field.text, first.dtype or asked or sampled, files)
                for part in found:
                    to_tensor(part)
                own[arg.name] = found
    parts = [part for found in own.values() for part in found]
    dtype = first.dtype or asked or _dtype_for(op, first.type_attr, parts, sampled, len(own) < len(group))
    for arg, field, _ in group:
        if not field.error:
            with field.reading():
                if arg.type_list_attr:
                    arrays = [to_tensor(part) for part in own.get(arg.name, samples.get(arg.name, []))]
                elif arg.name in own:
                    arrays = [as_dtype(part, dtype) for part in own[arg.name]]
                else:
                    arrays = [_recast(part, dtype) for part in samples[arg.name]]
                field.value = arrays if arg.is_list else arrays[0]


def _read_attr(op: Op, field: Field, preset: Any, dtype: str, files: bool) -> None:
    attr = op.attrs[field.name]
    with field.reading():
        if attr.type == "tensor":
            field.value = parse_tensor(field.text, dtype, files, field.name)
        elif field.edited:
            field.value = to_value(field.name, field.text, attr)
        else:
            field.value = attr_value(op, field.name, preset)


def read_fields(op: Op, sample: Sample, texts: Mapping[str, str], files: bool = True) -> list[Field]:
    """Every field with its value, or its error. `texts` replace the sample's, by name."""
    fields = sample_fields(op, sample)
    original = {field.name: field.text for field in fields}
    # With inputs of their own, users expect the op's defaults rather than the sample's choices.
    fresh = bool(op.inputs) and all(texts.get(arg.name) for arg in op.inputs)
    for field in fields:
        if field.name in texts and (texts[field.name].strip() or field.kind == "attr"):
            field.text, field.edited = texts[field.name], texts[field.name] != field.text
        elif fresh and field.kind == "attr" and field.name in op.defaults:
            field.text = ""
    types: dict[str, str] = {}
    for field in sorted(fields, key=lambda field: field.type == "tensor"):
        if field.kind == "feed":
            with field.reading():
                field.value = as_dtype(parse_tensor(field.text, field.type, files, field.name), field.type)
        elif field.kind == "attr" and (
            field.text or (field.type == "string" and (field.edited or sample.values.get(field.name) == ""))
        ):
            _read_attr(op, field, sample.values.get(field.name), types.get("dtype", ""), files)
            if isinstance(field.value, AttrValue) and field.value.type == "type":
                types[field.name] = field.value.value
    groups: dict[str, list[tuple[Arg, Field, str]]] = {}
    for arg, field in zip(op.inputs, [field for field in fields if field.kind == "input"]):
        groups.setdefault(arg.type_attr or arg.name, []).append((arg, field, original[arg.name]))
    for name, group in groups.items():
        preset = sample.values.get(name, "") if name in op.attrs else ""
        _read_group(op, group, types.get(name, ""), preset, files)
    return fields
