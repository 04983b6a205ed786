"""Whether a node's attrs fit its op's definition."""

from collections.abc import Iterator
from typing import NamedTuple

from .build import Build
from .dtypes import dtype_order
from .frameworks import Framework
from .lookup import Attrs
from .ops import Attr, Op
from .spelling import listing, shorten
from .values import AttrValue, element_text


class Fault(NamedTuple):
    cause: str
    message: str
    attr: str = ""
    note: str = ""
    fatal: bool = True


def _objection(attr: Attr, value: AttrValue, build: Build) -> str:
    """Why `attr` cannot hold `value`; empty if it can."""
    if value.kind == "placeholder" or (attr.nullable and value.type == "none"):
        return ""
    if value.type != attr.type and not (attr.is_list and value.kind == "none"):
        found = "is not set" if value.type == "none" else f"is {value.type.replace('(none)', '')}"
        return f"`{attr.name}` must be {attr.type}, and this value {found}"
    if attr.allowed and any(item not in attr.allowed.elements for item in value.elements):
        items = sorted(attr.allowed.elements, key=dtype_order) if attr.kind == "type" else attr.allowed.elements
        return f"the op definition allows only {listing((element_text(attr.kind, item) for item in items), most=40)}"
    if attr.kind == "type":
        for dtype in value.elements:
            if dtype not in build.dtypes:
                return f"{dtype} is not a dtype that an attr can hold in this build"
    if attr.minimum is not None:
        if attr.is_list and len(value.elements) < attr.minimum:
            return f"`{attr.name}` needs at least {attr.minimum} elements"
        if attr.type == "int" and value.value < attr.minimum:
            return f"`{attr.name}` must be at least {attr.minimum}"
    return ""


def validate(op: Op, attrs: Attrs, build: Build, framework: Framework, stored: bool, producer: int) -> Iterator[Fault]:
    """Everything wrong with a node whose defaults are not yet filled in."""
    for name, value in attrs.items():
        if name in op.attrs:
            if note := _objection(op.attrs[name], value, build):
                yield Fault("attr_not_allowed", f"`{op.name}` does not allow {name}={shorten(str(value))}", name, note)
        elif framework.checks_attr(op, name):
            fatal = build.rejects_unknown_attrs
            note = "this build rejects unknown attrs" if fatal else "this build logs unknown attrs and ignores them"
            yield Fault("unknown_attr", f"`{op.name}` has no attr `{name}`", name, note, fatal)
    if stored:
        for attr in op.attr_list:
            if attr.default is None and attr.name not in attrs:
                message = f"`{op.name}` needs attr `{attr.name}`, which has no default"
                yield Fault("missing_attr", message, attr.name)
    if op.deprecation:
        version, explanation = op.deprecation
        if producer >= version:
            message = f"`{op.name}` was removed in GraphDef version {version}"
        else:
            message = f"`{op.name}` is deprecated, and loads only because the graph is older than version {version}"
        yield Fault("deprecated_op", message, note=explanation, fatal=producer >= version)
