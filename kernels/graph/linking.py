"""Gathers the nodes and functions that some fetches need, and compiles them once nothing is lacking."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ...registry import Func, KexploreError, limits
from ...registry.spelling import listing, shorten, unknown
from ...registry.values import shape_text
from .errors import MissingOps, at
from .forms import Forms
from .order import needed
from .program import Body, compile_body
from .scope import CONTROL, GIVEN, Edge, FunctionScope, Scope


class Program(NamedTuple):
    main: Body
    functions: Mapping[Func, Body]


class _Part(NamedTuple):
    scope: Scope
    inputs: dict[int, list[Edge]]
    results: Sequence[Edge]


def _functions_inside(func: Func) -> int:
    return sum(1 + _functions_inside(f) for _, value in func.attrs if value.kind == "func" for f in value.elements)


def _function(func: Func, forms: Forms) -> _Part:
    if func.name not in forms.functions:
        raise unknown("function", func.name, forms.functions, "the graph's library has none like it")
    try:
        if _functions_inside(func) > limits.NESTING:
            raise KexploreError("it calls itself with ever longer attrs")
        scope = FunctionScope(func, forms)
        results = scope.results()
        return _Part(scope, needed(scope, [*results, *scope.side_effects()], {}), results)
    except KexploreError as error:
        raise KexploreError(f"function `{shorten(func.name)}`: {error}") from None


def _gather(main: _Part, forms: Forms) -> tuple[dict[Func, _Part], dict[str, list[str]]]:
    """Every function that could be called, and the nodes of each op that we lack."""
    parts: dict[Func, _Part] = {}
    lacking: defaultdict[str, list[str]] = defaultdict(list)
    waiting = [main]
    while waiting:
        scope, inputs, _ = waiting.pop()
        for position in inputs:
            form = scope.form(position)
            if form.lacking:
                lacking[form.op].append(scope.label(position))
            for func in form.functions:
                if func not in parts and (func.name in forms.functions or not form.lacking):
                    if not form.lacking:
                        form.check(scope.label(position))
                    try:
                        parts[func] = _function(func, forms)
                    except KexploreError as error:
                        raise at(scope.label(position), str(error)) from None
                    waiting.append(parts[func])
    return parts, lacking


def _compile_function(part: _Part) -> Body:
    scope = part.scope
    assert isinstance(scope, FunctionScope)
    body, dtypes = compile_body(scope, part.inputs, scope.input_dtypes, part.results)
    if dtypes != scope.output_dtypes:
        declared, name = ", ".join(scope.output_dtypes), shorten(scope.signature.name)
        raise KexploreError(f"function `{name}` returns ({', '.join(dtypes)}), but declares ({declared})")
    return body


def _check_fed(main: _Part, fed: Iterable[Edge]) -> None:
    scope, given = main.scope, {position for position, _ in fed}
    unfed = [position for position in main.inputs if scope.form(position).op == "Placeholder" and position not in given]
    names = []
    for position in unfed:
        form = scope.form(position)
        form.check(scope.label(position))
        shape = declared_shape(scope, position)
        names.append(f"`{shorten(scope.label(position))}` ({form.attrs['dtype']}{shape_text(shape) if shape else ''})")
    if names:
        raise KexploreError(f"the fetches need a feed for the placeholder{'s' * (len(names) > 1)} {listing(names)}")


def declared_shape(scope: Scope, position: int) -> tuple[int, ...] | None:
    """The shape that a placeholder asks for."""
    form = scope.form(position)
    return form.attrs["shape"].value if form.op.startswith("Placeholder") and not (form.lacking or form.error) else None


def link(
    scope: Scope,
    forms: Forms,
    feeds: Mapping[Edge, str],
    fetches: Sequence[Edge],
    check_build: Callable[[set[str]], None],
) -> Program:
    """`feeds` has the dtype of each fed tensor. `check_build` is told the functions in use, and may refuse."""
    # A Placeholder runs like any other node, so that wrappers see what was fed.
    fed = {edge: (GIVEN, number) for number, edge in enumerate(feeds) if scope.form(edge[0]).op != "Placeholder"}
    wanted = [fed.get(edge, edge) for edge in fetches]
    main = _Part(scope, needed(scope, wanted, fed), [edge for edge in wanted if edge[1] != CONTROL])
    parts, lacking = _gather(main, forms)
    check_build({func.name for func in parts})
    if lacking:
        raise MissingOps(lacking)
    _check_fed(main, feeds)
    body, _ = compile_body(scope, main.inputs, tuple(feeds.values()), main.results)
    return Program(body, {func: _compile_function(part) for func, part in parts.items()})
