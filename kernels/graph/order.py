"""The order in which nodes run, and the loops that they form.

A TensorFlow 1 loop is a frame: values come in through Enter nodes, go round through NextIteration and leave through
Exit. One iteration runs at a time, so a whole loop is a single unit in the order of the frame around it.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

from ...registry import KexploreError, limits
from ...registry.spelling import shorten
from .errors import at
from .scope import GIVEN, Edge, Scope

Item = TypeVar("Item", bound=Hashable)


def in_order(roots: Iterable[Item], needs: Callable[[Item], list[Item]], label: Callable[[Item], str]) -> list[Item]:
    """The roots and all that they need, each after its needs. Depth first, so that values live briefly."""
    order: list[Item] = []
    done: set[Item] = set()
    for root in roots:
        if root in done:
            continue
        path = {root: iter(needs(root))}
        stack = [root]
        while stack:
            for need in path[stack[-1]]:
                if need in path:
                    names = [f"`{shorten(label(item))}`" for item in (*stack[stack.index(need) :], need)]
                    names = names if len(names) < 8 else [*names[:4], "...", *names[-2:]]
                    raise KexploreError(f"the graph has a cycle that is not a loop: {' needs '.join(names)}")
                if need not in done:
                    path[need] = iter(needs(need))
                    stack.append(need)
                    break
            else:
                item = stack.pop()
                del path[item]
                done.add(item)
                order.append(item)
    return order


def needed(scope: Scope, wanted: Iterable[Edge], fed: Mapping[Edge, Edge]) -> dict[int, list[Edge]]:
    """The nodes behind `wanted`, in order, with their inputs. `fed` replaces the edges that are fed."""
    inputs: dict[int, list[Edge]] = {}
    roots = [position for position, _ in wanted if position != GIVEN]

    def needs(position: int) -> list[int]:
        edges = scope.inputs(position)
        if fed:
            edges = [fed.get(edge, edge) for edge in edges]
        inputs[position] = edges
        sources = []
        for source, _ in edges:
            if source != GIVEN:
                # What NextIteration gives was made in the iteration before.
                (roots if scope.form(source).op == "NextIteration" else sources).append(source)
        return sources

    return {position: inputs[position] for position in in_order(roots, needs, scope.label)}


class Frame:
    """The top of a scope, or a loop in it. `units` are its nodes and inner loops."""

    def __init__(self, name: str = "", parent: "Frame | None" = None) -> None:
        self.name, self.parent = name, parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.units: list[int | Frame] = []
        self.enters: list[int | Frame] = []
        self.loops: dict[str, Frame] = {}

    def __str__(self) -> str:
        return f"the loop `{shorten(self.name)}`" if self.parent else "outside any loop"

    def loop(self, name: str) -> "Frame":
        if name not in self.loops:
            if self.depth >= limits.NESTING:
                raise KexploreError(f"loops nest deeper than the limit of {limits.NESTING}")
            self.loops[name] = Frame(name, self)
            self.units.append(self.loops[name])
        return self.loops[name]


def frames(scope: Scope, inputs: Mapping[int, list[Edge]], results: Iterable[Edge]) -> Frame:
    """The top frame, with everything in order."""
    top = Frame()
    if not any(scope.form(position).op in ("Enter", "Exit", "NextIteration") for position in inputs):
        top.units = list(inputs)
        return top
    homes: dict[int, Frame] = {}  # where each node runs
    goes_to = {GIVEN: top}  # where its outputs can be used
    for position, edges in inputs.items():
        form = scope.form(position)
        home = homes[position] = next((goes_to[source] for source, _ in edges if source in goes_to), top)
        home.units.append(position)
        if form.op in ("Exit", "NextIteration") and not home.parent:
            raise at(scope.label(position), f"{form.op} is outside any loop: no Enter leads to it")
        goes_to[position] = (home.parent or top) if form.op == "Exit" else home
        if form.op == "Enter":
            goes_to[position] = home.loop(form.attrs["frame_name"].to_json())
            goes_to[position].enters.append(position)
    for position, edges in inputs.items():
        for source, _ in edges:
            if goes_to[source] is not homes[position]:
                places = f"one from {homes[position]} and one from {goes_to[source]}"
                raise at(scope.label(position), f"its inputs must meet in one loop, but it has {places}")
    for source, _ in results:
        if goes_to[source] is not top:
            problem = f"it is inside {goes_to[source]}, so it has a value for each iteration; fetch an Exit node"
            raise at(scope.label(source), problem)

    def needs(unit: int | Frame) -> list[int | Frame]:
        if isinstance(unit, Frame):
            return unit.enters
        sources = [(source, scope.form(source).op) for source, _ in inputs[unit] if source != GIVEN]
        return [
            homes[source] if op == "Exit" else source for source, op in sources if op not in ("Enter", "NextIteration")
        ]

    for frame in {top, *homes.values()}:
        frame.units = in_order(frame.units, needs, lambda u: u.name if isinstance(u, Frame) else scope.label(u))
    return top
