"""Which public Python functions emit each op, read from the code of an imported TensorFlow."""

from __future__ import annotations

import dis
import inspect
import linecache
import re
import sys
from functools import lru_cache, reduce
from types import FunctionType, ModuleType
from typing import Any, Iterator  # noqa: UP035

_NOT_FOR_USERS = re.compile(r"(raw_ops|keras|experimental\.numpy|test)\.|.*__")
_MOST = 3  # an op that more functions emit is plumbing, and naming them says nothing
_DEPTH = 3  # wrappers between a public function and the generated one


def _fold(name: str) -> str:
    return re.sub(r"v\d$", "", name.replace("_", "").lower())


def _unwrap(item: Any) -> Any:
    while type(item) is FunctionType and "__wrapped__" in vars(item):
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


@lru_cache(maxsize=None)  # noqa: UP033
def _callees(function: FunctionType) -> dict[FunctionType, bool]:
    """The functions that this one names, as `helper` or `module.helper`, and whether it does so in a `return`."""
    code = function.__code__
    starts = dict(dis.findlinestarts(code))
    found: dict[FunctionType, bool] = {}
    item, line = None, 0
    for step in dis.get_instructions(code):
        line = starts.get(step.offset) or line
        if step.opname == "LOAD_GLOBAL":
            item = function.__globals__.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and type(item) is ModuleType:
            item = vars(item).get(step.argval)
        elif step.opname != "EXTENDED_ARG":
            item = None
        if type(_unwrap(item)) is FunctionType:
            returned = re.match(rf"\s*return (\w+\.)?{step.argval}\(", linecache.getline(code.co_filename, line))
            found[_unwrap(item)] = found.get(_unwrap(item)) or bool(returned)
    return found


def _public_name(tf: Any, function: FunctionType) -> str:
    """The preferred name under which `tf` really offers this function."""
    exports = {**vars(function), **getattr(_unwrap(function), "__dict__", {})}
    old = list(exports.get("_tf_api_names_v1", ()))
    names = old if tf.__version__.startswith("1.") else [*exports.get("_tf_api_names", ())]
    names = names or ["compat.v1." + name for name in old if not _NOT_FOR_USERS.match(name)]
    for name in sorted(names, key=lambda name: name in exports.get("_tf_deprecated_api_names", ())):
        if not _NOT_FOR_USERS.match(name):
            offered = reduce(lambda parent, part: getattr(parent, part, None), name.split("."), tf)
            if _unwrap(offered) is _unwrap(function):
                return "tf." + name
    return ""


def _likeness(op: str, name: str, direct: bool) -> int:
    """0 for MatMul and matmul; 1 for Sum and reduce_sum, or Mul and multiply; 2 for unlike names."""
    op, last = _fold(op), _fold(name.rpartition(".")[2])
    if op in (last, _fold("".join(name.split(".")[-2:]))):
        return 0
    return 1 if last == "reduce" + op or op == "batch" + last or (direct and last.startswith(op)) else 2


def public_names(tf: Any, ops: list[str]) -> dict[str, list[str]]:
    """For each op, the closest public functions that call its generated wrapper. Most internal ops have none."""
    generated = _generated(ops)
    named = [(_unwrap(function), _public_name(tf, function)) for function in _functions()]
    public = {function: name for function, name in named if name and type(function) is FunctionType}
    ranks: dict[str, dict[str, tuple[bool, int]]] = {}
    for function, name in public.items():
        level = {function}
        returns = {generated.get(callee) for callee, returned in _callees(function).items() if returned}
        for depth in range(_DEPTH + 1):
            for op in (generated[callee] for callee in level if callee in generated):
                likeness = _likeness(op, name, depth == 1) if depth else 0
                # Without a likeness of names, the function must return the op's result as its own.
                if likeness < 2 or op in returns:
                    ranks.setdefault(op, {}).setdefault(name, (name.startswith("tf.compat."), likeness))
            level = {callee for caller in level if caller not in generated for callee in _callees(caller)}
            # What another function of today's API emits is credited to that one.
            level = {f for f in level if f in generated or public.get(f, "tf.compat.").startswith("tf.compat.")}
    found = {}
    for op, names in ranks.items():
        best = sorted(name for name, rank in names.items() if rank == min(names.values()))
        # tf.image.transpose and tf.sparse.transpose merely use tf.transpose.
        best = [name for name in best if name.count(".") == min(other.count(".") for other in best)]
        if len(best) <= _MOST:
            found[op] = best
    return found


def docstrings(ops: list[str]) -> dict[str, str]:
    """Most ops are documented only on their generated wrapper."""
    docs = {op: (inspect.getdoc(function) or "").partition("\nArgs:")[0] for function, op in _generated(ops).items()}
    return {op: text.strip() for op, text in docs.items() if not text.startswith("TODO: add doc")}
