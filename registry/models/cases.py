"""A model's nodes as cases: the distinct questions to put to a target, found by following every function call."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from ..devices import CPU, GPU, XLA_CPU, XLA_GPU, device_type, is_jit
from ..errors import KexploreError
from ..limits import NESTING
from ..lookup import Attrs
from ..target import Target
from ..values import AttrValue, Func
from .model import LOWERED, MUST_COMPILE, SAVED_MODEL, TFLITE, TRUE, Form, Model, Scope
from .pruning import DEAD, spared_nodes
from .reach import LOAD, PYTHON, Reach, spread

# At the top level these are a computation's inputs, or loops and branches that XLA first turns into functions.
_AROUND_XLA = {"Placeholder", "PlaceholderV2", "VarHandleOp", "Switch", "Merge", "Enter", "Exit"}
_AROUND_XLA |= {"NextIteration", "LoopCond"}
_INSTANCE_GROWTH = 100  # how many times over placeholders may multiply a model's forms

Mark = TypeVar("Mark", int, str)
Binding = tuple[tuple[str, AttrValue], ...]


class Site(NamedTuple):
    scope: Scope
    positions: list[int]
    roots: int


@dataclass(eq=False, repr=False)
class Case:
    walk: "Walk"
    op: str
    attrs: Attrs  # with the caller's values in place of placeholders
    role: str  # a Form's, or `call` where the op is one of the model's functions
    device: str  # where it is to run
    placement: str  # the node's own `device` field
    pin: str  # the device type in that
    spared: str  # DEAD or FOLDED, if XLA removes the node before it compiles
    sites: list[Site] = field(default_factory=list)
    roots: int = 0
    loaded: bool = False  # loading fails unless the node is valid
    inlined: bool = False  # in a function that TensorFlow inlines only after it has rewritten the graph

    @cached_property
    def needed(self) -> bool:
        """Loading or running fails unless it has a kernel. Worked out only for the few cases that lack one."""
        return any(self.walk.needs_kernel(self, site) for site in self.sites)

    @property
    def unbound(self) -> list[str]:
        """The attrs that are still placeholders."""
        return [name for name, value in self.attrs.items() if value.kind == "placeholder"]

    @property
    def funcs(self) -> list[Func]:
        return [func for value in self.attrs.values() if value.kind == "func" for func in value.elements if func.name]


def _inside(values: Iterable[AttrValue]) -> Iterator[AttrValue]:
    """The values, and those in the attrs of any function among them."""
    for value in values:
        yield value
        for func in value.elements if value.kind == "func" else ():
            yield from _inside(inner for _, inner in func.attrs)


def substitute(value: AttrValue, binding: Attrs) -> AttrValue:
    """`value` with the caller's attrs in place of placeholders."""
    if value.kind == "placeholder":
        return binding.get(value.value, value)
    if value.kind != "func":
        return value
    funcs = [Func(f.name, tuple((name, substitute(inner, binding)) for name, inner in f.attrs)) for f in value.elements]
    return value._replace(value=tuple(funcs) if value.is_list else funcs[0])


def _named(form: Form) -> list[str]:
    """The names that could be functions which the form calls."""
    return [form.op, *(func.name for value in form.attrs.values() if value.kind == "func" for func in value.elements)]


def _groups(scope: Scope, marks: list[Mark] | Mark) -> list[tuple[Form, Mark, list[int]]]:
    """Nodes by form and by their own mark, unless one mark serves them all."""
    if not isinstance(marks, list):
        return [(form, marks, positions) for form, positions in scope.members.items()]
    groups: dict[tuple[Form, Mark], list[int]] = {}
    for position, key in enumerate(zip(scope.forms, marks)):
        groups.setdefault(key, []).append(position)
    return [(form, mark, positions) for (form, mark), positions in groups.items()]


class _Instance(NamedTuple):
    """A function as one kind of caller sees it."""

    scope: Scope
    device: str
    binding: Binding


class Walk:
    def __init__(self, model: Model, target: Target, device: str) -> None:
        self.model, self.reach = model, Reach(model)
        self._target = target.untrimmed
        self.device = CPU if model.kind == TFLITE else device  # the Flex delegate has no other
        self.host = {XLA_CPU: CPU, XLA_GPU: GPU}.get(self.device, self.device)
        self._cases: dict[tuple[Form, str, Binding, str], Case] = {}
        self._numbers: dict[_Instance, int] = {}
        self._instances: list[_Instance] = []
        self._roots: list[int] = []
        self._bodies: list[list[tuple[Case, list[int]]]] = []
        self._callees: dict[Case, list[int]] = {}
        self._placeholders: dict[Scope, set[str]] = {}
        self._pruning: dict[Scope, list[str]] = {}
        self._budget = 100_000 + _INSTANCE_GROWTH * sum(len(scope.members) for scope in model.scopes)
        self._walk()
        self.cases = list(self._cases.values())

    def _case(self, form: Form, device: str, binding: Binding = (), spared: str = "") -> Case:
        key = form, device, binding, spared
        if key not in self._cases:
            attrs, pin = form.attrs, device_type(form.device)
            if binding:
                attrs = {name: substitute(value, dict(binding)) for name, value in attrs.items()}
            role = "call" if form.op in self.model.functions else form.role
            where = CPU if pin == CPU and not is_jit(device) else device
            case = self._cases[key] = Case(self, form.op, attrs, role, where, form.device, pin, spared)
            self._callees[case] = list(self._calls(case))
        return self._cases[key]

    def _calls(self, case: Case) -> Iterator[int]:
        funcs = [Func(case.op, tuple(case.attrs.items()))] if case.role == "call" else case.funcs
        if case.op == "SymbolicGradient":
            funcs += [func._replace(name=self.model.gradients.get(func.name, "")) for func in funcs]
        # An input pipeline runs its functions on the host.
        device = CPU if "Dataset" in case.op and case.role == "op" else case.device
        for func in funcs:
            if scope := self.model.functions.get(func.name):
                yield self._instance(scope, device, dict(func.attrs), case.attrs.get(MUST_COMPILE) == TRUE)

    def _instance(self, scope: Scope, device: str, attrs: Attrs, compiled: bool = False) -> int:
        if (compiled or scope.must_compile) and not is_jit(device):
            device = XLA_GPU if device == GPU else XLA_CPU
        if scope not in self._placeholders:
            values = _inside(value for form in scope.members for value in form.attrs.values())
            self._placeholders[scope] = {value.value for value in values if value.kind == "placeholder"}
        attrs = {**(scope.signature.defaults if scope.signature else {}), **attrs}
        binding = tuple(sorted((name, attrs[name]) for name in self._placeholders[scope] & attrs.keys()))
        instance = _Instance(scope, device, binding)
        if instance not in self._numbers:
            self._budget -= len(scope.members)
            if self._budget < 0 or sum(value.kind == "func" for value in _inside(dict(binding).values())) > NESTING:
                raise KexploreError(
                    f"the functions of {self.model.path} call each other with attrs that grow without end"
                )
            self._numbers[instance] = len(self._instances)
            self._instances.append(instance)
            self._roots.append(0)
        return self._numbers[instance]

    def _enter_new_instances(self) -> None:
        while len(self._bodies) < len(self._instances):
            scope, device, binding = self._instances[len(self._bodies)]
            spared = self._spared(scope) if is_jit(device) else ""
            groups = _groups(scope, spared)
            self._bodies.append([(self._case(form, device, binding, why), found) for form, why, found in groups])

    def _add(self, case: Case, site: Site) -> None:
        case.sites.append(site)
        case.roots |= site.roots
        case.loaded |= bool(site.roots) or self.model.kind == SAVED_MODEL  # whose Python loader builds every function
        case.inlined |= bool(site.scope.signature and site.roots) and site.scope.name not in self._entry_functions

    def _spared(self, scope: Scope) -> list[str]:
        if scope not in self._pruning:
            self._pruning[scope] = spared_nodes(scope, self.model, self._target)
        return self._pruning[scope]

    @cached_property
    def _entry_functions(self) -> set[str]:
        """Those that a session runs as graphs of their own."""
        calls = (form for form in self.model.scopes[0].members if form.op.endswith("PartitionedCall"))
        return {name for form in calls for name in _named(form)}

    @cached_property
    def _lowered_functions(self) -> set[str]:
        forms = (form for scope in self.model.scopes for form in scope.members if form.attrs.get(LOWERED) == TRUE)
        return {name for form in forms for name in _named(form)}

    def needs_kernel(self, case: Case, site: Site) -> bool:
        if site.scope.signature is None:
            return True  # a session places every top-level node, wanted or not
        if case.spared == DEAD or not site.roots & (self.reach.computing | LOAD):
            return False
        # A session prunes a function before it places it. Python, and the lowering of If and While, do not.
        in_python = self.model.kind == SAVED_MODEL and site.roots & (self.reach.computing | PYTHON)
        if in_python or site.scope.name in self._lowered_functions:
            return True
        return any(self._spared(site.scope)[position] != DEAD for position in site.positions)

    def _walk(self) -> None:
        model, host = self.model, self.host
        top_roots = self.reach.top_level()
        for scope in (scope for scope in model.scopes if scope.signature is None):
            for form, roots, positions in _groups(scope, top_roots):
                computes = roots & self.reach.computing and form.op not in _AROUND_XLA
                case = self._case(form, self.device if computes else host)
                self._add(case, Site(scope, positions, roots))
                for number in self._callees[case]:
                    self._roots[number] |= roots
        self._enter_new_instances()
        for_python = set(model.python_functions)
        # Callers first, so that a function which only such a caller uses is not also taken on its own.
        called = {name for scope in model.functions.values() for form in scope.members for name in _named(form)}
        for scope in sorted(model.functions.values(), key=lambda scope: scope.name in called):
            if scope not in self._placeholders:  # no call has led to it
                self._instance(scope, self.device if scope.name in for_python else host, {})
                self._enter_new_instances()
        for number, instance in enumerate(self._instances):
            self._roots[number] |= PYTHON if instance.scope.name in for_python else 0

        def callees(number: int) -> list[int]:
            return [found for case, _ in self._bodies[number] if case.spared != DEAD for found in self._callees[case]]

        spread(self._roots, callees)
        for instance, roots, body in zip(self._instances, self._roots, self._bodies):
            for case, positions in body:
                self._add(case, Site(instance.scope, positions, roots))
