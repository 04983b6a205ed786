"""Faults in how a graph is put together, which no choice of build would cure."""

from collections.abc import Iterable, Iterator

from ..findings import ERROR, WARNING, Finding
from ..spelling import shorten
from ..target import Target
from .cases import Site, Walk
from .model import SAVED_MODEL, Scope
from .wiring import Wiring
from .wording import REPAIR

Located = tuple[Finding, list[Site]]


def _finding(
    message: str, detail: str = "", op: str | None = None, fatal: bool = True, cause: str = "other"
) -> Finding:
    return Finding(ERROR if fatal else WARNING, cause, message, op, notes=(detail,) if detail else (), fixes=(REPAIR,))


def _roots_by_position(sites: Iterable[Site]) -> dict[int, int]:
    roots: dict[int, int] = {}
    for site in sites:
        for position in site.positions:
            roots[position] = roots.get(position, 0) | site.roots
    return roots


def _contents(scope: Scope) -> tuple[object, ...]:
    return scope.signature, scope.names, scope.forms, scope.inputs, sorted(scope.returns)


def _miswired(walk: Walk, target: Target) -> Iterator[Located]:
    sites: dict[Scope, list[Site]] = {scope: [] for scope in walk.model.scopes}
    for case in walk.cases:
        for site in case.sites:
            sites[site.scope].append(site)
    wiring = Wiring(walk.model, target)
    for scope, own in sites.items():
        if scope.signature and (winner := walk.model.functions[scope.name]) is not scope:
            if _contents(scope) != _contents(winner):
                yield _finding(f"two different functions are called `{shorten(scope.name)}`"), []
            continue
        if not (flaws := list(wiring.flaws(scope))):
            continue
        roots = _roots_by_position(own)
        fatal = not scope.signature or walk.model.kind == SAVED_MODEL or any(roots.values())
        for message, detail, position in flaws:
            if position is None:
                yield _finding(message, detail, fatal=fatal), []
            else:
                yield (
                    _finding(message, detail, scope.forms[position].op, fatal),
                    [Site(scope, [position], roots[position])],
                )


def malformations(walk: Walk, target: Target) -> Iterator[Located]:
    model = walk.model
    for case in walk.cases:
        for func in case.funcs:
            if func.name not in model.functions and func.name not in target.ops:
                message = f"`{case.op}` calls the function `{shorten(func.name)}`, which the model does not hold"
                yield _finding(message, "", case.op, case.loaded, "unknown_op"), case.sites
    yield from _miswired(walk, target)
    for name in filter(target.ops.__contains__, model.functions):
        yield _finding(f"the function `{name}` has the name of a registered op"), []
    for name, signature in model.signatures.items():
        for tensors in (*signature.inputs.values(), *signature.outputs.values()):
            for tensor in (tensor for tensor in tensors if model.scopes[0].source(tensor) is None):
                message = f"signature `{name}` names a tensor that is not in the graph"
                yield _finding(message, f"there is no `{shorten(tensor)}`"), []
