"""What the app is looking at, and what it may touch."""

import os
import shlex
from dataclasses import dataclass, replace
from typing import Self

from ... import registry
from ...registry import KexploreError, Target, catalog
from ...registry.devices import CPU
from ...registry.snapshot import SUFFIX


@dataclass(frozen=True)
class Launch:
    """The command line's arguments."""

    target_name: str | None = None
    header: str | None = None
    device: str | None = None
    models: tuple[str, ...] = ()
    confined: bool = False  # in a browser: no file but those named here, and no program


@dataclass(frozen=True)
class Session:
    launch: Launch
    first_target: str
    target_name: str  # as `-t` takes it
    header: str | None
    device: str
    target: Target

    @classmethod
    def start(cls, launch: Launch) -> Self:
        target = registry.load(launch.target_name, launch.header)
        name = target.untrimmed.name
        return cls(launch, name, name, launch.header, target.device(launch.device or CPU), target)

    def target_names(self) -> list[str]:
        names = catalog.target_names()
        if self.launch.confined:
            folder = catalog.captures_folder()
            names = [name for name in names if not os.path.exists(os.path.join(folder, name + SUFFIX))]
        return list(dict.fromkeys([self.first_target, *names]))

    def load(self, name: str, header: str | None = None) -> Target:
        launch = self.launch
        if launch.confined and (name not in self.target_names() or header not in (None, launch.header)):
            raise KexploreError("in a browser, only bundled targets and the files named at launch can be opened")
        return registry.load(name, header)

    def with_target(self, name: str, header: str | None) -> Self:
        target = self.load(name, header)
        try:
            device = target.device(self.device)
        except KexploreError:  # a device type that only the last build had
            device = CPU
        return replace(self, target_name=name, header=header, device=device, target=target)

    def command(self, *words: str, device: str | None = None, target: bool = True) -> str:
        """The shell command that gives the same answer."""
        options = ["-t", self.target_name] if target else []
        options += ["--header", self.header] if self.header else []
        options += ["-d", device] if device and device != CPU else []
        if target and any(word.startswith("-") for word in words[1:]):
            return shlex.join(["kexplore", words[0], *options, "--", *words[1:]])
        return shlex.join(["kexplore", *words, *options])
