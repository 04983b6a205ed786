"""Which public Python functions emit each op, read from the code of an imported TensorFlow."""

from __future__ import annotations

import dis
import inspect
import re
import sys
from functools import lru_cache, reduce
from types import CodeType, FunctionType, ModuleType
from typing import Any, Iterator  # noqa: UP035

_NOT_FOR_USERS = re.compile(r"(raw_ops|keras|experimental\.numpy|test)\.|.*__")
_MOST = 3  # an op that more functions emit is plumbing, and naming them says nothing
_DEPTH = 3  # wrappers between a public function and the generated one


def _fold(name: str) -> str:
    return re.sub(r"v\d$", "", name.replace("_", "").lower())


def _unwrap(item: Any) -> Any:
    while isinstance(item, FunctionType) and "__wrapped__" in vars(item):
        item = vars(item)["__wrapped__"]
    return item


def _functions() -> Iterator[FunctionType]:
    for name, module in sorted(sys.modules.items()):
        if re.match(r"tensorflow(_core)?\.(python|compiler|dtensor)\.", name) and type(module) is ModuleType:
            yield from (item for item in list(vars(module).values()) if type(item) is FunctionType)


def _generated(ops: list[str]) -> dict[FunctionType, str]:
    """Each generated wrapper, with its op."""
    known = set(ops)
    found = {}
    for function in map(_unwrap, _functions()):
        if type(function) is FunctionType and "_apply_op_helper" in function.__code__.co_names:
            for word in function.__code__.co_consts:
                if isinstance(word, str) and word in known and _fold(word) == _fold(function.__name__):
                    found[function] = word
    return found


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


@lru_cache(maxsize=None)  # noqa: UP033
def _callees(function: FunctionType) -> set[FunctionType]:
    """The functions that this one names, as `helper` or `module.helper`."""
    found, item = set(), None
    for step in _instructions(function.__code__):
        if step.opname == "LOAD_GLOBAL":
            item = function.__globals__.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and type(item) is ModuleType:
            item = vars(item).get(step.argval)
        elif step.opname != "EXTENDED_ARG":
            item = None
        if type(item) is FunctionType and type(_unwrap(item)) is FunctionType:
            found.add(_unwrap(item))
    return found


def _public_name(tf: Any, function: FunctionType) -> str:
    """The preferred name under which `tf` really offers this function."""
    exports = vars(function)
    old = list(exports.get("_tf_api_names_v1", ()))
    names = old if tf.__version__.startswith("1.") else [*exports.get("_tf_api_names", ())]
    names = names or ["compat.v1." + name for name in old if not _NOT_FOR_USERS.match(name)]
    for name in sorted(names, key=lambda name: name in exports.get("_tf_deprecated_api_names", ())):
        if not _NOT_FOR_USERS.match(name):
            offered = reduce(lambda parent, part: getattr(parent, part, None), name.split("."), tf)
            if _unwrap(offered) is _unwrap(function):
                return "tf." + name
    return ""


def _likeness(op: str, name: str) -> int:
    """0 for MatMul and matmul; 1 for Sum and reduce_sum, or Mul and multiply; 2 for unlike names."""
    op, last = _fold(op), _fold(name.rpartition(".")[2])
    if op in (last, _fold("".join(name.split(".")[-2:]))):
        return 0
    return 1 if last == "reduce" + op or op == "batch" + last or last.startswith(op) else 2


def public_names(tf: Any, ops: list[str]) -> dict[str, list[str]]:
    """For each op, the closest public functions that call its generated wrapper. Most internal ops have none."""
    generated = _generated(ops)
    named = [(_unwrap(function), _public_name(tf, function)) for function in _functions()]
    public = {function: name for function, name in named if name and type(function) is FunctionType}
    ranks: dict[str, dict[str, tuple[bool, int]]] = {}
    for function, name in public.items():
        level = {function}
        for depth in range(_DEPTH + 1):
            for op in (generated[callee] for callee in level if callee in generated):
                likeness = _likeness(op, name) if depth else 0
                # Without a likeness of names, only a direct call is evidence enough.
                if likeness < 2 or depth == 1:
                    ranks.setdefault(op, {}).setdefault(name, (name.startswith("tf.compat."), likeness))
            level = {callee for caller in level if caller not in generated for callee in _callees(caller)}
            # What another function of today's API emits is credited to that one.
            level = {f for f in level if f in generated or public.get(f, "tf.compat.").startswith("tf.compat.")}
    found = {}
    for op, names in ranks.items():
        best = sorted(name for name, rank in names.items() if rank == min(names.values()))
        if len(best) <= _MOST:
            found[op] = best
    return found


def docstrings(ops: list[str]) -> dict[str, str]:
    """Most ops are documented only on their generated wrapper."""
    docs = {op: (inspect.getdoc(function) or "").partition("\nArgs:")[0] for function, op in _generated(ops).items()}
    return {op: text.strip() for op, text in docs.items() if not text.startswith("TODO: add doc")}
