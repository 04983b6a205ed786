"""A target is anything that has ops and kernels. Subclasses say only where those come from."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .build import Build
from .devices import CPU, parse_device
from .errors import KexploreError
from .frameworks import FRAMEWORKS, Framework
from .ops import Entry, Kernel, Op
from .spelling import unknown

if TYPE_CHECKING:
    from .selection import Selection
    from .verdict import Verdict


class UnknownOp(KexploreError, KeyError):
    """Both, so that `target.ops` is an ordinary mapping. Near spellings are only sought for the message."""

    def __str__(self) -> str:
        name, target = self.args
        if name in target.untrimmed.ops:
            return f"`{name}` is not in {target.name}"
        hint = f"`kexplore why {name}` looks in other releases and add-ons"
        return f"{target.name}: {unknown('op', str(name), target.spellings(), hint)}"


class Ops(Mapping[str, Op]):
    """A target's ops in name order. Aliases resolve but are not listed."""

    def __init__(self, target: "Target") -> None:
        self._target = target

    def __getitem__(self, name: str) -> Op:
        entry = self._target.entry(name)
        if entry is None or entry.op is None:
            raise UnknownOp(name, self._target)
        return entry.op

    def __iter__(self) -> Iterator[str]:
        return iter(self._target.names)

    def __len__(self) -> int:
        return len(self._target.names)


class Target:
    selection: "Selection | None" = None
    """The selective-registration header that trims this target, if any."""

    def __init__(self, build: Build, aliases: Mapping[str, str] = {}, test_ops: frozenset[str] = frozenset()) -> None:
        self.build = build
        self.aliases = aliases
        self.test_ops = test_ops
        self.ops = Ops(self)
        self._entries: dict[str, Entry | None] = {}

    def _names(self) -> Iterable[str]:
        raise NotImplementedError

    def _read(self, name: str) -> Entry | None:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<Target {self.name}>"

    @property
    def name(self) -> str:
        return self.build.name

    @property
    def framework(self) -> Framework:
        if self.build.framework not in FRAMEWORKS:
            raise KexploreError(f"{self.name} is a build of {self.build.framework}; upgrade kexplore to read it")
        return FRAMEWORKS[self.build.framework]

    @property
    def untrimmed(self) -> "Target":
        """This target without its header."""
        return self

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(sorted(self._names(), key=lambda name: (name.startswith("_"), name.lower(), name)))

    def entry(self, name: str) -> Entry | None:
        if name not in self._entries:
            self._entries[name] = self.entry(self.aliases[name]) if name in self.aliases else self._read(name)
        return self._entries[name]

    def forget(self) -> None:
        """Drops what was read, for a target whose ops change."""
        self._entries.clear()
        self.__dict__.pop("names", None)

    def spellings(self) -> list[str]:
        """The names worth suggesting."""
        return [name for name in (*self.names, *self.aliases) if name not in self.test_ops]

    def resolve(self, typed: str) -> str:
        """The op that a user means by `matmul`, `tf.raw_ops.MatMul` or `FlexErf`; else the name without its prefix."""
        word = typed.strip().strip("'\"`")
        if word not in self.ops:
            word = self.framework.bare_name(word)
        for name in (word, word.removeprefix("Flex")):
            if name in self.ops:
                return self.ops[name].name
            folded = name.replace("_", "").lower()
            alike = [other for other in (*self.names, *self.aliases) if other.replace("_", "").lower() == folded]
            alike = [other for other in alike if other.startswith("_") == name.startswith("_")]
            if len(found := {self.aliases.get(other, other) for other in alike}) == 1:
                return found.pop()
        return word[4:] if word.startswith("Flex") and word[4:5].isupper() else word

    def device(self, typed: str) -> str:
        return parse_device(typed, self.build.devices)

    def kernels(self, op: str | None = None, device: str | None = None) -> tuple[Kernel, ...]:
        """Every kernel, or those registered for one op or device. An unknown op has none, as in TensorFlow."""
        if device is not None:
            wanted = self.device(device)
            return tuple(kernel for kernel in self.kernels(op) if kernel.device == wanted)
        if op is None:
            return tuple(kernel for name in sorted(self.names) for kernel in self.kernels(name))
        entry = self.entry(op)
        return entry.kernels if entry else ()

    def kernel_list(self, op: str | None = None, device: str | None = None) -> bytes:
        """`kernels(op, device)` as a serialized KernelList."""
        from .convert import kernel_list_proto

        return kernel_list_proto(self.kernels(op, device)).SerializeToString()

    def diagnose(
        self,
        op: str,
        device: str = CPU,
        attrs: Mapping[str, Any] | None = None,
        *,
        stored: bool = False,
        producer: int | None = None,
    ) -> "Verdict":
        """Validates a node and looks up its kernel.

        Defaults are filled in. Attrs still open may take any value that works, unless the node is `stored` in a
        graph, where they are missing. `producer` is the graph's GraphDef version, by default this build's.
        """
        from .verdict import diagnose

        return diagnose(self, op, device, attrs or {}, stored, producer)

    def trimmed(self, selection: "Selection") -> "Target":
        """This build as selective registration would leave it."""
        from .selection import Trimmed

        return Trimmed(self.untrimmed, selection)


class WithAddon(Target):
    """A build with an add-on loaded."""

    def __init__(self, base: Target, addon: Target) -> None:
        added = addon.build
        build = base.build._replace(
            name=f"{base.name}+{added.name.partition('+')[2]}",
            devices=tuple(sorted({*base.build.devices, *added.devices})),
            addon=added.addon,
            requirement=added.requirement,
            load=added.load,
        )
        super().__init__(build, base.aliases, base.test_ops | addon.test_ops)
        self._parts = (base, addon)

    def _names(self) -> Iterable[str]:
        return {name for part in self._parts for name in part.names}

    def _read(self, name: str) -> Entry | None:
        own, added = (part.entry(name) for part in self._parts)
        return Entry(own.op or added.op, own.kernels + added.kernels) if own and added else own or added
